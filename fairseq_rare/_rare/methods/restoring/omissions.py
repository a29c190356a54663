"""Find the words that the model read as they are, and left out of its translation."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...._languages.grammar import stem_of
from ...._text.kinds import HAN, is_reserved
from ...resources.lexicon import Lexicon
from .draft import Draft


@dataclass(frozen=True)
class OmissionThresholds:
    """When a source word counts as left out.

    They are strict, so that few reports are false alarms. No search for them is on record.
    """

    max_trace: float = 0.005
    """An output word with this probability may be the source word's translation."""
    min_linked_share: float = 0.9
    """The training text translates the word at least this often."""
    min_backward_probability: float = 0.5
    """Its best translation comes from this word at least this often."""
    max_attention_of_blanks: float = 0.1
    """If the blanks give the word this much attention, one of them may stand for it."""
    min_letters: int = 4
    min_chinese_characters: int = 2
    stems_searched: int = 3
    """The stems of this many translations are looked for, so that another form counts too."""


THRESHOLDS = OmissionThresholds()


def omitted(draft: Draft, lexicon: Lexicon) -> list[int]:
    """Return the positions of the words that are nearly always translated, but were not here."""
    output = " ".join(draft.current_words()).lower()
    blanks = [slot for slot, word in enumerate(draft.words) if is_reserved(word)]
    has_no_trace = draft.lexical.max(axis=0, initial=0.0) < THRESHOLDS.max_trace
    positions = []
    for position in np.flatnonzero(has_no_trace).tolist():
        word = draft.replacement.words[position]
        if position in draft.followed or draft.is_fixed(position):
            continue
        if not _is_long_word(word) or not _is_always_translated(word, lexicon):
            continue
        if draft.attention[blanks, position].sum() >= THRESHOLDS.max_attention_of_blanks:
            continue
        translations = islice(lexicon.forward.translations(word), THRESHOLDS.stems_searched)
        if not any(stem_of(translation) in output for translation in translations):
            positions.append(position)
    return positions


def _is_long_word(word: str) -> bool:
    if not word.isalpha():
        return False
    if HAN.match(word):
        return len(word) >= THRESHOLDS.min_chinese_characters
    return len(word) >= THRESHOLDS.min_letters


def _is_always_translated(word: str, lexicon: Lexicon) -> bool:
    translations = lexicon.forward.translations(word)
    if sum(translations.values()) < THRESHOLDS.min_linked_share:
        return False
    best = next(iter(translations))
    return lexicon.backward.probability(best, word) >= THRESHOLDS.min_backward_probability
