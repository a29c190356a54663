"""The glossaries and memories that the flags name, for each language of a run.

A project seldom has them for all of its languages. So one that lacks a language is left out of
that language with a warning. Where the user asks for one language alone, that is an error.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from .._documents.formats import format_of
from .._documents.languages import Locales
from .._documents.named_languages import languages_of_catalogue, languages_of_translation
from .._errors import NoPairsError, RareError, UsageError
from .._files.lines import open_bytes, plain_suffix
from .._languages.pair import Languages
from .path_patterns import (
    LANGUAGE_FIELDS,
    check_fields,
    has_language_field,
    matches_some_language,
    path_for_language,
)

if TYPE_CHECKING:
    from .._memory.memory import Memory
    from .._memory.pairs import MemoryPair
    from .._terms.glossary import Glossary

logger = logging.getLogger(__name__)

UNUSED_LANGUAGE = "tlh"
"""No one keeps terms in Klingon, so a file that seems to have some does not name its languages."""

Resource = TypeVar("Resource")


class ProjectResources:
    def __init__(
        self, glossaries: Sequence[Path], memories: Sequence[Path], has_one_language: bool
    ) -> None:
        for flag, patterns in (("--glossary", glossaries), ("--memory", memories)):
            for pattern in patterns:
                check_fields(flag, pattern, LANGUAGE_FIELDS)
                if has_language_field(pattern) and not matches_some_language(pattern):
                    raise RareError(f"{pattern}: is not there for any language; correct the name")
        self._glossaries = glossaries
        self._memories = memories
        self._has_one_language = has_one_language

    def glossary_paths(self, languages: Locales) -> list[Path]:
        paths = []
        for pattern in self._glossaries:
            path = path_for_language(pattern, languages.target)
            if has_language_field(pattern) and not path.exists():
                _warn(f"{path}: is not there", languages)
            else:
                check_readable(path)
                paths.append(path)
        return paths

    def memory_paths(self, languages: Locales, own: set[str]) -> list[Path]:
        """Return the memories of a language, but for the real paths in `own`."""
        paths = []
        for pattern in self._memories:
            path = path_for_language(pattern, languages.target)
            if os.path.realpath(path) in own:
                continue
            if not has_language_field(pattern):
                if self._has_one_language or _may_serve(path, languages):
                    paths.append(path)
            elif path.exists() or _is_parallel_text(path, languages):
                paths.append(path)
            else:
                _warn(f"{path}: is not there", languages)
        return paths

    def memory_files(self, paths: Sequence[Path], languages: Locales) -> list[Path]:
        """Return every file that these memories are read from, and refuse one that is missing."""
        if not paths:
            return []
        from .._documents.memories import find_memory

        files = []
        for path in paths:
            try:
                files += find_memory(path, languages.languages).paths
            except NoPairsError:
                if self._has_one_language:
                    raise
        for file in files:
            check_readable(file)
        return files

    def read_glossary(
        self, paths: list[Path], languages: Locales, read: Callable[[list[Path]], Glossary]
    ) -> Glossary | None:
        return self._read_those_with_pairs(paths, languages, read)

    def read_memory(
        self, paths: list[Path], languages: Locales, pairs: Sequence[MemoryPair] = ()
    ) -> Memory | None:
        """Return one memory of the files and of `pairs`, which are preferred."""
        if not paths and not pairs:
            return None
        from .._documents.memories import read_memory

        def read(some: list[Path]) -> Memory:
            return read_memory(some, languages.languages, pairs)

        memory = self._read_those_with_pairs(paths, languages, read)
        return read([]) if memory is None else memory

    def _read_those_with_pairs(
        self, paths: list[Path], languages: Locales, read: Callable[[list[Path]], Resource]
    ) -> Resource | None:
        remaining = list(paths)
        while remaining:
            try:
                return read(remaining)
            except NoPairsError as error:
                lacking = _file_named_in(error, remaining)
                has_field = lacking not in (*self._glossaries, *self._memories)
                if lacking is None or (self._has_one_language and not has_field):
                    raise
                _warn(str(error).rpartition(";")[0] or str(error), languages)
                remaining.remove(lacking)
        return None

    def check_shared_files(self, source_lang: str) -> None:
        """Refuse a file that several languages are to share, if it does not tell them apart.

        Two columns with no header would put one language's words into all the others.
        """
        for path in self._glossaries:
            if not has_language_field(path):
                _check_shared(path, source_lang, _has_terms)
        for path in self._memories:
            # TMX always names its languages, and is too large to be read for nothing.
            if not has_language_field(path) and plain_suffix(path) != ".tmx":
                _check_shared(path, source_lang, _has_pairs)


def check_readable(file: Path | None) -> None:
    if file and not file.is_fifo():
        with open_bytes(file):
            pass


def _warn(problem: str, languages: Locales) -> None:
    logger.warning("warning: %s, so %s goes without it", problem, languages.target)


def _file_named_in(error: RareError, paths: list[Path]) -> Path | None:
    """Every error starts with its file. One about parallel text starts with a longer name."""
    named = [path for path in paths if str(error).startswith(str(path))]
    return max(named, key=lambda path: len(str(path)), default=None)


def _is_parallel_text(prefix: Path, languages: Locales) -> bool:
    return any(prefix.parent.glob(f"{prefix.name}.{languages.source}*"))


def _may_serve(memory: Path, languages: Locales) -> bool:
    """Tell whether a memory may be for this language. `--memory de.po` is not for French."""
    target = _target_of(memory)
    return target is None or languages.is_target(target)


def _target_of(memory: Path) -> str | None:
    """Return the one language that a memory is for, if it is a document that names one."""
    document_format = format_of(memory)
    if document_format is None or not memory.is_file():
        return None
    if document_format.is_catalogue:
        return languages_of_catalogue(memory, document_format.read_translated(memory)).target
    return languages_of_translation(memory, None).target


def _check_shared(path: Path, source_lang: str, is_read: Callable[[Path, str], bool]) -> None:
    if path.is_fifo():
        raise UsageError(f"{path}: is a pipe, which cannot be read for each language; give a file")
    try:
        names_no_language = is_read(path, source_lang)
    except RareError:
        return  # Either it names its languages, or it is refused when it is read in earnest.
    if names_no_language:
        raise UsageError(
            f"{path}: does not name the language of its translations, so several languages cannot "
            "share it; name it in the header, or give one file for each with {lang} in the flag"
        )


def _has_terms(path: Path, source_lang: str) -> bool:
    """A list of names that are never translated is right for every language, and does not count."""
    from .._terms.files import read_entries

    entries = read_entries(path, source_lang, UNUSED_LANGUAGE)
    return any(entry.translations != (entry.source,) for entry in entries)


def _has_pairs(path: Path, source_lang: str) -> bool:
    from .._documents.memories import read_pairs

    if _target_of(path):
        return False
    return any(read_pairs([path], Languages(source_lang, UNUSED_LANGUAGE)))
