"""`replace` and `restore`, which stand around any translator in a pipe."""

from __future__ import annotations

import argparse
import itertools
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TextIO

from .._errors import RareError, UsageError
from .._files.atomic import atomic_text, check_outputs
from .._files.lines import (
    STDIN,
    read_sentences,
    unequal_lengths,
)
from .._pipeline.record import Record, dump_record, join_records
from .._pipeline.translation import Input
from .._rare.folder.folder import Folder
from .._rare.formats.records import can_be_restored, read_records, replacement_record
from .._rare.methods.base import Method, Options
from .._rare.methods.registry import DEFAULT_METHOD, METHODS, import_user_dir, method_named
from .._rare.methods.swaps import Replacement
from .._rare.methods.training.bitext import replaced_pairs
from .._rare.translating.lexical import replace_line, restore_line
from .._rare.translating.notices import InputCheck, ReviewCount
from .._rare.translating.reader import FolderReader
from .arguments import Commands, add_command, integer

_USER_DIR_HELP = "a package of yours that registers a method"
_LINES_TO_INSPECT = 200
"""This many lines of the input are compared with the training text, before any is replaced."""


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "replace", _replace, "show tokenised text as the model will see it"
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="a prepared folder")
    add("--rare-method", default=DEFAULT_METHOD, metavar="NAME", help=", ".join(METHODS))
    add("--user-dir", type=Path, metavar="DIR", help=_USER_DIR_HELP)
    add(
        "--rare-glossary",
        type=Path,
        action="append",
        default=[],
        metavar="F",
        help="terms and their translations; may be repeated",
    )
    add("--rare-threshold", type=integer(0), metavar="N", help="for a subword model")
    add("--rare-records", type=Path, metavar="F", help="write what `restore` needs to this file")
    add("--split", help="replace both sides of this stored split, not standard input")
    add("--output", metavar="P", help="with --split: write P.SOURCE and P.TARGET")

    parser = add_command(
        commands, "restore", _restore, "put the rare words back into a translation of replaced text"
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="the folder that `replace` had")
    add("--rare-records", type=Path, metavar="F", required=True, help="as `replace` wrote it")
    add("--user-dir", type=Path, metavar="DIR", help=_USER_DIR_HELP)
    add("--rare-lookup", action="store_true", help="also look up the <unk> that are left")
    add("--output-records", type=Path, metavar="F", help="write what became of each rare word")


def _replace(args: argparse.Namespace) -> None:
    if bool(args.split) != bool(args.output):
        raise UsageError("--split and --output go together")
    if args.split and (args.rare_glossary or args.rare_records):
        raise UsageError("--rare-glossary and --rare-records are for standard input, not --split")
    if args.user_dir:
        import_user_dir(args.user_dir)
    method_class = method_named(args.rare_method)
    folder = Folder.open(args.data)
    folder.check_threshold(args.rare_threshold)
    method = method_class(folder.resources(args.rare_threshold))
    if args.split:
        _replace_split(folder, method, args.split, args.output)
        return
    check_outputs(args.rare_glossary, [args.rare_records])
    glossary = None
    if args.rare_glossary:
        glossary = folder.glossary(args.rare_glossary)
    reader = FolderReader(method, tokenizer=None)
    # The records are in place before standard output closes, so `restore` can end the same pipe.
    with _optional_output(args.rare_records) as records_file:
        for number, words in enumerate(_checked_input(method)):
            replaced = replace_line(reader, Input(" ".join(words), glossary))
            print(replaced.text)
            if records_file:
                sentence = replacement_record(replaced.replacement)
                print(dump_record(join_records(number, method.name, [sentence])), file=records_file)
        sys.stdout.flush()


def _optional_output(path: Path | None) -> AbstractContextManager[TextIO | None]:
    if path is None:
        return nullcontext()
    return atomic_text(path)


def _checked_input(method: Method) -> Iterator[list[str]]:
    """Return the sentences of standard input, after warning if they are unlike the training's."""
    sentences = read_sentences(None)
    count = 1 if sys.stdin.isatty() else _LINES_TO_INSPECT
    first_sentences = list(itertools.islice(sentences, count))
    InputCheck(method.source)(first_sentences)
    return itertools.chain(first_sentences, sentences)


def _replace_split(folder: Folder, method: Method, split: str, prefix: str) -> None:
    pairs = replaced_pairs(folder.bitext(split), method)
    source_lang, target_lang = folder.langs
    with (
        atomic_text(Path(f"{prefix}.{source_lang}")) as source_file,
        atomic_text(Path(f"{prefix}.{target_lang}")) as target_file,
    ):
        for replaced in pairs:
            print(" ".join(replaced.pair.source), file=source_file)
            print(" ".join(replaced.pair.target), file=target_file)


def _restore(args: argparse.Namespace) -> None:
    check_outputs([args.rare_records], [args.output_records])
    if args.user_dir:
        import_user_dir(args.user_dir)
    resources = Folder.open(args.data).resources()
    # Only when standard input has ended is `replace` sure to have finished its records.
    translations = [" ".join(words) for words in read_sentences(None)]
    records = _records_in_order(args.rare_records)
    if len(records) != len(translations):
        raise unequal_lengths(args.rare_records, len(records), STDIN, len(translations))
    readers = {}
    for record, replacement in records:
        name = record["method"]
        if name not in METHODS:
            raise RareError(
                f"{args.rare_records}: has the method {name!r}; give what `replace` wrote, and "
                "the --user-dir that it had"
            )
        if not can_be_restored(replacement):
            raise RareError(
                f"{args.rare_records}: the spans of id {record['id']} do not fit its words; give "
                "what `replace` wrote"
            )
        if name not in readers:
            method = METHODS[name](resources, Options(lookup=args.rare_lookup))
            readers[name] = FolderReader(method, tokenizer=None)

    count = ReviewCount(None if args.output_records else "--output-records")
    with _optional_output(args.output_records) as records_file:
        for translation, (record, replacement) in zip(translations, records, strict=True):
            result = restore_line(readers[record["method"]], replacement, translation)
            print(result.text)
            count.add(record["id"], result.review)
            if records_file:
                print(dump_record(result.record(record["id"])), file=records_file)
        sys.stdout.flush()
    print(count, file=sys.stderr)


def _records_in_order(path: Path) -> list[tuple[Record, Replacement]]:
    """Sort by `id`, since `fairseq-generate` writes its records in the order of its batches."""
    by_id = {}
    for record, replacement in read_records(path):
        if record["id"] in by_id:
            raise RareError(f"{path}: has the id {record['id']} twice; give the records of one run")
        by_id[record["id"]] = (record, replacement)
    return [by_id[number] for number in sorted(by_id)]
