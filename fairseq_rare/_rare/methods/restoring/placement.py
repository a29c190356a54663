"""Find where each substitute went in the output, and write its word's translation there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile

import numpy as np

from ...._languages.grammar import article_for, capitalised
from ...._text.kinds import Kind, is_punctuation, is_reserved, kind_of
from ...resources.corpus import Array
from ...resources.resources import Resources
from ..swaps import Outcome, ReplaceStatus, RestoreStatus
from .compounds import Compounds
from .draft import Draft
from .inflection import Inflector

Translate = Callable[[Draft, int, int], Sequence[str]]
"""The words for the swap at a position, given the slot that they are to stand in."""

_MATCH = 0.02
"""The least attention × probability that places a swap."""
_BLANK = 0.2
_UNEXPLAINED = 0.05
"""The probability given to a blank, and to a word that no other source word translates to."""
_FUNCTION_WORD = 0.004
"""A word with this share of the target text is taken for an article or the like."""
_UNRIVALLED = 0.08
"""The attention credited to a word that no other source word explains as well."""
_SPELT = 0.1
_SPELT_BACK = 0.05
"""The least probabilities, each way, of a word that is a number's name."""
_MISSING = 2.0
_MUST_MISSING = 10.0
_REPEATED = 3.0
"""What these faults cost a hypothesis, in the units of a log probability."""
_IN_COMPOUND = 0.3
"""The probability given to a compound that holds a substitute's translation."""


def fixed_translation(draft: Draft, position: int, slot: int) -> Sequence[str]:
    return draft.replacement.swaps[position].translation or ()


def _digits(word: str) -> str:
    return "".join(filter(str.isdigit, word))


class Placer:
    def __init__(self, resources: Resources) -> None:
        self._target = resources.target
        self._lexicon = resources.lexicon
        self._common = _FUNCTION_WORD * int(self._lexicon.backward.counts.sum())
        self.compounds = Compounds(resources)
        self._inflector = Inflector(resources)

    def place(
        self, draft: Draft, positions: Sequence[int], translate: Translate = fixed_translation
    ) -> None:
        """Match swaps to output words one to one, by attention × lexical probability."""
        if not positions:
            return
        matches = self._match(draft, positions)
        for position, slot in sorted(matches.items(), key=lambda match: match[1]):
            self.write(draft, position, slot, translate(draft, position, slot))
        for position in positions:
            swap = draft.replacement.swaps[position]
            for slot in draft.leftovers(position):  # translated twice
                draft.put(slot, [])
                draft.score -= _REPEATED
            if position not in matches and swap.must_arrive:
                draft.missing.append(position)
                draft.score -= _MUST_MISSING
            elif position not in matches:
                draft.score -= _MISSING

    def write(self, draft: Draft, position: int, slot: int, words: Sequence[str]) -> None:
        swap = draft.replacement.swaps[position]
        if swap.status is ReplaceStatus.GUARDED and (draft.words[slot],) == swap.translation:
            draft.done.add(slot)
            draft.outcomes[position] = Outcome(RestoreStatus.TRANSLATED, slot, (draft.words[slot],))
            return
        if swap.kind is Kind.TERM:
            words = self._term(draft, position, slot)
        elif swap.kind in (Kind.WORD, Kind.NAME):
            words = self._cased(draft, slot, words, self._lexicon.forward.best(swap.substitute))
            words = self.compounds.complete(draft, position, slot, words)
        draft.restore(position, slot, words)
        self._absorb(draft, slot, words)
        self.mend_article(draft, slot)

    def _term(self, draft: Draft, position: int, slot: int) -> list[str]:
        """The translation that the model chose, or else the term in the form that it needs."""
        swap, found = draft.replacement.swaps[position], draft.words[slot]
        term = swap.term or self._inflector.term_of(swap)
        target = self._inflector.target_for(term, found)
        words = self.compounds.complete(draft, position, slot, target)
        is_head = " ".join(words).lower().endswith(" ".join(target).lower())
        if words == target and self._inflector.is_allowed(term, found):
            words = [found]
        elif is_head:
            words = self._inflector.inflect(draft, slot, term, words)
        return self._cased(draft, slot, words, None) if slot == 0 else words

    def _says(self, word: str, number: str) -> bool:
        """Whether the training text writes `number` so: *seven*, *July*, *7th*, but never *70*."""
        return word == number or (
            self._lexicon.forward.probability(number, word) >= _SPELT
            and self._lexicon.backward.probability(word, number) >= _SPELT_BACK
            and _digits(word) in ("", _digits(number))
            and not is_punctuation(word)
        )

    def _absorb(self, draft: Draft, slot: int, words: Sequence[str]) -> None:
        """Remove the neighbours that a phrase would repeat: the model wrote its other words."""
        for n in range(len(words) - 1, 0, -1):
            for start, part in ((slot - n, words[:n]), (slot + 1, words[-n:])):
                slots = range(start, start + n)
                free = start >= 0 and draft.done.isdisjoint(slots)
                if free and draft.words[start : start + n] == list(part):
                    for j in slots:
                        draft.put(j, [])

    def _cased(self, draft: Draft, slot: int, words: Sequence[str], usual: str | None) -> list[str]:
        """Carry over a capital that the sentence called for: at its start, or in a heading."""
        found = draft.words[slot]
        called_for = found.istitle() and (slot == 0 or (usual or "").islower())
        if not words or not called_for or not words[0].islower():
            return list(words)
        return [capitalised(words[0]), *words[1:]]

    def mend_article(self, draft: Draft, slot: int) -> None:
        """Make an English *a* or *an* agree with the word that now follows it."""
        if slot and slot - 1 not in draft.done and draft.slots[slot]:
            before, word = draft.slots[slot - 1][0], draft.slots[slot][0]
            draft.slots[slot - 1][0] = article_for(before, word, slot == 1, self._target.style)

    def _match(self, draft: Draft, positions: Sequence[int]) -> dict[int, int]:
        from scipy.optimize import linear_sum_assignment

        scores = self._scores(draft, positions)
        gains = np.log(np.maximum(scores, _MATCH) / _MATCH)
        slots, columns = linear_sum_assignment(gains, maximize=True)
        return {
            positions[column]: slot
            for slot, column in zip(slots.tolist(), columns.tolist(), strict=True)
            if gains[slot, column] > 0
        }

    def _scores(self, draft: Draft, positions: Sequence[int]) -> Array:
        """(output words, positions). A word that nothing else explains may be the one, too."""
        lexical = draft.lexical[:, positions]
        if self.compounds.joins:
            sources = [draft.replacement.words[position] for position in positions]
            held = [[self.compounds.holds(word, s) for s in sources] for word in draft.words]
            lexical = np.maximum(lexical, _IN_COMPOUND * np.reshape(held, lexical.shape))
        others = np.delete(draft.lexical, positions, axis=1).max(axis=1, initial=0.0)
        floor = (
            _UNEXPLAINED * (others < _UNEXPLAINED) * [not is_punctuation(w) for w in draft.words]
        )
        blanks = np.array([is_reserved(word) for word in draft.words], bool)
        floor = np.where(blanks, _BLANK, floor)
        # A term that the model dropped must get a second try, and not the place of an article.
        common = [self._lexicon.backward.count(word) > self._common for word in draft.words]
        barred = np.outer(common, [draft.replacement.swaps[p].given for p in positions])
        attention = draft.attention[:, positions]
        scores = (
            lexical * (attention + _UNRIVALLED * (lexical > others[:, None]))
            + np.where(barred, 0.0, floor[:, None]) * attention
        )
        script = self._target.style.script
        for column, position in enumerate(positions):
            swap = draft.replacement.swaps[position]
            if swap.kind is Kind.NUMBER:
                # It takes the place of a wrong number or of its own name, never of another word.
                digits = np.array([kind_of(w, script) is Kind.NUMBER for w in draft.words], bool)
                same = np.array([self._says(w, swap.substitute) for w in draft.words], bool)
                numbers, wrong = digits | blanks | same, digits & (others < 1.0)
                scores[:, column] = np.where(
                    numbers, scores[:, column] + 1.5 * _MATCH * (same | wrong), 0.0
                )
        scores[list(draft.done)] = 0.0
        return scores

    def insert(self, draft: Draft, position: int) -> None:
        """Put a translation that must arrive after that of the nearest source word before it.

        But what stood inside the source sentence stays before the marks that close the output.
        """
        words = list(draft.replacement.swaps[position].translation or ())
        slot = _slot_before(draft, position)
        closing = len(draft.words) - len(list(takewhile(is_punctuation, draft.words[::-1])))
        if slot is None:
            slot = 0
            draft.slots[0][:0] = words
        elif slot >= closing and position + 1 < len(draft.replacement.words):
            slot = closing
            draft.slots[slot][-1:-1] = words
        else:
            draft.slots[slot] += words
        draft.outcomes[position] = Outcome(RestoreStatus.INSERTED, slot, tuple(words))


class AttentionPlacer(Placer):
    """Places as the paper does, by each output word's attention alone, with no matching."""

    def place(
        self, draft: Draft, positions: Sequence[int], translate: Translate = fixed_translation
    ) -> None:
        swaps = draft.replacement.swaps
        super().place(draft, [position for position in positions if swaps[position].given])
        others = {position for position in positions if not swaps[position].given}
        for j in draft.open_slots():
            position = draft.attended[j]
            if position in others and draft.lexical[j, position] > 0.1:
                self.write(draft, position, j, translate(draft, position, j))


def _slot_before(draft: Draft, position: int) -> int | None:
    """Of the nearest source word before `position` that has a place in the output."""
    for earlier in range(position - 1, -1, -1):
        outcome = draft.outcomes.get(earlier)
        if outcome and outcome.slot is not None:
            # What the model wrote itself, such as *5 million*, has a slot for each word.
            own = outcome.status is RestoreStatus.TRANSLATED
            return outcome.slot + own * (len(outcome.translation) - 1)
        if earlier in draft.attended:
            return int(draft.attention[:, earlier].argmax())
    return None
