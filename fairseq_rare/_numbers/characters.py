"""Read numbers that are written with Chinese characters, alone or after digits: 三百五十, 35亿."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import regex

from .._languages import number_characters as table
from .number import Form, Number, quantity

_CONTEXT = 4
"""So many characters on each side decide whether a numeral is part of a word."""
_DIGITS_AND_POWERS = regex.compile(f"([0-9.]+)([{''.join(table.POWERS)}]*)")
_DIGITS_IN_A_YEAR = 4


def find_months(text: str) -> Iterator[Number]:
    """Find the months, which these languages name by their number: 7月."""
    for match in table.MONTH.finditer(text):
        if value := value_of_numeral(match[1]):
            meanings = frozenset({(Form.MONTH, value)})
            yield Number(match.start(), match.end(), match[0], Form.MONTH, value, meanings)


def find_numerals(text: str, language: str) -> Iterator[Number]:
    """Find the numerals that are numbers, and not parts of words or vague amounts."""
    for match in table.numeral_pattern().finditer(text):
        start, end = match.span()
        before = text[max(start - _CONTEXT, 0) : start]
        if not _is_number(match[0], before, text[end : end + _CONTEXT], language):
            continue
        value = value_of_numeral(table.INSERTED.sub("", match[0]))
        if value is None:
            continue
        # A year is said digit by digit, and takes no grouping.
        form = Form.SCALED if value >= 10_000 else Form.QUANTITY
        number = Number(start, end, match[0], form, value, frozenset({quantity(value)}))
        if leading := regex.match(r"-?([1-9][0-9]*)", match[0].replace(",", "")):
            number = replace(number, power=value.adjusted() - len(leading[1]) + 1)
        yield replace(number, stands_alone=not table.INSERTED.search(match[0]))


def _is_number(numeral: str, before: str, after: str, language: str) -> bool:
    if numeral[0].isascii():
        return True
    if table.VAGUE_AFTER.match(after):
        return False
    if numeral[0] in table.POWERS and table.VAGUE_BEFORE.search(before):
        return False
    if language in table.NAME_GOES_ON and table.NAME_GOES_ON[language].match(after):
        return False
    if len(numeral) == 1:
        is_counted = table.MEASURE_WORD.match(after) and not table.NOT_A_COUNT_BEFORE.search(before)
        return bool(is_counted) and numeral in table.COUNTING_ALONE
    if table.COMPOUND.match(numeral) or table.PRICE_IN_TENTHS.match(after):
        return True
    return len(numeral) == _DIGITS_IN_A_YEAR and bool(table.YEAR_AFTER.match(after))


def value_of_numeral(numeral: str) -> Decimal | None:
    """Return the value of digits and characters, or None if they make no number."""
    numeral = numeral.translate(table.SIMPLIFIED)
    # cn2an counts in floats, so it is kept for the numerals that have no digits.
    if not regex.search("[0-9]", numeral):
        return _value_in_characters(numeral)
    total = Decimal(0)
    last_power = 0
    for digits, powers in _DIGITS_AND_POWERS.findall(numeral):
        power = sum(table.POWERS[character] for character in powers)
        if last_power and power > last_power:  # In 3千5百万, the 万 counts for both.
            total = total.scaleb(table.POWERS[powers[-1]])
        elif last_power and not powers and len(digits) == 1:  # 3万5 is 35,000.
            power = last_power - 1
        total += Decimal(digits).scaleb(power)
        last_power = power
    return -total if numeral.startswith("-") else total


def _value_in_characters(numeral: str) -> Decimal | None:
    import cn2an

    try:
        return Decimal(str(cn2an.cn2an(numeral, "normal")))
    except (ValueError, KeyError, IndexError):
        return None


def with_neighbouring_characters(number: Number, text: str) -> Number:
    """Return the number with the meaning that an era before it or a 折 after it gives it."""
    value = number.value
    if value is None or number.form not in (Form.QUANTITY, Form.COPIED):
        return number
    dependent = replace(number, stands_alone=False)
    era = text[max(number.start - 3, 0) : number.start].rstrip()[-2:]
    if era in table.ERAS and table.YEAR_AFTER.match(text, number.end):
        return dependent.also(quantity(table.ERAS[era] + value))
    if table.DECADE_OF_CENTURY.match(text, number.end):
        return dependent
    if table.PRICE_IN_TENTHS.match(text, number.end) and 0 < value < 100:
        percent = value * 10 if value < 10 else value
        return dependent.only(quantity(percent), quantity(100 - percent))
    if table.TENTHS.match(text, number.end) and value <= 10:
        return dependent.also(quantity(value * 10))
    return number
