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
"""The discounts for a corpus too small to give its own, as in kenlm's --discount_fallback."""


@dataclass(frozen=True)
class _Ngrams:
    """The distinct n-grams of one order. `prefix` and `suffix` are ids in the order below."""

    prefix: Array
    suffix: Array
    first: Array
    count: Array

    @property
    def at_start(self) -> Array:
        found: Array = self.first == _BOS
        return found


def write_language_model(text: Text, order: int, path: Path, backward: bool = False) -> None:
    """With `backward`, a model of each sentence read from its end."""
    words, stream = _stream(text, backward)
    levels = _count(stream, len(words), order)
    del stream
    probabilities, backoffs = _estimate(levels)
    orders = [
        Ngrams(level.first, level.suffix, _logs(own), None if left is None else _logs(left))
        for level, own, left in zip(levels, probabilities, [*backoffs, None], strict=True)
    ]
    del levels, probabilities, backoffs
    write_kenlm(path, words, orders)


def _stream(text: Text, backward: bool) -> tuple[list[str], Array]:
    """All the sentences in a row, each between <s> and </s>."""
    real = np.array([not is_reserved(word) for word in text.words], dtype=bool)
    ids = np.where(real, np.cumsum(real) - 1 + len(_SYMBOLS), _UNK).astype(np.int32)
    values, offsets = ids[text.sentences.values], text.sentences.offsets
    if backward:
        values, offsets = values[::-1], len(values) - offsets[::-1]
    marks = np.tile(np.array([_BOS, _EOS], dtype=np.int32), len(text))
    stream = np.insert(values, np.stack([offsets[:-1], offsets[1:]], axis=1).ravel(), marks)
    return [*_SYMBOLS, *text.words.take(np.flatnonzero(real))], stream


def _count(stream: Array, size: int, order: int) -> list[_Ngrams]:
    words, none = np.arange(size, dtype=np.int32), np.zeros(size, dtype=np.int64)
    levels = [_Ngrams(none, none, words, np.bincount(stream, minlength=size))]
    ids = stream  # of the n-gram that starts at each position; -1 where the sentence ends first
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
    """For each order p(word | prefix), and the weight that each n-gram leaves to shorter ones."""
    lower = np.array([1 / (len(levels[0].first) - 1)])  # <s> is never predicted
    probabilities, weights = [], []
    for n, level in enumerate(levels):
        counts = level.count
        if n + 1 < len(levels):  # below the top, count the distinct words that come before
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
    """For the counts 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if all(0 < discount < k for k, discount in enumerate(found, 1)):
            return np.array([0.0, *found])
    return np.array([0.0, *_FALLBACK])


def _logs(values: Array) -> Array:
    logs: Array = np.log10(np.clip(values, 1e-99, 1.0)).astype(np.float32)
    return logs
