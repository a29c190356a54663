"""Find a table's header, and the columns that it gives for the two languages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..._errors import RareError, error_at
from .headings import Heading, Role, read_heading
from .language_names import LanguagePair, base_language, words_of
from .rows import Row, Table

_SEARCHED_ROWS = 30
_WIDE_TITLES = 5
"""More rows of several cells than this, above a header, are taken for entries."""


@dataclass(frozen=True)
class Layout:
    sources: tuple[int, ...] = (0,)
    targets: tuple[int, ...] = (1,)
    forbidden: tuple[int, ...] = ()
    marks: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For a target's column, the columns that may give its status."""
    languages: tuple[int, int] | None = None
    """The columns in which each row names its own two languages."""
    target_language: int | None = None
    """The column in which each row may name the language of its translation alone."""
    untranslatable: dict[int, bool] = field(default_factory=dict)
    """The columns that say yes or no, each with the answer for a term that is copied."""
    termbase: bool = False
    """Homonyms are normal, and an empty cell is a term that nobody has supplied yet."""
    named: bool = False
    """Whether the header names languages."""
    header: Row | None = None
    upper_header: Row | None = None
    """The first row of a header that has two."""


class OtherLanguagesError(RareError):
    """The table is a glossary, but not for this pair."""


def find_layout(table: Table, pair: LanguagePair) -> Layout | None:
    """None if the table has no header."""
    rows = [row for row in table.rows[:_SEARCHED_ROWS] if row.filled > 1]
    for k, row in enumerate(rows):
        below = rows[k + 1] if k + 1 < len(rows) else None
        headings = _headings(row, pair)
        if not _is_header(headings, pair, first=k == 0) or _has_own_codes(rows[k:], pair):
            continue
        if k > _WIDE_TITLES:
            raise error_at(table.place, row.line, "is a header below entries; move it up")
        # A header may have two rows, such as the languages under `source,target`.
        second = _headings(below, pair) if below else []
        if below and (spanned := _spanned(headings, second)):
            if not _is_header(spanned, pair, first=True):
                raise error_at(
                    table.place,
                    below.line,
                    "is a second row of the header; put `term` above each language's terms",
                )
            return replace(_layout(spanned, below, table.place, pair), upper_header=row)
        if below and _is_second_row(second, pair):
            if not any(heading.language for heading in headings):
                return _layout(second, below, table.place, pair)
            row = replace(row, line=below.line)
        return _layout(headings, row, table.place, pair)
    return None


def _headings(row: Row, pair: LanguagePair) -> list[Heading]:
    return [read_heading(k, cell, pair) for k, cell in enumerate(row.cells) if cell.strip()]


def _is_header(headings: Sequence[Heading], pair: LanguagePair, first: bool) -> bool:
    """It must name two different things: `German,Deutsch` and `target,Ziel` are entries."""
    terms = [h for h in headings if h.holds_terms]
    if all(pair.choose(h.language for h in terms if h.language)):
        return True
    # Below the first row, `it,es` is more likely an entry than Italian and Spanish.
    sure = (h for h in terms if first or not h.is_code or pair.has(h.side(pair)))
    return len({heading.side(pair) for heading in sure}) > 1


def _is_second_row(headings: Sequence[Heading], pair: LanguagePair) -> bool:
    sides = {heading.side(pair) for heading in headings if heading.holds_terms}
    own = {base_language(pair.source), base_language(pair.target)}
    return (
        len(own) > 1
        and own <= sides
        and not any(h.role is None and not h.language for h in headings)
    )


def _spanned(upper: Sequence[Heading], lower: Sequence[Heading]) -> list[Heading]:
    """The headings of both rows as one, if each language stands over several; else none."""
    above, below = ({h.column: h for h in headings} for headings in (upper, lower))
    beside = {h.column + 1 for h in upper if h.holds_terms}
    gaps = beside & (below.keys() - above.keys())
    known = sum(bool(h.role) for h in lower)
    # Under `en,de`, the row `term,Begriff,a note` is an entry.
    if not gaps or known < (2 if min(gaps) < max(above) else len(lower)):
        return []
    merged, group = [], Heading(0)
    for column in sorted(above | below):
        group = above.get(column, group)
        own = below.get(column)
        if own and own.role and group.holds_terms:
            role = group.role if own.holds_terms else own.role
            own = replace(own, role=role, language=group.language, stem=group.stem + own.stem)
        if own or not group.holds_terms:
            merged.append(own or group)
    return merged


def _has_own_codes(rows: Sequence[Row], pair: LanguagePair) -> bool:
    """Whether the first row is an entry that names its languages beside its terms, as in DeepL's.

    A header's codes have terms below them, and such an entry's have more codes.
    """

    def codes(row: Row) -> list[int]:
        return [k for k, cell in enumerate(row.cells) if pair.code_in(words_of(cell[:20]))]

    first, *below = rows
    columns = codes(first)[-2:]
    if columns == [2, 3] and first.filled <= 4 and all(len(row.cells) == 2 for row in below):
        return True
    return len(columns) == 2 and any(
        row.cells != first.cells and {*columns} <= {*codes(row)} and len(codes(row)) < row.filled
        for row in below[:3]
    )


def _layout(headings: Sequence[Heading], row: Row, place: str, pair: LanguagePair) -> Layout:
    terms = [h for h in headings if h.holds_terms]
    codes = {h.role: h.column for h in terms if h.of_codes}
    languages = None
    if Role.SOURCE in codes and Role.TARGET in codes and len(terms) >= len(codes) + 2:
        languages = (codes[Role.SOURCE], codes[Role.TARGET])
        terms = [h for h in terms if not h.of_codes]
    own_language = None if languages else _language_column(headings)
    terms = [h for h in terms if h is not own_language]
    tags = [h.language for h in terms if h.language]
    source_tags, target_tags = pair.choose(tags)
    unnamed = [h for h in terms if not h.language]
    sources = [h for h in terms if h.language in source_tags]
    targets = [h for h in terms if h.language in target_tags]
    sources = sources or [h for h in unnamed if h.role is not Role.TARGET]
    targets = targets or [h for h in unnamed if h.role is Role.TARGET]
    if not (sources and targets):
        remedy = ", or if this row is an entry, put the header source,target above it"
        remedy = remedy if row.filled == 2 else ""
        raise OtherLanguagesError(*pair.missing(f"{place}, line {row.line}", tags, remedy).args)
    paired = any(h.stem == ("target",) for h in targets)
    source_columns = _repeated(sources, paired, row, place)
    target_columns = _repeated(targets, paired, row, place)
    notes = [
        h
        for h in headings
        if h.role in (Role.FORBIDDEN, Role.STATUS) and h.language in (None, *target_tags)
        if "source" not in h.stem or "flags" in h.stem  # Weblate flags a row's source string
    ]
    marks = {
        c: tuple(h.column for h in notes if _describes(h, c, notes, terms)) for c in target_columns
    }
    forbidden = [h.column for h in notes if h.role is Role.FORBIDDEN]
    termbase = len(set(tags)) > 2 or any(
        h.role in (Role.ID, Role.STATUS, Role.PART_OF_SPEECH) for h in headings
    )
    return Layout(
        source_columns,
        target_columns,
        tuple(c for c in forbidden if any(c in columns for columns in marks.values())),
        marks,
        languages,
        own_language.column if own_language and not targets[0].language else None,
        {
            h.column: h.role is Role.UNTRANSLATABLE
            for h in headings
            if h.role in (Role.UNTRANSLATABLE, Role.TRANSLATABLE)
        },
        termbase,
        bool(tags or languages),
        row,
    )


def _language_column(headings: Sequence[Heading]) -> Heading | None:
    """`language`, or `target language` beside another column of translations."""
    has_target = any(h.role is Role.TARGET and not h.of_codes for h in headings)
    found = (h for h in headings if h.of_codes and h.stem != ("code",))
    return next((h for h in found if h.role in (None, Role.TARGET)), None) if has_target else None


def _repeated(found: Sequence[Heading], paired: bool, row: Row, place: str) -> tuple[int, ...]:
    """The columns of one side, which must repeat one heading."""
    # Beside `term`, `source` says where a term was found, unless `target` pairs with it.
    kept = [h for h in found if (h.stem == ("source",)) == paired] or found
    for other in kept:
        if not other.language and other.stem != kept[0].stem:
            raise error_at(
                place,
                row.line,
                f"both {row.cell(kept[0].column)!r} and {row.cell(other.column)!r} could hold the "
                "terms; rename one, or give both the same heading",
            )
    return tuple(h.column for h in kept)


def _describes(
    note: Heading, column: int, notes: Sequence[Heading], terms: Sequence[Heading]
) -> bool:
    """A heading that stands once is about the row. One that follows each term is about that."""

    def owner(heading: Heading) -> int:
        return max((h.column for h in terms if h.column < heading.column), default=-1)

    owners = {owner(h) for h in notes if h.role is note.role}
    return len(owners) == 1 or note.stem == ("source", "flags") or owner(note) == column
