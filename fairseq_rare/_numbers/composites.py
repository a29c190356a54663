"""Read what is several runs of digits and one thing: dates, fractions, phones and timestamps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import regex

from .._languages.number_context import QUARTER
from .number import Form, Number, copy_of, quantity

_START = r"(?<![\p{Latin}0-9_]|[0-9][-.,:/])"
_END = r"(?![0-9]|[-.,:/][0-9])"
_DAY = "[0-3]?[0-9]"
_DATE = regex.compile(
    rf"{_START}(?:[0-9]{{4}}([-./])[01]?[0-9]\1{_DAY}|{_DAY}([-./]){_DAY}\2[0-9]{{4}}"
    rf"|{_DAY}/{_DAY}/[0-9]{{2,3}}|[0-3][0-9]\.[01][0-9]\.[0-9]{{2}}){_END}"
)
_FRACTION = regex.compile(rf"{_START}([0-9]{{1,3}})/([0-9]{{1,3}}){_END}")
_TIMESTAMP = regex.compile(
    rf"{_START}[0-9]{{1,3}}:[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]{{1,9}})?|\.[0-9]{{1,3}})(?![0-9])"
)
_PHONE = regex.compile(
    r"(?<![\p{Latin}0-9+])\+[1-9][0-9]{0,14}(?:[ \xa0-]\(?[0-9]{1,8}\)?){0,6}(?![.,]?[0-9])"
)
_MIN_PHONE_DIGITS = 8
_DIGITS = regex.compile("[0-9]+")


def find_composites(text: str) -> Iterator[Number]:
    """Find the composite numbers of a text whose digits are ASCII. They may overlap."""
    for match in _PHONE.finditer(text):
        digits = "".join(_DIGITS.findall(match[0]))
        if len(digits) >= _MIN_PHONE_DIGITS:
            yield _copied(match, Form.COPIED, f"+{digits}")
    for match in _TIMESTAMP.finditer(text):
        yield _with_parts(_copied(match, Form.COPIED, match[0].replace(",", ".")))
    for match in _DATE.finditer(text):
        # The order of the parts differs between languages, so it is no part of the meaning.
        values = sorted(int(digits) for digits in _DIGITS.findall(match[0]))
        yield _with_parts(_copied(match, Form.DATE, f"date {values}"))
    for match in _FRACTION.finditer(text):
        fraction = _with_parts(_copied(match, Form.FRACTION, match[0]))
        if int(match[1]) < int(match[2]):
            share = Decimal(match[1]) / Decimal(match[2])
            fraction = fraction.also(quantity(share), quantity(share * 100))
        yield fraction


def find_quarters(text: str) -> Iterator[Number]:
    """Find quarters such as Q3, which say the same as the 3 of *3rd quarter*."""
    for match in QUARTER.finditer(text):
        value = Decimal(match[1])
        quarter = _copied(match, Form.COPIED, match[0]).also(quantity(value))
        yield replace(quarter, value=value, stands_alone=False)


def _copied(match: regex.Match[str], form: Form, meaning: str) -> Number:
    return Number(match.start(), match.end(), match[0], form, None, frozenset({copy_of(meaning)}))


def _with_parts(whole: Number) -> Number:
    return replace(whole, parts=runs_of_digits(whole.text, whole.start, may_be_date=True))


def runs_of_digits(text: str, offset: int, may_be_date: bool) -> tuple[Number, ...]:
    """Return each run of digits in `text`, which starts at `offset`, as a number by itself."""
    runs = []
    for match in _DIGITS.finditer(text):
        value = Decimal(match[0])
        meanings = {quantity(value), copy_of(match[0])}
        if may_be_date and 1 <= value <= 12:
            meanings.add((Form.MONTH, value))
        if may_be_date and len(match[0]) == 2 and match.end() == len(text):  # A year may be short.
            meanings.update((quantity(1900 + value), quantity(2000 + value)))
        start, end = offset + match.start(), offset + match.end()
        runs.append(Number(start, end, match[0], Form.QUANTITY, value, frozenset(meanings)))
    return tuple(runs)
