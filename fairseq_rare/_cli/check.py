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
from .._documents.document import TranslatedFile, on_one_line
from .._documents.formats import FORMATS, format_of
from .._documents.languages import DEFAULT_SOURCE_LANG, is_same_locale, language_tag
from .._errors import RareError, UsageError, error_at
from .._files.lines import MAX_RAW_CHARACTERS, read_lines, unequal_lengths
from .._languages.codes import language_of, script_of_language
from .._languages.pair import Languages
from .._text.placeholders import Placeholders
from .arguments import Commands, add_command, add_glossary_and_placeholders, add_memory, locale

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
    parser = add_command(
        commands, "check", _check, "check the translations in PO or XLIFF files, or in lines"
    )
    parser.set_defaults(failure_status=CANNOT_RUN)
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="PO or XLIFF; with --source, lines")
    add("--source", type=Path, metavar="F", help="the lines that FILE translates")
    for short, side in (("-s", "source"), ("-t", "target")):
        text = "a code such as en or pt-BR; not needed if the file names it"
        add(short, f"--{side}-lang", type=locale, metavar="LANG", help=text)
    add_glossary_and_placeholders(parser)
    add_memory(parser)
    add(
        "--format",
        type=str.lower,
        choices=[name for name, known in FORMATS.items() if known.is_catalogue],
        help="how to read each FILE (default: as its name says)",
    )
    add("--skip-fuzzy", action="store_true", help="leave out entries that are fuzzy")
    add("--json", action="store_true", help="print the faults as a JSON list")


def _check(args: argparse.Namespace) -> int:
    _check_flags(args)
    checker = FileChecker(args)
    printer = FaultPrinter(args.json)
    has_failed = False
    for path in args.files:
        try:
            for checked in checker.check(path):
                printer.add(checked)
        except RareError as error:
            # One broken file should not hide the faults of the others.
            print(f"fairseq-rare: {error}", file=sys.stderr)
            has_failed = True
    if args.glossary and printer.checked and not checker.has_found_a_term:
        names = " or ".join(map(str, args.glossary))
        print(f"warning: nothing in {names} matched; check its columns", file=sys.stderr)
    printer.finish(has_failed)
    if has_failed:
        return CANNOT_RUN
    return SOMETHING_WRONG if printer.wrong else NOTHING_WRONG


def _check_flags(args: argparse.Namespace) -> None:
    for code in (args.source_lang, args.target_lang):
        if code and not _is_known(code):
            raise UsageError(f"{code!r} is no known language; give a code such as en, de or pt-BR")
    if not args.source:
        return
    if not (args.source_lang and args.target_lang):
        raise UsageError("--source needs -s and -t")
    if args.format or args.skip_fuzzy:
        raise UsageError("--format and --skip-fuzzy are for PO and XLIFF files; leave out --source")
    for path in (args.source, *args.files):
        named = format_of(path)
        if named and named.is_catalogue:
            raise UsageError(f"{path}: holds both languages; check it without --source")
        if named:
            raise UsageError(
                f"{path}: is {named.title}, whose lines need not match those of its source; "
                "check its texts as XLIFF, or as two files of lines"
            )


class FileChecker:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._patterns = tuple(args.placeholder)
        self._glossaries: dict[tuple[str, str], Glossary] = {}
        self._memories: dict[Languages, Memory] = {}
        self.has_found_a_term = False

    def check(self, path: Path) -> Iterator[CheckedLine]:
        if self._args.source:
            return self._check_lines(self._args.source, path)
        return self._check_catalogue(path)

    def _check_lines(self, source_path: Path, path: Path) -> Iterator[CheckedLine]:
        from .._checks.check import check_text
        from .._memory.checking import check_against_memory

        # If a line is missing, all the later ones seem wrong. So the files are read first.
        sources, translations = _read_texts(source_path), _read_texts(path)
        if len(sources) != len(translations):
            raise unequal_lengths(source_path, len(sources), path, len(translations))
        languages = _languages(self._args.source_lang, self._args.target_lang)
        glossary = self._glossary(languages)
        self._look_for_a_term(glossary, sources)
        memory = self._memory(languages)
        placeholders = Placeholders(patterns=self._patterns)
        for number, (source, translation) in enumerate(zip(sources, translations, strict=True), 1):
            faults = check_text(source, translation, languages, glossary, placeholders)
            if memory:
                faults += check_against_memory(memory, source, translation, glossary)
            yield CheckedLine(path, number, source, translation, faults)

    def _check_catalogue(self, path: Path) -> Iterator[CheckedLine]:
        from .._documents.checking import EntryChecker

        catalogue_format = FORMATS.get(self._args.format) or format_of(path)
        if not catalogue_format or not catalogue_format.is_catalogue:
            raise RareError(
                f"{path}: is not named as a PO or XLIFF file; give --format if it is one, or "
                "--source with the lines that it translates"
            )
        file = catalogue_format.read_translated(path)
        if not file.entries:
            return
        languages = self._languages_of(path, file)
        glossary = self._glossary(languages)
        self._look_for_a_term(glossary, (entry.sources[-1] for entry in file.entries))
        memory = self._memory(languages)
        checker = EntryChecker(file.entries, languages, glossary, self._patterns, memory)
        for entry in file.entries:
            if not (self._args.skip_fuzzy and entry.is_fuzzy):
                faults = checker.check(entry)
                yield CheckedLine(path, entry.line, entry.sources[-1], entry.translation, faults)

    def _languages_of(self, path: Path, file: TranslatedFile) -> Languages:
        """Take the languages from the flags or the file, and refuse a file that they contradict."""
        source, target = self._args.source_lang, self._args.target_lang
        if source and file.source_lang and language_of(source) != language_of(file.source_lang):
            raise RareError(f"{path}: is from {file.source_lang}, not {source}; leave out -s")
        named = file.target_lang if _is_known(file.target_lang) else None
        if target and named and not is_same_locale(target, named):
            raise RareError(f"{path}: is for {named}, not {target}; leave out -t")
        # Where both name the language, the longer code says more: de-CH writes numbers its own way.
        target = max(target or "", named or "", key=len)
        if not target:
            raise RareError(f"{path}: names no known target language; give it with -t")
        return _languages(source or file.source_lang or DEFAULT_SOURCE_LANG, target)

    def _look_for_a_term(self, glossary: Glossary | None, sources: Iterable[str]) -> None:
        """A glossary that matches nothing would pass every translation, so the user is told."""
        if glossary and not self.has_found_a_term:
            self.has_found_a_term = any(glossary.find(source) for source in sources)

    def _glossary(self, languages: Languages) -> Glossary | None:
        """Read the glossaries once for each pair of languages."""
        if not self._args.glossary:
            return None
        from .._terms.files import read_glossary

        pair = (languages.source, languages.target)
        if pair not in self._glossaries:
            self._glossaries[pair] = read_glossary(self._args.glossary, *pair)
        return self._glossaries[pair]

    def _memory(self, languages: Languages) -> Memory | None:
        """Read the memories once for each pair of languages."""
        if not self._args.memory:
            return None
        from .._documents.memories import read_memory

        if languages not in self._memories:
            self._memories[languages] = read_memory(self._args.memory, languages)
        return self._memories[languages]


def _is_known(code: str | None) -> bool:
    return code is not None and script_of_language(language_tag(code)) is not None


def _languages(source: str, target: str) -> Languages:
    return Languages(language_tag(source), language_tag(target))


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
