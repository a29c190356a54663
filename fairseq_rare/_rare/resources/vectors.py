"""Word vectors, and vectors from character n-grams for the words that have none."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field

import numpy as np

from ..._text.kinds import HAN
from .corpus import Array, Words

_MAX_LETTERS = 40
"""The n-grams of a longer word are taken from its start only."""


def unit(vectors: Array) -> Array:
    """Scale to length 1, so that a dot product is a cosine. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32)


def ngram_keys(word: str) -> list[int]:
    """Return the hashes of the word's character n-grams, sorted."""
    # A Chinese character says as much as a syllable.
    sizes = (1, 2) if HAN.search(word) else (3, 4, 5)
    marked = f"<{word.lower()[:_MAX_LETTERS]}>"
    ngrams = set()
    for size in sizes:
        for start in range(len(marked) - size + 1):
            ngrams.add(marked[start : start + size])
    ngrams -= {"<", ">"}
    return sorted(zlib.crc32(ngram.encode("utf-8", "replace")) for ngram in ngrams)


@dataclass(frozen=True)
class Vectors:
    """The vectors of one language's words, and of their character n-grams."""

    words: Words
    matrix: Array
    """Each word has a row of length 1."""
    keys: Array
    """These are the `ngram_keys` of the words, sorted."""
    ngrams: Array
    """Each key has a row: the mean vector of the words that hold its n-gram."""
    seldom: Words = field(default_factory=Words)
    """These words were seen only a few times, so they have no part in `ngrams`."""

    def get(self, word: str) -> Array | None:
        row = self.words.index.get(word)
        if row is None:
            return None
        return self.matrix[row]

    def cosine(self, word: str, other: str) -> float | None:
        first, second = self.get(word), self.get(other)
        if first is None or second is None:
            return None
        return float(first @ second)

    def infer(self, word: str) -> Array:
        """Return the word's own vector, or for a seldom or unseen word the sum of its n-grams'."""
        own = self.get(word)
        if own is not None and word not in self.seldom:
            return own
        keys = np.array(ngram_keys(word), dtype=np.uint32)
        rows = np.searchsorted(self.keys, keys)
        inside = rows < len(self.keys)
        rows = rows[inside][self.keys[rows[inside]] == keys[inside]]
        return unit(self.ngrams[rows].sum(axis=0, dtype=np.float32))
