"""A stored text as a model's ids. It stays mapped, and is spelt out a batch at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._rare.methods.training.bitext import Changes
from ..._rare.resources.corpus import Array, Bitext, Ragged, Text, offsets_of, ragged_of, stacked
from ..dictionary import OpenDictionary
from ..subword_encoder import SubwordEncoder


@dataclass(frozen=True)
class Rows:
    """Stored rows, of which some may have changed."""

    stored: Ragged
    changed: Ragged | None = None
    where: Array | None = None
    """For each row its place in `changed`, or -1."""

    def take(self, rows: Array) -> Ragged:
        found = self.stored.take(rows)
        if self.changed is None or self.where is None:
            return found
        places = self.where[rows]
        changed, order = places >= 0, np.arange(len(rows))
        order[changed] = len(rows) + np.arange(changed.sum())
        return stacked([found, self.changed.take(places[changed])]).take(order)

    def sums(self, weights: Array) -> Array:
        """For each row, the sum of its values' weights."""
        sums = _sums(self.stored, weights)
        if self.changed is not None and self.where is not None:
            sums[self.where >= 0] = _sums(self.changed, weights)
        return sums


def _sums(rows: Ragged, weights: Array, block: int = 1 << 16) -> Array:
    if (weights == 1).all():
        return rows.lengths
    parts = (rows.part(start, start + block) for start in range(0, len(rows) + 1, block))
    return np.concatenate([np.diff(offsets_of(weights[p.values])[p.offsets]) for p in parts])


@dataclass(frozen=True)
class Spelt:
    """Some sentences as ids."""

    ids: Ragged
    words: Array
    """The offsets of the sentences, in words."""
    starts: Array
    """The offsets of the words, in ids."""

    def spans(self, sentences: Array, positions: Array) -> tuple[Array, Array]:
        """Where in its sentence each of these words starts, and how many ids it has."""
        words = self.words[sentences] + positions
        starts = self.starts[words]
        return starts - self.ids.offsets[sentences], self.starts[words + 1] - starts


@dataclass(frozen=True)
class Sentences:
    rows: Rows
    """Of word numbers."""
    spellings: Ragged
    """Each word's ids."""

    @property
    def lengths(self) -> Array:
        return self.rows.sums(self.spellings.lengths)

    def take(self, rows: Array) -> Spelt:
        words = self.rows.take(rows)
        ids = self.spellings.take(words.values)
        return Spelt(Ragged(ids.values, ids.offsets[words.offsets]), words.offsets, ids.offsets)


def joined_rows(parts: Sequence[Rows]) -> Rows:
    return Rows(stacked([part.take(np.arange(len(part.stored))) for part in parts]))


def joined_sentences(parts: Sequence[Sentences]) -> Sentences:
    """Those of each in turn, copied into memory."""
    rows, words = [], 0
    for part in parts:
        own = joined_rows([part.rows]).stored
        rows.append(Ragged(own.values + words, own.offsets))
        words += len(part.spellings)
    return Sentences(Rows(stacked(rows)), stacked([part.spellings for part in parts]))


def _one_each(ids: Sequence[int] | Array) -> Ragged:
    return Ragged(np.asarray(ids, dtype=np.int32), np.arange(len(ids) + 1))


def given_sentences(sentences: Sequence[Sequence[int]]) -> Sentences:
    ids = ragged_of(sentences)
    return Sentences(Rows(Ragged(np.arange(len(ids.values)), ids.offsets)), _one_each(ids.values))


def original_sentences(text: Text, dictionary: OpenDictionary) -> Sentences:
    spellings = [dictionary.open_ids(word.split()) for word in text.spellings or text.words]
    return Sentences(Rows(text.sentences), ragged_of(spellings))


def replaced_sentences(
    bitext: Bitext, changes: Changes | None, encoders: Sequence[SubwordEncoder]
) -> tuple[Sentences, Sentences, Rows]:
    """Source, target and the links between their words. A rare word that is left is `<unk>`."""
    where = np.full(len(bitext), -1, dtype=np.int32)
    if changes:
        where[changes.rows] = np.arange(len(changes.rows))

    def side(text: Text, new: Text | None, encoder: SubwordEncoder) -> Sentences:
        dictionary = encoder.dictionary
        if encoder.scheme:
            spellings = _spellings(text, encoder)
        else:
            spellings = _one_each([dictionary.words.get(w, dictionary.unk()) for w in text.words])
        if new is None:
            return Sentences(Rows(text.sentences), spellings)
        changed = Ragged(new.sentences.values + len(text.words), new.sentences.offsets)
        rows = Rows(text.sentences, changed, where)
        return Sentences(rows, stacked([spellings, _spellings(new, encoder)]))

    pairs = changes.pairs if changes else None
    return (
        side(bitext.source, pairs.source if pairs else None, encoders[0]),
        side(bitext.target, pairs.target if pairs else None, encoders[1]),
        Rows(bitext.links, pairs.links if pairs else None, where),
    )


def _spellings(text: Text, encoder: SubwordEncoder) -> Ragged:
    ids, spans = encoder.encode(text.words.items)
    return Ragged(np.array(ids, dtype=np.int32), np.array([0, *(span.stop for span in spans)]))


def spelt_links(links: Ragged, source: Spelt, target: Spelt) -> tuple[Array, Array, Array]:
    """Links between all the ids of linked words, as (sentence, source place, target place)."""
    sentences = np.repeat(np.arange(len(links)), links.lengths // 2)
    source_starts, heights = source.spans(sentences, links.values[::2])
    target_starts, widths = target.spans(sentences, links.values[1::2])
    sizes = heights * widths
    link = np.repeat(np.arange(len(sizes)), sizes)
    down, across = np.divmod(np.arange(len(link)) - offsets_of(sizes)[link], widths[link])
    return sentences[link], source_starts[link] + down, target_starts[link] + across
