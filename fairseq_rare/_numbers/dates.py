"""Check the month of a date such as *March 5*. It is a word, and so no number of the source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import regex

from .._languages.number_context import ORDINAL_ENDING
from .._text.findings import Finding, Verdict
from .locales import Conventions, any_of, date_order, month_names
from .mismatches import NumberComparison
from .number import Form, Number
from .spelling import find_spelt


@dataclass(frozen=True)
class NamedDate:
    """A month's name, and the day or the year that stands beside it."""

    text: str
    place: range
    month: int
    number: int


def changed_months(written: Sequence[Number], comparison: NumberComparison) -> list[Finding]:
    """Return a finding for each date whose month has changed. `written` are the output's numbers.

    The findings have no span, since a substitute for the day would not mend the month.
    """
    old_dates = {}
    for old in named_dates(comparison.source, comparison.source_rules):
        old_dates[old.month, old.number] = old
    if not old_dates:
        return []
    new_dates = {
        new.number: new for new in named_dates(comparison.translation, comparison.target_rules)
    }
    named_months = set()
    for month in {old.month for old in old_dates.values()}:
        if any(
            find_spelt(
                (Form.MONTH, Decimal(month)), comparison.translation, comparison.target_rules
            )
        ):
            named_months.add(month)

    findings = []
    for old in old_dates.values():
        new = new_dates.get(old.number)
        if new and old.month not in named_months and (new.month, new.number) not in old_dates:
            reason = f"the date '{old.text}' became '{new.text}'"
            findings.append(Finding(None, Verdict.WRONG, new.place, reason))

    # Much of the world reads a language that puts the month first with the day first.
    is_month_first = date_order(comparison.target_rules).startswith("M")
    for number in written:
        if number.form is not Form.DATE:
            continue
        month, day = _month_and_day(number, is_month_first)
        if (month, day) not in old_dates and (day, month) in old_dates:
            reason = (
                f"'{number.text}' has the day and month of '{old_dates[day, month].text}' swapped"
            )
            verdict = Verdict.UNCLEAR if is_month_first else Verdict.WRONG
            findings.append(Finding(None, verdict, number.span, reason))
    return findings


def _month_and_day(date: Number, is_month_first: bool) -> tuple[int, int]:
    first, second, third = (int(part.text) for part in date.parts)
    if first > 31:  # It starts with its year.
        return second, third
    if second > 12 or (is_month_first and first <= 12):
        return first, second
    return second, first


def named_dates(text: str, rules: Conventions) -> Iterator[NamedDate]:
    """Find the dates that name their month, such as *March 5* and *5 de marzo*."""
    for match in _date_pattern(rules).finditer(text):
        month = _months_by_name(rules)[match["month"]]
        yield NamedDate(match[0], range(*match.span()), month, int(match["number"]))


@lru_cache(maxsize=64)
def _months_by_name(rules: Conventions) -> dict[str, int]:
    """Return the names as CLDR spells them and with a capital, so that *may* is no month."""
    months = {}
    for month in range(1, 13):
        for name in month_names(month, rules):
            if not any(map(str.isdigit, name)):  # A name such as 3月 is read as a number.
                months[name] = months[name.capitalize()] = month
    return months


@lru_cache(maxsize=64)
def _date_pattern(rules: Conventions) -> regex.Pattern[str]:
    month = rf"\b(?<month>{any_of(_months_by_name(rules))})\b"
    number = r"(?<![0-9][.,:]?)(?<number>[0-9]{4}|[0-9]{1,2})(?![.,:]?[0-9])"
    # A short word may stand between them, as in *5 de marzo* and *5th of March*.
    gap = r"\.?\s(?:\p{Ll}{2}\s)?"
    return regex.compile(rf"{number}(?:{ORDINAL_ENDING.pattern})?{gap}{month}|{month}{gap}{number}")
