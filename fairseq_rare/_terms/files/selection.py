"""Which sheets and rows of a file are for the pair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..._errors import error_at
from .language_names import LanguagePair, words_of
from .layouts import Layout
from .rows import Row, Table


def sheet_languages(tables: Sequence[Table], pair: LanguagePair) -> dict[str, list[str]]:
    """Those in each sheet's name, such as `French`, `en-fr` or `German terms`."""
    names = {table.sheet: words_of(table.sheet) for table in tables}
    # `IT terms` is not Italian, unless another sheet has a name such as `DE terms`.
    codes = (pair.code_in([word]) for words in names.values() for word in words)
    has_codes = any(pair.choose(filter(None, codes)))
    languages = {}
    for name, words in names.items():
        tags = [(word, tag) for word in words if (tag := pair.language_in([word]))]
        is_sure = has_codes or len(tags) == len(words)
        languages[name] = [tag for word, tag in tags if is_sure or not pair.code_in([word])]
    return languages


def rows_of_target(table: Table, rows: list[Row], column: int, pair: LanguagePair) -> list[Row]:
    """Where one column names each row's language: those for -t, and those that name none."""
    cells = dict.fromkeys(row.cell(column) for row in rows)
    tags = {cell: tag for cell in cells if (tag := pair.language_in(words_of(cell[:80])))}
    sources, targets = pair.choose(tags.values())
    if sources == set(tags.values()):  # the column is about the source, or about something else
        return rows
    if not targets:
        raise pair.missing(table.place, tags.values())
    for row in rows:
        if (cell := row.cell(column)) and (cell not in tags or tags[cell] in sources):
            raise error_at(
                table.place,
                row.line,
                f"{cell!r} is not the language of a translation; mend it, or give both languages "
                "in the columns sourceLang and targetLang",
            )
    return [row for row in rows if not row.cell(column) or tags[row.cell(column)] in targets]


def rows_of_pair(
    table: Table, rows: list[Row], layout: Layout, pair: LanguagePair
) -> tuple[list[Row], Layout]:
    """Where each row names its languages: those from -s to -t, or else those from -t to -s."""
    assert layout.languages
    tag_of = cache(lambda cell: pair.language_in(words_of(cell[:80])) if cell else "")
    first, second = layout.languages
    named = [(tag_of(row.cell(first)), tag_of(row.cell(second))) for row in rows]
    for row, tags in zip(rows, named, strict=True):
        if any(tags) != all(tags) or None in tags:
            raise error_at(
                table.place,
                row.line,
                f"{row.cell(first)!r} and {row.cell(second)!r} are not two languages; mend them, "
                "or quote a term that holds the separator",
            )
    sources, targets = pair.choose(tag for tags in named for tag in tags if tag)
    directions = [(a in sources and b in targets, a in targets and b in sources) for a, b in named]
    if any(forward for forward, _ in directions) or not rows or not any(map(any, named)):
        kept = zip(rows, directions, named, strict=True)
        return [row for row, (forward, _), tags in kept if forward or not any(tags)], layout
    if not any(backward for _, backward in directions):
        raise pair.missing(table.place, (f"{a} to {b}" for a, b in named if a))
    backwards = [row for row, (_, backward) in zip(rows, directions, strict=True) if backward]
    # Two terms may well share a translation, which now makes them homonyms.
    turned = replace(layout, sources=layout.targets, targets=layout.sources, forbidden=())
    marks = tuple(c for cs in layout.marks.values() for c in cs if c not in layout.forbidden)
    return backwards, replace(turned, termbase=True, marks=dict.fromkeys(layout.sources, marks))
