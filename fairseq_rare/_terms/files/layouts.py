"""Turn a table's headings into the columns that it gives for the two languages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..._errors import NoPairsError, error_at
from .headings import ColumnRole, Heading
from .language_names import LanguagePair
from .rows import Row


@dataclass(frozen=True)
class ColumnLayout:
    """What each column holds. The defaults are those of a table with no header."""

    sources: tuple[int, ...] = (0,)
    targets: tuple[int, ...] = (1,)
    forbidden: tuple[int, ...] = ()
    status_columns: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For each column of translations, these columns may give its status."""
    part_of_speech: int | None = None
    languages: tuple[int, int] | None = None
    """In these columns each row names its own two languages."""
    target_language: int | None = None
    """In this column each row may name the language of its translation alone."""
    untranslatable: dict[int, bool] = field(default_factory=dict)
    """These columns say yes or no. Each stands with the answer that means "copy the term"."""
    is_termbase: bool = False
    """In a termbase homonyms are normal, and an empty cell is a term that is still to come."""
    names_languages: bool = False
    header: Row | None = None
    upper_header: Row | None = None
    """This is the first row of a header that has two."""

    @property
    def width(self) -> int:
        """Return the most cells that a row may have."""
        if self.header:
            return len(self.header.cells)
        return 4 if self.languages else 2


class OtherLanguagesError(NoPairsError):
    """The table is a glossary, but not for this pair."""


def layout_of(
    headings: Sequence[Heading], header: Row, place: str, pair: LanguagePair
) -> ColumnLayout:
    """Assign the columns by their headings. Errors name the `header` row of the table `place`."""
    terms = [heading for heading in headings if heading.holds_terms]
    languages = _columns_of_both_languages(terms)
    language_column = None
    if languages:
        terms = [heading for heading in terms if not heading.holds_codes]
    else:
        language_column = _column_of_target_language(headings)
        terms = [heading for heading in terms if heading is not language_column]
    tags = [heading.language for heading in terms if heading.language]
    sources, targets = _sides(terms, pair)
    if not sources or not targets:
        remedy = ""
        if header.filled == 2:
            remedy = ", or if this row is an entry, put the header source,target above it"
        raise OtherLanguagesError(*pair.missing(f"{place}, line {header.line}", tags, remedy).args)

    has_target_heading = any(heading.stem == ("target",) for heading in targets)
    source_columns = _columns_of_side(sources, has_target_heading, header, place)
    target_columns = _columns_of_side(targets, has_target_heading, header, place)
    notes = _notes_on_translations(headings, pair.choose(tags)[1])
    status_columns = {column: _notes_on(column, notes, terms) for column in target_columns}
    in_use = {column for columns in status_columns.values() for column in columns}
    termbase_roles = (ColumnRole.ID, ColumnRole.STATUS, ColumnRole.PART_OF_SPEECH)
    return ColumnLayout(
        sources=source_columns,
        targets=target_columns,
        forbidden=tuple(
            column for column in _columns(notes, ColumnRole.FORBIDDEN) if column in in_use
        ),
        status_columns=status_columns,
        part_of_speech=_column_of_part_of_speech(headings, pair),
        languages=languages,
        target_language=(
            language_column.column if language_column and not targets[0].language else None
        ),
        untranslatable={
            **dict.fromkeys(_columns(headings, ColumnRole.UNTRANSLATABLE), True),
            **dict.fromkeys(_columns(headings, ColumnRole.TRANSLATABLE), False),
        },
        is_termbase=len(set(tags)) > 2 or any(each.role in termbase_roles for each in headings),
        names_languages=bool(tags or languages),
        header=header,
    )


def _columns(headings: Sequence[Heading], role: ColumnRole) -> list[int]:
    return [heading.column for heading in headings if heading.role is role]


def _columns_of_both_languages(terms: Sequence[Heading]) -> tuple[int, int] | None:
    """Find `sourceLang` and `targetLang`, if two more columns are left for the terms."""
    by_role = {heading.role: heading.column for heading in terms if heading.holds_codes}
    if (
        ColumnRole.SOURCE in by_role
        and ColumnRole.TARGET in by_role
        and len(terms) >= len(by_role) + 2
    ):
        return by_role[ColumnRole.SOURCE], by_role[ColumnRole.TARGET]
    return None


def _column_of_target_language(headings: Sequence[Heading]) -> Heading | None:
    """Find `language`, or `target language` beside another column of translations."""
    if not any(
        heading.role is ColumnRole.TARGET and not heading.holds_codes for heading in headings
    ):
        return None
    for heading in headings:
        if (
            heading.holds_codes
            and heading.stem != ("code",)
            and heading.role in (None, ColumnRole.TARGET)
        ):
            return heading
    return None


def _column_of_part_of_speech(headings: Sequence[Heading], pair: LanguagePair) -> int | None:
    for heading in headings:
        if heading.role is ColumnRole.PART_OF_SPEECH and pair.has(heading.language or pair.source):
            return heading.column
    return None


def _sides(terms: Sequence[Heading], pair: LanguagePair) -> tuple[list[Heading], list[Heading]]:
    """Return the headings of the sources and of the targets. A language wins over a role."""
    source_tags, target_tags = pair.choose(each.language for each in terms if each.language)
    sources = [heading for heading in terms if heading.language in source_tags]
    targets = [heading for heading in terms if heading.language in target_tags]
    unnamed = [heading for heading in terms if not heading.language]
    if not sources:
        sources = [heading for heading in unnamed if heading.role is not ColumnRole.TARGET]
    if not targets:
        targets = [heading for heading in unnamed if heading.role is ColumnRole.TARGET]
    return sources, targets


def _columns_of_side(
    headings: Sequence[Heading], has_target_heading: bool, header: Row, place: str
) -> tuple[int, ...]:
    """Return the columns of one side, which must all repeat one heading."""
    # Beside `term`, `source` says where a term was found, unless `target` pairs with it.
    kept = [each for each in headings if (each.stem == ("source",)) == has_target_heading]
    kept = kept or list(headings)
    for other in kept:
        if not other.language and other.stem != kept[0].stem:
            raise error_at(
                place,
                header.line,
                f"both {header.cell(kept[0].column)!r} and {header.cell(other.column)!r} could "
                "hold the terms; rename one, or give both the same heading",
            )
    return tuple(heading.column for heading in kept)


def _notes_on_translations(headings: Sequence[Heading], target_tags: set[str]) -> list[Heading]:
    notes = []
    for heading in headings:
        is_note = heading.role in (ColumnRole.FORBIDDEN, ColumnRole.STATUS)
        is_for_target = heading.language is None or heading.language in target_tags
        # Weblate puts a translation's flags on the row's source string.
        is_for_source = "source" in heading.stem and "flags" not in heading.stem
        if is_note and is_for_target and not is_for_source:
            notes.append(heading)
    return notes


def _notes_on(column: int, notes: Sequence[Heading], terms: Sequence[Heading]) -> tuple[int, ...]:
    """A heading that stands once is about the row. One that follows each term is about that."""

    def term_before(note: Heading) -> int:
        return max((each.column for each in terms if each.column < note.column), default=-1)

    columns = []
    for note in notes:
        terms_with_one = {term_before(other) for other in notes if other.role is note.role}
        is_about_row = len(terms_with_one) == 1 or note.stem == ("source", "flags")
        if is_about_row or term_before(note) == column:
            columns.append(note.column)
    return tuple(columns)
