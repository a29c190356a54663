"""What languages do with capital letters."""

from __future__ import annotations

from .codes import language_of, script_of_language

_DOTTED_CAPITAL_I = ("az", "tr")
_CAPITALISE_ALL_NOUNS = ("de", "lb")
_SCRIPTS_WITH_CAPITALS = ("Armn", "Cyrl", "Grek", "Latn")


def upper_case(text: str, lang: str) -> str:
    if language_of(lang) in _DOTTED_CAPITAL_I:
        text = text.replace("i", "İ")
    return text.upper()


def lower_case(text: str, lang: str) -> str:
    if language_of(lang) in _DOTTED_CAPITAL_I:
        text = text.replace("İ", "i").replace("I", "ı")
    return text.lower()


def has_capitals(lang: str) -> bool:
    """Tell whether the language's script has capital letters."""
    return script_of_language(lang) in _SCRIPTS_WITH_CAPITALS


def capitals_mark_names(lang: str) -> bool:
    """Tell whether a capital inside a sentence is a sign of a name, which it is not in German."""
    return has_capitals(lang) and language_of(lang) not in _CAPITALISE_ALL_NOUNS
