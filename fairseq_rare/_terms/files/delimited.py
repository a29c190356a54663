"""The rows of a CSV or TSV file."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator

from ..._errors import error_at
from ..._files.lines import decode_lines
from .rows import MAX_CELLS, Row, Table

_MAX_ROWS = 2_000_000
_FENCE = re.compile(r"^```\w*$")
"""It comes along with a table that is copied out of Markdown."""
_QUOTED = re.compile(r'(?:^|(?<=[\t;,])) *"(?:[^"]|"")*"(?= *(?:[\t;,]|$))', re.MULTILINE)
# Spreadsheets quote a cell of a TSV file as they do in CSV, and other tools never do. So quotes
# count only around a whole cell, and cannot hide a tab.
_TSV_CELL = re.compile(r'(?:"(?!\n)((?:[^"\t]|"")*)"|([^\t\n]*))([\t\n])')


def read_delimited(data: bytes, name: str, named_tsv: bool) -> Table:
    if b"\n" not in data:  # Excel's "CSV (Macintosh)"
        data = data.replace(b"\r", b"\n")
    if data.count(b"\n") > _MAX_ROWS or max(map(data.count, b"\t;,")) > MAX_CELLS:
        raise error_at(
            name, 1, f"over {_MAX_ROWS:,} lines or {MAX_CELLS:,} cells; keep the terms you need"
        )
    lines = [_FENCE.sub("", line) + "\n" for line in decode_lines(io.BytesIO(data), name)]
    if hint := re.fullmatch(r'"?sep=([^"\w\r\n])"?\n', lines[0] if lines else ""):  # Excel's
        delimiter, lines[0] = hint[1], "\n"
    else:
        delimiter = _delimiter(lines, named_tsv)
    rows = _tab_rows(lines) if delimiter == "\t" else _csv_rows(lines, delimiter, name)
    return Table(name, [row for row in rows if row.filled and not _is_comment(row)])


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and row.filled == 1


def _unquoted(text: str) -> str:
    return _QUOTED.sub('""', text)


def _delimiter(lines: list[str], named_tsv: bool) -> str:
    """The mark that parts the most lines, outside quotes. A tab wins a tie: no term holds one."""
    if named_tsv and any("\t" in line for line in lines):
        return "\t"
    sample = _unquoted("".join([line for line in lines if line.strip()][:200])).split("\n")

    def weight(mark: str) -> tuple[int, bool, int]:
        # Punctuation inside a phrase has a space after it, and a separator seldom has.
        tight = re.compile(f"{mark}(?! )")
        parted = [line for line in sample if mark in line]
        return len(parted), mark == "\t", sum(bool(tight.search(line)) for line in parted)

    best = max("\t;,", key=weight)
    if best != "\t" and weight("\t")[0] and not weight(best)[2]:
        return "\t"
    if weight(best)[0]:
        return best
    return next((mark for line in lines for mark in "\t;," if mark in _unquoted(line)), ",")


def _tab_rows(lines: list[str]) -> Iterator[Row]:
    number, cells = 1, []
    for match in _TSV_CELL.finditer("".join(lines)):
        quoted, plain, end = match.groups()
        cells.append(plain if quoted is None else quoted.replace('""', '"'))
        if end == "\n":
            yield Row(number, cells)
            number, cells = number + 1 + sum(cell.count("\n") for cell in cells), []


def _csv_rows(lines: list[str], delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
    start = 0
    try:
        for cells in reader:
            written = "".join(lines[start : reader.line_num])
            spaced: frozenset[int] = frozenset()
            if f"{delimiter} " in written:
                parts = enumerate(_unquoted(written).split(delimiter))
                spaced = frozenset(k for k, part in parts if k and part[:1] == " " and part.strip())
            yield Row(start + 1, cells, spaced)
            start = reader.line_num
    except csv.Error as error:
        raise error_at(
            name, start + 1, f"{error}; a quote in a cell must be doubled, inside quotes"
        ) from None
