"""Keep a repair from spoiling a sentence that has the term's word in another sense."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..._checks.faults import Fault, FaultKind, quoted
from ..._engines.engine import Engine
from ..._terms.term import Term
from ..._text.edits import masked
from ..choosing import is_improvement, rescore, rivals_of
from ..job import Candidate, Job, Proposal, Strategy
from ..substitution import Substitution
from .own_words import OwnWords

MAX_UNMARKED_LOSS = 1.0
"""A repair that loses more log probability than this for each token is marked for review.

Of t5-small's 220 repairs in the tuning halves of WMT25 and IATE, 2 did.
"""
MAX_LOSS = 2.0
"""One that loses more than this is undone. In a short sentence, a rare term alone may cost 1.8."""


class DoubtOtherSenses(Strategy):
    """With *account → Benutzerkonto*, *take into account* must not get the term.

    The sign of another sense is that the first translation has no trace of the model's own word
    for the term. But the model may also have used a synonym, so its scores decide. With an engine
    that has none, the repair stands and is marked. This strategy runs last, and proposes nothing.
    """

    name = "doubt other senses"

    def __init__(self, engine: Engine, own_words: OwnWords) -> None:
        self._engine = engine
        self._own_words = own_words

    def prepare(self, jobs: Sequence[Job]) -> None:
        for_scoring = []
        for job in jobs:
            repairs = [each for each in job.candidates if is_improvement(each, job.first)]
            terms = self._doubted_terms(job, repairs)
            if terms and self._engine.has_scores:
                unrepaired = _best_without(terms, job.first, repairs)
                for_scoring.append((job, terms, unrepaired, rivals_of(job, has_scores=True)))
            elif terms:
                _mark_repairs(job, terms)
        cases = [(job, [unrepaired, *rivals]) for job, _, unrepaired, rivals in for_scoring]
        rescore(cases, self._engine)
        for job, terms, unrepaired, rivals in for_scoring:
            loss = job.scores[unrepaired.text] - max(job.scores[rival.text] for rival in rivals)
            if loss > MAX_UNMARKED_LOSS:
                _mark_repairs(job, terms)
            if loss > MAX_LOSS:
                # The term is now only unclear, so a try wins only if it mends something else.
                for term in terms:
                    job.add_known_fault(_doubt(term))

    def propose(self, job: Job) -> list[Proposal]:
        return []

    def _doubted_terms(self, job: Job, repairs: Sequence[Candidate]) -> list[Term]:
        """Return the terms that a substitute brought in, where the model had no word for them."""
        first = job.first
        doubted = []
        for fault in first.faults:
            term = fault.span
            if not isinstance(term, Term) or not fault.certain or not term.inflects(term.target):
                continue
            if any(_has_substituted(repair, term) for repair in repairs):
                rest = masked(first.text, [each.output for each in first.placed])
                if not _has_substituted(first, term) and not self._own_words.places(term, rest):
                    doubted.append(term)
        return doubted


def _best_without(
    terms: Sequence[Term], first: Candidate, repairs: Sequence[Candidate]
) -> Candidate:
    """Return a translation that lacks only these terms, or else the first one.

    What the sentence's other repairs cost must not be laid to the doubted terms.
    """
    for repair in repairs:
        lacks_only_them = {fault.span for fault in repair.faults if fault.is_grave} == set(terms)
        if lacks_only_them and not any(_has_substituted(repair, term) for term in terms):
            return repair
    return first


def _has_substituted(candidate: Candidate, term: Term) -> bool:
    proposal = candidate.proposal
    return isinstance(proposal, Substitution) and term in proposal.substitutes


def _doubt(term: Term) -> Fault:
    message = f"{quoted(term.text)} may have another sense here than {quoted(term.target)}"
    return Fault(FaultKind.TERM, message, certain=False, span=term)


def _mark_repairs(job: Job, terms: Sequence[Term]) -> None:
    """Add a reason for review to every candidate after the first try."""
    doubts = [_doubt(term) for term in terms]

    def marked(candidate: Candidate) -> Candidate:
        variants = [marked(variant) for variant in candidate.variants]
        return replace(candidate, faults=[*candidate.faults, *doubts], variants=variants)

    for index in range(1, len(job.tries)):
        earlier = job.tries[index]
        job.tries[index] = replace(earlier, candidates=list(map(marked, earlier.candidates)))
