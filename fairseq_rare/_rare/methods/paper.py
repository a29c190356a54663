"""The methods of Li, Zhang and Zong (2016), which differ only in how they rank substitutes."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..resources.lexicon import Table
from ..resources.resources import Side
from .base import Method
from .replacing.substitutes import UsedSubstitutes
from .restoring.draft import Draft
from .swaps import Candidates, Outcome, ReplaceStatus, RestoreStatus, Swap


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

    def rank(self, source: Spot, target: Spot | None) -> Candidates:
        candidates = [
            Candidate(word, translation, cosine)
            for word, cosine in self.resources.nearest(source.word)
            if (translation := known_translation(word, self.lexicon.forward, self.target))
        ]
        scores = self._score(candidates, source, target)
        return sorted(zip((c.word for c in candidates), scores, strict=True), key=lambda c: -c[1])

    def why_no_candidate(self, word: str) -> ReplaceStatus:
        return (
            ReplaceStatus.RARE_TRANSLATION
            if self.resources.nearest(word)
            else ReplaceStatus.NO_VECTOR
        )

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        ranked = self.rank(Spot(word, sentence, position), None)
        if not ranked:
            return [self._leave(word, self.why_no_candidate(word))]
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


def known_translation(word: str, table: Table, side: Side) -> str | None:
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
