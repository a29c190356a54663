"""Read times of day: 10:30, 5.30pm, 15 Uhr, 15 h 30, 下午3点."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import regex

from .._languages import number_context as table
from .characters import value_of_numeral
from .locales import Conventions, any_of, day_period_names
from .number import MINUTES_IN_HALF_A_DAY, Form, Meaning, Number, quantity, time_of_day

_NEARBY = 60
"""A word such as *evening* speaks for the times within so many characters of it."""
_EVENING_HOURS = {("afternoon", "evening"): range(1, 11), ("night",): range(7, 12)}
"""Before the name of one of these periods, these hours lie after noon. *2 at night* does not."""
_BARE_TIME = regex.compile(r"([01]?[0-9]|2[0-4])(?:[.:]([0-5][0-9]))?")


def find_times(text: str, rules: Conventions, is_output: bool) -> Iterator[Number]:
    """Find the times, which may overlap.

    In a source, a bare 5:30 may lie in either half of the day. The reader of an output takes it
    for the morning, unless a word nearby says otherwise.
    """
    for pattern in _patterns(rules.language):
        for match in pattern.finditer(text):
            either_half = not is_output or is_later_in_the_day(text, match.start(), rules)
            yield _read(match, either_half)


@lru_cache(maxsize=64)
def _patterns(language: str) -> list[regex.Pattern[str]]:
    own = table.OWN_TIME_PATTERNS.get(language, ())
    return [regex.compile(pattern) for pattern in (*own, *table.TIME_PATTERNS)]


def _read(match: regex.Match[str], either_half: bool) -> Number:
    groups = match.groupdict()
    hour = int(value_of_numeral(groups["hour"]) or 0)
    minute = 30 if groups.get("half") else int(groups["minute"] or 0)
    period = (groups.get("period") or "").lower()
    number = Number(match.start(), match.end(), match[0], Form.TIME, None, frozenset())
    if period:
        if hour > 12 and period.isascii():  # 15 pm is no time.
            return replace(number, form=Form.COPIED)
        minutes = _hour_of_the_day(hour, period) * 60 + minute
        return replace(number, value=Decimal(minutes)).only(time_of_day(minutes))
    minutes = hour * 60 + minute
    number = replace(number, value=Decimal(minutes)).only(*times_meant(minutes, either_half))
    if groups.get("word") and not minute:
        return number.also(quantity(hour))
    if ":" in match[0] and not groups.get("word"):  # 3:16 may be a verse, a score or a duration.
        return replace(number, form=Form.COPIED)
    return number


def _hour_of_the_day(hour: int, period: str) -> int:
    if period == table.MIDDAY_PERIOD:
        is_afternoon = hour != 11
    else:
        is_afternoon = period in table.AFTERNOON_PERIODS
    return hour % 12 + (12 if is_afternoon else 0)


def times_meant(minutes: int, either_half: bool) -> list[Meaning]:
    """Return the times of day that a clock with no *am* or *pm* may show."""
    meanings = [time_of_day(minutes)]
    if either_half and 60 <= minutes < MINUTES_IN_HALF_A_DAY + 60:
        meanings.append(time_of_day(minutes + MINUTES_IN_HALF_A_DAY))
    return meanings


def minutes_of(digits: str) -> int | None:
    """Return the minutes after midnight if `17`, `17.30` or `17:30` is a time, or else None."""
    match = _BARE_TIME.fullmatch(digits)
    if match is None:
        return None
    return int(match[1]) * 60 + int(match[2] or 0)


def is_later_in_the_day(text: str, position: int, rules: Conventions) -> bool:
    """Return whether a word near `position` speaks of the afternoon, the evening or the night."""
    pattern = _later_in_the_day(rules)
    return bool(pattern.search(text, max(position - _NEARBY, 0), position + _NEARBY))


@lru_cache(maxsize=64)
def _later_in_the_day(rules: Conventions) -> regex.Pattern[str]:
    choices = [table.LATER_IN_THE_DAY]
    for name in day_period_names(("afternoon", "evening", "night"), rules):
        # The longest word leaves out the *de la* of *de la tarde*.
        choices.append(regex.escape(max(reversed(name.split()), key=len)))
    return regex.compile("|".join(choices), regex.IGNORECASE)


def without_morning(number: Number, text: str, rules: Conventions) -> Number:
    """Return the number without its time in the morning, if it goes on as *9 Uhr abends* does."""
    for periods, hours in _EVENING_HOURS.items():
        for form, minutes in number.meanings:
            is_morning = form is Form.TIME and int(minutes) // 60 in hours
            if is_morning and _period_after(periods, rules).match(text, number.end):
                return number.only(*number.meanings - {(form, minutes)})
    return number


@lru_cache(maxsize=128)
def _period_after(periods: tuple[str, ...], rules: Conventions) -> regex.Pattern[str]:
    names = any_of(day_period_names(periods, rules))
    return regex.compile(rf"(?:{table.MAYBE_HOUR_AFTER.pattern})?\s(?i:{names})\b")
