"""The lexical table of §3: how often each word was linked to each translation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..._text.kinds import is_punctuation
from .corpus import Array, Link, Pair, Ragged, Words, offsets_of

MAX_PHRASE = 4
"""One source word stands for at most this many target words."""
_CACHED_WORDS = 1 << 16
"""A table keeps the entries of this many words at hand, which is more than a vocabulary has."""
_MIN_COUNT_TO_JUDGE = 20
"""A word must occur this often before its share of links says anything about it."""
_MIN_LINKED_SHARE = 0.6
"""A word that has a link less often than this counts as often unlinked."""


@dataclass(frozen=True)
class Table:
    """One direction of the lexicon. A word's entries are sorted, the best first."""

    words: Words
    targets: Words
    entries: Ragged
    """Each word has a row of ids into `targets`."""
    probabilities: Array
    """These run beside `entries.values`. What a word's lack of 1 is its share of having no link."""
    counts: Array
    """This holds how often each word occurs in the training text."""

    @cached_property
    def translations(self) -> Callable[[str], dict[str, float]]:
        """`translations(word)` gives p(translation | word), the best first. Do not change it."""

        @lru_cache(maxsize=_CACHED_WORDS)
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
        if row is None:
            return 0
        return int(self.counts[row])

    def is_often_unlinked(self, word: str) -> bool:
        """Tell whether the other language often has no word for it, as Chinese lacks *the*."""
        linked = sum(self.translations(word).values())
        return self.count(word) >= _MIN_COUNT_TO_JUDGE and linked < _MIN_LINKED_SHARE

    @cached_property
    def best(self) -> Callable[[str], str | None]:
        """`best(word)` gives the most likely translation. Punctuation never translates a word."""

        @lru_cache(maxsize=_CACHED_WORDS)
        def look_up(word: str) -> str | None:
            for translation in self.translations(word):
                if is_punctuation(word) or not is_punctuation(translation):
                    return translation
            return None

        return look_up


@dataclass(frozen=True)
class LinkCounts:
    """How often pairs of words were linked. The three arrays run side by side."""

    rows: Array
    columns: Array
    counts: Array

    @classmethod
    def summed(cls, parts: Sequence[LinkCounts]) -> LinkCounts:
        """Add up the counts, so that each pair of words is listed once."""
        keys = np.concatenate([part.rows.astype(np.int64) << 32 | part.columns for part in parts])
        distinct, places = np.unique(keys, return_inverse=True)
        counts = np.bincount(places, np.concatenate([part.counts for part in parts]))
        return cls((distinct >> 32).astype(np.int32), distinct.astype(np.int32), counts)

    def transposed(self) -> LinkCounts:
        return LinkCounts(self.columns, self.rows, self.counts)


def ranked_table(
    links: LinkCounts, words: Words, targets: Words, word_counts: Array, target_counts: Array
) -> Table:
    """Make a table from link counts that list each pair once.

    `word_counts` and `target_counts` say how often each word occurs in the text. Of two entries
    with the same count the rarer translation comes first, since it is less often there by chance.
    """
    order = np.lexsort((links.columns, target_counts[links.columns], -links.counts, links.rows))
    totals = np.maximum(np.bincount(links.rows, links.counts, len(words)), word_counts)
    probabilities = (links.counts / totals[links.rows])[order].astype(np.float32)
    offsets = offsets_of(np.bincount(links.rows, minlength=len(words)))
    entries = Ragged(links.columns[order].astype(np.int32), offsets)
    return Table(words, targets, entries, probabilities, word_counts.astype(np.int64))


@dataclass(frozen=True)
class Lexicon:
    """The translations that the links of a bitext show."""

    forward: Table
    """This table goes from a source word to a target word."""
    backward: Table
    """This table goes from a target word to a source word."""
    phrases: Table
    """This table goes from a rare source word to a run of target words, joined by spaces."""

    def holds(self, source: str, target: str) -> bool:
        """Tell whether the paper's table has the pair. It keeps each word's best translation."""
        return self.forward.best(source) == target or self.backward.best(target) == source

    def guess_links(self, source: Sequence[str], target: Sequence[str]) -> list[Link]:
        """Return one-to-one links for a pair that the aligner never saw."""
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
        """Return the pair's links, with each complex one cut down to its strongest pairs."""
        linked_sources = {i for i, _ in pair.links}
        linked_targets = {j for _, j in pair.links}
        if len(linked_sources) == len(linked_targets) == len(pair.links):
            return pair.links
        scored = []
        for i, j in pair.links:
            scored.append((self._strength(pair.source[i], pair.target[j]), i, j))
        return _strongest_first(scored)

    def _strength(self, source: str, target: str) -> float:
        return self.forward.probability(source, target) * self.backward.probability(target, source)


def _strongest_first(scored: list[tuple[float, int, int]]) -> list[Link]:
    """Keep each link unless a stronger has one of its words: competitive linking (Melamed 2000)."""
    links: dict[int, int] = {}
    linked: set[int] = set()
    for _, i, j in sorted(scored, reverse=True):
        if i not in links and j not in linked:
            links[i] = j
            linked.add(j)
    return sorted(links.items())


def linked_run(pair: Pair, position: int, forward: Table, backward: Table) -> range:
    """Return the target words that the source word at `position` stands for.

    That is its strongest link, with the adjacent target words that are linked to it alone.
    """
    word = pair.source[position]
    own = [j for i, j in pair.links if i == position]
    if not own:
        return range(0)
    if len(own) == 1:
        return range(own[0], own[0] + 1)

    def strength(j: int) -> float:
        return forward.probability(word, pair.target[j]) / (backward.count(pair.target[j]) + 1)

    alone = set(own) - {j for i, j in pair.links if i != position}
    for edge in (min(own), max(own)):
        if is_punctuation(pair.target[edge]):
            alone.discard(edge)
    start = max(own, key=strength)
    end = start + 1
    while end in alone and end - start < MAX_PHRASE:
        end += 1
    while start - 1 in alone and end - start < MAX_PHRASE:
        start -= 1
    return range(start, end)
