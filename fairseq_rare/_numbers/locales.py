"""What CLDR knows of a language's numbers, through Babel and unicode-rbnf."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import regex

from .._files.derived_tables import derived_table
from .._languages.codes import language_of
from .._languages.number_words import SPELLING_LANGUAGES, NumberWords, number_words

if TYPE_CHECKING:
    from babel import Locale
    from unicode_rbnf import RbnfEngine

_SCALE_WORD = r"(\p{L}[\p{L}\p{M} ]+)"
_SCALE_AFTER = regex.compile(rf"\p{{Cf}}?0\s{_SCALE_WORD}(?:'\.')?")
_SCALE_BEFORE = regex.compile(rf"{_SCALE_WORD}\s0(?:;.*)?")
_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl"}
"""gettext names a script so, as in `sr@latin`."""
_COMMON_VALUES = (-7, *range(20), *range(20, 101, 10))
"""Nearly any text with a number needs some of these in words. -7 shows the word for *minus*."""


@dataclass(frozen=True, eq=False)
class Conventions:
    """How one locale writes numbers. There is one for each code, so it can be a cache's key."""

    language: str
    locale: Locale | None
    """It is None for a code that CLDR does not know."""
    words: NumberWords
    decimal: str
    group: str
    scales: Mapping[str, int]
    """These are the words such as *million*, in lower case, with their powers of ten."""
    scales_before: Mapping[str, int]
    """These scale words go before the digits, as in the Swahili *milioni 150*."""

    @property
    def groups_by_spaces(self) -> bool:
        return self.group.isspace() or self.words.groups_by_spaces


@lru_cache(maxsize=256)
def conventions_of(lang: str) -> Conventions:
    """Return the conventions for a language code in any of the usual spellings."""
    from babel.numbers import get_decimal_symbol, get_group_symbol

    language = language_of(lang)
    words = number_words(lang)
    locale = _locale_of(lang)
    if locale is None:
        return Conventions(language, None, words, ".", ",", {}, {})
    return Conventions(
        language,
        locale,
        words,
        decimal=get_decimal_symbol(locale),
        group=get_group_symbol(locale),
        scales={**_scales_of(locale, _SCALE_AFTER), **words.scales},
        scales_before=_scales_of(locale, _SCALE_BEFORE),
    )


def _locale_of(lang: str) -> Locale | None:
    """Return the closest locale. Its region decides the marks, and its script the words."""
    from babel import Locale, localedata
    from babel.core import get_global

    language = language_of(lang)
    if not regex.fullmatch("[a-z]{2,3}", language):
        return None
    script = ""
    region = ""
    for subtag in regex.split("[-_.@]", lang)[1:]:
        subtag = _MODIFIERS.get(subtag, subtag)
        if regex.fullmatch("[A-Za-z]{4}", subtag):
            script = subtag.title()
        elif regex.fullmatch("[A-Za-z]{2}|[0-9]{3}", subtag):
            region = subtag.upper()
    if not script:  # zh-TW implies the traditional script.
        likely = get_global("likely_subtags")
        full_name = likely.get(f"{language}_{region}") or likely.get(language) or "_"
        script = full_name.split("_")[1]
    for subtags in ((script, region), (region,), (script,), ()):
        name = "_".join((language, *subtags))
        if all(subtags) and localedata.exists(name):
            return Locale.parse(name)
    return None


def _scales_of(locale: Locale, shape: regex.Pattern[str]) -> dict[str, int]:
    """Read the scale words off the compact patterns, such as `0 Millionen` for 1000000."""
    scales = {}
    # The short patterns come last and so prevail: the long Nepali ones give करोड a wrong power.
    for width in ("long", "short"):
        for patterns in locale.compact_decimal_formats.get(width, {}).values():
            for magnitude, pattern in patterns.items():
                if found := shape.fullmatch(pattern.pattern):
                    scales[found[1].lower()] = len(magnitude) - 1
    return scales


def any_of(words: Iterable[str]) -> str:
    """Return a pattern that matches the longest of these words that is there."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return "|".join(map(regex.escape, longest_first)) or "(?!)"


def month_names(month: int, rules: Conventions) -> list[str]:
    """Return the names of a month, with the usual one first."""
    if rules.locale is None or not 1 <= month <= 12:
        return []
    names = []
    for width in ("wide", "abbreviated"):
        for context in ("stand-alone", "format"):
            names.append(rules.locale.months[context][width][month].rstrip("."))
    return names


def day_period_names(periods: tuple[str, ...], rules: Conventions) -> list[str]:
    """Return the names of the periods whose CLDR keys start so, such as `evening` or `noon`."""
    if rules.locale is None:
        return []
    names = []
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for key, name in rules.locale.day_periods.get(context, {}).get(width, {}).items():
                if key.startswith(periods):
                    names.append(name)
    return names


def date_order(rules: Conventions) -> str:
    """Return the order of day, month and year in a short date, such as `dMy`."""
    if rules.locale is None:
        return ""
    letters = regex.findall("[dMy]", rules.locale.date_formats["short"].pattern)
    return "".join(dict.fromkeys(letters))


@lru_cache(maxsize=1 << 12)
def spellings(value: int, rules: Conventions) -> frozenset[str]:
    """Return a whole number in words: cardinal and ordinal, in each gender and case in CLDR."""
    names = _speller_names(rules)
    if value in _COMMON_VALUES:
        return frozenset(_common_spellings(names)[str(value)])
    return frozenset(_spell(value, names))


@lru_cache(maxsize=256)
def _common_spellings(names: tuple[str, ...]) -> dict[str, list[str]]:
    return derived_table("unicode_rbnf", _spell_common_values, *names)


def _spell_common_values(*names: str) -> dict[str, list[str]]:
    return {str(value): _spell(value, names) for value in _COMMON_VALUES}


def _spell(value: int, speller_names: tuple[str, ...]) -> list[str]:
    from unicode_rbnf.engine import RbnfError

    found: set[str] = set()
    for speller in _spellers(speller_names):
        for name, ruleset in speller.rulesets.items():
            if ruleset.is_private or not name.startswith("spellout"):
                continue
            try:
                found.add(speller.format_number(value, ruleset_names=[name]).text)
            except (RbnfError, ValueError):  # Not every rule set covers every number.
                continue
    return sorted(text.lower() for text in found if regex.fullmatch(r"\D+", text))


def can_spell(rules: Conventions, ordinal: bool = False) -> bool:
    """Return whether CLDR has the language's cardinal numerals, or its ordinal ones."""
    wanted = "spellout-ordinal" if ordinal else "spellout"
    spellers = _spellers(_speller_names(rules))
    return any(name.startswith(wanted) for each in spellers for name in each.rulesets)


def _speller_names(rules: Conventions) -> tuple[str, ...]:
    """Name the spelling rules of the language, and those of its script and its region."""
    names = [SPELLING_LANGUAGES.get(rules.language, rules.language)]
    if rules.locale is not None:
        names.append(f"{rules.language}_{rules.locale.script}")
        names.append(f"{rules.language}_{rules.locale.territory}")
    return tuple(names)


@lru_cache(maxsize=256)
def _spellers(names: tuple[str, ...]) -> list[RbnfEngine]:
    """Load those of the named spelling rules that exist."""
    from unicode_rbnf import RbnfEngine

    supported = RbnfEngine.get_supported_languages()
    return [RbnfEngine.for_language(name) for name in names if name in supported]
