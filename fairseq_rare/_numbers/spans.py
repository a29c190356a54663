"""The numbers of a source as spans, each with the text that would be right in the translation."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._text.kinds import Kind
from .._text.spans import Span
from .number import Number
from .prices import currency_sign, with_currency, write_price
from .reading import find_numbers
from .writing import write_number


@dataclass(frozen=True, kw_only=True)
class NumberSpan(Span):
    """A number of the source, together with its currency sign if it has one."""

    number: Number = field(compare=False)
    can_write: bool = False
    """Whether `target` is sure to be right, so that it may be written in a substitute's place."""

    @property
    def has_sign(self) -> bool:
        """Whether the span includes a currency sign."""
        return bool(currency_sign(self.text))


def number_spans(text: str, source_lang: str, target_lang: str) -> list[NumberSpan]:
    """Return the numbers of `text`, in order and without overlaps.

    The caller masks protected spans and terms first, so that their digits are not read.
    """
    spans = []
    end = 0
    for number in find_numbers(text, source_lang):
        price = with_currency(text, number)
        start, end = max(price.start, end), price.end
        target = write_price(text[start:end], write_number(number, target_lang), target_lang)
        spans.append(
            NumberSpan(
                start, end, Kind.NUMBER, text[start:end], (target,), number=price, can_write=True
            )
        )
    return spans
