"""Notice a row that has other cells than its writer meant."""

from __future__ import annotations

from collections.abc import Sequence

import regex

from ..._errors import RareError, error_at
from ..._text.kinds import script_of
from .concepts import part_of_speech_of
from .layouts import ColumnLayout
from .rows import GlossaryTable, Row

_OTHER_SEPARATOR = regex.compile(r"[\t;，；|=→：]|->|: |\S  +\S| [-–—] |,(?![ 0-9])")
_END_OF_NAME = regex.compile(r"(?i)(inc|ltd|llc|llp|plc|corp|co|jr|sr)\.?|(\p{L}\.){2,}")
"""A name may go on so after a comma: *Acme, Inc.*"""
_FORMULA_ERROR = regex.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL)!)")


def check_row(
    table: GlossaryTable, row: Row, layout: ColumnLayout, term_columns: Sequence[int]
) -> None:
    """Raise an error that names the row, if it cannot be taken as it stands."""
    for column in term_columns:
        follows_term = column in row.spaced and column - 1 in term_columns
        if follows_term and _END_OF_NAME.fullmatch(row.cell(column)):
            raise may_be_one_term(table, row)
        problem = _problem_of_cell(row, column)
        if problem:
            raise error_at(table.place, row.line, problem)
    problem = _problem_of_shape(row, layout, max(term_columns))
    if problem:
        raise error_at(table.place, row.line, problem)


def may_be_one_term(table: GlossaryTable, row: Row) -> RareError:
    return error_at(
        table.place,
        row.line,
        "may be one term with a comma or a semicolon in it; if so put it in quotes, and if not "
        "remove the space after the separator",
    )


def _problem_of_cell(row: Row, column: int) -> str | None:
    cell = row.cell(column)
    if "\n" in cell:
        return "a term holds a line break; look for a stray quote, and give one term a cell"
    if column in row.dates:
        return f"a term is stored as a date or time ({cell}); format the cell as text"
    if column in row.uncalculated:
        return (
            "has a formula with no stored value in place of a term; save the file from a "
            "spreadsheet program, or type the term"
        )
    if cell.startswith("#") and _FORMULA_ERROR.fullmatch(cell):
        return f"has a formula's error, {cell}, in place of a term; mend the cell"
    return None


def _problem_of_shape(row: Row, layout: ColumnLayout, last_term_column: int) -> str | None:
    if row.has_cells_from(layout.width):
        if layout.header:
            return "has more cells than the header; quote a term that holds the separator"
        width = "four" if layout.languages else "two"
        return (
            f"has more than {width} cells; quote a term that holds the separator, or name the "
            "columns in a first row (source, target)"
        )
    following = last_term_column + 1
    is_spaced_alone = min(row.spaced, default=None) == following
    is_spaced_alone = is_spaced_alone and not part_of_speech_of(row.cell(following))
    if is_spaced_alone and last_term_column > 0 and not layout.languages:
        return (
            f"{row.cell(following)!r} may be the rest of {row.cell(last_term_column)!r}; quote "
            "the term, or remove the space after the separator"
        )
    if len(row.cells) == 1 and _holds_two_terms(row.cell(0)):
        return (
            f"{row.cell(0)[:60]!r} is one cell; part the term from its translation as the other "
            "rows do, by a tab or a comma, or write a term to copy in both columns"
        )
    return None


def _holds_two_terms(cell: str) -> bool:
    words = cell.split()
    if "://" in cell and len(words) == 1:
        return False
    if _OTHER_SEPARATOR.search(cell):
        return True
    scripts = [script for script in map(script_of, words) if script]
    return bool(scripts) and scripts[0] != scripts[-1]
