"""Run a method over a whole bitext."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...resources.corpus import BLOCK_ROWS, Array, Bitext, Pair, Words, bitext_of, evenly_spaced
from ..base import Method
from ..baselines import PosUnk
from ..paper import PaperMethod
from ..swaps import ReplacedPair, ReplaceStatus
from ..zero import Zero
from .baselines import hide_rare_words, mark_positions
from .paper import apply_five_cases
from .zero import replace_every_word

_PAIRS_TO_CHECK = 200
"""This many stored pairs are replaced again before the rest are trusted."""


def replace_pair(method: Method, pair: Pair) -> ReplacedPair:
    """Return a training pair as the method's model is to see it."""
    if isinstance(method, Zero):
        return replace_every_word(method, pair)
    if isinstance(method, PaperMethod):
        return apply_five_cases(method, pair)
    if isinstance(method, PosUnk):
        return mark_positions(method, pair)
    return hide_rare_words(method, pair)


def rows_with_rare_words(bitext: Bitext, method: Method, rows: Array) -> Array:
    """Return those of `rows` that have a rare word on either side."""
    has_rare = np.zeros(len(rows), dtype=bool)
    for text, side in ((bitext.source, method.source), (bitext.target, method.target)):
        is_rare = text.outside(side.known)
        for start in range(0, len(rows), BLOCK_ROWS):
            place = slice(start, start + BLOCK_ROWS)
            sentences = text.sentences.take(rows[place])
            has_rare[place] |= sentences.any(is_rare[sentences.values])
    return rows[has_rare]


def replaced_pairs(bitext: Bitext, method: Method) -> Iterator[ReplacedPair]:
    """Yield every pair of the bitext as the method's model is to see it."""
    has_rare = np.zeros(len(bitext), dtype=bool)
    has_rare[rows_with_rare_words(bitext, method, np.arange(len(bitext)))] = True
    for pair, must_change in zip(bitext, has_rare, strict=True):
        if must_change:
            yield replace_pair(method, pair)
        else:
            yield ReplacedPair(pair, [], [])


@dataclass(frozen=True)
class Tally:
    """What became of a bitext's rare tokens (§5), counted by status for each side."""

    method: str
    source: Counter[ReplaceStatus]
    target: Counter[ReplaceStatus]

    def rows(self) -> list[tuple[str, int, int]]:
        """List each status that occurs, with its source tokens and its target tokens."""
        rows = []
        for status in ReplaceStatus:
            if self.source[status] or self.target[status]:
                rows.append((status.value, self.source[status], self.target[status]))
        return rows

    @property
    def total(self) -> int:
        """This is the number of rare tokens on both sides."""
        return self.source.total() + self.target.total()

    @property
    def handled(self) -> float:
        """This is the share of the rare tokens that were replaced or removed, and 0 of none."""
        handled = 0
        for status, count in (self.source + self.target).items():
            if status.handled:
                handled += count
        return handled / max(self.total, 1)


@dataclass(frozen=True)
class Changes:
    """The pairs of a bitext that have rare words, as a method leaves them."""

    rows: Array
    """These are the pairs' rows in the bitext, in rising order."""
    pairs: Bitext
    statuses: Words = field(metadata={"stored_as": "fates"})
    counts: Array
    """Each of `statuses` has a row: how many source tokens and how many target tokens met it."""
    made_by: Words = field(default_factory=Words)
    """Stored changes have the fingerprint of the code that made them. Those of format 1 lack it."""

    def tally(self, method: str) -> Tally:
        tally = Tally(method, Counter(), Counter())
        for status, (source, target) in zip(self.statuses, self.counts.tolist(), strict=True):
            tally.source[ReplaceStatus(status)] = source
            tally.target[ReplaceStatus(status)] = target
        return tally

    def are_made_by(self, method: Method, bitext: Bitext) -> bool:
        """Tell whether `method` makes the same of some pairs from all over the bitext.

        That finds what a fingerprint of our code cannot, such as a library that has changed.
        """
        for place in evenly_spaced(len(self.rows), _PAIRS_TO_CHECK / max(len(self.rows), 1)):
            if replace_pair(method, bitext[self.rows[place]]).pair != self.pairs[place]:
                return False
        return True


def find_changes(bitext: Bitext, method: Method, rows: Array | None = None) -> Changes:
    """Replace the rare words in the given rows, or in all. `rows` must be in rising order."""
    if rows is None:
        rows = np.arange(len(bitext))
    rows = rows_with_rare_words(bitext, method, rows)
    source: Counter[ReplaceStatus] = Counter()
    target: Counter[ReplaceStatus] = Counter()

    def change(row: int) -> Pair:
        replaced = replace_pair(method, bitext[row])
        source.update(replaced.source_statuses)
        target.update(replaced.target_statuses)
        return replaced.pair

    pairs = bitext_of(map(change, rows.tolist()))
    counts = [(source[status], target[status]) for status in ReplaceStatus]
    statuses = Words(status.value for status in ReplaceStatus)
    return Changes(rows, pairs, statuses, np.array(counts, dtype=np.int64))
