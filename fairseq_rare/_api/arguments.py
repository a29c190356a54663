"""Turn what a caller passes into the pipeline's values, or say what is wrong with it."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import regex

from .._errors import RareError, UsageError
from .._files.lines import MAX_LINE_BYTES
from .._languages.pair import Languages
from .._memory.pairs import MemoryPair
from .._terms.glossary import Entry, Glossary
from .._text.placeholders import Placeholders

if TYPE_CHECKING:
    from .._memory.memory import Memory

File = str | os.PathLike[str]
Terms = Mapping[str, str | Sequence[str] | None]
GlossaryLike = File | Sequence[File] | Terms | Sequence[Terms | None] | None

MemoryLike = File | Sequence[File] | Sequence[tuple[str, str]] | Mapping[str, str] | None


class MemoryArgument:
    """Resolves a `memory` argument. It is read and aligned again only when it has changed."""

    def __init__(self, languages: Languages) -> None:
        self._languages = languages
        self._last_read: tuple[object, Memory] | None = None

    def resolve(self, given: MemoryLike) -> Memory | None:
        if given is None:
            return None
        files = files_of(given)
        pairs = [] if files else _pairs_of(given)
        version = versions_of(files) or pairs
        if self._last_read is None or self._last_read[0] != version:
            self._last_read = (version, self._read(files, pairs))
        return self._last_read[1]

    def _read(self, files: Sequence[Path], pairs: Sequence[MemoryPair]) -> Memory:
        from .._documents.memories import read_memory

        return read_memory(files, self._languages, pairs)


def _pairs_of(given: Any) -> list[MemoryPair]:
    if not isinstance(given, Mapping | list | tuple):
        raise RareError(f"the memory is a {type(given).__name__}; give a file or a list of pairs")
    pairs = []
    for number, pair in enumerate(given.items() if isinstance(given, Mapping) else given, 1):
        name = f"pair {number} of the memory"
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise RareError(f"{name} is not a source with its translation; give two strings")
        source, translation = (valid_text(text, name) for text in pair)
        if source.strip() and translation.strip():
            pairs.append(MemoryPair(source, translation, f"pair {number}"))
    return pairs


class GlossaryArgument:
    """Resolves a `glossary` argument. Files are read again only when they have changed."""

    def __init__(self, read: Callable[[Sequence[Path]], Glossary], source_lang: str) -> None:
        self._read = read
        self._source_lang = source_lang
        self._last_read: tuple[object, Glossary] | None = None

    def resolve(self, given: GlossaryLike, count: int) -> list[Glossary | None]:
        """Return the glossary for each of `count` sentences."""
        if given is None:
            return [None] * count
        if files := files_of(given):
            return [self._of_files(files)] * count
        if isinstance(given, bytes) or not isinstance(given, Sequence):
            return [self._of_terms(given, "the glossary")] * count
        if len(given) != count:
            raise RareError(
                f"there are {count:,} sentences but {len(given):,} glossaries; give one each"
            )
        glossaries: list[Glossary | None] = []
        for number, terms in enumerate(given, 1):
            glossaries.append(self._of_terms(terms or {}, f"glossary {number}"))
        return glossaries

    def _of_files(self, files: Sequence[Path]) -> Glossary:
        version = versions_of(files)
        if self._last_read is None or self._last_read[0] != version:
            self._last_read = (version, self._read(files))
        return self._last_read[1]

    def _of_terms(self, terms: Any, name: str) -> Glossary:
        if not isinstance(terms, Mapping):
            raise RareError(f"{name} is a {type(terms).__name__}; give a file or a mapping")
        entries = []
        for number, (term, given) in enumerate(terms.items(), 1):
            if given is None:
                targets = []
            elif isinstance(given, list | tuple):
                targets = list(given)
            else:
                targets = [given]
            if not all(isinstance(text, str) for text in (term, *targets)):
                raise RareError(f"{name}, entry {term!r}: terms and translations must be strings")
            tidied = [" ".join(target.split()) for target in targets if target.strip()]
            entries.append(Entry(term.strip(), tuple(tidied), number))
        return Glossary(entries, name, self._source_lang)


def files_of(given: Any) -> list[Path]:
    """Return the files that an argument names, or none if it is something else than files."""
    items = given if isinstance(given, list | tuple) else [given]
    if all(isinstance(item, str | os.PathLike) for item in items):
        return [Path(item) for item in items]
    return []


def versions_of(files: Sequence[Path]) -> list[object]:
    """Return a value that changes when one of the files does."""
    versions: list[object] = []
    for file in files:
        versions.append(file.absolute())
        if file.is_file():
            versions += [file.stat().st_mtime_ns, file.stat().st_size]
    return versions


def placeholders_of(patterns: str | Sequence[str]) -> Placeholders:
    """Return the caller's own placeholder patterns, each of which must be a regular expression."""
    patterns = [patterns] if isinstance(patterns, str) else patterns
    for pattern in patterns:
        try:
            regex.compile(pattern)
        except (regex.error, TypeError) as error:
            raise UsageError(f"{pattern!r} is no regular expression: {error}") from None
    return Placeholders(patterns=tuple(patterns))


def valid_sentences(sentences: str | Iterable[str]) -> list[str]:
    if isinstance(sentences, bytes | bytearray) or not isinstance(sentences, Iterable):
        raise RareError(f"give a string or a list of strings, not {type(sentences).__name__}")
    texts = []
    for number, text in enumerate([sentences] if isinstance(sentences, str) else sentences, 1):
        text = valid_text(text, f"sentence {number}")
        # The line ends of an open file are no part of its sentences.
        texts.append(text.rstrip("\r\n") if isinstance(sentences, io.IOBase) else text)
    return texts


def valid_text(text: Any, name: str) -> str:
    """Return `text` if it is a string that we can take. An error calls it `name`."""
    if not isinstance(text, str):
        raise RareError(f"{name} is a {type(text).__name__}; give strings")
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise RareError(f"{name} is not valid Unicode; decode it as UTF-8") from None
    if size > MAX_LINE_BYTES:
        raise RareError(f"{name} has over {MAX_LINE_BYTES:,} bytes; give it in parts")
    return text
