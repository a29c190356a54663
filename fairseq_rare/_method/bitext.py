"""Run a method over a whole bitext."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .base import Method
from .corpus import Array, Bitext, RaggedBuilder, TextBuilder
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
    source, target, links = TextBuilder(), TextBuilder(), RaggedBuilder()
    for replaced in replaced_pairs(bitext, method):
        source.add(replaced.pair.source)
        target.add(replaced.pair.target)
        links.add_links(replaced.pair.links)
    return Bitext(source.build(), target.build(), links.build())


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


def tally(bitext: Bitext, method: Method) -> Tally:
    result = Tally(method.name, Counter(), Counter())
    for row in np.flatnonzero(rows_with_rare_words(bitext, method)).tolist():
        replaced = method.replace_pair(bitext[row])
        result.source.update(replaced.source_fates)
        result.target.update(replaced.target_fates)
    return result
