"""Notice a row that has other cells than its writer meant."""

from __future__ import annotations

from collections.abc import Sequence

import regex

from ..._errors import RareError, error_at
from ..._text.kinds import script_of
from .layouts import Layout
from .rows import Row, Table

_OTHER_SEPARATOR = regex.compile(r"[\t;，；|=→：]|->|: |\S  +\S| [-–—] |,(?![ 0-9])")
_AFTER_A_NAME = regex.compile(r"(?i)(inc|ltd|llc|llp|plc|corp|co|jr|sr)\.?|(\p{L}\.){2,}")
_FORMULA_ERROR = regex.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL)!)")


def check_row(table: Table, row: Row, layout: Layout, columns: Sequence[int], width: int) -> None:
    """`columns` are those that hold terms, and `width` is the most cells that a row may have."""
    problem = None
    last = max(columns)
    if any(map(str.strip, row.cells[width:])):
        problem = (
            "has more cells than the header; quote a term that holds the separator"
            if layout.header
            else f"has more than {'four' if layout.languages else 'two'} cells; quote a term that "
            "holds the separator, or name the columns in a first row (source, target)"
        )
    elif last + 1 in row.spaced and last and last not in row.spaced and not layout.languages:
        problem = (
            f"{row.cell(last + 1)!r} may be the rest of {row.cell(last)!r}; quote the term, or "
            "remove the space after the separator"
        )
    elif len(row.cells) == 1 and _holds_two_terms(row.cell(0)):
        problem = (
            f"{row.cell(0)[:60]!r} is one cell; part the term from its translation as the other "
            "rows do, by a tab or a comma, or write a term to copy in both columns"
        )
    for column in columns:
        cell = row.cell(column)
        if column in row.spaced and column - 1 in columns and _AFTER_A_NAME.fullmatch(cell):
            raise may_be_one_term(table, row)
        if "\n" in cell:
            problem = "a term holds a line break; look for a stray quote, and give one term a cell"
        elif column in row.dates:
            problem = f"a term is stored as a date or time ({cell}); format the cell as text"
        elif cell.startswith("#") and _FORMULA_ERROR.fullmatch(cell):
            problem = f"has a formula's error, {cell}, in place of a term; mend the cell"
    if problem:
        raise error_at(table.place, row.line, problem)


def _holds_two_terms(cell: str) -> bool:
    if "://" in cell and len(cell.split()) == 1:
        return False
    scripts = [script for script in map(script_of, cell.split()) if script]
    return bool(_OTHER_SEPARATOR.search(cell)) or scripts[:1] != scripts[-1:]


def may_be_one_term(table: Table, row: Row) -> RareError:
    return error_at(
        table.place,
        row.line,
        "may be one term with a comma or a semicolon in it; if so put it in quotes, and if not "
        "remove the space after the separator",
    )
