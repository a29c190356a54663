"""A stored text as a model's ids. It stays mapped, and is spelt out a batch at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._rare.methods.training.bitext import Changes
from ..._rare.resources.corpus import Array, Bitext, Ragged, Text, offsets_of, ragged_of, stacked
from ..dictionary import OpenDictionary
from ..subword_encoder import SubwordEncoder


@dataclass(frozen=True)
class ChangedRows:
    """The rows that take the place of some stored ones."""

    rows: Ragged
    places: Array
    """Each stored row has its place in `rows` here, or -1 if it is unchanged."""
    first_value: int = 0
    """This is added to the values of `rows`, whose words are numbered after the stored ones."""


@dataclass(frozen=True)
class Rows:
    """A view of stored rows, of which some may have changed. Nothing is copied to make it."""

    stored: Ragged
    changed: ChangedRows | None = None
    selection: Array | None = None
    """A shard shows only these of the stored rows."""

    def __len__(self) -> int:
        if self.selection is None:
            return len(self.stored)
        return len(self.selection)

    def take(self, rows: Array) -> Ragged:
        if self.selection is not None:
            rows = self.selection[rows]
        stored = self.stored.take(rows)
        if self.changed is None:
            return stored
        places = self.changed.places[rows]
        is_changed = places >= 0
        changed = self.changed.rows.take(places[is_changed])
        changed = Ragged(changed.values + self.changed.first_value, changed.offsets)
        order = np.arange(len(rows))
        order[is_changed] = len(rows) + np.arange(len(changed))
        return stacked([stored, changed]).take(order)

    def sums(self, weights: Array) -> Array:
        """Return the sum of the weights of each row's values."""
        sums = _sums(self.stored, weights)
        if self.changed is not None:
            changed_weights = weights[self.changed.first_value :]
            sums[self.changed.places >= 0] = _sums(self.changed.rows, changed_weights)
        if self.selection is not None:
            sums = sums[self.selection]
        return sums


def _sums(rows: Ragged, weights: Array) -> Array:
    if (weights == 1).all():
        return rows.lengths
    sums = np.zeros(len(rows), dtype=np.int64)
    for place, block in rows.blocks():
        running_total = offsets_of(weights[block.values])
        sums[place] = np.diff(running_total[block.offsets])
    return sums


@dataclass(frozen=True)
class Spelt:
    """Some sentences as ids."""

    ids: Ragged
    words: Array
    """These are the offsets of the sentences, counted in words."""
    starts: Array
    """These are the offsets of the words, counted in ids."""

    def spans(self, sentences: Array, positions: Array) -> tuple[Array, Array]:
        """Return where in its sentence each of these words starts, and how many ids it has."""
        words = self.words[sentences] + positions
        starts = self.starts[words]
        return starts - self.ids.offsets[sentences], self.starts[words + 1] - starts


@dataclass(frozen=True)
class Sentences:
    """One side of a dataset."""

    rows: Rows
    """Each row holds the numbers of a sentence's words."""
    spellings: Ragged
    """Each word has a row with its ids."""

    @property
    def lengths(self) -> Array:
        return self.rows.sums(self.spellings.lengths)

    def take(self, rows: Array) -> Spelt:
        words = self.rows.take(rows)
        ids = self.spellings.take(words.values)
        return Spelt(Ragged(ids.values, ids.offsets[words.offsets]), words.offsets, ids.offsets)


def joined_rows(parts: Sequence[Rows]) -> Rows:
    """Copy the rows of all the parts into memory, in their order."""
    return Rows(stacked([part.take(np.arange(len(part))) for part in parts]))


def joined_sentences(parts: Sequence[Sentences]) -> Sentences:
    """Copy the sentences of all the parts into memory, in their order."""
    rows = []
    words_so_far = 0
    for part in parts:
        own = part.rows.take(np.arange(len(part.rows)))
        rows.append(Ragged(own.values + words_so_far, own.offsets))
        words_so_far += len(part.spellings)
    return Sentences(Rows(stacked(rows)), stacked([part.spellings for part in parts]))


def _one_each(ids: Sequence[int] | Array) -> Ragged:
    return Ragged(np.asarray(ids, dtype=np.int32), np.arange(len(ids) + 1))


def given_sentences(sentences: Sequence[Sequence[int]]) -> Sentences:
    """Wrap sentences that are ids already, so that each id is a word."""
    ids = ragged_of(sentences)
    numbers = Ragged(np.arange(len(ids.values)), ids.offsets)
    return Sentences(Rows(numbers), _one_each(ids.values))


def original_sentences(text: Text, dictionary: OpenDictionary) -> Sentences:
    """Keep every word, with ids beyond the model's vocabulary for the rare ones."""
    spellings = [dictionary.open_ids(word.split()) for word in text.spellings or text.words]
    return Sentences(Rows(text.sentences), ragged_of(spellings))


def replaced_sentences(
    bitext: Bitext,
    changes: Changes | None,
    encoders: Sequence[SubwordEncoder],
    selection: Array | None = None,
) -> tuple[Sentences, Sentences, Rows]:
    """Return the source, the target and the links between their words, as a model learns them.

    A rare word that is left becomes `<unk>`. `selection` names a shard's rows.
    """
    source = _unchanged_side(bitext.source, encoders[0], selection)
    target = _unchanged_side(bitext.target, encoders[1], selection)
    if changes is None:
        return source, target, Rows(bitext.links, selection=selection)
    places = np.full(len(bitext), -1, dtype=np.int32)
    places[changes.rows] = np.arange(len(changes.rows))
    return (
        _with_changes(source, changes.pairs.source, places, encoders[0]),
        _with_changes(target, changes.pairs.target, places, encoders[1]),
        Rows(bitext.links, ChangedRows(changes.pairs.links, places), selection),
    )


def _unchanged_side(text: Text, encoder: SubwordEncoder, selection: Array | None) -> Sentences:
    if encoder.scheme:
        spellings = _spellings(text, encoder)
    else:
        # A literal `</s>` in the text is a rare word, which the encoder would take for the symbol.
        ids, unk = encoder.dictionary.words, encoder.dictionary.unk()
        spellings = _one_each([ids.get(word, unk) for word in text.words])
    return Sentences(Rows(text.sentences, selection=selection), spellings)


def _with_changes(side: Sentences, new: Text, places: Array, encoder: SubwordEncoder) -> Sentences:
    changed = ChangedRows(new.sentences, places, first_value=len(side.spellings))
    spellings = stacked([side.spellings, _spellings(new, encoder)])
    return Sentences(replace(side.rows, changed=changed), spellings)


def _spellings(text: Text, encoder: SubwordEncoder) -> Ragged:
    ids, spans = encoder.encode(text.words.items)
    ends = [span.stop for span in spans]
    return Ragged(np.array(ids, dtype=np.int32), np.array([0, *ends]))


@dataclass(frozen=True)
class SpeltLinks:
    """Links between ids. The three arrays run side by side."""

    sentences: Array
    source_places: Array
    target_places: Array


def spelt_links(links: Ragged, source: Spelt, target: Spelt) -> SpeltLinks:
    """Link every id of a source word to every id of each target word that it is linked to."""
    sentences = np.repeat(np.arange(len(links)), links.lengths // 2)
    source_starts, heights = source.spans(sentences, links.values[::2])
    target_starts, widths = target.spans(sentences, links.values[1::2])
    # A link between words is a rectangle of links between ids, which is walked row by row.
    sizes = heights * widths
    link = np.repeat(np.arange(len(sizes)), sizes)
    down, across = np.divmod(np.arange(len(link)) - offsets_of(sizes)[link], widths[link])
    return SpeltLinks(sentences[link], source_starts[link] + down, target_starts[link] + across)
