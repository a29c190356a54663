"""The paper's figures as SVG. Their text stays text, which the browser sets in any script."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Sequence
from itertools import cycle

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from .._pipeline.record import Record
from .._text.kinds import UNK
from .analyses import rare_entries
from .curves import Curve, Curves
from .scores import Scores

_MARKERS = "os^Dv"
"""Curves differ in their markers too, for readers who cannot tell the colours apart."""


def rare_word_curves(curves: Curves) -> str:
    """Draw Figure 1."""
    figure = Figure(figsize=(7, 4))
    axes = figure.subplots()
    lines = {}
    for (name, curve), marker in zip(curves.bleu.items(), cycle(_MARKERS)):
        (lines[name],) = axes.plot(_with_gaps(curve), marker=marker)
    for name, masked_curve, style in (
        ("masked translation", curves.masked, "--"),
        ("masked source", curves.masked_source, ":"),
    ):
        if masked_curve:
            points = _with_gaps(masked_curve)
            (lines[name],) = axes.plot(points, color="black", linestyle=style, marker="x")
    axes.set_xticks(range(len(curves.sentences)))
    axes.set(xlabel="rare words in the sentence", ylabel="BLEU")
    axes.legend(
        list(lines.values()), list(lines), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    return _as_svg(figure)


def _with_gaps(curve: Curve) -> list[float]:
    return [math.nan if value is None else value for value in curve]


def strategy_bars(scores: Sequence[Scores]) -> str:
    """Draw Figure 3."""
    figure = Figure(figsize=(8, 0.8 + 0.3 * len(scores)))
    left, right = figure.subplots(1, 2, sharey=True)
    positions = range(len(scores))
    for axes, title, values in (
        (left, "BLEU", [each.bleu for each in scores]),
        (right, "rare-word F1", [each.rare_f1 for each in scores]),
    ):
        axes.bar_label(axes.barh(positions, values), fmt="%.1f", padding=2)
        axes.set_title(title)
        axes.margins(x=0.15)
    left.set_yticks(positions, [each.system for each in scores])
    left.invert_yaxis()
    return _as_svg(figure)


def attention_maps(records: dict[str, Record]) -> str:
    """Draw Figure 4 from each system's record of one sentence.

    It numbers the words and does not spell them, so it can be published when the corpus cannot.
    """
    figure = Figure(figsize=(3.4 * len(records), 3.8), layout="constrained")
    panels = figure.subplots(1, len(records), squeeze=False)[0]
    for axes, (name, record) in zip(panels, records.items(), strict=True):
        weights = record["attention"]
        axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
        source_labels = _source_labels(record)
        output_labels = _output_labels(record)
        axes.set_xticks(range(len(source_labels)), source_labels, rotation=90, fontsize=8)
        axes.set_yticks(range(len(output_labels)), output_labels, fontsize=8)
        axes.set(title=name, xlabel="source word")
    panels[0].set_ylabel("output word")
    return _as_svg(figure)


def _source_labels(record: Record) -> list[str]:
    labels = [str(start + 1) for start, _ in record["spans"]]
    for entry in rare_entries(record):
        kind = UNK if entry["substitute"] == UNK else "substitute"
        labels[entry["position"]] = f"{kind} {labels[entry['position']]}"
    return labels


def _output_labels(record: Record) -> list[str]:
    labels = []
    for number, word in enumerate(record["output"], 1):
        labels.append(f"{UNK} {number}" if word == UNK else str(number))
    return labels


def _as_svg(figure: Figure) -> str:
    for text in figure.findobj(Text):
        text.set_parse_math(False)  # A system's name may hold a $.
    stream = io.StringIO()
    # With a fixed salt and no date, the same figures give the same file.
    settings = {"svg.fonttype": "none", "svg.hashsalt": "rare"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(stream, format="svg", bbox_inches="tight", metadata={"Date": None})
    svg = stream.getvalue()
    return svg[svg.index("<svg") :]
