"""From the run that translates a phrase to the very offset of a tag beside it, or inside it."""

from __future__ import annotations

from dataclasses import dataclass

from .alignment import Alignment

_BRACKETS = {"(": ")", "[": "]", '"': '"'}


@dataclass(frozen=True)
class PhraseEdge:
    """A tag that goes with the start or the end of a phrase."""

    alignment: Alignment
    phrase: range
    offset: int
    """This is the tag's offset from the start of the sentence, and may lie outside it."""
    opens: bool
    """Whether the tag goes with the phrase's start."""


@dataclass(frozen=True)
class TagOffset:
    """Where a tag goes in a translation, and whether that is more than a guess."""

    offset: int
    sure: bool = True


def project_edge(edge: PhraseEdge) -> TagOffset:
    """Return the offset in the segment's translation of a tag whose phrase has been settled."""
    alignment = edge.alignment
    projection = alignment.found[edge.phrase]
    characters = alignment.source.characters(edge.phrase)
    if characters.start < edge.offset < characters.stop:
        in_sentence = _inside_a_word(edge, projection.output)
    else:
        run = _with_balanced_brackets(edge, projection.output)
        in_sentence = TagOffset(_before_run(edge, run) if edge.opens else _after_run(edge, run))
    offset = alignment.piece.output.start + in_sentence.offset
    return TagOffset(offset, in_sentence.sure and projection.sure)


def _inside_a_word(edge: PhraseEdge, run: range) -> TagOffset:
    """Go beside the part that came through, or else as many letters from the word's nearer end."""
    source, output = edge.alignment.source, edge.alignment.output
    phrase = edge.phrase
    if len(phrase) > 1 and edge.opens:
        phrase, run = phrase[:1], run[:1]
    elif len(phrase) > 1:
        phrase, run = phrase[-1:], run[-1:]

    word = source.spelling(phrase).lower()
    cut = edge.offset - source.characters(phrase).start
    head, tail = word[:cut], word[cut:]
    translation = output.spelling(run).lower()
    head_came_through = translation.startswith(head)
    tail_came_through = translation.endswith(tail)

    counts_from_start = len(head) <= len(tail)
    if head_came_through != tail_came_through:
        counts_from_start = head_came_through
    room = output.characters(run)
    offset = room.start + cut if counts_from_start else room.stop - len(tail)
    holds_the_initial = cut == 1
    sure = head_came_through or tail_came_through or holds_the_initial
    return TagOffset(min(max(offset, room.start), room.stop), sure)


def _with_balanced_brackets(edge: PhraseEdge, run: range) -> range:
    """Take in the other half of a bracket or quotation mark that the model has put in the run."""
    output = edge.alignment.output
    phrase_keys = edge.alignment.source.keys_of(edge.phrase)
    run_keys = output.keys_of(run)
    first, stop = run.start, run.stop
    for opening, closing in _BRACKETS.items():
        marks = {opening, closing}
        if not _has_odd_number(run_keys, marks) or _has_odd_number(phrase_keys, marks):
            continue
        if stop < len(output) and output.keys[stop] == closing:
            stop += 1
        elif first > 0 and output.keys[first - 1] == opening:
            first -= 1
    return range(first, stop)


def _has_odd_number(keys: list[str], marks: set[str]) -> bool:
    return sum(key in marks for key in keys) % 2 == 1


def _before_run(edge: PhraseEdge, run: range) -> int:
    """Go back over the punctuation and white space that lay between the tag and its phrase."""
    source, output = edge.alignment.source, edge.alignment.output
    margin = range(edge.offset, source.characters(edge.phrase).start)
    marks = source.over(margin) if margin else range(0)
    token = run[0]
    for mark in reversed(marks):
        if token > 0 and output.keys[token - 1] == source.keys[mark]:
            token -= 1

    outermost = marks[0] if marks else edge.phrase[0]
    spaces = source.ranges[outermost].start - edge.offset
    offset = output.ranges[token].start
    room = -edge.offset  # Before the first token there is only the space between the sentences.
    if token > 0:
        room = offset - output.ranges[token - 1].stop
    return offset - max(min(spaces, room), 0)


def _after_run(edge: PhraseEdge, run: range) -> int:
    """Go on over the punctuation and white space that lay between the phrase and its tag."""
    source, output = edge.alignment.source, edge.alignment.output
    margin = range(source.characters(edge.phrase).stop, edge.offset)
    marks = source.over(margin) if margin else range(0)
    token = run[-1]
    for mark in marks:
        if token + 1 < len(output) and output.keys[token + 1] == source.keys[mark]:
            token += 1

    outermost = marks[-1] if marks else edge.phrase[-1]
    spaces = edge.offset - source.ranges[outermost].stop
    offset = output.ranges[token].stop
    room = edge.offset - len(source.text)  # The space between the sentences follows the last token.
    if token + 1 < len(output):
        room = output.ranges[token + 1].start - offset
    return offset + max(min(spaces, room), 0)
