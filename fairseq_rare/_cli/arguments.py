"""Argument types and table printing that several commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import regex

Commands = Any
"""This is the type of what `add_subparsers` returns, which argparse keeps private."""

_FILE_METAVARS = ("F", "DIR", "M", "CMD", "CKPT", "P", "P[,P]")
"""A flag names a file, a model or a corpus if its type is `Path`, or if its help shows these."""
_MIN_COLUMN_WIDTH = 3
"""Markdown wants three characters in each cell of the line under a table's head."""


class _StoreFileOnce(argparse.Action):
    """Store a value as argparse does, but refuse a second file, which would replace the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        names_file = self.type is Path or self.metavar in _FILE_METAVARS
        if option_string and names_file and getattr(namespace, self.dest) is not self.default:
            parser.exit(2, f"fairseq-rare: {option_string} was given twice; give it only once\n")
        setattr(namespace, self.dest, values)


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int | None], text: str
) -> argparse.ArgumentParser:
    """Add a command. `run` may return an exit status, and `text` is the command's help.

    A flag that takes a file is refused when it is given twice, unless its action is `append`.
    """
    parser: argparse.ArgumentParser = commands.add_parser(name, help=text, description=text)
    parser.register("action", None, _StoreFileOnce)
    parser.set_defaults(run=run, failure_status=1)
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


def locale(text: str) -> str:
    """Accept a language code, with or without a modifier of gettext's, as in sr@latin."""
    if not re.fullmatch(r"[\w.-]+(?:@\w+)?", text):
        raise argparse.ArgumentTypeError("must be a code such as en, pt-BR or sr@latin")
    return text


def locales(text: str) -> list[str]:
    return [locale(code.strip()) for code in text.split(",")]


def add_locales(parser: argparse.ArgumentParser, when_needed: str) -> None:
    """Add `-s`, and a `-t` that takes several languages."""
    text = f"a code such as en or pt-BR; {when_needed}"
    parser.add_argument("-s", "--source-lang", type=locale, metavar="LANG", help=text)
    parser.add_argument(
        "-t",
        "--target-lang",
        dest="target_langs",
        type=locales,
        action="extend",
        default=[],
        metavar="LANG[,LANG]",
        help=f"one code, or several such as de,pt-BR; {when_needed}",
    )


def comma_list(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def placeholder_pattern(text: str) -> str:
    try:
        pattern = regex.compile(text, regex.V0)
    except (regex.error, RecursionError, OverflowError) as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression ({error})") from None
    if pattern.fullmatch(""):
        raise argparse.ArgumentTypeError(f"{text!r} matches the empty text; make it need a sign")
    return text


def add_glossary_and_placeholders(parser: argparse.ArgumentParser) -> None:
    """Add the flags by which a user says what must arrive in a translation."""
    parser.add_argument(
        "--glossary",
        type=Path,
        action="append",
        default=[],
        metavar="F",
        help="CSV, TSV, TBX, xlsx or ods; may be repeated",
    )
    parser.add_argument(
        "--placeholder",
        type=placeholder_pattern,
        action="append",
        default=[],
        metavar="REGEX",
        help="what this matches must be copied letter for letter; may be repeated",
    )


def add_memory(parser: argparse.ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--memory",
        type=Path,
        action="append",
        default=[],
        required=required,
        metavar="F",
        help="earlier translations: TMX, PO, XLIFF, a table, or one side of a parallel text; "
        "may be repeated",
    )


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
    """Return a Markdown table, padded to be read in a terminal too. The first row is its head."""
    table = []
    for row in rows:
        table.append([str(cell).replace("|", "\\|") for cell in row])
    widths = [max(_MIN_COLUMN_WIDTH, *map(len, column)) for column in zip(*table, strict=True)]

    # The first column is aligned to the left, and the others to the right.
    rule = ["-" * widths[0]]
    for width in widths[1:]:
        rule.append(":".rjust(width, "-"))
    table.insert(1, rule)

    lines = []
    for cells in table:
        padded = [cells[0].ljust(widths[0])]
        for cell, width in zip(cells[1:], widths[1:], strict=True):
            padded.append(cell.rjust(width))
        lines.append(f"| {' | '.join(padded)} |")
    return "\n".join(lines)
