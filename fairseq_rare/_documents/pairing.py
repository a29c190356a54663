"""Tell which unit of a page stands for which unit of its earlier version.

Units that are the same, and occur once in each version, are paired first. Those between them are
paired by their likeness. The time is about linear in the page's length.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

MAX_SHIFT = 10
"""A unit's partner is sought this much further away than the lengths of two stretches demand."""
MAX_COMPARISONS = 1_000_000
"""Stretches that would need more comparisons than this are paired by their places alone."""

Likeness = Callable[[int, int], float]
"""Given the indexes of an old and a new unit, this returns a positive score."""


@dataclass(frozen=True)
class Pairing:
    partners: dict[int, int]
    """This has the new index for each old one that has a partner."""
    moved: set[int]
    """These are the old indexes of the units that have left their order."""


def pair_units(old: Sequence[Hashable], new: Sequence[Hashable], likeness: Likeness) -> Pairing:
    in_old, in_new = _unique(old), _unique(new)
    partners = {index: in_new[key] for key, index in in_old.items() if key in in_new}
    in_order = longest_in_order(list(partners.items()))
    moved = set(partners) - {index for index, _ in in_order}
    taken = set(partners.values())
    old_start = new_start = 0
    for old_end, new_end in [*in_order, (len(old), len(new))]:
        first = [index for index in range(old_start, old_end) if index not in moved]
        second = [index for index in range(new_start, new_end) if index not in taken]
        partners.update(_most_alike(first, second, likeness))
        old_start, new_start = old_end + 1, new_end + 1
    return Pairing(partners, moved)


def longest_in_order(matches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return as many of the sorted matches as can be kept without any two crossing."""
    last_of_length: list[tuple[int, int]] = []
    previous = {}
    for match in matches:
        length = bisect_left(last_of_length, match[1], key=lambda other: other[1])
        if length:
            previous[match] = last_of_length[length - 1]
        last_of_length[length : length + 1] = [match]
    chain = last_of_length[-1:]
    while chain and chain[-1] in previous:
        chain.append(previous[chain[-1]])
    return chain[::-1]


def _unique(keys: Sequence[Hashable]) -> dict[Hashable, int]:
    counts = Counter(keys)
    return {key: index for index, key in enumerate(keys) if counts[key] == 1}


def _most_alike(old: list[int], new: list[int], likeness: Likeness) -> list[tuple[int, int]]:
    """Return the pairs, of which no two cross, whose scores have the highest sum."""
    lowest = min(0, len(new) - len(old)) - MAX_SHIFT
    highest = max(0, len(new) - len(old)) + MAX_SHIFT
    if min(len(old), len(new)) * (highest - lowest) > MAX_COMPARISONS:
        return list(zip(old, new, strict=False))

    # This has the best sum for the units up to a row of `old` and a column of `new`.
    sums: dict[tuple[int, int], float] = {}
    for row in range(len(old)):
        for column in range(max(0, row + lowest), min(len(new), row + highest + 1)):
            paired = sums.get((row - 1, column - 1), 0) + likeness(old[row], new[column])
            unpaired = max(sums.get((row - 1, column), 0), sums.get((row, column - 1), 0))
            sums[row, column] = max(paired, unpaired)

    pairs = []
    row, column = len(old) - 1, len(new) - 1
    while row >= 0 and column >= 0:
        if sums[row, column] == sums.get((row, column - 1)):
            column -= 1
        elif sums[row, column] == sums.get((row - 1, column)):
            row -= 1
        else:
            pairs.append((old[row], new[column]))
            row, column = row - 1, column - 1
    return pairs
