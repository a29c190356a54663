"""All the figures for some systems on one test set, as values and as tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._rare.resources.resources import Resources
from .._terms.glossary import Glossary
from .analyses import Curves, curves, input_statuses, mask, missed_by_cause
from .inputs import System, TestSet
from .outputs import read_translations
from .scores import Scores, score

Table = list[list[str]]
"""The first row is the head."""


@dataclass(frozen=True)
class Evaluation:
    scores: list[Scores]
    signatures: dict[str, str]
    by_rare_words: Curves
    rare_words: dict[str, dict[str, int]]
    """For each system with records, what became of the input's rare words."""
    missed: dict[str, dict[str, int]]
    """For each system with records, why the references' rare words were missed."""


def evaluate(
    test: TestSet,
    systems: Sequence[System],
    resources: Resources,
    masked: Path | None = None,
    glossary: Glossary | None = None,
) -> Evaluation:
    outputs = None
    if masked:
        count = len(mask(test.sources, resources.source.known))
        outputs = [line.split() for line in read_translations(masked, count, "`fairseq-rare mask`")]
    return Evaluation(
        *score(test, systems, resources, glossary),
        curves(test, systems, resources.source.known, outputs),
        {s.name: dict(input_statuses(s.records)) for s in systems if s.records},
        {s.name: dict(missed_by_cause(test, s, resources)) for s in systems if s.records},
    )


def cell(value: float | None, form: str = ".1f") -> str:
    return "" if value is None else format(value, form)


def score_table(scores: Sequence[Scores]) -> Table:
    head = [
        "system",
        "BLEU",
        "p",
        "chrF",
        "p",
        "rare P",
        "rare R",
        "rare F1",
        "<unk>",
        "false words",
    ]
    rows = [
        [
            s.system,
            cell(s.bleu, ".2f"),
            cell(s.bleu_p, ".3f"),
            cell(s.chrf),
            cell(s.chrf_p, ".3f"),
            *map(cell, (s.rare_precision, s.rare_recall, s.rare_f1)),
            str(s.unk),
            cell(s.false_words, "d"),
            *(f"{share.found}/{share.of}" for share in (s.numbers, s.terms) if share),
        ]
        for s in scores
    ]
    return [[*head, "numbers kept", "terms kept"][: len(rows[0])], *rows]


def curve_table(found: Curves) -> Table:
    rows = [
        ["rare words", *map(str, range(len(found.sentences)))],
        ["sentences", *map(str, found.sentences)],
        ["mean length", *map(cell, found.mean_length)],
        *([name, *map(cell, values)] for name, values in found.bleu.items()),
    ]
    return [*rows, ["masked", *map(cell, found.masked)]] if found.masked else rows


def count_table(title: str, counts: Mapping[str, Mapping[str, int]]) -> Table:
    """A row for each cause, the commonest first, and a column for each system."""
    causes = sum(map(Counter, counts.values()), Counter[str]())
    return [
        [title, *counts],
        *(
            [cause, *(str(c.get(cause, "")) for c in counts.values())]
            for cause, _ in causes.most_common()
        ),
    ]
