"""Argument types and table printing that several commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any

Commands = Any
"""What `add_subparsers` returns."""


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], None], text: str
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=text, description=text)
    parser.set_defaults(run=run)
    return parser


def integer(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number


def language(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+", text):
        raise argparse.ArgumentTypeError("must be a code such as zh or en")
    return text


def comma_list(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def add_languages(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-s", "--source-lang", required=True, type=language, metavar="LANG")
    parser.add_argument("-t", "--target-lang", required=True, type=language, metavar="LANG")
    for flag in ("--nwordssrc", "--nwordstgt"):
        parser.add_argument(
            flag,
            type=integer(-1),
            default=30_000,
            metavar="N",
            help="size of the vocabulary, with fairseq's four symbols; -1 keeps every word "
            "(default: %(default)s)",
        )


def format_table(rows: Sequence[Sequence[object]]) -> str:
    """A Markdown table, padded to be read in a terminal too. The first row is its head."""
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]])
    return "\n".join(
        "| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |"
        for row in cells
    )
