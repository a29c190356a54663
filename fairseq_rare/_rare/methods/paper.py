"""The methods of Li, Zhang and Zong (2016), which differ only in how they rank substitutes."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..._errors import RareError
from ..resources.lexicon import Table
from ..resources.resources import Side
from .base import Method
from .replacing.substitutes import UsedSubstitutes
from .restoring.draft import Draft
from .swaps import Candidates, Outcome, ReplaceStatus, RestoreStatus, Swap


@dataclass(frozen=True)
class Spot:
    """A word, with the sentence that it stands in and its position there."""

    word: str
    sentence: Sequence[str]
    position: int


@dataclass(frozen=True)
class Neighbour:
    """A known source word that could be the substitute of a rare one."""

    word: str
    translation: str
    """This is its best translation in the lexicon, which is a known word too."""
    cosine: float
    """This is the cosine between its vector and that of the rare word."""


class PaperMethod(Method):
    """A method that replaces (§3.1) and restores (§3.3) as the paper does.

    A subclass says which substitute is best by defining `score`. It may also say which words can
    be substitutes at all, by overriding `nearest`.
    """

    def nearest(self, source: Spot) -> Sequence[tuple[str, float]]:
        """Return the known source words to choose among, each with its cosine to the rare word.

        The paper takes the N words whose vectors are nearest. A word with no vector has none.
        """
        return self.resources.nearest(source.word)

    @abstractmethod
    def score(
        self, neighbours: Sequence[Neighbour], source: Spot, target: Spot | None
    ) -> Sequence[float]:
        """Return a score for each neighbour, of which the highest becomes the substitute (§3.2).

        `source` is the rare word. In training, `target` is the rare word that it is linked to.
        When translating there is no target sentence, and `target` is None.
        """

    def rank(self, source: Spot, target: Spot | None) -> Candidates:
        """Return the possible substitutes of a rare word with their scores, the best first."""
        neighbours = []
        for word, cosine in self.nearest(source):
            translation = known_translation(word, self.lexicon.forward, self.target)
            if translation and word in self.source.known:
                neighbours.append(Neighbour(word, translation, cosine))
        if not neighbours:
            return []

        scores = self.score(neighbours, source, target)
        if len(scores) != len(neighbours):
            raise RareError(
                f"{type(self).__name__}.score returned {len(scores)} scores for {len(neighbours)} "
                "neighbours; return one for each"
            )
        ranked = []
        for neighbour, score in zip(neighbours, scores, strict=True):
            if score is None or math.isnan(score):
                raise RareError(
                    f"{type(self).__name__}.score returned {score} for {neighbour.word!r}; "
                    "return a number for each neighbour"
                )
            ranked.append((neighbour.word, float(score)))
        return sorted(ranked, key=lambda candidate: -candidate[1])

    def why_no_candidate(self, word: str) -> ReplaceStatus:
        """Return the reason for which `rank` found no substitute for a rare word."""
        if self.resources.nearest(word):
            return ReplaceStatus.RARE_TRANSLATION
        return ReplaceStatus.NO_VECTOR

    def _swap(
        self, word: str, sentence: Sequence[str], position: int, used: UsedSubstitutes
    ) -> list[Swap]:
        ranked = self.rank(Spot(word, sentence, position), None)
        if not ranked:
            return [self._leave(word, self.why_no_candidate(word))]
        substitute, _ = ranked[0]
        return [Swap(word, substitute, ReplaceStatus.SUBSTITUTED, candidates=ranked)]

    def _restore_rare(self, draft: Draft) -> None:
        """Follow each output word's attention, and trust it if the lexicon agrees (§3.3)."""
        failures: dict[int, Outcome] = {}
        for slot in draft.open_slots():
            position = draft.attended[slot]
            swap = draft.replacement.swaps.get(position)
            if swap is None or not _is_restored_by_lexicon(swap):
                continue
            translation = self.lexicon.forward.best(swap.word)
            if not self.lexicon.holds(swap.substitute, draft.words[slot]):
                failures.setdefault(position, Outcome(RestoreStatus.NOT_IN_LEXICON, slot))
            elif translation is None:
                failures[position] = Outcome(RestoreStatus.NO_ENTRY, slot)
            else:
                draft.restore(position, slot, [translation])
        if self.options.lookup:
            self._look_up_unknown(draft)
        # A word that failed at one slot may have been restored at another.
        draft.outcomes = failures | draft.outcomes


def _is_restored_by_lexicon(swap: Swap) -> bool:
    """Tell a substituted rare word from one that was left, and from a term or a number."""
    return swap.status is ReplaceStatus.SUBSTITUTED and swap.translation is None


def known_translation(word: str, table: Table, side: Side) -> str | None:
    """Return the best translation of `word` in `table`, unless that is rare on its own `side`."""
    translation = table.best(word)
    if translation in side.known:
        return translation
    return None


class Simple(PaperMethod):
    """The substitute is the nearest source word."""

    name = "simple"

    def score(
        self, neighbours: Sequence[Neighbour], source: Spot, target: Spot | None
    ) -> Sequence[float]:
        return [neighbour.cosine for neighbour in neighbours]


class BiSim(PaperMethod):
    """The substitute has the highest mean of its source and its target similarity.

    When translating, the rare word's best translation in the lexicon serves as the target word.
    """

    name = "bi-sim"

    def score(
        self, neighbours: Sequence[Neighbour], source: Spot, target: Spot | None
    ) -> Sequence[float]:
        target_word = target.word if target else self.lexicon.forward.best(source.word)
        vectors = self.target.vectors
        if target_word is None or target_word not in vectors.words:
            return [neighbour.cosine for neighbour in neighbours]
        scores = []
        for neighbour in neighbours:
            target_cosine = vectors.cosine(target_word, neighbour.translation) or 0.0
            scores.append((neighbour.cosine + target_cosine) / 2)
        return scores


class BiLm(PaperMethod):
    """The substitute and its translation fit their contexts best, by the language models."""

    name = "bi-lm"
    stored = True

    def score(
        self, neighbours: Sequence[Neighbour], source: Spot, target: Spot | None
    ) -> Sequence[float]:
        scores = []
        for neighbour in neighbours:
            score = _fit_in_context(neighbour.word, source, self.source)
            if target:
                score += _fit_in_context(neighbour.translation, target, self.target)
            scores.append(score)
        return scores


def _fit_in_context(word: str, spot: Spot, side: Side) -> float:
    """Add the log probabilities of `word` after the left context and before the right one."""
    left = spot.sentence[: spot.position]
    right = spot.sentence[spot.position + 1 :]
    return side.lm.score(left, [word]) + side.reverse_lm.score(right[::-1], [word])
