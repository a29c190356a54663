"""Check the model's numbers by their value: a right one stands, and a wrong one goes whole."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import regex

from ...._numbers import locate_numbers, stray_numbers
from ...._text.kinds import Kind, is_reserved, kind_of
from ...resources.resources import Resources
from ..replacing.numerals import JoinedWords, numbers_in
from ..swaps import Outcome, ReplaceStatus, RestoreStatus
from .draft import TRANSLATES, Draft

_ATTENDED = 0.3


def _joined(draft: Draft) -> JoinedWords:
    """Without the blanks, since `<rare:*0>` does not say 0."""
    return JoinedWords(["_" if is_reserved(word) else word for word in draft.words])


class NumberChecker:
    def __init__(self, resources: Resources) -> None:
        self._source_lang = resources.source.style.lang
        self._target_lang = resources.target.style.lang

    def settle_known(self, draft: Draft) -> None:
        """Settle the numbers that the model read as they are, before anything else is placed."""
        replacement = draft.replacement
        guarded = [
            position
            for position, swap in replacement.swaps.items()
            if swap.kind is Kind.NUMBER and swap.status is ReplaceStatus.GUARDED
        ]
        if not guarded:
            return
        by_tokens = dict(numbers_in(tuple(replacement.source), self._source_lang))
        wanted = {position: by_tokens.get(replacement.spans[position], []) for position in guarded}
        joined = _joined(draft)
        numbers = [number for own in wanted.values() for number in own]
        places = iter(locate_numbers(numbers, joined.text, self._target_lang))
        said: dict[str, list[list[int]]] = defaultdict(list)
        for position, own in wanted.items():
            spans = [next(places) for _ in own]
            if spans and all(spans):
                slots = sorted({j for span in spans if span for j in joined.words_of(span)})
                said[replacement.swaps[position].word].append(slots)
        for word, found in said.items():
            # Of a number that the source has twice, the attention tells which one was dropped.
            rivals = [position for position in guarded if replacement.swaps[position].word == word]
            for slots in found:
                position = max(rivals, key=draft.attention[slots[0]].__getitem__)
                if self._is_its_own(draft, position, slots):
                    self._accept(draft, position, slots)
                    rivals.remove(position)
        for position in guarded:  # *seven months* for 7 月
            wrong = position not in draft.outcomes and len(draft.parts(position)) > 1
            if wrong and (slots := self._translating(draft, position)):
                slot = max(slots, key=lambda j: draft.lexical[j, position])
                for j in {slot - 1, slot + 1}.intersection(slots):
                    draft.put(j, [])
                draft.restore(position, slot, replacement.swaps[position].translation or ())

    def _accept(self, draft: Draft, position: int, slots: Sequence[int]) -> None:
        said = tuple(draft.words[slots[0] : slots[-1] + 1])
        draft.done.update(slots)
        draft.outcomes[position] = Outcome(RestoreStatus.TRANSLATED, slots[0], said)

    def _is_its_own(self, draft: Draft, position: int, slots: Sequence[int]) -> bool:
        """The *eine* that translates *a* does not say the source's 1."""
        if any(character.isdigit() for j in slots for character in draft.words[j]):
            return True
        attention = draft.attention[slots[0], draft.parts(position)].sum()
        return attention >= _ATTENDED or not self._explained(draft, slots[0], position)

    def _explained(self, draft: Draft, slot: int, position: int) -> bool:
        """Whether the output word translates a source word outside the number."""
        others = np.delete(draft.lexical[slot], draft.parts(position))
        return bool(others.max(initial=0.0) >= TRANSLATES)

    def _translating(self, draft: Draft, position: int) -> list[int]:
        parts = draft.parts(position)
        return [
            j
            for j in draft.open_slots()
            if draft.lexical[j, parts].max() >= TRANSLATES
            and not self._explained(draft, j, position)
            or is_reserved(draft.words[j])
            and draft.attended[j] in parts
        ]

    def clear_remains(self, draft: Draft) -> None:
        """Remove the *pm* of an overwritten *15 pm*, and a number's echo in the next slot."""
        placed = {
            outcome.slot: position
            for position, outcome in draft.outcomes.items()
            if draft.replacement.swaps[position].kind is Kind.NUMBER and outcome.slot is not None
        }
        if not placed:
            return
        joined = _joined(draft)
        extents = map(joined.words_of, stray_numbers((), joined.text, self._target_lang))
        extent_of = {j: extent for extent in extents for j in extent}
        for slot, position in placed.items():
            overwritten = draft.outcomes[position].status is RestoreStatus.RESTORED
            for j in extent_of.get(slot, ()) if overwritten else ():
                if j not in draft.done and not self._explained(draft, j, position):
                    draft.put(j, [])
            for j in (slot - 1, slot + 1):
                echo = 0 <= j < len(draft.words) and draft.words[j] == draft.words[slot]
                if echo and j not in draft.done:
                    draft.put(j, [])

    def invented(self, draft: Draft) -> list[str]:
        """The numbers left in the output that nothing in the source calls for."""
        source = " ".join(draft.replacement.source)
        return [
            draft.words[j]
            for j in draft.open_slots()
            if kind_of(draft.words[j], "") is Kind.NUMBER
            and not regex.search(rf"(?<!\d){regex.escape(draft.words[j])}\p{{Ll}}", source)  # 3rd
            and not any(
                draft.lexical[j, position] >= TRANSLATES
                for position in range(len(draft.replacement.words))
                if position not in draft.outcomes
            )
        ]
