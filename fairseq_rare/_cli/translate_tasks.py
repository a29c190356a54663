"""The kinds of input that `translate` takes through a job: lines, a file with keys, and a page.

Making a task refuses what can be refused without a model. Its `run` yields the translations.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from .._documents.converters import refusal_of
from .._documents.document import (
    Catalogue,
    EntryCounts,
    FillOptions,
    OneLanguageCatalogue,
    Translations,
)
from .._documents.formats import (
    FORMATS,
    Format,
    format_of,
    format_shown_by,
    is_named_as_plain_text,
    starts_as_data,
)
from .._documents.ledger import Ledger, write_ledger
from .._documents.source import read_bytes
from .._errors import RareError, UsageError
from .._files.atomic import atomic_text, is_same_file, is_stream, write_bytes
from .._files.lines import STDIN, is_compressed, read_lines
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input, Translation
from .job import BatchJob
from .plan import FileJob

logger = logging.getLogger(__name__)

START_CHARACTERS = 8192
"""This much of an input is searched for the signs of a document."""
STANDARD_INPUT = Path("/dev/stdin")


class Task(Protocol):
    counts: EntryCounts
    has_work: bool
    """Whether anything is to be translated. If not, the task runs without a job, or a model."""
    has_written: bool

    def finished_pairs(self) -> Iterable[MemoryPair]:
        """Return what a person has translated in the task's files, the preferred pairs last."""

    def run(self, job: BatchJob | None, outputs: ExitStack) -> Iterator[Translation]:
        """Write the output, and yield each new translation."""


class LinesTask:
    """Translates lines of text as a stream."""

    def __init__(self, file: FileJob, is_trusted: bool) -> None:
        """Input that `is_trusted` is read as lines whatever it holds."""
        self._lines = read_plain_lines(file, is_trusted)
        self._output = file.output
        self.counts = EntryCounts()
        self.has_work = True
        self.has_written = False

    def finished_pairs(self) -> Iterable[MemoryPair]:
        """Return no pairs, since lines of text hold only one language."""
        return []

    def run(self, job: BatchJob | None, outputs: ExitStack) -> Iterator[Translation]:
        """Yield each translation once it is written. The output appears when `outputs` closes."""
        assert job
        stream = outputs.enter_context(atomic_text(self._output)) if self._output else sys.stdout
        for translation in job.translate(self._lines):
            print(translation.text, file=stream)
            if not self._output:
                self.has_written = True  # A file appears only at the end, but this line is out.
            if not translation.record["input"].strip():
                self.counts.skipped += 1
            elif translation.record["id"] in job.resumed:
                self.counts.kept += 1
            else:
                self.counts.filled += 1
            yield translation
        self.has_written = True


def read_plain_lines(file: FileJob, is_trusted: bool) -> Iterator[Input]:
    """Refuse a document by its name at once, and by its first lines as they are read."""
    path, lang = file.input, file.languages.source
    if path and not is_trusted and not is_named_as_plain_text(path, lang):
        packed_format = format_of(Path(path.stem)) if is_compressed(path) else None
        if packed_format:
            raise _document_error(path, packed_format)
        known = ", ".join(known.title for known in FORMATS.values())
        raise UsageError(
            refusal_of(path)
            or f"{path}: is not named as plain text (.txt or .{lang}) or as a document that can "
            f"be read ({known}), and its structure would be translated too; convert it to "
            "one of those, or give --format lines if each line is plain text"
        )
    return _checked_lines(path, is_trusted)


def _checked_lines(path: Path | None, is_trusted: bool) -> Iterator[Input]:
    """No line is read ahead, so that a pipe streams."""
    start = ""
    for line in read_lines(path):
        if not is_trusted and len(start) < START_CHARACTERS:
            start += line[:START_CHARACTERS] + "\n"
            _refuse_structure(path, start)
        yield Input(line)


def _refuse_structure(path: Path | None, start: str) -> None:
    shown_format = format_shown_by(start)
    if shown_format:
        raise _document_error(path, shown_format)
    if starts_as_data(start):
        raise UsageError(
            f"{path or STDIN}: is XML or JSON, whose structure would be translated too; "
            "name its format with --format, or give --format lines if each line is plain text"
        )


def _document_error(path: Path | None, document_format: Format) -> UsageError:
    return UsageError(
        f"{path or STDIN}: is {document_format.title}, whose structure would be "
        f"translated too; give --format {document_format.name}, or an uncompressed file whose "
        f"name ends in {document_format.suffixes[0]}"
    )


class OutputFile:
    """A document's output, which may hold someone's work. None is standard output."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.stored = path if path and not is_stream(path) else None
        """This is the path, if it is that of a file which can be read back."""
        self.earlier_content = self._content()

    def check_unchanged(self) -> None:
        if self._content() != self.earlier_content:
            raise RareError(
                f"{self.path}: was changed while the job ran, so it is left as it is; "
                "run the same command again to add the new translations to it"
            )

    def write(self, content: bytes) -> bool:
        """Write the content, unless the file has it already. Tell whether it was written."""
        if self.stored and self.stored.exists() and content == self.earlier_content:
            return False
        if self.path:
            write_bytes(self.path, content)
        else:
            sys.stdout.buffer.write(content)
        return True

    def _content(self) -> bytes:
        return read_bytes(self.stored) if self.stored and self.stored.exists() else b""


def translate_segments(
    segments: Iterable[Input], job: BatchJob | None, finished: dict[Input, Translation]
) -> list[Translation]:
    """Return the translation of each distinct segment.

    Each is put into `finished` as soon as it is made, so that it outlasts an error.
    """
    if job is None:
        return []
    segments_by_input: dict[Input, list[Input]] = {}
    for segment in segments:
        segments_by_input.setdefault(job.without_unread(segment), []).append(segment)
    inputs = list(segments_by_input)
    distinct = []
    for translation, given in zip(job.translate(inputs), inputs, strict=True):
        notes = [segment.comment or segment.context for segment in segments_by_input[given]]
        if any(notes):
            translation.record["notes"] = list(dict.fromkeys(filter(None, notes)))
        distinct.append(translation)
        finished.update(dict.fromkeys(segments_by_input[given], translation))
    return distinct


class CatalogueTask:
    """Fills a file that has keys. Its output keeps what it has translated already."""

    def __init__(self, file: FileJob, options: FillOptions) -> None:
        assert file.format
        path = file.input or STANDARD_INPUT
        self._file = file
        self._output = OutputFile(file.output)
        options = replace(options, output=file.output)
        existing = self._output.stored
        if existing and self._output.earlier_content.strip() and not is_same_file(path, existing):
            options = replace(options, existing=existing)
        self._paired: OneLanguageCatalogue | None = None
        self._catalogue: Catalogue
        if file.format.is_paired:
            self._paired = file.format.read_with_output(path, file.languages, options)
            self._catalogue = self._paired
        else:
            self._catalogue = file.format.read_catalogue(path, file.languages, options)
        self.counts = self._catalogue.counts
        self.has_work = any(True for _ in self._catalogue.segments())
        self.has_written = False

    def finished_pairs(self) -> Iterable[MemoryPair]:
        return self._catalogue.finished

    def run(self, job: BatchJob | None, outputs: ExitStack) -> Iterator[Translation]:
        """Write the whole file, and then yield the translation of each distinct segment.

        If the job fails, what was finished is written and yielded before the error is raised.
        """
        finished: dict[Input, Translation] = {}
        translations = Translations(finished)
        try:
            distinct = translate_segments(self._catalogue.segments(), job, finished)
        except BaseException:
            # A catalogue is of use though some entries are empty. If it cannot be written, the
            # progress file still has the work, and the first error is the one to tell.
            if finished and self._output.stored:
                with suppress(RareError):
                    self._write(translations)
            if self.has_written:
                self.counts.filled = translations.filled
                translations.update_records()
                yield from {id(each): each for each in finished.values()}.values()
            raise
        self._write(translations)
        translations.update_records()
        if self._paired:
            for warning in self._paired.warnings:
                logger.warning("%s", warning)
        yield from distinct

    def _write(self, translations: Translations) -> None:
        content = self._catalogue.write(translations)
        self._output.check_unchanged()
        if self._paired and self._output.stored:
            entries = self._paired.ledger_entries()
            ledger = Ledger(self._file.input, self._file.languages, entries)
            write_ledger(self._output.stored, ledger)
        self.has_written = self._output.write(content)
