"""Fail a term whose translation is still there when the term is masked in the source."""

from __future__ import annotations

from collections.abc import Sequence

from .._checks.faults import Fault, FaultKind, quoted
from .._engines.engine import Engine
from .._terms.term import Term, places_of
from .._text.edits import masked
from .choosing import is_improvement
from .job import Candidate, Job, Proposal, Strategy
from .substitutes import neutral_substitutes, substitute_places
from .substitution import ModelProfile, Substitution
from .terms.own_words import OwnWords
from .terms.substitutes import NARROW_BEAM, TermSubstitute


class DoubtChanceMatches(Strategy):
    """With *folder → Ablage*, the *Ablage* of a translation may stand for the source's *tray*.

    The check cannot see that. So a sentence with a doubtful term is translated again with a code
    for the term, and if the term's translation is still there, the term has failed. This strategy
    proposes nothing itself: it leaves a fault for the later ones to mend.
    """

    name = "doubt chance matches"

    def __init__(self, engine: Engine, model: ModelProfile, own_words: OwnWords) -> None:
        self._engine = engine
        self._model = model
        self._own_words = own_words
        # Most terms pass, and for those the model's first choice is all that matters. An engine
        # with no scores has no beam either, and is not asked twice for the same word.
        self._first_choices = own_words
        if engine.has_scores:
            self._first_choices = OwnWords(engine, model.languages.target, beam=1)

    def prepare(self, jobs: Sequence[Job]) -> None:
        candidates = [_best_of_first_try(job) for job in jobs]
        self._own_words.look_up(term for each in candidates for term in each.faulty_terms)
        self._first_choices.look_up(term for each in candidates for term in _passed_terms(each))
        asked = []
        for job, candidate in zip(jobs, candidates, strict=True):
            self._confirm_unsure_terms(job, candidate)
            if doubted := self._doubted_terms(candidate):
                asked.append((job, candidate, self._with_codes(job, candidate, doubted)))
        if not asked:
            return
        beams = self._engine.translate([coded.request for _, _, coded in asked if coded.request])
        for (job, candidate, coded), beam in zip(asked, beams, strict=True):
            for term in self._doubted_terms(candidate):
                self._judge(job, term, candidate, coded.substitutes[term], beam[0].text)

    def propose(self, job: Job) -> list[Proposal]:
        return []

    def _confirm_unsure_terms(self, job: Job, candidate: Candidate) -> None:
        """Fail a match that may be part of another word, if the model took it for the term."""
        rest = masked(candidate.text, [each.output for each in candidate.placed])
        for fault in candidate.faults:
            term = fault.span
            if isinstance(term, Term) and not term.strict and self._own_words.places(term, rest):
                message = f"{quoted(term.text)} is not translated as {quoted(term.target)}"
                job.add_known_fault(Fault(FaultKind.TERM, message, span=term))

    def _doubted_terms(self, candidate: Candidate) -> list[Term]:
        """Return the terms that passed, though the output has the model's other word for them."""
        rest = masked(candidate.text, [each.output for each in candidate.placed])
        doubted = []
        for term in _passed_terms(candidate):
            if not self._first_choices.agrees_with(term) and self._first_choices.places(term, rest):
                doubted.append(term)
        return doubted

    def _with_codes(self, job: Job, candidate: Candidate, terms: Sequence[Term]) -> Substitution:
        first = candidate.proposal
        assert isinstance(first, Substitution)
        substitutes = dict(first.term_substitutes)
        taken = first.text
        for term in terms:
            substitutes[term] = TermSubstitute(neutral_substitutes(taken)[0])
            taken += " " + substitutes[term].text
        others = first.copy_substitutes
        return Substitution(self._model, job, first.sentence, others, substitutes, NARROW_BEAM)

    def _judge(
        self, job: Job, term: Term, candidate: Candidate, code: str, coded_output: str
    ) -> None:
        if not substitute_places(code, coded_output):
            return  # The engine did not carry the code, so its answer shows nothing.
        if self._count(term, coded_output) >= self._count(term, candidate.text):
            message = f"{quoted(term.target)} translates another word than {quoted(term.text)}"
            job.add_known_fault(Fault(FaultKind.TERM, message, span=term))

    def _count(self, term: Term, output: str) -> int:
        """Count the places where an output has any of the term's translations."""
        starts = set()
        for target in term.targets:
            for place in places_of(term, target, output, self._model.languages.target):
                starts.add(place.start)
        return len(starts)


def _best_of_first_try(job: Job) -> Candidate:
    last = job.tries[0].candidates[-1]
    return last if last.passes and is_improvement(last, job.first) else job.first


def _passed_terms(candidate: Candidate) -> list[Term]:
    """Return the terms that passed in the model's own words, and so may have passed by chance."""
    proposal = candidate.proposal
    assert isinstance(proposal, Substitution)
    passed = []
    for each in candidate.placed:
        term = each.span
        if not isinstance(term, Term) or term in proposal.substitutes:
            continue
        is_copied = term.text.lower() in map(str.lower, term.targets)
        if not is_copied and term not in candidate.faulty_terms:
            passed.append(term)
    return passed
