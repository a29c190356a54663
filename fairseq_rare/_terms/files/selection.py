"""Choose the sheets and the rows of a file that are for the pair of languages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..._errors import error_at
from .language_names import LanguagePair, label_words
from .layouts import ColumnLayout
from .rows import GlossaryTable, Row


@dataclass(frozen=True)
class _DirectedRow:
    """A row with the two languages that it names. Both are empty if it names none."""

    row: Row
    source: str
    target: str


def sheet_languages(tables: Sequence[GlossaryTable], pair: LanguagePair) -> dict[str, list[str]]:
    """Return the languages in each sheet's name, such as `French`, `en-fr` or `German terms`."""
    codes = set()
    for table in tables:
        for word in label_words(table.sheet):
            codes.add(pair.code_in([word]) or "")
    # `IT terms` is not Italian, unless another sheet has a name such as `DE terms`.
    uses_codes = any(pair.choose(codes - {""}))
    return {table.sheet: _languages_in_name(table.sheet, pair, uses_codes) for table in tables}


def rows_of_target(
    table: GlossaryTable, rows: list[Row], column: int, pair: LanguagePair
) -> list[Row]:
    """Where one column names each row's language, keep the target's rows and those with none."""
    tags = _tags_by_cell(rows, [column], pair)
    source_tags, target_tags = pair.choose(tags.values())
    if source_tags == set(tags.values()):
        return rows  # The column is about the source, or about something else.
    if not target_tags:
        raise pair.missing(table.place, tags.values())
    kept = []
    for row in rows:
        cell = row.cell(column)
        if cell and (cell not in tags or tags[cell] in source_tags):
            raise error_at(
                table.place,
                row.line,
                f"{cell!r} is not the language of a translation; mend it, or give both languages "
                "in the columns sourceLang and targetLang",
            )
        if not cell or tags[cell] in target_tags:
            kept.append(row)
    return kept


def rows_of_pair(
    table: GlossaryTable, rows: list[Row], layout: ColumnLayout, pair: LanguagePair
) -> tuple[list[Row], ColumnLayout]:
    """Where each row names its two languages, keep the pair's rows and those that name none.

    If all of the pair's rows run the other way, the layout that is returned reads them backwards.
    """
    directed = _directed_rows(table, rows, layout, pair)
    named = [each for each in directed if each.source]
    source_tags, target_tags = pair.choose(
        tag for each in named for tag in (each.source, each.target)
    )

    def runs(each: _DirectedRow, from_tags: set[str], to_tags: set[str]) -> bool:
        return each.source in from_tags and each.target in to_tags

    if not named or any(runs(each, source_tags, target_tags) for each in named):
        kept = [
            each for each in directed if not each.source or runs(each, source_tags, target_tags)
        ]
        return [each.row for each in kept], layout
    backwards = [each.row for each in named if runs(each, target_tags, source_tags)]
    if not backwards:
        raise pair.missing(table.place, (f"{each.source} to {each.target}" for each in named))
    return backwards, _reversed(layout)


def _languages_in_name(name: str, pair: LanguagePair, uses_codes: bool) -> list[str]:
    words = label_words(name)
    is_only_languages = all(pair.language_in([word]) for word in words)
    languages = []
    for word in words:
        tag = pair.language_in([word])
        if tag and (uses_codes or is_only_languages or not pair.code_in([word])):
            languages.append(tag)
    return languages


def _tags_by_cell(rows: list[Row], columns: Sequence[int], pair: LanguagePair) -> dict[str, str]:
    """Return the language of each different cell of these columns that names one."""
    tags = {}
    for cell in dict.fromkeys(row.cell(column) for row in rows for column in columns):
        tag = pair.language_in_label(cell)
        if tag:
            tags[cell] = tag
    return tags


def _directed_rows(
    table: GlossaryTable, rows: list[Row], layout: ColumnLayout, pair: LanguagePair
) -> list[_DirectedRow]:
    assert layout.languages
    tags = _tags_by_cell(rows, layout.languages, pair)
    directed = []
    for row in rows:
        source, target = (row.cell(column) for column in layout.languages)
        if (source or target) and not (source in tags and target in tags):
            raise error_at(
                table.place,
                row.line,
                f"{source!r} and {target!r} are not two languages; mend them, or quote a term "
                "that holds the separator",
            )
        directed.append(_DirectedRow(row, tags.get(source, ""), tags.get(target, "")))
    return directed


def _reversed(layout: ColumnLayout) -> ColumnLayout:
    status_columns = []
    for columns in layout.status_columns.values():
        status_columns += [column for column in columns if column not in layout.forbidden]
    return replace(
        layout,
        sources=layout.targets,
        targets=layout.sources,
        forbidden=(),
        status_columns=dict.fromkeys(layout.sources, tuple(status_columns)),
        # Two terms may well share a translation, which now makes them homonyms.
        is_termbase=True,
    )
