"""The numbers of a source as spans, each with the text that would be right in the translation."""

from __future__ import annotations

from dataclasses import dataclass, field

import regex

from .._text.kinds import Kind
from .._text.spans import Span
from .locales import Conventions, conventions_of, date_order
from .matching import locate_numbers
from .number import Form, Number
from .reading import find_numbers
from .writing import write_number

_SIGN_BEFORE = regex.compile(
    r"(?r)(?:(?<![\w)]|[0-9] )(?<minus>[-−]))?(?<sign>(?:\b[A-Z]{1,2}(?=\$))?\p{Sc}) ?$"
)
_SIGN_AFTER = regex.compile(r"\s?(?<sign>\p{Sc})(?! ?\d)")
_LONGEST_SIGN = len("-US$ ")
_SIGN = regex.compile(r"\p{Sc}")


@dataclass(frozen=True, kw_only=True)
class NumberSpan(Span):
    """A number of the source, together with its currency sign if it has one."""

    number: Number = field(compare=False)
    """This is the number without the sign. Its offsets do not follow `moved`."""
    can_write: bool = False
    """Whether `target` is sure to be right, so that it may be written in a substitute's place."""

    @property
    def has_sign(self) -> bool:
        """Whether the span includes a currency sign."""
        return bool(_SIGN.search(self.text))


def number_spans(text: str, source_lang: str, target_lang: str) -> list[NumberSpan]:
    """Return the numbers of `text`, in order and without overlaps.

    The caller masks protected spans and terms first, so that their digits are not read.
    """
    spans = []
    end = 0
    for number in find_numbers(text, source_lang):
        target = write_number(number, target_lang)
        earliest = max(number.start - _LONGEST_SIGN, end)
        start, end = number.start, number.end
        if sign := _SIGN_BEFORE.search(text, earliest, start):
            start = sign.start()
        elif sign := _SIGN_AFTER.match(text, end):
            end = sign.end()
        elif number.text.lower().endswith(".m") and text.strip() == f"{number.text}.":
            end += 1  # A lone *6 p.m.* is no sentence, so the last point is its own.
        if sign:
            target = _write_price(text[start:end], target, sign, conventions_of(target_lang))
        can_write = _can_write(number, target, source_lang, target_lang)
        span = NumberSpan(
            start, end, Kind.NUMBER, text[start:end], (target,), number=number, can_write=can_write
        )
        spans.append(span)
    return spans


def _write_price(price: str, amount: str, sign: regex.Match[str], rules: Conventions) -> str:
    """Write the currency sign on the side of the amount where the language puts it."""
    if rules.locale is None:
        return price
    minus = "-" if sign.groupdict().get("minus") else ""
    if rules.locale.currency_formats["standard"].pattern.startswith("¤"):
        return f"{minus}{sign['sign']}{amount}"
    return f"{minus}{amount} {sign['sign']}"


def _can_write(number: Number, target: str, source_lang: str, target_lang: str) -> bool:
    rules = conventions_of(target_lang)
    if not number.stands_alone or (number.is_guess and not number.copied):
        return False
    if number.form is Form.TIME and rules.words.clock is None:
        return False  # The engine would add its own word for *o'clock* to the substitute.
    if is_misread_date(number, conventions_of(source_lang), rules):
        return False
    if number.text.isascii() and number.text.isdigit() and target == number.text:
        return True
    return locate_numbers([number], target, target_lang) != [None]


def is_misread_date(number: Number, source: Conventions, target: Conventions) -> bool:
    """Return whether a copy of a date such as 03/04/2020 would be another day to its reader."""
    if number.form is not Form.DATE or date_order(source) == date_order(target):
        return False
    first, second = int(number.parts[0].text), int(number.parts[1].text)
    return first != second and max(first, second) <= 12
