"""A number in a text, and what it can mean."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

import regex

MINUTES_IN_HALF_A_DAY = 12 * 60
_WIDE = regex.compile(
    r"[^\D0-9]|(?<=\d)[．：／٫٬](?=\d)|－(?=\d)|(?<=[０-９])，(?=[０-９]{3}(?!\d))"
)
_ASCII_MARKS = {"．": ".", "：": ":", "／": "/", "٫": ".", "٬": ",", "－": "-", "，": ","}
_NO_DIGIT = regex.compile("[^0-9]")


class Form(str, Enum):
    """How a number is carried into another language."""

    QUANTITY = "quantity"
    """It is written with the target's marks."""
    SCALED = "scaled"
    """It is a quantity that the source says with a word, such as *million* or 万."""
    COPIED = "copied"
    """It may be a version, a section number, a year or an identifier, so it is copied."""
    DATE = "date"
    """It is a date in digits, which we copy and a translator may reorder or spell out."""
    FRACTION = "fraction"
    """It is two numbers with a slash, such as 3/4 or 24/7, which we copy."""
    TIME = "time"
    MONTH = "month"


Meaning = tuple[Form, Decimal | str]
"""A quantity's value, a time in minutes after midnight, a month's number, or a copy's text."""


@dataclass(frozen=True)
class Number:
    """The characters from `start` to `end` of a text, which say one number."""

    start: int
    end: int
    text: str
    """It lacks any spaces that a tokeniser put around a full-width mark."""
    form: Form
    value: Decimal | None
    """It is None for what is only ever copied."""
    meanings: frozenset[Meaning]
    """Two numbers say the same if they share one. `1.5m` has two: metres, or millions."""
    power: int = 0
    """This is the power of ten that a scale word adds to the digits."""
    parts: tuple[Number, ...] = ()
    """A date, a fraction or a score may also be said as these numbers, one by one."""
    is_guess: bool = False
    """Whether its form is a guess. `80,443` may be two ports, and `Rating 4.5` no version."""
    stands_alone: bool = True
    """Whether its meaning lies in its own characters. In *5 to 6 million*, it does not."""

    @property
    def copied(self) -> bool:
        """Whether we write it as the source does."""
        return self.form in (Form.COPIED, Form.DATE, Form.FRACTION)

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    @property
    def digits(self) -> str:
        """Its digits in ASCII, without marks. A numeral in characters has none."""
        return _NO_DIGIT.sub("", ascii_digits(self.text))

    @property
    def is_time(self) -> bool:
        """Whether it is written as a time. A bare 3:16 is, though it may be a verse."""
        return self.form is Form.TIME or (self.value is not None and ":" in ascii_digits(self.text))

    def also(self, *meanings: Meaning) -> Number:
        """Return this number with more meanings."""
        return replace(self, meanings=self.meanings.union(meanings))

    def only(self, *meanings: Meaning) -> Number:
        """Return this number with these meanings in place of its own."""
        return replace(self, meanings=frozenset(meanings))

    def says_same(self, other: Number) -> bool:
        return not self.meanings.isdisjoint(other.meanings)


def quantity(value: Decimal | int) -> Meaning:
    return Form.QUANTITY, Decimal(value)


def time_of_day(minutes: Decimal | int) -> Meaning:
    return Form.TIME, Decimal(minutes % (2 * MINUTES_IN_HALF_A_DAY))


def copy_of(text: str) -> Meaning:
    return Form.COPIED, text


def ascii_digits(text: str) -> str:
    """Return `text` with the digits and marks of other scripts in ASCII, each in its place."""
    if text.isascii():
        return text
    return _WIDE.sub(_in_ascii, text)


def _in_ascii(match: regex.Match[str]) -> str:
    return _ASCII_MARKS.get(match[0]) or str(unicodedata.decimal(match[0], 0))
