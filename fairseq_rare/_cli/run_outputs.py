"""The records and the report, each of which covers a whole run of `translate`."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from .._files.atomic import atomic_text, is_stream
from .._pipeline.record import dump_record
from .._pipeline.translation import Translation
from .plan import FileJob

logger = logging.getLogger(__name__)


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
