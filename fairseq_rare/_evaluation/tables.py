"""An evaluation's figures as tables, for the terminal and for the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from .checking import Share
from .curves import Curves
from .scores import Scores

Rows = list[list[str]]
"""A table is a list of rows, of which the first is its head."""


def cell(value: float | None, form: str = ".1f") -> str:
    """Format a figure. A missing one leaves its cell empty."""
    if value is None:
        return ""
    return format(value, form)


def score_table(scores: Sequence[Scores]) -> Rows:
    """Return the paper's Table 1, with a row for each system."""
    rows = [_score_cells(each) for each in scores]
    head = [title for title, _ in rows[0]]
    return [head, *([text for _, text in row] for row in rows)]


def _score_cells(scores: Scores) -> list[tuple[str, str]]:
    """Return each cell of a system's row, after the title of its column."""
    cells = [
        ("system", scores.system),
        ("BLEU", cell(scores.bleu, ".2f")),
        ("p", cell(scores.bleu_p, ".3f")),
        ("chrF", cell(scores.chrf)),
        ("p", cell(scores.chrf_p, ".3f")),
        ("rare P", cell(scores.rare_precision)),
        ("rare R", cell(scores.rare_recall)),
        ("rare F1", cell(scores.rare_f1)),
        ("<unk>", str(scores.unk)),
        ("false words", cell(scores.false_words, "d")),
        ("numbers kept", _fraction(scores.numbers)),
    ]
    if scores.terms:
        cells.append(("terms kept", _fraction(scores.terms)))
    cells.append(("wrong lines", str(scores.wrong_lines)))
    return cells


def _fraction(share: Share) -> str:
    return f"{share.found}/{share.of}"


def fault_table(scores: Sequence[Scores]) -> Rows:
    """Return the number of faults of each kind that the check is certain of."""
    counts = {}
    for each in scores:
        counts[each.system] = Counter(fault.kind for fault in each.faults if fault.certain)
    return count_table("faults", counts)


def curve_table(curves: Curves) -> Rows:
    """Return the values of Figure 1, with a column for each number of rare words."""
    rows = [
        ["rare words", *map(str, range(len(curves.sentences)))],
        ["sentences", *map(str, curves.sentences)],
        ["mean length", *map(cell, curves.mean_length)],
    ]
    for name, curve in curves.bleu.items():
        rows.append([name, *map(cell, curve)])
    if curves.masked:
        rows.append(["masked translation", *map(cell, curves.masked)])
    if curves.masked_source:
        rows.append(["masked source", *map(cell, curves.masked_source)])
    return rows


def count_table(title: str, counts: Mapping[str, Mapping[str, int]]) -> Rows:
    """Return a row for each thing counted, the commonest first, and a column for each system."""
    totals: Counter[str] = Counter()
    for own_counts in counts.values():
        totals.update(own_counts)
    rows = [[title, *counts]]
    for name, _ in totals.most_common():
        rows.append([name, *(str(own_counts.get(name, "")) for own_counts in counts.values())])
    return rows
