"""Read the visible sheets of an .xlsx or .ods file."""

from __future__ import annotations

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._errors import RareError
from .rows import MAX_CELLS, GlossaryTable, Row
from .workbook_archive import UNCALCULATED, MergedRange, unpack_workbook


def read_sheets(data: bytes, name: str, max_bytes: int) -> list[GlossaryTable]:
    """Return a table for each sheet. The archive may unpack to `max_bytes` at most."""
    from lxml.etree import XMLSyntaxError
    from python_calamine import CalamineError

    archive_errors = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
    try:
        return _read_sheets(data, name, max_bytes)
    except (CalamineError, XMLSyntaxError, *archive_errors) as error:
        reason = " ".join(str(error).split())[:100]
        raise RareError(
            f"{name}: is not a whole .xlsx or .ods file ({reason}); save it again as one"
        ) from None


def _read_sheets(data: bytes, name: str, max_bytes: int) -> list[GlossaryTable]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    unpacked = unpack_workbook(data, name, max_bytes)
    tables = []
    with CalamineWorkbook.from_filelike(unpacked.archive) as book:
        titles = []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                titles.append(about.name)
        for title in titles:
            sheet = book.get_sheet_by_name(title)
            place = f"{name}, sheet {title!r}" if len(titles) > 1 else name
            merged = unpacked.merged_ranges.get(title) or _merged_ranges(sheet)
            rows = _with_merged_cells(list(_rows(sheet)), merged, sheet.start, place)
            tables.append(GlossaryTable(place, [row for row in rows if row.filled], title))
    return tables


def _merged_ranges(sheet: Any) -> list[MergedRange]:
    """Ask calamine, which knows them for an .xlsx file only."""
    ranges = []
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        ranges.append(MergedRange(range(top, bottom + 1), range(left, right + 1)))
    return ranges


def _rows(sheet: Any) -> Iterator[Row]:
    """Yield every row of the area that holds values, be it empty or not."""
    first_line = sheet.start[0] + 1 if sheet.start else 1
    for line, values in enumerate(sheet.to_python(), first_line):
        cells = []
        dates = set()
        uncalculated = set()
        for column, value in enumerate(values):
            if value == UNCALCULATED:
                uncalculated.add(column)
                value = ""
            elif not isinstance(value, str | int | float):
                dates.add(column)
            cells.append(_text(value))
        yield Row(line, cells, dates=frozenset(dates), uncalculated=frozenset(uncalculated))


def _with_merged_cells(
    rows: list[Row], merged: Sequence[MergedRange], start: tuple[int, int] | None, place: str
) -> list[Row]:
    """Note in each row which of its cells are merged. `start` is the first row and column."""
    if start is None:
        return rows
    from_above: dict[int, dict[int, str]] = defaultdict(dict)
    from_left: dict[int, set[int]] = defaultdict(set)
    cells = 0
    for each in merged:
        top = each.rows.start - start[0]
        left = each.columns.start - start[1]
        if not 0 <= top < len(rows) or left < 0:
            continue
        indexes = range(top, min(top + len(each.rows), len(rows)))
        cells += len(indexes) + len(each.columns)
        if cells > MAX_CELLS:
            raise RareError(f"{place}: merges over {MAX_CELLS:,} cells; copy the terms out of it")
        from_left[top].update(range(left + 1, left + len(each.columns)))
        for index in indexes[1:]:
            from_above[index][left] = rows[top].cell(left)
    for index in {*from_above, *from_left}:
        rows[index] = replace(
            rows[index],
            merged_with_left=frozenset(from_left[index]),
            merged_with_above=from_above[index],
        )
    return rows


def _text(value: object) -> str:
    """Write a value as a spreadsheet shows a cell that has no format: 404, not 404.0."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value)
