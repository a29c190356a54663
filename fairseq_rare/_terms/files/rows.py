"""A table as text, whether it came from CSV or from a spreadsheet."""

from __future__ import annotations

from dataclasses import dataclass

MAX_CELLS = 10_000_000


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    """As they were written. At least one holds something."""
    spaced: frozenset[int] = frozenset()
    """The unquoted cells that follow a separator and a space, as the rest of a phrase would."""
    dates: frozenset[int] = frozenset()
    """The cells that a spreadsheet stores as a date or a time."""

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))


@dataclass(frozen=True)
class Table:
    place: str
    """What errors call it: the file, and the sheet if there are several."""
    rows: list[Row]
    sheet: str = ""
