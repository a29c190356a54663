"""Choose among a sentence's candidates. A repair counts only if it is an improvement."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .._checks.faults import WHOLE_TEXT_KINDS, Fault, FaultKind
from .._engines.engine import Engine
from .._text.spans import Span
from .job import Candidate, Job

MAX_PENALTY_GAP = 2.5
"""A candidate whose penalty is this much above another's wins too seldom to be worth scoring."""

_SIGNS_OF_INVENTION = {FaultKind.ADDITION, FaultKind.LOOP, FaultKind.NUMBER, FaultKind.URL}


def is_improvement(candidate: Candidate, first: Candidate) -> bool:
    """Tell whether a candidate has mended a fault of the first try, and has no new one."""
    wrong_spans = {fault.span for fault in first.faults if fault.is_grave}
    unmended = 0
    for fault in candidate.faults:
        # A word that only resembles a missed term may be no word at all, and so mends nothing.
        is_look_alike = fault.kind is FaultKind.TERM and fault.place is not None
        if fault.is_grave or (is_look_alike and fault.span in wrong_spans):
            unmended += 1
    return unmended < _grave_count(first) and is_no_worse(candidate, first)


def is_no_worse(candidate: Candidate, other: Candidate) -> bool:
    """Tell whether a candidate has no grave fault that another lacks.

    Nor may it be in new doubt as a whole, or be its request sent back where the other is not.
    """
    if _came_back_unchanged(candidate) and not _came_back_unchanged(other):
        return False
    return not _tally(candidate.faults) - _tally(other.faults)


def is_open(job: Job) -> bool:
    """Tell whether a sentence still needs a try, because none so far is good enough to keep."""
    for candidate in _acceptable(job):
        if candidate.passes and not candidate.is_tentative:
            return False
    return True


def choose(jobs: Sequence[Job], engine: Engine, count: int) -> list[list[Candidate]]:
    """Return up to `count` candidates for each job, the best first, or none if it had no try.

    Of the least faulty candidates, the one wins that the model scores highest against the real
    source. With an engine that has no scores, the first wins that is not tentative.
    """
    rivals = [rivals_of(job, engine.has_scores) for job in jobs]
    contested = []
    for job, own in zip(jobs, rivals, strict=True):
        if len({candidate.text for candidate in own}) > 1:
            contested.append((job, own))
    rescore(contested, engine)

    chosen: list[list[Candidate]] = []
    for job, own in zip(jobs, rivals, strict=True):
        if not own:
            chosen.append([])
            continue
        marks = []
        for candidate in own:
            score = job.scores.get(candidate.text, 0.0)
            marks.append(score - candidate.penalty / candidate.hypothesis.length)
        if own[0].text in job.scores:
            _note_final_scores(job, own, marks)
        best = own[marks.index(max(marks))]
        chosen.append([_with_doubt_of_first(job, best), *_rest_of_beam(job, best)][:count])
    return chosen


def _note_final_scores(job: Job, rivals: Sequence[Candidate], marks: Sequence[float]) -> None:
    """Give each try the best mark of its rivals, so that a record shows why the winner won."""
    for index, each in enumerate(job.tries):
        pairs = zip(rivals, marks, strict=True)
        own_marks = [mark for rival, mark in pairs if rival.proposal is each.proposal]
        job.tries[index] = replace(each, final_score=max(own_marks, default=None))


def _with_doubt_of_first(job: Job, best: Candidate) -> Candidate:
    """If the engine's first answer made something up, its others are not to be trusted either."""
    if best.hypothesis is job.first.hypothesis:
        return best
    # A wrong number in the place of a missing one is a slip, and no invention.
    kinds_with_a_span = {fault.kind for fault in job.first.faults if fault.span}
    for fault in job.first.faults:
        if fault.certain and fault.kind in _SIGNS_OF_INVENTION - kinds_with_a_span:
            message = f"this is the engine's second choice; in its first, {fault.message}"
            return replace(best, faults=[*best.faults, Fault(fault.kind, message, certain=False)])
    return best


def _acceptable(job: Job) -> list[Candidate]:
    """Return the engine's own translation, and those that improve on it."""
    acceptable = [job.first]
    for each in job.tries:
        candidates = each.candidates[:1] if each.proposal.ranks_its_own_beam else each.candidates
        for candidate in candidates:
            if is_improvement(candidate, job.first):
                acceptable.append(candidate)
    return acceptable


def rivals_of(job: Job, has_scores: bool) -> list[Candidate]:
    """Return the acceptable candidates that have the fewest faults, with their variants."""
    if not job.tries:
        return []
    acceptable = _acceptable(job)
    fewest = min(map(_fault_counts, acceptable))
    least_faulty = [each for each in acceptable if _fault_counts(each) == fewest]
    least_faulty.sort(key=lambda candidate: candidate.is_tentative)
    if not has_scores:
        return least_faulty[:1]

    max_penalty = min(candidate.penalty for candidate in least_faulty) + MAX_PENALTY_GAP
    rivals = []
    for candidate in least_faulty:
        if candidate.penalty <= max_penalty:
            rivals.append(candidate)
        for variant in candidate.variants:
            if variant.penalty <= max_penalty:
                checked = job.checked(variant)
                if _fault_counts(checked) == fewest:
                    rivals.append(checked)
    return rivals


def rescore(cases: Sequence[tuple[Job, Sequence[Candidate]]], engine: Engine) -> None:
    """Put the model's score for each of a job's candidates into the job's `scores`."""
    waiting: dict[tuple[str, str], list[Job]] = {}
    for job, candidates in cases:
        source = job.sentence.text
        for candidate in candidates:
            if candidate.proposal.text == source and candidate.hypothesis.text == candidate.text:
                job.scores[candidate.text] = candidate.hypothesis.score  # The search has scored it.
            elif candidate.text not in job.scores:
                waiting.setdefault((source, candidate.text), []).append(job)
    if not waiting:
        return
    sources, targets = zip(*waiting, strict=True)
    for (source, text), score in zip(waiting, engine.score(sources, targets), strict=True):
        for job in waiting[source, text]:
            job.scores[text] = score


def _rest_of_beam(job: Job, best: Candidate) -> list[Candidate]:
    """Return the other hypotheses of the search that gave `best`, to fill an n-best list."""
    for each in job.tries:
        if any(candidate.hypothesis is best.hypothesis for candidate in each.candidates):
            rest = [other for other in each.candidates if other.hypothesis is not best.hypothesis]
            if not each.proposal.ranks_its_own_beam:
                rest.sort(key=_grave_count)
            return rest
    return []


def _came_back_unchanged(candidate: Candidate) -> bool:
    """Tell whether the engine returned its request's words, however few they are."""
    return _letters(candidate.hypothesis.text) == _letters(candidate.proposal.text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _tally(faults: Sequence[Fault]) -> Counter[tuple[FaultKind, Span | None]]:
    """Count the faults that a repair must not bring, by their kind and their span."""
    tally: Counter[tuple[FaultKind, Span | None]] = Counter()
    for fault in faults:
        if fault.is_grave or fault.kind in WHOLE_TEXT_KINDS:
            tally[fault.kind, fault.span] += 1
    return tally


def _grave_count(candidate: Candidate) -> int:
    return sum(fault.is_grave for fault in candidate.faults)


def _fault_counts(candidate: Candidate) -> tuple[int, int]:
    """Return a key that sorts by what is wrong, and then by what is unclear."""
    return _grave_count(candidate), len(candidate.faults)
