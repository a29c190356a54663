"""What the lexicon says that a source word calls for in the output."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from itertools import islice

from ..resources.resources import Resources
from .blanks import blank_for
from .swaps import CoverageTarget

_ENTRIES = 12
_TELLING = 0.05
"""A translation that comes from the word this often is evidence of it. *the* is of nothing."""
_ORIGINS = 5
_BLANK_STRICTNESS = 0.5


def coverage_target(word: str, resources: Resources, blanks: Collection[str]) -> CoverageTarget:
    """Its rare translations count as their blanks."""
    forward, backward = resources.lexicon.forward, resources.lexicon.backward
    probabilities: dict[str, float] = defaultdict(float)
    strictness = {}
    certainty = 0.0
    for translation, probability in islice(forward.translations(word).items(), _ENTRIES):
        origins = backward.translations(translation)
        certainty += probability * min(origins.get(word, 0.0) / _TELLING, 1.0)
        if translation in resources.target.known:
            symbol, strict = translation, sum(islice(origins.values(), _ORIGINS)) ** 2
        else:
            symbol, strict = blank_for(translation, blanks), _BLANK_STRICTNESS
        probabilities[symbol] += probability
        strictness[symbol] = strict
    return CoverageTarget(
        list(probabilities), list(probabilities.values()), list(strictness.values()), certainty**2
    )
