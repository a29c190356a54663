"""Run a method over a whole bitext."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...resources.corpus import Array, Bitext, Pair, Words, bitext_of
from ..base import Method
from ..baselines import PosUnk
from ..paper import PaperMethod
from ..swaps import ReplacedPair, ReplaceStatus
from ..zero import Zero
from .baselines import hide_rare_words, mark_positions
from .paper import apply_five_cases
from .zero import replace_every_word


def replace_pair(method: Method, pair: Pair) -> ReplacedPair:
    """A training pair as the method's model is to see it."""
    if isinstance(method, Zero):
        return replace_every_word(method, pair)
    if isinstance(method, PaperMethod):
        return apply_five_cases(method, pair)
    return (mark_positions if isinstance(method, PosUnk) else hide_rare_words)(method, pair)


def rows_with_rare_words(bitext: Bitext, method: Method) -> Array:
    found = np.zeros(len(bitext), dtype=bool)
    for text, side in ((bitext.source, method.source), (bitext.target, method.target)):
        rare = np.array([word not in side.known for word in text.words], dtype=bool)
        found |= text.sentences.any(rare[text.sentences.values])
    return found


def replaced_pairs(bitext: Bitext, method: Method) -> Iterator[ReplacedPair]:
    for pair, rare in zip(bitext, rows_with_rare_words(bitext, method).tolist(), strict=True):
        yield replace_pair(method, pair) if rare else ReplacedPair(pair, [], [])


def replace_bitext(bitext: Bitext, method: Method) -> Bitext:
    return bitext_of(replaced.pair for replaced in replaced_pairs(bitext, method))


@dataclass(frozen=True)
class Tally:
    """The statuses of a bitext's rare tokens (§5)."""

    method: str
    source: Counter[ReplaceStatus]
    target: Counter[ReplaceStatus]

    def rows(self) -> list[tuple[str, int, int]]:
        statuses = [
            status for status in ReplaceStatus if self.source[status] or self.target[status]
        ]
        return [(status.value, self.source[status], self.target[status]) for status in statuses]

    @property
    def handled(self) -> float:
        both = self.source + self.target
        return (
            sum(n for status, n in both.items() if status.handled) / both.total() if both else 1.0
        )


@dataclass(frozen=True)
class Changes:
    """The pairs of a bitext that have rare words, as a method leaves them."""

    rows: Array
    pairs: Bitext
    statuses: Words = field(metadata={"stored_as": "fates"})
    counts: Array
    """For each of `statuses`, how many source tokens and how many target tokens met it."""

    def tally(self, method: str) -> Tally:
        source, target = (
            Counter(dict(zip(map(ReplaceStatus, self.statuses), counts, strict=True)))
            for counts in self.counts.T.tolist()
        )
        return Tally(method, source, target)


def find_changes(bitext: Bitext, method: Method) -> Changes:
    rows = np.flatnonzero(rows_with_rare_words(bitext, method))
    source, target = Counter[ReplaceStatus](), Counter[ReplaceStatus]()

    def change(row: int) -> Pair:
        replaced = replace_pair(method, bitext[row])
        source.update(replaced.source_statuses)
        target.update(replaced.target_statuses)
        return replaced.pair

    pairs = bitext_of(map(change, rows.tolist()))
    counts = np.array(
        [(source[status], target[status]) for status in ReplaceStatus], dtype=np.int64
    )
    return Changes(rows, pairs, Words(status.value for status in ReplaceStatus), counts)
