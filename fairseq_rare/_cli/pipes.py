"""`replace` and `restore`, which stand around any translator in a pipe."""

from __future__ import annotations

import argparse
import itertools
import sys
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path

from .._engines.engine import Hypothesis
from .._errors import RareError, UsageError
from .._files.atomic import atomic_text, check_outputs
from .._files.lines import (
    STDIN,
    read_sentences,
    unequal_lengths,
)
from .._pipeline.record import Record, dump_record, join_records
from .._pipeline.result import whole_line
from .._pipeline.translation import Input
from .._rare.folder.folder import Folder
from .._rare.formats.records import read_records, replacement_record
from .._rare.methods.base import Method, Options
from .._rare.methods.registry import DEFAULT_METHOD, METHODS
from .._rare.methods.swaps import Replacement
from .._rare.methods.training.bitext import replaced_pairs
from .._rare.translating.lexical import ReplacedWords, replace_line
from .._rare.translating.notices import InputCheck, ReviewCount
from .._rare.translating.reader import FolderReader
from .arguments import Commands, add_command, integer


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "replace", _replace, "show tokenised text as the model will see it"
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="a prepared folder")
    add("--rare-method", choices=list(METHODS), default=DEFAULT_METHOD)
    add("--rare-glossary", type=Path, metavar="F", help="terms and their translations")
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
    add("--rare-lookup", action="store_true", help="also look up the <unk> that are left")
    add("--output-records", type=Path, metavar="F", help="write what became of each rare word")


def _replace(args: argparse.Namespace) -> None:
    if bool(args.split) != bool(args.output):
        raise UsageError("--split and --output go together")
    if args.split and (args.rare_glossary or args.rare_records):
        raise UsageError("--rare-glossary and --rare-records are for standard input, not --split")
    folder = Folder.open(args.data)
    method = METHODS[args.rare_method](folder.resources(args.rare_threshold))
    if args.split:
        _replace_split(folder, method, args.split, args.output)
        return
    check_outputs([args.rare_glossary], [args.rare_records])
    glossary = folder.glossary(args.rare_glossary) if args.rare_glossary else None
    reader = FolderReader(method, tokenizer=None)
    # The records are in place before standard output closes, so `restore` can end the same pipe.
    with atomic_text(args.rare_records) if args.rare_records else nullcontext() as records:
        for number, words in enumerate(_checked_input(method)):
            replaced_line = replace_line(reader, Input(" ".join(words), glossary))
            print(replaced_line.text)
            if records:
                record = join_records(
                    number, method.name, [replacement_record(replaced_line.replacement)]
                )
                print(dump_record(record), file=records)
        sys.stdout.flush()


def _checked_input(method: Method) -> Iterator[list[str]]:
    sentences = read_sentences(None)
    first = list(itertools.islice(sentences, 1 if sys.stdin.isatty() else 200))
    InputCheck(method.source)(first)
    return itertools.chain(first, sentences)


def _replace_split(folder: Folder, method: Method, split: str, prefix: str) -> None:
    pairs = replaced_pairs(folder.bitext(split), method)
    with ExitStack() as stack:
        source, target = (
            stack.enter_context(atomic_text(Path(f"{prefix}.{lang}"))) for lang in folder.langs
        )
        for replaced in pairs:
            print(" ".join(replaced.pair.source), file=source)
            print(" ".join(replaced.pair.target), file=target)


def _restore(args: argparse.Namespace) -> None:
    check_outputs([args.rare_records], [args.output_records])
    resources = Folder.open(args.data).resources()
    # Only when standard input has ended is `replace` sure to have finished its records.
    outputs = [" ".join(words) for words in read_sentences(None)]
    records = _in_order(args.rare_records)
    if len(records) != len(outputs):
        raise unequal_lengths(args.rare_records, len(records), STDIN, len(outputs))
    options = Options(lookup=args.rare_lookup)
    readers = {
        name: FolderReader(METHODS[name](resources, options), tokenizer=None)
        for name in {record["method"] for record, _ in records}
    }
    count = ReviewCount(None if args.output_records else "--output-records")
    with atomic_text(args.output_records) if args.output_records else nullcontext() as finished:
        for line, (record, replacement) in zip(outputs, records, strict=True):
            replaced_line = ReplacedWords(readers[record["method"]], replacement)
            (candidate,) = replaced_line.restore([Hypothesis(line)], count=1)
            result = whole_line(" ".join(replacement.source), candidate, record["method"])
            print(result.text)
            count.add(record["id"], result.review)
            if finished:
                print(dump_record(result.record(record["id"])), file=finished)
        sys.stdout.flush()
    print(count, file=sys.stderr)


def _in_order(path: Path) -> list[tuple[Record, Replacement]]:
    """By `id`, since `fairseq-generate` writes its records in the order of its batches."""
    records = sorted(read_records(path), key=lambda pair: pair[0]["id"])
    for (record, _), (following, _) in itertools.pairwise(records):
        if record["id"] == following["id"]:
            raise RareError(f"{path}: has the id {record['id']} twice; give the records of one run")
    for method in {record["method"] for record, _ in records} - METHODS.keys():
        raise RareError(f"{path}: has the method {method!r}; give what `replace` wrote")
    return records
