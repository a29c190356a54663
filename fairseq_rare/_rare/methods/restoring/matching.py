"""Match substitutes to output words one to one, by attention × lexical probability.

The arrays here have a row for each slot, and a column for each swap that is to be matched.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...._text.kinds import Kind, is_punctuation, is_reserved, kind_of
from ...resources.corpus import Array
from ...resources.resources import Resources
from .compounds import Compounds
from .draft import Draft


@dataclass(frozen=True)
class MatchingWeights:
    """The probabilities that matching assumes where the lexicon has none, and its thresholds.

    No search for these values is on record. docs/results.md measures `matching` as a whole.
    """

    min_score: float = 0.02
    """A swap is matched only to a slot whose attention × probability is above this."""
    blank_probability: float = 0.2
    """A blank is taken to translate any substitute with this probability."""
    unexplained_probability: float = 0.05
    """So is a word that translates no other source word with this probability."""
    compound_probability: float = 0.3
    """So is a compound that holds the substitute's translation."""
    best_origin_attention: float = 0.08
    """This attention is added for a word that no other source word explains as well."""
    number_bonus: float = 0.03
    """This is above `min_score`, so that a number finds its slot with no attention at all."""
    function_word_share: float = 0.004
    """A word with this share of the target text is taken for an article or the like."""
    min_number_word_forward: float = 0.1
    """A word is a number's name, as *seven* is of 7, if it translates the number this often."""
    min_number_word_backward: float = 0.05
    """The word must also come from the number this often."""


WEIGHTS = MatchingWeights()


class SlotMatcher:
    def __init__(self, resources: Resources, compounds: Compounds) -> None:
        self._lexicon = resources.lexicon
        self._script = resources.target.style.script
        self._compounds = compounds
        target_tokens = int(self._lexicon.backward.counts.sum())
        self._function_word_count = WEIGHTS.function_word_share * target_tokens

    def match(self, draft: Draft, positions: Sequence[int]) -> dict[int, int]:
        """Return the slot of each swap that finds one, by position, in the order of the slots."""
        from scipy.optimize import linear_sum_assignment

        scores = self._scores(draft, positions)
        gains = np.log(np.maximum(scores, WEIGHTS.min_score) / WEIGHTS.min_score)
        slots, columns = linear_sum_assignment(gains, maximize=True)
        matches = {}
        for slot, column in zip(slots.tolist(), columns.tolist(), strict=True):
            if gains[slot, column] > 0:
                matches[positions[column]] = slot
        return matches

    def _scores(self, draft: Draft, positions: Sequence[int]) -> Array:
        lexical = self._lexical(draft, positions)
        attention = draft.attention[:, positions]
        # For each slot, this is how well the source words that are not being matched explain it.
        by_others = np.delete(draft.lexical, positions, axis=1).max(axis=1, initial=0.0)
        is_best_origin = lexical > by_others[:, None]
        scores = lexical * (attention + WEIGHTS.best_origin_attention * is_best_origin)
        scores += self._assumed_probabilities(draft, positions, by_others) * attention
        for column, position in enumerate(positions):
            swap = draft.replacement.swaps[position]
            if swap.kind is Kind.NUMBER:
                self._keep_to_numbers(scores[:, column], draft, swap.substitute, by_others)
        scores[list(draft.done)] = 0.0
        return scores

    def _lexical(self, draft: Draft, positions: Sequence[int]) -> Array:
        """Return p(output word | substitute), where a compound counts for its parts."""
        lexical = draft.lexical[:, positions]
        if not self._compounds.are_closed:
            return lexical
        for column, position in enumerate(positions):
            for slot, word in enumerate(draft.words):
                if self._compounds.holds(word, draft.replacement.words[position]):
                    lexical[slot, column] = max(lexical[slot, column], WEIGHTS.compound_probability)
        return lexical

    def _assumed_probabilities(
        self, draft: Draft, positions: Sequence[int], by_others: Array
    ) -> Array:
        """Let a blank, or a word that nothing else explains, be a substitute's translation too."""
        is_given = [draft.replacement.swaps[position].given for position in positions]
        assumed = np.zeros((len(draft.words), len(positions)))
        for slot, word in enumerate(draft.words):
            if is_reserved(word):
                assumed[slot] = WEIGHTS.blank_probability
            elif by_others[slot] < WEIGHTS.unexplained_probability and not is_punctuation(word):
                assumed[slot] = WEIGHTS.unexplained_probability
            # A term that the model dropped must get a second try, and not an article's place.
            if any(is_given) and self._lexicon.backward.count(word) > self._function_word_count:
                assumed[slot, is_given] = 0.0
        return assumed

    def _keep_to_numbers(self, scores: Array, draft: Draft, number: str, by_others: Array) -> None:
        """Change a number's column, so that it takes a number's place and never another word's."""
        for slot, word in enumerate(draft.words):
            in_digits = kind_of(word, self._script) is Kind.NUMBER
            is_wrong_number = in_digits and by_others[slot] < 1.0  # 1 would be another's copy.
            if is_wrong_number or self._says(word, number):
                scores[slot] += WEIGHTS.number_bonus
            elif not in_digits and not is_reserved(word):
                scores[slot] = 0.0

    def _says(self, word: str, number: str) -> bool:
        """Tell whether the training text writes 7 so: *seven*, *July* or *7th*, but never *70*."""
        if word == number:
            return True
        return (
            self._lexicon.forward.probability(number, word) >= WEIGHTS.min_number_word_forward
            and self._lexicon.backward.probability(word, number) >= WEIGHTS.min_number_word_backward
            and _digits_of(word) in ("", _digits_of(number))
            and not is_punctuation(word)
        )


def _digits_of(word: str) -> str:
    return "".join(filter(str.isdigit, word))
