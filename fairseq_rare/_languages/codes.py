"""Read language codes as users and models write them: de, de-CH, deu, deu_Latn, de_DE."""

from __future__ import annotations

from functools import lru_cache

import langcodes
import regex


@lru_cache(maxsize=256)
def language_of(code: str) -> str:
    """Return the language's shortest code: zh for zho_Hans. An unknown code is left as it is."""
    base = str(regex.split(r"[-_.@]", code.lower())[0])
    if not langcodes.tag_is_valid(base):
        return base
    return langcodes.Language.get(base).prefer_macrolanguage().language or base


@lru_cache(maxsize=256)
def script_of_language(code: str) -> str | None:
    """Return the language's script, such as Latn, or None for an unknown code."""
    tag = code
    if not langcodes.tag_is_valid(tag):
        tag = language_of(code)
    if not langcodes.tag_is_valid(tag):
        return None
    return langcodes.Language.get(tag).maximize().script
