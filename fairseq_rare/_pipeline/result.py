"""Join the translations of a segment's sentences by the source's own white space."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from .._checks.faults import Fault, FaultKind, quoted, review_of
from .._text.edits import Edit, Placed, apply_edits, edited
from .._text.kinds import Kind
from .._text.scripts import WIDE
from .._text.tags import TagPair
from .job import Candidate, Job, Try
from .layout import capitalising, wrapping
from .record import Record, join_records, untouched_record
from .segments import Segment, Sentence

_SENTENCE_END = regex.compile(r"""[.!?…。！？][\s"'”’»)」』）]*$""")


@dataclass(frozen=True)
class TranslatedSentence:
    job: Job
    nbest: Sequence[Candidate]
    """The chosen candidate comes first. There is none if the engine was not given the sentence."""
    is_too_long: bool = False
    """Whether the engine could not take it, and it has no place to be cut."""


@dataclass(frozen=True)
class Piece:
    """A sentence's translation, in its place in the segment's."""

    sentence: Sentence
    candidate: Candidate | None
    text: str
    output: range
    tries: Sequence[Try] = ()


@dataclass(frozen=True)
class Result:
    """The translation of a segment."""

    segment: Segment
    text: str
    pieces: Sequence[Piece]
    """Their ranges are those of the text before its pairs of tags were put back."""
    placed: Sequence[Placed]
    """Their offsets are those of `segment.source` and of `text`."""
    faults: Sequence[Fault]
    method: str
    match: Record | None = None
    """If the translation was taken from a memory, this names the pair."""

    @property
    def review(self) -> list[str]:
        return review_of(self.faults)

    def record(self, number: int) -> Record:
        """Return the record of this translation, as line `number` counted from 0."""
        record = join_records(number, self.method, [_words_record(each) for each in self.pieces])
        record["input"] = self.segment.source
        record["translation"] = self.text
        record["marks"] = [_mark(each) for each in self.placed]
        record["review"] = self.review
        record["faults"] = _faults_record(self.faults)
        record["score"] = self._lowest_score()
        record["match"] = self.match
        record["tries"] = []
        for index, piece in enumerate(self.pieces):
            record["tries"] += _tries_record(index, piece)
        return record

    def _lowest_score(self) -> float | None:
        """Return the score of the sentence that the model was least sure of, if it has scores."""
        scores = [piece.candidate.hypothesis.score for piece in self.pieces if piece.candidate]
        return round(min(scores), 4) if any(scores) else None


def join_sentences(
    segment: Segment, sentences: Sequence[TranslatedSentence], rank: int, method: str
) -> Result:
    """Join the `rank`th candidate of each sentence, or its last if it has fewer."""
    edits = [Edit(span.place, span.text, span) for span in segment.breaks]
    pieces: list[Piece] = []
    placed = []
    faults: list[Fault] = []
    shift = 0
    for translated in sentences:
        sentence = translated.job.sentence
        candidate = translated.nbest[: rank + 1][-1] if translated.nbest else None
        text, own_places = _laid_out(translated.job, candidate)
        if candidate:
            candidate = replace(candidate, text=text, placed=own_places)
        space = _space_before(sentence, text, pieces[-1] if pieces else None, segment)
        edits.append(Edit(range(sentence.start, sentence.end), text, before=space))

        start = sentence.start + shift + len(space)
        shift += len(space) + len(text) - len(sentence.text)
        output = range(start, start + len(text))
        pieces.append(Piece(sentence, candidate, text, output, translated.job.tries))
        for each in own_places:
            place = range(start + each.output.start, start + each.output.stop)
            placed.append(Placed(each.span.moved(sentence.start), place))
        faults += candidate.faults if candidate else _faults_of_copy(translated)

    text, placed_breaks = apply_edits(segment.text, edits)
    placed = sorted(placed + placed_breaks, key=lambda each: each.output.start)
    if _was_split_inside_a_sentence(segment, pieces):
        message = "a sentence was too long for the model, and was translated in parts"
        faults.append(Fault(FaultKind.SPLIT, message, certain=False))
    return Result(segment, text, pieces, placed, faults, method)


def whole_line(source: str, candidate: Candidate, method: str) -> Result:
    """Return the result for a tokenised line that was translated in one part."""
    sentence = Sentence(0, source)
    segment = Segment(source, source, [sentence], tokenised=True)
    piece = Piece(sentence, candidate, candidate.text, range(len(candidate.text)))
    return Result(segment, candidate.text, [piece], [], candidate.faults, method)


def all_pairs(pairs: Sequence[TagPair]) -> list[TagPair]:
    """Return the pairs together with their children, each after its parent."""
    found = []
    for pair in pairs:
        found.append(pair)
        found += all_pairs(pair.children)
    return found


def _laid_out(job: Job, candidate: Candidate | None) -> tuple[str, Sequence[Placed]]:
    """Return a sentence's translation with the source's capitals and wrapping, and its spans."""
    sentence = job.sentence
    placed: Sequence[Placed]
    if candidate:
        text, placed = candidate.text, candidate.placed
    else:
        spans = [Edit(span.place, span.target, span) for span in sentence.spans]
        text, placed = apply_edits(sentence.text, spans)
    typed = job.segment.text[sentence.start : sentence.end]
    engine_saw_capitals = candidate is not None and candidate.proposal.text == typed
    if job.original and sentence.was_in_capitals and not engine_saw_capitals:
        text, placed = edited(
            text, placed, capitalising(text, placed, job.original.languages.target)
        )
    if typed.count("\n") > sentence.text.count("\n"):
        text, placed = edited(text, placed, wrapping(text, placed, typed))
    return text, placed


def _space_before(sentence: Sentence, text: str, previous: Piece | None, segment: Segment) -> str:
    """Chinese has no space between its sentences, and their English translations need one."""
    if previous is None or previous.sentence.end != sentence.start or not (previous.text and text):
        return ""
    around = segment.text[sentence.start - 1 : sentence.start + 1]
    source_needs_none = segment.tokenised or WIDE.search(around)
    if source_needs_none and not WIDE.search(previous.text[-1] + text[0]):
        return " "
    return ""


def _faults_of_copy(translated: TranslatedSentence) -> list[Fault]:
    """Return what is amiss with a sentence that the engine was not given."""
    sentence = translated.job.sentence
    if translated.is_too_long:
        message = f"{quoted(sentence.text)} is too long for the model, and was left untranslated"
        return [Fault(FaultKind.UNTRANSLATED, message)]
    faults = []
    for span in sentence.spans:
        if span.kind is Kind.FOREIGN:
            message = f"{quoted(span.text)} is in another script, and was copied"
            faults.append(Fault(FaultKind.UNTRANSLATED, message, certain=False))
    return faults


def _was_split_inside_a_sentence(segment: Segment, pieces: Sequence[Piece]) -> bool:
    ends = {sentence.end for sentence in segment.sentences}
    for piece in pieces:
        if piece.sentence.end not in ends and not _SENTENCE_END.search(piece.sentence.text[-20:]):
            return True
    return False


def _words_record(piece: Piece) -> Record:
    if piece.candidate is None:
        return untouched_record(piece.sentence.text.split(), piece.text.split())
    return piece.candidate.proposal.record(piece.candidate)


def _mark(placed: Placed) -> Record:
    return {
        "kind": placed.span.kind.value,
        "input": [placed.span.start, placed.span.end],
        "translation": [placed.output.start, placed.output.stop],
    }


def _faults_record(faults: Sequence[Fault]) -> list[Record]:
    distinct = {fault.message: fault for fault in faults}
    return [fault.as_json() for fault in distinct.values()]


def _tries_record(sentence_number: int, piece: Piece) -> list[Record]:
    """Tell what each try asked, what it got, and why that failed or lost."""
    entries = []
    for each in piece.tries:
        winner = piece.candidate
        is_chosen = winner is not None and winner.proposal is each.proposal
        top = each.candidates[0]
        lower = [other for other in each.candidates[1:] if other.passes]
        entries.append(
            {
                "sentence": sentence_number,
                "strategy": each.strategy,
                "request": each.proposal.request and each.proposal.request.text,
                "translation": top.text,
                "faults": _faults_record(top.faults),
                "lower": lower[0].text if lower else None,
                "tentative": (lower[0] if lower else top).is_tentative,
                "score": each.final_score and round(each.final_score, 4),
                "chosen": is_chosen,
            }
        )
    return entries
