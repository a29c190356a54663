"""All the figures for some systems on one test set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._rare.resources.resources import Resources
from .._terms.glossary import Glossary
from .analyses import input_statuses, missed_by_cause
from .curves import Curves, curves, mask_sources
from .inputs import System, TestSet
from .outputs import read_output
from .scores import Scores, score


@dataclass(frozen=True)
class Evaluation:
    scores: list[Scores]
    signatures: dict[str, str]
    by_rare_words: Curves
    rare_words: dict[str, dict[str, int]]
    """For each system with records, this counts what became of the input's rare words."""
    missed: dict[str, dict[str, int]]
    """For each system with records, this counts why the references' rare words were missed."""


def evaluate(
    test: TestSet,
    systems: Sequence[System],
    resources: Resources,
    masked: Path | None = None,
    glossary: Glossary | None = None,
) -> Evaluation:
    """Score the systems, of which the first is the baseline.

    `resources` say which words are rare. `masked` is a translation of what `fairseq-rare mask`
    printed. With a `glossary`, its terms are checked and counted too.
    """
    known = resources.source.known
    masked_outputs = None
    if masked:
        count = len(mask_sources(test.sources, known))
        masked_outputs = read_output(masked, count, "`fairseq-rare mask`").translations

    rare_words = {}
    missed = {}
    for system in systems:
        if system.records:
            rare_words[system.name] = dict(input_statuses(system.records))
            missed[system.name] = dict(missed_by_cause(test, system, resources))

    scores, signatures = score(test, systems, resources, glossary)
    by_rare_words = curves(test, systems, known, masked_outputs)
    return Evaluation(scores, signatures, by_rare_words, rare_words, missed)
