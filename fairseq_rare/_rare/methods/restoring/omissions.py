"""Find the words that the model read as they are, and left out of its translation."""

from __future__ import annotations

from itertools import islice

import numpy as np

from ...._languages.grammar import stem_of
from ...._text.kinds import HAN, is_reserved
from ...resources.lexicon import Lexicon
from .draft import Draft

_TRACE = 0.005
"""The least probability at which an output word may be a source word's translation."""
_ALWAYS_TRANSLATED = 0.9
_OWN_TRANSLATION = 0.5
_SHARED_ATTENTION = 0.1


def omitted(draft: Draft, lexicon: Lexicon) -> list[int]:
    """Only words that the training text nearly always translates, so that few are false alarms."""
    text = " ".join(word for words in draft.slots for word in words).lower()
    blanks = [j for j, word in enumerate(draft.words) if is_reserved(word)]
    found = []
    for position in np.flatnonzero(draft.lexical.max(axis=0, initial=0.0) < _TRACE).tolist():
        word = draft.replacement.words[position]
        long_enough = word.isalpha() and len(word) >= (2 if HAN.match(word) else 4)
        if not long_enough or position in draft.followed or draft.is_fixed(position):
            continue
        entries = lexicon.forward.translations(word)
        if sum(entries.values()) < _ALWAYS_TRANSLATED:
            continue
        if lexicon.backward.probability(next(iter(entries)), word) < _OWN_TRANSLATION:
            continue
        in_blank = draft.attention[blanks, position].sum() >= _SHARED_ATTENTION
        if not in_blank and not any(stem_of(other) in text for other in islice(entries, 3)):
            found.append(position)
    return found
