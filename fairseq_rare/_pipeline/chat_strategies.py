"""The strategies for a chat model: as it is, ask again, substitute.

It inflects terms by itself, so we write one only when it has refused the term in every other way.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .._checks.check import check
from .._checks.faults import Fault, FaultKind, quoted
from .._checks.locating import locate_spans
from .._checks.surplus import surplus_faults
from .._engines.engine import Hypothesis, Rejection, Request
from .._memory.pairs import MemoryPair, tokens_of
from .._terms.term import Term
from .._text.edits import MASK, masked
from .._text.kinds import Kind
from .._text.sentences import full_stops
from .._text.spans import Span
from .choosing import is_open
from .job import Candidate, Job, Proposal, Strategy
from .segments import Segment, offsets_inside, sentences_between
from .strategies import failures_of
from .substitutes import choose_substitutes, neutral_substitutes
from .substitution import ModelProfile, Substitution
from .terms.substitutes import TermSubstitute

MAX_EXAMPLES = 3
"""This many of a memory's pairs are shown for each sentence."""
MAX_EXAMPLES_IN_PARAGRAPH = 8
MIN_SIMILARITY = 0.3
"""A pair that has fewer of a sentence's tokens in place would only distract."""


@dataclass(frozen=True)
class Objection(Fault):
    """A reason to ask again that is not reported, since another fault says the same in the end."""


@dataclass(frozen=True)
class Cutoff(Fault):
    """The reply ran out of tokens."""


class ChatProposal(Substitution):
    """A paragraph with all that is known of it, and perhaps with substitutes."""

    request: Request

    def __init__(
        self,
        model: ModelProfile,
        job: Job,
        substitutes: Mapping[Span, str],
        term_substitutes: Mapping[Term, TermSubstitute],
        rejected: Sequence[Rejection] = (),
    ) -> None:
        super().__init__(model, job, job.sentence, substitutes, term_substitutes)
        self._job = job
        # Where the model has read a term's own translation, the form that it writes stays.
        self.term_substitutes = {
            term: each for term, each in term_substitutes.items() if not each.is_target
        }

        terms = []
        copies = []
        for span in job.sentence.spans:
            if span in substitutes or span in self.term_substitutes:
                copies.append(self.substitutes[span])
            elif isinstance(span, Term) and span in term_substitutes:
                terms.append(replace(span, text=span.target, lemma=""))
            elif isinstance(span, Term):
                terms.append(span)
            elif span.is_protected and span.strict:
                copies.append(span.text)
        if _has_repeated_the_lists(job):
            terms, copies = [], []
        self.request = Request(
            self.text,
            terms=terms,
            rejected=rejected,
            copies=[text for text in copies if text],
            examples=_nearest_pairs(job),
            notes=job.segment.notes,
        )

    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[Candidate]:
        for hypothesis in beam:
            faults = list(hypothesis.faults)
            if hypothesis.cut:
                faults.append(Cutoff(FaultKind.INCOMPLETE, "the reply was cut off"))
            text = hypothesis.text
            lines = len(text.splitlines())
            if "\n" not in self.text:
                text = " ".join(line.strip() for line in text.splitlines())
            # The loop would split a sentence that was cut, where this model can be asked again.
            hypothesis = Hypothesis(text)
            if not text:
                yield Candidate(
                    proposal=self, hypothesis=hypothesis, text="", score=0.0, faults=faults
                )
                continue
            candidate = self._restore_one(hypothesis)
            faults += self._stricter_faults(candidate, lines)
            faults += self._unseen_terms(candidate)
            yield replace(candidate, faults=[*candidate.faults, *faults])

    def _unseen_terms(self, candidate: Candidate) -> Iterator[Fault]:
        for term in self.term_substitutes:
            if term.inflects(term.target) and candidate.has_written(term):
                message = f"{quoted(term.target)} took a substitute's place; check the grammar"
                yield Fault(FaultKind.TERM, message, certain=False, span=term)

    def _stricter_faults(self, candidate: Candidate, lines: int) -> Iterator[Fault]:
        """Yield what the check lets pass in a person's work, and what only the file knows."""
        assert self._job.original
        checked = check(self._job.original, candidate.text, candidate.written)
        accounted = {each.span for each in checked.placed}
        accounted.update(fault.span for fault in checked.faults if fault.span)
        for span in self.sentence.spans:
            if span.kind is Kind.TAG and span not in accounted:
                yield Fault(FaultKind.TAG, f"{quoted(span.text)} was changed", span=span)

        if _is_too_short(checked.faults) and (self.request.terms or self.request.copies):
            yield Objection(
                FaultKind.INCOMPLETE, "the reply has little more than the prompt's lists"
            )
            # So that a whole translation is better even if it misses a term.
            for term in self.request.terms:
                if any(each.span == term for each in checked.placed):
                    message = f"{quoted(term.target)} stands in no whole translation"
                    yield Objection(FaultKind.TERM, message, span=term)

        comparison = locate_spans(self._job.original, candidate.text, candidate.written)
        doubts = list(surplus_faults(comparison, lines))
        yield from doubts
        for fault in (*checked.faults, *doubts):
            if fault.kind is FaultKind.COMMENTARY and not fault.certain:
                yield Objection(fault.kind, fault.message)

        segment = self._job.segment
        limit = segment.notes.max_length
        tags = [each.output for each in checked.placed if each.span.kind is Kind.TAG]
        length = len(masked(candidate.text, tags).replace(MASK, ""))
        if limit is not None and length > limit and len(segment.sentences) == 1:
            message = f"the translation has {length} characters, and may have {limit} at most"
            yield Objection(FaultKind.FORMAT, message)


class FirstAsk(Strategy):
    name = "as it is"

    def __init__(self, model: ModelProfile) -> None:
        self._model = model

    def propose(self, job: Job) -> list[Proposal]:
        return [ChatProposal(self._model, job, {}, {})]


class AskAgain(Strategy):
    """Show the model its earlier translations, each with its faults."""

    name = "ask again"

    def __init__(self, model: ModelProfile) -> None:
        self._model = model

    def propose(self, job: Job) -> list[Proposal]:
        if not is_open(job) or _has_repeated_the_lists(job):
            return []
        rejected = [Rejection(each.text, each.faults) for each in job.candidates]
        # A model that has been told a fault and has kept it will keep it once more.
        if len(rejected) > 1 and _reasons(rejected[-1]) == _reasons(rejected[-2]):
            return []
        return [ChatProposal(self._model, job, {}, {}, rejected)]


class AskWithSubstitutes(Strategy):
    """Start afresh, with a substitute for each span that has failed.

    A term gets its own translation first, and then a code.
    Tags have none, since tag projection places them.
    """

    name = "substitute"

    def __init__(self, model: ModelProfile) -> None:
        self._model = model

    def propose(self, job: Job) -> list[Proposal]:
        grave = [fault for fault in job.first.faults if fault.is_grave]
        has_only_objections = all(isinstance(fault, Objection) for fault in grave)
        has_repeated_lists = _has_repeated_the_lists(job)
        is_pointless = has_only_objections or _always_loses_tags(job)
        if not is_open(job) or (is_pointless and not has_repeated_lists):
            return []
        term_failures = {}
        other_failures = {}
        for span, count in failures_of(job).items():
            if isinstance(span, Term):
                term_failures[span] = count
            elif span.text not in job.segment.kept_tags:
                other_failures[span] = count
        substitutes = choose_substitutes(job.sentence, other_failures)
        taken = " ".join([job.sentence.text, job.first.text, *substitutes.values()])
        proposal = ChatProposal(self._model, job, substitutes, _for_terms(term_failures, taken))
        is_new = not any(each.proposal.text == proposal.text for each in job.tries)
        is_first_without_lists = len(job.tries) == 1 and has_repeated_lists
        return [proposal] if is_new or is_first_without_lists else []


def _has_repeated_the_lists(job: Job) -> bool:
    """Tell whether the first reply may be only the terms or placeholders that its prompt listed.

    A small model does that, and does it again for as long as it is shown the lists.
    """
    if not job.tries or not _is_too_short(job.first.faults):
        return False
    request = job.first.proposal.request
    is_cut = any(isinstance(fault, Cutoff) for fault in job.first.faults)
    return request is not None and bool(request.terms or request.copies) and not is_cut


def _is_too_short(faults: Sequence[Fault]) -> bool:
    return any(fault.kind is FaultKind.INCOMPLETE for fault in faults)


def _for_terms(failures: Mapping[Term, int], taken: str) -> dict[Term, TermSubstitute]:
    """`failures` counts the substitutes that each term has lost. No code may be in `taken`."""
    chosen = {}
    for term in sorted(failures, key=lambda term: term.start):
        is_in_source_already = term.target.lower() == (term.lemma or term.text).lower()
        if failures[term] == 0 and not is_in_source_already:
            chosen[term] = TermSubstitute(term.target, is_target=True)
        else:
            chosen[term] = TermSubstitute(neutral_substitutes(taken)[0])
            taken += f" {chosen[term].text}"
    return chosen


def is_about_kept_tag(fault: Fault, segment: Segment) -> bool:
    """Tell whether a fault is one that tag projection would not have made."""
    if fault.span is not None:
        return fault.span.text in segment.kept_tags
    return fault.kind is FaultKind.TAG and bool(segment.kept_tags)


def _always_loses_tags(job: Job) -> bool:
    """Tell whether the paragraph will be translated anew without its tags, whatever we try here."""
    for candidate in job.candidates:
        if not any(is_about_kept_tag(fault, job.segment) for fault in candidate.faults):
            return False
    return True


def _reasons(rejection: Rejection) -> set[str]:
    return {fault.message for fault in rejection.faults if fault.is_grave}


def _nearest_pairs(job: Job) -> list[MemoryPair]:
    """Return the memory's pairs that are most like the paragraph's sentences, the likest first."""
    memory, paragraph = job.segment.memory, job.sentence
    if not memory:
        return []
    stops = full_stops(paragraph.text, offsets_inside(paragraph.spans), inside_words=True)
    matches = []
    for sentence in sentences_between([0, *stops, len(paragraph.text)], paragraph.text, []):
        matches += memory.fuzzy_matches(tokens_of(sentence.text), MAX_EXAMPLES)
    pairs: dict[MemoryPair, None] = {}
    for match in sorted(matches, key=lambda match: -match.similarity):
        if match.similarity >= MIN_SIMILARITY:
            pair = match.pair
            pairs[MemoryPair(pair.source, pair.translation)] = None
    return list(pairs)[:MAX_EXAMPLES_IN_PARAGRAPH]
