"""Align a memory's words with eflomal, as `prepare` does, and cut its pairs into phrase pairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

STEM_LETTERS = 5
"""The aligner sees only this much of a word, so that the word's forms pool their evidence."""
MAX_PHRASE_TOKENS = 4
MAX_TRANSLATION_TOKENS = 6

Link = tuple[int, int]
"""A link joins the position of a source token to that of a token of the translation."""


def align(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> list[list[Link]]:
    """Return the links of each pair: both directions, joined by grow-diag-final-and."""
    from thot.common import WordAlignmentMatrix

    if not sources:
        return []
    source_stems, target_stems = _numbered_stems(sources), _numbered_stems(targets)
    forward, backward = _trained(source_stems, target_stems), _trained(target_stems, source_stems)
    links = []
    for row in range(len(sources)):
        to_source = forward.get_training_alignment(row)[1].to_list()
        to_target = backward.get_training_alignment(row)[1].to_list()
        matrix = WordAlignmentMatrix(len(to_target), len(to_source))
        matrix.put_list(to_source)
        inverse = WordAlignmentMatrix(len(to_source), len(to_target))
        inverse.put_list(to_target)
        inverse.transpose()
        matrix.grow_diag_final_and(inverse)
        source_positions, target_positions = matrix.to_numpy().nonzero()
        links.append(list(zip(source_positions.tolist(), target_positions.tolist(), strict=True)))
    return links


def translation_of(phrase: range, links: Sequence[Link]) -> range | None:
    """Return the tokens that translate a phrase and nothing else, if the links show such a run."""
    linked = [target for source, target in links if source in phrase]
    if not linked:
        return None
    run = range(min(linked), max(linked) + 1)
    if any(target in run and source not in phrase for source, target in links):
        return None
    return run


def phrases_of(length: int) -> Iterator[range]:
    """Yield each run of up to `MAX_PHRASE_TOKENS` in a text of `length` tokens."""
    for start in range(length):
        for stop in range(start + 1, min(start + MAX_PHRASE_TOKENS, length) + 1):
            yield range(start, stop)


def _numbered_stems(texts: Sequence[Sequence[str]]) -> list[list[str]]:
    """Numbers stand for the stems, since thot reserves some words for itself."""
    numbers: dict[str, str] = {}
    numbered = []
    for keys in texts:
        numbered.append([numbers.setdefault(key[:STEM_LETTERS], str(len(numbers))) for key in keys])
    return numbered


def _trained(sources: list[list[str]], targets: list[list[str]]) -> Any:
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    model.seed = 1
    model.num_samplers = 1
    model.deterministic = True
    model.emit_training_alignments = True
    for source, target in zip(sources, targets, strict=True):
        model.add_sentence_pair(source, target)
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    return model
