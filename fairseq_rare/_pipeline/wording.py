"""What the pipeline asks of a rewriter: wordings of a sentence, each of which restores itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from .._engines.engine import Hypothesis
from .._rare.formats.records import Record
from .._rare.methods.swaps import Hints
from .._terms.glossary import Glossary
from .._text.edits import Placed
from .segments import Segment, Sentence

_Restored = TypeVar("_Restored")


@dataclass(frozen=True)
class Candidate:
    """A hypothesis with the real words put back. It holds every span, if need be by force."""

    wording: Wording
    hypothesis: Hypothesis
    text: str
    placed: Sequence[Placed]
    faults: int
    """How many things had to be forced or are still wrong. With none, it has passed the check."""
    review: Sequence[str]
    score: float
    """Never above the hypothesis's own."""
    penalty: float = field(default=0.0, kw_only=True)
    """What is taken off its log probability when the model chooses among the finalists."""


class Wording(ABC):
    """A sentence as the model is to read it."""

    text: str
    hints: Hints = Hints()

    @abstractmethod
    def restore(self, hypothesis: Hypothesis) -> Candidate: ...

    def restore_best(self, beam: Sequence[Hypothesis], count: int) -> list[Candidate]:
        return best_of(beam, count, self.restore, lambda candidate: candidate.score)

    @abstractmethod
    def record(self, candidate: Candidate) -> Record:
        """The keys that tell the story of one sentence."""

    def links(self, candidate: Candidate) -> list[tuple[range, range]]:
        """Ranges of the sentence, each with the range of `candidate.text` that translates it."""
        return [(range(p.span.start, p.span.end), p.output) for p in candidate.placed]


class Rewriter(ABC):
    """Knows what a model cannot translate, and what may stand in for it."""

    name: str
    """What a record gives as its `method`."""
    restores = True
    """If not, the model's own output is wanted, and nothing is tried again."""

    @abstractmethod
    def parse(self, text: str, glossary: Glossary | None) -> Segment: ...

    def prepare(self, sentences: Sequence[Sentence]) -> None:  # noqa: B027
        """A chance to ask the engine about many sentences at once, before the first try."""

    def annotate(self, sentence: Sentence) -> Sentence:
        """The sentence with any further spans that this model needs."""
        return sentence

    @abstractmethod
    def wordings(self, sentence: Sentence, tries: Sequence[Sequence[Candidate]]) -> list[Wording]:
        """The wordings to try next; none to give up.

        `tries` has a row for each earlier call, with the best candidate of each of its wordings.
        The first call must give at least one.
        """

    def is_done(self, tries: Sequence[Sequence[Candidate]]) -> bool:
        """Whether one of the candidates has passed the check."""
        return any(not candidate.faults for row in tries for candidate in row)

    def finalists(self, tries: Sequence[Sequence[Candidate]]) -> list[Candidate]:
        """What the model's score chooses among. An engine that has no scores takes the first."""
        return passed_or_least_faulty([candidate for row in tries for candidate in row])


def best_of(
    beam: Sequence[Hypothesis],
    count: int,
    restore: Callable[[Hypothesis], _Restored],
    score: Callable[[_Restored], float],
) -> list[_Restored]:
    """Restoring can only lower a score, so most of the beam need not be restored."""
    best: list[_Restored] = []
    for hypothesis in beam:
        if len(best) == count and score(best[-1]) >= hypothesis.score:
            break
        best = sorted([*best, restore(hypothesis)], key=score, reverse=True)[:count]
    return best


def passed_or_least_faulty(candidates: Sequence[Candidate]) -> list[Candidate]:
    passed = [candidate for candidate in candidates if not candidate.faults]
    return passed or [min(candidates, key=lambda candidate: candidate.faults)]
