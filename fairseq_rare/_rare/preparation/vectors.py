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
from ..resources.corpus import Array, Ragged, Text, Words
from ..resources.resources import Neighbours
from ..resources.vectors import Vectors, ngram_keys, unit

DIMENSIONS = 100
WINDOW = 5
MIN_COUNT = 5
NEIGHBOURS = 10
_TOKENS_TO_SEE = 10_000_000
"""A small corpus is read more often than word2vec's usual five times, up to about this."""
_BLOCK = 512


def train_vectors(text: Text, bitext_words: Words, seed: int) -> Vectors:
    """A word of the bitext gets a vector however seldom it is.

    The paper has Gigaword behind its minimum count, so nearly all of its rare words pass it. In a
    smaller corpus most would not, and the paper's rules cannot replace a word with no vector.
    """
    from gensim.models import Word2Vec
    from gensim.utils import RULE_DEFAULT, RULE_KEEP

    model = Word2Vec(
        text,
        vector_size=DIMENSIONS,
        window=WINDOW,
        min_count=MIN_COUNT,
        trim_rule=lambda word, *_: RULE_KEEP if word in bitext_words else RULE_DEFAULT,
        epochs=int(np.clip(_TOKENS_TO_SEE // len(text.sentences.values), 5, 30)),
        seed=seed,
        workers=1,  # more would make the result differ from run to run
    )
    words, matrix = Words(model.wv.index_to_key), model.wv.vectors
    seldom = text.counts[[text.words.index[word] for word in words]] < MIN_COUNT
    # Each group's vectors share a direction, which would make all its words look alike.
    for rows in (seldom, ~seldom):
        matrix[rows] -= matrix[rows].mean(0) if rows.any() else 0
    return with_ngrams(words, matrix, words.take(np.flatnonzero(seldom)))


def users_vectors(path: Path, text: Text) -> Vectors:
    words, matrix = read_vectors(path, text.words)
    if not any(word in words for word in text.words):
        raise RareError(f"{path}: has no word of the training text; check its language and case")
    return with_ngrams(words, matrix)


def with_ngrams(words: Words, matrix: Array, seldom: Iterable[str] = ()) -> Vectors:
    matrix, seldom = unit(matrix), Words(seldom)
    keys, owners = array("I"), array("i")
    for row, word in enumerate(words):
        found = [] if word in seldom else ngram_keys(word)
        keys.extend(found)
        owners.extend([row] * len(found))
    distinct, rows, holders = np.unique(np.asarray(keys), return_inverse=True, return_counts=True)
    weights = (1 / holders[rows]).astype(np.float32)
    means = sparse.csr_matrix((weights, (rows, owners)), (len(distinct), len(words))) @ matrix
    return Vectors(words, matrix, distinct.astype(np.uint32), means.astype(np.float16), seldom)


def find_neighbours(vectors: Vectors, known: Collection[str]) -> Neighbours:
    """The nearest known words of each rare word. Punctuation is near punctuation only."""
    is_known = np.array([word in known for word in vectors.words], dtype=bool)
    marks = np.array([is_punctuation(word) for word in vectors.words], dtype=bool)
    usable = is_known & ~np.array([is_reserved(word) for word in vectors.words], dtype=bool)
    ids = np.full((len(vectors.words), NEIGHBOURS), -1, dtype=np.int32)
    cosines = np.zeros(ids.shape, dtype=np.float32)
    for group in (marks, ~marks):
        columns, rows = np.flatnonzero(usable & group), np.flatnonzero(~is_known & group)
        n = min(NEIGHBOURS, len(columns))
        candidates = vectors.matrix[columns].T
        for start in range(0, len(rows) if n else 0, _BLOCK):
            block = rows[start : start + _BLOCK]
            products = vectors.matrix[block] @ candidates
            best = np.argpartition(products, -n, axis=1)[:, -n:]
            found = np.take_along_axis(products, best, axis=1)
            order = np.argsort(-found, axis=1, kind="stable")
            ids[block, :n] = columns[np.take_along_axis(best, order, axis=1)]
            cosines[block, :n] = np.take_along_axis(found, order, axis=1)
    real = ids >= 0
    offsets = np.concatenate([[0], np.cumsum(real.sum(axis=1))]).astype(np.int64)
    return Neighbours(Ragged(ids[real], offsets), cosines[real])
