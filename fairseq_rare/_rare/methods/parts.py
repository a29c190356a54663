"""The parts of `zero`. This is the one place where `--rare-without` leaves one out."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ..._errors import UsageError
from ..resources.lexicon import MAX_PHRASE
from ..resources.resources import Resources, Side
from .replacing.reading import WordReader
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
"""`--rare-without` can switch off each of these. docs/methods.md says what they do."""
KEEP_TRAINING_TEXT = frozenset({"matching", "context", "guidance", "nudging", "coverage"})
"""These parts have no say in how a training pair is replaced."""

_BLANK_BONUS = 1.0
"""The search adds this to the log probability of each blank, under `nudging`."""
_BLANK_BAN = -100.0
"""Without `blanks`, this keeps a model that was trained with them from writing one."""


def parse_parts(text: str) -> frozenset[str]:
    """Return the parts that a value of `--rare-without` names."""
    parts = frozenset(text.replace(",", " ").split())
    if not parts <= set(PARTS):
        raise UsageError(f"--rare-without takes some of {','.join(PARTS)}, not {text!r}")
    return parts


@dataclass(frozen=True)
class ZeroParts:
    """The objects and settings that `zero` works with, once some parts are switched off."""

    reader: WordReader
    substitutes: Substitutes
    placer: Placer
    chooser: Chooser
    longest_phrase: int
    """A rare word may stand for this many target words in a training pair."""
    guided: bool
    blank_bonus: float
    insists: bool
    """If so, a second try gets a bonus for the substitutes that must arrive."""
    coverage: bool


def assemble(resources: Resources, without: Collection[str]) -> ZeroParts:
    """Build `zero` from all the parts but those named in `without`."""
    parts = set(PARTS).difference(without)
    if "ngrams" not in parts:
        source = _without_ngrams(resources.source)
        target = _without_ngrams(resources.target)
        resources = replace(resources, source=source, target=target)
    if "pool" not in parts:
        pool = replace(resources.pool, reliability=np.zeros_like(resources.pool.reliability))
        resources = replace(resources, pool=pool)
    placer_class = Placer if "matching" in parts else AttentionPlacer
    chooser_class = Chooser if "context" in parts else ContextFreeChooser
    return ZeroParts(
        reader=WordReader(resources, copies="copying" in parts, splits="splitting" in parts),
        substitutes=Substitutes(resources, distinct="distinct" in parts),
        placer=placer_class(resources),
        chooser=chooser_class(resources, phrases="phrases" in parts),
        longest_phrase=MAX_PHRASE if "phrases" in parts else 1,
        guided="guidance" in parts,
        blank_bonus=_blank_bonus(parts),
        insists="nudging" in parts,
        coverage="coverage" in parts,
    )


def _blank_bonus(parts: Collection[str]) -> float:
    if "blanks" not in parts:
        return _BLANK_BAN
    if "nudging" not in parts:
        return 0.0
    return _BLANK_BONUS


def _without_ngrams(side: Side) -> Side:
    vectors = replace(side.vectors, keys=side.vectors.keys[:0], ngrams=side.vectors.ngrams[:0])
    return replace(side, vectors=vectors)
