"""Find the numbers of a text, by its language's rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

import regex

from .._languages import number_characters
from .._languages.number_context import JOINER
from .characters import find_months, find_numerals, with_neighbouring_characters
from .clock import find_times, minutes_of
from .composites import find_composites, find_quarters
from .digits import find_digits
from .locales import conventions_of
from .number import (
    MINUTES_IN_HALF_A_DAY,
    Form,
    Number,
    ascii_digits,
    copy_of,
    quantity,
    time_of_day,
)

_MAY_HAVE_NUMBER = regex.compile(rf"[\d{number_characters.CHARACTERS}]")
_WIDE_MARK = "[．：／]|，(?= ?[０-９]{3}(?![０-９]))"
_SPACE_FROM_TOKENISING = regex.compile(
    rf" (?:(?<=[０-９] )(?=(?:{_WIDE_MARK}) ?[０-９])|(?<=[０-９] ?(?:{_WIDE_MARK}) )(?=[０-９]))"
)
"""A tokeniser puts these spaces around a full-width mark, also inside a number."""
_WITH_POINT = regex.compile(r"[0-9]+\.[0-9]+")


def find_numbers(text: str, lang: str) -> list[Number]:
    """Return the numbers of a source in the language `lang`, in order and without overlaps."""
    return read_numbers(text, lang, is_output=False)


def read_numbers(text: str, lang: str, is_output: bool) -> list[Number]:
    """Read an output for what its reader would understand, or a source for what it may mean."""
    if not _MAY_HAVE_NUMBER.search(text):
        return []
    if _SPACE_FROM_TOKENISING.search(text):
        return _read_closed_up(text, lang, is_output)
    plain = ascii_digits(text)
    rules = conventions_of(lang)
    uses_characters = rules.language in number_characters.LANGUAGES
    found = [*find_composites(plain), *find_quarters(plain), *find_times(plain, rules, is_output)]
    if uses_characters:
        found += find_months(plain)
        found += find_numerals(plain, rules.language)
    found += find_digits(plain, rules, is_output)
    numbers = _with_sums_joined(_without_overlaps(found), plain)
    if uses_characters:
        numbers = [with_neighbouring_characters(number, plain) for number in numbers]
    for k in range(1, len(numbers)):
        numbers[k - 1], numbers[k] = _with_shared_words(numbers[k - 1], numbers[k], plain)
    if plain == text:
        return numbers
    return [replace(number, text=text[number.start : number.end]) for number in numbers]


def _read_closed_up(text: str, lang: str, is_output: bool) -> list[Number]:
    """Read ３ ． ７５ as it was typed, and give each number its place in the tokenised text."""
    spaces = {match.start() for match in _SPACE_FROM_TOKENISING.finditer(text)}
    positions = [k for k in range(len(text)) if k not in spaces]

    def put_back(number: Number) -> Number:
        start, end = positions[number.start], positions[number.end - 1] + 1
        parts = tuple(put_back(part) for part in number.parts)
        return replace(number, start=start, end=end, parts=parts)

    closed_up = "".join(text[k] for k in positions)
    return [put_back(number) for number in read_numbers(closed_up, lang, is_output)]


def _without_overlaps(numbers: Iterable[Number]) -> list[Number]:
    """Keep the leftmost of numbers that overlap, then the longest, then the first found."""
    kept: list[Number] = []
    for number in sorted(numbers, key=lambda number: (number.start, -number.end)):
        if not kept or kept[-1].end <= number.start:
            kept.append(number)
    return kept


def _with_sums_joined(numbers: list[Number], text: str) -> list[Number]:
    """Read scale words that follow each other downwards as one number: 1억 2000만."""
    joined: list[Number] = []
    for number in numbers:
        last = joined[-1] if joined else None
        if last and last.value and number.value and _continues_sum(last, number, text):
            value = last.value + number.value
            whole = replace(number, start=last.start, text=text[last.start : number.end])
            joined[-1] = replace(whole, value=value, parts=(last, number)).only(quantity(value))
        else:
            joined.append(number)
    return joined


def _continues_sum(first: Number, second: Number, text: str) -> bool:
    if first.form is not Form.SCALED or second.form is not Form.SCALED or second.value is None:
        return False
    return text[first.end : second.start] in ("", " ") and second.value < 10**first.power


def _with_shared_words(first: Number, second: Number, text: str) -> tuple[Number, Number]:
    """Let one word speak for two numbers: *5 to 6 million*, *3-5 pm*, *Python 3.10 or 3.11*."""
    joiner = JOINER.fullmatch(text, first.end, second.start)
    if joiner is None:
        return first, second
    have_points = _WITH_POINT.fullmatch(first.text) and _WITH_POINT.fullmatch(second.text)
    if have_points and first.value is None and second.copied:
        version = replace(second, value=None, is_guess=first.is_guess)
        return first, version.only(copy_of(second.text))
    if first.value is None or second.value is None or first.form is Form.SCALED:
        return first, second
    if have_points and second.form is Form.QUANTITY:
        return replace(first, form=Form.QUANTITY), second
    if second.form is Form.SCALED and second.power:
        return _with_shared_scale(first, first.value, second, second.value)
    if second.form is Form.MONTH:
        return first.also((Form.MONTH, first.value)), second
    if second.form is Form.TIME and not joiner["comma"]:
        return _as_start_of_hours(first, second, int(second.value)), second
    return first, second


def _with_shared_scale(
    first: Number, low: Decimal, second: Number, high: Decimal
) -> tuple[Number, Number]:
    scaled = low.scaleb(second.power)
    first = first.also(quantity(scaled))
    if scaled >= high:  # *In 2020, 5 million* is no range.
        return first, second
    # To write 6,000,000 for *6 million* would take the word away from the 5.
    return replace(first, stands_alone=False), replace(second, stands_alone=False)


def _as_start_of_hours(first: Number, second: Number, end: int) -> Number:
    """Read the number before a time as a time too, in the half of the day that makes it a range."""
    start = minutes_of(first.text)
    if start is None:
        return first
    later = start + MINUTES_IN_HALF_A_DAY
    says_afternoon = second.digits and not second.digits.startswith(str(end // 60))
    if not says_afternoon:
        first = first.also(time_of_day(start))
        if time_of_day(end + MINUTES_IN_HALF_A_DAY) in second.meanings:
            first = first.also(time_of_day(later))
        return first
    if later < end:
        start = later
    return replace(first, form=Form.TIME, value=Decimal(start)).only(time_of_day(start))
