"""The records and the report, each of which covers a whole run of `translate`."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TextIO

from .._errors import RareError
from .._files.atomic import atomic_text, is_stream
from .._files.progress import ProgressFile
from .._pipeline.record import dump_record
from .._pipeline.translation import Translation
from .plan import FileJob

logger = logging.getLogger(__name__)

_WRITTEN_KEY = "written"


class WrittenTranslations:
    """What failed runs wrote into a catalogue. The run that completes it reports those too."""

    def __init__(self, progress: ProgressFile | None) -> None:
        self._progress = progress
        saved = progress.get(_WRITTEN_KEY) if progress else None
        self._earlier = [Translation(each["text"], each["record"]) for each in saved or []]
        self._all: list[Translation] = []

    def add(self, translation: Translation) -> None:
        if self._progress:
            self._all.append(translation)

    def of_failed_runs(self) -> list[Translation]:
        """Return, once, those that this run has not made again. They are numbered after its own."""
        made = {_identity_of(translation) for translation in self._all}
        earlier = [each for each in self._earlier if _identity_of(each) not in made]
        self._earlier = []
        for translation in earlier:
            translation.record["id"] = len(self._all)
            self._all.append(translation)
        return earlier

    def save(self) -> None:
        """This follows another error, which is the one to tell."""
        if self._progress:
            with suppress(RareError):
                self._progress.add({_WRITTEN_KEY: [vars(each) for each in self._all]})


def _identity_of(translation: Translation) -> tuple[str, ...]:
    return translation.record["input"], *translation.record.get("notes", [])


class RunOutputs:
    """Both files appear when `finish` is called. Until then the records are in a partial file."""

    def __init__(self, records: Path | None, report: Path | None, is_project: bool) -> None:
        self._records_path = records
        self._report_path = report
        self._is_project = is_project
        self._stack = ExitStack()
        self._records: TextIO | None = None
        self._shown: dict[FileJob, list[Translation]] = {}
        self.has_translations = False
        self.is_finished = False

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self._records_path, self._report_path) if path]

    def add(self, file: FileJob, translation: Translation) -> None:
        self.has_translations = True
        if self._report_path:
            self._shown.setdefault(file, []).append(translation)
        if not self._records_path:
            return
        if self._records is None:
            self._records = self._stack.enter_context(atomic_text(self._records_path))
        record = translation.record
        if self._is_project:
            record = {**record, "input_file": str(file.input), "output_file": str(file.output)}
            record["target_lang"] = file.languages.target
        print(dump_record(record), file=self._records)

    def finish(self, files: Iterable[FileJob], keeps_earlier: bool) -> None:
        """Write both files. With `keeps_earlier`, those of an earlier run stay as they are."""
        self.is_finished = True
        with self._stack:
            if self._report_path and not self._is_kept(self._report_path, keeps_earlier):
                self._write_report(self._report_path, files)
            path = self._records_path
            if path and self._records is None and not self._is_kept(path, keeps_earlier):
                self._stack.enter_context(atomic_text(path))

    def abandon(self, error: BaseException) -> None:
        self._stack.__exit__(type(error), error, error.__traceback__)

    def _is_kept(self, path: Path, keeps_earlier: bool) -> bool:
        is_kept = keeps_earlier and path.exists() and not is_stream(path)
        if is_kept:
            logger.info("%s: left as it is, since nothing was translated", path)
        return is_kept

    def _write_report(self, path: Path, files: Iterable[FileJob]) -> None:
        from .._documents.report import ReportPart, write_report

        parts = []
        for file in files:
            name = str(file.input) if self._is_project else ""
            output = str(file.output) if self._is_project else ""
            parts.append(ReportPart(file.languages, self._shown.get(file, []), name, output))
        write_report(path, parts)
