"""`tokenize` and `split`."""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack, nullcontext
from pathlib import Path

from .._errors import RareError, UsageError, error_at
from .._formats.atomic import atomic_text
from .._formats.lines import (
    MAX_LINE_TOKENS,
    MAX_RAW_CHARACTERS,
    STDIN,
    read_lines,
    unequal_lengths,
)
from .._text.tokenizer import Tokenizer
from .arguments import Commands, add_command, language

HELD_OUT = 1000


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "tokenize", _tokenize, "tokenise standard input")
    parser.add_argument("--lang", required=True, type=language, help="zh is cut by jieba")
    parser.add_argument("--lowercase", action="store_true")
    parser.add_argument("--input", type=Path, metavar="F", help="in place of standard input")
    parser.add_argument("--output", type=Path, metavar="F", help="in place of standard output")

    parser = add_command(commands, "split", _split, "cut a bitext into train, valid and test")
    parser.add_argument("files", type=Path, nargs=2, metavar="F", help="the source and the target")
    parser.add_argument("-s", "--source-lang", required=True, type=language, metavar="LANG")
    parser.add_argument("-t", "--target-lang", required=True, type=language, metavar="LANG")
    parser.add_argument("--destdir", type=Path, required=True, metavar="DIR")


def _tokenize(args: argparse.Namespace) -> None:
    tokenizer = Tokenizer(args.lang, args.lowercase)
    with atomic_text(args.output) if args.output else nullcontext(sys.stdout) as output:
        for number, line in enumerate(read_lines(args.input), 1):
            if len(line.split()) > MAX_LINE_TOKENS or len(line) > MAX_RAW_CHARACTERS:
                raise error_at(
                    args.input or STDIN, number, "is too long; put one sentence on each line"
                )
            print(" ".join(tokenizer.tokenize(line)), file=output)


def _split(args: argparse.Namespace) -> None:
    """Evenly spaced pairs are held out: a twentieth for each set, up to `HELD_OUT`."""
    if args.source_lang == args.target_lang:
        raise UsageError("the two languages must differ, since they name the files")
    sizes = [sum(1 for _ in read_lines(path)) for path in args.files]
    if sizes[0] != sizes[1]:
        raise unequal_lengths(args.files[0], sizes[0], args.files[1], sizes[1])
    if sizes[0] < 20:
        raise RareError(f"{args.files[0]}: has {sizes[0]} lines; give at least 20")
    step = max(20, sizes[0] // HELD_OUT)
    with ExitStack() as stack:
        for path, lang in zip(args.files, (args.source_lang, args.target_lang), strict=True):
            train, valid, test = (
                stack.enter_context(atomic_text(args.destdir / f"{split}.{lang}"))
                for split in ("train", "valid", "test")
            )
            for number, line in enumerate(read_lines(path)):
                print(line, file={step // 2: valid, step - 1: test}.get(number % step, train))
