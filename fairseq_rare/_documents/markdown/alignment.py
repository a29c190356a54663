"""Tell which block of a translation stands for which block of its source.

A translator may add a note, leave a section out or sort a table. So blocks are paired only between
two places at which both files surely agree, and only if both have the same kinds of block there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..pairing import longest_in_order
from .blocks import Block
from .runs import HEADINGS

_Landmark = tuple[str, frozenset[str]]


@dataclass(frozen=True)
class Stretch:
    """Some blocks of a source, and those that stand at the same place in its translation."""

    source: Sequence[Block]
    translation: Sequence[Block]
    is_paired: bool
    """Whether each block translates the one at its own index."""


def align(source: Sequence[Block], translation: Sequence[Block]) -> Iterator[Stretch]:
    """Yield stretches that cover both files, in their order."""
    in_source, in_translation = _unique_landmarks(source), _unique_landmarks(translation)
    shared = [each for each in in_source if each in in_translation]
    matches = [(in_source[each], in_translation[each]) for each in shared]
    in_order = longest_in_order(matches)
    moved = set(matches) - set(in_order)
    moved_blocks = {source[first] for first, _ in moved}
    moved_blocks |= {translation[second] for _, second in moved}

    for stretch in _cut_at(in_order, source, translation, moved_blocks):
        if stretch.is_paired:
            yield stretch
        else:
            headings = _matching_headings(stretch, moved_blocks)
            yield from _cut_at(headings, stretch.source, stretch.translation, moved_blocks)


def _kind(block: Block) -> str:
    run = block.run
    return f"{run.container} {run.element} {run.image is not None}"


def _unique_landmarks(blocks: Sequence[Block]) -> dict[_Landmark, int]:
    """Return the index of each block whose code and link targets no other block has."""
    landmarks = {}
    for index, block in enumerate(blocks):
        copied = set()
        for markup in block.run.markup:
            is_copied = markup.element in ("Code", "CodeBlock", "Link", "Image")
            if is_copied and not markup.identity.startswith("#"):
                copied.add(markup.identity)
        if copied:
            landmarks[index] = (_kind(block), frozenset(copied))
    counts = Counter(landmarks.values())
    return {landmark: index for index, landmark in landmarks.items() if counts[landmark] == 1}


def _matching_headings(stretch: Stretch, moved_blocks: set[Block]) -> list[tuple[int, int]]:
    """Match the headings of a stretch, if both sides have the same outline and none has moved."""
    outlines = []
    for blocks in (stretch.source, stretch.translation):
        if any(block in moved_blocks for block in blocks):
            return []
        outline = {}
        for index, block in enumerate(blocks):
            if block.run.element in HEADINGS:
                outline[index] = _kind(block)
        outlines.append(outline)
    if list(outlines[0].values()) != list(outlines[1].values()):
        return []
    return list(zip(*outlines, strict=True))


def _cut_at(
    matches: list[tuple[int, int]],
    source: Sequence[Block],
    translation: Sequence[Block],
    moved_blocks: set[Block],
) -> Iterator[Stretch]:
    """Yield each match as a stretch of its own, and what lies between the matches."""
    source_start = translation_start = 0
    for source_end, translation_end in [*matches, (len(source), len(translation))]:
        first = source[source_start:source_end]
        second = translation[translation_start:translation_end]
        if first or second:
            has_same_kinds = list(map(_kind, first)) == list(map(_kind, second))
            has_moved = any(block in moved_blocks for block in [*first, *second])
            yield Stretch(first, second, has_same_kinds and not has_moved)
        if source_end < len(source):
            yield Stretch([source[source_end]], [translation[translation_end]], is_paired=True)
        source_start, translation_start = source_end + 1, translation_end + 1
