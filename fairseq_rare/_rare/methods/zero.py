"""`zero` replaces every rare word, on both sides, and restores every one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from ..._languages.grammar import capitalised
from ..._text.kinds import UNK, Kind, is_reserved, kind_of
from ..resources.resources import Resources
from .base import Method, Options
from .blanks import ANY, has_capital
from .capitals import lower_capitals, restore_capitals
from .coverage import coverage_target
from .evidence import has_trusted_entry, usual_translations
from .parts import assemble
from .replacing.numerals import NumberRun, number_runs
from .replacing.reading import WordReading
from .replacing.substitutes import UsedSubstitutes
from .restoring.draft import Draft
from .restoring.numerals import NumberRestorer
from .restoring.omissions import omitted
from .swaps import (
    FixedWords,
    Hints,
    Outcome,
    Replacement,
    ReplaceStatus,
    RestoreStatus,
    Swap,
    TokenBonus,
)


class Zero(Method):
    """This is the default method. `parts.py` lists what it adds to the paper's."""

    name = "zero"
    _passed_over = RestoreStatus.NOT_TRANSLATED

    def __init__(self, resources: Resources, options: Options | None = None) -> None:
        super().__init__(resources, options)
        self.parts = assemble(resources, self.options.without)
        self.substitutes = self.parts.substitutes
        self.placer = self.parts.placer
        self.guided = self.parts.guided
        self.blanks: dict[str, None] = {}
        """This is an ordered set. A subword model has none, since it spells rare words itself."""
        if not self.target.subwords:
            self.blanks = dict.fromkeys(resources.blanks)
        self.forbids_unk = bool(self.blanks or self.target.subwords)
        self._numbers = NumberRestorer(resources)
        self._coverage_target = lru_cache(maxsize=1 << 15)(
            partial(coverage_target, resources=resources, blanks=self.blanks)
        )

    @property
    def symbols(self) -> Sequence[str]:
        return tuple(self.blanks)

    # Replacing

    def readings(self, word: str) -> tuple[WordReading, ...]:
        """Return what a rare word is taken to be, or nothing if a subword model is to read it."""
        readings = self.parts.reader.read(word)
        if self.source.subwords and not self._does_better_than_subwords(word, readings[0]):
            return ()
        return readings

    def _does_better_than_subwords(self, word: str, reading: WordReading) -> bool:
        is_copied_name = reading.like is not None and reading.translation == (word,)
        if reading.kind is not Kind.WORD or is_copied_name:
            return True
        if reading != WordReading(word):
            return False
        # Where the translation is a common word, the model finds it from the pieces as often.
        translation = self.lexicon.forward.best(word)
        return translation is not None and translation not in self.target.known

    def swaps_for(self, word: str, used: UsedSubstitutes) -> list[Swap]:
        """Return one swap for a rare word, or one for each of its parts."""
        swaps = []
        for reading in self.readings(word):
            if reading.word in self.source.known:
                swaps.append(Swap(reading.word, reading.word, ReplaceStatus.SPLIT))
            else:
                swaps.append(self.substitute(reading, self._meaning_of(reading), used))
        return swaps or [self._leave(word)]

    def _meaning_of(self, reading: WordReading) -> str:
        if reading.translation:
            return " ".join(reading.translation)
        return self.lexicon.forward.best(reading.word) or ""

    def substitute(self, reading: WordReading, translation: str, used: UsedSubstitutes) -> Swap:
        """Return the swap for a word that means `translation`, which is empty if unknown."""
        kind = reading.like or reading.kind
        candidates = self.substitutes.for_word(reading.word, translation, kind, used)
        if not candidates:
            return self._leave(reading.word)
        substitute, _ = candidates[0]
        return Swap(
            reading.word,
            substitute,
            ReplaceStatus.SUBSTITUTED,
            reading.kind,
            candidates,
            reading.translation,
            has_trusted_entry=self._is_trusted(reading.word),
        )

    def _is_trusted(self, word: str) -> bool:
        as_one_word = has_trusted_entry(word, self.lexicon.forward)
        return as_one_word or has_trusted_entry(word, self.lexicon.phrases)

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        return self.swaps_for(word, used)

    def _guard(self, word: str) -> list[Swap]:
        kind = kind_of(word, self.source.style.script)
        if kind not in (Kind.NUMBER, Kind.URL) or not self.parts.reader.copies:
            return []
        return [Swap(word, word, ReplaceStatus.GUARDED, kind, translation=(word,))]

    def _read_as(self, words: Sequence[str]) -> Sequence[str]:
        if self.options.keep_source:
            return words
        return lower_capitals(words, self.resources)

    def _number_runs(self, words: Sequence[str], fixed: Sequence[FixedWords]) -> list[NumberRun]:
        if not self.parts.reader.copies:
            return []
        fixed_positions: set[int] = set()
        for each in fixed:
            fixed_positions.update(each.words)
        runs = []
        for run in number_runs(words, fixed_positions, self.resources):
            own_words = words[run.words.start : run.words.stop]
            if not self.options.keep_source or self._model_can_read(own_words, run):
                runs.append(run)
        return runs

    def _model_can_read(self, words: Sequence[str], run: NumberRun) -> bool:
        return not run.is_list and self.source.known.issuperset(words)

    def _swap_number(
        self, words: Sequence[str], run: NumberRun, used: UsedSubstitutes
    ) -> Sequence[Swap | str]:
        """The model reads a number whose words it knows. Any other gets one substitute."""
        text = " ".join(words).removeprefix(run.before).removesuffix(run.after)
        if self._model_can_read(words, run):
            first = Swap(text, words[0], ReplaceStatus.GUARDED, Kind.NUMBER, (), run.translation)
            return [first, *words[1:]]
        reading = WordReading(text, Kind.NUMBER, run.translation)
        number = self.substitute(reading, " ".join(run.translation), used)
        before = self._swap_beside_number(run.before, used)
        after = self._swap_beside_number(run.after, used)
        return [*before, number, *after]

    def _swap_beside_number(self, word: str, used: UsedSubstitutes) -> list[Swap]:
        """Return the swaps for a word that shared its token with a number, if there was one."""
        if not word:
            return []
        if word in self.source.known:
            return [Swap(word, word, ReplaceStatus.SPLIT)]
        return self.swaps_for(word, used)

    # Searching

    def hints(self, replacement: Replacement, insist: bool) -> Hints:
        """Add the bonus for blanks, and coverage. A model with no blanks keeps its own search."""
        once = super().hints(replacement, insist and self.parts.insists).once
        if not self.blanks:
            return Hints(once)
        coverage = []
        if self.parts.coverage:
            coverage = list(map(self._coverage_target, replacement.words))
        return Hints(once, TokenBonus(self.symbols, self.parts.blank_bonus), coverage)

    # Restoring

    def _placed(self, replacement: Replacement) -> list[int]:
        return replacement.followed_positions()

    def _place(self, draft: Draft) -> None:
        self._numbers.settle_known(draft)
        positions = self._placed(draft.replacement)
        unsettled = [position for position in positions if position not in draft.outcomes]
        self.placer.place(draft, unsettled, self.parts.chooser.translate)
        self._numbers.clear_remains(draft)

    def _restore_rare(self, draft: Draft) -> None:
        self._fill_blanks(draft)
        self._accept_unplaced(draft)
        draft.omitted += omitted(draft, self.lexicon)
        restore_capitals(draft, self.resources)

    def _accept_unplaced(self, draft: Draft) -> None:
        """Settle each rare word that found no slot, but whose translation is in the output."""
        words = draft.current_words()
        written = {*words, *map(str.lower, words)}
        for position, swap in draft.replacement.swaps.items():
            if position in draft.outcomes:
                continue
            if swap.status is not ReplaceStatus.SUBSTITUTED or swap.translation:
                continue
            if written.intersection(usual_translations(swap.word, self.lexicon.forward)):
                draft.outcomes[position] = Outcome(RestoreStatus.TRANSLATED)
                if position in draft.missing:
                    draft.missing.remove(position)

    def _fill_blanks(self, draft: Draft) -> None:
        """Fill each blank. The `<unk>` of a model that has none is a blank with no ending."""
        for slot in draft.open_slots():
            written = draft.words[slot]
            if written == UNK or (is_reserved(written) and written in self.blanks):
                self._fill_blank(draft, slot)

    def _fill_blank(self, draft: Draft, slot: int) -> None:
        word = self.parts.chooser.fill(draft, slot)
        position = draft.attended[slot]
        if word is None:
            if position not in draft.followed and not draft.is_fixed(position):
                draft.omitted.append(position)
            draft.fill(slot, [], position)
            return
        if self._needs_capital(draft.words[slot], slot):
            word = capitalised(word)
        draft.fill(slot, [word], position)
        self.placer.mend_article(draft, slot)

    def _needs_capital(self, blank: str, slot: int) -> bool:
        if blank in (UNK, ANY):
            return slot == 0 and not self.target.style.lowercased
        return has_capital(blank)

    def _spell_out(self, draft: Draft) -> None:
        if self.blanks:
            self._fill_blanks(draft)
