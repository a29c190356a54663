"""What CLDR knows of a language's numbers, through Babel and unicode-rbnf."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import regex

from .._languages.codes import language_of

if TYPE_CHECKING:
    from babel import Locale
    from unicode_rbnf import RbnfEngine

_ABBREVIATIONS = {
    "en": {"bn": 9, "bln": 9, "mn": 6, "mln": 6, "tn": 12, "millions": 6, "billions": 9},
    "de": {"mill": 6, "tsd": 3},
    "fr": {"mio": 6, "mrd": 9, "mds": 9},
    "ko": {"만": 4, "억": 8},
}
"""Scale words that newspapers use and CLDR lacks."""


@dataclass(frozen=True)
class Conventions:
    language: str
    locale: Locale | None
    """None for a code that CLDR does not know."""
    decimal: str
    group: str
    scales: Mapping[str, int]
    """Words such as *million*, in lower case, with their powers of ten."""


@lru_cache(maxsize=64)
def conventions_of(lang: str) -> Conventions:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    language, locale = language_of(lang), _locale_of(lang)
    if locale is None:
        return Conventions(language, None, ".", ",", {})
    scales = _scales_of(locale) | _ABBREVIATIONS.get(language, {})
    decimal, group = get_decimal_symbol(locale), get_group_symbol(locale)
    return Conventions(language, locale, decimal, group, scales)


def _locale_of(lang: str) -> Locale | None:
    """With its region if the code has one: Switzerland and Mexico have their own marks."""
    from babel import Locale, localedata

    language = language_of(lang)
    region = regex.search(r"[-_]([A-Za-z]{2})$", lang)
    names = [f"{language}_{region[1].upper()}"] if region else []
    for name in (*names, language):
        if regex.fullmatch(r"[a-z]{2,3}(_[A-Z]{2})?", name) and localedata.exists(name):
            return Locale.parse(name)
    return None


def _scales_of(locale: Locale) -> dict[str, int]:
    """Read off the compact patterns, such as `0 Millionen` for 1000000. One letter is no word."""
    scales = {}
    for by_plural in locale.compact_decimal_formats.values():
        for patterns in by_plural.values():
            for magnitude, pattern in patterns.items():
                if found := regex.fullmatch(r"0\s(\p{L}[\p{L}\p{M} ]+)(?:'\.')?", pattern.pattern):
                    scales[found[1].lower()] = len(magnitude) - 1
    return scales


def month_names(month: int, lang: str) -> list[str]:
    """The usual name comes first."""
    locale = conventions_of(lang).locale
    if locale is None:
        return []
    widths, contexts = ("wide", "abbreviated"), ("stand-alone", "format")
    return [locale.months[c][w][month].rstrip(".") for w in widths for c in contexts]


@lru_cache(maxsize=1 << 12)
def spellings(value: int, language: str) -> frozenset[str]:
    """A whole number in words: cardinal and ordinal, in every gender and case."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    speller = _speller(language)
    if speller is None:
        return frozenset()
    found: set[str] = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
        try:
            found.update(speller.format_number(value, purpose).text_by_ruleset.values())
        except (RbnfError, ValueError):  # many languages have no rules for ordinals
            continue
    return frozenset(found)


@lru_cache(maxsize=64)
def _speller(language: str) -> RbnfEngine | None:
    from unicode_rbnf import RbnfEngine

    known = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if known else None
