"""What every method shares in translating: the walk over a sentence, fixed words, look-up."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ..._text.kinds import UNK
from ..resources.resources import Resources
from .replacing.numerals import NumberRun
from .replacing.substitutes import Substitutes, UsedSubstitutes
from .restoring.draft import Draft
from .restoring.false_words import FalseWords
from .restoring.placement import Placer
from .swaps import (
    FixedWords,
    Hints,
    Output,
    Replacement,
    ReplaceStatus,
    Restoration,
    RestoreStatus,
    Swap,
    TokenBonus,
)

_MUST_ARRIVE_BONUS = 3.0
"""On a second try, the search adds this for the translation of a substitute that must arrive.

On every try, it makes the beam skip words to reach the bonus sooner. That cost half a point of BLEU
on validation text. With coverage it costs none, but it still writes *for 1* in place of *for
example*, so it waits until something has been dropped.
"""


@dataclass(frozen=True)
class Options:
    """The user's changes to how a method works."""

    keep_source: bool = False
    """Leave the input's rare words as they are, which is the paper's no-rep (§4.4)."""
    lookup: bool = False
    """Look up each `<unk>` that the method leaves in the output."""
    without: frozenset[str] = frozenset()
    """Switch off these parts of `zero`."""


class Method(ABC):
    """A way to replace a sentence's rare words, and to restore them in its translation.

    `replace` and `restore` are the same for all methods, and place terms and protected spans. A
    subclass says what stands for a rare word, in `_swap`, and restores it, in `_restore_rare`.
    """

    name: ClassVar[str]
    stored: ClassVar[bool] = False
    """If so, `prepare` replaces the stored splits ahead of training."""
    substitutes_in_training: ClassVar[bool] = True
    """If not, a training pair only has its rare words hidden."""
    guided = False
    """If so, training pulls the attention towards the links."""
    forbids_unk = False
    """If so, the search may not write `<unk>`."""
    _passed_over = RestoreStatus.NOT_ATTENDED
    """A substitute gets this status if restoration says nothing else of it."""

    def __init__(self, resources: Resources, options: Options | None = None) -> None:
        self.resources = resources
        self.options = options or Options()
        self.source = resources.source
        self.target = resources.target
        self.lexicon = resources.lexicon

    @property
    def symbols(self) -> Sequence[str]:
        """The method adds these symbols to the model's target vocabulary."""
        return ()

    @cached_property
    def substitutes(self) -> Substitutes:
        return Substitutes(self.resources)

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.resources)

    @cached_property
    def _false_words(self) -> FalseWords:
        return FalseWords(self.lexicon, self.placer.compounds)

    def replace(
        self, words: Sequence[str], fixed: Sequence[FixedWords] = (), avoid: Collection[str] = ()
    ) -> Replacement:
        """Return a tokenised sentence as the model is to read it.

        `fixed` gives the terms and protected spans, and `avoid` the substitutes that have failed.
        """
        fixed_at = {each.words.start: each for each in fixed}
        number_at = {run.words.start: run for run in self._number_runs(words, fixed)}
        spellings = self._read_as(words)
        taken = list(spellings)
        for run in number_at.values():
            # In the output, a substitute 3 could not be told from the 3 that translates 三.
            taken += run.translation
        used = UsedSubstitutes(taken, avoid, self.resources)

        replacement = Replacement(list(words), words=[], spans=[], swaps={})
        start = 0
        while start < len(words):
            found: Sequence[Swap | str]
            if start in fixed_at:
                span = fixed_at[start].words
                found = [self._swap_fixed(words[start : span.stop], fixed_at[start], used)]
            elif start in number_at:
                span = number_at[start].words
                found = self._swap_number(words[start : span.stop], number_at[start], used)
            else:
                span = range(start, start + 1)
                found = self._swap_word(spellings[start], words, start, used)
            _extend(replacement, found or [spellings[start]], span)
            start = span.stop
        return replacement

    def restore(
        self, replacement: Replacement, output: Output, enabled: bool = True
    ) -> Restoration:
        """Put the rare words' own translations into `output`, unless that is not `enabled`."""
        return self.finish(self.draft(replacement, output, enabled), enabled)

    def draft(self, replacement: Replacement, output: Output, enabled: bool = True) -> Draft:
        """Do as much of restoring as decides the score. Of a beam, only the best is finished."""
        draft = Draft(replacement, output, self.lexicon)
        if replacement.words and enabled:
            self._place(draft)
        return draft

    def finish(self, draft: Draft, enabled: bool = True) -> Restoration:
        """Do the rest of restoring, and put in by force what must arrive and has no place."""
        if not draft.replacement.words:
            return Restoration([[] for _ in draft.slots], outcomes={}, filled=[], score=0.0)
        if not enabled:
            self._spell_out(draft)
            return draft.finish(RestoreStatus.OFF, self._false_words.find(draft))
        self._restore_rare(draft)
        for position in draft.missing:  # They come last, so that nothing is written over them.
            self.placer.insert(draft, position)
        return draft.finish(self._passed_over, self._false_words.find(draft))

    def hints(self, replacement: Replacement, insist: bool) -> Hints:
        """Return what to ask of the search. `insist` asks for each swap that must arrive."""
        if not insist:
            return Hints(once=[])
        bonuses = []
        for position in self._placed(replacement):
            swap = replacement.swaps[position]
            if swap.must_arrive and (words := self.substitutes.known_translations(swap.substitute)):
                bonuses.append(TokenBonus(words, _MUST_ARRIVE_BONUS))
        return Hints(once=bonuses)

    # A subclass may override the steps from here to `_spell_out`.

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        """Return what stands for the rare `word`, which is at `position` of `sentence`."""
        return [self._leave(word)]

    def _read_as(self, words: Sequence[str]) -> Sequence[str]:
        """Return the words in the spelling in which they are looked up."""
        return words

    def _number_runs(self, words: Sequence[str], fixed: Sequence[FixedWords]) -> list[NumberRun]:
        """Return the numbers that the method follows into the output by their value."""
        return []

    def _swap_number(
        self, words: Sequence[str], run: NumberRun, used: UsedSubstitutes
    ) -> Sequence[Swap | str]:
        """Return what stands for the `words` of a number. A string is a word with no swap."""
        return words

    def _guard(self, word: str) -> list[Swap]:
        """Return a swap that follows a known word into the output, if the method wants one."""
        return []

    def _placed(self, replacement: Replacement) -> list[int]:
        """Return the positions of the swaps that are placed by matching."""
        return [position for position, swap in replacement.swaps.items() if swap.given]

    def _place(self, draft: Draft) -> None:
        """Restore the swaps that decide the draft's score."""
        self.placer.place(draft, self._placed(draft.replacement))

    @abstractmethod
    def _restore_rare(self, draft: Draft) -> None:
        """Restore what has not been placed. This must not change the score."""

    def _spell_out(self, draft: Draft) -> None:
        """Turn the method's own symbols into text, when restoration is off."""
        symbols = self.symbols
        for slot, word in enumerate(draft.words):
            if word in symbols:
                draft.put(slot, [UNK])

    def _swap_word(
        self, spelling: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        """Return the swaps for one word, which is looked up as `spelling`. Most words have none."""
        if spelling in self.source.known:
            if spelling != sentence[position]:
                return [Swap(spelling, spelling, ReplaceStatus.SPLIT)]
            return self._guard(spelling)
        if self.options.keep_source:
            return [self._leave(spelling)]
        return self._swap(spelling, sentence, position, used)

    def _swap_fixed(self, words: Sequence[str], fixed: FixedWords, used: UsedSubstitutes) -> Swap:
        text = " ".join(words)
        candidates = self.substitutes.for_fixed(text, fixed, used)
        substitute = candidates[0][0] if candidates else UNK
        return Swap(
            text,
            substitute,
            ReplaceStatus.SUBSTITUTED,
            fixed.kind,
            candidates,
            fixed.translation,
            given=True,
            term=fixed.term,
        )

    def _leave(self, word: str, status: ReplaceStatus = ReplaceStatus.LEFT) -> Swap:
        """Return the swap for a rare word that gets no substitute."""
        return Swap(word, self.source.seen_as(word), status)

    def _look_up(self, draft: Draft, slot: int, position: int) -> None:
        """Write the source word's best translation, or the word itself (Jean et al. 2015)."""
        word = draft.replacement.original(position)
        translation = self.lexicon.forward.best(word) or word
        draft.fill(slot, translation.split(), position)

    def _look_up_unknown(self, draft: Draft) -> None:
        """Look up the source word that each `<unk>` attends to most."""
        for slot in draft.open_slots():
            if draft.words[slot] == UNK:
                self._look_up(draft, slot, draft.attended[slot])


def _extend(replacement: Replacement, found: Sequence[Swap | str], span: range) -> None:
    """Append what stands for the source words in `span`."""
    for each in found:
        if isinstance(each, Swap):
            replacement.swaps[len(replacement.words)] = each
            replacement.words.append(each.substitute)
        else:
            replacement.words.append(each)
        replacement.spans.append(span)
