"""Replace every rare word, on both sides, and restore every one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from .._errors import UsageError
from .._resources.corpus import Link, Pair
from .._resources.lexicon import linked_run
from .._resources.resources import Resources
from .._text.grammar import article_for, capitalised
from .._text.kinds import UNK, Kind, is_reserved, kind_of
from .base import Method, Options
from .blanks import ANY, blank_for
from .coverage import coverage_target
from .replacing.reading import Reader, Reading
from .replacing.substitutes import UsedSubstitutes
from .restoring.choice import Chooser
from .restoring.draft import Draft
from .swaps import CoverageTarget, ReplacedPair, Replacement, ReplaceStatus, RestoreStatus, Swap

PARTS = (
    "ngrams",
    "pool",
    "phrases",
    "distinct",
    "matching",
    "copying",
    "splitting",
    "context",
    "guidance",
    "blanks",
    "nudging",
    "coverage",
)
"""What `--rare-without` can switch off."""
KEEP_TRAINING_TEXT = frozenset({"matching", "context", "guidance", "nudging", "coverage"})
"""The parts that have no say in how a training pair is replaced."""

_SUPPORT = 0.3
_BLANK_BONUS = 1.0
_FORBIDDEN = 100.0


def parse_parts(text: str) -> frozenset[str]:
    parts = frozenset(text.replace(",", " ").split())
    if not parts <= set(PARTS):
        raise UsageError(f"--rare-without takes some of {','.join(PARTS)}, not {text!r}")
    return parts


class Zero(Method):
    name = "zero"

    def __init__(self, resources: Resources, options: Options | None = None) -> None:
        super().__init__(resources, options)
        self._without = self.options.without
        self._reader = Reader(resources, self._without)
        self._chooser = Chooser(resources, self._without)
        # A subword model spells rare words by itself.
        self._blanks = dict.fromkeys(() if self.target.subwords else resources.blanks)
        self._coverage_target = lru_cache(1 << 15)(
            lambda word: coverage_target(word, resources, self._blanks)
        )
        self.guided = "guidance" not in self._without
        self.forbids_unk = bool(self._blanks or self.target.subwords)

    @property
    def symbols(self) -> Sequence[str]:
        return tuple(self._blanks)

    def replace_pair(self, pair: Pair) -> ReplacedPair:
        used = UsedSubstitutes(pair.source, (), self.resources)
        source = [[word] for word in pair.source]
        target: list[str | None] = list(pair.target)
        source_statuses, target_statuses = [], []
        claimed: set[int] = set()
        for i, word in enumerate(pair.source):
            if word in self.source.known:
                continue
            readings = self._readings(word)
            if len(readings) != 1 or readings[0].word in self.source.known:
                swaps = self._swap(word, pair.source, i, used)
                if (
                    all(swap.status is not ReplaceStatus.SUBSTITUTED for swap in swaps)
                    or len(swaps) > 1
                ):
                    source[i] = [swap.substitute for swap in swaps]
                    source_statuses.append(swaps[0].status)
                    continue
            run = [j for j in self._run(pair, i, claimed) if j not in claimed]
            swap = self._substitute(readings[0], " ".join(pair.target[j] for j in run), used)
            source[i] = [swap.substitute]
            source_statuses.append(swap.status)
            if run and swap.status is ReplaceStatus.SUBSTITUTED:
                claimed.update(run)
                self._write_translation(swap, run, target)
        for j, word in enumerate(pair.target):
            if word in self.target.known:
                continue
            if j in claimed:
                target_statuses.append(ReplaceStatus.SUBSTITUTED)
            elif self._blanks:
                target[j] = blank_for(word, self._blanks)
                target_statuses.append(ReplaceStatus.BLANK)
            else:
                target[j] = self.target.seen_as(word)
                target_statuses.append(ReplaceStatus.LEFT)
        return ReplacedPair(
            self._join(source, target, pair.links), source_statuses, target_statuses
        )

    def _write_translation(self, swap: Swap, run: list[int], target: list[str | None]) -> None:
        """Put the substitute's translation in place of `run`, as good English would have it."""
        start, word = run[0], self.substitutes.translation(swap.substitute)
        if swap.kind is Kind.WORD and (target[start] or "").istitle():
            word = capitalised(word) if capitalised(word) in self.target.known else word
        for j in run:
            target[j] = word if j == start else None
        if start and (before := target[start - 1]):
            article = article_for(before, word, start == 1, self.target.style)
            target[start - 1] = article if {article, before} <= self.target.known else before

    def _run(self, pair: Pair, i: int, claimed: set[int]) -> Sequence[int]:
        """The target words that source word `i` stands for. A copy outweighs any link."""
        copies = [j for j, w in enumerate(pair.target) if w == pair.source[i] and j not in claimed]
        if copies:
            return [next((j for j in copies if (i, j) in pair.links), copies[0])]
        run = linked_run(pair, i, self.lexicon.forward, self.lexicon.backward)
        return () if len(run) > 1 and "phrases" in self._without else run

    def _join(self, source: list[list[str]], target: list[str | None], links: list[Link]) -> Pair:
        """Close the gaps, and move each link to the part of a compound that it belongs to."""
        kept = {old: new for new, old in enumerate(j for j, word in enumerate(target) if word)}
        words = [word for word in target if word]
        starts = [0]
        for parts in source:
            starts.append(starts[-1] + len(parts))
        moved = []
        for i, j in links:
            if j in kept:
                parts = source[i]
                shares = [self.lexicon.forward.probability(p, words[kept[j]]) for p in parts]
                moved += [
                    (starts[i] + k, kept[j]) for k, s in enumerate(shares) if s == max(shares)
                ]
        return Pair([word for parts in source for word in parts], words, moved)

    def _readings(self, word: str) -> tuple[Reading, ...]:
        """No reading at all leaves the word to a subword model, where we know no better."""
        readings = self._reader.read(word)
        if not self.source.subwords:
            return readings
        first = readings[0]
        if first.kind is not Kind.WORD:
            return readings
        # Where the translation is a common word, the model finds it from the pieces as often.
        best = self.lexicon.forward.best(word) if first == Reading(word) else None
        return readings if best and best not in self.target.known else ()

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        swaps = []
        for reading in self._readings(word):
            if reading.word in self.source.known:
                swaps.append(Swap(reading.word, reading.word, ReplaceStatus.SPLIT))
            else:
                best = reading.translation or [self.lexicon.forward.best(reading.word) or ""]
                swaps.append(self._substitute(reading, " ".join(best), used))
        return swaps or [self._leave(word)]

    def _substitute(self, reading: Reading, translation: str, used: UsedSubstitutes) -> Swap:
        candidates = self.substitutes.for_word(reading.word, translation, reading.kind, used)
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
        if kind not in (Kind.NUMBER, Kind.URL) or "copying" in self._without:
            return []
        return [
            Swap(
                word,
                word,
                ReplaceStatus.GUARDED,
                kind,
                translation=self._reader.read(word)[0].translation,
            )
        ]

    def _placed(self, replacement: Replacement) -> list[int]:
        followed = (ReplaceStatus.SUBSTITUTED, ReplaceStatus.GUARDED)
        return [position for position, swap in replacement.swaps.items() if swap.status in followed]

    def wishes(self, replacement: Replacement) -> list[tuple[list[str], float]]:
        return [] if "nudging" in self._without else super().wishes(replacement)

    @property
    def standing_wish(self) -> tuple[Sequence[str], float]:
        if "blanks" in self._without:  # a model that has them must not write them
            return self.symbols, -_FORBIDDEN
        return (() if "nudging" in self._without else self.symbols), _BLANK_BONUS

    def coverage_targets(self, replacement: Replacement) -> list[CoverageTarget]:
        """Only for a model with blanks. A stock model keeps its own search."""
        if "coverage" in self._without or not self._blanks:
            return []
        return [self._coverage_target(word) for word in replacement.words]

    def _restore(self, draft: Draft) -> RestoreStatus:
        positions = self._placed(draft.replacement)
        if "matching" in self._without:
            for j, position in enumerate(draft.attended):
                if position in positions and draft.lexical[j, position] > 0.1:
                    self.placer.write(
                        draft, position, j, self._chooser.translate(draft, position, j)
                    )
        else:
            self.placer.place(draft, positions, self._chooser.translate)
        self._restore_rare(draft)
        return RestoreStatus.NOT_TRANSLATED

    def _restore_rare(self, draft: Draft) -> None:
        """Fill the blanks. The `<unk>` of a model that has none is a blank with no ending."""
        for j in draft.open_slots():
            blank = draft.words[j]
            if blank != UNK and not (is_reserved(blank) and blank in self._blanks):
                continue
            word, support = self._chooser.fill(draft, j)
            draft.score += _SUPPORT * support
            words = [] if word is None else [word]
            starts = j == 0 and blank in (UNK, ANY) and not self.target.style.lowercased
            if word and (starts or blank.startswith("<rare:A")):
                words = [capitalised(word)]
            draft.fill(j, words, draft.attended[j])
            self.placer.mend_article(draft, j)

    def _spell_out(self, draft: Draft) -> None:
        if self._blanks:
            self._restore_rare(draft)
