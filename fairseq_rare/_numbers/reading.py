"""Find the numbers of a text, by its language's rules."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import regex

from . import chinese
from .clock import NOON, find_times, time
from .digits import find_digits
from .locales import conventions_of
from .number import Form, Number, quantity

_WIDE = regex.compile(r"[^\D0-9]|(?<=\d)[．：٫٬](?=\d)|－(?=\d)|(?<=[０-９])，(?=[０-９]{3}(?!\d))")
_MAY_COUNT = regex.compile(r"[\d零〇一二两兩三四五六七八九十百千万萬亿億]")
_MARKS = dict(zip("．：٫٬－，", ".:.,-,", strict=True))
_JOINER = regex.compile(
    r"(?i) ?(?:[-–~,、至到和或]|@-@|,? ?(?:to|and|or|bis|und|oder|à|et|ou)) ?\p{Sc}?"
)
_CLOCK = regex.compile(r"([012]?[0-9])(?:[.:]([0-5][0-9]))?")


def find_numbers(text: str, lang: str) -> list[Number]:
    """The numbers of `text`, which is in the language `lang`, in order and without overlaps."""
    return read_numbers(text, lang, is_output=False)


def read_numbers(text: str, lang: str, is_output: bool) -> list[Number]:
    """An output is read for what its reader would understand, a source for what it may mean."""
    if not _MAY_COUNT.search(text):
        return []
    plain = ascii_digits(text)
    rules = conventions_of(lang)
    found = list(find_times(plain, rules.language, strict=is_output))
    if rules.language in chinese.LANGUAGES:
        found += [*chinese.find_months(plain), *chinese.find_numerals(plain)]
    found += find_digits(plain, lang, is_output)
    numbers = _share_context(_without_overlaps(found), plain)
    return [replace(number, text=text[number.start : number.end]) for number in numbers]


def ascii_digits(text: str) -> str:
    """With the digits and marks of other scripts in ASCII. Every character keeps its place."""
    return _WIDE.sub(lambda c: _MARKS.get(c[0]) or str(unicodedata.decimal(c[0], 0)), text)


def _without_overlaps(numbers: Iterable[Number]) -> list[Number]:
    """The leftmost wins, then the longest, then the first found."""
    kept: list[Number] = []
    for number in sorted(numbers, key=lambda number: (number.start, -number.end)):
        if not kept or kept[-1].end <= number.start:
            kept.append(number)
    return kept


def _share_context(numbers: list[Number], text: str) -> list[Number]:
    """In *5 to 6 million*, *3-5 pm* and *Python 3.10 or 3.11*, one word speaks for both."""
    for k in range(1, len(numbers)):
        first, second = numbers[k - 1], numbers[k]
        if not _JOINER.fullmatch(text, first.end, second.start):
            continue
        dotted = all(regex.fullmatch(r"[0-9]+\.[0-9]+", n.text) for n in (first, second))
        if dotted and first.value is None and second.copied:
            meanings = frozenset({(Form.COPIED, second.text)})
            numbers[k] = replace(second, value=None, meanings=meanings)
        elif first.value is None or second.value is None or first.form is Form.SCALED:
            continue
        elif dotted and second.form is Form.QUANTITY:
            numbers[k - 1] = replace(first, form=Form.QUANTITY)
        elif second.form is Form.SCALED and (lead := regex.match(r"[1-9][0-9]*", second.text)):
            power = second.value.adjusted() - len(lead[0]) + 1
            numbers[k - 1] = first.also(quantity(first.value.scaleb(power)))
        elif second.form is Form.MONTH:
            numbers[k - 1] = first.also((Form.MONTH, first.value))
        elif second.form is Form.TIME and (clock := _CLOCK.fullmatch(first.text)):
            minutes = int(clock[1]) * 60 + int(clock[2] or 0)
            later = [time(minutes + NOON)] * (minutes + NOON < second.value)
            numbers[k - 1] = first.also(time(minutes), *later)
    return numbers
