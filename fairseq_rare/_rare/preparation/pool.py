"""Find the known words that make good substitutes."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..._languages.grammar import stem_of
from ..._text.kinds import is_punctuation
from ..resources.corpus import Words
from ..resources.lexicon import Lexicon
from ..resources.resources import Pool

POOL_SIZE = 3000
_MIN_FORWARD_PROBABILITY = 0.5
"""A reliable word is translated by a form of its best translation at least this often."""
_MIN_BACKWARD_PROBABILITY = 0.2
"""That translation comes from the reliable word at least this often."""
_FUNCTION_WORD_SHARE = 0.03
"""A word with this share of the text cannot stand for a rare one."""
_HALF_LEARNT_COUNT = 50
"""A model is taken to have half learnt a word that it has seen this often."""


@dataclass(frozen=True, order=True)
class _PoolEntry:
    """Entries compare by their fields, so the greater is the better substitute."""

    reliability: float
    count: int
    word: str
    translation: str


def find_pool(lexicon: Lexicon, source: Collection[str], target: Collection[str]) -> Pool:
    """Find the known words whose best translation is known, given the two vocabularies."""
    entries = []
    tokens = int(lexicon.forward.counts.sum())
    for word in lexicon.forward.words:
        if word not in source:
            continue
        translation = lexicon.forward.best(word)
        if translation is None or translation not in target:
            continue
        if is_punctuation(translation) != is_punctuation(word):
            continue
        reliability = _reliability(lexicon, word, translation, tokens)
        entries.append(_PoolEntry(reliability, lexicon.forward.count(word), word, translation))
    best = sorted(entries, reverse=True)[:POOL_SIZE]
    return Pool(
        Words(entry.word for entry in best),
        Words(entry.translation for entry in best),
        np.array([entry.reliability for entry in best], dtype=np.float32),
    )


def _reliability(lexicon: Lexicon, word: str, translation: str, tokens: int) -> float:
    """Say how surely a model writes `translation` for `word`. An unreliable word gets 0.

    The forms of one translation count together: *file* and *files* are both recognised.
    """
    stem = stem_of(translation)
    forward = 0.0
    for other, probability in lexicon.forward.translations(word).items():
        if other.lower().startswith(stem):
            forward += probability
    backward = lexicon.backward.probability(translation, word)
    count = lexicon.forward.count(word)
    if forward < _MIN_FORWARD_PROBABILITY or backward < _MIN_BACKWARD_PROBABILITY:
        return 0.0
    if count > _FUNCTION_WORD_SHARE * tokens and not is_punctuation(word):
        return 0.0
    return forward * math.sqrt(backward) * count / (count + _HALF_LEARNT_COUNT)
