"""From the inputs, `-t` and `-o` to the list of files that `translate` is to write."""

from __future__ import annotations

import argparse
import logging
import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from .._documents.formats import FORMATS, Format, format_of
from .._documents.languages import DEFAULT_SOURCE_LANG, Locales, is_same_locale
from .._documents.ledger import read_ledger
from .._documents.named_languages import NamedLanguages, languages_of_catalogue
from .._errors import RareError, UsageError
from .._files.atomic import is_same_file
from .._files.lines import STDIN
from .path_patterns import (
    INPUT_FIELDS,
    InputFile,
    fields_in,
    find_inputs,
    output_path,
    with_language,
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileJob:
    """One file that is to be translated into one language. None is a standard stream."""

    input: Path | None
    output: Path | None
    format: Format | None
    """It is None for lines of text."""
    languages: Locales

    @property
    def is_catalogue(self) -> bool:
        return self.format is not None and self.format.is_catalogue

    @property
    def is_in_place(self) -> bool:
        if not (self.is_catalogue and self.input and self.output):
            return False
        return is_same_file(self.input, self.output)

    @property
    def has_keys(self) -> bool:
        """Tell whether the output keeps its entries, and only gets those that it lacks."""
        return self.format is not None and (self.format.is_catalogue or self.format.is_paired)


@dataclass
class Plan:
    is_project: bool
    """It is false if the user named one input, one language and the very file to write."""
    jobs: list[FileJob] = field(default_factory=list)
    errors: list[RareError] = field(default_factory=list)
    """These tell of the inputs that could not be planned. The others are still done."""


def make_plan(args: argparse.Namespace, model_languages: tuple[str, str] | None) -> Plan:
    """Plan the run. `model_languages` are those of a model that serves only one pair."""
    if Path("-") in args.inputs and len(args.inputs) > 1:
        raise UsageError("standard input (-) cannot go with other inputs; name only files")
    named = [path for path in args.inputs if path != Path("-")]
    files = find_inputs(named, lambda path: format_of(path) is not None)
    planner = Planner(args, model_languages, len(named) > 1 or any(map(Path.is_dir, named)))
    has_fields = bool(fields_in(args.output))
    plan = Plan(planner.has_many_inputs or len(planner.targets) > 1 or has_fields)
    if not files:
        plan.jobs = planner.jobs_for_standard_input()
    for file in files:
        try:
            plan.jobs += planner.jobs_for(file)
        except RareError as error:
            if not planner.has_many_inputs:
                raise
            plan.errors.append(error)
    if planner.has_many_inputs:
        plan.jobs = _without_earlier_outputs(plan.jobs)
    if not plan.jobs and not plan.errors:
        raise UsageError("every input was left out; name the files that are to be translated")
    _check_one_job_for_each_output(plan.jobs)
    return plan


class Planner:
    def __init__(
        self,
        args: argparse.Namespace,
        model_languages: tuple[str, str] | None,
        has_many_inputs: bool,
    ) -> None:
        self._output: Path | None = args.output
        self._format_name: str | None = args.format
        self._source: str | None = args.source_lang
        self.targets: list[str] = list(dict.fromkeys(args.target_langs))
        if model_languages:
            self._source = self._source or model_languages[0]
            self.targets = self.targets or [model_languages[1]]
        self.has_many_inputs = has_many_inputs
        self._is_in_place = args.in_place or (has_many_inputs and args.output is None)
        if len(self.targets) > 1 and not (self._output or self._is_in_place):
            raise UsageError("several languages need an output for each; give -o '{lang}/{name}'")

    def jobs_for_standard_input(self) -> list[FileJob]:
        if len(self.targets) > 1 or self._is_in_place or fields_in(self._output) & {*INPUT_FIELDS}:
            raise UsageError(f"{STDIN} can be read only once, and has no name; give a file")
        if not (self._source and self.targets):
            raise _no_languages(STDIN)
        output = None
        if self._output:
            output = Path(with_language(str(self._output), self.targets[0]))
        document_format = FORMATS.get(self._format_name or "")
        return [FileJob(None, output, document_format, Locales(self._source, self.targets[0]))]

    def jobs_for(self, file: InputFile) -> list[FileJob]:
        path = file.path
        document_format = FORMATS.get(self._format_name) if self._format_name else format_of(path)
        is_catalogue = document_format is not None and document_format.is_catalogue
        if self._is_in_place and not is_catalogue:
            raise UsageError(
                f"{path}: holds one language, so it cannot be filled in place; say where its "
                "translations go, as with -o '{lang}/{name}'"
            )
        if len(self.targets) > 1 and path.is_fifo():
            raise UsageError(f"{path}: is a pipe, which can be read only once; give a file")

        named = self._named_languages(path, document_format)
        source = self._source or named.source
        if is_catalogue:
            source = source or DEFAULT_SOURCE_LANG
        if not source:
            raise _no_languages(path)
        # Some projects keep their template as the source language's own catalogue.
        is_template = path.suffix.lower() == ".pot" and not named.target
        is_template = is_template or bool(named.target and is_same_locale(named.target, source))
        if self._is_in_place and self.has_many_inputs and is_template:
            logger.info("%s: left out, since it is a template or in the source language", path)
            return []

        jobs = []
        for target in self._targets_of(path, None if is_template else named.target):
            languages = Locales(source, target)
            output = path if self._is_in_place else None
            if self._output:
                output = output_path(self._output, file, document_format, languages)
            jobs.append(FileJob(path, output, document_format, languages))
        return jobs

    def _named_languages(self, path: Path, document_format: Format | None) -> NamedLanguages:
        """Read a catalogue's languages, where the flags leave something open."""
        is_settled = self._source and self.targets and not self.has_many_inputs
        if is_settled or not (document_format and document_format.is_catalogue) or path.is_fifo():
            return NamedLanguages()
        named = languages_of_catalogue(path, document_format.read_translated(path))
        if named.target or self.targets or not (self._output and self._output.is_file()):
            return named
        of_output = document_format.read_translated(self._output)
        return NamedLanguages(named.source, languages_of_catalogue(self._output, of_output).target)

    def _targets_of(self, path: Path, own_target: str | None) -> list[str]:
        """Return a file's target languages. Among several catalogues, `-t` chooses some."""
        if own_target and not self.targets:
            return [own_target]
        if own_target and self.has_many_inputs:
            if any(is_same_locale(own_target, target) for target in self.targets):
                return [own_target]
            logger.info("%s: left out, since it is for %s", path, own_target)
            return []
        if self._is_in_place and (self.has_many_inputs or len(self.targets) > 1):
            raise RareError(
                f"{path}: names no target language; write it into the header, or translate the "
                "file by itself with one language for -t"
            )
        if not self.targets:
            raise UsageError(f"{path}: names no target language; give it with -t")
        return self.targets


def _no_languages(name: Path | str) -> UsageError:
    return UsageError(
        f"{name}: names no languages, so it needs -s and -t, or else a checkpoint with its "
        "prepared folder (--data)"
    )


def _without_earlier_outputs(jobs: list[FileJob]) -> list[FileJob]:
    """Leave out the inputs that are translations, which `docs/*.md` matches on its second run."""
    outputs = set()
    for job in jobs:
        if job.output and _real(job.output) != _real(job.input):
            outputs.add(_real(job.output))
    kept, left_out = [], []
    for job in jobs:
        assert job.input
        if _real(job.input) in outputs or _is_our_translation(job.input, job.languages):
            left_out.append(job.input)
        else:
            kept.append(job)
    if left_out:
        others = len(set(left_out)) - 1
        more = f" and {others:,} more" if others else ""
        logger.info("%s%s: left out, as the translation of another file", left_out[0], more)
    return kept


def _is_our_translation(path: Path, languages: Locales) -> bool:
    """Tell whether a file's ledger says that it is in another language than the source."""
    try:
        ledger = read_ledger(path)
    except RareError:
        return True
    return ledger is not None and not languages.is_source(ledger.languages.target)


def _check_one_job_for_each_output(jobs: list[FileJob]) -> None:
    by_output: dict[str, list[FileJob]] = defaultdict(list)
    for job in jobs:
        by_output[_real(job.output)].append(job)
    for first, *others in by_output.values():
        if not others:
            continue
        second = others[0]
        if first.input == second.input:
            raise UsageError(
                f"{first.output}: would be written for both {first.languages.target} and "
                f"{second.languages.target}; put {{lang}} into -o"
            )
        wanted = "{name} or {path}"
        if first.languages != second.languages:
            wanted = "{lang}"
        elif first.input and second.input and first.input.name == second.input.name:
            wanted = "{path} or {dir}"
        raise UsageError(
            f"{first.output}: would be written from both {first.input} and {second.input}; "
            f"put {wanted} into -o, or leave one of them out"
        )


def _real(path: Path | None) -> str:
    return os.path.realpath(path) if path else ""
