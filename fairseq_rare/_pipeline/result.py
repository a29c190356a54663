"""The last step: the sentences' translations, joined by the source's own white space."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from .._checks.faults import Fault, FaultKind
from .._rare.formats.records import Record, join_records, untouched_record
from .._text.edits import Edit, Placed, apply_edits
from .._text.kinds import Kind
from .._text.scripts import WIDE
from .._text.tags import TagPair
from .segments import Segment, Sentence
from .wording import Candidate

_SENTENCE_END = regex.compile(r"""[.!?…。！？][\s"'”’»)」』）]*$""")


@dataclass(frozen=True)
class Part:
    sentence: Sentence
    candidates: Sequence[Candidate]
    """The best first. None for a sentence that the model was not given."""
    too_long: bool = False


@dataclass(frozen=True)
class Piece:
    """A sentence's translation, in its place."""

    sentence: Sentence
    candidate: Candidate | None
    text: str
    output: range


@dataclass(frozen=True)
class Result:
    segment: Segment
    text: str
    pieces: Sequence[Piece]
    """Their ranges are those of the text before its pairs of tags were put back."""
    placed: Sequence[Placed]
    """With the offsets of `segment.source` and of `text`."""
    review: Sequence[str]
    method: str

    def record(self, number: int) -> Record:
        own = [
            c.wording.record(c)
            if (c := piece.candidate)
            else untouched_record(piece.sentence.text.split(), piece.text.split())
            for piece in self.pieces
        ]
        marks = [
            {
                "kind": placed.span.kind.value,
                "input": [placed.span.start, placed.span.end],
                "translation": [placed.output.start, placed.output.stop],
            }
            for placed in self.placed
        ]
        texts = {"input": self.segment.source, "translation": self.text, "marks": marks}
        faults = [Fault(FaultKind.FORCED, reason).as_json() for reason in self.review]
        verdict = {"review": list(self.review), "faults": faults, "score": None}
        return {**join_records(number, self.method, own), **texts, **verdict}


def join_parts(segment: Segment, parts: Sequence[Part], rank: int, method: str) -> Result:
    """With each sentence's `rank`th candidate, or its last."""
    texts: list[str] = []
    pieces, placed, review = [], [], []
    breaks = list(reversed(segment.breaks))
    length = end = 0
    for part in [*parts, Part(Sentence(len(segment.text), ""), [])]:
        sentence, candidates = part.sentence, part.candidates
        candidate = candidates[min(rank, len(candidates) - 1)] if candidates else None
        text, own = (candidate.text, candidate.placed) if candidate else _copied(sentence)
        gap = segment.text[end : sentence.start]
        while breaks and breaks[-1].start < sentence.start:
            span = breaks.pop()
            placed.append(Placed(span, range(span.start - end + length, span.end - end + length)))
        if not gap and texts and texts[-1] and text:
            gap = _space_between(segment, end, texts[-1][-1], text[0])
        start = length + len(gap)
        texts += [gap, text]
        length, end = start + len(text), sentence.end
        if sentence.text:
            pieces.append(Piece(sentence, candidate, text, range(start, length)))
        for each in own:
            output = range(start + each.output.start, start + each.output.stop)
            placed.append(Placed(each.span.moved(sentence.start), output))
        review += _review(part, candidate)
    review += _cut_sentences(segment, parts)
    return Result(segment, "".join(texts), pieces, placed, list(dict.fromkeys(review)), method)


def whole_line(source: str, candidate: Candidate, method: str) -> Result:
    """The result for a tokenised line that was translated in one part."""
    sentence = Sentence(0, source)
    segment = Segment(source, source, [sentence], tokenised=True)
    piece = Piece(sentence, candidate, candidate.text, range(len(candidate.text)))
    return Result(segment, candidate.text, [piece], [], candidate.review, method)


def all_pairs(pairs: Sequence[TagPair]) -> list[TagPair]:
    """With their children, each after its parent."""
    return [each for pair in pairs for each in (pair, *all_pairs(pair.children))]


def _copied(sentence: Sentence) -> tuple[str, Sequence[Placed]]:
    edits = [Edit(range(span.start, span.end), span.target, span) for span in sentence.spans]
    return apply_edits(sentence.text, edits)


def _space_between(segment: Segment, offset: int, last: str, first: str) -> str:
    """Chinese has no space between its sentences, and their English translations need one."""
    around = segment.text[offset - 1 : offset + 1]
    had_none = segment.tokenised or WIDE.search(around)
    return " " if had_none and not WIDE.search(last + first) else ""


def _review(part: Part, candidate: Candidate | None) -> list[str]:
    start = part.sentence.text[:30]
    if part.too_long:
        return [f"'{start}…' is too long for the model, and was left untranslated"]
    if candidate is None:
        foreign = (span for span in part.sentence.spans if span.kind is Kind.FOREIGN)
        return [f"'{span.text[:30]}' is in another script, and was copied" for span in foreign]
    cut = [f"the translation of '{start}' was cut at the length cap"] * candidate.hypothesis.cut
    return [*cut, *candidate.review]


def _cut_sentences(segment: Segment, parts: Sequence[Part]) -> list[str]:
    ends = {sentence.end for sentence in segment.sentences}
    inner = (part.sentence for part in parts if part.sentence.end not in ends)
    cut = any(not _SENTENCE_END.search(sentence.text[-20:]) for sentence in inner)
    return ["a sentence was too long for the model, and was translated in parts"] * cut
