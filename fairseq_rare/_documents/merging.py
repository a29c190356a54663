"""Carry a person's edits of a page over to its new translation.

This is a three-way merge, by the units of `page_units` and then by the parts of each. The common
ancestor is the machine's earlier translation, of which the ledger has the digests.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .ledger import digest
from .page_units import CutPage, PageUnit, is_text, page_text, texts_of
from .pairing import Pairing, pair_units

Ancestor = Sequence[tuple[str, ...]]
"""This has the digests of each unit's parts."""

_LAYOUT = " \t\n|-:"
"""An edit of nothing but these, as in the padding of a table, is not worth a warning."""
_START = -1
"""This stands for the index of the unit before the first."""


@dataclass(frozen=True)
class MergedPage:
    content: bytes
    displaced: list[str]
    """A person edited these units, whose source has changed, so the edits had to go."""


def merge_edits(
    ancestor: Ancestor, edited: CutPage, new: CutPage, earlier_texts: Iterable[str] = ()
) -> MergedPage:
    """Return the new translation with the edits. Where both changed a text, the new one wins.

    `earlier_texts` are those of the ancestor that are known. They show what an edit was made from.
    """
    known = {digest(text): text for text in earlier_texts}
    for unit in new.units:
        known.update(zip(texts_of(unit.digests), texts_of(unit.parts), strict=True))
    merger = _PageMerger(ancestor, edited.units, new.units, known)
    text = page_text(merger.merged_units(), like=edited.source)
    return MergedPage(new.source.encode_markup(text), merger.displaced)


class _PageMerger:
    def __init__(
        self,
        ancestor: Ancestor,
        edited: Sequence[PageUnit],
        new: Sequence[PageUnit],
        known: Mapping[str, str],
    ) -> None:
        self._ancestor, self._edited, self._new = ancestor, edited, new
        self._edits = _paired(ancestor, edited, known)
        self._updates = _with_repeats_found(ancestor, new, _paired(ancestor, new, known).partners)
        self._origins = {index: old for old, index in self._updates.items()}
        self.displaced: list[str] = []

    def merged_units(self) -> list[str]:
        """Return the units in the new order, but for those that a person has added or moved."""
        placed_after = self._placed_by_hand()
        units = placed_after.get(_START, [])
        for index, unit in enumerate(self._new):
            old = self._origins.get(index)
            if old is None:
                units.append(unit.text)
            elif old not in self._edits.partners:
                # A person has deleted it. It comes back if its source has changed.
                if texts_of(unit.digests) != texts_of(self._ancestor[old]):
                    units.append(unit.text)
            elif old not in self._edits.moved:
                units.append(self._merged(old))
            units += placed_after.get(index, [])
        return units

    def _placed_by_hand(self) -> dict[int, list[str]]:
        """Return what a person has added or moved, under the index of the new unit before it.

        The edits of the units that have left the source are displaced on the way.
        """
        origins = {index: old for old, index in self._edits.partners.items()}
        added_by_source: Counter[tuple[str, ...]] = Counter()
        for index, unit in enumerate(self._new):
            if index not in self._origins:
                added_by_source[texts_of(unit.digests)] += 1

        placed_after: dict[int, list[str]] = {}
        place = _START
        follows_removed = False
        after_removed: list[str] = []
        for index, unit in enumerate(self._edited):
            old = origins.get(index)
            if old is None and added_by_source[texts_of(unit.digests)]:
                added_by_source[texts_of(unit.digests)] -= 1  # The new page has it already.
            elif old is None and follows_removed:
                after_removed.append(unit.text)
            elif old is None:
                placed_after.setdefault(place, []).append(unit.text)
            elif old not in self._updates:
                # What was added amid a removed stretch has lost its place too.
                self.displaced += after_removed
                follows_removed, after_removed = True, []
                if texts_of(unit.digests) != texts_of(self._ancestor[old]):
                    self.displaced.append(unit.text)
            else:
                placed_after.setdefault(place, []).extend(after_removed)
                follows_removed, after_removed = False, []
                if old in self._edits.moved:
                    placed_after[place].append(self._merged(old))
                else:
                    place = self._updates[old]
        placed_after.setdefault(place, []).extend(after_removed)
        return placed_after

    def _merged(self, old: int) -> str:
        """Return a unit that all three versions have, with each edit whose own part is the same."""
        digests = self._ancestor[old]
        edited, new = self._edited[self._edits.partners[old]], self._new[self._updates[old]]
        if new.digests == digests:
            return edited.text
        if len(edited.parts) != len(digests):
            # The person has added or removed a text, so the parts cannot be told apart.
            if texts_of(new.digests) == texts_of(digests):
                return edited.text
            if edited.digests != new.digests:
                self.displaced.append(edited.text)
            return new.text

        parts = list(new.parts)
        unchanged = _unchanged_parts(digests, new.digests)
        new_digests = set(new.digests)
        has_lost_an_edit = False
        for index, part in enumerate(edited.parts):
            if edited.digests[index] == digests[index]:
                continue
            if index in unchanged:
                parts[unchanged[index]] = part
            elif part.strip(_LAYOUT) and edited.digests[index] not in new_digests:
                has_lost_an_edit = True
        if has_lost_an_edit:
            self.displaced.append(edited.text)
        return "".join(parts)


def _paired(ancestor: Ancestor, units: Sequence[PageUnit], known: Mapping[str, str]) -> Pairing:
    from rapidfuzz.distance import Indel

    old_keys = [texts_of(digests) for digests in ancestor]
    keys = [texts_of(unit.digests) for unit in units]
    old_texts = [" ".join(known.get(each, "") for each in key) for key in old_keys]
    texts = [" ".join(texts_of(unit.parts)) for unit in units]

    def likeness(old: int, new: int) -> float:
        """Any pair scores. The same texts count most, and then the markup and the letters."""
        shared = len(set(old_keys[old]) & set(keys[new])) / len(keys[new])
        starts_alike = ancestor[old][0] == units[new].digests[0]
        letters = Indel.normalized_similarity(old_texts[old], texts[new])
        return 0.5 + 4 * shared + 0.5 * starts_alike + letters

    return pair_units(old_keys, keys, likeness)


def _with_repeats_found(
    ancestor: Ancestor, new: Sequence[PageUnit], partners: dict[int, int]
) -> dict[int, int]:
    """Also pair the units that have moved in the source, and whose texts occur several times."""
    waiting: dict[tuple[str, ...], deque[int]] = {}
    settled = set()
    for old, digests in enumerate(ancestor):
        if old in partners and texts_of(new[partners[old]].digests) == texts_of(digests):
            settled.add(partners[old])
        else:
            waiting.setdefault(texts_of(digests), deque()).append(old)
    found = {}
    for index, unit in enumerate(new):
        if index not in settled and waiting.get(texts_of(unit.digests)):
            found[waiting[texts_of(unit.digests)].popleft()] = index
    taken = set(found.values())
    return {old: index for old, index in partners.items() if index not in taken} | found


def _unchanged_parts(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Return the new index of each part that is as it was. A cell may be in another column."""
    unchanged = {}
    if len(old) == len(new):
        unchanged = {index: index for index in range(len(old)) if old[index] == new[index]}
    waiting: dict[str, deque[int]] = {}
    for index, part in enumerate(new):
        if is_text(index) and index not in unchanged:
            waiting.setdefault(part, deque()).append(index)
    for index, part in enumerate(old):
        if is_text(index) and index not in unchanged and waiting.get(part):
            unchanged[index] = waiting[part].popleft()
    return unchanged
