"""Count the lexicon from the links."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..resources.corpus import Array, Bitext, Numbering, Text, Words
from ..resources.lexicon import Lexicon, LinkCounts, Table, linked_run, ranked_table

OUTSIDE_LINKS = 2.0
"""A user's entry of probability p counts as this many times p links, so that it beats one link."""
_CHUNKS_AT_ONCE = 8
"""The counts of this many chunks are added to the total in one go."""


def count_links(bitext: Bitext) -> LinkCounts:
    links = bitext.links
    pairs = np.repeat(np.arange(len(links)), links.lengths // 2)
    source, target = bitext.source.sentences, bitext.target.sentences
    rows = source.values[source.offsets[pairs] + links.values[::2]]
    columns = target.values[target.offsets[pairs] + links.values[1::2]]
    return LinkCounts.summed([LinkCounts(rows, columns, np.ones(len(rows)))])


def add_up(chunks: Iterable[LinkCounts]) -> LinkCounts:
    """Add up the counts of one or more chunks, with only a few of them in memory at a time."""
    parts = []
    for chunk in chunks:
        parts.append(chunk)
        if len(parts) > _CHUNKS_AT_ONCE:
            parts = [LinkCounts.summed(parts)]
    return LinkCounts.summed(parts)


def count_lexicon(
    bitext: Bitext,
    rare: Array,
    outside: Sequence[tuple[str, str, float]] = (),
    links: LinkCounts | None = None,
) -> Lexicon:
    """Make the lexicon of a bitext.

    `rare` marks the source words that get phrases, and `outside` is the user's own lexicon.
    `links` is the result of `count_links`, if the caller has it already.
    """
    if links is None:
        links = count_links(bitext)
    source_ids = Numbering(bitext.source.words.index)
    target_ids = Numbering(bitext.target.words.index)
    if outside:
        sources, targets, probabilities = zip(*outside, strict=True)
        weights = OUTSIDE_LINKS * np.array(probabilities)
        entries = LinkCounts(source_ids.numbers(sources), target_ids.numbers(targets), weights)
        links = LinkCounts.summed([links, entries])
    source_words, target_words = Words(source_ids), Words(target_ids)
    source_counts = _padded_counts(bitext.source, len(source_words))
    target_counts = _padded_counts(bitext.target, len(target_words))
    forward = ranked_table(links, source_words, target_words, source_counts, target_counts)
    backward = ranked_table(
        links.transposed(), target_words, source_words, target_counts, source_counts
    )
    return Lexicon(forward, backward, _count_phrases(bitext, rare, forward, backward))


def _padded_counts(text: Text, size: int) -> Array:
    """The words that only the user's lexicon has come last, and occur nowhere."""
    return np.pad(text.counts, (0, size - len(text.words)))


def _count_phrases(bitext: Bitext, rare: Array, forward: Table, backward: Table) -> Table:
    word_ids, phrase_ids = Numbering(), Numbering()
    counts: Counter[tuple[int, int]] = Counter()
    for word, phrase in _rare_words_and_phrases(bitext, rare, forward, backward):
        counts[word_ids[word], phrase_ids[phrase]] += 1
    rows, columns = np.array(list(counts), dtype=np.int32).reshape(-1, 2).T
    links = LinkCounts(rows, columns, np.array(list(counts.values()), dtype=np.float64))
    occurrences = np.array([forward.count(word) for word in word_ids], dtype=np.int64)
    no_counts = np.zeros(len(phrase_ids))
    return ranked_table(links, Words(word_ids), Words(phrase_ids), occurrences, no_counts)


def _rare_words_and_phrases(
    bitext: Bitext, rare: Array, forward: Table, backward: Table
) -> Iterator[tuple[str, str]]:
    """Yield each rare source token that has a link, with the target words that it stands for."""
    for place, block in bitext.source.sentences.blocks():
        for row in np.flatnonzero(block.any(rare[block.values])).tolist():
            pair = bitext[place.start + row]
            for i in np.flatnonzero(rare[block[row]]).tolist():
                if run := linked_run(pair, i, forward, backward):
                    yield pair.source[i], " ".join(pair.target[run.start : run.stop])
