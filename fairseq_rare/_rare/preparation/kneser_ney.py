"""Interpolated modified Kneser–Ney (Chen and Goodman 1998), over arrays."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..._text.kinds import UNK, is_reserved
from ..formats.kenlm_binary import Ngrams, write_kenlm
from ..resources.corpus import Array, Text

_SYMBOLS = (UNK, "<s>", "</s>")
_UNK, _BOS, _EOS = range(3)
_FALLBACK = (0.5, 1.0, 1.5)
"""A corpus too small to give its own discounts gets these, as in kenlm's --discount_fallback."""


@dataclass(frozen=True)
class _Ngrams:
    """The distinct n-grams of one order. `prefix` and `suffix` are ids in the order below."""

    prefix: Array
    suffix: Array
    first: Array
    """This is each n-gram's first word."""
    count: Array

    @property
    def at_start(self) -> Array:
        found: Array = self.first == _BOS
        return found


def write_language_model(text: Text, order: int, path: Path, backward: bool = False) -> None:
    """Write a kenlm binary model. With `backward`, each sentence is read from its end."""
    words, stream = _stream(text, backward)
    levels = _count(stream, len(words), order)
    del stream
    probabilities, backoffs = _estimate(levels)
    orders = []
    for n, level in enumerate(levels):
        backoff = _logs(backoffs[n]) if n < len(backoffs) else None
        orders.append(Ngrams(level.first, level.suffix, _logs(probabilities[n]), backoff))
    del levels, probabilities, backoffs
    write_kenlm(path, words, orders)


def _stream(text: Text, backward: bool) -> tuple[list[str], Array]:
    """Return the vocabulary, and all the sentences in a row, each between <s> and </s>."""
    real = np.array([not is_reserved(word) for word in text.words], dtype=bool)
    ids = np.where(real, np.cumsum(real) - 1 + len(_SYMBOLS), _UNK).astype(np.int32)
    values, offsets = ids[text.sentences.values], text.sentences.offsets
    if backward:
        values, offsets = values[::-1], len(values) - offsets[::-1]
    marks = np.tile(np.array([_BOS, _EOS], dtype=np.int32), len(text))
    stream = np.insert(values, np.stack([offsets[:-1], offsets[1:]], axis=1).ravel(), marks)
    return [*_SYMBOLS, *text.words.take(np.flatnonzero(real))], stream


def _count(stream: Array, size: int, order: int) -> list[_Ngrams]:
    """Count the n-grams of each order, from unigrams up, over a vocabulary of this size."""
    words = np.arange(size, dtype=np.int32)
    none = np.zeros(size, dtype=np.int64)
    levels = [_Ngrams(none, none, words, np.bincount(stream, minlength=size))]
    # Each position has the id of the n-gram that starts there, or -1 if the sentence ends first.
    ids = stream
    for n in range(1, order):
        inside = (ids[:-1] >= 0) & (stream[n:] != _BOS)
        keys = ids[:-1][inside].astype(np.int64) * size + stream[n:][inside]
        distinct, counts = np.unique(keys, return_counts=True)
        found = np.searchsorted(distinct, keys).astype(np.int32)
        del keys
        suffix = np.zeros(len(distinct), dtype=np.int32)
        suffix[found] = ids[1:][inside]
        prefix = (distinct // size).astype(np.int32)
        levels.append(_Ngrams(prefix, suffix, levels[-1].first[prefix], counts))
        ids = np.full(len(inside), -1, dtype=np.int32)
        ids[inside] = found
    return levels


def _estimate(levels: list[_Ngrams]) -> tuple[list[Array], list[Array]]:
    """Return each order's p(word | prefix), and the weight that it leaves to shorter n-grams."""
    lower = np.array([1 / (len(levels[0].first) - 1)])  # <s> is never predicted.
    probabilities, weights = [], []
    for n, level in enumerate(levels):
        counts = level.count
        if n + 1 < len(levels):
            # Below the top, an n-gram counts once for each distinct word that comes before it.
            before = np.bincount(levels[n + 1].suffix, minlength=len(counts))
            counts = np.where(level.at_start, counts, before)
        if n == 0:
            counts = np.where(level.at_start, 0, counts)
        discounts = _discounts(counts)[np.minimum(counts, 3)]
        totals = np.bincount(level.prefix, counts, len(lower))
        freed = np.bincount(level.prefix, discounts, len(lower))
        weight = np.divide(freed, totals, out=np.ones(len(lower)), where=totals > 0)
        own = (counts - discounts) / totals[level.prefix]
        lower = own + weight[level.prefix] * lower[level.suffix]
        probabilities.append(lower)
        weights.append(weight)
    probabilities[0] = np.where(levels[0].at_start, 0.0, probabilities[0])
    return probabilities, weights[1:]


def _discounts(counts: Array) -> Array:
    """Return the discounts for the counts 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        k = np.arange(1, 4)
        found = k - (k + 1) * y * n[k + 1] / n[k]
        if ((found > 0) & (found < k)).all():
            return np.array([0.0, *found])
    return np.array([0.0, *_FALLBACK])


def _logs(values: Array) -> Array:
    logs: Array = np.log10(np.clip(values, 1e-99, 1.0)).astype(np.float32)
    return logs
