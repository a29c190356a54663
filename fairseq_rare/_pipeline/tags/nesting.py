"""From where each pair would like to be, to tags that nest as the source's do."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..._text.spans import Span
from ..._text.tags import TagPair
from ..result import Result
from .edges import Edges


@dataclass(frozen=True)
class Insertion:
    offset: int
    tag: Span
    old: range = range(0)
    """Where the text has it now, if it plays a word's part."""


@dataclass
class _Node:
    pair: TagPair
    wanted: range
    sure: bool
    children: list[_Node]
    start: int
    stop: int


def nest(result: Result, edges: Edges) -> tuple[list[Insertion], list[str]]:
    """All the tags in their order, and a reason for each whose place is in doubt."""
    protected = (placed.output for placed in result.placed if placed.span.is_protected)
    closed = {k: span for span in protected for k in span[1:]} if result.segment.pairs else {}
    insertions, review = [], []

    def grow(pairs: Sequence[TagPair]) -> list[_Node]:
        nodes = []
        for pair in pairs:
            if place := edges.place(pair):
                start, stop = place.output.start, place.output.stop
                start = closed[start].start if start in closed else start
                stop = (closed[stop].stop if stop in closed else stop) if place.output else start
                children = grow(pair.children)
                for child in (child for child in children if child.pair.words):
                    start, stop = min(start, child.start), max(stop, child.stop)
                nodes.append(_Node(pair, range(start, stop), place.sure, children, start, stop))
        return nodes

    def add(nodes: list[_Node], parent: _Node | None) -> None:
        room = range(parent.start, parent.stop) if parent else range(len(result.text))
        wide = _side_by_side([node for node in nodes if node.pair.words], room, edges)
        for node in wide:
            _trim(node, result.text)
        points = _between([node for node in nodes if not node.pair.words], wide, room, parent)
        for node in sorted(wide + points, key=lambda n: (n.start, n.stop, n.pair.opening.start)):
            pair = node.pair
            if not node.sure or _lost_words(node, result.text):
                review.append(f"the place of {pair.opening.text} is a guess")
            insertions.append(
                Insertion(node.start, pair.opening, node.wanted if pair.is_word else range(0))
            )
            if pair.closing:
                add(node.children, node)
                insertions.append(Insertion(node.stop, pair.closing))

    add(grow(result.segment.pairs), None)
    return insertions, review


def _side_by_side(nodes: list[_Node], room: range, edges: Edges) -> list[_Node]:
    """In the output's order. Of two that overlap, the doubtful or else the longer gives way."""

    def order(node: _Node) -> tuple[int, int, int]:
        words = node.pair.words
        sentences = edges.sentence_at(words.start, True), edges.sentence_at(words.stop, False)
        return *sentences, node.start + node.stop

    def claim(node: _Node) -> tuple[bool, bool, int]:
        return node.pair.is_word, node.sure, -len(node.wanted)

    nodes = sorted(nodes, key=order)
    for left, right in pairwise(nodes):
        if left.stop > right.start and claim(right) > claim(left):
            left.stop = right.start
    end = room.start
    for node in nodes:
        node.start = min(max(node.start, end), room.stop)
        node.stop = end = min(max(node.stop, node.start), room.stop)
    return nodes


def _trim(node: _Node, text: str) -> None:
    """An edge that had to give way takes in no white space."""
    while node.wanted.start < node.start < node.stop and text[node.start].isspace():
        node.start += 1
    while node.start < node.stop < node.wanted.stop and text[node.stop - 1].isspace():
        node.stop -= 1


def _between(
    points: list[_Node], wide: list[_Node], room: range, parent: _Node | None
) -> list[_Node]:
    """What holds no text stays beside a tag that it touched, and out of the other pairs."""
    after = {node.pair.words.stop: node.stop for node in wide}
    before = {node.pair.words.start: node.start for node in wide}
    if parent:
        after |= {parent.pair.words.start: room.start, parent.pair.words.stop: room.stop}
    for node in points:
        source = node.pair.words.start
        touched = after.get(source, before.get(source))
        node.sure |= touched is not None
        node.start = min(max(node.start if touched is None else touched, room.start), room.stop)
        k = bisect_right(wide, node.start, key=lambda other: other.stop)
        if k < len(wide) and wide[k].start < node.start:
            node.start = wide[k].start if source <= wide[k].pair.words.start else wide[k].stop
    halves = [node for node in points if node.pair.is_half]
    for node, offset in zip(halves, sorted(node.start for node in halves), strict=True):
        node.start = offset
    for node in points:
        node.stop = node.start
    return points


def _lost_words(node: _Node, text: str) -> bool:
    wanted = node.wanted
    lost = text[wanted.start : min(node.start, wanted.stop)]
    lost += text[max(node.stop, wanted.start) : wanted.stop]
    return any(map(str.isalnum, lost))
