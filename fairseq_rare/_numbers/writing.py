"""Write a number as the target language does."""

from __future__ import annotations

from decimal import Decimal

import regex

from .._languages.number_words import ClockFormat
from .locales import Conventions, conventions_of, month_names
from .number import Form, Number, ascii_digits

_MOST_DECIMALS = 3
"""1.234 million is still read at a glance. With more decimals, all the digits are clearer."""
_SMALLEST_WITH_WORD = 10**6
_LARGEST_WITH_WORD = 10**15
_HAS_MARK = regex.compile(r"\d\D\d")
_UNGROUPED_DECIMAL = regex.compile(r"\D?\d{4,}\D\d+")


def write_number(number: Number, target_lang: str) -> str:
    """Return `number` for a reader of `target_lang`. A code with no locale gets a copy."""
    rules = conventions_of(target_lang)
    if rules.locale is None:
        return number.text
    if number.copied or number.value is None:
        return ascii_digits(number.text)
    if number.form is Form.MONTH:
        return month_names(int(number.value), rules)[0]
    if number.form is Form.TIME:
        return _write_time(number, int(number.value), rules.words.clock)
    if number.form is Form.SCALED:
        return _write_scaled(number.value.normalize(), rules)
    # Digits that the source does not group may be a postcode or an order number.
    grouped = _HAS_MARK.search(number.text) and not _UNGROUPED_DECIMAL.fullmatch(number.text)
    return _write_decimal(number.value, rules, bool(grouped))


def _write_decimal(value: Decimal, rules: Conventions, grouped: bool) -> str:
    """Write as many decimals as the source has, since 3.50 is a price.

    Babel's `format_decimal` takes the Swiss apostrophes of 1'000'000 for quotes, and drops them.
    """
    marks = {ord(","): rules.group, ord("."): rules.decimal}
    return format(value, ",f" if grouped else "f").translate(marks)


def _write_scaled(value: Decimal, rules: Conventions) -> str:
    """Write a scale word only where it is known to fit. All the digits are right everywhere."""
    from babel.numbers import format_compact_decimal

    if rules.words.writes_scales and _SMALLEST_WITH_WORD <= abs(value) < _LARGEST_WITH_WORD:
        exact, short = (
            format_compact_decimal(
                value, format_type="long", locale=rules.locale, fraction_digits=digits
            )
            for digits in (15, _MOST_DECIMALS)
        )
        if exact == short:
            return short
    return _write_decimal(value, rules, grouped=True)


def _write_time(number: Number, minutes: int, clock: ClockFormat | None) -> str:
    hour, minute = divmod(minutes, 60)
    if clock is None:
        return f"{hour}:{minute:02}"
    template = clock.with_minutes if minute else clock.on_the_hour
    if not clock.periods:
        return template.format(hour=hour, minute=f"{minute:02}")
    times = [meaning for meaning in number.meanings if meaning[0] is Form.TIME]
    if len(times) > 1 and hour != 12:  # The source does not say which half of the day it means.
        return f"{hour}:{minute:02}" if minute else clock.either_half.format(hour=hour)
    period = clock.periods[hour % 24 // 12]
    return template.format(hour=hour % 12 or 12, minute=f"{minute:02}", period=period)
