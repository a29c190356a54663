"""The first steps: from a segment of text to its sentences and their spans."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol

import regex

from .._engines.engine import MessageNotes
from .._languages.codes import language_of
from .._terms.glossary import Glossary
from .._text.kinds import Kind
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .._text.sentences import cuts, sentence_starts
from .._text.spans import Span, with_spans
from .._text.tags import TagPair, take_out_pairs
from .._text.wrapping import unwrapped

if TYPE_CHECKING:
    from .._memory.memory import Memory

_LINE_BREAK = regex.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+| {3,}")
"""Matches a line break, a tab, or a run of spaces that lines up a column."""
_GLUE = regex.compile(r"[-/:.,_=+*#@|\\]{0,3}")
"""Matches what may stand between two spans that are one thing, as in `%Y-%m-%d`."""
_SOFT_HYPHEN = regex.compile(r"(?<=\p{L})(?:\xad|&shy;|&#173;|&#[xX]0*[aA][dD];)(?=\p{L})")


class Guide(Protocol):
    """What a caller demands of a translation's words, such as a prefix. A strategy reads it."""

    def shared_among(self, sentences: Sequence[str]) -> Sequence[Guide | None]:
        """Return each sentence's part of the demand, or None for one that has no part in it."""


@dataclass(frozen=True)
class Sentence:
    """A sentence, or a part of a long one. It has no white space at its ends."""

    start: int
    """Its offset in the segment's `text`."""
    text: str
    spans: Sequence[Span] = ()
    """They are in order, and their offsets count from the start of the sentence."""
    guide: Guide | None = None
    was_in_capitals: bool = False
    """Whether the source has it in capitals, while `text` is in sentence case."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def gaps(self) -> list[range]:
        """Return what lies before, between and after the spans: one range more than spans."""
        gaps = []
        start = 0
        for span in self.spans:
            gaps.append(range(start, span.start))
            start = span.end
        gaps.append(range(start, len(self.text)))
        return gaps

    @property
    def prose(self) -> str:
        """Return the text outside the spans, with a space for each span."""
        return " ".join(self.text[gap.start : gap.stop] for gap in self.gaps)

    @property
    def has_words(self) -> bool:
        """Tell whether there is anything for a model to do."""
        return self.guide is not None or any(map(str.isalnum, self.prose))

    def parts(self, is_tokenised: bool) -> list[Sentence]:
        """Return two or more shorter sentences, or none if there is no place to cut."""
        offsets = cuts(self.text, offsets_inside(self.spans), inside_words=not is_tokenised)
        if not offsets:
            return []
        parts = []
        for part in sentences_between([0, *offsets, len(self.text)], self.text, self.spans):
            start = self.start + part.start
            parts.append(replace(part, start=start, was_in_capitals=self.was_in_capitals))
        return guided(parts, self.guide)


@dataclass(frozen=True)
class Segment:
    """What is translated as one: a line, a paragraph or a message."""

    source: str
    text: str
    """This is `source` without its `pairs`. What lies outside the sentences is copied."""
    sentences: list[Sentence]
    pairs: list[TagPair] = field(default_factory=list)
    breaks: list[Span] = field(default_factory=list)
    """The spans that stand between the sentences."""
    tokenised: bool = False
    placeholders: Placeholders = Placeholders()
    memory: Memory | None = None
    notes: MessageNotes = MessageNotes()
    kept_tags: frozenset[str] = frozenset()
    """The tags that were left in `text`, for an engine that places them by itself."""


def parse_raw(
    source: str,
    lang: str,
    glossary: Glossary | None,
    placeholders: Placeholders = Placeholders(),
    keeps_tags: bool = False,
) -> Segment:
    """Take a raw text's tags out, find its protected spans and terms, and cut it into sentences."""
    source = _without_soft_hyphens(source, placeholders)
    protected = _merged(source, find_protected(source, placeholders))
    text, untagged_spans, pairs = take_out_pairs(source, protected, placeholders.is_message)
    tags = []
    if keeps_tags:
        tags = list(_movable_tags(pairs))
        # Markdown's delimiters are found only as pairs, and so are not among the spans yet.
        delimiters = [tag for tag in tags if tag.text[0] in "*_~[]!"]
        text, protected, pairs = source, with_spans(delimiters, protected), []
    else:
        protected = untagged_spans
    flowing = _unwrapped_outside(text, protected)
    terms = glossary.find(flowing, protected) if glossary else []
    spans = with_spans([term for term in terms if not _LINE_BREAK.search(term.text)], protected)
    closed = offsets_inside(spans)
    breaks = [span for span in spans if span.breaks]
    in_sentences = [span for span in spans if not span.breaks]

    sentences = []
    for line in _lines(flowing, text, breaks, closed):
        edges = [line.start]
        for offset in sentence_starts(flowing[line.start : line.stop], language_of(lang)):
            if line.start + offset not in closed:
                edges.append(line.start + offset)
        sentences += sentences_between([*edges, line.stop], flowing, in_sentences)
    kept_tags = frozenset(tag.text for tag in tags)
    return Segment(
        source, text, sentences, pairs, breaks, placeholders=placeholders, kept_tags=kept_tags
    )


def parse_plain(source: str) -> Segment:
    """Take each line as it is, for a model's own output."""
    line_starts = [match.end() for match in regex.finditer(r"[\r\n]+", source)]
    return Segment(source, source, sentences_between([0, *line_starts, len(source)], source, []))


def guided(sentences: list[Sentence], guide: Guide | None) -> list[Sentence]:
    """Give each sentence its share of a guide."""
    if guide is None or not sentences:
        return sentences
    shares = guide.shared_among([sentence.text for sentence in sentences])
    return [replace(each, guide=share) for each, share in zip(sentences, shares, strict=True)]


def offsets_inside(spans: Iterable[Span]) -> set[int]:
    """Return the offsets at which a cut would part a span."""
    offsets: set[int] = set()
    for span in spans:
        offsets.update(range(span.start + 1, span.end))
    return offsets


def sentences_between(edges: list[int], text: str, spans: Sequence[Span]) -> list[Sentence]:
    """Return one sentence between each two edges, unless only white space lies there."""
    sentences = []
    for edge, end in pairwise(edges):
        stretch = text[edge:end].lstrip()
        if not stretch:
            continue
        start = end - len(stretch)
        first = bisect_left(spans, start, key=lambda span: span.start)
        stop = bisect_left(spans, end, key=lambda span: span.start)
        own_spans = [span.moved(-start) for span in spans[first:stop]]
        sentences.append(Sentence(start, stretch.rstrip(), own_spans))
    return sentences


def _movable_tags(pairs: Sequence[TagPair]) -> Iterator[Span]:
    """Yield the tags that tag projection would place. One that plays a word's part is none."""
    for pair in pairs:
        if not pair.is_word:
            yield from filter(None, (pair.opening, pair.closing))
        yield from _movable_tags(pair.children)


def _without_soft_hyphens(text: str, placeholders: Placeholders) -> str:
    """They say where a source word may be broken, and would make a model misread the word."""
    if not _SOFT_HYPHEN.search(text):
        return text
    closed = offsets_inside(find_protected(text, placeholders))
    return str(_SOFT_HYPHEN.sub(lambda found: found[0] if found.start() in closed else "", text))


def _unwrapped_outside(text: str, protected: Sequence[Span]) -> str:
    """Make spaces of the line breaks that only wrap a sentence, but of none inside a span."""
    flowing = unwrapped(text)
    if flowing == text:
        return text
    characters = list(flowing)
    for span in protected:
        characters[span.start : span.end] = text[span.start : span.end]
    return "".join(characters)


def _lines(text: str, typed: str, breaks: Sequence[Span], closed: set[int]) -> list[range]:
    """Return the stretches between line breaks and block tags, which no sentence crosses.

    `typed` is `text` with the line breaks that only wrap it, whose indents are no columns.
    """
    holes = [span.place for span in breaks]
    for match in _LINE_BREAK.finditer(text):
        is_indent = match[0][0] == " " and "\n" in typed[match.start() : match.end()]
        if match.start() not in closed and not is_indent:
            holes.append(range(*match.span()))
    lines = []
    start = 0
    for hole in sorted(holes, key=lambda hole: hole.start):
        lines.append(range(start, hole.start))
        start = hole.stop
    lines.append(range(start, len(text)))
    return lines


def _merged(text: str, spans: list[Span]) -> list[Span]:
    """Join spans such as those of `%Y-%m-%d` and `file_%d.txt`, which need one substitute."""
    merged: list[Span] = []
    for span in spans:
        if merged and _are_one_thing(text, merged[-1], span):
            last = merged[-1]
            kind = Kind.PLACEHOLDER if span.kind is Kind.PLACEHOLDER else last.kind
            strict = last.strict or span.strict
            joined = text[last.start : span.end]
            merged[-1] = replace(last, end=span.end, kind=kind, text=joined, strict=strict)
        else:
            merged.append(span)
    return merged


def _are_one_thing(text: str, left: Span, right: Span) -> bool:
    if any(span.breaks or span.kind is Kind.TAG for span in (left, right)):
        return False
    if "%%" in (left.text, right.text):
        return False  # Each language has its own place for the per cent sign.
    return _GLUE.fullmatch(text, left.end, right.start) is not None
