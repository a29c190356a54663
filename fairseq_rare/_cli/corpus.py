"""`tokenize` and `split`."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from .._errors import RareError, UsageError, error_at
from .._files.atomic import atomic_text, check_outputs, writing_to
from .._files.lines import (
    MAX_LINE_TOKENS,
    MAX_RAW_CHARACTERS,
    STDIN,
    plain_suffix,
    read_lines,
    unequal_lengths,
)
from .._rare.tokenizer import Tokenizer
from .arguments import Commands, add_command, language

HELD_OUT = 1000
_FEWEST = 20
_SPLITS = ("train", "valid", "test")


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
    check_outputs([args.input], [args.output])
    tokenizer = Tokenizer(args.lang, args.lowercase)
    with atomic_text(args.output) if args.output else nullcontext(sys.stdout) as output:
        for number, line in enumerate(read_lines(args.input), 1):
            if len(line.split()) > MAX_LINE_TOKENS or len(line) > MAX_RAW_CHARACTERS:
                raise error_at(
                    args.input or STDIN, number, "is too long; put one sentence on each line"
                )
            print(" ".join(tokenizer.tokenize(line)), file=output)


def _split(args: argparse.Namespace) -> None:
    langs = (args.source_lang, args.target_lang)
    outputs = [[args.destdir / f"{split}.{lang}" for split in _SPLITS] for lang in langs]
    _check_sides(args.files, langs)
    check_outputs(args.files, chain(*outputs))
    _check_replaceable(outputs)
    # The inputs may be pipes, so they are read once, into a copy on the outputs' disk.
    disk = next(p for p in (args.destdir, *args.destdir.absolute().parents) if os.path.exists(p))
    with writing_to(args.destdir), TemporaryFile(dir=disk) as copy, ExitStack() as stack:
        count = _copy_pairs(args.files, copy)
        copy.seek(0)
        streams = [[stack.enter_context(atomic_text(path)) for path in side] for side in outputs]
        for number in range(count):
            for side in streams:
                side[_split_of(number, count)].write(copy.readline().decode("utf-8"))
        for stream in chain(*streams):
            stream.flush()  # All six are written before the first takes an old file's place.


def _split_of(number: int, count: int) -> int:
    """An index in `_SPLITS`. Evenly spaced pairs are held out: a twentieth, up to `HELD_OUT`."""
    step = max(20, count // HELD_OUT)
    return {step // 2: 1, step - 1: 2}.get(number % step, 0)


def _check_sides(files: Sequence[Path], langs: tuple[str, str]) -> None:
    if langs[0] == langs[1]:
        raise UsageError("the two languages must differ, since they name the files")
    if all(map(os.path.exists, files)) and files[0].samefile(files[1]):
        raise UsageError(f"{files[0]}: is given twice; give the source and then the target")
    if [plain_suffix(path) for path in files] == [f".{lang.lower()}" for lang in langs[::-1]]:
        raise UsageError(
            f"{files[0]}: is named as {langs[1]}, but -s is {langs[0]}; give the source first"
        )


def _check_replaceable(outputs: Sequence[Sequence[Path]]) -> None:
    """An earlier split, known by its six sizes, may be replaced. Other text may not."""
    sizes = {
        path: sum(1 for _ in read_lines(path)) if path.is_file() else 0 for path in chain(*outputs)
    }
    if not any(sizes.values()):
        return
    count = max(sum(sizes[path] for path in outputs[0]), _FEWEST)
    expected = Counter(_split_of(number, count) for number in range(count))
    if any(sizes[path] != expected[k] for side in outputs for k, path in enumerate(side)):
        raise RareError(
            f"{next(path for path in sizes if sizes[path])}: would be replaced, and is not part of "
            "an earlier split of these languages; move it or choose another --destdir"
        )


def _copy_pairs(files: Sequence[Path], copy: IO[bytes]) -> int:
    """Write each source line and then its target line. Returns the number of pairs."""
    sizes = [0, 0]
    for pair in zip_longest(*map(read_lines, files)):
        for side, line in enumerate(pair):
            if line is not None:
                sizes[side] += 1
                copy.write(f"{line}\n".encode())
    if sizes[0] != sizes[1]:
        raise unequal_lengths(files[0], sizes[0], files[1], sizes[1])
    if sizes[0] < _FEWEST:
        raise RareError(f"{files[0]}: has {sizes[0]} lines; give at least {_FEWEST}")
    return sizes[0]
