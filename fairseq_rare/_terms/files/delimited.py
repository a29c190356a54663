"""Read the rows of a CSV or TSV file."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import webencodings

from ..._errors import error_at
from ..._files.lines import decode_lines
from .rows import MAX_CELLS, GlossaryTable, Row

MAX_ROWS = 2_000_000
SAMPLED_LINES = 200
"""The separator is chosen by this many lines at the start of the file."""

_SEPARATORS = "\t;,"
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=([^"\w\r\n])"?\n')
_MARKDOWN_FENCE = re.compile(r"^```\w*$")
"""This comes along with a table that is copied out of Markdown."""
_QUOTED_CELL = re.compile(r'(?:^|(?<=[\t;,])) *"(?:[^"]|"")*"(?= *(?:[\t;,]|$))', re.MULTILINE)
# Spreadsheets quote a cell of a TSV file as they do in CSV, and other tools never do. So quotes
# count only around a whole cell, and cannot hide a tab.
_TSV_CELL = re.compile(r'(?:"(?!\n)((?:[^"\t]|"")*)"|([^\t\n]*))([\t\n])')


class _Evidence(NamedTuple):
    """The signs that a mark is the separator, the weightiest first."""

    lines: int
    is_tab: bool
    """A tab wins a tie, since no term holds one."""
    lines_without_space: int
    """Punctuation inside a phrase has a space after it, and a separator seldom has."""


def read_delimited(data: bytes, name: str, named_tsv: bool) -> GlossaryTable:
    lines = _lines(data, name)
    declared = _EXCEL_SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    if declared:
        separator = declared[1]
        lines[0] = "\n"
    else:
        separator = _guess_separator(lines, named_tsv)
    rows = _tab_rows(lines) if separator == "\t" else _csv_rows(lines, separator, name)
    return GlossaryTable(name, [row for row in rows if row.filled and not _is_comment(row)])


def _lines(data: bytes, name: str) -> list[str]:
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        raise error_at(
            name,
            error.object.count(b"\n", 0, error.start) + 1,
            f"is not {error.encoding.upper()}; save the file as UTF-8 text (a compressed file's "
            "name must end in .gz, .xz or .bz2)",
        ) from None
    if "\n" not in text:  # Excel's "CSV (Macintosh)" ends its lines so.
        text = text.replace("\r", "\n")
    if text.count("\n") > MAX_ROWS or max(map(text.count, _SEPARATORS)) > MAX_CELLS:
        raise error_at(
            name, 1, f"over {MAX_ROWS:,} lines or {MAX_CELLS:,} cells; keep the terms you need"
        )
    lines = decode_lines(io.BytesIO(text.encode()), name)
    return [_MARKDOWN_FENCE.sub("", line) + "\n" for line in lines]


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and row.filled == 1


def _without_quoted_cells(text: str) -> str:
    return _QUOTED_CELL.sub('""', text)


def _guess_separator(lines: list[str], named_tsv: bool) -> str:
    """Choose the mark that parts the most lines, outside quotes."""
    if named_tsv and any("\t" in line for line in lines):
        return "\t"
    first_lines = islice((line for line in lines if line.strip()), SAMPLED_LINES)
    sample = _without_quoted_cells("".join(first_lines)).split("\n")
    evidence = {mark: _evidence_for(mark, sample) for mark in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda mark: evidence[mark])
    if evidence["\t"].lines and not evidence[best].lines_without_space:
        return "\t"
    if evidence[best].lines:
        return best
    for line in lines:
        for mark in _SEPARATORS:
            if mark in _without_quoted_cells(line):
                return mark
    return ","


def _evidence_for(mark: str, lines: list[str]) -> _Evidence:
    parted = [line for line in lines if mark in line]
    without_space = [line for line in parted if re.search(f"{mark}(?! )", line)]
    return _Evidence(len(parted), mark == "\t", len(without_space))


def _tab_rows(lines: list[str]) -> Iterator[Row]:
    line_number = 1
    cells: list[str] = []
    for match in _TSV_CELL.finditer("".join(lines)):
        quoted, plain, end = match.groups()
        cells.append(plain if quoted is None else quoted.replace('""', '"'))
        if end == "\n":
            yield Row(line_number, cells)
            line_number += 1 + sum(cell.count("\n") for cell in cells)
            cells = []


def _csv_rows(lines: list[str], separator: str, name: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    lines_read = 0
    try:
        for cells in reader:
            written = "".join(lines[lines_read : reader.line_num])
            yield Row(lines_read + 1, cells, _spaced_columns(written, separator))
            lines_read = reader.line_num
    except csv.Error as error:
        raise error_at(
            name, lines_read + 1, f"{error}; a quote in a cell must be doubled, inside quotes"
        ) from None


def _spaced_columns(written: str, separator: str) -> frozenset[int]:
    if f"{separator} " not in written:
        return frozenset()
    columns = set()
    for column, cell in enumerate(_without_quoted_cells(written).split(separator)):
        if column > 0 and cell.startswith(" ") and cell.strip():
            columns.add(column)
    return frozenset(columns)
