"""Find the files that a memory's name stands for, and the reader for their format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ..._errors import NoPairsError, RareError
from ..._files.lines import (
    MAX_RAW_CHARACTERS,
    find_text,
    is_compressed,
    plain_suffix,
    read_lines,
    unequal_lengths,
)
from ..._languages.codes import language_of
from ..._languages.pair import Languages
from ..._memory.pairs import MemoryPair
from ..converters import refusal_of
from ..file_names import find_source
from ..formats import Format, format_of
from ..languages import Locales
from ..ledger import ledger_path
from .language_check import checked_by_words
from .segments import as_segments
from .tables import read_table
from .tmx import read_tmx


@dataclass(frozen=True)
class MemoryFile:
    """A memory on disk."""

    path: Path
    languages: Languages
    translations: Path | None = None
    """If this is set, the memory is parallel text, and `path` holds only its sources."""
    source: Path | None = None
    """If this is set, `path` is a document with one language, and translates this one."""

    @property
    def paths(self) -> list[Path]:
        if self.source:
            ledger = ledger_path(self.path)
            return [self.path, self.source, *([ledger] if ledger.is_file() else [])]
        if self.translations:
            return [self.path, self.translations]
        return [self.path]

    def pairs(self) -> Iterator[MemoryPair]:
        """Yield the pairs that a person has finished. A memory with none is refused."""
        count = 0
        for pair in self._read():
            if max(len(pair.source), len(pair.translation)) > MAX_RAW_CHARACTERS:
                raise RareError(
                    f"{pair.origin}: a text has over {MAX_RAW_CHARACTERS:,} characters; split it"
                )
            count += 1
            yield pair
        if not count:
            raise NoPairsError(
                f"{self.path}: has no text with a finished translation, and empty, fuzzy and "
                "machine translations do not count; export it again, or leave the memory out"
            )

    def _read(self) -> Iterator[MemoryPair]:
        locales = Locales(self.languages.source, self.languages.target)
        if self.translations:
            return as_segments(_read_parallel(self.path, self.translations), locales)
        if plain_suffix(self.path) == ".tmx":
            return as_segments(read_tmx(self.path, locales), locales)
        document_format = _memory_format(self.path)
        if document_format:
            return self._read_document(document_format, locales)
        return as_segments(read_table(self.path, self.languages), locales)

    def _read_document(self, document_format: Format, locales: Locales) -> Iterator[MemoryPair]:
        if self.source:
            finished = document_format.read_finished_pair(self.source, self.path, locales)
            remedy = f"it was read as the translation of {self.source}"
        else:
            finished = document_format.read_finished(self.path, locales)
            remedy = "if it is in those, name both languages in its header"
        if finished.names_languages:
            return iter(finished.pairs)
        return checked_by_words(finished.pairs, self.path, self.languages, remedy)


def find_memory(path: Path, languages: Languages) -> MemoryFile:
    """Return the memory that a name stands for. Parallel text goes by either file or its prefix."""
    document_format = _memory_format(path)
    if document_format and document_format.can_pair:
        if not path.is_file():
            raise RareError(f"{path}: is not there; name a translation that lies in a file")
        source = find_source(path, Locales(languages.source, languages.target))
        return MemoryFile(path, languages, source=source)
    if document_format:
        return MemoryFile(path, languages)
    plain = path.with_suffix("") if is_compressed(path) else path
    codes = [*_spellings(languages.source), *_spellings(languages.target)]
    is_one_side = plain.suffix.removeprefix(".") in codes
    if is_one_side or not path.is_file():
        prefix = plain.with_suffix("") if is_one_side else path
        sources = _find_side(prefix, languages.source, path)
        translations = _find_side(prefix, languages.target, path)
        if sources and translations and sources != translations:
            return MemoryFile(sources, languages, translations)
        if sources or translations:
            missing = languages.target if sources else languages.source
            raise NoPairsError(
                f"{sources or translations}: is one side of a parallel text, but there is no "
                f"{prefix}.{missing}; put the other side beside it under that name"
            )
    if path.is_dir():
        raise RareError(f"{path}: is a folder; give each of its memories with its own --memory")
    refusal = refusal_of(path)
    if refusal:
        raise RareError(refusal)
    return MemoryFile(path, languages)


def _memory_format(path: Path) -> Format | None:
    named = format_of(Path("memory" + plain_suffix(path)))
    if named and (named.is_catalogue or named.can_pair):
        return named
    return None


def _spellings(lang: str) -> list[str]:
    """Return the suffixes by which a file may name a language: pt-BR, pt_BR and pt."""
    return [lang, lang.replace("-", "_"), lang.replace("_", "-"), language_of(lang)]


def _find_side(prefix: Path, lang: str, given: Path) -> Path | None:
    for spelling in _spellings(lang):
        name = f"{prefix}.{spelling}"
        if given.exists() and name in (str(given), str(given).removesuffix(given.suffix)):
            return given
        found = find_text(str(prefix), spelling)
        if found:
            return found
    return None


def _read_parallel(sources: Path, translations: Path) -> Iterator[MemoryPair]:
    lines = zip_longest(read_lines(sources), read_lines(translations))
    source_count = translation_count = 0
    has_extra_text = False
    for number, (source, translation) in enumerate(lines, 1):
        if source is not None:
            source_count = number
        if translation is not None:
            translation_count = number
        if source is not None and translation is not None:
            yield MemoryPair(source, translation, f"{sources}:{number}")
        elif (source or translation or "").strip():
            has_extra_text = True
    if has_extra_text:
        raise unequal_lengths(sources, source_count, translations, translation_count)
