"""Write the tags into a translation, and escape what would make it ill-formed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, repeat

import regex

from ..._checks.faults import Fault, FaultKind
from ..._text.edits import Edit, Placed, apply_edits, masked
from ..._text.kinds import Kind
from ..._text.tags import TagPair
from ..result import Result, all_pairs
from .nesting import Insertion

_SHOWS_MARKUP = regex.compile(r"</[\w:.-]++\s*+>|/>|&#?\w++;")
_SHORT_TAG = regex.compile(r'<g\d+>|<x\d+/>|<br id="\d+"/>')
"""These come from an HTML or XLIFF file, whose text is plain here and is escaped when written."""
_BARE = regex.compile(r"<|&(?!(?:amp|lt|gt|quot|apos);)|>")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def write(result: Result, insertions: Sequence[Insertion], review: Sequence[str]) -> Result:
    edits = [Edit(range(each.offset, each.offset), each.tag.text, each.tag) for each in insertions]
    edits += [Edit(each.old, "") for each in insertions if each.old]
    edits += _escapes(result) + _entities(result)
    if not edits and not result.segment.pairs:
        return result
    text, placed = apply_edits(result.text, edits)
    rewritten = {each.old for each in insertions if each.old}
    in_output = _Shifts([(edit.old, len(edit.text)) for edit in edits])
    in_source = _Shifts([each for pair in all_pairs(result.segment.pairs) for each in _taken(pair)])
    for each in (each for each in result.placed if each.output not in rewritten):
        old = in_source.of(range(each.span.start, each.span.end))
        spelt = result.segment.source[old.start : old.stop]
        span = replace(each.span, start=old.start, end=old.stop, text=spelt)
        placed.append(Placed(span, in_output.of(each.output)))
    placed.sort(key=lambda each: each.output.start)
    guesses = [Fault(FaultKind.TAG, reason, certain=False) for reason in review]
    return replace(result, text=text, placed=placed, faults=[*result.faults, *guesses])


class _Shifts:
    """Carries ranges over changes, each of which is an old range and its new length."""

    def __init__(self, changes: Sequence[tuple[range, int]]) -> None:
        changes = sorted(changes, key=lambda change: (change[0].stop, change[0].start))
        self._ends = [(old.stop, old.start) for old, _ in changes]
        self._shifts = [0, *accumulate(length - len(old) for old, length in changes)]

    def of(self, old: range) -> range:
        """What is inserted at either end stays outside."""
        start = old.start + self._shifts[bisect_right(self._ends, (old.start, old.start))]
        stop = old.stop + self._shifts[bisect_left(self._ends, (old.stop, old.stop))]
        return range(start, max(start, stop))


def _taken(pair: TagPair) -> Iterator[tuple[range, int]]:
    """What the untagged text has in the place of each of its tags, and that tag's length."""
    words = pair.words
    yield (words[:0] if pair.closing else words), len(pair.opening.text)
    if pair.closing:
        yield range(words.stop, words.stop), len(pair.closing.text)


def _entities(result: Result) -> list[Edit]:
    """A character that the source spelt with an entity is spelt so wherever the model wrote it."""
    segment = result.segment
    entities = {p.words.start: p.opening.text for p in all_pairs(segment.pairs) if p.is_entity}
    if not entities:
        return []
    spans = [each for each in result.placed if each.span.is_protected]
    source = masked(segment.text, [range(each.span.start, each.span.end) for each in spans])
    output = masked(result.text, [each.output for each in spans])
    edits: list[Edit] = []
    for character, entity in {segment.text[k]: entity for k, entity in entities.items()}.items():
        own = [entities.get(m.start(), character) for m in regex.finditer(character, source)]
        found = [range(*match.span()) for match in regex.finditer(character, output)]
        edits += map(Edit, found, own if len(own) == len(found) else repeat(entity))
    return edits


def _escapes(result: Result) -> list[Edit]:
    """Only where the source is markup, and has no bare `&` or `<` of its own."""
    segment = result.segment
    spans = [each for each in result.placed if each.span.is_protected]
    markup = [pair.opening.text for pair in all_pairs(segment.pairs) if not pair.is_word]
    markup += filter(_SHOWS_MARKUP.search, (p.span.text for p in spans if p.span.kind != Kind.URL))
    if segment.tokenised or all(map(_SHORT_TAG.fullmatch, markup)):
        return []
    prose = masked(segment.text, [range(each.span.start, each.span.end) for each in spans])
    own = set(_BARE.findall(prose))
    if own - {">"}:
        return []
    bare = _BARE.finditer(masked(result.text, [each.output for each in spans]))
    return [Edit(range(*m.span()), _ESCAPES[m[0]]) for m in bare if m[0] not in own]
