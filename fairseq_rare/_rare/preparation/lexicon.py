"""Count the lexicon from the links."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..resources.corpus import Array, Bitext, Ragged, Words
from ..resources.lexicon import Lexicon, Table, linked_run

OUTSIDE_LINKS = 2.0
"""A user's entry of probability p counts as this many times p links, so that it beats one link."""


def count_lexicon(
    bitext: Bitext, rare: Array, outside: Sequence[tuple[str, str, float]] = ()
) -> Lexicon:
    """`rare` marks the source words that get phrases. `outside` is the user's own lexicon."""
    sources, targets = dict(bitext.source.words.index), dict(bitext.target.words.index)
    extra = [
        (
            sources.setdefault(c, len(sources)),
            targets.setdefault(e, len(targets)),
            OUTSIDE_LINKS * p,
        )
        for c, e, p in outside
    ]
    links = bitext.links
    pair = np.repeat(np.arange(len(links), dtype=np.int32), links.lengths // 2)
    rows, columns = (
        text.sentences.values[text.sentences.offsets[pair] + links.values[side::2]]
        for side, text in enumerate((bitext.source, bitext.target))
    )
    shape = (len(sources), len(targets))
    counts = sparse.csr_matrix((np.ones(len(rows), np.float64), (rows, columns)), shape)
    if extra:
        cs, es, weights = zip(*extra, strict=True)
        counts = counts + sparse.csr_matrix((weights, (cs, es)), shape)
    source_counts = np.bincount(bitext.source.sentences.values, minlength=len(sources))
    target_counts = np.bincount(bitext.target.sentences.values, minlength=len(targets))
    forward = _table(counts, Words(sources), Words(targets), source_counts, target_counts)
    backward = _table(counts.T, Words(targets), Words(sources), target_counts, source_counts)
    return Lexicon(forward, backward, _phrases(bitext, rare, forward, backward))


def _table(
    counts: sparse.spmatrix, words: Words, targets: Words, occurrences: Array, rivals: Array
) -> Table:
    """Of two entries with one count the rarer translation comes first: it is less often chance."""
    counts = counts.tocsr()
    rows = np.repeat(np.arange(len(words)), np.diff(counts.indptr))
    order = np.lexsort((counts.indices, rivals[counts.indices], -counts.data, rows))
    totals = np.maximum(np.asarray(counts.sum(axis=1)).ravel(), occurrences)
    probabilities = (counts.data[order] / totals[rows]).astype(np.float32)
    entries = Ragged(counts.indices[order].astype(np.int32), counts.indptr.astype(np.int64))
    return Table(words, targets, entries, probabilities, occurrences.astype(np.int64))


def _phrases(bitext: Bitext, rare: Array, forward: Table, backward: Table) -> Table:
    sentences = bitext.source.sentences
    found: Counter[tuple[str, str]] = Counter()
    for row in np.flatnonzero(sentences.any(rare[sentences.values])).tolist():
        pair = bitext[row]
        for i in np.flatnonzero(rare[sentences[row]]).tolist():
            run = linked_run(pair, i, forward, backward)
            if run:
                found[pair.source[i], " ".join(pair.target[run.start : run.stop])] += 1
    words = Words(dict.fromkeys(word for word, _ in found))
    phrases = Words(dict.fromkeys(phrase for _, phrase in found))
    rows = [words.index[word] for word, _ in found]
    columns = [phrases.index[phrase] for _, phrase in found]
    counts = sparse.csr_matrix((list(found.values()), (rows, columns)), (len(words), len(phrases)))
    occurrences = np.array([forward.count(word) for word in words], dtype=np.int64)
    return _table(counts, words, phrases, occurrences, np.zeros(len(phrases)))
