"""Find where an output says a number in words: *zwei*, *second*, *July*."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

import regex

from .._text.scripts import UNSPACED
from .clock import NOON
from .locales import conventions_of, month_names, spellings
from .number import Form, Meaning

_OTHER_WORDS = {
    "en": {1: "once|single", 2: "twice|both|double", 3: "triple", 10: "decade", 12: "dozen"},
    "de": {2: "beiden?|doppelt", 3: "drittens", 12: "dutzend"},
    "fr": {2: "seconde?|double", 12: "douzaine"},
    "zh": {2: "两"},
}
_ENDINGS = {
    "en": "fold|ly|s",
    "de": r"(?:mal|fach|(?!und|[zß]ig)[a-zäöü]+ig|tel|er(?:jahr)?|s)(?:e[mnrs]?|n)?",
    "fr": "aines?|ment",
}
"""What a language joins to a number's name: *twofold*, *zweijährig*."""
_HOURS = {
    "en": {0: "midnight", NOON: "noon|midday"},
    "de": {0: "mitternacht", NOON: "mittags?"},
    "fr": {0: "minuit", NOON: "midi"},
}
_ROMAN_CENTURIES = ("fr", "es", "it", "pt", "ro", "pl", "ru")
_GAP = r"(?:[ -]| @-@ )"
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_LETTER = rf"[\p{{L}}--[{UNSPACED}]]"


def find_spelt(meaning: Meaning, output: str, lang: str) -> Iterator[range]:
    pattern = _pattern(meaning, lang)
    for match in pattern.finditer(output) if pattern else ():
        before, after = _continuations(lang)
        start, end = match.span()
        in_larger = before.match(output, max(start - 40, 0), start) or after.match(output, end)
        if not (in_larger and meaning[0] is Form.QUANTITY):
            yield range(start, end)


@lru_cache(maxsize=64)
def _continuations(lang: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """What makes *two* part of another number: *twenty-* before it, or *hundred* after it."""
    rules = conventions_of(lang)
    tens, units = (
        "|".join(_names(n, rules.language) or "(?!)" for n in numbers)
        for numbers in (range(20, 100, 10), range(1, 10))
    )
    scales = "|".join([*rules.scales, "hundred", "cents?"])
    return (
        regex.compile(rf"(?ri)\b(?:{tens}|hundred(?: and)?){_GAP}|[零一二三四五六七八九十百千万]"),
        regex.compile(rf"(?i){_GAP}(?:{scales})\b|(?:-| @-@ )(?:{units})\b|[十百千万亿]"),
    )


@lru_cache(maxsize=1 << 10)
def _pattern(meaning: Meaning, lang: str) -> regex.Pattern[str] | None:
    form, value = meaning
    language = conventions_of(lang).language
    if not isinstance(value, Decimal) or value != int(value) or not 0 <= value < 10**15:
        return None
    if form is Form.MONTH:
        words = "|".join(map(regex.escape, month_names(int(value), lang)))
    elif form is Form.TIME:
        hour = int(value) // 60 % 12 or 12
        on_the_hour = rf"(?:{_names(hour, language)})(?: (?:o ?\S+clock|uhr|heures?|[ap]\.?m\b))"
        named = _HOURS.get(language, {}).get(int(value), "(?!)")
        words = "" if value % 60 else f"{on_the_hour}|{named}"
    elif names := _names(int(value), language):
        words = rf"(?:{names})(?:{_ENDINGS.get(language, '')})?"
    else:
        return None
    whole = rf"(?<!{_LETTER})(?:{words})(?!{_LETTER})"
    return regex.compile(whole, regex.IGNORECASE | regex.V1) if words else None


@lru_cache(maxsize=1 << 10)
def _names(value: int, language: str) -> str:
    """A pattern for the number's names, however they are spaced and hyphenated."""
    names = []
    for name in sorted(spellings(value, language), key=len, reverse=True):
        words = regex.split(r"[\s-]+", name.replace("\N{SOFT HYPHEN}", ""))
        pattern = rf"{_GAP}(?:and )?".join(map(regex.escape, words))
        if value >= 100:  # *a hundred*, *hundert*
            pattern = regex.sub(r"^one(?=\()", "(?:one|a)", pattern)
            pattern = regex.sub(r"^ein(?=hundert|tausend)", "(?:ein)?", pattern)
        names.append(regex.sub("ty$", "t(?:y|ies)", pattern))
    if 2 <= value < 40 and language in _ROMAN_CENTURIES:
        roman = "X" * (value // 10) + _ROMAN_UNITS[value % 10]
        names.append(rf"(?-i:{roman})(?:e|ème)?")
    if other := _OTHER_WORDS.get(language, {}).get(value):
        names.append(other)
    return "|".join(names)
