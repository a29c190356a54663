"""Read a memory from CSV, TSV or a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import webencodings

from ..._errors import NoPairsError, RareError, error_at
from ..._files.lines import plain_suffix, read_blocks
from ..._languages.pair import Languages
from ..._memory.pairs import MemoryPair
from ..._terms.files.delimited import read_delimited
from ..._terms.files.headers import MAX_WIDE_TITLES, SEARCHED_ROWS, layout_from_header
from ..._terms.files.language_names import LanguagePair
from ..._terms.files.layouts import ColumnLayout, OtherLanguagesError
from ..._terms.files.rows import GlossaryTable, Row
from ..._terms.files.selection import rows_of_pair, rows_of_target
from ..._terms.files.spreadsheets import read_sheets
from ..formats import format_shown_by, starts_as_data
from .language_check import checked_by_words

MAX_BYTES = 500_000_000
"""A table is read whole, so neither it nor what it unpacks to may be larger than this."""
SAMPLED_CHARACTERS = 1_000_000
"""This much of a file's start shows whether its cells are quoted."""

_ZIP_START = b"PK\x03\x04"
_OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
_OTHER_SUFFIXES = ".toml .mo .tbx .html .sdltm".split()
_FORMATS = "give TMX, PO, XLIFF, JSON, Android's XML, CSV, TSV, .xlsx, .ods or parallel text"
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]|"")*)"(?![^\t\r\n])')
_NEEDS_QUOTES = re.compile(r'["\t\n,;]')
_YES = ("true", "yes", "1", "x")
_NO_TRANSLATION = re.compile(r"(?i)#?n/a|n\.a\.|tbd|(?-i:TODO)|#(?:ref|value|name)[!?]|[-–—?]+")
"""People and spreadsheets write these where a translation is still to come."""
_UNFINISHED = re.compile(
    r"(?i)draft|reject|fuzzy|needs?[ _-]|untranslated|machine|obsolete|deprecated|in progress"
    r"|(?:todo|new|mt)$"
)


@dataclass(frozen=True)
class _Sheet:
    """A table whose rows are read only once, since there may be millions."""

    place: str
    rows: Iterable[Row]


def read_table(path: Path, languages: Languages) -> Iterator[MemoryPair]:
    """Yield the pairs of each sheet that is for these languages."""
    sheets = _read_sheets(path)
    refusals = []
    has_pairs = False
    for sheet in sheets:
        try:
            for pair in _pairs_of(sheet, languages):
                has_pairs = True
                yield pair
        except (_NoMemoryError, NoPairsError) as refusal:
            refusals.append(refusal)
    if refusals and not has_pairs:
        raise refusals[0]


class _NoMemoryError(RareError):
    """A sheet is no memory, though another sheet of its file may be."""


def _read_sheets(path: Path) -> list[_Sheet]:
    name, suffix = str(path), plain_suffix(path)
    data = _read_bytes(path)
    if data.startswith(_ZIP_START):
        return [_Sheet(table.place, table.rows) for table in read_sheets(data, name, MAX_BYTES)]
    if data.startswith(_OLD_OFFICE_START):
        raise RareError(f"{path}: is an .xls file or has a password; save it as a plain .xlsx")
    if suffix in _OTHER_SUFFIXES:
        raise RareError(f"{path}: is not named as a memory; {_FORMATS}")
    text = _decoded(data, path)
    start = text[:SAMPLED_CHARACTERS]
    if starts_as_data(start) or format_shown_by(start):
        raise RareError(f"{path}: is no table, and is not named as another memory; {_FORMATS}")
    if _is_unquoted_tsv(start, suffix):
        return [_Sheet(name, _unquoted_rows(text))]
    if suffix != ".csv" and "\t" not in start and start.strip():
        raise RareError(
            f"{path}: has no tab between a text and its translation; end its name in .csv if it "
            "is CSV, or in its language's code if it is one side of a parallel text"
        )
    return [_Sheet(name, read_delimited(data, name, named_tsv=suffix != ".csv").rows)]


def _read_bytes(path: Path) -> bytes:
    data = bytearray()
    for block in read_blocks(path):
        data += block
        if len(data) > MAX_BYTES:
            raise RareError(
                f"{path}: a table may hold {MAX_BYTES // 1_000_000} MB; give a larger memory as "
                "TMX or as parallel text"
            )
    return bytes(data)


def _decoded(data: bytes, path: Path) -> str:
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise error_at(path, line, f"is not {error.encoding.upper()}; save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise error_at(path, line, "holds a NUL byte, as UTF-16 does; save it as UTF-8")
    return text


def _is_unquoted_tsv(start: str, suffix: str) -> bool:
    """Tell whether tabs part the cells, and quotation marks are part of the texts.

    A spreadsheet quotes each cell that holds a quotation mark, and a program's export quotes none.
    """
    if len(start) == SAMPLED_CHARACTERS:
        start = start.rpartition("\n")[0]
    lines = [line for line in start.splitlines() if line.strip()]
    with_tab = sum("\t" in line for line in lines)
    if not with_tab or start.startswith("sep=") or (suffix == ".csv" and with_tab < len(lines) / 2):
        return False
    outside_quotes = _QUOTED_CELL.sub("", start)
    if '"' in outside_quotes:
        return True
    are_all_quoted = not outside_quotes.strip()
    return not (are_all_quoted or any(map(_NEEDS_QUOTES.search, _QUOTED_CELL.findall(start))))


def _unquoted_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line[1].strip():
            yield Row(number, line[1].lstrip("\ufeff").split("\t"))


def _pairs_of(sheet: _Sheet, languages: Languages) -> Iterator[MemoryPair]:
    pair = LanguagePair(languages.source, languages.target)
    rest = iter(sheet.rows)
    top = GlossaryTable(sheet.place, list(islice(rest, SEARCHED_ROWS)))
    layout = _layout_of(top, pair)
    rows: Iterable[Row] = chain(top.rows, rest)
    header = layout.header
    if header:
        rows = (row for row in rows if row.line > header.line and row.cells != header.cells)
    if layout.languages:
        rows, layout = rows_of_pair(top, list(rows), layout, pair)
    elif layout.target_language is not None:
        rows = rows_of_target(top, list(rows), layout.target_language, pair)
    pairs = _pairs_in_rows(rows, layout, sheet.place)
    if layout.names_languages:
        return pairs
    remedy = f"if that is not so, or to use it all the same, put {pair.source} and {pair.target} "
    remedy += "above their columns in a first row"
    return checked_by_words(pairs, sheet.place, languages, remedy)


def _layout_of(top: GlossaryTable, pair: LanguagePair) -> ColumnLayout:
    """Read the header, if there is one. Further down, a row such as `To, An` is a message."""
    wide_rows = [row for row in top.rows if row.filled > 1][: MAX_WIDE_TITLES + 1]
    if top.rows and not wide_rows and all(len(row.cells) == 1 for row in top.rows):
        raise _NoMemoryError(
            f"{top.place}: has only one column; put each text in the first, and its translation "
            "in the second"
        )
    try:
        return layout_from_header(GlossaryTable(top.place, wide_rows), pair) or ColumnLayout()
    except OtherLanguagesError as refusal:
        raise NoPairsError(str(refusal).replace("a glossary", "a memory")) from None


def _pairs_in_rows(rows: Iterable[Row], layout: ColumnLayout, place: str) -> Iterator[MemoryPair]:
    # Weblate's CSV has these two columns.
    fuzzy_column, context_column = _column_named("fuzzy", layout), _column_named("context", layout)
    source_column, target_column = layout.sources[0], layout.targets[0]
    for row in rows:
        if row.has_cells_from(layout.width):
            raise error_at(
                place,
                row.line,
                f"has more than {layout.width} cells; quote a text that holds the separator, or "
                "name each column in a first row, with the languages above theirs",
            )
        if fuzzy_column is not None and row.cell(fuzzy_column).lower() in _YES:
            continue
        if row.dates & {source_column, target_column}:
            continue  # The spreadsheet has changed the text.
        context = "" if context_column is None else row.cell(context_column)
        texts = row.cell(source_column), row.cell(target_column)
        statuses = [row.cell(column) for column in layout.status_columns.get(target_column, ())]
        if any(map(_UNFINISHED.match, statuses)):
            continue
        if _NO_TRANSLATION.fullmatch(texts[1]) and not _NO_TRANSLATION.fullmatch(texts[0]):
            continue
        if all(texts):
            yield MemoryPair(*texts, f"{place}:{row.line}", context)


def _column_named(name: str, layout: ColumnLayout) -> int | None:
    """Find a column of Weblate's. In another table, `context` is more likely a note."""
    headings = [cell.strip().lower() for cell in layout.header.cells] if layout.header else []
    if "fuzzy" in headings and name in headings:
        return headings.index(name)
    return None
