"""An output sentence while it is being restored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...._text.kinds import is_reserved
from ...resources.corpus import Array
from ...resources.lexicon import Lexicon
from ..swaps import Outcome, Output, Replacement, ReplaceStatus, Restoration, RestoreStatus

CONTEXT = 4
TRANSLATES = 0.1
"""The least probability at which an output word counts as a source word's translation."""


class Draft:
    def __init__(self, replacement: Replacement, output: Output, lexicon: Lexicon) -> None:
        self.replacement = replacement
        self.words = output.words
        self.slots = [[word] for word in output.words] + [[]]
        self.outcomes: dict[int, Outcome] = {}
        self.filled: list[int] = []
        self.done: set[int] = set()
        """The slots that have been rewritten."""
        self.missing: list[int] = []
        """The swaps that must arrive and found no slot."""
        self.omitted: list[int] = []
        self.invented: list[str] = []
        self.score = 0.0
        self._attention = output.attention
        self._lexicon = lexicon

    @cached_property
    def lexical(self) -> Array:
        """(output words, replaced words): p(output word | source word), and 1 for a copy."""
        sources = self.replacement.words
        forms = [*self.words, *(word.lower() for word in self.words)]
        rows = {form: k for k, form in enumerate(dict.fromkeys(forms))}
        found = np.zeros((len(rows), len(sources)))
        for column, source in enumerate(sources):
            translations = self._lexicon.forward.translations(source)
            for form in translations.keys() & rows.keys():
                found[rows[form], column] = translations[form]
            if source in rows:
                found[rows[source], column] = 1.0
        found = found[[rows[form] for form in forms]]
        return np.maximum(found[: len(self.words)], found[len(self.words) :])

    @cached_property
    def attention(self) -> Array:
        """(output words, replaced words). Without the model's, the lexicon stands in for it."""
        if self._attention is not None:
            return self._attention
        rows, columns = self.lexical.shape
        offsets = (np.arange(rows)[:, None] + 0.5) / rows - (np.arange(columns) + 0.5) / columns
        unclaimed = 1.001 - self.lexical.max(axis=0, initial=0.0)
        weights = (self.lexical + 0.01 * unclaimed) * np.exp(-2 * np.abs(offsets))
        return weights / weights.sum(axis=1, keepdims=True)

    @cached_property
    def attended(self) -> list[int]:
        """For each output word, the replaced word that it attends to most."""
        return list(self.attention.argmax(axis=1).tolist())

    @cached_property
    def followed(self) -> set[int]:
        """The replaced words whose translation is ours to write, and not the model's."""
        statuses = (ReplaceStatus.SUBSTITUTED, ReplaceStatus.GUARDED)
        return {p for p, swap in self.replacement.swaps.items() if swap.status in statuses}

    def parts(self, position: int) -> list[int]:
        """The replaced words that come from the same source words as the one at `position`."""
        return self._by_span[self.replacement.spans[position]]

    @cached_property
    def _by_span(self) -> dict[range, list[int]]:
        positions: dict[range, list[int]] = {}
        for position, span in enumerate(self.replacement.spans):
            positions.setdefault(span, []).append(position)
        return positions

    def open_slots(self) -> list[int]:
        return [j for j in range(len(self.words)) if j not in self.done]

    def put(self, slot: int, words: Sequence[str]) -> None:
        self.slots[slot] = list(words)
        self.done.add(slot)

    def restore(self, position: int, slot: int, words: Sequence[str]) -> None:
        self.put(slot, words)
        self.outcomes.setdefault(position, Outcome(RestoreStatus.RESTORED, slot, tuple(words)))

    def fill(self, slot: int, words: Sequence[str], position: int) -> None:
        """Write a translation of the source word at `position` over a blank or an `<unk>`."""
        self.put(slot, words)
        self.filled.append(slot)
        if position in self.replacement.swaps and words:
            self.outcomes.setdefault(position, Outcome(RestoreStatus.LOOKED_UP, slot, tuple(words)))

    def is_fixed(self, position: int) -> bool:
        """Whether the replaced word is part of a term or a number, or of what else must arrive."""
        swap = self.replacement.swaps.get(position)
        swap = swap or self.replacement.swaps.get(self.parts(position)[0])
        return swap is not None and swap.must_arrive

    def spent(self, position: int) -> Sequence[str]:
        """The words that the swap at `position` has put in the output, or is about to."""
        if position in self.missing:
            return self.replacement.swaps[position].translation or ()
        return self.outcomes[position].translation if position in self.outcomes else ()

    def context(self, slot: int) -> tuple[list[str], list[str], bool]:
        """The words before a slot; those after it, up to any blank; whether the sentence ends."""
        before = [word for words in self.slots[:slot] for word in words]
        after = [word for words in self.slots[slot + 1 : slot + 1 + CONTEXT] for word in words]
        for count, word in enumerate(after):
            if is_reserved(word):
                return before, after[:count], False
        return before, after, slot + 1 + CONTEXT >= len(self.slots)

    def leftovers(self, position: int) -> list[int]:
        """The untouched output words that translate a substitute and no other source word."""
        swap = self.replacement.swaps[position]
        if swap.status is not ReplaceStatus.SUBSTITUTED:
            return []
        column = self.lexical[:, position]
        if swap.substitute == swap.word:  # all its translations are true, and only a repeat is not
            column = column * [(word,) == swap.translation for word in self.words]
        slots = (j for j in (column >= TRANSLATES).nonzero()[0].tolist() if j not in self.done)
        return [
            j for j in slots if (self.lexical[j] * (self.attention[j] + 0.05)).argmax() == position
        ]

    def finish(self, unrestored: RestoreStatus, false_words: Mapping[int, str]) -> Restoration:
        """`unrestored` is the status on the substitutes that nothing else was said of."""
        outcomes = {}
        for position, swap in self.replacement.swaps.items():
            if swap.status is ReplaceStatus.SUBSTITUTED:
                status = unrestored
            else:
                status = (
                    RestoreStatus.TRANSLATED if swap.status.handled else RestoreStatus.NOT_REPLACED
                )
            outcome = self.outcomes.get(position, Outcome(status))
            false = false_words.get(position)
            outcomes[position] = replace(outcome, false_word=false) if false else outcome
        filled = sorted(self.filled)
        return Restoration(self.slots, outcomes, filled, self.score, self.omitted, self.invented)
