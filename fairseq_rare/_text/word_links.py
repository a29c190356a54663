"""Link the words of sentence pairs with thot's eflomal model, for a corpus and for a memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

STEM_LETTERS = 5
"""The aligner sees only this many letters of a word, so that its forms pool their evidence."""

Link = tuple[int, int]
"""A link joins the position of a source token to that of a token of the translation."""


def source_positions(
    sources: Iterable[Sequence[str]], targets: Iterable[Sequence[str]], seed: int
) -> Iterator[list[int]]:
    """Train on the pairs, and yield for each the source position of each of its target words.

    Positions count from 1, and 0 stands for no link.
    """
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    model.seed = seed
    model.num_samplers = 1
    model.deterministic = True
    model.emit_training_alignments = True
    pairs = 0
    for source, target in zip(sources, targets, strict=True):
        model.add_sentence_pair(source, target)
        pairs += 1
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    for row in range(pairs):
        yield model.get_training_alignment(row)[1].to_list()


def symmetrised(to_source: list[int], to_target: list[int]) -> list[Link]:
    """Join one pair's positions in the two directions into links, by grow-diag-final-and."""
    from thot.common import WordAlignmentMatrix

    direct = WordAlignmentMatrix(len(to_target), len(to_source))
    direct.put_list(to_source)
    inverse = WordAlignmentMatrix(len(to_source), len(to_target))
    inverse.put_list(to_target)
    inverse.transpose()
    direct.grow_diag_final_and(inverse)
    in_source, in_target = direct.to_numpy().nonzero()
    return list(zip(in_source.tolist(), in_target.tolist(), strict=True))
