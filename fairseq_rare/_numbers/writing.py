"""Write a number as the target language does."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING

import regex

from .locales import conventions_of, month_names
from .number import Form, Number
from .reading import ascii_digits

if TYPE_CHECKING:
    from babel import Locale

_MOST_DECIMALS = 3
"""1.234 million is still read at a glance; with more decimals, all the digits are clearer."""


def write_number(number: Number, target_lang: str) -> str:
    """`number` for a reader of `target_lang`. A code with no locale gets a copy."""
    rules = conventions_of(target_lang)
    if rules.locale is None:
        return number.text
    if number.copied or number.value is None:
        return ascii_digits(number.text)
    if number.form is Form.MONTH:
        return month_names(int(number.value), target_lang)[0]
    if number.form is Form.TIME:
        return _write_time(number, *divmod(int(number.value), 60), rules.language)
    if number.form is Form.SCALED:
        return _write_scaled(number.value.normalize(), rules.locale)
    # Digits that the source does not group may be a postcode or an order number.
    grouped = regex.search(r"\d\D\d", number.text) and not regex.fullmatch(
        r"\D?\d{4,}\D\d+", number.text
    )
    return _write_decimal(number.value, rules.locale, bool(grouped))


def _write_decimal(value: Decimal, locale: Locale, grouped: bool) -> str:
    """With as many decimals as the source has: 3.50 is a price.

    Babel's `format_decimal` takes the Swiss apostrophes of 1'000'000 for quotes, and drops them.
    """
    from babel.numbers import get_decimal_symbol, get_group_symbol

    marks = {ord(","): get_group_symbol(locale), ord("."): get_decimal_symbol(locale)}
    return format(value, ",f" if grouped else "f").translate(marks)


def _write_scaled(value: Decimal, locale: Locale) -> str:
    from babel.numbers import format_compact_decimal

    exact, short = (
        format_compact_decimal(value, format_type="long", locale=locale, fraction_digits=digits)
        for digits in (12, _MOST_DECIMALS)
    )
    if 10**6 <= abs(value) < 10**15 and exact == short:
        return short
    return _write_decimal(value, locale, grouped=True)


def _write_time(number: Number, hour: int, minute: int, language: str) -> str:
    """CLDR's patterns give 15:00 and 3:00 PM, where running text has 15 Uhr and 3 pm."""
    minutes = f":{minute:02}" if minute else ""
    if language == "de":
        return f"{hour}{minutes} Uhr"
    if language == "fr":
        return f"{hour} h {minutes[1:]}".rstrip()
    if language != "en":
        return f"{hour}:{minute:02}"
    if sum(form is Form.TIME for form, _ in number.meanings) > 1:  # the source does not say which
        return f"{hour}{minutes}" if minute else f"{hour} o'clock"
    return f"{hour % 12 or 12}{minutes} {'pm' if 12 <= hour < 24 else 'am'}"
