"""Check the model's numbers by their value: a right one stands, and a wrong one goes whole."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from ...._numbers import locate_numbers, stray_numbers
from ...._text.kinds import Kind, is_reserved
from ...resources.resources import Resources
from ..evidence import MIN_TRANSLATION_PROBABILITY
from ..replacing.numerals import JoinedWords, numbers_in
from ..swaps import ReplaceStatus, RestoreStatus
from .draft import Draft

_MIN_ATTENTION_OF_NUMBER_WORD = 0.3
"""A word such as *eine* that gives a number this much of its attention stands for that number."""


class NumberRestorer:
    def __init__(self, resources: Resources) -> None:
        self._source_lang = resources.source.style.lang
        self._target_lang = resources.target.style.lang

    def settle_known(self, draft: Draft) -> None:
        """Settle the numbers that the model read as they are, before anything else is placed."""
        swaps = draft.replacement.swaps
        positions_by_number: dict[str, list[int]] = defaultdict(list)
        positions = []
        for position, swap in swaps.items():
            if swap.kind is Kind.NUMBER and swap.status is ReplaceStatus.GUARDED:
                positions_by_number[swap.word].append(position)
                positions.append(position)
        if not positions:
            return
        for number, places in self._places_by_number(draft, positions).items():
            # Of a number that the source has twice, the attention tells which one was dropped.
            unsettled = positions_by_number[number]
            for slots in places:
                position = max(unsettled, key=draft.attention[slots[0]].__getitem__)
                if _stands_for_number(draft, slots, position):
                    draft.accept(position, slots)
                    unsettled.remove(position)
        for position in positions:
            if position not in draft.outcomes and len(draft.parts(position)) > 1:
                _overwrite_literal_translation(draft, position)

    def _places_by_number(self, draft: Draft, positions: list[int]) -> dict[str, list[list[int]]]:
        """Return, for each number as the source writes it, each run of slots with its value."""
        replacement = draft.replacement
        by_tokens = numbers_in(tuple(replacement.source), self._source_lang)
        # One swap may hold several numbers, as 3-5 does.
        groups = [by_tokens.get(replacement.spans[position], []) for position in positions]
        output = _joined_output(draft)
        numbers = list(chain.from_iterable(groups))
        located = iter(locate_numbers(numbers, output.text, self._target_lang))
        places: dict[str, list[list[int]]] = defaultdict(list)
        for position, group in zip(positions, groups, strict=True):
            found = list(filter(None, islice(located, len(group))))
            if not group or len(found) < len(group):
                continue
            slots: set[int] = set()
            for characters in found:
                slots.update(output.words_of(characters))
            places[replacement.swaps[position].word].append(sorted(slots))
        return places

    def clear_remains(self, draft: Draft) -> None:
        """Remove the *pm* of an overwritten *15 pm*, and a number's repeat in the next slot."""
        position_by_slot = {}
        for position, outcome in draft.outcomes.items():
            if draft.replacement.swaps[position].kind is Kind.NUMBER and outcome.slot is not None:
                position_by_slot[outcome.slot] = position
        if not position_by_slot:
            return
        whole_numbers = self._whole_numbers(draft)
        for slot, position in position_by_slot.items():
            if draft.outcomes[position].status is RestoreStatus.RESTORED:
                for other in whole_numbers.get(slot, ()):
                    if other not in draft.done and not _translates_other(draft, other, position):
                        draft.put(other, [])
            for other in (slot - 1, slot + 1):
                is_open = 0 <= other < len(draft.words) and other not in draft.done
                if is_open and draft.words[other] == draft.words[slot]:
                    draft.put(other, [])

    def _whole_numbers(self, draft: Draft) -> dict[int, range]:
        """Return, for each slot in one of the model's numbers, all the slots of that number."""
        output = _joined_output(draft)
        whole_numbers = {}
        for characters in stray_numbers((), output.text, self._target_lang):
            slots = output.words_of(characters)
            for slot in slots:
                whole_numbers[slot] = slots
        return whole_numbers


def _joined_output(draft: Draft) -> JoinedWords:
    """Join the model's words without the blanks, since `<rare:*0>` does not say 0."""
    return JoinedWords(["_" if is_reserved(word) else word for word in draft.words])


def _stands_for_number(draft: Draft, slots: Sequence[int], position: int) -> bool:
    """Tell whether these slots are there for the number. An *eine* for *a* does not say 1."""
    for slot in slots:
        if any(map(str.isdigit, draft.words[slot])):
            return True
    attention = draft.attention[slots[0], draft.parts(position)].sum()
    if attention >= _MIN_ATTENTION_OF_NUMBER_WORD:
        return True
    return not _translates_other(draft, slots[0], position)


def _translates_other(draft: Draft, slot: int, position: int) -> bool:
    """Tell whether the output word translates a source word outside the number at `position`."""
    others = np.delete(draft.lexical[slot], draft.parts(position))
    return bool(others.max(initial=0.0) >= MIN_TRANSLATION_PROBABILITY)


def _overwrite_literal_translation(draft: Draft, position: int) -> None:
    """Mend a number of several tokens that was translated word by word: *seven months* for 7 月."""
    parts = draft.parts(position)
    slots = []
    for slot in draft.open_slots():
        translates_part = draft.lexical[slot, parts].max() >= MIN_TRANSLATION_PROBABILITY
        is_its_blank = is_reserved(draft.words[slot]) and draft.attended[slot] in parts
        if is_its_blank or (translates_part and not _translates_other(draft, slot, position)):
            slots.append(slot)
    if not slots:
        return
    best = max(slots, key=lambda slot: draft.lexical[slot, position])
    for neighbour in (best - 1, best + 1):
        if neighbour in slots:
            draft.put(neighbour, [])
    draft.restore(position, best, draft.replacement.swaps[position].translation or ())
