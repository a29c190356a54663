"""A sentence on its way through the loop, and what a strategy contributes to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from .._checks.check import check
from .._checks.comparison import Original
from .._checks.faults import Fault, FaultKind, quoted
from .._engines.engine import Hypothesis, Rejection, Request
from .._terms.term import Term
from .._text.edits import Placed
from .record import Record
from .segments import Segment, Sentence


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A hypothesis with the real words put back in place of their substitutes."""

    proposal: Proposal
    hypothesis: Hypothesis
    text: str
    score: float
    """The hypothesis's score, less what restoring cost."""
    written: Sequence[Placed] = ()
    """The spans that we wrote into the text."""
    placed: Sequence[Placed] = ()
    """Those and the spans that the check found in it."""
    faults: Sequence[Fault] = ()
    penalty: float = 0.0
    """What is taken off its log probability when the model chooses among candidates."""
    is_tentative: bool = False
    """Whether another try may well be better, even if this one passes the check."""
    variants: Sequence[Candidate] = ()
    """The same text with its terms in other forms, for the model's score to choose among."""

    @property
    def passes(self) -> bool:
        """Tell whether it has no grave fault. Something in it may still be unclear."""
        return not any(fault.is_grave for fault in self.faults)

    @property
    def faulty_terms(self) -> list[Term]:
        """Return the terms that are wrong or unclear in it."""
        return [fault.span for fault in self.faults if isinstance(fault.span, Term)]

    def has_written(self, span: object) -> bool:
        return any(each.span == span for each in self.written)


class Proposal(ABC):
    """One thing to try for a sentence: a request, and the way back from the engine's answer."""

    text: str
    """The sentence as the engine reads it."""
    request: Request | None
    """It is None if the proposal only edits an earlier candidate."""
    ranks_its_own_beam = False
    """Whether the order of `restore` is final. Otherwise what passes the check comes first."""

    @abstractmethod
    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[Candidate]:
        """Yield unchecked candidates, the likeliest first. The loop stops when `count` pass."""

    @abstractmethod
    def record(self, candidate: Candidate) -> Record:
        """Return the keys of a record that tell what became of the sentence's words."""

    def links(self, candidate: Candidate) -> list[tuple[range, range]]:
        """Return ranges of the sentence, each with the range of the text that translates it."""
        return [(each.span.place, each.output) for each in candidate.placed]


@dataclass(frozen=True)
class Try:
    """What came of one proposal."""

    strategy: str
    candidates: Sequence[Candidate]
    """They are checked, and in the proposal's order, as far down the beam as was needed."""
    beam: Sequence[Hypothesis] = ()
    """The engine's whole answer."""
    final_score: float | None = None
    """Its best score against the real source, less its penalty, if scores had to decide."""

    @property
    def proposal(self) -> Proposal:
        return self.candidates[0].proposal


@dataclass
class Job:
    """One sentence, with the tries that it has had."""

    segment: Segment
    sentence: Sentence
    original: Original | None
    """What its translations are checked against. With None, they are taken as they come."""
    tries: list[Try] = field(default_factory=list)
    known_faults: list[Fault] = field(default_factory=list)
    """Faults that the check cannot see. Each holds until we write its span ourselves."""
    answers: dict[str, list[Hypothesis]] = field(default_factory=dict)
    """What the engine has said to a text that need not be asked again."""
    held_back: list[Proposal] = field(default_factory=list)
    """Proposals that wait for a try's result, which may make them needless."""
    scores: dict[str, float] = field(default_factory=dict)
    """The model's score for each translation that has been scored against the real source."""

    @property
    def first(self) -> Candidate:
        """Return the engine's own best translation, on which any other must improve."""
        return self.tries[0].candidates[0]

    @property
    def candidates(self) -> Iterator[Candidate]:
        for each in self.tries:
            yield from each.candidates

    def request(self, text: str, beam: int | None = None) -> Request:
        """Return a request for `text`, with the sentence's terms and its rejected tries."""
        terms = [span for span in self.sentence.spans if isinstance(span, Term)]
        rejected = []
        for each in self.tries:
            candidate = each.candidates[0]
            if not candidate.passes:
                rejected.append(Rejection(candidate.text, candidate.faults))
        return Request(text, beam, terms, rejected)

    def checked(self, candidate: Candidate) -> Candidate:
        """Return a restored candidate with the places of its spans, and with all its faults."""
        faults = list(candidate.faults)
        if candidate.hypothesis.cut:
            message = f"the translation of {quoted(self.sentence.text)} was cut at the length cap"
            faults.append(Fault(FaultKind.INCOMPLETE, message))
        if self.original is None:
            return replace(candidate, placed=candidate.written, faults=faults)
        found = check(self.original, candidate.text, candidate.written)
        faults += found.faults
        return self._with_known_faults(replace(candidate, placed=found.placed, faults=faults))

    def add_known_fault(self, fault: Fault) -> None:
        """Hold a fault against the candidates so far, and against those to come."""
        self.known_faults.append(fault)
        for index, each in enumerate(self.tries):
            candidates = [self._with_known_faults(candidate) for candidate in each.candidates]
            self.tries[index] = replace(each, candidates=candidates)

    def _with_known_faults(self, candidate: Candidate) -> Candidate:
        for known in self.known_faults:
            if not candidate.has_written(known.span):
                faults = [fault for fault in candidate.faults if fault.span != known.span]
                placed = [each for each in candidate.placed if each.span != known.span]
                candidate = replace(candidate, faults=[*faults, known], placed=placed)
        return candidate


class Strategy(ABC):
    """One way to get a sentence translated, or a faulty translation repaired."""

    name: str
    """What a record calls its tries."""

    def prepare(self, jobs: Sequence[Job]) -> None:  # noqa: B027
        """Ask the engine, in one batch, whatever must be known before `propose` is called."""

    @abstractmethod
    def propose(self, job: Job) -> list[Proposal]:
        """Return what to try next for a sentence, which is nothing if the strategy cannot help."""
