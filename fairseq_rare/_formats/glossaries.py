"""Glossaries as spreadsheets save them: TSV or CSV, the source first."""

from __future__ import annotations

import csv
import itertools
import logging
from collections.abc import Container, Iterator
from pathlib import Path

from .._errors import RareError, error_at
from .._text.glossary import Entry, Glossary
from .lines import plain_suffix, read_lines

logger = logging.getLogger(__name__)

MAX_ENTRIES = 1_000_000
_DELIMITERS = ("\t", ";", ",")
_SOURCE_HEADINGS = {"source", "src", "term", "source term"}
_TARGET_HEADINGS = {"target", "tgt", "translation", "target term"}


def read_glossary(
    path: Path, source_lang: str, target_lang: str, words: tuple[Container[str], ...] = ((), ())
) -> Glossary:
    """`words` are the source's and the target's, by which swapped columns are noticed."""
    entries = _entries(path, source_lang, target_lang)
    head = list(itertools.islice(entries, 1000))
    if _evidence(head, *words[::-1]) > 2 * _evidence(head, *words):
        logger.warning(
            "%s: the columns look swapped; put %s first, or name them in a first row (%s, %s)",
            *(path, source_lang, target_lang, source_lang),
        )
    glossary = Glossary(itertools.chain(head, entries), str(path), source_lang)
    if not glossary:
        raise RareError(f"{path}: has no entries; export it again, or leave the glossary out")
    return glossary


def _evidence(entries: list[Entry], first: Container[str], second: Container[str]) -> int:
    """How many words of the two columns belong to these languages, and not to the other."""
    return sum(
        word in own and word not in other
        for entry in entries
        for target in entry.targets
        for text, own, other in ((entry.source, first, second), (target, second, first))
        for word in {*text.split(), *text.lower().split()}
    )


def _entries(path: Path, source: str, target: str) -> Iterator[Entry]:
    rows = _rows(path)
    head = list(itertools.islice(rows, 10))
    columns = (0, 1)
    for k, (_, cells) in enumerate(head):
        names = [cell.lower() for cell in cells]
        first = [i for i, name in enumerate(names) if name in {source.lower(), *_SOURCE_HEADINGS}]
        second = [i for i, name in enumerate(names) if name in {target.lower(), *_TARGET_HEADINGS}]
        # Only a title may stand above the header.
        if first and second and all(sum(map(bool, above)) == 1 for _, above in head[:k]):
            columns, head = (first[0], second[0]), head[k + 1 :]
            break
    else:
        rows = _two_columns(itertools.chain(head, rows), path)
        head = []
    for count, (number, cells) in enumerate(itertools.chain(head, rows), 1):
        if count > MAX_ENTRIES:
            raise error_at(path, number, f"over {MAX_ENTRIES:,} entries; keep the terms you need")
        term, translation = (cells[i] if i < len(cells) else "" for i in columns)
        if not term:
            raise error_at(path, number, "has no source term; add it or remove the row")
        yield Entry(term, (translation,) if translation else (), number)


def _two_columns(
    rows: Iterator[tuple[int, list[str]]], path: Path
) -> Iterator[tuple[int, list[str]]]:
    for number, cells in rows:
        if any(cells[2:]):
            raise error_at(
                path,
                number,
                "has more than two cells; quote a term that holds the separator, or name the "
                "columns in a first row (source, target)",
            )
        yield number, cells


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line that it starts on."""
    lines = read_lines(path)
    head = list(itertools.islice(lines, 50))
    skipped = 0
    if head and len(head[0]) == 5 and head[0].startswith("sep="):  # Excel's hint
        delimiter, skipped = head.pop(0)[4], 1
    elif plain_suffix(path) == ".tsv" and any("\t" in line for line in head):
        delimiter = "\t"
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in head))
    reader = csv.reader(
        (line + "\n" for line in itertools.chain(head, lines)),
        delimiter=delimiter,
        skipinitialspace=delimiter != "\t",
        strict=True,
    )
    number = 1 + skipped
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells):
                yield number, cells
            number = reader.line_num + 1 + skipped
    except (csv.Error, ValueError) as error:
        raise RareError(
            f"{path}, line {number}: {error}; a quote in a cell must be doubled, inside quotes"
        ) from None
