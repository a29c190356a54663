"""An output sentence while it is being restored.

A *position* is the index of a word that the model read. A *slot* is the index of a word that it
wrote, and holds whatever is to stand in that word's place.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from ...._text.kinds import is_reserved
from ...resources.corpus import Array
from ...resources.lexicon import Lexicon
from ..evidence import MIN_TRANSLATION_PROBABILITY
from ..swaps import Outcome, Output, Replacement, ReplaceStatus, Restoration, RestoreStatus, Swap

ATTENTION_SMOOTHING = 0.05
"""This is added to the attention, so that the lexicon decides where the attention is near 0."""
_SLOTS_OF_CONTEXT = 4
"""The language model sees this many slots after the one that is being written."""


@dataclass(frozen=True)
class SlotContext:
    """The words around a slot, as the target language model is to see them."""

    before: list[str]
    after: list[str]
    ends_sentence: bool


class Draft:
    """The steps of restoration share this, and each changes it in place."""

    def __init__(self, replacement: Replacement, output: Output, lexicon: Lexicon) -> None:
        self.replacement = replacement
        self.words = output.words
        """These are the model's own words, which never change."""
        self.slots = [[word] for word in output.words]
        self.slots.append([])  # This one holds what follows the last word.
        self.outcomes: dict[int, Outcome] = {}
        """These are the swaps that have been settled, by their positions."""
        self.filled: list[int] = []
        """These slots held a blank or an `<unk>`, and have been filled."""
        self.done: set[int] = set()
        """These slots have been settled, and no later step may take them."""
        self.missing: list[int] = []
        """The swaps at these positions must arrive, and have found no slot."""
        self.omitted: list[int] = []
        self.score = 0.0
        self._attention = output.attention
        self._lexicon = lexicon

    @cached_property
    def lexical(self) -> Array:
        """This is p(output word | source word) by (slot, position), and 1 for a copy.

        An output word counts as it is or in lower case, whichever is likelier.
        """
        lower_words = [word.lower() for word in self.words]
        row_of: dict[str, int] = {}
        for form in self.words + lower_words:
            row_of.setdefault(form, len(row_of))
        by_form = np.zeros((len(row_of), len(self.replacement.words)))
        for position, source_word in enumerate(self.replacement.words):
            translations = self._lexicon.forward.translations(source_word)
            for form in translations.keys() & row_of.keys():
                by_form[row_of[form], position] = translations[form]
            if source_word in row_of:
                by_form[row_of[source_word], position] = 1.0
        as_written = by_form[[row_of[word] for word in self.words]]
        in_lower_case = by_form[[row_of[word] for word in lower_words]]
        return np.maximum(as_written, in_lower_case)

    @cached_property
    def attention(self) -> Array:
        """This is the attention by (slot, position). If the model shows none, it is estimated."""
        if self._attention is not None:
            return self._attention
        return _estimate_attention(self.lexical)

    @cached_property
    def attended(self) -> list[int]:
        """This gives, for each slot, the position that it attends to most."""
        return list(self.attention.argmax(axis=1).tolist())

    @cached_property
    def followed(self) -> set[int]:
        """The translations of the words at these positions are ours to write, not the model's."""
        return set(self.replacement.followed_positions())

    def parts(self, position: int) -> list[int]:
        """Return the positions that come from the same source words as `position`."""
        return self._positions_by_span[self.replacement.spans[position]]

    @cached_property
    def _positions_by_span(self) -> dict[range, list[int]]:
        positions: dict[range, list[int]] = {}
        for position, span in enumerate(self.replacement.spans):
            positions.setdefault(span, []).append(position)
        return positions

    def open_slots(self) -> list[int]:
        """Return the slots that no step has settled yet."""
        return [slot for slot in range(len(self.words)) if slot not in self.done]

    def words_in(self, slots: range) -> list[str]:
        """Return what now stands in a range of slots."""
        return list(chain.from_iterable(self.slots[slots.start : slots.stop]))

    def current_words(self) -> list[str]:
        return self.words_in(range(len(self.slots)))

    def put(self, slot: int, words: Sequence[str]) -> None:
        """Settle a slot with these words. With none, the model's word is removed."""
        self.slots[slot] = list(words)
        self.done.add(slot)

    def restore(self, position: int, slot: int, words: Sequence[str]) -> None:
        """Write the translation of the swap at `position` over that of its substitute."""
        self.put(slot, words)
        self.outcomes.setdefault(position, Outcome(RestoreStatus.RESTORED, slot, tuple(words)))

    def accept(self, position: int, slots: Sequence[int]) -> None:
        """Settle a swap that the model has translated rightly by itself, in these slots."""
        written = tuple(self.words[slots[0] : slots[-1] + 1])
        self.done.update(slots)
        self.outcomes[position] = Outcome(RestoreStatus.TRANSLATED, slots[0], written)

    def fill(self, slot: int, words: Sequence[str], position: int) -> None:
        """Write a translation of the source word at `position` over a blank or an `<unk>`."""
        self.put(slot, words)
        self.filled.append(slot)
        if position in self.replacement.swaps and words:
            self.outcomes.setdefault(position, Outcome(RestoreStatus.LOOKED_UP, slot, tuple(words)))

    def is_fixed(self, position: int) -> bool:
        """Tell whether a word is part of a term, a number, or something else that must arrive."""
        swaps = self.replacement.swaps
        swap = swaps.get(position) or swaps.get(self.parts(position)[0])
        return swap is not None and swap.must_arrive

    def written_for(self, position: int) -> Sequence[str]:
        """Return the words that the swap at `position` has put in the output, or is about to."""
        if position in self.missing:
            return self.replacement.swaps[position].translation or ()
        if position in self.outcomes:
            return self.outcomes[position].translation
        return ()

    def context(self, slot: int) -> SlotContext:
        """Return the words before a slot, and a few after it. Those stop at the next blank."""
        before = self.words_in(range(slot))
        end = slot + 1 + _SLOTS_OF_CONTEXT
        after = self.words_in(range(slot + 1, end))
        for count, word in enumerate(after):
            if is_reserved(word):
                return SlotContext(before, after[:count], ends_sentence=False)
        return SlotContext(before, after, ends_sentence=end >= len(self.slots))

    def leftovers(self, position: int) -> list[int]:
        """Return the open slots that translate a substitute better than any other source word."""
        swap = self.replacement.swaps[position]
        if swap.status is not ReplaceStatus.SUBSTITUTED:
            return []
        translates = self.lexical[:, position] >= MIN_TRANSLATION_PROBABILITY
        slots = []
        for slot in np.flatnonzero(translates).tolist():
            if slot in self.done:
                continue
            # Where a word stands for itself, its translations are true, and only a repeat is not.
            if swap.substitute == swap.word and (self.words[slot],) != swap.translation:
                continue
            origins = self.lexical[slot] * (self.attention[slot] + ATTENTION_SMOOTHING)
            if origins.argmax() == position:
                slots.append(slot)
        return slots

    def finish(self, unrestored: RestoreStatus, false_words: Mapping[int, str]) -> Restoration:
        """Return the result. A substitute that no step has settled gets the status `unrestored`."""
        outcomes = {}
        for position, swap in self.replacement.swaps.items():
            outcome = self.outcomes.get(position) or Outcome(_default_status(swap, unrestored))
            if position in false_words:
                outcome = replace(outcome, false_word=false_words[position])
            outcomes[position] = outcome
        filled = sorted(self.filled)
        return Restoration(self.slots, outcomes, filled, self.score, self.omitted)


def _default_status(swap: Swap, unrestored: RestoreStatus) -> RestoreStatus:
    if swap.status is ReplaceStatus.SUBSTITUTED:
        return unrestored
    if swap.status.handled:
        return RestoreStatus.TRANSLATED
    return RestoreStatus.NOT_REPLACED


def _estimate_attention(lexical: Array) -> Array:
    """Weigh the lexical probabilities by how near the two words lie in their sentences.

    An output word that translates nothing leans towards the source words that nothing translates.
    """
    slots, positions = lexical.shape
    slot_centres = (np.arange(slots)[:, None] + 0.5) / slots
    position_centres = (np.arange(positions) + 0.5) / positions
    nearness = np.exp(-2 * np.abs(slot_centres - position_centres))
    untranslated = 1.001 - lexical.max(axis=0, initial=0.0)  # It is never 0, so no row is.
    weights = (lexical + 0.01 * untranslated) * nearness
    return weights / weights.sum(axis=1, keepdims=True)
