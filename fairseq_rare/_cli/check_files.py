"""From the arguments of `check` to its files, each with its source if it needs one."""

from __future__ import annotations

import argparse
import logging
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .._documents.converters import refusal_of
from .._documents.formats import FORMATS, Format, format_of
from .._documents.languages import DEFAULT_SOURCE_LANG, Locales, is_same_locale, language_tag
from .._documents.ledger import ledger_path, read_ledger
from .._documents.named_languages import languages_of_translation
from .._errors import RareError, UsageError
from .._files.atomic import is_same_file
from .path_patterns import (
    INPUT_FIELDS,
    LANGUAGE_FIELDS,
    check_fields,
    fields_in,
    find_inputs,
    output_path,
)

logger = logging.getLogger(__name__)

ANDROID_SOURCE_FOLDER = "values"


@dataclass(frozen=True)
class FileToCheck:
    path: Path
    source: Path | None = None
    target: str | None = None
    """If the path was made from a pattern, this is the language that it was made for."""


def files_to_check(args: argparse.Namespace) -> list[FileToCheck]:
    patterns = [path for path in args.files if fields_in(path) and not path.exists()]
    named = [path for path in args.files if path not in patterns]
    files = []
    for pattern in patterns:
        files += _files_of_pattern(pattern, args)
    if args.source is None:
        return files + _files_with_no_source(named, args)
    if args.source.is_dir():
        return files + _files_of_folders(named, args.source)
    found = find_inputs(named, lambda path: path.suffix == args.source.suffix)
    for file in found:
        # A pattern such as `locales/*.json` matches the source too.
        if len(found) == 1 or not is_same_file(file.path, args.source):
            files.append(FileToCheck(file.path, args.source))
    return files


def _files_with_no_source(named: list[Path], args: argparse.Namespace) -> list[FileToCheck]:
    """Return the files that are translations. A shell's pattern may match their sources too."""
    paths = [file.path for file in find_inputs(named, _names_its_source)]
    sources = set()
    for path in paths:
        with suppress(RareError):  # A damaged ledger is reported when its file is checked.
            ledger = read_ledger(path)
            if ledger and ledger.source and not ledger_path(ledger.source).exists():
                sources.add(ledger.source.resolve())
    source_lang = args.source_lang or DEFAULT_SOURCE_LANG
    files = []
    for path in paths:
        if path.resolve() in sources or _is_named_as_source(path, source_lang, args.target_langs):
            logger.info("%s: left out, since it is in the source language", path)
        else:
            files.append(FileToCheck(path))
    return files


def _files_of_folders(folders: list[Path], source_folder: Path) -> list[FileToCheck]:
    """Pair each source with the file that has the same place in each of the folders."""
    files = []
    for folder in folders:
        if not folder.is_dir():
            raise UsageError(f"{folder}: is no folder, as --source is; name its own source")
        for source in find_inputs([source_folder], _can_pair):
            files.append(FileToCheck(folder / source.path.relative_to(source_folder), source.path))
    return files


def _files_of_pattern(pattern: Path, args: argparse.Namespace) -> list[FileToCheck]:
    """Return the files that `translate` would write for this pattern."""
    check_fields("FILE", pattern, (*LANGUAGE_FIELDS, *INPUT_FIELDS))
    if not (args.source and args.target_langs):
        raise UsageError(f"{pattern}: a pattern needs --source and -t")
    files = []
    for source in find_inputs([args.source], _can_pair):
        source_format = FORMATS.get(args.format) or format_of(source.path)
        holds_source = source_format is not None and source_format.is_catalogue
        for target in args.target_langs:
            languages = Locales(args.source_lang or DEFAULT_SOURCE_LANG, target)
            path = output_path(pattern, source, source_format, languages)
            files.append(FileToCheck(path, None if holds_source else source.path, target))
    # The translations may lie inside the source's folder, and are no sources themselves.
    paths = {file.path for file in files}
    return [file for file in files if file.source not in paths]


def _is_named_as_source(path: Path, source_lang: str, target_langs: list[str]) -> bool:
    """Tell whether a path is like `locales/en.json` or `values/strings.xml`."""
    if not _can_pair(path) or not path.is_file() or ledger_path(path).exists():
        return False
    named = languages_of_translation(path, None).target
    if named is None:
        return path.absolute().parent.name == ANDROID_SOURCE_FOLDER
    is_asked_for = any(is_same_locale(named, target) for target in target_langs)
    return language_tag(named) == language_tag(source_lang) and not is_asked_for


def _can_pair(path: Path) -> bool:
    named = format_of(path)
    return named is not None and named.can_pair


def _names_its_source(path: Path) -> bool:
    """Tell whether a file is a catalogue, or a translation whose ledger names its source."""
    named = format_of(path)
    if named is None:
        return False
    return named.is_catalogue or (named.can_pair and ledger_path(path).is_file())


def format_to_check(file: FileToCheck, format_name: str | None) -> Format | None:
    """Return the file's format, or None for lines of text. Refuse what cannot be checked."""
    path = file.path
    own = FORMATS.get(format_name or "") or format_of(path)
    of_source = FORMATS.get(format_name or "") or (file.source and format_of(file.source))
    if file.source:
        for each, its_format in ((path, own), (file.source, of_source)):
            if its_format and its_format.is_catalogue:
                raise RareError(f"{each}: holds both languages; check it without --source")
        if own != of_source:
            raise RareError(f"{path}: is not named for the format of {file.source}; give --format")
    if own and not (own.is_catalogue or own.can_pair):
        raise RareError(
            f"{path}: is {own.title}, whose lines need not match those of its source; "
            "check its texts as XLIFF, or as two files of lines"
        )
    refusal = None if own else refusal_of(path)
    if refusal:
        raise RareError(refusal)
    if not (own or file.source or ledger_path(path).is_file()):
        raise RareError(
            f"{path}: is not named as a file that can be checked; give --format if it is one, or "
            "--source with the lines that it translates"
        )
    return own
