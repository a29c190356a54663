"""The lexical table of §3: how often each word was linked to each translation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..._text.kinds import is_punctuation
from .corpus import Array, Link, Pair, Ragged, Words

_COMMON = 20
_MOSTLY_LINKED = 0.6


@dataclass(frozen=True)
class Table:
    """One direction of the lexicon. A word's entries are sorted, the best first."""

    words: Words
    targets: Words
    entries: Ragged
    """For each word, ids into `targets`."""
    probabilities: Array
    """Beside `entries.values`. What a word's entries lack of 1 is its share of having no link."""
    counts: Array
    """How often each word occurs in the training text."""

    @cached_property
    def translations(self) -> Callable[[str], dict[str, float]]:
        """`translations(word)` gives p(translation | word), the best first. Do not change it."""

        @lru_cache(maxsize=1 << 14)
        def look_up(word: str) -> dict[str, float]:
            row = self.words.index.get(word)
            if row is None:
                return {}
            start, end = self.entries.offsets[row : row + 2]
            targets = self.targets.take(self.entries.values[start:end])
            return dict(zip(targets, self.probabilities[start:end].tolist(), strict=True))

        return look_up

    def probability(self, word: str, translation: str) -> float:
        return self.translations(word).get(translation, 0.0)

    def count(self, word: str) -> int:
        row = self.words.index.get(word)
        return 0 if row is None else int(self.counts[row])

    def is_often_unlinked(self, word: str) -> bool:
        """As English *the* and *of* are beside Chinese, which has no word for them."""
        linked = sum(self.translations(word).values())
        return self.count(word) >= _COMMON and linked < _MOSTLY_LINKED

    def best(self, word: str) -> str | None:
        """The most likely translation. A word is never translated by punctuation."""
        for translation in self.translations(word):
            if is_punctuation(word) or not is_punctuation(translation):
                return translation
        return None


@dataclass(frozen=True)
class Lexicon:
    forward: Table
    """Source word to target word."""
    backward: Table
    """Target word to source word."""
    phrases: Table
    """Source word to the whole run of target words that it stood for, joined by spaces."""

    def holds(self, source: str, target: str) -> bool:
        """Whether the pair is in the paper's table, which keeps each word's best translation."""
        return self.forward.best(source) == target or self.backward.best(target) == source

    def guess_links(self, source: Sequence[str], target: Sequence[str]) -> list[Link]:
        """One-to-one links for a pair that the aligner never saw, the surest first."""
        scored = []
        for i, word in enumerate(source):
            translations = self.forward.translations(word)
            for j, other in enumerate(target):
                if word == other:
                    strength = 1.0
                elif other in translations:
                    strength = self._strength(word, other)
                else:
                    continue
                distance = abs((i + 0.5) / len(source) - (j + 0.5) / len(target))
                scored.append((strength * np.exp(-distance), i, j))
        return _strongest_first(scored)

    def one_to_one(self, pair: Pair) -> list[Link]:
        """The pair's links, with each complex one cut down to its strongest pairs of words."""
        if len(dict(pair.links)) == len({j for _, j in pair.links}) == len(pair.links):
            return pair.links
        return _strongest_first(
            [(self._strength(pair.source[i], pair.target[j]), i, j) for i, j in pair.links]
        )

    def _strength(self, source: str, target: str) -> float:
        return self.forward.probability(source, target) * self.backward.probability(target, source)


def _strongest_first(scored: list[tuple[float, int, int]]) -> list[Link]:
    """Competitive linking (Melamed 2000): a link is kept unless a stronger has one of its words."""
    links: dict[int, int] = {}
    linked: set[int] = set()
    for _, i, j in sorted(scored, reverse=True):
        if i not in links and j not in linked:
            links[i] = j
            linked.add(j)
    return sorted(links.items())


MAX_PHRASE = 4


def linked_run(pair: Pair, position: int, forward: Table, backward: Table) -> range:
    """The target words that the source word at `position` stands for.

    That is its strongest link, with the adjacent target words that are linked to it alone.
    """
    word = pair.source[position]
    own = [j for i, j in pair.links if i == position]
    if len(own) <= 1:
        return range(own[0], own[0] + 1) if own else range(0)
    start = max(
        own,
        key=lambda j: (
            forward.probability(word, pair.target[j]) / (backward.count(pair.target[j]) + 1)
        ),
    )
    end = start + 1
    alone = set(own) - {j for i, j in pair.links if i != position}
    alone -= {j for j in own if is_punctuation(pair.target[j]) and j in (min(own), max(own))}
    while end in alone and end - start < MAX_PHRASE:
        end += 1
    while start - 1 in alone and end - start < MAX_PHRASE:
        start -= 1
    return range(start, end)
