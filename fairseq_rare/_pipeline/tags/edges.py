"""From a pair's words to the phrases to look for, and from their places to the pair's edges."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from ..._text.edits import Placed
from ..._text.tags import TagPair
from ..result import Piece, Result, all_pairs
from .alignment import Alignment, Place, Tokens

_BRACKETS = {"(": ")", "[": "]", '"': '"'}


@dataclass(frozen=True)
class _Edge:
    """Where a tag stands beside a phrase: at `offset` of the sentence, which may lie outside it."""

    alignment: Alignment
    phrase: range
    offset: int
    opens: bool


class Edges:
    """Make it, find the phrases that its `alignments` want, and then ask for each `place`."""

    def __init__(self, result: Result) -> None:
        self.alignments: dict[int, Alignment] = {}
        self._result, self._pieces = result, result.pieces
        self._words = {p.span.start: p.output for p in result.placed if p.span.is_protected}
        pairs = (pair for pair in all_pairs(result.segment.pairs) if pair.closing or not pair.words)
        self._edges = {pair.opening.start: self._ask(pair.words) for pair in pairs}

    def place(self, pair: TagPair) -> Place | None:
        """In the characters of the result's text. None if there is no tag to place."""
        if pair.is_entity:
            return None
        if pair.is_word:
            output = self._words.get(pair.words.start)
            return Place(output) if output else None
        (start, first), (stop, last) = map(_resolved, self._edges[pair.opening.start])
        return Place(range(start, max(start, stop)), first and last)

    def sentence_at(self, offset: int, opens: bool) -> int:
        """A number that grows along the source, and is the same for all the edges in a sentence."""
        k = self._first_after(offset) if opens else self._last_before(offset)
        sentence = self._pieces[k].sentence if 0 <= k < len(self._pieces) else None
        inside = sentence and sentence.start <= offset - (not opens) < sentence.end
        return 2 * sentence.start + 1 if sentence and inside else 2 * offset

    def _first_after(self, offset: int) -> int:
        return bisect_right(self._pieces, offset, key=lambda piece: piece.sentence.end)

    def _last_before(self, offset: int) -> int:
        return bisect_left(self._pieces, offset, key=lambda piece: piece.sentence.start) - 1

    def _ask(self, words: range) -> tuple[_Edge | int, _Edge | int]:
        first, last = self._first_after(words.start), self._last_before(words.stop)
        if first > last:
            return self._after(last, words.start), self._after(last, words.stop)
        if not self._result.segment.text[words.start : words.stop].strip():
            return self._beside_a_word(first, words)
        return self._edge(first, words, opens=True), self._edge(last, words, opens=False)

    def _after(self, k: int, offset: int) -> int:
        """What lies between the sentences is copied."""
        return offset + (
            self._pieces[k].output.stop - self._pieces[k].sentence.end if k >= 0 else 0
        )

    def _edge(self, k: int, words: range, opens: bool) -> _Edge | int:
        piece, text = self._pieces[k], self._result.segment.text
        start, end = piece.sentence.start, piece.sentence.end
        whole = words.start <= start and end <= words.stop
        outside = text[words.start : start] if opens else text[end : words.stop]
        if _is_copy(piece) or outside.strip() or whole or not piece.text.strip():
            if opens:
                return min(words.start - start + piece.output.start, piece.output.stop)
            return max(self._after(k, words.stop), piece.output.start)
        alignment = self._alignment(k)
        phrase = alignment.source.core(
            alignment.source.over(range(words.start - start, words.stop - start))
        )
        alignment.wanted[phrase] = None
        return _Edge(alignment, phrase, (words.start if opens else words.stop) - start, opens)

    def _beside_a_word(self, k: int, words: range) -> tuple[_Edge | int, _Edge | int]:
        """What holds no words goes with the word that it touches, or else with the next."""
        piece = self._pieces[k]
        start, stop = (offset - piece.sentence.start for offset in (words.start, words.stop))
        if _is_copy(piece) or not piece.text.strip():
            first, last = (min(piece.output.start + n, piece.output.stop) for n in (start, stop))
            return first, last
        alignment = self._alignment(k)
        source = alignment.source
        core, point = source.core(), source.over(range(start, start))
        if point:  # inside a word
            phrase, opens = point, False
        elif not core.start < point.start < core.stop:
            phrase, opens = core, point.start <= core.start
        else:
            opens = source.ranges[point.start - 1].stop < start
            onward = range(point.start, core.stop) if opens else range(point.start - 1, -1, -1)
            word = next((n for n in onward if source.is_word[n]), onward[0])
            phrase = range(word, word + 1)
        alignment.wanted[phrase] = None
        return _Edge(alignment, phrase, start, opens), _Edge(alignment, phrase, stop, opens)

    def _alignment(self, k: int) -> Alignment:
        if k not in self.alignments:
            piece = self._pieces[k]
            placed: list[Placed] = list(piece.candidate.placed) if piece.candidate else []
            self.alignments[k] = Alignment(piece, placed)
        return self.alignments[k]


def _is_copy(piece: Piece) -> bool:
    return piece.text == piece.sentence.text


def _resolved(edge: _Edge | int) -> tuple[int, bool]:
    if isinstance(edge, int):
        return edge, True
    alignment = edge.alignment
    source, output, place = alignment.source, alignment.output, alignment.found[edge.phrase]
    held = source.characters(edge.phrase)
    if held.start < edge.offset < held.stop:
        offset, sure = _inside_a_word(edge, place.output)
    else:
        offset, sure = _over_the_margin(edge, _balanced(output, place.output, edge)), True
    return alignment.piece.output.start + offset, sure and place.sure


def _inside_a_word(edge: _Edge, run: range) -> tuple[int, bool]:
    """Beside the part that came through, or else as many letters from the word's nearer end."""
    source, output, phrase = edge.alignment.source, edge.alignment.output, edge.phrase
    if len(phrase) > 1:
        phrase, run = (phrase[:1], run[:1]) if edge.opens else (phrase[-1:], run[-1:])
    word, translation = source.spelling(phrase).lower(), output.spelling(run).lower()
    cut, room = edge.offset - source.characters(phrase).start, output.characters(run)
    head, tail = word[:cut], word[cut:]
    starts, ends = translation.startswith(head), translation.endswith(tail)
    from_start = starts if starts != ends else len(head) <= len(tail)
    offset = room.start + cut if from_start else room.stop - len(tail)
    return min(max(offset, room.start), room.stop), starts or ends or cut == 1


def _balanced(output: Tokens, run: range, edge: _Edge) -> range:
    """With the other half of a bracket or quotation mark that the model has put in the run."""
    source, first, stop = edge.alignment.source, run.start, run.stop
    held, keys = source.keys[edge.phrase.start : edge.phrase.stop], output.keys[first:stop]
    for opening, closing in _BRACKETS.items():
        marks = {opening, closing}
        if sum(key in marks for key in keys) % 2 > sum(key in marks for key in held) % 2:
            if output.keys[stop : stop + 1] == [closing]:
                stop += 1
            elif first and output.keys[first - 1] == opening:
                first -= 1
    return range(first, stop)


def _over_the_margin(edge: _Edge, run: range) -> int:
    """Past the punctuation and white space that lay between the phrase and the tag."""
    source, output = edge.alignment.source, edge.alignment.output
    side, step = (0, -1) if edge.opens else (-1, 1)
    held = source.characters(edge.phrase)
    margin = range(edge.offset, held.start) if edge.opens else range(held.stop, edge.offset)
    marks = source.over(margin)[::step] if margin else range(0)
    token = run[side]
    for mark in marks:
        if 0 <= token + step < len(output) and output.keys[token + step] == source.keys[mark]:
            token += step
    last = source.ranges[marks[-1] if marks else edge.phrase[side]]
    spaces = last.start - edge.offset if edge.opens else edge.offset - last.stop
    offset = output.ranges[token].start if edge.opens else output.ranges[token].stop
    if 0 <= token + step < len(output):
        beyond = output.ranges[token + step]
        room = offset - beyond.stop if edge.opens else beyond.start - offset
    else:  # the white space between the sentences
        room = -edge.offset if edge.opens else edge.offset - len(source.text)
    return offset + step * max(min(spaces, room), 0)
