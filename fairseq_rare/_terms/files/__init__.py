"""Glossaries as people keep them: CSV, TSV, spreadsheets and TBX."""

from __future__ import annotations

import logging
import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from ..._errors import RareError, error_at
from ..._files.lines import plain_suffix, read_blocks
from ..glossary import Entry, Glossary
from .concepts import Concept, merge
from .delimited import read_delimited
from .language_names import LanguagePair
from .spreadsheets import read_sheets
from .tables import table_concepts
from .tbx import tbx_concepts

logger = logging.getLogger(__name__)

MAX_BYTES = 200_000_000
"""For the file, and for what it unpacks to."""
_XML = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|!--|martif|tbx)|\xff\xfe<\0\?", re.IGNORECASE
)
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{]\s*")')
_OTHER_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".po", ".html")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAMPLE = 1000


def read_glossary(
    paths: Path | Sequence[Path],
    source_lang: str,
    target_lang: str,
    words: tuple[Container[str], ...] = ((), ()),
) -> Glossary:
    """Read one glossary from one file or several.

    `words` are the source's and the target's, by which a wrong layout is noticed.
    """
    if isinstance(paths, Path):
        paths = [paths]
    concepts: list[Concept] = []
    for path in paths:
        own = list(_concepts(path, LanguagePair(source_lang, target_lang)))
        head = _entries_of(own, path, source_lang, target_lang)[:_SAMPLE]
        _check_one_column(head, path, *words)
        if _evidence(head, *words[::-1]) > 2 * _evidence(head, *words):
            logger.warning(
                "%s: the columns look swapped; put %s first, or name them in a first row (%s, %s)",
                *(path, source_lang, target_lang, source_lang),
            )
        concepts += own
    name = ", ".join(str(path) for path in paths)
    return Glossary(merge(concepts, name, warn=False), name, source_lang)


def read_entries(path: Path, source_lang: str, target_lang: str) -> list[Entry]:
    """One for each source term, in the order of the file, which is read once and may be a pipe."""
    concepts = _concepts(path, LanguagePair(source_lang, target_lang))
    return _entries_of(concepts, path, source_lang, target_lang)


def _entries_of(
    concepts: Iterable[Concept], path: Path, source_lang: str, target_lang: str
) -> list[Entry]:
    entries = merge(concepts, str(path))
    if not entries:
        raise RareError(
            f"{path}: has no entries that translate {source_lang} into {target_lang}; export it "
            "again, or leave the glossary out"
        )
    return entries


def _concepts(path: Path, pair: LanguagePair) -> Iterable[Concept]:
    data = _read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return table_concepts(read_sheets(data, str(path), MAX_BYTES), pair)
    if _XML.match(data) or plain_suffix(path) in (".tbx", ".xml"):
        return tbx_concepts(data, str(path), pair)
    if data.startswith(_OLD_OFFICE):
        raise RareError(f"{path}: is an .xls file or has a password; save it as a plain .xlsx")
    if _JSON.match(data) or plain_suffix(path) in _OTHER_SUFFIXES:
        raise RareError(f"{path}: is not a table or a termbase; give CSV, TSV, .xlsx, .ods or TBX")
    return table_concepts([read_delimited(data, str(path), plain_suffix(path) == ".tsv")], pair)


def _read_bytes(path: Path) -> bytes:
    blocks, size = [], 0
    for block in read_blocks(path):
        blocks.append(block)
        size += len(block)
        if size > MAX_BYTES:
            raise RareError(f"{path}: holds over {MAX_BYTES:,} bytes; export only what you need")
    return b"".join(blocks)


def _belongs(word: str, own: Container[str], other: Container[str]) -> bool:
    return any(form in own and form not in other for form in (word, word.lower()))


def _evidence(entries: Sequence[Entry], first: Container[str], second: Container[str]) -> int:
    """How many words of the two columns belong to these languages, and not to the other."""
    return sum(
        _belongs(word, own, other)
        for entry in entries
        for target in entry.targets
        for text, own, other in ((entry.source, first, second), (target, second, first))
        for word in text.split()
    )


def _check_one_column(
    entries: Sequence[Entry], path: Path, source: Container[str], target: Container[str]
) -> None:
    """Refuse terms to copy that are really pairs, with only a space between the two languages."""
    if any(entry.targets or " " not in entry.source for entry in entries):
        return
    for entry in entries:
        first, *_, last = entry.source.split()
        if _belongs(first, source, target) and _belongs(last, target, source):
            raise error_at(
                path,
                entry.line,
                f"{entry.source!r} reads as a term and its translation; put a tab or a comma "
                "between the two, or write a term to copy in both columns",
            )
    logger.warning("%s: gives no translations, so each row is one term to copy", path)
