"""Tokenised text and word links, held as flat arrays."""

from __future__ import annotations

from array import array
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Link = tuple[int, int]
"""A link is a source position and a target position, both counted from 0."""

BLOCK_ROWS = 50_000
"""Work on a whole corpus takes this many rows at a time, so that its memory is bounded."""
_SENTENCES_TO_SPELL = 500


class Words:
    """Distinct strings, numbered from 0."""

    def __init__(self, items: Iterable[str] = ()) -> None:
        self.items = list(items)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.items, range(len(self.items)), strict=True))

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def take(self, ids: Array) -> list[str]:
        items = self.items
        return [items[i] for i in ids.tolist()]


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length. Row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: Array
    offsets: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def take(self, rows: Array) -> Ragged:
        """Return a copy of the given rows, in their order."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = offsets_of(lengths)
        places = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
        return Ragged(self.values[places], offsets)

    def part(self, start: int, stop: int) -> Ragged:
        """Return the rows from `start` to `stop`, without copying their values."""
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def blocks(self) -> Iterator[tuple[slice, Ragged]]:
        """Yield the rows a block at a time, each block with its place among all the rows."""
        for start in range(0, len(self), BLOCK_ROWS):
            stop = min(start + BLOCK_ROWS, len(self))
            yield slice(start, stop), self.part(start, stop)

    def any(self, flags: Array) -> Array:
        """Tell for each row whether any of its values is flagged. `flags` runs beside `values`."""
        rows = np.zeros(len(self), dtype=bool)
        rows[np.searchsorted(self.offsets, np.flatnonzero(flags), side="right") - 1] = True
        return rows


def offsets_of(lengths: Array) -> Array:
    """Return where each row of these lengths starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def stacked(parts: Sequence[Ragged]) -> Ragged:
    """Join the rows of all the parts, in their order."""
    lengths = np.concatenate([part.lengths for part in parts])
    return Ragged(np.concatenate([part.values for part in parts]), offsets_of(lengths))


def evenly_spaced(count: int, share: float) -> Array:
    """Return about `share` of the numbers below `count`, at least one, from all over that range."""
    size = min(max(int(count * share), 1), count)
    return np.arange(size, dtype=np.int64) * count // max(size, 1)


class RaggedBuilder:
    """Collects rows of integers in memory, at four bytes a value."""

    def __init__(self) -> None:
        self._values = array("i")
        self._offsets = array("q", [0])

    def add(self, row: Iterable[int]) -> None:
        self._values.fromlist(list(row))  # This is quicker than `extend`.
        self._offsets.append(len(self._values))

    def add_links(self, links: Iterable[Link]) -> None:
        """Add a row in which each link's source position is followed by its target position."""
        self.add(chain.from_iterable(links))

    def build(self) -> Ragged:
        return Ragged(np.asarray(self._values, np.int32), np.asarray(self._offsets, np.int64))


def ragged_of(rows: Iterable[Iterable[int]]) -> Ragged:
    builder = RaggedBuilder()
    for row in rows:
        builder.add(row)
    return builder.build()


def as_links(row: Array) -> list[Link]:
    """Undo `RaggedBuilder.add_links`."""
    flat = row.tolist()
    return list(zip(flat[::2], flat[1::2], strict=True))


@dataclass(frozen=True)
class Text:
    """Sentences of whole words."""

    words: Words
    sentences: Ragged
    spellings: Words
    """Each word's subword pieces, joined by spaces. Empty for a model on whole words."""

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, row: int) -> list[str]:
        return self.words.take(self.sentences[row])

    def __iter__(self) -> Iterator[list[str]]:
        """Spell many sentences at once, since word2vec reads the text several times."""
        for start in range(0, len(self), _SENTENCES_TO_SPELL):
            block = self.sentences.part(start, start + _SENTENCES_TO_SPELL)
            words = self.words.take(block.values)
            for first, end in pairwise(block.offsets.tolist()):
                yield words[first:end]

    @cached_property
    def counts(self) -> Array:
        """This holds how often each of `words` occurs."""
        counts = np.zeros(len(self.words), dtype=np.int64)
        for _, block in self.sentences.blocks():
            counts += np.bincount(block.values, minlength=len(counts))
        return counts

    def part(self, start: int, stop: int) -> Text:
        """Return the sentences from `start` to `stop`. The word list stays whole."""
        return Text(self.words, self.sentences.part(start, stop), self.spellings)

    def outside(self, vocabulary: Container[str]) -> Array:
        """Tell for each of `words` whether `vocabulary` lacks it."""
        return np.array([word not in vocabulary for word in self.words], dtype=bool)

    def tokens(self, row: int) -> list[str]:
        """Return a sentence in the model's own units: pieces if it has them, or else words."""
        if not self.spellings:
            return self[row]
        return " ".join(self.spellings.take(self.sentences[row])).split()


class Numbering(dict[str, int]):
    """Gives each string the next number when it is first looked up."""

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self)
        return number

    def numbers(self, words: Iterable[str]) -> Array:
        return np.fromiter(map(self.__getitem__, words), dtype=np.int32)


class TextBuilder:
    """Collects sentences, and numbers their words in the order in which they first occur."""

    def __init__(self) -> None:
        self._numbering = Numbering()
        self._spellings: dict[str, str] = {}
        self._sentences = RaggedBuilder()

    def add(self, words: Sequence[str], spellings: Sequence[str] = ()) -> None:
        self._sentences.add(map(self._numbering.__getitem__, words))
        if spellings:
            for word, spelling in zip(words, spellings, strict=True):
                self._spellings.setdefault(word, spelling)

    def take_sentences(self) -> Ragged:
        """Hand over the sentences so far, and forget them. The words keep their numbers."""
        sentences = self._sentences.build()
        self._sentences = RaggedBuilder()
        return sentences

    def build(self) -> Text:
        spellings = Words(self._spellings.values())
        return Text(Words(self._numbering), self._sentences.build(), spellings)


def text_of(sentences: Iterable[Sequence[str]]) -> Text:
    builder = TextBuilder()
    for words in sentences:
        builder.add(words)
    return builder.build()


@dataclass(frozen=True)
class Pair:
    """A sentence, its translation and the links between their words."""

    source: list[str]
    target: list[str]
    links: list[Link]


@dataclass(frozen=True)
class Bitext:
    """Two texts that match line by line, and the links between their words."""

    source: Text
    target: Text
    links: Ragged

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, row: int) -> Pair:
        return Pair(self.source[row], self.target[row], as_links(self.links[row]))

    def __iter__(self) -> Iterator[Pair]:
        for row in range(len(self)):
            yield self[row]

    def part(self, start: int, stop: int) -> Bitext:
        """Return the pairs from `start` to `stop`, without copying them."""
        source = self.source.part(start, stop)
        target = self.target.part(start, stop)
        return Bitext(source, target, self.links.part(start, stop))


def bitext_of(pairs: Iterable[Pair]) -> Bitext:
    source, target, links = TextBuilder(), TextBuilder(), RaggedBuilder()
    for pair in pairs:
        source.add(pair.source)
        target.add(pair.target)
        links.add_links(pair.links)
    return Bitext(source.build(), target.build(), links.build())
