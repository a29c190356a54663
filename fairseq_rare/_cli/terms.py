"""`terms`: write the words that a memory translates steadily, as a glossary to edit."""

from __future__ import annotations

import argparse
import csv
import io
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from .._documents.document import on_one_line
from .._documents.languages import Locales
from .._documents.source import read_bytes
from .._errors import RareError, UsageError
from .._files.atomic import check_outputs, check_writable, is_stream, write_bytes
from .._languages.pair import Languages
from .arguments import Commands, add_command, add_memory, integer, locale

if TYPE_CHECKING:
    from .._memory.best_terms import MinedTerm

DEFAULT_ENTRIES = 200
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-+=@])""")
"""A spreadsheet would run what follows. In many countries it starts a cell at a semicolon too."""


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "terms", _terms, "write a memory's terms as a glossary to edit")
    add_memory(parser, required=True)
    add = parser.add_argument
    for short, side in (("-s", "source"), ("-t", "target")):
        text = "a code such as en or pt-BR"
        add(short, f"--{side}-lang", required=True, type=locale, metavar="LANG", help=text)
    add("-o", "--output", type=Path, metavar="F", help="CSV or TSV, in place of standard output")
    add(
        "--entries",
        type=integer(1),
        default=DEFAULT_ENTRIES,
        metavar="N",
        help="write at most this many (default: %(default)s)",
    )


def _terms(args: argparse.Namespace) -> None:
    from .._documents.memories import find_memory, read_memory
    from .._memory.best_terms import MIN_COUNT, best_terms

    languages = Locales(args.source_lang, args.target_lang).languages
    languages.check_codes()
    separator = _separator_for(args.output)
    for path in args.memory:
        check_outputs(find_memory(path, languages).paths, [args.output])
    memory = read_memory(args.memory, languages)
    terms = best_terms(memory)
    if not terms:
        names = ", ".join(map(str, args.memory))
        raise RareError(
            f"{names}: no term has the same translation {MIN_COUNT} times in these "
            f"{len(memory):,} pairs; give a larger memory"
        )
    written = terms[: args.entries]
    table = _as_table(written, languages, separator)
    if args.output:
        _write(args.output, table)
    else:
        sys.stdout.write(table)
    sys.stdout.flush()
    print(
        f"{len(written):,} of {len(terms):,} terms written, from {len(memory):,} pairs; read them "
        "before you give them to --glossary, which asks for each one wherever its source occurs",
        file=sys.stderr,
    )


def _separator_for(output: Path | None) -> str:
    """Return the separator that the output's name asks for, or refuse the output."""
    if output is None:
        return ","
    check_writable(output)
    if is_stream(output):
        return ","
    if output.suffix.lower() not in _SEPARATORS:
        raise UsageError(f"{output}: the terms are written as text; end the name in .csv or .tsv")
    return _SEPARATORS[output.suffix.lower()]


def _as_table(terms: Iterable[MinedTerm], languages: Languages, separator: str) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow([languages.source, languages.target, "count", "example", "example translated"])
    for term in terms:
        # A term starts with a letter, so only an example could be taken for a formula.
        example = _as_text(term.example.source), _as_text(term.example.translation)
        writer.writerow([term.source, term.translation, term.count, *example])
    return stream.getvalue()


def _as_text(text: str) -> str:
    return _BEFORE_FORMULA.sub("'", on_one_line(text))


def _write(output: Path, table: str) -> None:
    if is_stream(output):
        write_bytes(output, table.encode())
        return
    # Excel reads a file as UTF-8 only if it has a byte-order mark.
    content = table.encode("utf-8-sig")
    if output.exists() and read_bytes(output) not in (b"", content):
        raise RareError(
            f"{output}: holds other text, which may be someone's edits; remove it, or name another "
            "output"
        )
    write_bytes(output, content)
