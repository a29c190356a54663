"""A table as text, whether it came from CSV or from a spreadsheet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

MAX_CELLS = 10_000_000


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table. Its sets hold the numbers of columns, counted from 0."""

    line: int
    cells: list[str]
    """The cells are as they were written."""
    spaced: frozenset[int] = frozenset()
    """These unquoted cells follow a separator and a space, as the rest of a phrase would."""
    dates: frozenset[int] = frozenset()
    """A spreadsheet stores these cells as a date or a time."""
    uncalculated: frozenset[int] = frozenset()
    """These cells hold a formula whose value is not stored."""
    merged_with_left: frozenset[int] = frozenset()
    merged_with_above: Mapping[int, str] | None = None
    """This gives the text of each merged cell that reaches down into the row."""

    def cell(self, column: int) -> str:
        """Return the cell's text, which is empty beyond the end of the row."""
        if self.merged_with_above and column in self.merged_with_above:
            return self.merged_with_above[column].strip()
        if column >= len(self.cells):
            return ""
        return self.cells[column].strip()

    @property
    def filled(self) -> int:
        """Count the cells that hold something."""
        return sum(1 for cell in self.cells if cell.strip())

    def has_cells_from(self, column: int) -> bool:
        return any(cell.strip() for cell in self.cells[column:])


@dataclass(frozen=True)
class GlossaryTable:
    place: str
    """Errors call the table by this: its file, and its sheet if there are several."""
    rows: list[Row]
    sheet: str = ""
