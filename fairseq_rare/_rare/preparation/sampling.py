"""Cut a large text down to what word vectors and language models are trained on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..resources.corpus import (
    Array,
    Numbering,
    Ragged,
    Text,
    Words,
    evenly_spaced,
    offsets_of,
    stacked,
)
from .settings import VectorSettings

MIN_CONTEXTS = 10
"""word2vec is shown each word at least this often, if the text has it so often."""


class Sampler:
    """Draws on one side of the bitext and on its monolingual text, if there is any."""

    def __init__(self, texts: Sequence[Text]) -> None:
        """The first text is the bitext's side."""
        numbering = Numbering()
        self._texts = texts
        self._new_ids = [numbering.numbers(text.words) for text in texts]
        self._words = Words(numbering)
        self._tokens = sum(len(text.sentences.values) for text in texts)

    def sentences(self, max_words: int) -> Text:
        """Return evenly spaced sentences of about `max_words` in all, or else the whole text."""
        parts = []
        for text, new_ids in zip(self._texts, self._new_ids, strict=True):
            sample = text.sentences.take(self._rows(text, max_words))
            parts.append(Ragged(new_ids[sample.values], sample.offsets))
        return Text(self._words, stacked(parts), Words())

    def for_vectors(self, settings: VectorSettings) -> Text:
        """Return `sentences`, and a window around the words that it has too seldom.

        A sample lacks most of the rare words, and they are what the vectors are for.
        """
        sample = self.sentences(settings.sample_words)
        if self._tokens <= settings.sample_words:
            return sample
        counts = np.zeros(len(self._words), dtype=np.int64)
        for text, new_ids in zip(self._texts, self._new_ids, strict=True):
            counts[new_ids] += text.counts
        gets_vector = counts >= settings.min_count
        gets_vector[self._new_ids[0]] = True
        wanted = np.where(gets_vector, max(MIN_CONTEXTS, settings.min_count), 0)
        missing = np.maximum(wanted - sample.counts, 0)
        parts = [sample.sentences]
        for block in self._blocks_outside_sample(settings.sample_words):
            positions = _first_occurrences(block.values, missing)
            missing -= np.bincount(block.values[positions], minlength=len(missing))
            parts.append(_windows(block, positions, settings.window))
        return Text(self._words, stacked(parts), Words())

    def _rows(self, text: Text, max_words: int) -> Array:
        return evenly_spaced(len(text), max_words / self._tokens)

    def _blocks_outside_sample(self, max_words: int) -> Iterator[Ragged]:
        for text, new_ids in zip(self._texts, self._new_ids, strict=True):
            is_outside = np.ones(len(text), dtype=bool)
            is_outside[self._rows(text, max_words)] = False
            for place, block in text.sentences.blocks():
                values = block.values[np.repeat(is_outside[place], block.lengths)]
                yield Ragged(new_ids[values], offsets_of(block.lengths[is_outside[place]]))


def _first_occurrences(tokens: Array, wanted: Array) -> Array:
    """Return the positions of the first `wanted[word]` occurrences of each word, in order."""
    positions = np.flatnonzero(wanted[tokens])
    positions = positions[np.argsort(tokens[positions], kind="stable")]
    words = tokens[positions]
    ranks = np.arange(len(words)) - np.searchsorted(words, words)
    return np.sort(positions[ranks < wanted[words]])


def _windows(sentences: Ragged, positions: Array, width: int) -> Ragged:
    """Return the words within `width` of these positions, with a row for each unbroken run.

    No window leaves its sentence. Windows that overlap are joined, so no word is counted twice.
    """
    rows = np.searchsorted(sentences.offsets, positions, side="right") - 1
    around = positions[:, None] + np.arange(-width, width + 1)
    first, last = sentences.offsets[rows, None], sentences.offsets[rows + 1, None] - 1
    is_inside = np.zeros(len(sentences.values), dtype=bool)
    is_inside[np.clip(around, first, last)] = True
    starts_sentence = np.zeros(len(sentences.values), dtype=bool)
    starts_sentence[first] = True
    places = np.flatnonzero(is_inside)
    starts_run = (np.diff(places, prepend=-2) > 1) | starts_sentence[places]
    return Ragged(sentences.values[places], np.append(np.flatnonzero(starts_run), len(places)))
