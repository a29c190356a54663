"""The last resort: put a span into a translation, or take one out, with no help from the engine.

Force goes only between words, and always leaves a fault that marks the line for review.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import regex

from .._checks.copies import renumbered_placeholders, unnumbered_placeholders
from .._checks.faults import Fault, FaultKind, quoted
from .._checks.locating import numbered
from .._text.edits import MASK, Edit, edited, masked
from .._text.scripts import LETTER, UNSPACED
from .._text.spans import Span
from .job import Candidate, Job

CLOSING_MARKS = regex.compile(r"(?r)[\s.!?:…。！？]*$")
"""Matches the punctuation at the end of a sentence, which a span should stay before."""

_BETWEEN_WORDS = regex.compile(
    rf" |(?<=[，、；：。！？])|(?<=\p{{Hiragana}})(?=[\p{{Han}}\p{{Katakana}}])"
    rf"|(?<=[{UNSPACED}])(?=[，、；：])"
)
"""In a script without spaces, we can be sure of a word's edge only at a mark or after kana."""

_NEEDED_BY_PROGRAMS = (FaultKind.PLACEHOLDER, FaultKind.TAG)


def with_spans_forced(
    job: Job, candidate: Candidate, forces: Callable[[Job, Span], bool]
) -> Candidate:
    """Return the candidate with each span that `forces` names, once and in a safe order."""
    if candidate.passes or job.segment.tokenised:
        return candidate
    found = {each.span for each in candidate.placed}
    strays = _strays(job, candidate)
    rest = masked(candidate.text, [each.output for each in candidate.placed])
    rest = masked(rest, strays)
    edits = []
    faults = []
    for fault in candidate.faults:
        span = fault.span
        is_lost = fault.certain and span in job.sentence.spans and span not in found
        if span and is_lost and forces(job, span) and fault.kind is not FaultKind.FALSE_WORD:
            found.add(span)
            edit = _writing(span, fault.place, job.sentence.text, rest)
            rest = masked(rest, [edit.old])
            edits.append(edit)
            faults.append(
                Fault(FaultKind.FORCED, f"{quoted(span.text)} was put in by force", False, span)
            )
        elif span is None and fault.place in strays:
            assert fault.place is not None
            stray = quoted(candidate.text[fault.place.start : fault.place.stop])
            edits.append(removal(fault.place, candidate.text))
            faults.append(
                Fault(FaultKind.FORCED, f"{stray} was one too many, and was removed", False)
            )
        elif fault.kind is not FaultKind.ORDER:
            faults.append(fault)

    text, placed = edited(candidate.text, candidate.placed, edits)
    if not text.strip():
        return candidate
    return _in_safe_order(job, replace(candidate, text=text, placed=placed, faults=faults))


def removal(place: range, text: str) -> Edit:
    """Return an edit that takes a word out, and leaves its neighbours one space apart at most."""
    before, after = text[place.start - 1 : place.start], text[place.stop : place.stop + 1]
    if LETTER.match(before) and LETTER.match(after):
        return Edit(place, " ")
    if before == " " and not LETTER.match(after):
        return Edit(range(place.start - 1, place.stop), "")
    if not before and after == " ":
        return Edit(range(place.start, place.stop + 1), "")
    return Edit(place, "")


def _strays(job: Job, candidate: Candidate) -> list[range]:
    """Return the repeats of spans, and the made-up markup that would break a program."""
    copied = {span.text for span in job.sentence.spans if span.is_protected}
    places = []
    for fault in candidate.faults:
        if fault.certain and fault.span is None and fault.place:
            text = candidate.text[fault.place.start : fault.place.stop]
            if fault.kind in _NEEDED_BY_PROGRAMS or text in copied:
                places.append(fault.place)
    return places


def _writing(span: Span, damaged_copy: range | None, source: str, translation: str) -> Edit:
    """Write a span over its damaged copy, or as far into the text as it is into the source."""
    if damaged_copy and MASK not in translation[damaged_copy.start : damaged_copy.stop]:
        return Edit(damaged_copy, span.target, span)
    end = len(translation)
    if source[span.end :] and (closing := CLOSING_MARKS.search(translation)):
        end = closing.start()
    before = len(source[: span.start].strip())
    after = len(source[span.end :].strip(" .!?:…。！？"))
    aim = end * before / max(before + after, 1)
    places = [0, end]
    places += [match.start() for match in _BETWEEN_WORDS.finditer(translation, 0, end)]
    place = min(places, key=lambda offset: abs(offset - aim))
    if place == 0:
        return Edit(range(0), span.target, span, after=" " if end else "")
    needs_space_after = LETTER.match(translation, place) is not None
    return Edit(range(place, place), span.target, span, " ", " " if needs_space_after else "")


def _in_safe_order(job: Job, candidate: Candidate) -> Candidate:
    """Make sure that a program fills `%s`, `%d` and their like with the right values."""
    unnumbered = unnumbered_placeholders(candidate.text, candidate.placed)
    edits = []
    if renumbered_placeholders(candidate.text, candidate.placed):
        message = "a placeholder was given a number, since another has one"
        for each in unnumbered:
            edits.append(Edit(each.output, numbered(each.span, job.sentence.spans), each.span))
    else:
        message = "placeholders that have no numbers were put back in their order"
        in_source_order = sorted((each.span for each in unnumbered), key=lambda span: span.start)
        for found, wanted in zip(unnumbered, in_source_order, strict=True):
            if found.span != wanted:
                edits.append(Edit(found.output, wanted.text, wanted))
    text, placed = edited(candidate.text, candidate.placed, edits)
    faults = list(candidate.faults)
    # Two placeholders that are spelt alike are known to have swapped only by their substitutes.
    if text != candidate.text or any(candidate.has_written(edit.span) for edit in edits):
        faults.append(Fault(FaultKind.FORCED, message, certain=False))
    return replace(candidate, text=text, placed=placed, faults=faults)
