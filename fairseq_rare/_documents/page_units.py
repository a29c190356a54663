"""Cut a translated page into the units by which a person's edits are merged.

A unit is a line, with the blank lines before it. The lines of a wrapped paragraph are one unit.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .ledger import UnitDigests, digest
from .source import LINE_END, Source

_LINE = re.compile(r"[^\r\n]+")
_WRAP = re.compile(r"\n[ \t>]*")


@dataclass(frozen=True)
class CutPage:
    source: Source
    units: list[PageUnit]


@dataclass(frozen=True)
class PageUnit:
    parts: tuple[str, ...]
    """Markup and texts take turns, as in `| `, `Red`, ` | `, `Stop`, ` |`. Markup may be empty."""

    @cached_property
    def digests(self) -> tuple[str, ...]:
        """Return a digest for each part. That of a text does not depend on how it is wrapped."""
        digests = []
        for index, part in enumerate(self.parts):
            digests.append(digest(_WRAP.sub(" ", part) if is_text(index) else part))
        return tuple(digests)

    @property
    def text(self) -> str:
        return "".join(self.parts)


def is_text(index: int) -> bool:
    return index % 2 == 1


def texts_of(parts: Sequence[str]) -> tuple[str, ...]:
    return tuple(parts[1::2])


def cut_page(source: Source, passages: Iterable[tuple[int, int]]) -> CutPage:
    """`passages` are the ranges of the page's texts. A line that has none is one text itself."""
    text = source.text
    units = []
    # The page is read as if it began with a blank line, so that its first unit is like any other.
    before = "\n"
    position = 0
    for ranges, end_of_line in _ranges_by_unit(text, passages):
        parts = []
        for start, end in ranges:
            parts += [before + text[position:start], text[start:end]]
            before, position = "", end
        line_end = LINE_END.match(text, end_of_line)
        parts.append(text[position:end_of_line] + "\n")
        position = line_end.end() if line_end else end_of_line
        units.append(PageUnit(tuple(LINE_END.sub("\n", part) for part in parts)))
    return CutPage(source, units)


def _ranges_by_unit(
    text: str, passages: Iterable[tuple[int, int]]
) -> Iterator[tuple[list[tuple[int, int]], int]]:
    """Yield the ranges of each unit's texts, and the place where its last line ends."""
    waiting = sorted(passages, key=lambda passage: (-passage[0], passage[1]))
    ranges: list[tuple[int, int]] = []
    for line in _LINE.finditer(text):
        while waiting and waiting[-1][0] < line.end():
            start, end = waiting.pop()
            # A passage inside another, such as an alt text, counts as a part of that.
            if not ranges or start >= ranges[-1][1]:
                ranges.append((start, end))
        if ranges and ranges[-1][1] > line.end():
            continue
        if ranges or line[0].strip():
            yield ranges or [line.span()], line.end()
        ranges = []


def page_text(units: Iterable[str], like: Source) -> str:
    """Join the texts of units, with the line ends of another page, and with its ending."""
    text = "".join(units).removeprefix("\n").removesuffix("\n").replace("\n", like.newline)
    ending = LINE_END.search(like.text, len(like.text.rstrip()))
    return text + (like.text[ending.start() :] if ending else "")


def digests_of(page: CutPage, lines: Sequence[str]) -> list[UnitDigests]:
    """Return what a ledger stores of a page. `lines` are the digests of all its lines."""
    stored = []
    start, end = 0, -1  # The blank line before the first unit is not in the file.
    for unit in page.units:
        end = len(lines) if unit is page.units[-1] else end + unit.text.count("\n")
        stored.append(UnitDigests(tuple(lines[start:end]), unit.digests))
        start = end
    return stored


def parts_of_lines(lines: Iterable[str]) -> list[tuple[str, ...]]:
    """Return the digests that a page with no passages has, given those of its lines."""
    units: list[tuple[str, ...]] = []
    before = "\n"
    for line in lines:
        if line == digest(""):
            before += "\n"
        else:
            units.append((digest(before), line, digest("\n")))
            before = ""
    return units
