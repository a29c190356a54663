"""Replace every rare word, on both sides, and restore every one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from ..._languages.grammar import capitalised
from ..._text.kinds import UNK, Kind, is_reserved, kind_of
from ..resources.resources import Resources
from .base import Method, Options
from .blanks import ANY
from .capitals import lower_capitals, restore_capitals
from .coverage import coverage_target
from .parts import assemble
from .replacing.numerals import NumberRun, number_runs
from .replacing.reading import Reading
from .replacing.substitutes import UsedSubstitutes
from .restoring.draft import TRANSLATES, Draft
from .restoring.numerals import NumberChecker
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
    name = "zero"
    _passed_over = RestoreStatus.NOT_TRANSLATED

    def __init__(self, resources: Resources, options: Options | None = None) -> None:
        super().__init__(resources, options)
        self.parts = assemble(resources, self.options.without)
        self.substitutes, self.placer = self.parts.substitutes, self.parts.placer
        # A subword model spells rare words by itself.
        self.blanks = dict.fromkeys(() if self.target.subwords else resources.blanks)
        self._coverage_target = lru_cache(1 << 15)(
            lambda word: coverage_target(word, resources, self.blanks)
        )
        self._numbers = NumberChecker(resources)
        self.guided = self.parts.guided
        self.forbids_unk = bool(self.blanks or self.target.subwords)

    @property
    def symbols(self) -> Sequence[str]:
        return tuple(self.blanks)

    def readings(self, word: str) -> tuple[Reading, ...]:
        """No reading at all leaves the word to a subword model, where we know no better."""
        readings = self.parts.reader.read(word)
        if not self.source.subwords:
            return readings
        first = readings[0]
        if first.kind is not Kind.WORD or (first.like and first.translation == (word,)):
            return readings
        # Where the translation is a common word, the model finds it from the pieces as often.
        best = self.lexicon.forward.best(word) if first == Reading(word) else None
        return readings if best and best not in self.target.known else ()

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        return self.swaps_for(word, used)

    def swaps_for(self, word: str, used: UsedSubstitutes) -> list[Swap]:
        """One swap for a rare word, or one for each of its parts."""
        swaps = []
        for reading in self.readings(word):
            if reading.word in self.source.known:
                swaps.append(Swap(reading.word, reading.word, ReplaceStatus.SPLIT))
            else:
                best = reading.translation or [self.lexicon.forward.best(reading.word) or ""]
                swaps.append(self.substitute(reading, " ".join(best), used))
        return swaps or [self._leave(word)]

    def substitute(self, reading: Reading, translation: str, used: UsedSubstitutes) -> Swap:
        kind = reading.like or reading.kind
        candidates = self.substitutes.for_word(reading.word, translation, kind, used)
        if not candidates:
            return self._leave(reading.word)
        return Swap(
            reading.word,
            candidates[0][0],
            ReplaceStatus.SUBSTITUTED,
            reading.kind,
            candidates,
            reading.translation,
        )

    def _guard(self, word: str) -> list[Swap]:
        kind = kind_of(word, self.source.style.script)
        if kind not in (Kind.NUMBER, Kind.URL) or not self.parts.reader.copies:
            return []
        return [Swap(word, word, ReplaceStatus.GUARDED, kind, translation=(word,))]

    def _read_as(self, words: Sequence[str]) -> Sequence[str]:
        return words if self.options.keep_source else lower_capitals(words, self.resources)

    def _number_runs(self, words: Sequence[str], fixed: Sequence[FixedWords]) -> list[NumberRun]:
        if not self.parts.reader.copies:
            return []
        runs = number_runs(words, {k for unit in fixed for k in unit.words}, self.resources)
        if not self.options.keep_source:
            return runs
        known = self.source.known
        return [r for r in runs if not r.is_list and known.issuperset(words[k] for k in r.words)]

    def _swap_number(
        self, words: Sequence[str], run: NumberRun, used: UsedSubstitutes
    ) -> Sequence[Swap | str]:
        """The model reads a number whose words it knows. Any other gets one substitute."""
        text = " ".join(words).removeprefix(run.before).removesuffix(run.after)
        if self.source.known.issuperset(words) and not run.is_list:
            status = ReplaceStatus.GUARDED
            return [Swap(text, words[0], status, Kind.NUMBER, (), run.translation), *words[1:]]
        reading = Reading(text, Kind.NUMBER, run.translation)
        number = self.substitute(reading, " ".join(run.translation), used)
        return [*self._swap_rest(run.before, used), number, *self._swap_rest(run.after, used)]

    def _swap_rest(self, word: str, used: UsedSubstitutes) -> list[Swap]:
        if word in self.source.known:
            return [Swap(word, word, ReplaceStatus.SPLIT)]
        return self.swaps_for(word, used) if word else []

    def _placed(self, replacement: Replacement) -> list[int]:
        followed = (ReplaceStatus.SUBSTITUTED, ReplaceStatus.GUARDED)
        return [position for position, swap in replacement.swaps.items() if swap.status in followed]

    def hints(self, replacement: Replacement, insist: bool) -> Hints:
        """A stock model has no blanks, and keeps its own search."""
        once = super().hints(replacement, insist and self.parts.insists).once
        if not self.blanks:
            return Hints(once)
        words = replacement.words if self.parts.coverage else []
        always = TokenBonus(self.symbols, self.parts.blank_bonus)
        return Hints(once, always, [self._coverage_target(word) for word in words])

    def _place(self, draft: Draft) -> None:
        self._numbers.settle_known(draft)
        unsettled = [p for p in self._placed(draft.replacement) if p not in draft.outcomes]
        self.placer.place(draft, unsettled, self.parts.chooser.translate)
        self._numbers.clear_remains(draft)

    def _restore_rare(self, draft: Draft) -> None:
        self._fill_blanks(draft)
        draft.invented = self._numbers.invented(draft)
        self._note_unplaced(draft)
        draft.omitted += omitted(draft, self.lexicon)
        restore_capitals(draft)

    def _note_unplaced(self, draft: Draft) -> None:
        """Tell a word that the model dropped from one that is in the output all the same."""
        written = {form for words in draft.slots for w in words for form in (w, w.lower())}
        for position, swap in draft.replacement.swaps.items():
            if position in draft.outcomes or position in draft.missing:
                continue
            if swap.status is ReplaceStatus.SUBSTITUTED and not swap.translation:
                entries = self.lexicon.forward.translations(swap.word).items()
                if any(word in written and p >= TRANSLATES for word, p in entries):
                    draft.outcomes[position] = Outcome(RestoreStatus.TRANSLATED)

    def _fill_blanks(self, draft: Draft) -> None:
        """The `<unk>` of a model that has none is a blank with no ending."""
        for j in draft.open_slots():
            blank = draft.words[j]
            if blank != UNK and not (is_reserved(blank) and blank in self.blanks):
                continue
            word = self.parts.chooser.fill(draft, j)
            words = [] if word is None else [word]
            starts = j == 0 and blank in (UNK, ANY) and not self.target.style.lowercased
            if word and (starts or blank.startswith("<rare:A")):
                words = [capitalised(word)]
            position = draft.attended[j]
            if not (words or position in draft.followed or draft.is_fixed(position)):
                draft.omitted.append(position)
            draft.fill(j, words, position)
            self.placer.mend_article(draft, j)

    def _spell_out(self, draft: Draft) -> None:
        if self.blanks:
            self._fill_blanks(draft)
