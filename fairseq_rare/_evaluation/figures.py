"""Figures 1 and 3 as SVG. Their text stays text, which the browser sets in any script."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Sequence

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from .analyses import Curves
from .scores import Scores


def _svg(figure: Figure) -> str:
    for text in figure.findobj(Text):
        text.set_parse_math(False)  # a system's name may hold a $
    stream = io.StringIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "rare"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(stream, format="svg", bbox_inches="tight", metadata={"Date": None})
    svg = stream.getvalue()
    return svg[svg.index("<svg") :]


def rare_word_curves(curves: Curves) -> str:
    figure = Figure(figsize=(7, 4))
    axes = figure.subplots()
    axes.set_prop_cycle(
        color=[*matplotlib.colormaps["tab10"](range(10))] * 2, marker=[*"o" * 10, *"s" * 10]
    )
    named = list(curves.bleu.items())
    if curves.masked:
        named.append(("masked", curves.masked))
    lines = [axes.plot([math.nan if v is None else v for v in values])[0] for _, values in named]
    if curves.masked:
        lines[-1].set(color="black", linestyle="--", marker="x")
    axes.set_xticks(range(len(curves.sentences)))
    axes.set(xlabel="rare words in the sentence", ylabel="BLEU")
    axes.legend(
        lines, [name for name, _ in named], loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    return _svg(figure)


def strategy_bars(scores: Sequence[Scores]) -> str:
    figure = Figure(figsize=(8, 0.8 + 0.3 * len(scores)))
    left, right = figure.subplots(1, 2, sharey=True)
    columns = (
        (left, "BLEU", [s.bleu for s in scores]),
        (right, "rare-word F1", [s.rare_f1 for s in scores]),
    )
    for axes, title, values in columns:
        axes.bar_label(axes.barh(range(len(scores)), values), fmt="%.1f", padding=2)
        axes.set_title(title)
        axes.margins(x=0.15)
    left.set_yticks(range(len(scores)), [s.system for s in scores])
    left.invert_yaxis()
    return _svg(figure)
