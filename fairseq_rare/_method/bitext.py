"""Run a method over a whole bitext."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .base import Method
from .corpus import Array, Bitext, Pair, Words, bitext_of
from .records import Fate, ReplacedPair


def rows_with_rare_words(bitext: Bitext, method: Method) -> Array:
    found = np.zeros(len(bitext), dtype=bool)
    for text, side in ((bitext.source, method.source), (bitext.target, method.target)):
        rare = np.array([word not in side.known for word in text.words], dtype=bool)
        found |= text.sentences.any(rare[text.sentences.values])
    return found


def replaced_pairs(bitext: Bitext, method: Method) -> Iterator[ReplacedPair]:
    for pair, rare in zip(bitext, rows_with_rare_words(bitext, method).tolist(), strict=True):
        yield method.replace_pair(pair) if rare else ReplacedPair(pair, [], [])


def replace_bitext(bitext: Bitext, method: Method) -> Bitext:
    return bitext_of(replaced.pair for replaced in replaced_pairs(bitext, method))


@dataclass(frozen=True)
class Tally:
    """The fates of a bitext's rare tokens (§5)."""

    method: str
    source: Counter[Fate]
    target: Counter[Fate]

    def rows(self) -> list[tuple[str, int, int]]:
        fates = [fate for fate in Fate if self.source[fate] or self.target[fate]]
        return [(fate.value, self.source[fate], self.target[fate]) for fate in fates]

    @property
    def handled(self) -> float:
        both = self.source + self.target
        return sum(n for fate, n in both.items() if fate.handled) / both.total() if both else 1.0


@dataclass(frozen=True)
class Changes:
    """The pairs of a bitext that have rare words, as a method leaves them."""

    rows: Array
    pairs: Bitext
    fates: Words
    counts: Array
    """For each of `fates`, how many source tokens and how many target tokens met it."""

    def tally(self, method: str) -> Tally:
        source, target = (
            Counter(dict(zip(map(Fate, self.fates), counts, strict=True)))
            for counts in self.counts.T.tolist()
        )
        return Tally(method, source, target)


def find_changes(bitext: Bitext, method: Method) -> Changes:
    rows = np.flatnonzero(rows_with_rare_words(bitext, method))
    source, target = Counter[Fate](), Counter[Fate]()

    def change(row: int) -> Pair:
        replaced = method.replace_pair(bitext[row])
        source.update(replaced.source_fates)
        target.update(replaced.target_fates)
        return replaced.pair

    pairs = bitext_of(map(change, rows.tolist()))
    counts = np.array([(source[fate], target[fate]) for fate in Fate], dtype=np.int64)
    return Changes(rows, pairs, Words(fate.value for fate in Fate), counts)
