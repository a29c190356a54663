"""Find the output words that come from a substitute, and from nothing in the source.

This asks less evidence than `Draft.leftovers`, by which `zero` removes a word. A count that used
the same test could never find one in `zero`'s output.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import islice

from ...._languages.grammar import stem_of
from ...resources.lexicon import Lexicon
from ..swaps import ReplaceStatus, RestoreStatus, Swap
from .compounds import Compounds
from .draft import TRANSLATES, Draft

_WEAK = 0.02
"""The least probability, either way, at which two words have to do with each other."""
_CONTENT_WORD = 0.3


class FalseWords:
    def __init__(self, lexicon: Lexicon, compounds: Compounds) -> None:
        self._lexicon = lexicon
        self._compounds = compounds
        self._stems = lru_cache(maxsize=1 << 14)(self._find_stems)

    def find(self, draft: Draft) -> dict[int, str]:
        """By the position of the swap whose substitute the word comes from."""
        found = {}
        slots = [(j, draft.words[j]) for j in draft.open_slots() if draft.words[j][0].isalnum()]
        for position, swap in draft.replacement.swaps.items():
            if swap.status is not ReplaceStatus.SUBSTITUTED:
                continue
            for j in draft.leftovers(position):
                if not self._is_true(draft.words[j], swap):
                    found[position] = draft.words[j]
            stems = self._stems(swap.substitute)
            for j, word in slots:
                may_come = draft.attended[j] == position or word.lower().startswith(stems)
                if (may_come or self._compounds.joins) and self._is_false(draft, j, position):
                    found.setdefault(position, word)
        return found

    def _is_false(self, draft: Draft, slot: int, position: int) -> bool:
        word, swap = draft.words[slot], draft.replacement.swaps[position]
        real = map(draft.replacement.original, range(len(draft.replacement.words)))
        if self._is_true(word, swap):
            return False
        if self._compounds.holds(word, swap.substitute):
            # Its other part may well be true, so ask about this part alone.
            others = (other for other in real if not (swap.given and other == swap.word))
            return not any(self._compounds.shares_part(swap.substitute, other) for other in others)
        suspect = self._is_form(word, swap.substitute) or (
            _came_with(draft, slot, position) and _has_content(word, self._lexicon)
        )
        return suspect and not any(self._is_related(word, source) for source in real)

    def _is_related(self, word: str, source: str) -> bool:
        forward, backward = self._lexicon.forward, self._lexicon.backward
        linked = (
            max(forward.probability(source, w), backward.probability(w, source)) >= _WEAK
            for w in {word, word.lower()}
        )
        if word == source or any(linked):
            return True
        return self._is_form(word, source) or self._compounds.holds(word, source)

    def _is_form(self, word: str, source: str) -> bool:
        """Whether `word` is a form of one of the source word's usual translations."""
        if not word.lower().startswith(self._stems(source)):
            return False
        return any(_same_word(word, other) for other in self._usual(source))

    def _find_stems(self, source: str) -> tuple[str, ...]:
        return tuple(map(stem_of, self._usual(source)))

    def _usual(self, source: str) -> list[str]:
        entries = islice(self._lexicon.forward.translations(source).items(), 3)
        return [other for other, p in entries if p >= TRANSLATES]

    def _is_true(self, word: str, swap: Swap) -> bool:
        true = swap.translation or self._lexicon.forward.translations(swap.word)
        return word in true or word.lower() in true


def _came_with(draft: Draft, slot: int, position: int) -> bool:
    """Whether the model added the word for the substitute, as *boolean* before *operator*."""
    swap, outcome = draft.replacement.swaps[position], draft.outcomes.get(position)
    unknown = outcome is not None and outcome.status is RestoreStatus.NOT_IN_LEXICON
    return draft.attended[slot] == position and swap.substitute != swap.word and not unknown


def _has_content(word: str, lexicon: Lexicon) -> bool:
    """A function word is short, or comes from no source word in particular."""
    origins = lexicon.backward.translations(word).values()
    return len(word) > 3 and next(iter(origins), 0.0) >= _CONTENT_WORD


def _same_word(word: str, other: str) -> bool:
    """Whether they differ in an ending at most."""
    lower = word.lower()
    return abs(len(word) - len(other)) <= 3 and (
        lower == other.lower() or (len(other) >= 4 and lower.startswith(stem_of(other)))
    )
