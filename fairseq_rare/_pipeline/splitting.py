"""Decide when a sentence is translated in parts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._checks.faults import WHOLE_TEXT_KINDS, Fault, FaultKind
from .._text.scripts import WIDE
from .job import Job
from .result import TranslatedSentence

MAX_SENTENCE_CHARACTERS = 4000
MAX_SENTENCE_SPANS = 40
"""A sentence with more of either is translated in parts, whatever the engine would take."""
MIN_WORDS_TO_SPLIT = 10
"""A shorter sentence that hits the length cap is looping, so do not split it."""
LONG_SENTENCE_CHARACTERS = 250
"""A model that learnt from short sentences may end a longer one early, by itself."""


def is_too_large(job: Job) -> bool:
    """Tell whether a sentence must be split before any try, so that time stays linear."""
    sentence = job.sentence
    is_over = (
        len(sentence.text) > MAX_SENTENCE_CHARACTERS or len(sentence.spans) > MAX_SENTENCE_SPANS
    )
    return is_over and bool(sentence.parts(job.segment.tokenised))


def breaks_off(job: Job) -> bool:
    """Tell whether every translation so far ends before a long sentence does."""
    if job.original is None:
        return False
    text = job.sentence.text
    words = len(text.split()) + len(WIDE.findall(text)) / 2
    for candidate in job.candidates:
        is_incomplete = _has_wrong(candidate.faults, FaultKind.INCOMPLETE)
        was_cut = candidate.hypothesis.cut and words >= MIN_WORDS_TO_SPLIT
        if not (was_cut or (is_incomplete and _is_long(job))):
            return False
    return True


def may_do_better_in_parts(whole: TranslatedSentence) -> bool:
    """Tell whether a sentence did not fit, broke off, or is long and has lost a term."""
    if not whole.nbest:
        return True
    has_lost_term = _is_long(whole.job) and _has_wrong(whole.nbest[0].faults, FaultKind.TERM)
    return has_lost_term or breaks_off(whole.job)


def parts_are_better(parts: Sequence[TranslatedSentence], whole: TranslatedSentence) -> bool:
    """Tell whether a translation in parts is an improvement on that of the whole sentence."""
    if not whole.nbest or whole.nbest[0].hypothesis.cut:
        return True
    whole_faults = whole.nbest[0].faults
    part_faults = [fault for part in parts for each in part.nbest[:1] for fault in each.faults]
    old_kinds = {fault.kind for fault in whole_faults}
    for fault in part_faults:
        if fault.certain and fault.kind in WHOLE_TEXT_KINDS and fault.kind not in old_kinds:
            return False
    if _has_wrong(whole_faults, FaultKind.INCOMPLETE):
        return not _has_wrong(part_faults, FaultKind.INCOMPLETE)
    return sum(f.is_grave for f in part_faults) < sum(f.is_grave for f in whole_faults)


def _is_long(job: Job) -> bool:
    return len(job.sentence.text) > LONG_SENTENCE_CHARACTERS and not job.segment.tokenised


def _has_wrong(faults: Iterable[Fault], kind: FaultKind) -> bool:
    return any(fault.kind is kind and fault.certain for fault in faults)
