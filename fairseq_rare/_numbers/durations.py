"""Match a duration with the same one in two units: *90 minutes* is *1 h 30*, or 1時間30分."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from .._text.findings import Finding, Verdict
from .locales import Conventions
from .mismatches import NumberComparison
from .number import Number
from .spans import NumberSpan
from .units import duration_sizes, unit_reader

_MAX_GAP = 16
"""The two numbers of one duration are at most so many characters apart."""
_CLOCK_SIZES = (60, 1)
"""These are the seconds in the last place of 1:30, which may be minutes or seconds."""


@dataclass(frozen=True)
class _Duration:
    """One or two numbers that say a length of time."""

    numbers: tuple[Number, ...]
    seconds: int

    @property
    def has_two_units(self) -> bool:
        return len(self.numbers) == 2 or self.numbers[0].is_time


def explain_durations(
    missing: Sequence[NumberSpan], others: list[Number], comparison: NumberComparison
) -> dict[NumberSpan, Finding]:
    """Accept each missing duration that some of `others` add up to, and remove those."""
    # A span may have been moved since its number was read.
    spans = {replace(span.number, start=span.start, end=span.end): span for span in missing}
    findings: dict[NumberSpan, Finding] = {}
    for old in _durations(list(spans), comparison.source, comparison.source_rules):
        if any(spans[number] in findings for number in old.numbers):
            continue
        for new in _durations(others, comparison.translation, comparison.target_rules):
            if not _are_same_in_other_units(old, new):
                continue
            place: range | None = range(new.numbers[0].start, new.numbers[-1].end)
            for number in old.numbers:
                findings[spans[number]] = Finding(spans[number], Verdict.RIGHT, place)
                place = None  # The places of two spans must not overlap.
            for number in new.numbers:
                others.remove(number)
            break
    return findings


def _are_same_in_other_units(old: _Duration, new: _Duration) -> bool:
    if old.numbers[0].is_time and new.numbers[0].is_time:
        return False  # These are two times of day.
    return old.seconds == new.seconds and (old.has_two_units or new.has_two_units)


def _durations(numbers: Sequence[Number], text: str, rules: Conventions) -> Iterator[_Duration]:
    """Give each way to read two neighbours, or one number, as a duration."""
    for first, second in pairwise(numbers):
        if first.value is None or second.value is None or second.start - first.end > _MAX_GAP:
            continue
        for large in _sizes_beside(first, text, rules):
            # The second unit often goes without saying.
            for small in _sizes_beside(second, text, rules) or [large / 60]:
                if small < large:
                    seconds = float(first.value) * large + float(second.value) * small
                    yield _Duration((first, second), round(seconds))
    for number in numbers:
        if number.value is None:
            continue
        sizes = _CLOCK_SIZES if number.is_time else _sizes_beside(number, text, rules)
        for size in sizes:
            yield _Duration((number,), round(float(number.value) * size))


def _sizes_beside(number: Number, text: str, rules: Conventions) -> list[float]:
    unit = unit_reader(rules).beside(text, number.span)
    if unit is None:
        return []
    return duration_sizes(unit)
