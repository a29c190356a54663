"""Word links from thot's eflomal model, run both ways and symmetrised."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np
from joblib import Parallel, delayed

from ..._text.kinds import Kind, kind_of, script_of
from ..resources.corpus import Ragged, RaggedBuilder, Text, Words, stacked
from ..resources.lexicon import Lexicon

STEM_LETTERS = 5
PART_WORDS = 16_000_000
"""A corpus of more words, on both sides together, is aligned in parts, to bound the memory."""


def align(source: Text, target: Text, seed: int, workers: int = 1) -> Ragged:
    """Grow-diag-final-and over the two directions."""
    parts = list(zip(*_parts(_stems(source), _stems(target)), strict=True))
    with Parallel(n_jobs=min(workers, 2 * len(parts))) as parallel:
        found = parallel(
            delayed(_align_one_way)(*sides, seed) for part in parts for sides in (part, part[::-1])
        )
        pairs = zip(found[::2], found[1::2], strict=True)
        return stacked(parallel(delayed(_symmetrise)(*pair) for pair in pairs))


def _parts(source: Text, target: Text) -> list[list[Text]]:
    """Each side in runs of lines, which keep a document's rare words together."""
    words = source.sentences.offsets + target.sentences.offsets
    count = -(-int(words[-1]) // PART_WORDS)
    ends = np.unique(np.searchsorted(words, np.linspace(0, words[-1], count + 1))).tolist()
    return [
        [replace(text, sentences=text.sentences.part(*run)) for run in pairwise(ends)]
        for text in (source, target)
    ]


def _symmetrise(direct: Ragged, inverse: Ragged) -> Ragged:
    from thot.common import WordAlignmentMatrix

    links = RaggedBuilder()
    for row in range(len(direct)):
        to_source, to_target = direct[row].tolist(), inverse[row].tolist()
        first = WordAlignmentMatrix(len(to_target), len(to_source))
        first.put_list(to_source)
        second = WordAlignmentMatrix(len(to_source), len(to_target))
        second.put_list(to_target)
        second.transpose()
        first.grow_diag_final_and(second)
        links.add(np.argwhere(first.to_numpy()).ravel().tolist())
    return links.build()


def link_by_lexicon(source: Text, target: Text, lexicon: Lexicon) -> Ragged:
    """Links for held-out text, which must not reach the aligner and through it the lexicon."""
    links = RaggedBuilder()
    for words, translation in zip(source, target, strict=True):
        links.add_links(lexicon.guess_links(words, translation))
    return links.build()


def _stems(text: Text) -> Text:
    """The text with each word cut to its first letters, so that its forms pool their evidence."""
    stems: dict[str, int] = {}
    ids = []
    for word in text.words:
        is_word = kind_of(word, script_of(word)) is Kind.WORD
        ids.append(stems.setdefault(word.lower()[:STEM_LETTERS] if is_word else word, len(stems)))
    # Numbers stand for the stems, since thot reserves some words for itself.
    return Text(Words(map(str, ids)), text.sentences, Words())


def _align_one_way(source: Text, target: Text, seed: int) -> Ragged:
    """For each target word its source position, from 1; 0 is no link."""
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    model.seed = seed
    model.num_samplers = 1
    model.deterministic = True
    model.emit_training_alignments = True
    for words, translation in zip(source, target, strict=True):
        model.add_sentence_pair(words, translation)
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    positions = RaggedBuilder()
    for row in range(len(source)):
        positions.add(model.get_training_alignment(row)[1].to_list())
    return positions.build()
