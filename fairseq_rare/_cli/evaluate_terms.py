"""`evaluate --glossary`, which needs no prepared folder."""

from __future__ import annotations

import argparse
import dataclasses
import json
from pathlib import Path

from .._errors import UsageError
from .._evaluation.outputs import read_translations
from .._evaluation.terms import TermUse, source_terms, term_use
from .._files.atomic import check_outputs
from .._files.lines import read_lines, unequal_lengths
from .._terms.files import read_glossary
from .arguments import format_table


def evaluate_terms(args: argparse.Namespace, names: list[str]) -> None:
    """`names` are the files of translations."""
    langs = (args.source_lang, args.target_lang)
    if not all(langs):
        raise UsageError("--glossary needs -s and -t, or a prepared folder before the translations")
    if args.report or args.examples or args.masked:
        raise UsageError("--report, --examples and --masked need a prepared folder")
    check_outputs([args.glossary, args.source, args.reference, *map(Path, names)], [])
    glossary = read_glossary(args.glossary, *langs)
    sources = list(read_lines(args.source))
    references = list(read_lines(args.reference)) if args.reference else None
    if references is not None and len(references) != len(sources):
        raise unequal_lengths(args.source, len(sources), args.reference, len(references))
    outputs = [read_translations(Path(name), len(sources), args.source) for name in names]
    terms = [source_terms(line, glossary, *langs) for line in sources]
    uses = [
        term_use(name, terms, lines, references, args.target_lang)
        for name, lines in zip(names, outputs, strict=True)
    ]
    if args.json:
        print(json.dumps(list(map(dataclasses.asdict, uses)), ensure_ascii=False, indent=1))
        return
    header = ["system", "terms used", *(["BLEU", "chrF++"] if references else [])]
    print(format_table([header, *map(_row, uses)]), end="\n\n" if _any_miss(uses) else "\n")
    for use in uses:
        for miss in use.misses:
            found = f", not {miss.forbidden}" if miss.forbidden else ""
            print(f"{use.name}, line {miss.line}: {miss.term} → {' | '.join(miss.targets)}{found}")


def _any_miss(uses: list[TermUse]) -> bool:
    return any(use.misses for use in uses)


def _row(use: TermUse) -> list[str]:
    share = f"{use.used}/{use.of} = {use.used / use.of:.1%}" if use.of else "none in the source"
    return [use.name, share, *(f"{x:.2f}" for x in (use.bleu, use.chrf) if x is not None)]
