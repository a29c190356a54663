"""Read glossaries as people keep them: CSV, TSV, spreadsheets and TBX."""

from __future__ import annotations

import logging
import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from ..._errors import NoPairsError, RareError
from ..._files.lines import plain_suffix, read_blocks
from ..glossary import Entry, Glossary
from .capitals import without_label_capitals
from .concepts import Concept, group_by_term, merge
from .delimited import read_delimited
from .language_names import LanguagePair
from .tables import table_concepts
from .word_checks import check_against_words

logger = logging.getLogger(__name__)

MAX_BYTES = 200_000_000
"""Neither a file nor what it unpacks to may be larger than this."""

_ZIP_START = b"PK\x03\x04"
_OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
_XML_START = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|!--|martif|tbx)|\xff\xfe<\0|\xfe\xff\0<", re.IGNORECASE
)
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{]\s*")')
_OTHER_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".po", ".html")


def read_glossary(
    paths: Path | Sequence[Path],
    source_lang: str,
    target_lang: str,
    words: tuple[Container[str], ...] = ((), ()),
) -> Glossary:
    """Read one glossary from one file or several.

    Args:
        paths: The files. Each is read once, so it may be a pipe.
        source_lang: The language of the terms.
        target_lang: The language of their translations.
        words: The words that a model knows of each language, by which a wrong layout is noticed.
    """
    if isinstance(paths, Path):
        paths = [paths]
    pair = LanguagePair(source_lang, target_lang)
    concepts: list[Concept] = []
    entries: list[Entry] = []
    for path in paths:
        own_concepts = without_label_capitals(list(_read_concepts(path, pair)), pair)
        entries = _entries_of_file(own_concepts, path, pair)
        check_against_words(entries, path, pair, *words)
        concepts += own_concepts
    if len(paths) > 1:
        entries = merge(group_by_term(concepts))
    return Glossary(entries, ", ".join(map(str, paths)), source_lang)


def read_entries(path: Path, source_lang: str, target_lang: str) -> list[Entry]:
    """Return one entry for each source term, as the file spells it and in the file's order."""
    pair = LanguagePair(source_lang, target_lang)
    return _entries_of_file(_read_concepts(path, pair), path, pair)


def _entries_of_file(concepts: Iterable[Concept], path: Path, pair: LanguagePair) -> list[Entry]:
    groups = group_by_term(concepts)
    entries = merge(groups)
    if not entries:
        raise NoPairsError(
            f"{path}: has no entries that translate {pair.source} into {pair.target}; export it "
            "again, or leave the glossary out"
        )
    if len(entries) < len(groups):
        logger.warning(
            "%s: %d of its %d terms have no allowed translation, and are left to the model",
            path,
            len(groups) - len(entries),
            len(groups),
        )
    return entries


def _read_concepts(path: Path, pair: LanguagePair) -> Iterable[Concept]:
    data = _read_bytes(path)
    name = str(path)
    suffix = plain_suffix(path)
    if data.startswith(_ZIP_START):
        from .spreadsheets import read_sheets

        return table_concepts(read_sheets(data, name, MAX_BYTES), pair)
    if _XML_START.match(data) or suffix in (".tbx", ".xml"):
        from .tbx import tbx_concepts

        return tbx_concepts(data, name, pair)
    if data.startswith(_OLD_OFFICE_START):
        raise RareError(f"{path}: is an .xls file or has a password; save it as a plain .xlsx")
    if _JSON_START.match(data) or suffix in _OTHER_SUFFIXES:
        raise RareError(f"{path}: is not a table or a termbase; give CSV, TSV, .xlsx, .ods or TBX")
    return table_concepts([read_delimited(data, name, named_tsv=suffix == ".tsv")], pair)


def _read_bytes(path: Path) -> bytes:
    blocks = []
    size = 0
    for block in read_blocks(path):
        blocks.append(block)
        size += len(block)
        if size > MAX_BYTES:
            raise RareError(f"{path}: holds over {MAX_BYTES:,} bytes; export only what you need")
    return b"".join(blocks)
