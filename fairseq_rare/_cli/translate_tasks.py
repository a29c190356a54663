"""The two kinds of input that `translate` takes through a job: lines of text, and a document.

Making a task refuses what can be refused without a model. Its `run` yields the translations.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from .._documents.document import Document, EntryCounts, FillOptions, Translations
from .._documents.formats import (
    FORMATS,
    Format,
    format_of,
    format_shown_by,
    is_named_as_plain_text,
    starts_as_data,
)
from .._documents.languages import Locales
from .._documents.source import read_bytes
from .._errors import RareError, UsageError
from .._files.atomic import atomic_text, is_same_file, is_stream, write_bytes
from .._files.lines import STDIN, is_compressed, read_lines
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input, Translation
from .job import BatchJob

START_CHARACTERS = 8192
"""This much of an input is searched for the signs of a document."""


class LinesTask:
    """Translates lines of text as a stream."""

    def __init__(self, path: Path | None, output: Path | None, lang: str, is_trusted: bool) -> None:
        """None is a standard stream. Input that `is_trusted` is read as lines whatever it holds."""
        self._path = path
        self._output = output
        self._is_trusted = is_trusted
        self.counts = EntryCounts()
        self.has_work = True
        if path and not is_trusted and not is_named_as_plain_text(path, lang):
            packed_format = format_of(Path(path.stem)) if is_compressed(path) else None
            if packed_format:
                raise self._document_error(packed_format)
            known = ", ".join(known.title for known in FORMATS.values())
            raise UsageError(
                f"{path}: is not named as plain text (.txt or .{lang}) or as a document that can "
                f"be read ({known}), and its structure would be translated too; convert it to "
                "one of those, or give --format lines if each line is plain text"
            )

    def finished_pairs(self) -> list[MemoryPair]:
        """Return no pairs, since lines of text hold only one language."""
        return []

    def run(self, job: BatchJob, outputs: ExitStack) -> Iterator[Translation]:
        """Yield each translation once it is written. The output appears when `outputs` closes."""
        stream = outputs.enter_context(atomic_text(self._output)) if self._output else sys.stdout
        for translation in job.translate(self._read()):
            print(translation.text, file=stream)
            if not translation.record["input"].strip():
                self.counts.skipped += 1
            elif translation.record["id"] in job.resumed:
                self.counts.kept += 1
            else:
                self.counts.filled += 1
            yield translation

    def _read(self) -> Iterator[Input]:
        """Refuse a document by its first lines. None is read ahead, so that a pipe streams."""
        start = ""
        for line in read_lines(self._path):
            if not self._is_trusted and len(start) < START_CHARACTERS:
                start += line[:START_CHARACTERS] + "\n"
                self._refuse_structure(start)
            yield Input(line)

    def _refuse_structure(self, start: str) -> None:
        shown_format = format_shown_by(start)
        if shown_format:
            raise self._document_error(shown_format)
        if starts_as_data(start):
            raise UsageError(
                f"{self._path or STDIN}: is XML or JSON, whose structure would be translated too; "
                "give --format xliff if it is XLIFF, or --format lines if each line is plain text"
            )

    def _document_error(self, document_format: Format) -> UsageError:
        return UsageError(
            f"{self._path or STDIN}: is {document_format.title}, whose structure would be "
            f"translated too; give --format {document_format.name}, or an uncompressed file whose "
            f"name ends in {document_format.suffixes[0]}"
        )


class DocumentTask:
    """Translates a document. A catalogue keeps what its output has translated already."""

    def __init__(
        self,
        path: Path | None,
        output: Path | None,
        document_format: Format,
        languages: Locales,
        options: FillOptions,
    ) -> None:
        path = path or Path("/dev/stdin")
        self._output = output
        self._catalogue_file = None
        """This is the output, if it is a catalogue in a file and so may hold someone's work."""
        self._earlier_content = b""
        self._finished: Iterator[MemoryPair] = iter(())
        self._document: Document
        if not document_format.is_catalogue:
            self._document = document_format.read(path, languages)
            self.counts = EntryCounts(filled=len(list(self._document.segments())))
            return
        if output and not is_stream(output):
            self._catalogue_file = output
            self._earlier_content = _content_of(output)
            if self._earlier_content.strip() and not is_same_file(path, output):
                options = replace(options, existing=output)
        catalogue = document_format.read_catalogue(path, languages, options)
        self._document = catalogue
        self._finished = catalogue.finished
        self.counts = catalogue.counts

    @property
    def has_work(self) -> bool:
        return any(True for _ in self._document.segments())

    def finished_pairs(self) -> list[MemoryPair]:
        """Return what a person has translated in the input and the output, each pair once."""
        distinct: dict[MemoryPair, MemoryPair] = {}
        for pair in self._finished:
            content = replace(pair, origin="")
            distinct.pop(content, None)  # The output's pair must come last, to be preferred.
            distinct[content] = pair
        return list(distinct.values())

    def run(self, job: BatchJob, outputs: ExitStack) -> Iterator[Translation]:
        """Write the whole document, and then yield the translation of each distinct segment."""
        segments_by_input: dict[Input, list[Input]] = {}
        for segment in self._document.segments():
            given = job.without_unread(segment)
            segments_by_input.setdefault(given, []).append(segment)
        inputs = list(segments_by_input)
        distinct = []
        finished: dict[Input, Translation] = {}
        translations = Translations(finished)
        try:
            for translation, given in zip(job.translate(inputs), inputs, strict=True):
                distinct.append(translation)
                finished.update(dict.fromkeys(segments_by_input[given], translation))
        except BaseException:
            # A catalogue is of use though some entries are empty. If it cannot be written, the
            # progress file still has the work, and the first error is the one to tell.
            if finished and self._catalogue_file:
                with suppress(RareError):
                    self._write(translations)
            raise
        self._write(translations)
        translations.update_records()
        yield from distinct

    def _write(self, translations: Translations) -> None:
        content = self._document.write(translations)
        if self._catalogue_file and _content_of(self._catalogue_file) != self._earlier_content:
            raise RareError(
                f"{self._catalogue_file}: was changed while the job ran, so it is left as it is; "
                "run the same command again to add the new translations to it"
            )
        if self._output:
            write_bytes(self._output, content)
        else:
            sys.stdout.buffer.write(content)


def _content_of(path: Path) -> bytes:
    return read_bytes(path) if path.exists() else b""
