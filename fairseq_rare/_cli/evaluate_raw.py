"""The `evaluate` command on raw text, where it has no prepared folder."""

from __future__ import annotations

import argparse
import dataclasses
import json
from pathlib import Path

from .._errors import RareError, UsageError
from .._evaluation.outputs import read_raw_translations
from .._evaluation.raw_text import RawScores, RawTestSet
from .._files.atomic import check_outputs
from .._files.lines import read_lines, unequal_lengths
from .._languages.pair import Languages
from .._terms.files import read_glossary
from .arguments import format_table


def evaluate_raw(args: argparse.Namespace, names: list[str]) -> None:
    """Check and score the files of translations that `names` gives, and print the results."""
    if not (args.source_lang and args.target_lang):
        raise UsageError("raw text needs -s and -t, or a prepared folder before the translations")
    if args.report or args.examples or args.masked:
        raise UsageError("--report, --examples and --masked need a prepared folder")
    languages = Languages(args.source_lang, args.target_lang)
    languages.check_codes()
    check_outputs([args.source, *args.glossary, *args.reference, *map(Path, names)], [])

    glossary = None
    if args.glossary:
        glossary = read_glossary(args.glossary, languages.source, languages.target)
    sources = list(read_lines(args.source))
    if not sources:
        raise RareError(f"{args.source}: is empty; give the text that was translated")
    references = [_read_reference(path, args.source, len(sources)) for path in args.reference]
    outputs = [read_raw_translations(Path(name), len(sources), args.source) for name in names]

    test = RawTestSet(sources, references, languages, glossary)
    results = [test.score(name, lines) for name, lines in zip(names, outputs, strict=True)]
    if args.json:
        print(json.dumps(list(map(dataclasses.asdict, results)), ensure_ascii=False, indent=1))
    else:
        _print_table(results, has_glossary=bool(args.glossary))
        _print_faults(results)


def _read_reference(path: Path, source: Path, count: int) -> list[str]:
    lines = list(read_lines(path))
    if len(lines) != count:
        raise unequal_lengths(source, count, path, len(lines))
    return lines


def _print_table(results: list[RawScores], has_glossary: bool) -> None:
    rows = []
    for result in results:
        cells = {"system": result.name}
        if has_glossary:
            cells["terms used"] = _terms_used(result)
        if result.bleu is not None:
            cells["BLEU"] = f"{result.bleu:.2f}"
            cells["chrF++"] = f"{result.chrf:.2f}"
        cells["wrong lines"] = str(result.wrong_lines)
        rows.append(cells)
    head = list(rows[0])
    print(format_table([head, *(list(cells.values()) for cells in rows)]))


def _terms_used(result: RawScores) -> str:
    if not result.of:
        return "none in the source"
    return f"{result.used}/{result.of} = {result.used / result.of:.1%}"


def _print_faults(results: list[RawScores]) -> None:
    """List each system's missed terms and other faults, in the order of their lines."""
    lines = []
    for result in results:
        numbered = [(miss.line, miss.describe(result.name)) for miss in result.misses]
        numbered += [(fault.line, fault.describe(result.name)) for fault in result.faults]
        numbered.sort(key=lambda item: item[0])
        lines += [text for _, text in numbered]
    if lines:
        print("", *lines, sep="\n")
