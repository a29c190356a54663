"""Word links from thot's eflomal model, run both ways and symmetrised."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..._text.kinds import Kind, kind_of, script_of
from ..._text.word_links import STEM_LETTERS, source_positions, symmetrised
from ..resources.corpus import Array, Numbering, Ragged, RaggedBuilder, Text, Words
from ..resources.lexicon import Lexicon
from .hmm import Hmm, count_hmm, decode


def stem_numbers(words: Words, numbering: Numbering) -> Array:
    """Return the number of each word's stem."""
    stems = []
    for word in words:
        if kind_of(word, script_of(word)) is Kind.WORD:
            stems.append(word.lower()[:STEM_LETTERS])
        else:
            stems.append(word)
    return numbering.numbers(stems)


def align_one_way(source: Text, target: Text, rows: Array, seed: int) -> Ragged:
    """Train on the given rows, and return each target word's source position in them.

    Positions count from 1, and 0 stands for no link.
    """
    positions = RaggedBuilder()
    for row in source_positions(_in_stems(source, rows), _in_stems(target, rows), seed):
        positions.add(row)
    return positions.build()


def _in_stems(text: Text, rows: Array) -> Text:
    """Numbers are written for the stems, since thot reserves some words for itself."""
    sentences = text.sentences.take(rows)
    used, ids = np.unique(sentences.values, return_inverse=True)
    stems = stem_numbers(Words(text.words.take(used)), Numbering())
    return Text(Words(map(str, stems.tolist())), Ragged(ids, sentences.offsets), Words())


def symmetrise(to_source: Ragged, to_target: Ragged) -> Ragged:
    """Join the two directions' positions into links, by grow-diag-final-and."""
    links = RaggedBuilder()
    for row in range(len(to_source)):
        joined = symmetrised(to_source[row].tolist(), to_target[row].tolist())
        links.add([position for link in joined for position in link])
    return links.build()


@dataclass(frozen=True)
class SampleAligner:
    """What the aligner learnt from a sample, in a form that links any rows of the corpus."""

    source_stems: Array
    """Each source word has the number of its stem."""
    target_stems: Array
    hmm: Hmm

    @classmethod
    def count(
        cls, source: Text, target: Text, rows: Array, to_source: Ragged, to_target: Ragged
    ) -> SampleAligner:
        """`to_source` and `to_target` are what `align_one_way` found in the sample's `rows`."""
        numbering = Numbering()
        source_stems = stem_numbers(source.words, numbering)
        target_stems = stem_numbers(target.words, numbering)
        hmm = count_hmm(
            _renumbered(source.sentences.take(rows), source_stems),
            _renumbered(target.sentences.take(rows), target_stems),
            to_source,
            to_target,
            same_spelling=np.intersect1d(source_stems, target_stems),
            size=len(numbering),
        )
        return cls(source_stems, target_stems, hmm)

    def link(self, source: Ragged, target: Ragged) -> Ragged:
        """Return the links of sentences that are given as the corpus's word numbers."""
        source_stems = _renumbered(source, self.source_stems)
        target_stems = _renumbered(target, self.target_stems)
        return decode(self.hmm, source_stems, target_stems)


def _renumbered(sentences: Ragged, new_ids: Array) -> Ragged:
    return Ragged(new_ids[sentences.values], sentences.offsets)


def link_by_lexicon(source: Text, target: Text, lexicon: Lexicon) -> Ragged:
    """Link held-out text, which must not reach the aligner and through it the lexicon."""
    links = RaggedBuilder()
    for words, translation in zip(source, target, strict=True):
        links.add_links(lexicon.guess_links(words, translation))
    return links.build()
