"""Train or read word vectors, derive n-gram vectors from them, and find neighbours."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
from scipy import sparse

from ..._errors import RareError
from ..._text.kinds import is_punctuation, is_reserved
from ..formats.vectors import read_vectors
from ..resources.corpus import Array, Ragged, Text, Words, offsets_of
from ..resources.resources import Neighbours
from ..resources.vectors import Vectors, ngram_keys, unit
from .settings import Settings, VectorSettings

_MIN_EPOCHS = 5
_MAX_EPOCHS = 30
_TOKENS_TO_SEE = 10_000_000
"""A small corpus is read more often than word2vec's usual five times, up to about this."""
_WORDS_AT_ONCE = 512
"""This many rare words are compared with the vocabulary in one matrix product."""
_NGRAMS_AT_ONCE = 100_000
"""This many n-gram vectors are held in full precision at a time."""


def train_vectors(text: Text, bitext_words: Words, settings: VectorSettings, seed: int) -> Vectors:
    """Train word2vec. A word of the bitext gets a vector however seldom it is.

    The paper has Gigaword behind its minimum count, so nearly all of its rare words pass it. In a
    smaller corpus most would not, and the paper's rules cannot replace a word with no vector.
    """
    from gensim.models import Word2Vec
    from gensim.utils import RULE_DEFAULT, RULE_KEEP

    model = Word2Vec(
        text,
        vector_size=settings.size,
        window=settings.window,
        min_count=settings.min_count,
        trim_rule=lambda word, *_: RULE_KEEP if word in bitext_words else RULE_DEFAULT,
        epochs=int(np.clip(_TOKENS_TO_SEE // len(text.sentences.values), _MIN_EPOCHS, _MAX_EPOCHS)),
        seed=seed,
        workers=1,  # More would make the result differ from run to run.
    )
    words, matrix = Words(model.wv.index_to_key), model.wv.vectors
    del model
    is_seldom = text.counts[[text.words.index[word] for word in words]] < settings.min_count
    # Each group's vectors share a direction, which would make all its words look alike.
    for rows in (is_seldom, ~is_seldom):
        if rows.any():
            matrix[rows] -= matrix[rows].mean(0)
    return with_ngrams(words, matrix, words.take(np.flatnonzero(is_seldom)))


def users_vectors(path: Path, text: Text) -> Vectors:
    words, matrix = read_vectors(path, text.words)
    if not any(word in words for word in text.words):
        raise RareError(f"{path}: has no word of the training text; check its language and case")
    return with_ngrams(words, matrix)


def with_ngrams(words: Words, matrix: Array, seldom: Iterable[str] = ()) -> Vectors:
    """Give each character n-gram the mean vector of the words that hold it, but for `seldom`."""
    matrix, seldom = unit(matrix), Words(seldom)
    keys, owners = array("I"), array("i")
    for row, word in enumerate(words):
        if word not in seldom:
            own_keys = ngram_keys(word)
            keys.extend(own_keys)
            owners.extend([row] * len(own_keys))
    distinct, rows, holders = np.unique(np.asarray(keys), return_inverse=True, return_counts=True)
    weights = (1 / holders[rows]).astype(np.float32)
    averaging = sparse.csr_matrix((weights, (rows, owners)), (len(distinct), len(words)))
    means = np.empty((len(distinct), matrix.shape[1]), dtype=np.float16)
    for start in range(0, len(distinct), _NGRAMS_AT_ONCE):
        block = slice(start, start + _NGRAMS_AT_ONCE)
        means[block] = averaging[block] @ matrix
    return Vectors(words, matrix, distinct.astype(np.uint32), means, seldom)


def find_neighbours(
    vectors: Vectors, known: Collection[str], count: int = Settings.neighbours
) -> Neighbours:
    """Find the `count` nearest known words of each rare word.

    Punctuation is near punctuation only.
    """
    is_known = np.array([word in known for word in vectors.words], dtype=bool)
    is_mark = np.array([is_punctuation(word) for word in vectors.words], dtype=bool)
    is_usable = is_known & ~np.array([is_reserved(word) for word in vectors.words], dtype=bool)
    ids = np.full((len(vectors.words), count), -1, dtype=np.int32)
    cosines = np.zeros(ids.shape, dtype=np.float32)
    for is_in_group in (is_mark, ~is_mark):
        candidates = np.flatnonzero(is_usable & is_in_group)
        rare = np.flatnonzero(~is_known & is_in_group)
        size = min(count, len(candidates))
        if size == 0:
            continue
        candidate_vectors = vectors.matrix[candidates].T
        for start in range(0, len(rare), _WORDS_AT_ONCE):
            rows = rare[start : start + _WORDS_AT_ONCE]
            columns, best = _highest(vectors.matrix[rows] @ candidate_vectors, size)
            ids[rows, :size] = candidates[columns]
            cosines[rows, :size] = best
    is_filled = ids >= 0
    return Neighbours(Ragged(ids[is_filled], offsets_of(is_filled.sum(axis=1))), cosines[is_filled])


def _highest(scores: Array, size: int) -> tuple[Array, Array]:
    """Return the columns of each row's `size` highest scores, the best first, and those scores."""
    columns = np.argpartition(scores, -size, axis=1)[:, -size:]
    best = np.take_along_axis(scores, columns, axis=1)
    order = np.argsort(-best, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(best, order, axis=1)
