"""Language codes as users and models write them: de, de-CH, deu, deu_Latn, de_DE."""

from __future__ import annotations

from functools import lru_cache

import langcodes
import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no spaces between words, for use in a character class."""


@lru_cache(maxsize=256)
def language_of(code: str) -> str:
    """The language's shortest code: zh for zho_Hans. An unknown code is left as it is."""
    base = str(regex.split(r"[-_.@]", code.lower())[0])
    if not langcodes.tag_is_valid(base):
        return base
    return langcodes.Language.get(base).prefer_macrolanguage().language or base
