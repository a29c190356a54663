"""Write the tags into a translation, and carry the places of its spans over."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ..._text.edits import Edit, Placed, apply_edits
from ..._text.tags import TagPair
from ..result import Result, all_pairs
from .escaping import entities_in_words, escapes
from .nesting import Nesting


def write_tags(result: Result, nesting: Nesting) -> Result:
    """Return the result with its tags. Its spans then have the offsets of the tagged texts."""
    edits = []
    for insertion in nesting.insertions:
        point = range(insertion.offset, insertion.offset)
        edits.append(Edit(point, insertion.tag.text, insertion.tag))
    rewritten = {insertion.old for insertion in nesting.insertions if insertion.old}
    edits += [Edit(old, "") for old in rewritten]
    edits += escapes(result) + entities_in_words(result)
    if not edits and not result.segment.pairs:
        return result

    text, placed = apply_edits(result.text, edits)
    in_output = _Shifts([_Change(edit.old, len(edit.text)) for edit in edits])
    in_source = _Shifts(list(_changes_back_to_source(result.segment.pairs)))
    for each in result.placed:
        if each.output in rewritten:
            continue
        place = in_source.carry(each.span.place)
        spelling = result.segment.source[place.start : place.stop]
        span = replace(each.span, start=place.start, end=place.stop, text=spelling)
        placed.append(Placed(span, in_output.carry(each.output)))
    placed.sort(key=lambda each: each.output.start)
    return replace(result, text=text, placed=placed, faults=[*result.faults, *nesting.faults])


@dataclass(frozen=True)
class _Change:
    old: range
    new_length: int


class _Shifts:
    """Carries ranges of a text over changes to it."""

    def __init__(self, changes: Sequence[_Change]) -> None:
        changes = sorted(changes, key=lambda change: (change.old.stop, change.old.start))
        self._ends = [(change.old.stop, change.old.start) for change in changes]
        growths = [change.new_length - len(change.old) for change in changes]
        self._shifts = [0, *accumulate(growths)]

    def carry(self, old: range) -> range:
        """Return the new range. What is inserted at either end stays outside it."""
        start = old.start + self._shifts[bisect_right(self._ends, (old.start, old.start))]
        stop = old.stop + self._shifts[bisect_left(self._ends, (old.stop, old.stop))]
        return range(start, max(start, stop))


def _changes_back_to_source(pairs: Sequence[TagPair]) -> Iterator[_Change]:
    """Yield the changes that would make the source of the untagged text."""
    for pair in all_pairs(pairs):
        words = pair.words
        if pair.closing:
            yield _Change(range(words.start, words.start), len(pair.opening.text))
            yield _Change(range(words.stop, words.stop), len(pair.closing.text))
        else:
            yield _Change(words, len(pair.opening.text))
