"""The parts of `zero`. This is the one place where `--rare-without` leaves one out."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ..._errors import UsageError
from ..resources.lexicon import MAX_PHRASE
from ..resources.resources import Resources, Side
from .replacing.reading import Reader
from .replacing.substitutes import Substitutes
from .restoring.choice import Chooser, ContextFreeChooser
from .restoring.placement import AttentionPlacer, Placer

PARTS = (
    "ngrams",
    "pool",
    "phrases",
    "distinct",
    "matching",
    "copying",
    "splitting",
    "context",
    "guidance",
    "blanks",
    "nudging",
    "coverage",
)
"""What `--rare-without` can switch off."""
KEEP_TRAINING_TEXT = frozenset({"matching", "context", "guidance", "nudging", "coverage"})
"""The parts that have no say in how a training pair is replaced."""

_BLANK_BONUS = 1.0
_FORBIDDEN = -100.0


def parse_parts(text: str) -> frozenset[str]:
    parts = frozenset(text.replace(",", " ").split())
    if not parts <= set(PARTS):
        raise UsageError(f"--rare-without takes some of {','.join(PARTS)}, not {text!r}")
    return parts


@dataclass(frozen=True)
class Parts:
    reader: Reader
    substitutes: Substitutes
    placer: Placer
    chooser: Chooser
    longest_phrase: int
    """How many target words a rare word may stand for in a training pair."""
    guided: bool
    blank_bonus: float
    insists: bool
    """Whether a second try gets a bonus for the substitutes that must arrive."""
    coverage: bool


def assemble(resources: Resources, without: Collection[str]) -> Parts:
    on = {part: part not in without for part in PARTS}
    if not on["ngrams"]:
        source, target = map(_without_ngrams, (resources.source, resources.target))
        resources = replace(resources, source=source, target=target)
    if not on["pool"]:
        pool = replace(resources.pool, reliability=np.zeros_like(resources.pool.reliability))
        resources = replace(resources, pool=pool)
    blank_bonus = _BLANK_BONUS if on["nudging"] else 0.0
    return Parts(
        reader=Reader(resources, copies=on["copying"], splits=on["splitting"]),
        substitutes=Substitutes(resources, distinct=on["distinct"]),
        placer=(Placer if on["matching"] else AttentionPlacer)(resources),
        chooser=(Chooser if on["context"] else ContextFreeChooser)(resources, on["phrases"]),
        longest_phrase=MAX_PHRASE if on["phrases"] else 1,
        guided=on["guidance"],
        # A model that was trained with blanks has to be kept from writing them.
        blank_bonus=blank_bonus if on["blanks"] else _FORBIDDEN,
        insists=on["nudging"],
        coverage=on["coverage"],
    )


def _without_ngrams(side: Side) -> Side:
    vectors = side.vectors
    return replace(side, vectors=replace(vectors, keys=vectors.keys[:0], ngrams=vectors.ngrams[:0]))
