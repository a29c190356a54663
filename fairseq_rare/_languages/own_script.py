"""Tell the letters of a language's own script from those of others."""

from __future__ import annotations

from functools import lru_cache

import regex

from .codes import language_of, script_of_language

_MIXED_SCRIPTS = {
    "Hans": ["Han"],
    "Hant": ["Han"],
    "Jpan": ["Han", "Hiragana", "Katakana"],
    "Kore": ["Hangul", "Han"],
}
_IN_TWO_SCRIPTS = "az bs kk ks ku mn ms pa sd sr tt ug uz".split()
"""A code such as sr does not say which of the language's scripts is meant."""


@lru_cache(maxsize=64)
def own_letter(lang: str) -> regex.Pattern[str] | None:
    """Return a pattern for one letter of the language's script, or None if that is not certain."""
    script = script_of_language(lang)
    if script is None or (language_of(lang) in _IN_TWO_SCRIPTS and script not in lang):
        return None
    classes = [rf"\p{{Script={name}}}" for name in _MIXED_SCRIPTS.get(script, [script])]
    try:
        return regex.compile("|".join(classes))
    except regex.error:  # ISO 15924 has codes for scripts that Unicode does not tell apart.
        return None
