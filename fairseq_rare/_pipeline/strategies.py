"""The strategies for a model that has no prepared folder, and the pipelines that run them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from .._checks.copies import counts_a_noun
from .._checks.faults import WHOLE_TEXT_KINDS, Fault, FaultKind
from .._engines.engine import Engine, Hypothesis
from .._languages.pair import Languages
from .._numbers import NumberSpan
from .._terms.term import Term
from .._text.kinds import UNK, Kind
from .._text.spans import Span, with_spans
from .alphabet import SourceAlphabet, WordList
from .chance_matches import DoubtChanceMatches
from .choosing import is_open
from .in_place import ReplaceInPlace
from .job import Candidate, Job, Proposal, Strategy
from .pipeline import Pipeline
from .readers import PlainReader, RawReader
from .record import Record, untouched_record
from .spacing import one_line
from .substitutes import choose_substitutes
from .substitution import ModelProfile, Substitution
from .terms.common_words import CommonWords
from .terms.own_words import OwnWords
from .terms.senses import DoubtOtherSenses
from .terms.substitutes import NARROW_BEAM, TermSubstitutes
from .unknown import UnknownFiller

MAX_SUBSTITUTE_TRIES = 4
"""A sentence gets at most this many tries with substitutes, after its first."""


def repairing_pipeline(
    engine: Engine, languages: Languages, lexicon: WordList | None = None, nbest: int = 1
) -> Pipeline:
    """Return the pipeline that translates a sentence as it is, and repairs what the check finds."""
    alphabet = SourceAlphabet(engine, languages.source, lexicon)
    filler = UnknownFiller(engine, languages.target, lexicon)
    model = ModelProfile(languages, alphabet, filler, engine.has_scores)
    own_words = OwnWords(engine, languages.target)
    common_words = CommonWords(engine, languages.source, languages.target)
    for_terms = TermSubstitutes(common_words, own_words, alphabet.can_read, languages)
    planner = SubstitutePlanner(engine, model, for_terms)
    in_place = ReplaceInPlace(languages, own_words, engine.has_scores)

    strategies = [AsItIs(planner), AsTyped(planner), DoubtChanceMatches(engine, model, own_words)]
    strategies.append(in_place)
    # An engine with scores gets two tries at once, so that the scores have a choice.
    at_once = 2 if engine.has_scores else 1
    for _ in range(MAX_SUBSTITUTE_TRIES // at_once):
        strategies += [Substitute(planner, at_once), AskHeldBack(), in_place]
    strategies += [WithOwnTerms(planner), in_place, DoubtOtherSenses(engine, own_words)]
    return Pipeline(engine, RawReader(languages, alphabet), strategies, "repair", nbest)


def plain_pipeline(engine: Engine) -> Pipeline:
    """Return the pipeline that leaves a model to itself, for comparison."""
    return Pipeline(engine, PlainReader(), [Plain()], "plain")


class SubstitutePlanner:
    """Decides which spans of a sentence get which substitutes."""

    def __init__(self, engine: Engine, model: ModelProfile, for_terms: TermSubstitutes) -> None:
        self._engine = engine
        self.model = model
        self._for_terms = for_terms

    def sure_to_fail(self, job: Job) -> dict[Span, int]:
        """Return the spans that need a substitute from the start, each with no failures yet."""
        return {span: 0 for span in job.sentence.spans if self._is_sure_to_fail(span, job)}

    def substitution(
        self, job: Job, failures: Mapping[Span, int], beam: int | None = None
    ) -> Substitution:
        """Give each span in `failures` the substitute that follows those which have failed."""
        spans = with_spans(job.sentence.spans, sorted(failures, key=lambda span: span.start))
        sentence = replace(job.sentence, spans=spans)
        term_failures = {}
        other_failures = {}
        for span in spans:
            if span in failures and isinstance(span, Term):
                term_failures[span] = failures[span]
            elif span in failures:
                other_failures[span] = failures[span]
        substitutes = choose_substitutes(sentence, other_failures)

        taken = [sentence.text, *substitutes.values()]
        for span in spans:
            taken += span.targets
        if job.tries:
            taken.append(job.first.text)
        chance_matches = {fault.span for fault in job.known_faults}
        for_terms = self._for_terms.choose(term_failures, chance_matches, " ".join(taken))
        return Substitution(self.model, job, sentence, substitutes, for_terms, beam)

    def _is_sure_to_fail(self, span: Span, job: Job) -> bool:
        if not _can_be_substituted(span):
            return False
        if not self.model.alphabet.can_read(span.text):
            return True
        # An <unk> in a term can be filled, and a number can be written in other ways.
        if isinstance(span, NumberSpan) or (isinstance(span, Term) and span.target.isalpha()):
            return False
        if all(self._engine.unwritable(text) for text in span.targets or [span.text]):
            return True
        if not self._engine.knows_alphabet:
            return False
        # A model translates code that looks like a word, such as True, and it puts a count in its
        # place only if it can see that it is a number.
        looks_like_a_word = span.kind is Kind.CODE and span.text.isalpha() and span.text.istitle()
        return looks_like_a_word or counts_a_noun(
            span, job.sentence.text, self.model.languages.source
        )


class AsItIs(Strategy):
    """The first try. Only a span that the model is sure to get wrong has a substitute."""

    name = "as it is"

    def __init__(self, planner: SubstitutePlanner) -> None:
        self._planner = planner

    def propose(self, job: Job) -> list[Proposal]:
        return [self._planner.substitution(job, self._planner.sure_to_fail(job))]


class AsTyped(Strategy):
    """If a sentence in capitals comes back untranslated from sentence case, send it as typed."""

    name = "as typed"

    def __init__(self, planner: SubstitutePlanner) -> None:
        self._planner = planner

    def propose(self, job: Job) -> list[Proposal]:
        sentence = job.sentence
        is_untranslated = any(fault.kind is FaultKind.UNTRANSLATED for fault in job.first.faults)
        if not (sentence.was_in_capitals and is_untranslated) or self._planner.sure_to_fail(job):
            return []
        typed = replace(sentence, text=job.segment.text[sentence.start : sentence.end])
        return [Substitution(self._planner.model, job, typed, {}, {})]


class Substitute(Strategy):
    """Ask again, with a substitute for each span that has failed.

    A substitute that came through is kept, and one that did not gives way to the next kind.
    """

    name = "substitute"

    def __init__(self, planner: SubstitutePlanner, tries_at_once: int) -> None:
        self._planner = planner
        self._tries_at_once = tries_at_once

    def propose(self, job: Job) -> list[Proposal]:
        failures = failures_of(job) if is_open(job) else {}
        if not failures:
            return []
        is_first_round = not any(each.strategy == self.name for each in job.tries)
        only_terms = all(isinstance(span, Term) for span in failures)
        beam = NARROW_BEAM if is_first_round and only_terms else None

        asked = {each.proposal.text for each in job.tries}
        proposals: list[Proposal] = []
        for skipped in range(self._tries_at_once):
            plan = self._planner.sure_to_fail(job)
            for span, count in failures.items():
                plan[span] = count + skipped
            substitution = self._planner.substitution(job, plan, beam)
            if substitution.text not in asked:
                asked.add(substitution.text)
                proposals.append(substitution)
        # If an edit in place has passed, one substitute may be enough to confirm it.
        if is_first_round and any(candidate.passes for candidate in job.candidates):
            proposals, job.held_back = proposals[:1], proposals[1:]
        return proposals


class AskHeldBack(Strategy):
    """Ask with a second substitute, unless the first has confirmed an edit in place word for word.

    Where those two agreed, the second never won in the tuning halves of WMT25, IATE and TICO-19.
    """

    name = Substitute.name

    def propose(self, job: Job) -> list[Proposal]:
        proposals, job.held_back = job.held_back, []
        *earlier_tries, last_try = job.tries
        latest = last_try.candidates[-1]
        if latest.passes and not latest.is_tentative:
            for each in earlier_tries:
                if any(candidate.text == latest.text for candidate in each.candidates):
                    return []
        return proposals


class WithOwnTerms(Strategy):
    """If a term had a substitute from the start and none came through, let the model translate it.

    Its own word for the term is better than whatever it made of a substitute.
    """

    name = "with its own terms"

    def __init__(self, planner: SubstitutePlanner) -> None:
        self._planner = planner

    def propose(self, job: Job) -> list[Proposal]:
        if not is_open(job):
            return []
        from_the_start = self._planner.sure_to_fail(job)
        others = {span: 0 for span in from_the_start if not isinstance(span, Term)}
        if len(others) == len(from_the_start):
            return []
        return [self._planner.substitution(job, others)]


class Plain(Strategy):
    name = "as it is"

    def propose(self, job: Job) -> list[Proposal]:
        return [_OwnOutput(job)]


class _OwnOutput(Proposal):
    """The sentence as it is, and the model's output as its own library would print it."""

    def __init__(self, job: Job) -> None:
        self.text = job.sentence.text
        self.request = job.request(self.text)

    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[Candidate]:
        for hypothesis in beam[:count]:
            text = one_line(hypothesis.text, self.text)
            faults = []
            if UNK in text and UNK not in self.text:
                text = text.replace(UNK, "").strip()
                faults.append(Fault(FaultKind.UNKNOWN_WORD, f"the model wrote {UNK}"))
            yield Candidate(
                proposal=self,
                hypothesis=hypothesis,
                text=text,
                score=hypothesis.score,
                faults=faults,
            )

    def record(self, candidate: Candidate) -> Record:
        return untouched_record(self.text.split(), candidate.text.split())


def failures_of(job: Job) -> dict[Span, int]:
    """Return each span that a try has failed on, with how many substitutes it has lost."""
    failures: dict[Span, int] = {}
    for each in job.tries:
        if isinstance(each.proposal, Substitution):
            for span in _suspects(job, each.candidates[0], is_first=each is job.tries[0]):
                failures.setdefault(span, 0)
                if span in each.proposal.substitutes:
                    failures[span] += 1
    return failures


def _suspects(job: Job, candidate: Candidate, is_first: bool) -> set[Span]:
    """Return the spans that a candidate got wrong, or that may have broken it as a whole."""
    suspects = set()
    for fault in candidate.faults:
        if fault.is_grave and fault.span is not None:
            suspects.add(fault.span)
        elif fault.certain and fault.kind in WHOLE_TEXT_KINDS and is_first:
            suspects.update(span for span in job.sentence.spans if span.is_protected)
    return set(filter(_can_be_substituted, suspects))


def _can_be_substituted(span: Span) -> bool:
    """Tell whether we could write the span itself in the place of its substitute."""
    return not isinstance(span, NumberSpan) or span.can_write
