"""`tokenize` and `split`."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from itertools import zip_longest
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
from .._languages.tokenizing import SpacingCheck, segmenter_of, segmenting_advice
from .._rare.tokenizer import Tokenizer
from .arguments import Commands, add_command, language

HELD_OUT = 1000
"""The validation set and the test set of a large corpus each get about this many pairs."""
_MIN_PAIRS = 20
"""Each of those sets gets one pair in this many at most, so fewer pairs cannot be split."""
_CHARACTERS_TO_JUDGE_SPACING = 20_000
_SPLITS = ("train", "valid", "test")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "tokenize", _tokenize, "tokenise standard input")
    parser.add_argument("--lang", required=True, type=language, help="zh and ja are segmented")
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
    name = args.input or STDIN
    lines = _checked_lengths(read_lines(args.input), name)
    if segmenter_of(args.lang) is None:
        lines = _checked_spacing(lines, name, args.lang)
    with atomic_text(args.output) if args.output else nullcontext(sys.stdout) as output:
        for line in lines:
            print(" ".join(tokenizer.tokenize(line)), file=output)


def _checked_lengths(lines: Iterable[str], name: Path | str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line.split()) > MAX_LINE_TOKENS or len(line) > MAX_RAW_CHARACTERS:
            raise error_at(name, number, "is too long; put one sentence on each line")
        yield line


def _checked_spacing(lines: Iterator[str], name: Path | str, lang: str) -> Iterator[str]:
    """Refuse a text that lacks spaces, by its start. No line waits, since this may be a pipe."""
    spacing = SpacingCheck()
    for line in lines:
        spacing.add(line.split())
        yield line
        if spacing.characters >= _CHARACTERS_TO_JUDGE_SPACING:
            break
    if spacing.lacks_spaces():
        raise RareError(f"{name}: {segmenting_advice(lang)}")
    yield from lines


def _split(args: argparse.Namespace) -> None:
    langs = (args.source_lang, args.target_lang)
    sides = [_split_paths(args.destdir, lang) for lang in langs]
    outputs = [*sides[0].values(), *sides[1].values()]
    _check_sides(args.files, langs)
    check_outputs(args.files, outputs)
    _check_replaceable(sides)
    # The inputs may be pipes, so they are read once, into a copy on the outputs' disk.
    disk = next(filter(os.path.exists, (args.destdir, *args.destdir.absolute().parents)))
    with writing_to(args.destdir), TemporaryFile(dir=disk) as copy, ExitStack() as stack:
        count = _copy_pairs(args.files, copy)
        copy.seek(0)
        streams = {path: stack.enter_context(atomic_text(path)) for path in outputs}
        for number in range(count):
            split = _split_of(number, count)
            for paths in sides:
                streams[paths[split]].write(copy.readline().decode("utf-8"))
        for stream in streams.values():
            stream.flush()  # All six are written before the first takes an old file's place.


def _split_paths(folder: Path, lang: str) -> dict[str, Path]:
    return {split: folder / f"{split}.{lang}" for split in _SPLITS}


def _split_of(number: int, count: int) -> str:
    """Name the split that gets this one of `count` pairs. Evenly spaced pairs are held out."""
    step = max(_MIN_PAIRS, count // HELD_OUT)
    if number % step == step // 2:
        return "valid"
    if number % step == step - 1:
        return "test"
    return "train"


def _check_sides(files: Sequence[Path], langs: tuple[str, str]) -> None:
    if langs[0] == langs[1]:
        raise UsageError("the two languages must differ, since they name the files")
    if all(map(os.path.exists, files)) and files[0].samefile(files[1]):
        raise UsageError(f"{files[0]}: is given twice; give the source and then the target")
    if [plain_suffix(path) for path in files] == [f".{lang.lower()}" for lang in langs[::-1]]:
        raise UsageError(
            f"{files[0]}: is named as {langs[1]}, but -s is {langs[0]}; give the source first"
        )


def _check_replaceable(sides: Sequence[dict[str, Path]]) -> None:
    """An earlier split, known by its six sizes, may be replaced. Other text may not."""
    sizes: Counter[Path] = Counter()
    for paths in sides:
        for path in paths.values():
            if path.is_file():
                sizes[path] = sum(1 for _ in read_lines(path))
    filled = [path for path in sizes if sizes[path]]
    if not filled:
        return
    count = max(sum(sizes[path] for path in sides[0].values()), _MIN_PAIRS)
    expected = Counter(_split_of(number, count) for number in range(count))
    for paths in sides:
        if any(sizes[path] != expected[split] for split, path in paths.items()):
            raise RareError(
                f"{filled[0]}: would be replaced, and is not part of an earlier split of these "
                "languages; move it or choose another --destdir"
            )


def _copy_pairs(files: Sequence[Path], copy: IO[bytes]) -> int:
    """Write each source line and then its target line, and return the number of pairs."""
    sizes = [0, 0]
    for pair in zip_longest(*map(read_lines, files)):
        for side, line in enumerate(pair):
            if line is not None:
                sizes[side] += 1
                copy.write(f"{line}\n".encode())
    if sizes[0] != sizes[1]:
        raise unequal_lengths(files[0], sizes[0], files[1], sizes[1])
    if sizes[0] < _MIN_PAIRS:
        raise RareError(f"{files[0]}: has {sizes[0]} lines; give at least {_MIN_PAIRS}")
    return sizes[0]
