"""Link the words of a large corpus by what the aligner found in a sample of it.

The model is the HMM of Vogel et al. (1996), with the empty words of Och and Ney (2003). Its
parameters are counted from the sample's links. Both directions are decoded by their posteriors,
as in the Berkeley Aligner (Liang et al. 2006). Pairs of the same two lengths are decoded
together, in a few matrix products, which is several times as fast as thot's own decoder.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..resources.corpus import Array, Ragged, offsets_of

MIN_POSTERIOR = 0.3
"""Two words are linked if the mean of the two directions' posteriors is over this.

That gives about as many links as grow-diag-final-and does. The paper's rules remove a rare word
that has no link, so a missing link costs more than a spare one.
"""
SMOOTHING = 1.0
"""Each stem counts as having this many more links, to stems drawn by their frequency."""
SAME_SPELLING_LINKS = 1.0
"""Two stems that are spelt alike count as linked this often, since names and numbers are copied."""
MAX_JUMP = 50
"""All longer jumps are as likely as one of this length."""
SLOTS_FOR_EACH_ENTRY = 32
"""The table of link counts is this much larger than its contents, so that few entries collide."""
MAX_CELLS = 1 << 17
"""A batch has about this many pairs of words at most, so that it stays in the CPU's cache."""

_SLOT = np.dtype([("source", np.int32), ("count", np.float32)])


@dataclass(frozen=True)
class SideCounts:
    """What the sample says of one language."""

    stems: Array
    """How often each stem occurs."""
    unlinked: Array
    """How often each stem has no link."""
    jumps: Array
    """How far one word's link is from that of the word before, from -MAX_JUMP to MAX_JUMP."""


@dataclass(frozen=True)
class Hmm:
    """The counts from which the model's probabilities are made."""

    source: SideCounts
    target: SideCounts
    offsets: Array
    """The link count of the stems s and t is in `slots[offsets[s] + t]`, if that slot names s."""
    slots: Array


def count_hmm(
    source: Ragged,
    target: Ragged,
    to_source: Ragged,
    to_target: Ragged,
    same_spelling: Array,
    size: int,
) -> Hmm:
    """Count the model from a sample.

    `source` and `target` hold stems, which are numbered alike in both languages and below `size`.
    `to_source` has the source position of each target word, from 1, or 0 for no link, and
    `to_target` has the reverse. `same_spelling` lists the stems that both languages have.
    """
    sources, targets = _linked_stems(source, target, to_source)
    more_targets, more_sources = _linked_stems(target, source, to_target)
    # Each direction finds most links once, so each counts for half.
    halves = np.full(len(sources) + len(more_sources), 0.5)
    weights = np.concatenate([halves, np.full(len(same_spelling), SAME_SPELLING_LINKS)])
    rows = np.concatenate([sources, more_sources, same_spelling])
    columns = np.concatenate([targets, more_targets, same_spelling])
    counts = sparse.csr_matrix((weights, (rows, columns)), (size, size)).tocoo()

    spread = SLOTS_FOR_EACH_ENTRY * counts.nnz + 1
    offsets = np.random.default_rng(0).integers(spread, size=size)
    slots = np.zeros(spread + size, dtype=_SLOT)
    places = offsets[counts.row] + counts.col
    # Of the entries that want one slot, the most frequent gets it. The others count as unseen.
    by_count = np.argsort(-counts.data, kind="stable")
    kept = by_count[np.unique(places[by_count], return_index=True)[1]]
    slots["source"][places[kept]] = counts.row[kept]
    slots["count"][places[kept]] = counts.data[kept]
    return Hmm(
        _count_side(source, to_target, size), _count_side(target, to_source, size), offsets, slots
    )


def _linked_stems(given: Ragged, generated: Ragged, positions: Ragged) -> tuple[Array, Array]:
    is_linked = positions.values > 0
    starts = np.repeat(given.offsets[:-1], generated.lengths)
    places = (starts + positions.values - 1)[is_linked]
    return given.values[places], generated.values[is_linked]


def _count_side(stems: Ragged, positions: Ragged, size: int) -> SideCounts:
    is_linked = positions.values > 0
    linked = positions.values[is_linked]
    rows = np.repeat(np.arange(len(stems)), stems.lengths)[is_linked]
    starts_sentence = np.diff(rows, prepend=-1) > 0
    jumps = np.where(starts_sentence, linked, np.diff(linked, prepend=0))
    jumps = np.clip(jumps, -MAX_JUMP, MAX_JUMP) + MAX_JUMP
    return SideCounts(
        stems=np.bincount(stems.values, minlength=size),
        unlinked=np.bincount(stems.values[~is_linked], minlength=size),
        jumps=np.bincount(jumps, minlength=2 * MAX_JUMP + 1),
    )


class _Direction:
    """The model in which the words of one side are generated from the given words of the other."""

    def __init__(self, given: SideCounts, generated: SideCounts) -> None:
        occurrences = generated.stems + SMOOTHING
        unlinked_share = (generated.unlinked.sum() + 1) / (generated.stems.sum() + 2)
        # Every probability of a generated word is divided by that word's own frequency. That
        # changes no posterior, and keeps the numbers within the range of single precision.
        self._inverse_frequency = (generated.stems.sum() / occurrences).astype(np.float32)
        self._scale = ((1 - unlinked_share) / (given.stems + SMOOTHING)).astype(np.float32)
        unlinked = generated.unlinked + SMOOTHING * unlinked_share
        self._unlinked = (unlinked / occurrences).astype(np.float32)
        self._jumps = (generated.jumps + 1).astype(np.float32)

    def posteriors(self, given: Array, generated: Array, link_counts: Array) -> Array:
        """Return the probability of each link, by the forward-backward algorithm.

        `given` is (I, pairs) and `generated` is (J, pairs). `link_counts` and the result are
        (J, I, pairs).
        """
        emissions = np.multiply(link_counts, self._inverse_frequency[generated][:, None], order="C")
        emissions += SMOOTHING
        emissions *= self._scale[given]
        unlinked = self._unlinked[generated]
        first, moves = self._transitions(len(given))

        # An unlinked word keeps the position of the word before, so the next jump starts there.
        posteriors = np.empty_like(emissions)
        totals = np.empty_like(unlinked)
        arriving = staying = first[:, None]
        for j in range(len(generated)):
            np.multiply(arriving, emissions[j], out=posteriors[j])
            staying = posteriors[j] + staying * unlinked[j]
            totals[j] = staying.sum(axis=0)
            staying /= totals[j]
            arriving = moves.T @ staying

        backward = np.ones_like(emissions[0])
        for j in reversed(range(len(generated))):
            backward /= totals[j]
            posteriors[j] *= backward
            backward = moves @ (backward * emissions[j]) + backward * unlinked[j]
        return posteriors

    def _transitions(self, length: int) -> tuple[Array, Array]:
        """Return p(first position), and a matrix of p(next position | position)."""
        jumps = np.arange(length) - np.arange(-1, length)[:, None]
        weights = self._jumps[np.clip(jumps, -MAX_JUMP, MAX_JUMP) + MAX_JUMP]
        weights /= weights.sum(axis=1, keepdims=True)
        return weights[0], weights[1:]


def decode(hmm: Hmm, source: Ragged, target: Ragged) -> Ragged:
    """Return the links of pairs of stems. No sentence may be empty."""
    forward = _Direction(hmm.source, hmm.target)
    backward = _Direction(hmm.target, hmm.source)
    found_rows, found_links = [], []
    for rows in _batches(source.lengths, target.lengths):
        sources, targets = _columns(source, rows), _columns(target, rows)
        slots = hmm.slots.take(hmm.offsets[sources][:, None] + targets)
        counts = slots["count"] * (slots["source"] == sources[:, None])  # (source, target, pairs)
        sums = backward.posteriors(targets, sources, counts)
        sums += forward.posteriors(sources, targets, counts.swapaxes(0, 1)).swapaxes(0, 1)
        i, j, pairs = np.unravel_index(np.flatnonzero(sums > 2 * MIN_POSTERIOR), sums.shape)
        found_rows.append(rows[pairs])
        found_links.append(np.stack([i, j], axis=1).astype(np.int32))
    rows = np.concatenate(found_rows)
    links = np.concatenate(found_links)[np.argsort(rows, kind="stable")]
    return Ragged(links.ravel(), offsets_of(2 * np.bincount(rows, minlength=len(source))))


def _batches(source_lengths: Array, target_lengths: Array) -> Iterator[Array]:
    """Yield groups of rows that have the same length on each side."""
    shapes = source_lengths * (target_lengths.max() + 1) + target_lengths
    order = np.argsort(shapes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(shapes[order])) + 1):
        size = MAX_CELLS // (source_lengths[rows[0]] * target_lengths[rows[0]]) + 1
        for start in range(0, len(rows), size):
            yield rows[start : start + size]


def _columns(sentences: Ragged, rows: Array) -> Array:
    """Return sentences of one length as the columns of a matrix."""
    length = len(sentences[rows[0]])
    columns: Array = sentences.values[np.arange(length)[:, None] + sentences.offsets[rows]]
    return columns
