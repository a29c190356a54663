"""Carry a person's edits of a page over to its new translation, line by line.

This is a three-way merge, as version control makes it. Their common ancestor is the machine's
earlier translation, of whose lines the ledger has the digests.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from .ledger import line_digests


@dataclass(frozen=True)
class LineChange:
    """`lines` take the place of the ancestor's lines from `start` to `end`."""

    start: int
    end: int
    lines: list[bytes]

    @property
    def is_insertion(self) -> bool:
        return self.start == self.end


@dataclass(frozen=True)
class MergedPage:
    content: bytes
    displaced: list[bytes]
    """A person wrote these lines in a passage whose source has changed, so they had to go."""


def merge_edits(ancestor: Sequence[str], edited: bytes, new: bytes, wraps: bool) -> MergedPage:
    """Return the new translation with the edits. Where both changed a line, the new one wins.

    If the page `wraps` a sentence over several lines, lines that changed together stay together.
    """
    edits = _changes(ancestor, edited, wraps)
    updates = _changes(ancestor, new, wraps)
    # A gap between two lines has the number of the line after it.
    replaced_lines: set[int] = set()
    replaced_gaps: set[int] = set()
    for update in updates:
        replaced_lines.update(range(update.start, update.end))
        replaced_gaps.update(_gaps_within(update))
    filled_gaps = {update.start for update in updates if update.is_insertion}
    already_made = {_without_line_ends(change) for change in updates}

    kept = []
    displaced = []
    for edit in edits:
        if _without_line_ends(edit) in already_made:
            continue
        is_in_conflict = (
            edit.start in replaced_gaps
            or not replaced_lines.isdisjoint(range(edit.start, edit.end))
            or not filled_gaps.isdisjoint(_gaps_within(edit))
        )
        if is_in_conflict:
            displaced += [line for line in edit.lines if line.strip()]
        else:
            kept.append(edit)

    # Neither side changed the lines between the changes, so either has their text.
    texts = dict(zip(line_digests(new), new.splitlines(keepends=True), strict=True))
    lines: list[bytes] = []
    position = 0
    for change in sorted([*kept, *updates], key=lambda change: (change.start, change.end)):
        lines += [texts[line] for line in ancestor[position : change.start]]
        lines += change.lines
        position = change.end
    lines += [texts[line] for line in ancestor[position:]]
    return MergedPage(_joined(lines), displaced)


def _changes(ancestor: Sequence[str], content: bytes, wraps: bool) -> list[LineChange]:
    """Return what turns the ancestor into the content, in pieces that are as small as can be."""
    lines, digests = content.splitlines(keepends=True), line_digests(content)
    changes = []
    for tag, start, end, first, last in SequenceMatcher(None, ancestor, digests).get_opcodes():
        if tag == "equal":
            continue
        if wraps or end - start != last - first:
            changes.append(LineChange(start, end, lines[first:last]))
            continue
        for old, new in zip(range(start, end), range(first, last), strict=True):
            if ancestor[old] != digests[new]:
                changes.append(LineChange(old, old + 1, [lines[new]]))
    return changes


def _gaps_within(change: LineChange) -> range:
    return range(change.start + 1, change.end)


def _without_line_ends(change: LineChange) -> tuple[int, int, tuple[bytes, ...]]:
    return change.start, change.end, tuple(line.rstrip(b"\r\n") for line in change.lines)


def _joined(lines: list[bytes]) -> bytes:
    """A file's last line may have no line end, and needs one if it is no longer the last."""
    for number, line in enumerate(lines[:-1]):
        if not line.endswith((b"\n", b"\r")):
            lines[number] += b"\n"
    return b"".join(lines)
