"""The methods of Li, Zhang and Zong (2016), which differ only in how they rank substitutes."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .._resources.corpus import Pair
from .._resources.lexicon import Table
from .._resources.resources import Side
from .base import Method
from .replacing.substitutes import UsedSubstitutes
from .restoring.draft import Draft
from .swaps import Candidates, Outcome, ReplacedPair, ReplaceStatus, RestoreStatus, Swap


@dataclass(frozen=True)
class Spot:
    """A word in its sentence."""

    word: str
    sentence: Sequence[str]
    position: int


@dataclass(frozen=True)
class Candidate:
    word: str
    translation: str
    cosine: float


class PaperMethod(Method):
    @abstractmethod
    def _score(self, candidates: list[Candidate], source: Spot, target: Spot | None) -> list[float]:
        """§3.2. There is no `target` when translating."""

    def replace_pair(self, pair: Pair) -> ReplacedPair:
        """§3.1. Only one-to-one links and unaligned words are touched."""
        source_links = Counter(i for i, _ in pair.links)
        target_links = Counter(j for _, j in pair.links)
        source, target = list(pair.source), list(pair.target)
        source_statuses = _unreached(pair.source, source_links, self.source)
        target_statuses = _unreached(pair.target, target_links, self.target)
        for i, j in pair.links:
            if source_links[i] == target_links[j] == 1 and (
                i in source_statuses or j in target_statuses
            ):
                source[i], target[j], status = self._replace_link(pair, i, j)
                if i in source_statuses:
                    source_statuses[i] = status
                if j in target_statuses:
                    target_statuses[j] = status
        kept_source = _kept(source, source_statuses)
        kept_target = _kept(target, target_statuses)
        return ReplacedPair(
            Pair(
                [self.source.seen_as(source[i]) for i in kept_source],
                [self.target.seen_as(target[j]) for j in kept_target],
                [(kept_source[i], kept_target[j]) for i, j in pair.links],
            ),
            list(source_statuses.values()),
            list(target_statuses.values()),
        )

    def _replace_link(self, pair: Pair, i: int, j: int) -> tuple[str, str, ReplaceStatus]:
        """The three cases of a one-to-one link that has a rare end."""
        c, e = pair.source[i], pair.target[j]
        if c in self.source.known:
            translation = _known_translation(c, self.lexicon.forward, self.target)
            return (
                (c, translation, ReplaceStatus.KNOWN_RARE)
                if translation
                else (c, e, ReplaceStatus.RARE_TRANSLATION)
            )
        if e in self.target.known:
            translation = _known_translation(e, self.lexicon.backward, self.source)
            return (
                (translation, e, ReplaceStatus.RARE_KNOWN)
                if translation
                else (c, e, ReplaceStatus.RARE_TRANSLATION)
            )
        ranked = self._rank(Spot(c, pair.source, i), Spot(e, pair.target, j))
        if not ranked:
            return c, e, self._why_no_candidate(c)
        return ranked[0][0], self.lexicon.forward.best(ranked[0][0]) or e, ReplaceStatus.RARE_RARE

    def _rank(self, source: Spot, target: Spot | None) -> Candidates:
        candidates = [
            Candidate(word, translation, cosine)
            for word, cosine in self.resources.nearest(source.word)
            if (translation := _known_translation(word, self.lexicon.forward, self.target))
        ]
        scores = self._score(candidates, source, target)
        return sorted(zip((c.word for c in candidates), scores, strict=True), key=lambda c: -c[1])

    def _why_no_candidate(self, word: str) -> ReplaceStatus:
        return (
            ReplaceStatus.RARE_TRANSLATION
            if self.resources.nearest(word)
            else ReplaceStatus.NO_VECTOR
        )

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        ranked = self._rank(Spot(word, sentence, position), None)
        if not ranked:
            return [self._leave(word, self._why_no_candidate(word))]
        return [Swap(word, ranked[0][0], ReplaceStatus.SUBSTITUTED, candidates=ranked)]

    def _restore_rare(self, draft: Draft) -> None:
        """§3.3: follow each output word's attention, and trust it if the lexicon agrees."""
        refusals: dict[int, Outcome] = {}
        for j in draft.open_slots():
            position = draft.attended[j]
            swap = draft.replacement.swaps.get(position)
            if (
                swap is None
                or swap.status is not ReplaceStatus.SUBSTITUTED
                or swap.translation is not None
            ):
                continue
            translation = self.lexicon.forward.best(swap.word)
            if not self.lexicon.holds(swap.substitute, draft.words[j]):
                refusals.setdefault(position, Outcome(RestoreStatus.NOT_IN_LEXICON, j))
            elif translation is None:
                refusals[position] = Outcome(RestoreStatus.NO_ENTRY, j)
            else:
                draft.restore(position, j, [translation])
        if self.options.lookup:
            self._look_up_unknown(draft)
        draft.outcomes = refusals | draft.outcomes


def _unreached(words: Sequence[str], links: Counter[int], side: Side) -> dict[int, ReplaceStatus]:
    """The status of each rare word unless a one-to-one link reaches it."""
    return {
        i: ReplaceStatus.COMPLEX_LINK if links[i] else ReplaceStatus.REMOVED
        for i, word in enumerate(words)
        if word not in side.known
    }


def _kept(words: Sequence[str], statuses: dict[int, ReplaceStatus]) -> dict[int, int]:
    """The new position of each word that is not removed."""
    kept = (i for i in range(len(words)) if statuses.get(i) is not ReplaceStatus.REMOVED)
    return {old: new for new, old in enumerate(kept)}


def _known_translation(word: str, table: Table, side: Side) -> str | None:
    translation = table.best(word)
    return translation if translation in side.known else None


class Simple(PaperMethod):
    """The nearest source word."""

    name = "simple"

    def _score(self, candidates: list[Candidate], source: Spot, target: Spot | None) -> list[float]:
        return [candidate.cosine for candidate in candidates]


class BiSim(PaperMethod):
    """The mean of the two sides' similarities. When translating, the lexicon supplies e."""

    name = "bi-sim"

    def _score(self, candidates: list[Candidate], source: Spot, target: Spot | None) -> list[float]:
        e = target.word if target else self.lexicon.forward.best(source.word)
        vectors = self.target.vectors
        if e is None or e not in vectors.words:
            return [candidate.cosine for candidate in candidates]
        return [(c.cosine + (vectors.cosine(e, c.translation) or 0.0)) / 2 for c in candidates]


class BiLm(PaperMethod):
    """How well the substitute follows its left context and precedes its right, on each side."""

    name = "bi-lm"
    stored = True

    def _score(self, candidates: list[Candidate], source: Spot, target: Spot | None) -> list[float]:
        return [
            _fit(c.word, source, self.source)
            + (_fit(c.translation, target, self.target) if target else 0.0)
            for c in candidates
        ]


def _fit(word: str, spot: Spot, side: Side) -> float:
    left, right = spot.sentence[: spot.position], spot.sentence[spot.position + 1 :]
    return side.lm.score(left, [word]) + side.reverse_lm.score(right[::-1], [word])
