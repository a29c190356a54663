"""The first steps: a segment of text to its sentences, and their spans."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import regex

from .._languages.codes import language_of
from .._rare.resources.resources import Side
from .._terms.glossary import Glossary
from .._text.kinds import Kind, is_reserved
from .._text.protected import find_protected
from .._text.sentences import cuts, full_stops, sentence_starts
from .._text.spans import Span
from .._text.tags import TagPair, take_out_pairs

_LINE_BREAK = regex.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+| {3,}")
"""Or a run of spaces that lines up a column."""
_GLUE = regex.compile(r"[-/:.,_=+*#@|\\]{0,3}")
_STOPS = frozenset(".!?…。！？")

UNFINISHED = "\0"
"""Ends the last word of a prefix, if the model may go on with that word."""


@dataclass(frozen=True)
class Guide:
    """What fairseq's --prefix-size and --constraints ask of a translation, in its real words."""

    prefix: Sequence[str] = ()
    constraints: Sequence[Sequence[str]] = ()
    ends: bool = False
    """Whether the prefix is the whole translation."""
    ordered: bool = True
    """Whether the constraints must come in their order."""
    unwritable: Collection[str] = ()
    """Those of its words that the model has no tokens for."""
    support: Callable[[str, Sequence[str]], float] = lambda source, phrase: 0.0
    """How surely a source text calls for a phrase."""

    def __bool__(self) -> bool:
        return bool(self.prefix or self.constraints or self.ends)


@dataclass(frozen=True)
class Sentence:
    """Or a part of one. It has no white space at its ends."""

    start: int
    """Its offset in the segment's `text`."""
    text: str
    spans: Sequence[Span] = ()
    """In order, with offsets from the start of the sentence."""
    guide: Guide = Guide()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def gaps(self) -> list[range]:
        """What lies before, between and after the spans."""
        edges = [0, *(k for span in self.spans for k in (span.start, span.end)), len(self.text)]
        return [range(*edge) for edge in zip(edges[::2], edges[1::2], strict=True)]

    @property
    def prose(self) -> str:
        return " ".join(self.text[gap.start : gap.stop] for gap in self.gaps)

    @property
    def has_words(self) -> bool:
        """Whether there is anything for a model to do."""
        return bool(self.guide) or any(map(str.isalnum, self.prose))

    def parts(self, inside_words: bool) -> list[Sentence]:
        """Two or more shorter ones, or none if there is no place to cut."""
        offsets = cuts(self.text, _inside(self.spans), inside_words)
        parts = _sentences(self.text, self.spans, [0, *offsets, len(self.text)]) if offsets else []
        return guided([replace(part, start=self.start + part.start) for part in parts], self.guide)


@dataclass(frozen=True)
class Segment:
    """What is translated as one: a line, a paragraph, a message."""

    source: str
    text: str
    """`source` without its `pairs`. What lies outside the sentences is copied."""
    sentences: list[Sentence]
    pairs: list[TagPair] = field(default_factory=list)
    breaks: list[Span] = field(default_factory=list)
    """The spans that stand between the sentences."""
    tokenised: bool = False


def parse_raw(source: str, glossary: Glossary | None, lang: str) -> Segment:
    text, protected, pairs = take_out_pairs(source, _merged(source, find_protected(source)))
    terms = glossary.find(text, protected) if glossary else []
    terms = [term for term in terms if not _LINE_BREAK.search(term.text)]
    spans = with_spans(terms, protected)
    closed = _inside(spans)
    breaks = [span for span in spans if span.breaks]
    spans = [span for span in spans if not span.breaks]
    holes = [match.span() for match in _LINE_BREAK.finditer(text) if match.start() not in closed]
    holes = sorted([*holes, *((span.start, span.end) for span in breaks)])
    edges = [0, *(offset for hole in holes for offset in hole), len(text)]
    sentences = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        starts = (start + k for k in sentence_starts(text[start:end], language_of(lang)))
        sentences += _sentences(text, spans, [start, *(k for k in starts if k not in closed), end])
    return Segment(source, text, sentences, pairs, breaks)


def parse_plain(source: str) -> Segment:
    """Each line as it is, for a model's own output."""
    breaks = (match.end() for match in regex.finditer(r"[\r\n]+", source))
    return Segment(source, source, _sentences(source, [], [0, *breaks, len(source)]))


def parse_tokenised(source: str, glossary: Glossary | None, side: Side, protect: bool) -> Segment:
    """One sentence. Of its placeholders and tags, only those that are whole words are left."""
    text = " ".join(source.split())
    protected = [
        replace(span, breaks=False).moved(word.start())
        for word in (regex.finditer(r"(?<!\S)[%{<$]\S+", text) if protect else ())
        if word[0] not in side.known and not is_reserved(word[0])
        for span in find_protected(word[0])
        if span.text == word[0] and span.kind in (Kind.PLACEHOLDER, Kind.TAG)
    ]
    terms = glossary.find(text, protected, side.style.lowercased) if glossary else []
    sentences = [Sentence(0, text, with_spans(terms, protected))] if text else []
    return Segment(source, text, sentences, tokenised=True)


def guided(sentences: list[Sentence], guide: Guide) -> list[Sentence]:
    """Each with its share of the prefix, and the constraints that it calls for most."""
    if not (guide and sentences):
        return sentences
    owners = _owners(sentences, guide)
    prefix, shared = list(guide.prefix), []
    for number, sentence in enumerate(sentences):
        stops = (k for k, word in enumerate(prefix[:-1], 1) if word in _STOPS)
        is_closed = sentence.text[-1] in _STOPS and number < len(sentences) - 1
        size = next(stops, len(prefix)) if is_closed else len(prefix)
        own, prefix = prefix[:size], prefix[size:]
        phrases = [c for c, owner in zip(guide.constraints, owners, strict=True) if owner == number]
        part = replace(guide, prefix=own, constraints=phrases, ends=guide.ends or bool(prefix))
        shared.append(replace(sentence, guide=part))
    return shared


def _owners(sentences: list[Sentence], guide: Guide) -> list[int]:
    """For each constraint, the number of its sentence. Ordered ones never go back."""
    paths: list[tuple[float, list[int]]] = [(0.0, [])] * len(sentences)
    for phrase in guide.constraints:
        best = paths[0] if guide.ordered else max(paths, key=lambda path: path[0])
        for number, sentence in enumerate(sentences):
            best = max(best, paths[number], key=lambda path: path[0])
            paths[number] = (best[0] + guide.support(sentence.text, phrase), [*best[1], number])
    return max(paths, key=lambda path: path[0])[1]


def at_full_stops(segment: Segment) -> Segment:
    """A tokenised line as its sentences."""
    spans = [span for sentence in segment.sentences for span in sentence.spans]
    stops = full_stops(segment.text, _inside(spans), inside_words=False)
    return replace(
        segment, sentences=_sentences(segment.text, spans, [0, *stops, len(segment.text)])
    )


def with_spans(spans: Sequence[Span], others: Iterable[Span]) -> list[Span]:
    """`spans`, and those of `others` that overlap none of them, in order."""
    covered = {k for span in spans for k in range(span.start, span.end)}
    free = (span for span in others if covered.isdisjoint(range(span.start, span.end)))
    return sorted([*spans, *free], key=lambda span: span.start)


def _inside(spans: Iterable[Span]) -> set[int]:
    return {k for span in spans for k in range(span.start + 1, span.end)}


def _merged(text: str, spans: list[Span]) -> list[Span]:
    """`%Y-%m-%d` and `file_%d.txt` are one thing each, and need one stand-in."""
    runs: list[list[Span]] = []
    for span in spans:
        last = runs[-1][-1] if runs else span
        loose = any(each.breaks or each.kind is Kind.TAG for each in (last, span))
        if runs and not loose and _GLUE.fullmatch(text, last.end, span.start):
            runs[-1].append(span)
        else:
            runs.append([span])
    merged = []
    for first, *rest in runs:
        kind = Kind.PLACEHOLDER if any(s.kind is Kind.PLACEHOLDER for s in rest) else first.kind
        end = rest[-1].end if rest else first.end
        merged.append(replace(first, end=end, kind=kind, text=text[first.start : end]))
    return merged


def _sentences(text: str, spans: Sequence[Span], edges: list[int]) -> list[Sentence]:
    """One between each two edges, unless only white space is there."""
    sentences = []
    for start, end in pairwise(edges):
        piece = text[start:end].lstrip()
        if piece:
            start = end - len(piece)
            first, stop = (bisect_left(spans, k, key=lambda s: s.start) for k in (start, end))
            own = [span.moved(-start) for span in spans[first:stop]]
            sentences.append(Sentence(start, piece.rstrip(), own))
    return sentences
