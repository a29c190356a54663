"""`check`: find what is wrong with translations that are already made. It needs no model."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .._checks.faults import Fault
from .._documents.document import TranslatedEntry, on_one_line
from .._documents.file_names import find_source
from .._documents.formats import FORMATS, Format
from .._documents.languages import DEFAULT_SOURCE_LANG, Locales, is_same_locale
from .._documents.named_languages import (
    NamedLanguages,
    is_known,
    languages_of_catalogue,
    languages_of_translation,
)
from .._errors import RareError, UsageError, error_at
from .._files.lines import MAX_RAW_CHARACTERS, read_lines, unequal_lengths
from .._languages.codes import language_of
from .._languages.pair import Languages
from .._text.placeholders import Placeholders
from .arguments import Commands, add_command, add_glossary_and_placeholders, add_locales, add_memory
from .check_files import FileToCheck, files_to_check, format_to_check
from .resources import ProjectResources, check_readable

if TYPE_CHECKING:
    from .._memory.memory import Memory
    from .._terms.glossary import Glossary

NOTHING_WRONG, SOMETHING_WRONG, CANNOT_RUN = 0, 1, 2
"""These are the command's exit statuses."""


@dataclass(frozen=True)
class CheckedLine:
    file: Path
    line: int
    source: str
    translation: str
    faults: list[Fault]


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "check", _check, "check the translations in a project's files")
    parser.set_defaults(failure_status=CANNOT_RUN)
    add = parser.add_argument
    add(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="translations or folders of them; with --source, also a pattern as for translate -o",
    )
    add("--source", type=Path, metavar="F", help="the file or folder that FILE translates")
    add_locales(parser, "not needed if the file names it")
    add_glossary_and_placeholders(parser)
    add_memory(parser)
    add(
        "--format",
        type=str.lower,
        choices=[name for name, known in FORMATS.items() if known.is_catalogue or known.can_pair],
        help="how to read each FILE (default: as its name says)",
    )
    add("--skip-fuzzy", action="store_true", help="leave out entries that are fuzzy")
    add("--json", action="store_true", help="print the faults as a JSON list")


def _check(args: argparse.Namespace) -> int:
    for code in (args.source_lang, *args.target_langs):
        if code and not is_known(code):
            raise UsageError(f"{code!r} is no known language; give a code such as en, de or pt-BR")
    checker = FileChecker(args)
    printer = FaultPrinter(args.json)
    errors = set()
    for file in files_to_check(args):
        try:
            for checked in checker.check(file):
                printer.add(checked)
        except RareError as error:
            # One broken file should not hide the faults of the others.
            if str(error) not in errors:
                print(f"fairseq-rare: {error}", file=sys.stderr)
            errors.add(str(error))
    if args.glossary and printer.checked and not checker.has_found_a_term:
        names = " or ".join(map(str, args.glossary))
        print(f"warning: nothing in {names} matched; check its columns", file=sys.stderr)
    printer.finish(bool(errors))
    if errors:
        return CANNOT_RUN
    return SOMETHING_WRONG if printer.wrong else NOTHING_WRONG


class FileChecker:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._patterns = tuple(args.placeholder)
        self._resources = ProjectResources(args.glossary, args.memory, len(args.target_langs) == 1)
        self._glossaries: dict[Languages, Glossary | None] = {}
        self._memories: dict[Languages, Memory | None] = {}
        self._targets_seen: set[str] = set()
        self._has_checked_sharing = False
        self.has_found_a_term = False

    def check(self, file: FileToCheck) -> Iterator[CheckedLine]:
        document_format = format_to_check(file, self._args.format)
        if document_format is None:
            return self._check_lines(file)
        if document_format.is_catalogue:
            return self._check_catalogue(file, document_format)
        return self._check_pair(file, document_format)

    def _check_lines(self, file: FileToCheck) -> Iterator[CheckedLine]:
        from .._checks.check import check_text

        if self._args.skip_fuzzy:
            raise RareError(f"{file.path}: lines of text are never fuzzy; leave out --skip-fuzzy")
        locales, source_path = self._languages_and_source(file)
        # If a line is missing, all the later ones seem wrong. So the files are read first.
        sources, translations = _read_texts(source_path), _read_texts(file.path)
        if len(sources) != len(translations):
            raise unequal_lengths(source_path, len(sources), file.path, len(translations))
        glossary, memory = self._glossary_and_memory(locales)
        self._look_for_a_term(glossary, sources)
        languages, placeholders = locales.languages, Placeholders(patterns=self._patterns)
        for number, (source, translation) in enumerate(zip(sources, translations, strict=True), 1):
            faults = check_text(source, translation, languages, glossary, placeholders)
            if memory:
                from .._memory.checking import check_against_memory

                faults += check_against_memory(memory, source, translation, glossary)
            yield CheckedLine(file.path, number, source, translation, faults)

    def _check_catalogue(
        self, file: FileToCheck, catalogue_format: Format
    ) -> Iterator[CheckedLine]:
        translated = catalogue_format.read_translated(file.path)
        if translated.entries:
            locales = self._languages_of(file, languages_of_catalogue(file.path, translated))
            yield from self._check_entries(file.path, translated.entries, locales)

    def _check_pair(self, file: FileToCheck, paired_format: Format) -> Iterator[CheckedLine]:
        locales, source = self._languages_and_source(file)
        translated = paired_format.read_translated_pair(source, file.path, locales)
        yield from self._check_entries(file.path, translated.entries, locales)

    def _check_entries(
        self, path: Path, entries: list[TranslatedEntry], locales: Locales
    ) -> Iterator[CheckedLine]:
        from .._documents.checking import EntryChecker

        glossary, memory = self._glossary_and_memory(locales)
        self._look_for_a_term(glossary, (entry.sources[-1] for entry in entries))
        checker = EntryChecker(entries, locales.languages, glossary, self._patterns, memory)
        for entry in entries:
            if not (self._args.skip_fuzzy and entry.is_fuzzy):
                faults = checker.check(entry)
                yield CheckedLine(path, entry.line, entry.sources[-1], entry.translation, faults)

    def _languages_and_source(self, file: FileToCheck) -> tuple[Locales, Path]:
        """Return the languages of a file that holds only one, and the file that it translates."""
        check_readable(file.path)
        named = NamedLanguages()
        # A path only hints at a language, so the flags overrule it where they are of one file.
        is_alone = self._args.files == [file.path] and len(self._args.target_langs) == 1
        if not (is_alone and self._args.source_lang):
            named = languages_of_translation(file.path, file.source)
        if file.target or is_alone:
            named = NamedLanguages(named.source)
        locales = self._languages_of(file, named)
        return locales, file.source or find_source(file.path, locales)

    def _languages_of(self, file: FileToCheck, named: NamedLanguages) -> Locales:
        """Take the languages from the flags or the file, and refuse a file that they contradict."""
        path, source = file.path, self._args.source_lang
        if source and named.source and language_of(source) != language_of(named.source):
            raise RareError(f"{path}: is from {named.source}, not {source}; leave out -s")
        targets = [file.target] if file.target else self._args.target_langs
        if named.target:
            fitting = [target for target in targets if is_same_locale(target, named.target)]
            if targets and not fitting:
                asked = " or ".join(targets)
                raise RareError(f"{path}: is for {named.target}, not {asked}; leave out -t")
            # Where both name the language, the longer code says more, as de-CH does of numbers.
            targets = [max([*fitting[:1], named.target], key=len)]
        if len(targets) != 1:
            raise RareError(f"{path}: names no known target language; give it with -t")
        return Locales(source or named.source or DEFAULT_SOURCE_LANG, targets[0])

    def _look_for_a_term(self, glossary: Glossary | None, sources: Iterable[str]) -> None:
        """A glossary that matches nothing would pass every translation, so the user is told."""
        if glossary and not self.has_found_a_term:
            self.has_found_a_term = any(glossary.find(source) for source in sources)

    def _glossary_and_memory(self, locales: Locales) -> tuple[Glossary | None, Memory | None]:
        """Read the glossaries and the memories once for each pair of languages."""
        languages, resources = locales.languages, self._resources
        self._targets_seen.add(language_of(locales.target))
        if len(self._targets_seen) > 1 and not self._has_checked_sharing:
            resources.check_shared_files(locales.source)
            self._has_checked_sharing = True

        def read(paths: list[Path]) -> Glossary:
            from .._terms.files import read_glossary

            return read_glossary(paths, languages.source, languages.target)

        if languages not in self._glossaries:
            paths = resources.glossary_paths(locales)
            self._glossaries[languages] = resources.read_glossary(paths, locales, read)
        if languages not in self._memories:
            paths = resources.memory_paths(locales, set())
            self._memories[languages] = resources.read_memory(paths, locales)
        return self._glossaries[languages], self._memories[languages]


def _read_texts(path: Path) -> list[str]:
    lines = []
    for number, line in enumerate(read_lines(path), 1):
        if len(line) > MAX_RAW_CHARACTERS:
            raise error_at(path, number, f"over {MAX_RAW_CHARACTERS:,} characters; split the line")
        lines.append(line)
    return lines


class FaultPrinter:
    """Prints the faults on standard output, and their count on standard error."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._json_faults: list[dict[str, object]] = []
        self.checked = 0
        self.wrong = 0
        self.unclear = 0

    def add(self, checked: CheckedLine) -> None:
        self.checked += 1
        if any(fault.certain for fault in checked.faults):
            self.wrong += 1
        elif checked.faults:
            self.unclear += 1
        for fault in checked.faults:
            if self._as_json:
                place = {"file": str(checked.file), "line": checked.line}
                texts = {"source": checked.source, "translation": checked.translation}
                self._json_faults.append({**place, **fault.as_json(), **texts})
            else:
                verdict = "wrong" if fault.certain else "unclear"
                message = on_one_line(fault.message)
                print(f"{checked.file}:{checked.line}: {verdict}: {message} [{fault.kind}]")

    def finish(self, has_failed: bool) -> None:
        if has_failed and not self.checked:
            return
        if self._as_json:
            print(json.dumps(self._json_faults, ensure_ascii=False, indent=2))
        sys.stdout.flush()
        counts = f"{self.checked:,} checked, {self.wrong:,} wrong, {self.unclear:,} unclear"
        print(counts, file=sys.stderr)
