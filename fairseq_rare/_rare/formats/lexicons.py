"""Lexicons as other tools write them."""

from __future__ import annotations

import math
from pathlib import Path

from ..._errors import RareError, error_at
from ..._files.lines import read_lines
from ..resources.corpus import Words

_NO_WORD = {"pairs": None, "moses": "NULL", "fast_align": "<eps>"}
_SHAPES = {
    "pairs": "two words, and perhaps a probability",
    "moses": "two words and a probability",
    "fast_align": "two words and a log probability",
}
LEXICON_FORMATS = tuple(_SHAPES)
_NEGLIGIBLE = 0.01


def read_lexicon(
    path: Path, form: str, source: Words, target: Words
) -> list[tuple[str, str, float]]:
    """(source word, target word, probability).

    Each tool writes both directions alike, so the training words tell which column is the source.
    """
    entries = []
    for number, line in enumerate(read_lines(path), 1):
        fields = line.split()
        if not fields:
            continue
        probability = _probability(fields, form)
        if probability is None:
            raise error_at(
                path, number, f"is not {_SHAPES[form]}; mend it or give another --lexicon-format"
            )
        if probability >= _NEGLIGIBLE and _NO_WORD[form] not in fields[:2]:
            entries.append((fields[0], fields[1], probability))
    straight = sum((a in source) + (b in target) for a, b, _ in entries)
    swapped = sum((b in source) + (a in target) for a, b, _ in entries)
    if not entries:
        raise RareError(f"{path}: has no entries; give a lexicon or leave --lexicon out")
    return entries if straight >= swapped else [(b, a, p) for a, b, p in entries]


def _probability(fields: list[str], form: str) -> float | None:
    if len(fields) == 2 and form == "pairs":
        return 1.0
    try:
        (value,) = map(float, fields[2:])
        probability = math.exp(value) if form == "fast_align" else value
    except (ValueError, OverflowError):
        return None
    return probability if 0 <= probability <= 1.0001 else None
