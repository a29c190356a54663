"""The concepts in a table's rows. A cell is one term, and is never split."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..._errors import RareError, error_at
from .concepts import Concept, Status, clean, status_of
from .headings import Role, read_heading
from .language_names import LanguagePair, base_language, words_of
from .layouts import Layout, OtherLanguagesError, find_layout
from .row_checks import check_row, may_be_one_term
from .rows import Row, Table
from .selection import rows_of_pair, rows_of_target, sheet_languages

logger = logging.getLogger(__name__)

_DASHES = {"-", "--", "–", "—"}
_BLANKS = {"n/a", "n.a.", "tbd", "?", *_DASHES}
"""What people write in a cell for which they have no term."""
_YES = {"true", "yes", "y", "x", "1", "dnt", "✓", "✔"}
_NO = {"false", "no", "n", "0", "", "n/a", *_DASHES}


def table_concepts(tables: Sequence[Table], pair: LanguagePair) -> Iterator[Concept]:
    """Of several sheets, those that are for this pair."""
    filled = [table for table in tables if table.rows]
    languages = sheet_languages(filled, pair)
    headed, bare, refusals = [], [], []
    for table in filled:
        try:
            layout = find_layout(table, pair)
        except OtherLanguagesError as refusal:
            refusals.append(refusal)
            continue
        foreign = not all(map(pair.has, languages[table.sheet]))
        if foreign and len(filled) > 1 and not (layout and layout.named):
            refusals.append(OtherLanguagesError(*pair.missing(table.place, [table.sheet]).args))
        elif layout:
            headed.append((table, layout))
        else:
            bare.append(table)
    if not headed:
        wide = [table for table in bare if any(row.filled > 1 for row in table.rows)]
        if refusals and not (wide and all(languages[t.sheet] for t in wide)):
            raise refusals[0]
        if len(wide or bare) > 1:
            raise RareError(
                f"{(wide or bare)[1].place}: is one of several sheets with no header; put the row "
                "source, target above the terms on each sheet that has them"
            )
        headed = [(table, _plain_layout(table, pair)) for table in wide or bare]
    for table in bare:
        if not any(table is used for used, _ in headed):
            logger.warning("%s: has no header that names its columns, so is left out", table.place)
    for table, layout in headed:
        yield from _concepts(table, layout, pair)


def _plain_layout(table: Table, pair: LanguagePair) -> Layout:
    """With no header: the source, the target, and perhaps their languages as DeepL adds them."""
    rows = table.rows
    first = next((row for row in rows if row.filled > 1), rows[0])
    left, right = (read_heading(k, first.cell(k), pair) for k in (0, 1))
    source, target = base_language(pair.source), base_language(pair.target)
    if first.filled == 1:
        is_heading = left.language or {"source", "term", "terms"} & {*left.stem}
        if is_heading and left.side(pair) == source:
            return Layout(header=replace(first, cells=[first.cell(0)]))
    elif left.holds_terms and (
        first.cell(1).lower() in ("definition", "description", "comment")
        or right.role is Role.UNTRANSLATABLE
    ):
        raise error_at(table.place, first.line, "names no column of translations; add `target`")
    elif bool(left.language) != bool(right.language):
        known, lang = (left, source) if left.language else (right, target)
        if known.side(pair) == lang and first.filled == 2:
            raise error_at(
                table.place,
                first.line,
                f"looks like a header, but does not name both languages; make it {pair.source},"
                f"{pair.target}, or put that above it",
            )
    if rows[0].filled == 1 < first.filled and _is_set_apart(rows):
        raise error_at(
            table.place,
            rows[0].line,
            "may be a title or a term to copy; put the header source,target above the terms",
        )
    parted = [row for row in rows if len(row.cells) > 1]
    if parted and all(1 in row.spaced for row in parted):
        # `folder, Ordner` is a pair, but `Paris, Texas` is as likely one name.
        names = all(cell[:1].isupper() for row in parted for cell in row.cells[:2])
        if names or len(parted) < len(rows):
            raise may_be_one_term(table, parted[0])
    longer = next((row for row in rows if any(map(str.strip, row.cells[2:]))), None)
    if longer and all(pair.code_in(words_of(longer.cell(k))) for k in (2, 3)):
        return Layout(languages=(2, 3))
    return Layout()


def _is_set_apart(rows: Sequence[Row]) -> bool:
    """Whether an empty row follows the first, and not the second."""
    lines = [row.line for row in rows[:3]]
    gaps = [after - before > 1 for before, after in pairwise(lines)]
    return gaps in ([True], [True, False])


def _concepts(table: Table, layout: Layout, pair: LanguagePair) -> Iterator[Concept]:
    rows, width = table.rows, 4 if layout.languages else 2
    if header := layout.header:
        width = len(header.cells)
        top = (layout.upper_header or header).line
        if titles := [row for row in rows if row.line < top and row.filled > 1]:
            logger.warning("%s, line %d: is taken for a title", table.place, titles[0].line)
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if layout.languages:
        rows, layout = rows_of_pair(table, rows, layout, pair)
    elif layout.target_language is not None:
        rows = rows_of_target(table, rows, layout.target_language, pair)
    # Some tools' `forbidden` column says yes or no of the row's own translation.
    ticked = {c for c in layout.forbidden if all(r.cell(c).lower() in _YES | _NO for r in rows)}
    listed = [column for column in layout.forbidden if column not in ticked]
    columns = [*layout.sources, *layout.targets, *listed]
    for row in rows:
        check_row(table, row, layout, columns, width)
        sources = tuple(filter(None, (clean(row.cell(c)) for c in layout.sources)))
        targets = [
            (text, _status(row, layout.marks.get(column, ()), ticked, listed))
            for column in layout.targets
            if (text := clean(row.cell(column)))
        ]
        avoided = filter(None, (clean(row.cell(column)) for column in listed))
        targets += [(text, Status.FORBIDDEN) for text in avoided if text.lower() not in _BLANKS]
        if not sources and targets and not layout.termbase:
            raise error_at(table.place, row.line, "has no source term; add it or remove the row")
        copied = not targets and not layout.termbase
        if layout.termbase:
            sources = tuple(term for term in sources if term not in _DASHES)
        if not any(term.lower() in _BLANKS for term in sources):
            targets = [(text, status) for text, status in targets if text.lower() not in _BLANKS]
        if _is_untranslatable(table, row, layout):
            targets, copied = [], True
        yield Concept(sources, tuple(targets), copied, layout.termbase, table.place, row.line)


def _is_untranslatable(table: Table, row: Row, layout: Layout) -> bool:
    for column, answer in layout.untranslatable.items():
        cell = row.cell(column).lower()
        if cell not in _YES and cell not in _NO:
            raise error_at(
                table.place,
                row.line,
                f"{row.cell(column)!r} does not say whether to translate the term; write yes or no",
            )
        if cell and cell not in _BLANKS and (cell in _YES) == answer:
            return True
    flags = (row.cell(column) for columns in layout.marks.values() for column in columns)
    return any("read-only" in cell and "forbidden" not in cell for cell in flags)


def _status(row: Row, marks: Sequence[int], ticked: set[int], listed: Sequence[int]) -> Status:
    found = Status.UNMARKED
    for column in marks:
        if column in ticked:
            if row.cell(column).lower() in _YES:
                return Status.FORBIDDEN
        elif column not in listed:
            status = status_of(row.cell(column))
            found = status if found is Status.UNMARKED or status is Status.FORBIDDEN else found
    return found
