"""Find the output words that come from a substitute, and from nothing in the source.

This asks less evidence than `Draft.leftovers`, by which `zero` removes a word. A count that used
the same test could never find one in `zero`'s output.
"""

from __future__ import annotations

from functools import lru_cache

from ...._languages.grammar import stem_of
from ...resources.lexicon import Lexicon
from ..evidence import usual_translations
from ..swaps import ReplaceStatus, RestoreStatus, Swap
from .compounds import Compounds
from .draft import Draft

_MIN_PROBABILITY_OF_RELATION = 0.02
"""From this probability on, in either direction, two words have to do with each other."""
_MIN_PROBABILITY_OF_ORIGIN = 0.3
"""A content word comes from one source word at least this often. A function word does not."""
_MIN_CONTENT_WORD_LENGTH = 4
_MAX_ENDING_LENGTH = 3
_TRANSLATIONS_COMPARED = 3


class FalseWords:
    def __init__(self, lexicon: Lexicon, compounds: Compounds) -> None:
        self._lexicon = lexicon
        self._compounds = compounds
        self._stems = lru_cache(maxsize=1 << 14)(self._find_stems)

    def find(self, draft: Draft) -> dict[int, str]:
        """Return the false words, by the position of the substitute that each comes from."""
        slots = [slot for slot in draft.open_slots() if draft.words[slot][0].isalnum()]
        false_words = {}
        for position, swap in draft.replacement.swaps.items():
            if swap.status is not ReplaceStatus.SUBSTITUTED:
                continue
            word = self._leftover(draft, position) or self._first_false(draft, position, slots)
            if word:
                false_words[position] = word
        return false_words

    def _leftover(self, draft: Draft, position: int) -> str | None:
        """Return the last translation of the substitute itself that is still in the output."""
        for slot in reversed(draft.leftovers(position)):
            if not self._is_true(draft.words[slot], draft.replacement.swaps[position]):
                return draft.words[slot]
        return None

    def _first_false(self, draft: Draft, position: int, slots: list[int]) -> str | None:
        stems = self._stems(draft.replacement.swaps[position].substitute)
        for slot in slots:
            word = draft.words[slot]
            # This quick test saves the slow one for nearly every word.
            may_be_false = (
                draft.attended[slot] == position
                or word.lower().startswith(stems)
                or self._compounds.are_closed
            )
            if may_be_false and self._is_false(draft, slot, position):
                return word
        return None

    def _is_false(self, draft: Draft, slot: int, position: int) -> bool:
        word = draft.words[slot]
        swap = draft.replacement.swaps[position]
        if self._is_true(word, swap):
            return False
        if self._compounds.holds(word, swap.substitute):
            # The compound's other part may well be true, so ask about this part alone.
            return not self._source_has_part(draft, swap)
        if not self._is_form(word, swap.substitute) and not self._was_added(draft, slot, position):
            return False
        for source_word in draft.replacement.originals():
            if self._is_related(word, source_word):
                return False
        return True

    def _source_has_part(self, draft: Draft, swap: Swap) -> bool:
        """Tell whether a real source word can give a compound the same part as the substitute."""
        for source_word in draft.replacement.originals():
            if swap.given and source_word == swap.word:
                continue
            if self._compounds.share_part(swap.substitute, source_word):
                return True
        return False

    def _was_added(self, draft: Draft, slot: int, position: int) -> bool:
        """Tell whether a content word came with the substitute, as *boolean* with *operator*."""
        swap = draft.replacement.swaps[position]
        if draft.attended[slot] != position or swap.substitute == swap.word:
            return False
        outcome = draft.outcomes.get(position)
        if outcome is not None and outcome.status is RestoreStatus.NOT_IN_LEXICON:
            return False
        return self._is_content_word(draft.words[slot])

    def _is_content_word(self, word: str) -> bool:
        if len(word) < _MIN_CONTENT_WORD_LENGTH:
            return False
        origins = self._lexicon.backward.translations(word)
        return next(iter(origins.values()), 0.0) >= _MIN_PROBABILITY_OF_ORIGIN

    def _is_related(self, word: str, source_word: str) -> bool:
        if word == source_word:
            return True
        for spelling in (word, word.lower()):
            forward = self._lexicon.forward.probability(source_word, spelling)
            backward = self._lexicon.backward.probability(spelling, source_word)
            if max(forward, backward) >= _MIN_PROBABILITY_OF_RELATION:
                return True
        return self._is_form(word, source_word) or self._compounds.holds(word, source_word)

    def _is_form(self, word: str, source_word: str) -> bool:
        """Tell whether `word` is a form of one of the source word's usual translations."""
        if not word.lower().startswith(self._stems(source_word)):
            return False
        for translation in self._translations(source_word):
            if _differ_in_ending_at_most(word, translation):
                return True
        return False

    def _find_stems(self, source_word: str) -> tuple[str, ...]:
        return tuple(map(stem_of, self._translations(source_word)))

    def _translations(self, source_word: str) -> list[str]:
        return usual_translations(source_word, self._lexicon.forward, _TRANSLATIONS_COMPARED)

    def _is_true(self, word: str, swap: Swap) -> bool:
        """Tell whether the word translates the rare word as well as it does the substitute."""
        translations = swap.translation or self._lexicon.forward.translations(swap.word)
        return word in translations or word.lower() in translations


def _differ_in_ending_at_most(word: str, other: str) -> bool:
    if word.lower() == other.lower():
        return True
    if abs(len(word) - len(other)) > _MAX_ENDING_LENGTH or len(other) < _MIN_CONTENT_WORD_LENGTH:
        return False
    return word.lower().startswith(stem_of(other))
