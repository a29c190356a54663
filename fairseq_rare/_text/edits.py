"""Change parts of a translation, and keep track of where its spans stand."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .spans import Span

MASK = "\0"
"""Stands for each character of a masked range. No pattern of ours matches it as a letter."""


@dataclass(frozen=True)
class Placed:
    """A span of the source, and the range of the translation that stands for it."""

    span: Span
    output: range


@dataclass(frozen=True)
class Edit:
    """An order to write `text` in place of `old`, which is a range of the translation."""

    old: range
    text: str
    span: Span | None = None
    """The span that `text` stands for, if it stands for one."""
    before: str = ""
    after: str = ""
    """`before` and `after` are written around `text` and are no part of the span: spaces, say."""


def apply_edits(translation: str, edits: Iterable[Edit]) -> tuple[str, list[Placed]]:
    """Return the edited translation, and the new place of each span that an edit wrote."""
    pieces: list[str] = []
    placed = []
    length = 0
    copied_up_to = 0
    for edit in sorted(edits, key=lambda edit: (edit.old.start, edit.old.stop)):
        lead = translation[copied_up_to : edit.old.start] + edit.before
        if edit.span:
            start = length + len(lead)
            placed.append(Placed(edit.span, range(start, start + len(edit.text))))
        piece = lead + edit.text + edit.after
        pieces.append(piece)
        length += len(piece)
        copied_up_to = max(copied_up_to, edit.old.stop)
    pieces.append(translation[copied_up_to:])
    return "".join(pieces), placed


def masked(text: str, ranges: Iterable[range]) -> str:
    """Return `text` at the same length, with nothing left to find in these ranges."""
    edits = [Edit(each, MASK * len(each)) for each in ranges]
    return apply_edits(text, edits)[0]


def moved_by(placed: Iterable[Placed], edits: Sequence[Edit]) -> list[Placed]:
    """Return where spans stand once `edits` are made, none of which may cross a span's edge."""
    ordered = sorted(edits, key=lambda edit: (edit.old.stop, edit.old.start))
    ends = [(edit.old.stop, edit.old.start) for edit in ordered]
    shifts = [0]
    for edit in ordered:
        shifts.append(shifts[-1] + len(edit.before + edit.text + edit.after) - len(edit.old))
    moved = []
    for each in placed:
        start, stop = each.output.start, each.output.stop
        # What is inserted at either end of a span stays outside it.
        start += shifts[bisect_right(ends, (start, start))]
        stop += shifts[bisect_left(ends, (stop, stop))]
        moved.append(Placed(each.span, range(start, max(start, stop))))
    return moved


def edited(
    translation: str, placed: Iterable[Placed], edits: Sequence[Edit]
) -> tuple[str, list[Placed]]:
    """Make `edits`, and return the text with the places of all its spans, old and new."""
    text, written = apply_edits(translation, edits)
    rewritten = {each.span for each in written}
    kept = [each for each in placed if each.span not in rewritten]
    everything = moved_by(kept, edits) + written
    return text, sorted(everything, key=lambda each: each.output.start)
