"""Read the concepts in a table's rows. A cell is one term, and is never split."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..._errors import RareError, error_at
from .concepts import Concept, RatedTarget, Status, clean, part_of_speech_of, status_of
from .headers import layout_from_header, layout_without_header
from .language_names import LanguagePair
from .layouts import ColumnLayout, OtherLanguagesError
from .row_checks import check_row
from .rows import GlossaryTable, Row
from .selection import rows_of_pair, rows_of_target, sheet_languages

logger = logging.getLogger(__name__)

_DASHES = {"-", "--", "–", "—"}
_BLANKS = {"n/a", "n.a.", "tbd", "?", *_DASHES}
"""People write these in a cell for which they have no term."""
_YES = {"true", "yes", "y", "x", "1", "dnt", "✓", "✔"}
_NO = {"false", "no", "n", "0", "", "n/a", *_DASHES}


@dataclass
class _Sheets:
    """A file's tables, sorted by what their headers say."""

    with_header: list[tuple[GlossaryTable, ColumnLayout]] = field(default_factory=list)
    without_header: list[GlossaryTable] = field(default_factory=list)
    refusals: list[RareError] = field(default_factory=list)
    """There is one for each table that is for other languages."""


def table_concepts(tables: Sequence[GlossaryTable], pair: LanguagePair) -> Iterator[Concept]:
    """Yield the concepts of those tables of one file that are for this pair."""
    tables = [table for table in tables if table.rows]
    languages = sheet_languages(tables, pair)
    sheets = _sort_sheets(tables, languages, pair)
    chosen = sheets.with_header
    if not chosen:
        only = _only_table(sheets, languages)
        chosen = [(only, layout_without_header(only, pair))] if only else []
    for table in sheets.without_header:
        if not any(table is used for used, _ in chosen):
            logger.warning("%s: has no header that names its columns, so is left out", table.place)
    for table, layout in chosen:
        yield from _concepts_of(table, layout, pair)


def _sort_sheets(
    tables: Sequence[GlossaryTable], languages: dict[str, list[str]], pair: LanguagePair
) -> _Sheets:
    sheets = _Sheets()
    for table in tables:
        try:
            layout = layout_from_header(table, pair)
        except OtherLanguagesError as refusal:
            sheets.refusals.append(refusal)
            continue
        is_named_for_other = not all(map(pair.has, languages[table.sheet]))
        if is_named_for_other and len(tables) > 1 and not (layout and layout.names_languages):
            sheets.refusals.append(pair.missing(table.place, [table.sheet]))
        elif layout:
            sheets.with_header.append((table, layout))
        else:
            sheets.without_header.append(table)
    return sheets


def _only_table(sheets: _Sheets, languages: dict[str, list[str]]) -> GlossaryTable | None:
    """Where no table has a header for the pair, return the one that can hold its terms."""
    wide = [table for table in sheets.without_header if any(row.filled > 1 for row in table.rows)]
    are_named_for_pair = bool(wide) and all(languages[table.sheet] for table in wide)
    if sheets.refusals and not are_named_for_pair:
        raise sheets.refusals[0]
    possible = wide or sheets.without_header
    if len(possible) > 1:
        raise RareError(
            f"{possible[1].place}: is one of several sheets with no header; put the row "
            "source, target above the terms on each sheet that has them"
        )
    return possible[0] if possible else None


def _concepts_of(
    table: GlossaryTable, layout: ColumnLayout, pair: LanguagePair
) -> Iterator[Concept]:
    rows = _rows_below_header(table, layout)
    if layout.languages:
        rows, layout = rows_of_pair(table, rows, layout, pair)
    elif layout.target_language is not None:
        rows = rows_of_target(table, rows, layout.target_language, pair)
    reader = _RowReader(table, layout, rows)
    for row in rows:
        if _is_merged_across_sides(row, layout):
            logger.warning(
                "%s, line %d: is merged across both languages, so is taken for a title",
                table.place,
                row.line,
            )
        else:
            yield reader.concept(row)


def _rows_below_header(table: GlossaryTable, layout: ColumnLayout) -> list[Row]:
    header = layout.header
    if header is None:
        return table.rows
    top = layout.upper_header or header
    titles = [row for row in table.rows if row.line < top.line and row.filled > 1]
    if titles:
        logger.warning("%s, line %d: is taken for a title", table.place, titles[0].line)
    return [row for row in table.rows if row.line > header.line and row.cells != header.cells]


def _is_merged_across_sides(row: Row, layout: ColumnLayout) -> bool:
    return max(layout.sources[0], layout.targets[0]) in row.merged_with_left


class _RowReader:
    """Reads each row of one table as a concept."""

    def __init__(self, table: GlossaryTable, layout: ColumnLayout, rows: Sequence[Row]) -> None:
        self._table = table
        self._layout = layout
        self._forbidden_flags = []
        """In these `forbidden` columns, each cell says yes or no of the row's own translation."""
        self._forbidden_terms = []
        """In these, a cell holds a translation to avoid."""
        answers = _YES | _NO
        for column in layout.forbidden:
            if all(row.cell(column).lower() in answers for row in rows):
                self._forbidden_flags.append(column)
            else:
                self._forbidden_terms.append(column)

    def concept(self, row: Row) -> Concept:
        layout = self._layout
        check_row(
            self._table, row, layout, [*layout.sources, *layout.targets, *self._forbidden_terms]
        )
        sources = _terms_in(row, layout.sources)
        targets = self._targets(row)
        if targets and not sources and not layout.is_termbase:
            raise error_at(
                self._table.place, row.line, "has no source term; add it or remove the row"
            )
        copied = not targets and not layout.is_termbase
        if layout.is_termbase:
            sources = [term for term in sources if term not in _DASHES]
        if not any(term.lower() in _BLANKS for term in sources):
            targets = [target for target in targets if target.text.lower() not in _BLANKS]
        if self._is_untranslatable(row):
            targets = []
            copied = True
        part_of_speech = None
        if layout.part_of_speech is not None:
            part_of_speech = part_of_speech_of(row.cell(layout.part_of_speech))
        return Concept(
            sources=tuple(sources),
            targets=tuple(targets),
            copied=copied,
            may_have_homonyms=layout.is_termbase,
            place=self._table.place,
            line=row.line,
            part_of_speech=part_of_speech,
        )

    def _targets(self, row: Row) -> list[RatedTarget]:
        targets = []
        for column in self._layout.targets:
            text = clean(row.cell(column))
            if text:
                targets.append(RatedTarget(text, self._status(row, column)))
        for text in _terms_in(row, self._forbidden_terms):
            if text.lower() not in _BLANKS:
                targets.append(RatedTarget(text, Status.FORBIDDEN))
        return targets

    def _status(self, row: Row, target_column: int) -> Status:
        """Return the first status that is given, unless any column forbids the translation."""
        found = Status.UNMARKED
        for column in self._layout.status_columns.get(target_column, ()):
            if column in self._forbidden_flags:
                if row.cell(column).lower() in _YES:
                    return Status.FORBIDDEN
            elif column not in self._forbidden_terms:
                status = status_of(row.cell(column))
                if found is Status.UNMARKED or status is Status.FORBIDDEN:
                    found = status
        return found

    def _is_untranslatable(self, row: Row) -> bool:
        for column, answer_to_copy in self._layout.untranslatable.items():
            cell = row.cell(column).lower()
            if cell not in _YES and cell not in _NO:
                raise error_at(
                    self._table.place,
                    row.line,
                    f"{row.cell(column)!r} does not say whether to translate the term; write yes "
                    "or no",
                )
            if cell and cell not in _BLANKS and (cell in _YES) == answer_to_copy:
                return True
        for columns in self._layout.status_columns.values():
            for column in columns:
                flags = row.cell(column)
                if "read-only" in flags and "forbidden" not in flags:
                    return True
        return False


def _terms_in(row: Row, columns: Iterable[int]) -> list[str]:
    terms = [clean(row.cell(column)) for column in columns]
    return [term for term in terms if term]
