"""Find the known words that make good substitutes."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np

from ..._languages.grammar import stem_of
from ..._text.kinds import is_punctuation
from ..resources.corpus import Words
from ..resources.lexicon import Lexicon
from ..resources.resources import Pool

POOL_SIZE = 3000
_FORWARD = 0.5
_BACKWARD = 0.2
_FUNCTION_WORD = 0.03
"""A word with this share of the text cannot stand for a rare one."""
_OFTEN = 50
"""The count at which a model is taken to have half learnt a word."""


def find_pool(lexicon: Lexicon, source: Collection[str], target: Collection[str]) -> Pool:
    """Known words with a known best translation. The unreliable ones get a reliability of 0.

    The forms of one translation count together: *file* and *files* are both recognised.
    """
    found = []
    tokens = int(lexicon.forward.counts.sum())
    for word in lexicon.forward.words:
        translation = lexicon.forward.best(word) if word in source else None
        if translation is None or translation not in target:
            continue
        if is_punctuation(translation) != is_punctuation(word):
            continue
        stem = stem_of(translation)
        entries = lexicon.forward.translations(word).items()
        forward = sum(p for other, p in entries if other.lower().startswith(stem))
        backward = lexicon.backward.probability(translation, word)
        count = lexicon.forward.count(word)
        reliability = forward * math.sqrt(backward) * count / (count + _OFTEN)
        grammatical = count > _FUNCTION_WORD * tokens and not is_punctuation(word)
        reliable = forward >= _FORWARD and backward >= _BACKWARD and not grammatical
        found.append((reliability if reliable else 0.0, count, word, translation))
    found = sorted(found, reverse=True)[:POOL_SIZE]
    return Pool(
        Words(word for _, _, word, _ in found),
        Words(translation for *_, translation in found),
        np.array([reliability for reliability, *_ in found], dtype=np.float32),
    )
