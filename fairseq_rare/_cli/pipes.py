"""`replace` and `restore`, which stand around any translator in a pipe."""

from __future__ import annotations

import argparse
import itertools
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from .._errors import RareError, UsageError
from .._folder.folder import Folder
from .._formats.atomic import atomic_text, write_lines
from .._formats.lines import (
    STDIN,
    read_sentences,
    unequal_lengths,
)
from .._formats.records import (
    dump_record,
    read_records,
    replacement_record,
    restoration_record,
)
from .._methods.base import Method, Options
from .._methods.registry import DEFAULT_METHOD, METHODS
from .._methods.swaps import Output, RestoreStatus
from .._methods.training.bitext import replaced_pairs
from .._pipeline.words import with_terms
from .._resources.style import complaints
from .._text.kinds import Kind
from .arguments import Commands, add_command, integer

logger = logging.getLogger(__name__)


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "replace", _replace, "show tokenised text as the model will see it"
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="a prepared folder")
    add("--rare-method", choices=list(METHODS), default=DEFAULT_METHOD)
    add("--rare-glossary", type=Path, metavar="F", help="TSV or CSV of terms and translations")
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
    glossary = folder.glossary(args.rare_glossary) if args.rare_glossary else None
    # The records are in place before standard output closes, so `restore` can end the same pipe.
    with ExitStack() as stack:
        records = stack.enter_context(atomic_text(args.rare_records)) if args.rare_records else None
        for number, words in enumerate(_checked_input(method)):
            replacement = method.replace(*with_terms(words, glossary, method.resources))
            print(" ".join(replacement.words))
            if records:
                print(
                    dump_record(replacement_record(number, method.name, replacement)), file=records
                )


def _checked_input(method: Method) -> Iterator[list[str]]:
    sentences = read_sentences(None)
    first = list(itertools.islice(sentences, 1 if sys.stdin.isatty() else 200))
    for complaint in complaints(first, method.source):
        logger.warning("warning: the input %s", complaint)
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
    resources = Folder.open(args.data).resources()
    outputs = [" ".join(words) for words in read_sentences(None)]
    count = sum(1 for _ in read_records(args.rare_records))
    if count != len(outputs):
        raise unequal_lengths(args.rare_records, count, STDIN, len(outputs))
    methods = {
        name: kind(resources, Options(lookup=args.rare_lookup)) for name, kind in METHODS.items()
    }
    finished = []
    for line, (record, replacement) in zip(outputs, read_records(args.rare_records), strict=True):
        if record["method"] not in methods:
            raise RareError(f"{args.rare_records}: names a method that is not here; upgrade")
        restoration = methods[record["method"]].restore(replacement, Output(line.split(), None))
        print(" ".join(restoration.words))
        for position, outcome in restoration.outcomes.items():
            swap = replacement.swaps[position]
            if swap.kind is Kind.TERM and outcome.status is RestoreStatus.INSERTED:
                logger.warning(
                    "warning: line %d gave no place for the term %r, so it was inserted",
                    *(record["id"] + 1, swap.word),
                )
        if args.output_records:
            finished.append(dump_record(restoration_record(record, line.split(), restoration)))
    if args.output_records:
        write_lines(args.output_records, finished)
