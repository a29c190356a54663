"""Find where a text says a number in words: *zwei*, *second*, *July*, *XIX*."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache

import regex

from .._languages.number_characters import CHARACTERS, LANGUAGES, POWERS
from .._languages.number_context import HOUR_WORD
from .._text.scripts import UNSPACED
from .locales import Conventions, any_of, day_period_names, month_names, spellings
from .number import MINUTES_IN_HALF_A_DAY, Form, Meaning

LARGEST_SPELT = 10**15
_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]", regex.V1)
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_GAP = r"(?: | @ @ )"
"""This stands between the words of a numeral, once `_folded` has made spaces of the hyphens."""
_HYPHENS_AS_SPACES = str.maketrans({"-": " ", "‑": " ", "\xa0": " ", "İ": "i"})
_HOUR_AFTER = regex.compile(rf" (?:{HOUR_WORD}|heures?|[ap]\.?m\b)|[点點时時]")
_ROMAN = regex.compile(r"\b([IVXІХ]+)(?:e|ème)?\b")
"""Cyrillic texts often write Roman numerals with their own І and Х."""
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN_VALUES = range(2, 40)
"""These cover centuries and kings. A lone I is a word in several languages."""
_MIN_STEM = 3
_MAX_AFFIXES = 5
"""A case or a compound of a numeral is at most so many letters longer than the numeral."""


def find_spelt(meaning: Meaning, text: str, rules: Conventions) -> Iterator[range]:
    """Find the places where `text` says `meaning` in words."""
    form, value = meaning
    if not isinstance(value, Decimal) or not 0 <= value < LARGEST_SPELT or value != int(value):
        return
    folded = _folded(text)
    if form is Form.MONTH:
        names = month_names(int(value), rules)
        # Writers also cut a month's name one letter later than CLDR does: *Sept.*
        longer = [names[0][: len(name) + 1] for name in names if names[0].startswith(name)]
        yield from _find_names(names + longer, folded, rules)
    elif form is Form.TIME:
        yield from _find_time(int(value), folded, rules)
    else:
        for place in _find_names(_names(int(value), rules), folded, rules):
            if not _is_part_of_larger(place, text, folded, rules):
                yield place
        yield from _find_roman(int(value), text)


def may_be_spelt(value: int, text: str, rules: Conventions) -> bool:
    """Return whether `text` has the numeral, or a word that may be a case of it."""
    if not 0 <= value < LARGEST_SPELT:
        return False
    if any(_find_names(_names(value, rules), _folded(text), rules)):
        return True
    words = _WORD.findall(_without_accents(_folded(text)))
    for name in _names(value, rules):
        pieces = _without_accents(name).split()
        if all(any(_resembles(word, piece) for word in words) for piece in pieces):
            return True
    return False


def starts_a_word(value: int, text: str, rules: Conventions) -> bool:
    """Return whether the numeral is the first part of a word of `text`."""
    names = _names(value, rules)
    return any(word.startswith(names) for word in _WORD.findall(_folded(text)))


def _resembles(word: str, numeral: str) -> bool:
    if len(numeral) <= _MIN_STEM:  # The Czech *tři* becomes *třemi*.
        return word.startswith(numeral[:2]) and len(word) <= 2 * len(numeral)
    stem = numeral[: max(_MIN_STEM, (len(numeral) + 1) // 2)]
    # Arabic and Hebrew join up to two letters to the front of a word.
    return 0 <= word.find(stem) <= 2 and len(word) <= len(numeral) + _MAX_AFFIXES


def has_number_word(text: str, rules: Conventions) -> bool:
    """Return whether `text` has a word that makes a large number, such as *hundred* or 万."""
    if rules.language in LANGUAGES:
        return any(character in text for character in CHARACTERS)
    words = {name.split()[-1] for name in _names(100, rules)}.union(rules.scales)
    folded = _folded(text)
    return any(word in folded for word in words if len(word) > _MIN_STEM)


def _folded(text: str) -> str:
    """Return `text` in lower case and with spaces for hyphens, each character in its place."""
    return text.translate(_HYPHENS_AS_SPACES).lower()


def _without_accents(text: str) -> str:
    return regex.sub(r"[\u0300-\u036f\u064b-\u0655]", "", unicodedata.normalize("NFD", text))


@lru_cache(maxsize=1 << 12)
def _names(value: int, rules: Conventions) -> tuple[str, ...]:
    names = {*spellings(value, rules), *rules.words.other_names.get(value, ())}
    for pattern, replacement in rules.words.short_names.items():
        names.update([regex.sub(pattern, replacement, name) for name in names])
    # The Moses tokenizer writes a hyphen so.
    names.update([name.replace("-", " @-@ ") for name in names])
    return tuple(sorted({_folded(name) for name in names if name.strip()}))


def _find_names(names: Iterable[str], folded: str, rules: Conventions) -> Iterator[range]:
    """Find these names as whole words, with any ending that the language joins to a numeral."""
    for name in sorted({_folded(name) for name in names}, key=lambda name: (-len(name), name)):
        start = folded.find(name)
        while start >= 0:
            ending = _ending(rules).match(folded, start + len(name))
            if ending and not (start > 0 and _LETTER.match(folded, start - 1)):
                yield range(start, ending.end())
            start = folded.find(name, start + len(name))


@lru_cache(maxsize=64)
def _ending(rules: Conventions) -> regex.Pattern[str]:
    return regex.compile(rf"(?:{rules.words.endings})?(?!{_LETTER.pattern})", regex.V1)


def _find_time(minutes: int, folded: str, rules: Conventions) -> Iterator[range]:
    if minutes % 60:
        return
    if minutes % MINUTES_IN_HALF_A_DAY == 0:
        period = "noon" if minutes else "midnight"
        yield from _find_names(day_period_names((period,), rules), folded, rules)
    for place in _find_names(_names(minutes // 60 % 12 or 12, rules), folded, rules):
        if hour_word := _HOUR_AFTER.match(folded, place.stop):
            yield range(place.start, hour_word.end())


def _find_roman(value: int, text: str) -> Iterator[range]:
    if value not in _ROMAN_VALUES:
        return
    numeral = "X" * (value // 10) + _ROMAN_UNITS[value % 10]
    for match in _ROMAN.finditer(text):
        if match[1].replace("І", "I").replace("Х", "X") == numeral:
            yield range(*match.span())


def _is_part_of_larger(place: range, text: str, folded: str, rules: Conventions) -> bool:
    """Return whether the words are the *two* of *twenty-two* or of *two hundred*."""
    larger_before, larger_after, unit_after = _continuations(rules)
    if larger_before.match(folded, max(place.start - 40, 0), place.start):
        return True
    if larger_after.match(folded, place.stop):
        return True
    has_hyphen = text.startswith(("-", " @-@"), place.stop)
    return has_hyphen and bool(unit_after.match(folded, place.stop))


@lru_cache(maxsize=64)
def _continuations(rules: Conventions) -> tuple[regex.Pattern[str], ...]:
    def numerals(values: Iterable[int]) -> set[str]:
        return {_folded(name) for value in values for name in spellings(value, rules)}

    hundred = {name.split()[-1] for name in numerals([100])}
    tens = any_of(numerals(range(20, 100, 10)) | hundred)
    scales = any_of(hundred.union(rules.scales))
    return (
        regex.compile(rf"(?r)\b(?:{tens}){_GAP}|[{CHARACTERS}]"),
        regex.compile(rf"{_GAP}(?:{scales})s?\b|[{''.join(POWERS)}萬億]"),
        regex.compile(rf"{_GAP}(?:{any_of(numerals(range(1, 10)))})\b"),
    )
