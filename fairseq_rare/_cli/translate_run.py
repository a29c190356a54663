"""Carry out the plan of `translate`, one language after another.

All the files of a language are read before any is translated, so that a person's work in one of
them is a memory for the others. The model is loaded when the first file needs it.
"""

from __future__ import annotations

import argparse
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from .._documents.document import FillOptions
from .._documents.languages import Locales
from .._errors import RareError
from .._files.atomic import check_outputs, check_writable, is_stream
from .._files.progress import ProgressFile
from .._languages.codes import language_of
from .._memory.pairs import MemoryPair
from .engines import ModelLoader
from .job import BatchJob, JobSettings, fingerprint_of, portable_fingerprint_of
from .path_patterns import has_language_field, with_language
from .plan import FileJob, Plan
from .resources import ProjectResources, check_readable
from .run_outputs import RunOutputs, WrittenTranslations
from .summary import ProjectSummary, Summary
from .translate_files import LINES, check_output_format
from .translate_tasks import CatalogueTask, LinesTask, Task

if TYPE_CHECKING:
    from .._api.models import LoadedModel
    from .._memory.memory import Memory
    from .._terms.glossary import Glossary

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class LanguageFiles:
    """The glossaries and memories of one language."""

    glossaries: list[Path]
    memories: list[Path]
    memory_files: list[Path]
    """These are all the files that the memories are read from."""

    @property
    def all(self) -> list[Path]:
        return [*self.glossaries, *self.memory_files]


@dataclass(frozen=True)
class LanguageTools:
    """What translates into one language."""

    model: LoadedModel
    glossary: Glossary | None
    memories: dict[FileJob, Memory | None]
    fingerprint: str


class TranslateRun:
    def __init__(self, args: argparse.Namespace, plan: Plan) -> None:
        self._args = args
        self._plan = plan
        self._jobs_by_languages: dict[Locales, list[FileJob]] = {}
        spellings: dict[object, Locales] = {}
        for file in plan.jobs:
            # One header may say pt_BR, and another pt-BR.
            languages = spellings.setdefault(file.languages.languages, file.languages)
            self._jobs_by_languages.setdefault(languages, []).append(file)
        has_one_language = len(args.target_langs) == 1 or not plan.is_project
        # The outputs are memories anyway, and on the first run none of them is there.
        memories = [path for path in args.memory if not (plan.is_project and path == args.output)]
        self._resources = ProjectResources(args.glossary, memories, has_one_language)
        self._outputs = RunOutputs(args.records, args.report, plan.is_project)
        self._own_files = set(self._outputs.paths)
        for file in plan.jobs:
            self._own_files.update(filter(None, (file.input, file.output)))
        self._files = {each: self._find_files(each) for each in self._jobs_by_languages}
        self._loader = ModelLoader(args)
        self._engine_names: list[object] = [args.model, args.command, args.data]
        self._summary = ProjectSummary(len(plan.jobs) + len(plan.errors))
        self._has_new_output = False
        """Whether a translation of this run has reached an output."""
        self._check_files()

    def run(self) -> bool:
        """Write every file that can be written, and tell whether all were."""
        for error in self._plan.errors:
            self._report_failure(error, 1)
        try:
            for languages, files in self._jobs_by_languages.items():
                self._translate_language(languages, files)
        except BaseException as error:
            # The next run will not translate what is written again, and so not report them.
            if self._has_new_output:
                self._outputs.finish(self._plan.jobs, keeps_earlier=False)
            else:
                self._outputs.abandon(error)
            self._print_usage()
            raise
        if self._plan.is_project:
            self._outputs.finish(self._plan.jobs, not self._outputs.has_translations)
            print(self._summary, file=sys.stderr)
        self._print_usage()
        return not self._summary.failed

    def _find_files(self, languages: Locales) -> LanguageFiles:
        # A file with keys is a memory anyway, and may have nothing finished yet.
        own_memories = set()
        for file in self._plan.jobs:
            if file.is_catalogue and file.input:
                own_memories.add(os.path.realpath(file.input))
            if file.output and (file.has_keys or self._plan.is_project):
                own_memories.add(os.path.realpath(file.output))
        resources = self._resources
        memories = resources.memory_paths(languages, own_memories)
        memory_files = resources.memory_files(memories, languages)
        return LanguageFiles(resources.glossary_paths(languages), memories, memory_files)

    def _check_files(self) -> None:
        """Refuse, before any work is done, what would spoil the whole run or lose a file."""
        inputs = list(self._loader.files)
        for files in self._files.values():
            inputs += files.all
        outputs = []
        for file in self._plan.jobs:
            check_output_format(file, self._args.format)
            outputs.append(file.output)
            if file.input and not file.is_in_place:
                inputs.append(file.input)
        for path in self._outputs.paths:
            check_writable(path)
        check_outputs(inputs, [*outputs, *self._outputs.paths])

        if len({language_of(each.target) for each in self._jobs_by_languages}) > 1:
            self._resources.check_shared_files(self._plan.jobs[0].languages.source)
            if self._args.command and not has_language_field(self._args.command):
                logger.warning("warning: --command has no {lang}, so it is not told the language")

    def _translate_language(self, languages: Locales, files: list[FileJob]) -> None:
        self._choose_engine(languages)
        settings = ""
        if any(self._is_page(file) for file in files):
            options = [*self._loader.options, *astuple(languages.languages), self._args.placeholder]
            read = [*self._loader.files, *self._files[languages].all]
            settings = portable_fingerprint_of(options, read, self._own_files)
        tasks: dict[FileJob, Task] = {}
        for file in files:
            with self._going_on_after_failure():
                tasks[file] = self._read(file, settings)

        open_files = [file for file, task in tasks.items() if task.has_work]
        tools = None
        if open_files:
            with self._going_on_after_failure(len(open_files)):
                tools = self._load_tools(languages, tasks)
        for file, task in tasks.items():
            if tools or not task.has_work:
                with self._going_on_after_failure():
                    self._translate_file(file, task, tools, self._files[languages])

    def _is_page(self, file: FileJob) -> bool:
        """Lines are streamed from one file to another, but a project keeps track of them."""
        if file.format is None:
            return self._plan.is_project and file.input is not None
        return not file.has_keys

    def _read(self, file: FileJob, settings: str) -> Task:
        args = self._args
        if file.output:
            check_writable(file.output)
        check_readable(file.input)
        if file.has_keys:
            options = FillOptions(None, args.accept, args.redo_fuzzy, tuple(args.placeholder))
            return CatalogueTask(file, options)
        is_trusted = args.format == LINES or _is_typed(file)
        if not self._is_page(file):
            return LinesTask(file, is_trusted)
        from .page_task import PageOptions, PageTask

        is_single = not self._plan.is_project
        lacks_records = any(not path.is_file() for path in self._outputs.paths)
        page_options = PageOptions(
            settings,
            is_trusted,
            args.overwrite,
            may_replace_unknown=is_single,
            needs_records=is_single and lacks_records,
        )
        return PageTask(file, page_options)

    def _choose_engine(self, languages: Locales) -> None:
        """Put the language into the engine's flags. While they are the same, so is the model."""
        args = argparse.Namespace(**vars(self._args))
        args.model = args.model and with_language(args.model, languages.target)
        args.command = args.command and with_language(args.command, languages.target)
        args.data = args.data and Path(with_language(str(args.data), languages.target))
        if [args.model, args.command, args.data] != self._engine_names:
            self._print_usage()
            self._engine_names = [args.model, args.command, args.data]
            self._loader = ModelLoader(args)

    def _load_tools(self, languages: Locales, tasks: dict[FileJob, Task]) -> LanguageTools:
        """A model takes long to load, so the memories are looked at first."""
        files = self._files[languages]
        memories = self._read_memories(languages, tasks)
        model = self._loader.load(languages.source, languages.target)
        glossary = self._resources.read_glossary(files.glossaries, languages, model.read_glossary)
        options = [*self._loader.options, model.source_lang, model.target_lang]
        fingerprint = fingerprint_of(options, [*self._loader.files, *files.all], self._own_files)
        return LanguageTools(model, glossary, memories, fingerprint)

    def _read_memories(
        self, languages: Locales, tasks: dict[FileJob, Task]
    ) -> dict[FileJob, Memory | None]:
        """Return each file's memory. They share all pairs, and each prefers its own."""
        if self._args.plain:
            return dict.fromkeys(tasks)
        own_pairs = {file: _distinct(task.finished_pairs()) for file, task in tasks.items()}
        all_pairs = _distinct(pair for pairs in own_pairs.values() for pair in pairs)
        shared = self._resources.read_memory(self._files[languages].memories, languages, all_pairs)
        memories: dict[FileJob, Memory | None] = dict.fromkeys(tasks, shared)
        preferred = {(pair.source, pair.context): pair.translation for pair in all_pairs}
        for file, pairs in own_pairs.items():
            overruled = []
            for (source, context), pair in {(p.source, p.context): p for p in pairs}.items():
                if preferred[source, context] != pair.translation:
                    overruled.append(pair)
            if shared and overruled and tasks[file].has_work:
                memories[file] = _preferring(overruled, shared)
        return memories

    def _translate_file(
        self, file: FileJob, task: Task, tools: LanguageTools | None, files: LanguageFiles
    ) -> None:
        args = self._args
        progress = None
        if file.output and not is_stream(file.output):
            progress = ProgressFile(file.output)
        summary = Summary(
            is_document=not isinstance(task, LinesTask),
            glossaries=files.glossaries,
            reasons_are_written=bool(self._outputs.paths),
            fills_as_fuzzy=file.is_catalogue and not args.accept,
            names_memory=bool(args.memory),
        )
        written = WrittenTranslations(progress if isinstance(task, CatalogueTask) else None)
        summary.counts = task.counts
        try:
            with ExitStack() as stack:
                job = None
                if tools and task.has_work:
                    summary.glossary = tools.glossary
                    job = self._start_job(file, tools, progress)
                    stack.enter_context(job.saving_progress())
                for translation in task.run(job, stack):
                    summary.add(translation)
                    written.add(translation)
                    self._outputs.add(file, translation)
                for translation in written.of_failed_runs():
                    self._outputs.add(file, translation)
                if not self._plan.is_project:
                    self._outputs.finish([file], keeps_earlier=not task.has_work)
        except BaseException:
            if task.has_written and summary.total and not self._outputs.is_finished:
                for translation in written.of_failed_runs():
                    self._outputs.add(file, translation)
                written.save()
                self._has_new_output = True
                self._summary.add(summary, is_written=False)  # It is counted as failed.
                if summary.is_document:
                    self._print_summary(file, summary)
            raise
        if progress:
            progress.remove()
        sys.stdout.flush()
        self._has_new_output |= self._plan.is_project and summary.total > 0
        self._summary.add(summary, task.has_written)
        if task.has_written or task.has_work or not self._plan.is_project:
            self._print_summary(file, summary)

    def _start_job(
        self, file: FileJob, tools: LanguageTools, progress: ProgressFile | None
    ) -> BatchJob:
        patterns, memory = tuple(self._args.placeholder), tools.memories[file]
        settings = JobSettings(tools.glossary, patterns, tools.fingerprint, memory, _is_typed(file))
        return BatchJob(tools.model, settings, progress)

    def _print_summary(self, file: FileJob, summary: Summary) -> None:
        if self._plan.is_project:
            print(f"{file.output}: {summary.as_one_of_many()}", file=sys.stderr)
        else:
            print(summary, file=sys.stderr)

    @contextmanager
    def _going_on_after_failure(self, files: int = 1) -> Iterator[None]:
        """In a project, report the block's error as that of so many files, and go on."""
        try:
            yield
        except RareError as error:
            if not self._plan.is_project:
                raise
            self._report_failure(error, files)

    def _report_failure(self, error: RareError, files: int) -> None:
        if self._summary.add_failure(str(error), files):
            print(f"fairseq-rare: {error}", file=sys.stderr)

    def _print_usage(self) -> None:
        usage = self._loader.usage()
        if usage:
            print(usage, file=sys.stderr)


def _is_typed(file: FileJob) -> bool:
    return file.input is None and sys.stdin.isatty()


def _distinct(pairs: Iterable[MemoryPair]) -> list[MemoryPair]:
    """Return each pair once, in the last of its places, since the later pair is preferred."""
    distinct: dict[MemoryPair, MemoryPair] = {}
    for pair in pairs:
        content = replace(pair, origin="")
        distinct.pop(content, None)
        distinct[content] = pair
    return list(distinct.values())


def _preferring(pairs: Sequence[MemoryPair], memory: Memory) -> Memory:
    from .._memory.memory import Memory

    own = Memory.of_pairs(pairs, memory.languages)
    return Memory([*own.indexes, *memory.indexes], memory.languages)
