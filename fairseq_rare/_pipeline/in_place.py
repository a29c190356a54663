"""The strategy that asks the engine nothing: write the right word over a wrong one in sight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._checks.faults import Fault, FaultKind
from .._engines.engine import Hypothesis
from .._languages.pair import Languages
from .._terms.term import Term
from .._terms.writing import EngineWord
from .._text.edits import Edit, edited, masked
from .choosing import is_open
from .job import Candidate, Job, Proposal, Strategy, Try
from .record import Record
from .substitution import EXCHANGE_PENALTY
from .terms.own_words import OwnWords
from .terms.restoring import guessed_forms, term_writings
from .terms.wrong_words import find_wrong_words, has_same_grammar

_FAULTS_OF_RESTORING = (FaultKind.EMPTY, FaultKind.FALSE_WORD, FaultKind.FORCED)


class ReplaceInPlace(Strategy):
    """Mends a number with garbled digits, and a term for which the engine wrote its own word."""

    name = "replace in place"

    def __init__(self, languages: Languages, own_words: OwnWords, has_scores: bool) -> None:
        self._languages = languages
        self._own_words = own_words
        self._has_scores = has_scores

    def prepare(self, jobs: Sequence[Job]) -> None:
        terms = []
        for job in filter(is_open, jobs):
            for candidate in job.candidates:
                terms += candidate.faulty_terms
        self._own_words.look_up(terms)

    def propose(self, job: Job) -> list[Proposal]:
        if not is_open(job):
            return []
        edited_already = {each.proposal.text for each in job.tries if each.strategy == self.name}
        proposals: list[Proposal] = []
        for each in job.tries:
            if each.proposal.text not in edited_already and (edit := self._best_edit(job, each)):
                proposals.append(edit)
        return proposals

    def _best_edit(self, job: Job, earlier: Try) -> _Edited | None:
        """Of a try's candidates, edit the first of those that would be left with fewest faults."""
        best, fewest_left = None, None
        for candidate in earlier.candidates:
            wrong = [fault for fault in candidate.faults if fault.is_grave]
            corrections = [fault for fault in wrong if fault.place and fault.correction]
            words = self._wrong_words(job, candidate)
            left = len(wrong) - len(corrections) - len(words)
            if (corrections or words) and (fewest_left is None or left < fewest_left):
                best = _Edited(candidate, corrections, words, self._languages)
                fewest_left = left
            if fewest_left == 0:
                break
        return best

    def _wrong_words(self, job: Job, candidate: Candidate) -> dict[Term, EngineWord]:
        terms = []
        for fault in candidate.faults:
            is_wrong_term = fault.kind is FaultKind.TERM and fault.certain
            if (
                is_wrong_term
                and isinstance(fault.span, Term)
                and not candidate.has_written(fault.span)
            ):
                terms.append(fault.span)
        rest = masked(candidate.text, [each.output for each in candidate.placed])
        return find_wrong_words(terms, rest, self._own_words, self._languages, self._has_scores)


class _Edited(Proposal):
    """An earlier candidate, with corrections and terms written over its wrong words."""

    request = None

    def __init__(
        self,
        earlier: Candidate,
        corrections: Sequence[Fault],
        words: dict[Term, EngineWord],
        languages: Languages,
    ) -> None:
        self.text = earlier.proposal.text
        self._earlier = earlier
        self._corrections = corrections
        self._words = words
        self._languages = languages

    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[Candidate]:
        earlier, languages = self._earlier, self._languages
        edits = []
        for fault in self._corrections:
            assert fault.place is not None and fault.correction is not None
            edits.append(Edit(fault.place, fault.correction, fault.span))
        taken = [edit.old for edit in edits] + [each.output for each in earlier.placed]
        is_untranslated = earlier.hypothesis.text.strip() == self.text
        penalty = max(earlier.penalty, EXCHANGE_PENALTY) if self._words else earlier.penalty
        # A noun of the same gender leaves the words around it right, so no search could do better.
        is_safe = all(has_same_grammar(*pair, languages.target) for pair in self._words.items())

        faults = [fault for fault in earlier.faults if _outlasts_the_check(fault, earlier)]
        faults += guessed_forms(self._words, earlier.text, languages)

        variants = []
        for writing in term_writings(self._words, earlier.text, taken, languages, is_untranslated):
            text, written = edited(earlier.text, earlier.written, [*edits, *writing.edits])
            variants.append(
                Candidate(
                    proposal=self,
                    hypothesis=earlier.hypothesis,
                    text=text,
                    score=earlier.score,
                    written=written,
                    faults=faults,
                    penalty=penalty + writing.penalty,
                    is_tentative=earlier.is_tentative or not is_safe,
                )
            )
        yield replace(variants[0], variants=variants[1:])

    def record(self, candidate: Candidate) -> Record:
        return self._earlier.proposal.record(candidate)


def _outlasts_the_check(fault: Fault, candidate: Candidate) -> bool:
    """Tell whether the check cannot find a fault again, so that an edit must keep it."""
    is_guessed_form = fault.kind is FaultKind.TERM and candidate.has_written(fault.span)
    return is_guessed_form or fault.kind in _FAULTS_OF_RESTORING
