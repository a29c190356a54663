"""Translate a page: a file without keys, such as HTML, Markdown or plain text.

Its ledger has the translation of each segment, so only new segments need the model. It also has
the digests of the units that we wrote, so a person's edits can be found and kept.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from .._checks.faults import review_of
from .._documents.document import EntryCounts, PageDocument, Translations
from .._documents.ledger import (
    Ledger,
    PageState,
    StoredTranslation,
    check_languages,
    digest,
    line_digests,
    read_ledger,
    write_ledger,
)
from .._documents.merging import MergedPage, merge_edits
from .._documents.page_units import CutPage, cut_page, digests_of, parts_of_lines
from .._documents.plain_lines import PlainLines
from .._documents.source import read_bytes
from .._errors import RareError
from .._files.atomic import write_bytes
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input, Translation
from .job import BatchJob, key_of
from .plan import FileJob
from .translate_tasks import STANDARD_INPUT, OutputFile, read_plain_lines, translate_segments

logger = logging.getLogger(__name__)

REPLACED_SUFFIX = ".replaced"
"""A file with this after the output's name gets the edited lines whose source has changed."""


@dataclass(frozen=True)
class PageOptions:
    settings: str
    """This is the digest of all that may change a translation. A change makes them anew."""
    is_trusted: bool
    """Whether a file of no known format is read as lines whatever it holds."""
    overwrite: bool
    """Whether the output is written anew, whatever it holds."""
    may_replace_unknown: bool
    """Whether an output with no ledger may be replaced, since the user named that very file."""
    needs_records: bool
    """Whether every segment's record is wanted, which the ledger does not have."""


class PageTask:
    def __init__(self, file: FileJob, options: PageOptions) -> None:
        self._file = file
        self._document = _read_page(file, options.is_trusted)
        self._output = OutputFile(file.output)
        self._earlier = self._read_state(options)
        self._is_edited = False
        self._settings = options.settings
        stored: dict[str, StoredTranslation] = {}
        if self._earlier:
            self._is_edited = line_digests(self._output.earlier_content) != self._earlier.lines
            is_current = self._earlier.settings == options.settings and not options.needs_records
            # A page that a person has worked on is not translated anew for a change of settings.
            if is_current or self._is_edited:
                stored, self._settings = self._earlier.translations, self._earlier.settings

        self._finished: dict[Input, Translation] = {}
        self._open_segments = []
        self.counts = EntryCounts()
        for segment in self._document.segments():
            if _key(segment) in stored:
                self._finished[segment] = _as_translation(stored[_key(segment)])
                self.counts.kept += 1
            else:
                self._open_segments.append(segment)
                self.counts.filled += 1
        self.has_work = bool(self._open_segments)
        self.has_written = False

    def _read_state(self, options: PageOptions) -> PageState | None:
        """Return what we wrote last time. An output that may be all a person's is refused."""
        path = self._output.stored
        if path is None or options.overwrite or not self._output.earlier_content.strip():
            return None
        ledger = read_ledger(path)
        if ledger and ledger.page:
            is_edited = line_digests(self._output.earlier_content) != ledger.page.lines
            if is_edited or not options.may_replace_unknown:
                check_languages(path, ledger, self._file.languages)
            return ledger.page
        if options.may_replace_unknown:
            return None
        raise RareError(
            f"{path}: is there already, and has no ledger, so it may be a person's translation; "
            f"leave out {self._file.input}, or give --overwrite to replace it"
        )

    def finished_pairs(self) -> Iterable[MemoryPair]:
        """Return a person's corrections, each with its source.

        The source may have changed since they were made. So they are read from a draft of the
        new page, in which each new segment stands for its own translation.
        """
        file, output = self._file, self._output.stored
        if not (self._is_edited and output and file.input and file.format and file.format.can_pair):
            return []
        drafts = dict(self._finished)
        for segment in self._open_segments:
            drafts[segment] = _as_translation(StoredTranslation(segment.text, (), False))
        page, ledger = self._assemble(drafts, Translations(drafts))
        with TemporaryDirectory() as folder:
            draft = Path(folder, output.name)
            draft.write_bytes(page.content)
            write_ledger(draft, ledger)
            try:
                pairs = file.format.read_finished_pair(file.input, draft, file.languages).pairs
            except RareError:
                return []  # The person has added or removed paragraphs, as is their right.
        return [
            replace(each, origin=each.origin.replace(str(draft), str(output))) for each in pairs
        ]

    def run(self, job: BatchJob | None, outputs: ExitStack) -> Iterator[Translation]:
        """Write the whole page, and then yield the translation of each new, distinct segment."""
        distinct = translate_segments(self._open_segments, job, self._finished)
        translations = Translations(self._finished)
        page, ledger = self._assemble(self._finished, translations)
        translations.update_records()

        output = self._output.stored
        self._output.check_unchanged()
        if output and page.displaced:
            _save_displaced(output, page.displaced)
        self.has_written = self._output.write(page.content)
        # The ledger comes last. Were it ahead of the page, the old lines would pass for edits.
        if output:
            write_ledger(output, ledger)
        yield from distinct

    def _assemble(
        self, by_segment: dict[Input, Translation], translations: Translations
    ) -> tuple[MergedPage, Ledger]:
        """Return the page with these translations and a person's edits, and its ledger."""
        stored = {}
        for segment in self._document.segments():
            translation = by_segment[segment]
            faults, is_reused = tuple(translation.faults), bool(translation.record["match"])
            stored[_key(segment)] = StoredTranslation(translation.text, faults, is_reused)
        content = self._document.write(translations)
        lines = line_digests(content)
        earlier = self._earlier
        page = MergedPage(content, [])
        units = []
        if earlier and earlier.lines == lines:
            page, units = MergedPage(self._output.earlier_content, []), earlier.units
        elif self._output.stored:
            new = self._cut(content)
            units = digests_of(new, lines)
            if earlier and self._is_edited:
                page = self._with_edits(earlier, new)
        state = PageState(self._settings, units, stored)
        return page, Ledger(self._file.input, self._file.languages, {}, state)

    def _with_edits(self, earlier: PageState, new: CutPage) -> MergedPage:
        edited = self._cut(self._output.earlier_content)
        ancestor = [unit.parts for unit in earlier.units]
        if not all(ancestor):
            ancestor = parts_of_lines(earlier.lines)
            edited, new = cut_page(edited.source, []), cut_page(new.source, [])
        texts = [stored.text for stored in earlier.translations.values()]
        return merge_edits(ancestor, edited, new, texts)

    def _cut(self, content: bytes) -> CutPage:
        """Cut a translation into units. One that is past a limit of its format is cut by lines."""
        assert self._output.stored
        source = self._document.decode(self._output.stored, content)
        passages = []
        with suppress(RareError):
            passages = self._document.passages_in(source)
        return cut_page(source, passages)


def _read_page(file: FileJob, is_trusted: bool) -> PageDocument:
    if file.format is None:
        return PlainLines(read_plain_lines(file, is_trusted))
    return file.format.read(file.input or STANDARD_INPUT, file.languages)


def _key(segment: Input) -> str:
    return digest(json.dumps(key_of(segment)))


def _as_translation(stored: StoredTranslation) -> Translation:
    """Return a translation whose record has as much as a page needs to write it."""
    record = {
        "faults": [fault.as_json() for fault in stored.faults],
        "review": review_of(stored.faults),
        "match": {"origin": "a memory", "exact": True} if stored.is_reused else None,
    }
    return Translation(stored.text, record)


def _save_displaced(output: Path, units: list[str]) -> None:
    path = output.with_name(output.name + REPLACED_SUFFIX)
    earlier = read_bytes(path) if path.exists() else b""
    write_bytes(path, earlier + "".join(unit.lstrip("\n") for unit in units).encode())
    logger.warning(
        "warning: %s: the source has changed where a person had edited the translation, so those "
        "passages are translated anew; the edited lines are saved in %s",
        output,
        path,
    )
