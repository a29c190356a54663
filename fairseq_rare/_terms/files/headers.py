"""Find a table's header, or make sure that a table with none can be read without it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..._errors import error_at
from .headings import ColumnRole, Heading, read_heading
from .language_names import LanguagePair, base_language, label_words
from .layouts import ColumnLayout, layout_of
from .row_checks import may_be_one_term
from .rows import GlossaryTable, Row

SEARCHED_ROWS = 30
"""A header is sought among this many rows at the top."""
MAX_WIDE_TITLES = 5
"""More rows of several cells than this, above a header, are taken for entries."""
MAX_CODE_CHARACTERS = 20

_DEEPL_LANGUAGE_COLUMNS = (2, 3)


def layout_from_header(table: GlossaryTable, pair: LanguagePair) -> ColumnLayout | None:
    """Return the layout that the table's header gives, or None if it has no header."""
    rows = [row for row in table.rows[:SEARCHED_ROWS] if row.filled > 1]
    for index, row in enumerate(rows):
        headings = _headings(row, pair)
        if not _is_header(headings, pair, is_first=index == 0):
            continue
        if _is_entry_with_codes(rows[index:], pair):
            continue
        if index > MAX_WIDE_TITLES:
            raise error_at(table.place, row.line, "is a header below entries; move it up")
        if index + 1 < len(rows):
            layout = _layout_from_two_rows(row, rows[index + 1], table.place, pair)
            if layout:
                return layout
        return layout_of(headings, row, table.place, pair)
    return None


def layout_without_header(table: GlossaryTable, pair: LanguagePair) -> ColumnLayout:
    """Take the source, then the target, and perhaps their languages as DeepL adds them."""
    rows = table.rows
    first = next((row for row in rows if row.filled > 1), rows[0])
    if first.filled == 1:
        heading = read_heading(0, first.cell(0), pair)
        is_heading = heading.language or {"source", "term", "terms"}.intersection(heading.stem)
        if is_heading and heading.side(pair) == base_language(pair.source):
            return ColumnLayout(header=replace(first, cells=[first.cell(0)]))
    else:
        _refuse_half_header(first, table.place, pair)
        if rows[0].filled == 1 and _is_first_set_apart(rows):
            raise error_at(
                table.place,
                rows[0].line,
                "may be a title or a term to copy; put the header source,target above the terms",
            )
    _refuse_names_with_commas(table)
    wide = next((row for row in rows if row.has_cells_from(2)), None)
    if wide and set(_DEEPL_LANGUAGE_COLUMNS) <= set(_columns_with_codes(wide, pair)):
        return ColumnLayout(languages=_DEEPL_LANGUAGE_COLUMNS)
    return ColumnLayout()


def _headings(row: Row, pair: LanguagePair) -> list[Heading]:
    headings = []
    for column, cell in enumerate(row.cells):
        if cell.strip():
            headings.append(read_heading(column, cell, pair))
    return headings


def _is_header(headings: Sequence[Heading], pair: LanguagePair, is_first: bool) -> bool:
    """A header names two different things: `German,Deutsch` and `target,Ziel` are entries."""
    terms = [heading for heading in headings if heading.holds_terms]
    source_tags, target_tags = pair.choose(each.language for each in terms if each.language)
    if source_tags and target_tags:
        return True
    sides = set()
    for heading in terms:
        # Below the first row, `it,es` is more likely an entry than Italian and Spanish.
        if is_first or not heading.is_code or pair.has(heading.side(pair)):
            sides.add(heading.side(pair))
    return len(sides) > 1


def _is_entry_with_codes(rows: Sequence[Row], pair: LanguagePair) -> bool:
    """Tell whether the first row is an entry that names its languages, as in DeepL's files.

    A header's codes have terms below them, and such an entry's have more codes. But a term may
    look like a code, as `KI` and `IA` do, so it also counts which languages those codes name.
    """
    first, *below = rows
    columns = _columns_with_codes(first, pair)[-2:]
    if len(columns) < 2:
        return False
    own_languages = _languages_in(first, columns, pair)
    wanted_languages = {base_language(pair.source), base_language(pair.target)}

    # Each row that has a term beside these columns, and anything in them, has a say.
    languages_below = []
    for row in below:
        filled_columns = [column for column in columns if row.cell(column)]
        if row.cells != first.cells and 0 < len(filled_columns) < row.filled:
            languages_below.append(_languages_in(row, columns, pair))
    directions = [languages for languages in languages_below if languages]
    if len(directions) < len(languages_below) / 2:
        return False
    if own_languages in directions or wanted_languages in directions:
        return True

    if tuple(columns) != _DEEPL_LANGUAGE_COLUMNS or first.filled > 4:
        return False
    if _are_all_known(_headings(first, pair)):
        # `it,es,EN,DE` can only be an entry if no row has terms under EN and DE.
        return own_languages == wanted_languages and not languages_below
    return True


def _languages_in(row: Row, columns: Sequence[int], pair: LanguagePair) -> set[str]:
    """Return the languages whose codes are in these columns, or none unless each has a code.

    The codes must differ too, since nothing is translated from `IT` to `IT`.
    """
    codes = set()
    for column in columns:
        code = _code_in(row.cell(column), pair)
        if code is None or code in codes:
            return set()
        codes.add(code)
    return {base_language(code) for code in codes}


def _are_all_known(headings: Sequence[Heading]) -> bool:
    return all(heading.role or heading.language for heading in headings)


def _code_in(cell: str, pair: LanguagePair) -> str | None:
    return pair.code_in(label_words(cell[:MAX_CODE_CHARACTERS]))


def _columns_with_codes(row: Row, pair: LanguagePair) -> list[int]:
    columns = []
    for column, cell in enumerate(row.cells):
        if _code_in(cell, pair):
            columns.append(column)
    return columns


def _layout_from_two_rows(
    upper: Row, lower: Row, place: str, pair: LanguagePair
) -> ColumnLayout | None:
    """Return None if `lower` is no part of the header."""
    upper_headings = _headings(upper, pair)
    lower_headings = _headings(lower, pair)
    if _spans_columns(upper_headings, lower_headings):
        combined = _combined(upper_headings, lower_headings)
        if not _is_header(combined, pair, is_first=True):
            raise error_at(
                place,
                lower.line,
                "is a second row of the header; put `term` above each language's terms",
            )
        return replace(layout_of(combined, lower, place, pair), upper_header=upper)
    if not _names_both_sides(lower_headings, pair):
        return None
    # The languages stand under `source,target`, or the reverse.
    if any(heading.language for heading in upper_headings):
        return layout_of(upper_headings, replace(upper, line=lower.line), place, pair)
    return layout_of(lower_headings, lower, place, pair)


def _names_both_sides(headings: Sequence[Heading], pair: LanguagePair) -> bool:
    """Tell whether the row has a heading for each of the pair's languages, and only headings."""
    sides = {heading.side(pair) for heading in headings if heading.holds_terms}
    wanted = {base_language(pair.source), base_language(pair.target)}
    return len(wanted) > 1 and wanted <= sides and _are_all_known(headings)


def _spans_columns(upper: Sequence[Heading], lower: Sequence[Heading]) -> bool:
    """Tell whether a language of the upper row stands over several headings of the lower."""
    upper_columns = {heading.column for heading in upper}
    only_below = {heading.column for heading in lower} - upper_columns
    gaps = only_below & {heading.column + 1 for heading in upper if heading.holds_terms}
    if not gaps:
        return False
    known = sum(1 for heading in lower if heading.role)
    if min(gaps) < max(upper_columns):
        return known >= 2
    # Under `en,de`, the row `term,Begriff,a note` is an entry.
    return known == len(lower)


def _combined(upper: Sequence[Heading], lower: Sequence[Heading]) -> list[Heading]:
    """Return the headings of both rows as one, each lower one with the language above it."""
    above = {heading.column: heading for heading in upper}
    below = {heading.column: heading for heading in lower}
    combined = []
    group = Heading(0)
    for column in sorted(above | below):
        group = above.get(column, group)
        own = below.get(column)
        if own and own.role and group.holds_terms:
            role = group.role if own.holds_terms else own.role
            own = replace(own, role=role, language=group.language, stem=group.stem + own.stem)
        if own:
            combined.append(own)
        elif not group.holds_terms:
            combined.append(group)
    return combined


def _refuse_half_header(row: Row, place: str, pair: LanguagePair) -> None:
    left = read_heading(0, row.cell(0), pair)
    right = read_heading(1, row.cell(1), pair)
    is_note = row.cell(1).lower() in ("definition", "description", "comment")
    if left.holds_terms and (is_note or right.role is ColumnRole.UNTRANSLATABLE):
        raise error_at(place, row.line, "names no column of translations; add `target`")
    if bool(left.language) == bool(right.language) or row.filled != 2:
        return
    if left.language:
        names_its_side = left.side(pair) == base_language(pair.source)
    else:
        names_its_side = right.side(pair) == base_language(pair.target)
    if names_its_side:
        raise error_at(
            place,
            row.line,
            f"looks like a header, but does not name both languages; make it {pair.source},"
            f"{pair.target}, or put that above it",
        )


def _is_first_set_apart(rows: Sequence[Row]) -> bool:
    """Tell whether an empty line follows the first row, and none follows the second."""
    if rows[1].line == rows[0].line + 1:
        return False
    return len(rows) == 2 or rows[2].line == rows[1].line + 1


def _refuse_names_with_commas(table: GlossaryTable) -> None:
    """`folder, Ordner` is a pair, but `Paris, Texas` is as likely one name."""
    parted = [row for row in table.rows if len(row.cells) > 1]
    if not parted or not all(1 in row.spaced for row in parted):
        return
    are_names = all(cell[:1].isupper() for row in parted for cell in row.cells[:2])
    if are_names or len(parted) < len(table.rows):
        raise may_be_one_term(table, parted[0])
