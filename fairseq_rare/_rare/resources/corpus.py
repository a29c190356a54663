"""Tokenised text and word links, held as flat arrays."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Link = tuple[int, int]
"""A source position and a target position, both from 0."""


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
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = offsets_of(lengths)
        places = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
        return Ragged(self.values[places], offsets)

    def part(self, start: int, stop: int) -> Ragged:
        """The rows from `start` to `stop`, whose values are not copied."""
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def any(self, flags: Array) -> Array:
        """For each row, whether `flags`, which runs beside `values`, is set anywhere in it."""
        rows = np.zeros(len(self), dtype=bool)
        rows[np.searchsorted(self.offsets, np.flatnonzero(flags), side="right") - 1] = True
        return rows


def offsets_of(lengths: Array) -> Array:
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def stacked(parts: Sequence[Ragged]) -> Ragged:
    """The rows of each in turn."""
    lengths = np.concatenate([part.lengths for part in parts])
    return Ragged(np.concatenate([part.values for part in parts]), offsets_of(lengths))


class RaggedBuilder:
    def __init__(self) -> None:
        self._values = array("i")
        self._offsets = array("q", [0])

    def add(self, row: Iterable[int]) -> None:
        self._values.extend(row)
        self._offsets.append(len(self._values))

    def add_links(self, links: Iterable[Link]) -> None:
        self.add([position for link in links for position in link])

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
        return (self[row] for row in range(len(self)))

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.sentences.values, minlength=len(self.words))

    def tokens(self, row: int) -> list[str]:
        """The sentence in the model's own units: pieces if it has them, or else words."""
        if not self.spellings:
            return self[row]
        return " ".join(self.spellings.take(self.sentences[row])).split()


class TextBuilder:
    def __init__(self) -> None:
        self._index: dict[str, int] = {}
        self._spellings: dict[str, str] = {}
        self._sentences = RaggedBuilder()

    def add(self, words: Sequence[str], spellings: Sequence[str] = ()) -> None:
        index = self._index
        self._sentences.add([index.setdefault(word, len(index)) for word in words])
        for word, spelling in zip(words, spellings, strict=False):
            self._spellings.setdefault(word, spelling)

    def build(self) -> Text:
        return Text(Words(self._index), self._sentences.build(), Words(self._spellings.values()))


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
    source: Text
    target: Text
    links: Ragged

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, row: int) -> Pair:
        return Pair(self.source[row], self.target[row], as_links(self.links[row]))

    def __iter__(self) -> Iterator[Pair]:
        return (self[row] for row in range(len(self)))


def bitext_of(pairs: Iterable[Pair]) -> Bitext:
    source, target, links = TextBuilder(), TextBuilder(), RaggedBuilder()
    for pair in pairs:
        source.add(pair.source)
        target.add(pair.target)
        links.add_links(pair.links)
    return Bitext(source.build(), target.build(), links.build())
