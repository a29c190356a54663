"""Say, from the lexicon, what a source word calls for in the output.

The search holds each hypothesis to that, in `_fairseq/coverage.py`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from itertools import islice

from ..resources.resources import Resources
from .blanks import blank_for
from .swaps import CoverageTarget

_TRANSLATIONS_PER_WORD = 12
_FULL_EVIDENCE = 0.05
"""A translation that comes from the word this often is evidence of it. *The* is of nothing."""
_ORIGINS_PER_TRANSLATION = 5
"""A target word is strict if it nearly always comes from one of this many source words."""
_BLANK_STRICTNESS = 0.5


def coverage_target(word: str, resources: Resources, blanks: Collection[str]) -> CoverageTarget:
    """Return what a source word calls for. Its rare translations count as their `blanks`."""
    translations = resources.lexicon.forward.translations(word)
    probabilities: dict[str, float] = defaultdict(float)
    strictness = {}
    evidence = 0.0
    for translation, probability in islice(translations.items(), _TRANSLATIONS_PER_WORD):
        origins = resources.lexicon.backward.translations(translation)
        evidence += probability * min(origins.get(word, 0.0) / _FULL_EVIDENCE, 1.0)
        if translation in resources.target.known:
            symbol = translation
            strictness[symbol] = sum(islice(origins.values(), _ORIGINS_PER_TRANSLATION)) ** 2
        else:
            symbol = blank_for(translation, blanks)
            strictness[symbol] = _BLANK_STRICTNESS
        probabilities[symbol] += probability
    return CoverageTarget(
        symbols=list(probabilities),
        probabilities=list(probabilities.values()),
        strictness=list(strictness.values()),
        certainty=evidence**2,
    )
