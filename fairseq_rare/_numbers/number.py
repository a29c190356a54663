"""A number in a text, and what it can mean."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum


class Form(str, Enum):
    """How a number is carried into another language."""

    QUANTITY = "quantity"
    """Written with the target's marks."""
    SCALED = "scaled"
    """A quantity that the source says with a word, such as *million* or 万."""
    COPIED = "copied"
    """What may be a version, a section number, a date, a year or an identifier."""
    TIME = "time"
    MONTH = "month"


Meaning = tuple[Form, Decimal | str]
"""A quantity's value, a time in minutes after midnight, a month's number, or a copy's text."""


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    text: str
    form: Form
    value: Decimal | None
    """None for what is only ever copied."""
    meanings: frozenset[Meaning]
    """Two numbers say the same if they share one. `1.5m` has two: metres, or millions."""

    @property
    def copied(self) -> bool:
        return self.form is Form.COPIED

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def also(self, *meanings: Meaning) -> Number:
        return replace(self, meanings=self.meanings.union(meanings))


def quantity(value: Decimal | int) -> Meaning:
    return Form.QUANTITY, Decimal(value)
