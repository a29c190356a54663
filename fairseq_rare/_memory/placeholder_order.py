"""Keep a match from swapping the values that a program fills in by their order.

A translator may move `{src}` behind `{dst}`. If both are then overwritten with `%s`, no check of
the finished text can see that they have traded places, so that is noticed as they are written.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

from .._text.kinds import Kind
from .._text.protected import is_positional
from .._text.spans import Span


def swaps_values(starts: Mapping[Span, int]) -> bool:
    """Tell whether a program would fill in wrong values, if a source's spans were written so.

    `starts` says where each of the spans would start in the translation.
    """
    in_source_order = sorted(starts, key=lambda span: span.start)
    for first, second in combinations(in_source_order, 2):
        if starts[first] > starts[second] and _must_keep_order(first, second):
            return True
    return False


def _must_keep_order(first: Span, second: Span) -> bool:
    if _is_filled_in_order(first) and _is_filled_in_order(second):
        return True
    # In any syntax, even the user's own, only their order tells two equal placeholders apart.
    return first.kind is Kind.PLACEHOLDER and first.text == second.text


def _is_filled_in_order(span: Span) -> bool:
    """A program also fills a placeholder that is inside a tag, as in `<a href="%s">`."""
    if span.kind is Kind.TAG:
        return is_positional(replace(span, kind=Kind.PLACEHOLDER))
    return is_positional(span)
