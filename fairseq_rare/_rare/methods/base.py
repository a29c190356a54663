"""What every method shares in translating: the walk over a sentence, fixed words, look-up."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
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
"""For a second try only. On every try, it makes the beam skip words to reach the bonus sooner, and
cost half a point of BLEU on validation text."""


@dataclass(frozen=True)
class Options:
    keep_source: bool = False
    """Leave the input's rare words as they are: the paper's no-rep."""
    lookup: bool = False
    """Look up the `<unk>` that a method leaves in the output."""
    without: frozenset[str] = frozenset()
    """Parts of `zero` to switch off."""


class Method(ABC):
    name: ClassVar[str]
    stored: ClassVar[bool] = False
    """Whether `prepare` replaces the stored splits ahead of training."""
    substitutes_in_training: ClassVar[bool] = True
    """If not, a training pair only has its rare words hidden."""
    guided = False
    """Whether training pulls the attention towards the links."""
    forbids_unk = False
    _passed_over = RestoreStatus.NOT_ATTENDED
    """The status of a substitute that restoration says nothing else of."""

    def __init__(self, resources: Resources, options: Options | None = None) -> None:
        self.resources = resources
        self.options = options or Options()
        self.source = resources.source
        self.target = resources.target
        self.lexicon = resources.lexicon

    @property
    def symbols(self) -> Sequence[str]:
        """The symbols that the method adds to the model's target vocabulary."""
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
        """A sentence as the model is to read it. `avoid` names substitutes that have failed."""
        starting = {unit.words.start: unit for unit in fixed}
        read = self._read_as(words)
        runs = {run.words.start: run for run in self._number_runs(words, fixed)}
        # In the output, a substitute 3 could not be told from the 3 that translates 三.
        numbers = [word for run in runs.values() for word in run.translation]
        used = UsedSubstitutes([*read, *numbers], avoid, self.resources)
        replaced: list[str] = []
        spans: list[range] = []
        swaps: dict[int, Swap] = {}
        span = range(0)
        while span.stop < len(words):
            found: Sequence[Swap | str]
            word, span = read[span.stop], range(span.stop, span.stop + 1)
            if unit := starting.get(span.start):
                span = unit.words
                found = [self._swap_fixed(" ".join(words[span.start : span.stop]), unit, used)]
            elif run := runs.get(span.start):
                span = run.words
                found = self._swap_number(words[span.start : span.stop], run, used)
            elif word in self.source.known:
                changed = word != words[span.start]
                found = [Swap(word, word, ReplaceStatus.SPLIT)] if changed else self._guard(word)
            elif self.options.keep_source:
                found = [self._leave(word)]
            else:
                found = self._swap(word, words, span.start, used)
            for each in found or [word]:
                if isinstance(each, Swap):
                    swaps[len(replaced)] = each
                replaced.append(each.substitute if isinstance(each, Swap) else each)
                spans.append(span)
        return Replacement(list(words), replaced, spans, swaps)

    def restore(
        self, replacement: Replacement, output: Output, enabled: bool = True
    ) -> Restoration:
        """Put the rare words' own translations into `output`, unless it is not `enabled`."""
        return self.finish(self.draft(replacement, output, enabled), enabled)

    def draft(self, replacement: Replacement, output: Output, enabled: bool = True) -> Draft:
        """As much of restoring as decides the score. Of a beam, only the best is finished."""
        draft = Draft(replacement, output, self.lexicon)
        if replacement.words and enabled:
            self._place(draft)
        return draft

    def finish(self, draft: Draft, enabled: bool = True) -> Restoration:
        if not draft.replacement.words:
            return Restoration([[] for _ in draft.slots], {}, [], 0.0)
        if enabled:
            self._restore_rare(draft)
            for position in draft.missing:  # last, so that nothing is written over them
                self.placer.insert(draft, position)
        else:
            self._spell_out(draft)
        unrestored = self._passed_over if enabled else RestoreStatus.OFF
        return draft.finish(unrestored, self._false_words.find(draft))

    def hints(self, replacement: Replacement, insist: bool) -> Hints:
        """What to ask of the search. With `insist`, a bonus for each swap that must arrive."""
        swaps = (replacement.swaps[position] for position in self._placed(replacement) if insist)
        signs = (self.substitutes.signs(swap.substitute) for swap in swaps if swap.must_arrive)
        return Hints(once=[TokenBonus(words, _MUST_ARRIVE_BONUS) for words in signs if words])

    def _placed(self, replacement: Replacement) -> list[int]:
        """The positions of the swaps that are placed by matching."""
        return [position for position, swap in replacement.swaps.items() if swap.given]

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        """What stands for the rare `word`, found at `position` of `sentence`."""
        return [self._leave(word)]

    def _read_as(self, words: Sequence[str]) -> Sequence[str]:
        """The words in the spelling in which they are looked up."""
        return words

    def _number_runs(self, words: Sequence[str], fixed: Sequence[FixedWords]) -> list[NumberRun]:
        """The numbers that the method follows into the output by their value."""
        return []

    def _swap_number(
        self, words: Sequence[str], run: NumberRun, used: UsedSubstitutes
    ) -> Sequence[Swap | str]:
        """What stands for the `words` of a number. A plain string is a word with no swap."""
        return words

    def _guard(self, word: str) -> list[Swap]:
        """A swap that follows a known word into the output, if the method wants one."""
        return []

    def _place(self, draft: Draft) -> None:
        self.placer.place(draft, self._placed(draft.replacement))

    @abstractmethod
    def _restore_rare(self, draft: Draft) -> None:
        """Restore what has not been placed. It must not change the score."""

    def _spell_out(self, draft: Draft) -> None:
        """Turn the method's own symbols into text, when restoration is off."""
        symbols = self.symbols
        for j, word in enumerate(draft.words):
            if word in symbols:
                draft.put(j, [UNK])

    def _leave(self, word: str, status: ReplaceStatus = ReplaceStatus.LEFT) -> Swap:
        return Swap(word, self.source.seen_as(word), status)

    def _swap_fixed(self, source: str, unit: FixedWords, used: UsedSubstitutes) -> Swap:
        candidates = self.substitutes.for_fixed(source, unit, used)
        substitute = candidates[0][0] if candidates else UNK
        status = ReplaceStatus.SUBSTITUTED
        swap = Swap(source, substitute, status, unit.kind, candidates, unit.translation)
        return replace(swap, given=True, term=unit.term)

    def _look_up(self, draft: Draft, slot: int, position: int) -> None:
        """Write the source word's best translation, or the word itself (Jean et al. 2015)."""
        word = draft.replacement.original(position)
        draft.fill(slot, (self.lexicon.forward.best(word) or word).split(), position)

    def _look_up_unknown(self, draft: Draft) -> None:
        for j in draft.open_slots():
            if draft.words[j] == UNK:
                self._look_up(draft, j, draft.attended[j])
