"""Word links as aligners write them: Pharaoh's `i-j`, and GIZA++'s A3."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..._errors import RareError, error_at
from ..._files.lines import read_lines, unequal_lengths
from ..resources.corpus import Array, Link, Ragged, RaggedBuilder, Text

_PHARAOH = re.compile(r"([0-9]{1,6})[-p]([0-9]{1,6})")
_A3_HEADER = "# Sentence pair ("
_A3_WORD = re.compile(r"(\S+) \(\{((?: [0-9]{1,6})*) \}\)")


def read_links(path: Path, source: Text, target: Text) -> Ragged:
    """The links of every pair of the bitext, checked against its sentences."""
    lines = read_lines(path)
    first = list(itertools.islice(lines, 1))
    a3 = bool(first) and first[0].startswith(_A3_HEADER)
    lines = itertools.chain(first, lines)
    builder = RaggedBuilder()
    for row in _a3(lines, path, source, target) if a3 else _pharaoh(lines, path):
        builder.add_links(sorted(set(row)))
    links = builder.build()
    if len(links) > len(source) and not links.lengths[len(source) :].any():
        links = Ragged(links.values, links.offsets[: len(source) + 1])  # empty lines at the end
    if len(links) != len(source):
        raise unequal_lengths(path, len(links), "the training text", len(source))
    _check_range(links, path, source, target)
    return links


def _pharaoh(lines: Iterable[str], path: Path) -> Iterator[list[Link]]:
    for number, line in enumerate(lines, 1):
        links = []
        for item in line.split():
            match = _PHARAOH.fullmatch(item)
            if match is None:
                raise error_at(
                    path,
                    number,
                    f"{item[:30]!r} is not a link; write SOURCE-TARGET, as in `0-0 1-2`",
                )
            links.append((int(match[1]), int(match[2])))
        yield links


def _a3(lines: Iterator[str], path: Path, source: Text, target: Text) -> Iterator[list[Link]]:
    """A header, one sentence, and the other with its links; either side may be the source."""
    directions = {False, True}
    for row, (header, plain, linked) in enumerate(
        itertools.zip_longest(*[lines] * 3, fillvalue="")
    ):
        if not (header + plain + linked).strip():
            continue
        if not header.startswith(f"{_A3_HEADER}{row + 1})") or row >= len(source):
            raise error_at(
                path,
                3 * row + 1,
                f"is not the header of training pair {row + 1}; give one A3 file with every pair "
                "in order",
            )
        entries = _A3_WORD.findall(linked)[1:]  # the first is NULL
        sentences = ([word for word, _ in entries], plain.split())
        fits = {False: (source[row], target[row]), True: (target[row], source[row])}
        directions = {swapped for swapped in directions if fits[swapped] == sentences}
        if not directions:
            raise error_at(
                path,
                3 * row + 2,
                "these are not the words of the training pair; align the same tokenisation",
            )
        links = [(i, int(j) - 1) for i, (_, js) in enumerate(entries) for j in js.split()]
        yield links if False in directions else [(j, i) for i, j in links]


def _check_range(links: Ragged, path: Path, source: Text, target: Text) -> None:
    rows = np.repeat(np.arange(len(links), dtype=np.int32), links.lengths // 2)
    first, second = links.values[::2], links.values[1::2]
    sources, targets = source.sentences.lengths[rows], target.sentences.lengths[rows]

    def outside(i: Array, j: Array) -> Array:
        return (i < 0) | (j < 0) | (i >= sources) | (j >= targets)

    bad = np.flatnonzero(outside(first, second))
    if not len(bad):
        return
    if not outside(second, first).any():
        cause = "the links are swapped; write the source position first"
    elif not outside(first - 1, second - 1).any():
        cause = "the links count from 1; make them count from 0"
    elif not outside(second - 1, first - 1).any():
        cause = "the links are swapped and count from 1; write the source first, from 0"
    else:
        cause = (
            "the links were made on another tokenisation; align these very tokens (no-break and "
            "ideographic spaces part tokens here)"
        )
    k = bad[0]
    raise RareError(
        f"{path}, line {rows[k] + 1}: link {first[k]}-{second[k]} is past the end of a pair of "
        f"{sources[k]} and {targets[k]} words: {cause}"
    )
