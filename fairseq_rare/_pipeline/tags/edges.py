"""From a pair's words to the phrases to look for, and from their places to the pair's edges."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from ..._text.tags import TagPair
from ..result import Piece, Result, all_pairs
from .alignment import Alignment, Projection
from .offsets import PhraseEdge, TagOffset, project_edge

_Edge = PhraseEdge | TagOffset
"""A tag's offset in the translation is known at once, or waits until a phrase has been found."""


@dataclass(frozen=True)
class _PairEdges:
    opening: _Edge
    closing: _Edge


class Edges:
    """The edges of a result's pairs.

    Make it, settle the phrases that its `alignments` ask for, and then `project` each pair.
    """

    def __init__(self, result: Result) -> None:
        self.alignments: dict[int, Alignment] = {}
        """The keys are the numbers of the sentences that need one."""
        self._text = result.segment.text
        self._pieces = result.pieces
        self._copies: dict[int, range] = {}
        for each in result.placed:
            if each.span.is_protected:
                self._copies[each.span.start] = each.output
        pairs = all_pairs(result.segment.pairs)
        self._tag_offsets: set[int] = set()
        for pair in pairs:
            self._tag_offsets.update((pair.words.start, pair.words.stop))
        self._edges: dict[int, _PairEdges] = {}
        for pair in pairs:
            if not pair.is_word and not pair.is_entity:
                self._edges[pair.opening.start] = self._edges_around(pair.words)

    def project(self, pair: TagPair) -> Projection | None:
        """Return the range of the translation that a pair encloses, if it has a tag to place."""
        if pair.is_entity:
            return None
        if pair.is_word:
            output = self._copies.get(pair.words.start)
            return Projection(output) if output else None
        edges = self._edges[pair.opening.start]
        start, stop = _resolved(edges.opening), _resolved(edges.closing)
        output = range(start.offset, max(start.offset, stop.offset))
        return Projection(output, start.sure and stop.sure)

    def sentence_at(self, offset: int, opens: bool) -> int:
        """Return a key that grows along the source, and is the same for all edges in a sentence."""
        if opens:
            number, character = self._first_ending_after(offset), offset
        else:
            number, character = self._last_starting_before(offset), offset - 1
        if 0 <= number < len(self._pieces):
            sentence = self._pieces[number].sentence
            if sentence.start <= character < sentence.end:
                return 2 * sentence.start + 1
        return 2 * offset

    def _first_ending_after(self, offset: int) -> int:
        return bisect_right(self._pieces, offset, key=lambda piece: piece.sentence.end)

    def _last_starting_before(self, offset: int) -> int:
        return bisect_left(self._pieces, offset, key=lambda piece: piece.sentence.start) - 1

    def _edges_around(self, words: range) -> _PairEdges:
        first = self._first_ending_after(words.start)
        last = self._last_starting_before(words.stop)
        if first > last:  # The pair lies between two sentences.
            start, stop = self._after(last, words.start), self._after(last, words.stop)
            return _PairEdges(TagOffset(start), TagOffset(stop))
        if not self._text[words.start : words.stop].strip():
            return self._beside_a_word(first, words)
        return _PairEdges(self._opening_edge(first, words), self._closing_edge(last, words))

    def _after(self, number: int, offset: int) -> int:
        """Carry over an offset that follows a sentence. What lies between sentences is copied."""
        if number < 0:
            return offset
        piece = self._pieces[number]
        return piece.output.stop + offset - piece.sentence.end

    def _opening_edge(self, number: int, words: range) -> _Edge:
        piece = self._pieces[number]
        offset = words.start - piece.sentence.start
        if _needs_no_search(piece, words) or self._text[words.start : piece.sentence.start].strip():
            return TagOffset(min(piece.output.start + offset, piece.output.stop))
        return self._phrase_edge(number, words, offset, opens=True)

    def _closing_edge(self, number: int, words: range) -> _Edge:
        piece = self._pieces[number]
        if _needs_no_search(piece, words) or self._text[piece.sentence.end : words.stop].strip():
            return TagOffset(max(self._after(number, words.stop), piece.output.start))
        return self._phrase_edge(number, words, words.stop - piece.sentence.start, opens=False)

    def _phrase_edge(self, number: int, words: range, offset: int, opens: bool) -> PhraseEdge:
        alignment = self._alignment(number)
        start = alignment.piece.sentence.start
        enclosed = alignment.source.over(range(words.start - start, words.stop - start))
        phrase = alignment.source.core(enclosed)
        alignment.ask(phrase)
        return PhraseEdge(alignment, phrase, offset, opens)

    def _beside_a_word(self, number: int, words: range) -> _PairEdges:
        """What holds no words goes with the word that it touches, or else with the next."""
        piece = self._pieces[number]
        start = words.start - piece.sentence.start
        stop = words.stop - piece.sentence.start
        if _is_copied_or_empty(piece):
            return _PairEdges(
                TagOffset(min(piece.output.start + start, piece.output.stop)),
                TagOffset(min(piece.output.start + stop, piece.output.stop)),
            )

        alignment = self._alignment(number)
        source = alignment.source
        core = source.core()
        around = source.over(range(start, start))
        if around:  # It lies inside a word.
            phrase, opens = around, False
        elif not core.start < around.start < core.stop:  # It lies before or after all the words.
            phrase, opens = core, around.start <= core.start
        else:
            opens = source.ranges[around.start - 1].stop < start
            onward = range(around.start, core.stop) if opens else range(around.start - 1, -1, -1)
            word = source.first_word(onward)
            if word is None:
                word = onward[0]
            phrase = range(word, word + 1)
        alignment.ask(phrase)
        return _PairEdges(
            PhraseEdge(alignment, phrase, start, opens), PhraseEdge(alignment, phrase, stop, opens)
        )

    def _alignment(self, number: int) -> Alignment:
        if number not in self.alignments:
            self.alignments[number] = Alignment(self._pieces[number], self._tag_offsets)
        return self.alignments[number]


def _is_copied_or_empty(piece: Piece) -> bool:
    return piece.text == piece.sentence.text or not piece.text.strip()


def _needs_no_search(piece: Piece, words: range) -> bool:
    holds_the_sentence = words.start <= piece.sentence.start and piece.sentence.end <= words.stop
    return holds_the_sentence or _is_copied_or_empty(piece)


def _resolved(edge: _Edge) -> TagOffset:
    if isinstance(edge, PhraseEdge):
        return project_edge(edge)
    return edge
