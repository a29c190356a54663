"""Translate with the resources of several folders that were prepared apart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .corpus import Numbering, Words
from .lexicon import Lexicon, LinkCounts, Table, ranked_table
from .resources import Resources


def merge_resources(first: Resources, others: Sequence[Resources]) -> Resources:
    """Add the others' lexicons and neighbours to `first`.

    Vectors that were trained apart lie in different spaces, so those stay the first folder's, as
    do its language models.
    """
    lexicons = [resources.lexicon for resources in (first, *others)]
    merged = Lexicon(
        _merge_tables([lexicon.forward for lexicon in lexicons]),
        _merge_tables([lexicon.backward for lexicon in lexicons]),
        _merge_tables([lexicon.phrases for lexicon in lexicons]),
    )
    return replace(first, lexicon=merged, fallbacks=others)


def _merge_tables(tables: Sequence[Table]) -> Table:
    """Weigh each table's probabilities for a word by how often its text has that word."""
    words, targets = Numbering(), Numbering()
    parts, word_ids, word_counts = [], [], []
    for table in tables:
        ids = words.numbers(table.words)
        lengths = table.entries.lengths
        # A word that only a user's lexicon has occurs nowhere, and still needs a weight.
        weights = np.repeat(np.maximum(table.counts, 1), lengths)
        columns = targets.numbers(table.targets)[table.entries.values]
        parts.append(LinkCounts(np.repeat(ids, lengths), columns, table.probabilities * weights))
        word_ids.append(ids)
        word_counts.append(table.counts)
    links = LinkCounts.summed(parts)
    counts = np.bincount(np.concatenate(word_ids), np.concatenate(word_counts), len(words))
    target_counts = np.bincount(links.columns, links.counts, len(targets))
    return ranked_table(links, Words(words), Words(targets), counts, target_counts)
