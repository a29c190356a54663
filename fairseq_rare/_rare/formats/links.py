"""Word links as aligners write them: Pharaoh's `i-j`, and GIZA++'s A3."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..._errors import RareError, error_at
from ..._files.lines import read_lines, unequal_lengths
from ..resources.corpus import Array, Link, Ragged, RaggedBuilder, Text

_PHARAOH = re.compile(r"([0-9]{1,6})[-p]([0-9]{1,6})")
_A3_HEADER = "# Sentence pair ("
_A3_WORD = re.compile(r"(\S+) \(\{((?: [0-9]{1,6})*) \}\)")


@dataclass(frozen=True)
class _Mistake:
    """A way in which a whole file of links can be written wrongly."""

    swapped: bool
    first_position: int
    cause: str


_MISTAKES = (
    _Mistake(True, 0, "the links are swapped; write the source position first"),
    _Mistake(False, 1, "the links count from 1; make them count from 0"),
    _Mistake(True, 1, "the links are swapped and count from 1; write the source first, from 0"),
)
_OTHER_TOKENS = (
    "the links were made on another tokenisation; align these very tokens (no-break and "
    "ideographic spaces part tokens here)"
)


def read_links(path: Path, source: Text, target: Text) -> Iterator[Ragged]:
    """Yield the links of the bitext, in the blocks of `source.sentences.blocks()`.

    They are checked against the sentences. It takes the whole file to tell why links do not fit,
    so that error comes after the last block.
    """
    rows = _rows_of_links(path, source, target)
    check = _RangeCheck(path)
    for place, sources in source.sentences.blocks():
        builder = RaggedBuilder()
        for row in itertools.islice(rows, len(sources)):
            builder.add_links(sorted(set(row)))
        links = builder.build()
        if len(links) < len(sources):
            raise unequal_lengths(path, place.start + len(links), "the training text", len(source))
        targets = target.sentences.part(place.start, place.stop)
        check.add(links, place.start, sources.lengths, targets.lengths)
        yield links
    # Empty lines at the end do no harm.
    further_lines = [bool(row) for row in rows]
    if any(further_lines):
        count = len(source) + len(further_lines)
        raise unequal_lengths(path, count, "the training text", len(source))
    check.finish()


def _rows_of_links(path: Path, source: Text, target: Text) -> Iterator[list[Link]]:
    lines = read_lines(path)
    first = next(lines, None)
    if first is None:
        return iter(())
    lines = itertools.chain([first], lines)
    if first.startswith(_A3_HEADER):
        return _read_a3(lines, path, source, target)
    return _read_pharaoh(lines, path)


def _read_pharaoh(lines: Iterable[str], path: Path) -> Iterator[list[Link]]:
    for number, line in enumerate(lines, 1):
        links = []
        for item in line.split():
            match = _PHARAOH.fullmatch(item)
            if match is None:
                message = f"{item[:30]!r} is not a link; write SOURCE-TARGET, as in `0-0 1-2`"
                raise error_at(path, number, message)
            links.append((int(match[1]), int(match[2])))
        yield links


def _read_a3(lines: Iterator[str], path: Path, source: Text, target: Text) -> Iterator[list[Link]]:
    """Each pair is a header, one sentence, and the other with its links.

    Either side may be the one with the links, but it is the same side all through the file.
    """
    source_has_links = target_has_links = True
    triples = itertools.zip_longest(lines, lines, lines, fillvalue="")
    for row, (header, plain, linked) in enumerate(triples):
        if not (header + plain + linked).strip():
            continue
        if not header.startswith(f"{_A3_HEADER}{row + 1})") or row >= len(source):
            raise error_at(
                path,
                3 * row + 1,
                f"is not the header of training pair {row + 1}; give one A3 file with every pair "
                "in order",
            )
        entries = _A3_WORD.findall(linked)[1:]  # The first entry is NULL.
        sentences = ([word for word, _ in entries], plain.split())
        source_has_links = source_has_links and sentences == (source[row], target[row])
        target_has_links = target_has_links and sentences == (target[row], source[row])
        if not (source_has_links or target_has_links):
            message = "these are not the words of the training pair; align the same tokenisation"
            raise error_at(path, 3 * row + 2, message)
        links = []
        for i, (_, positions) in enumerate(entries):
            for position in positions.split():
                j = int(position) - 1
                links.append((i, j) if source_has_links else (j, i))
        yield links


class _RangeCheck:
    """Finds the first link that lies outside its pair, and the mistake that explains them all."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._first_bad_link: str | None = None
        self._possible_mistakes = list(_MISTAKES)

    def add(
        self, links: Ragged, first_row: int, source_lengths: Array, target_lengths: Array
    ) -> None:
        rows = np.repeat(np.arange(len(links)), links.lengths // 2)
        pairs = links.values.reshape(-1, 2)
        lengths = np.stack([source_lengths[rows], target_lengths[rows]], axis=1)

        def outside(positions: Array) -> Array:
            return np.flatnonzero(((positions < 0) | (positions >= lengths)).any(axis=1))

        for mistake in list(self._possible_mistakes):
            meant = pairs[:, ::-1] if mistake.swapped else pairs
            if len(outside(meant - mistake.first_position)):
                self._possible_mistakes.remove(mistake)
        bad = outside(pairs)
        if len(bad) and self._first_bad_link is None:
            i, j = pairs[bad[0]]
            source_length, target_length = lengths[bad[0]]
            self._first_bad_link = (
                f"line {first_row + rows[bad[0]] + 1}: link {i}-{j} is past the end of a pair of "
                f"{source_length} and {target_length} words"
            )

    def finish(self) -> None:
        if self._first_bad_link is None:
            return
        cause = _OTHER_TOKENS
        if self._possible_mistakes:
            cause = self._possible_mistakes[0].cause
        raise RareError(f"{self._path}, {self._first_bad_link}: {cause}")
