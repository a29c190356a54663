"""The table that an experiment ends with: one row for each system, over all its seeds."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, stdev

from .._evaluation.scores import Scores
from .._evaluation.tables import Rows, cell
from .commands import last_line

logger = logging.getLogger(__name__)

MIN_ATTENTION_AGREEMENT = 50.0
"""Attention that follows fewer of the links than this percentage is no use to restoration."""

_HEAD = [
    "system",
    "BLEU",
    "p",
    "chrF",
    "rare F1",
    "<unk>",
    "false words",
    "numbers kept",
    "attention",
    "sentences/s",
]


@dataclass(frozen=True)
class Measurement:
    """What one system did with one seed. The phrase-based system has only scores."""

    scores: Scores
    agreement: float | None = None
    """This percentage of the linked target words attend most to a word that they are linked to."""
    speed: float | None = None
    """This many sentences a second were replaced, translated and restored."""


def read_agreement(log: Path) -> float:
    """Return the figure of the best layer, from what `fairseq-rare attention` printed."""
    return max(float(figure) for figure in last_line(log).split())


def read_speed(log: Path) -> float:
    """Return the speed that `fairseq-generate` reported, which leaves out loading."""
    text = log.read_text(encoding="utf-8")
    return float(re.findall(r"\(([0-9.]+) sentences/s", text)[-1])


def summary_table(systems: Sequence[Sequence[Measurement]]) -> Rows:
    """Return the table. Each item of `systems` has one system's measurement for each seed."""
    return [_HEAD, *map(_row, systems)]


def _row(measurements: Sequence[Measurement]) -> list[str]:
    """Give means over the seeds, but the highest p, the lowest agreement and the median speed."""
    scores = [measurement.scores for measurement in measurements]
    name = scores[0].system
    p_values = [each.bleu_p for each in scores if each.bleu_p is not None]
    false_words = [each.false_words for each in scores if each.false_words is not None]
    agreements = [each.agreement for each in measurements if each.agreement is not None]
    speeds = [each.speed for each in measurements if each.speed is not None]

    bleu = cell(mean(each.bleu for each in scores), ".2f")
    if len(speeds) > 1:  # Only a neural system is trained again for each seed.
        bleu += f" ± {stdev(each.bleu for each in scores):.2f}"
    if agreements and min(agreements) < MIN_ATTENTION_AGREEMENT:
        logger.warning("warning: the attention of %s has collapsed; train it longer", name)
    return [
        name,
        bleu,
        cell(max(p_values, default=None), ".3f"),
        cell(mean(each.chrf for each in scores)),
        cell(mean(each.rare_f1 for each in scores)),
        cell(mean(each.unk for each in scores), ".0f"),
        f"{mean(false_words):.0f}" if false_words else "",
        cell(mean(each.numbers.percent for each in scores)) + "%",
        f"{min(agreements):.0f}%" if agreements else "",
        f"{median(speeds):.0f}" if speeds else "",
    ]
