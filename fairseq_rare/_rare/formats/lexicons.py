"""Lexicons as other tools write them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

from ..._errors import RareError, error_at
from ..._files.lines import read_lines
from ..resources.corpus import Words


@dataclass(frozen=True)
class _Format:
    """How one tool writes the lines of a lexicon."""

    shape: str
    """An error says that a line should be this."""
    empty_word: str | None = None
    """The tool writes this for the partner of a word that has no link."""
    needs_probability: bool = True
    is_logarithmic: bool = False


_FORMATS = {
    "pairs": _Format("two words, and perhaps a probability", needs_probability=False),
    "moses": _Format("two words and a probability", "NULL"),
    "fast_align": _Format("two words and a log probability", "<eps>", is_logarithmic=True),
}
LEXICON_FORMATS = tuple(_FORMATS)
_MIN_PROBABILITY = 0.01
"""An entry that is less likely is skipped."""
_MAX_PROBABILITY = 1.0001
"""A probability of 1 may have been rounded up."""


def read_lexicon(
    path: Path, format_name: str, source: Words, target: Words
) -> list[tuple[str, str, float]]:
    """Return each entry as its source word, its target word and its probability.

    Each tool writes both directions alike, so the training words tell which column is the source.
    """
    form = _FORMATS[format_name]
    entries = []
    for number, line in enumerate(read_lines(path), 1):
        fields = line.split()
        if not fields:
            continue
        probability = _probability(fields, form)
        if probability is None:
            message = f"is not {form.shape}; mend it or give another --lexicon-format"
            raise error_at(path, number, message)
        if probability >= _MIN_PROBABILITY and form.empty_word not in fields[:2]:
            entries.append((fields[0], fields[1], probability))
    if not entries:
        raise RareError(f"{path}: has no entries; give a lexicon or leave --lexicon out")
    fit_as_written = fit_swapped = 0
    for first, second, _ in entries:
        fit_as_written += (first in source) + (second in target)
        fit_swapped += (second in source) + (first in target)
    if fit_as_written >= fit_swapped:
        return entries
    return [(second, first, probability) for first, second, probability in entries]


def _probability(fields: list[str], form: _Format) -> float | None:
    """Return the probability of a line, or None if the line does not have the format's shape."""
    if len(fields) == 2 and not form.needs_probability:
        return 1.0
    if len(fields) != 3:
        return None
    try:
        probability = float(fields[2])
        if form.is_logarithmic:
            probability = math.exp(probability)
    except (ValueError, OverflowError):
        return None
    if not 0 <= probability <= _MAX_PROBABILITY:
        return None
    return probability
