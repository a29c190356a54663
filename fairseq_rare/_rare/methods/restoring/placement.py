"""Write each rare word's translation where its substitute's stands, or else put it in by force."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...._languages.grammar import article_for, capitalised
from ...._text.kinds import Kind, is_punctuation
from ...resources.resources import Resources
from ..evidence import MIN_TRANSLATION_PROBABILITY
from ..swaps import Outcome, ReplaceStatus, RestoreStatus
from .compounds import Compounds
from .draft import Draft
from .inflection import Inflector, term_of
from .matching import SlotMatcher

Translate = Callable[[Draft, int, int], Sequence[str]]
"""This gives the words for the swap at a position, given the slot that they are to stand in."""


@dataclass(frozen=True)
class RescoringPenalties:
    """What a hypothesis pays for each fault when the n-best list is rescored.

    They are in the units of a log probability. No search for them is on record.
    """

    missing_word: float = 2.0
    """A substitute has no translation in the output."""
    missing_fixed_word: float = 10.0
    """The same has happened to a term, a number or something else that must arrive."""
    repeated_word: float = 3.0
    """A substitute is translated once more."""


PENALTIES = RescoringPenalties()


def fixed_translation(draft: Draft, position: int, slot: int) -> Sequence[str]:
    """Return the translation that a swap came with, whatever its slot."""
    return draft.replacement.swaps[position].translation or ()


class Placer:
    def __init__(self, resources: Resources) -> None:
        self._target_lang = resources.target.style.lang
        self._lexicon = resources.lexicon
        self.compounds = Compounds(resources)
        self._matcher = SlotMatcher(resources, self.compounds)
        self._inflector = Inflector(resources)

    def place(
        self, draft: Draft, positions: Sequence[int], translate: Translate = fixed_translation
    ) -> None:
        """Restore the swaps at `positions`, and lower the draft's score for those that fail."""
        if not positions:
            return
        matches = self._matcher.match(draft, positions)
        for position, slot in matches.items():
            self.write(draft, position, slot, translate(draft, position, slot))
        for position in positions:
            for slot in draft.leftovers(position):
                draft.put(slot, [])
                draft.score -= PENALTIES.repeated_word
            if position in matches:
                continue
            if draft.replacement.swaps[position].must_arrive:
                draft.missing.append(position)
                draft.score -= PENALTIES.missing_fixed_word
            else:
                draft.score -= PENALTIES.missing_word

    def write(self, draft: Draft, position: int, slot: int, words: Sequence[str]) -> None:
        """Write a swap's translation into its slot, and fit it to the words around it."""
        swap = draft.replacement.swaps[position]
        if swap.status is ReplaceStatus.GUARDED and (draft.words[slot],) == swap.translation:
            draft.accept(position, [slot])
            return
        if swap.kind is Kind.TERM:
            words = self._words_of_term(draft, position, slot)
        elif swap.kind in (Kind.WORD, Kind.NAME):
            # The model's word has a capital for its own sake, unless it usually has none.
            usual_translation = self._lexicon.forward.best(swap.substitute) or ""
            if slot == 0 or usual_translation.islower():
                words = _with_capital_of(draft.words[slot], words)
            words = self.compounds.complete(draft, position, slot, words)
        draft.restore(position, slot, words)
        _remove_repeated_neighbours(draft, slot, words)
        self.mend_article(draft, slot)

    def _words_of_term(self, draft: Draft, position: int, slot: int) -> list[str]:
        """Return the translation that the model chose, or the term in the form that it needs."""
        term = term_of(draft.replacement.swaps[position])
        written = draft.words[slot]
        target = self._inflector.target_for(term, written)
        words = self.compounds.complete(draft, position, slot, target)
        # Only the last part of a compound is inflected.
        comes_last = " ".join(words).lower().endswith(" ".join(target).lower())
        if words == target and self._inflector.is_allowed(term, written):
            words = [written]
        elif comes_last:
            words = self._inflector.inflect(draft, slot, term, words)
        if slot == 0:
            return _with_capital_of(written, words)
        return words

    def mend_article(self, draft: Draft, slot: int) -> None:
        """Make an article such as *a* or *an* agree with the word that now follows it."""
        if slot == 0 or slot - 1 in draft.done or not draft.slots[slot]:
            return
        before = draft.slots[slot - 1]
        before[0] = article_for(before[0], draft.slots[slot][0], slot == 1, self._target_lang)

    def insert(self, draft: Draft, position: int) -> None:
        """Put a translation that must arrive after that of the nearest source word before it.

        But what stood inside the source sentence stays before the marks that close the output.
        """
        swap = draft.replacement.swaps[position]
        words = list(swap.translation or self._looked_up(swap.word))
        slot = _slot_before(draft, position)
        closing_marks = _start_of_closing_marks(draft.words)
        ends_source = position == len(draft.replacement.words) - 1
        if slot is None:
            slot = 0
            draft.slots[slot][:0] = words
        elif slot >= closing_marks and not ends_source:
            slot = closing_marks
            draft.slots[slot][-1:-1] = words  # They go just before the mark itself.
        else:
            draft.slots[slot] += words
        draft.outcomes[position] = Outcome(RestoreStatus.INSERTED, slot, tuple(words))

    def _looked_up(self, word: str) -> list[str]:
        """Return a word's best translation, as a whole phrase if the lexicon has one."""
        return (
            self._lexicon.phrases.best(word) or self._lexicon.forward.best(word) or word
        ).split()


class AttentionPlacer(Placer):
    """This places rare words as the paper does (§3.3), by each output word's attention alone.

    Terms and protected spans are still matched, since every method has to place them.
    """

    def place(
        self, draft: Draft, positions: Sequence[int], translate: Translate = fixed_translation
    ) -> None:
        given = [position for position in positions if draft.replacement.swaps[position].given]
        super().place(draft, given)
        others = set(positions) - set(given)
        for slot in draft.open_slots():
            position = draft.attended[slot]
            if position in others and draft.lexical[slot, position] > MIN_TRANSLATION_PROBABILITY:
                self.write(draft, position, slot, translate(draft, position, slot))


def _with_capital_of(written: str, words: Sequence[str]) -> list[str]:
    """Give `words` the capital of the model's word, as a heading or a first word needs it."""
    if words and written.istitle() and words[0].islower():
        return [capitalised(words[0]), *words[1:]]
    return list(words)


def _remove_repeated_neighbours(draft: Draft, slot: int, phrase: Sequence[str]) -> None:
    """Remove the words beside a slot with which its new phrase starts or ends."""
    for count in range(len(phrase) - 1, 0, -1):
        _remove_if_same(draft, range(slot - count, slot), phrase[:count])
        _remove_if_same(draft, range(slot + 1, slot + 1 + count), phrase[-count:])


def _remove_if_same(draft: Draft, slots: range, words: Sequence[str]) -> None:
    are_open = slots.start >= 0 and draft.done.isdisjoint(slots)
    if are_open and draft.words[slots.start : slots.stop] == list(words):
        for slot in slots:
            draft.put(slot, [])


def _start_of_closing_marks(words: Sequence[str]) -> int:
    start = len(words)
    while start > 0 and is_punctuation(words[start - 1]):
        start -= 1
    return start


def _slot_before(draft: Draft, position: int) -> int | None:
    """Return the last slot of the nearest source word before `position` that has a slot."""
    for earlier in reversed(range(position)):
        outcome = draft.outcomes.get(earlier)
        if outcome and outcome.slot is not None:
            if outcome.status is RestoreStatus.TRANSLATED:
                # What the model wrote itself, such as *5 million*, has a slot for each word.
                return outcome.slot + len(outcome.translation) - 1
            return outcome.slot
        if earlier in draft.attended:
            return int(draft.attention[:, earlier].argmax())
    return None
