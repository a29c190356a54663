"""From where each pair would like to be, to tags that nest as the source's do."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..._checks.faults import Fault, FaultKind
from ..._text.kinds import URL, Kind
from ..._text.protected import is_positional
from ..._text.spans import Span
from ..._text.tags import TagPair
from ..result import Result
from .edges import Edges


@dataclass(frozen=True)
class TagInsertion:
    """An order to write a tag at an offset of the translation."""

    offset: int
    tag: Span
    old: range = range(0)
    """If the tag plays a word's part, the translation already has it here."""


@dataclass
class _Node:
    """A pair in the translation. Its `start` and `stop` begin as `wanted`, and may give way."""

    pair: TagPair
    wanted: range
    sure: bool
    children: list[_Node]
    start: int
    stop: int


class Nesting:
    """All the tags of a result as `insertions`, in order, and the `faults` of those in doubt."""

    def __init__(self, result: Result, edges: Edges) -> None:
        self.insertions: list[TagInsertion] = []
        self.faults: list[Fault] = []
        self._text = result.text
        self._edges = edges
        self._copy_around: dict[int, range] = {}
        """For each offset inside a protected span, where no tag may fall, this is its range."""
        if not result.segment.pairs:
            return
        for each in result.placed:
            if each.span.is_protected:
                self._copy_around.update(dict.fromkeys(each.output[1:], each.output))
        self._insert(self._nodes(result.segment.pairs), parent=None)
        self._check_order()

    def _nodes(self, pairs: Sequence[TagPair]) -> list[_Node]:
        """Project the pairs, and widen each so that it holds its children and cuts no span."""
        nodes = []
        for pair in pairs:
            projection = self._edges.project(pair)
            if projection is None:
                continue
            start, stop = projection.output.start, projection.output.stop
            if start in self._copy_around:
                start = self._copy_around[start].start
            if not projection.output:
                stop = start
            elif stop in self._copy_around:
                stop = self._copy_around[stop].stop
            children = self._nodes(pair.children)
            for child in children:
                if child.pair.words:
                    start, stop = min(start, child.start), max(stop, child.stop)
            nodes.append(_Node(pair, range(start, stop), projection.sure, children, start, stop))
        return nodes

    def _insert(self, siblings: list[_Node], parent: _Node | None) -> None:
        room = range(parent.start, parent.stop) if parent else range(len(self._text))
        filled = self._side_by_side([node for node in siblings if node.pair.words], room)
        for node in filled:
            _trim(node, self._text)
        empty = [node for node in siblings if not node.pair.words]
        _put_between(empty, filled, room, parent)

        for node in sorted(filled + empty, key=_order_in_output):
            pair = node.pair
            if not node.sure or _has_lost_words(node, self._text):
                message = f"the place of {pair.opening.text} is a guess"
                self.faults.append(Fault(FaultKind.TAG, message, certain=False))
            old = node.wanted if pair.is_word else range(0)
            self.insertions.append(TagInsertion(node.start, pair.opening, old))
            if pair.closing:
                self._insert(node.children, node)
                self.insertions.append(TagInsertion(node.stop, pair.closing))

    def _side_by_side(self, nodes: list[_Node], room: range) -> list[_Node]:
        """Return the nodes in the output's order, cut so that none overlaps or leaves `room`."""

        def by_sentence_then_middle(node: _Node) -> tuple[int, int, int]:
            first = self._edges.sentence_at(node.pair.words.start, opens=True)
            last = self._edges.sentence_at(node.pair.words.stop, opens=False)
            return first, last, node.start + node.stop

        nodes = sorted(nodes, key=by_sentence_then_middle)
        for left, right in pairwise(nodes):
            if left.stop > right.start and _priority(right) > _priority(left):
                left.stop = right.start
        free_from = room.start
        for node in nodes:
            node.start = _clamped(node.start, free_from, room.stop)
            node.stop = _clamped(node.stop, node.start, room.stop)
            free_from = node.stop
        return nodes

    def _check_order(self) -> None:
        """A program fills `%sthis%s and %sthat%s` in order, so such pairs may not change places."""
        starts = []
        for insertion in self.insertions:
            tag = insertion.tag
            is_placeholder = tag.kind is Kind.TAG and not tag.text.startswith("<")
            text = URL.sub("", tag.text)  # A Markdown link may have `%20` in its target.
            if is_placeholder and is_positional(Span(0, 0, Kind.PLACEHOLDER, text)):
                starts.append(tag.start)
        if starts != sorted(starts):
            message = "pairs of placeholders have changed places, but a program fills them in order"
            self.faults.append(Fault(FaultKind.ORDER, message))


def _order_in_output(node: _Node) -> tuple[int, int, int]:
    return node.start, node.stop, node.pair.opening.start


def _priority(node: _Node) -> tuple[bool, bool, int]:
    """Of two nodes that overlap, the doubtful one or else the longer one gives way."""
    return node.pair.is_word, node.sure, -len(node.wanted)


def _clamped(offset: int, lowest: int, highest: int) -> int:
    return min(max(offset, lowest), highest)


def _trim(node: _Node, text: str) -> None:
    """An edge that had to give way takes in no white space."""
    while node.wanted.start < node.start < node.stop and text[node.start].isspace():
        node.start += 1
    while node.start < node.stop < node.wanted.stop and text[node.stop - 1].isspace():
        node.stop -= 1


def _put_between(
    empty: list[_Node], filled: list[_Node], room: range, parent: _Node | None
) -> None:
    """What holds no text stays beside a tag that it touched, and out of the other pairs."""
    output_offsets = {node.pair.words.start: node.start for node in filled}
    output_offsets.update({node.pair.words.stop: node.stop for node in filled})
    if parent:
        output_offsets[parent.pair.words.start] = room.start
        output_offsets[parent.pair.words.stop] = room.stop

    for node in empty:
        in_source = node.pair.words.start
        if in_source in output_offsets:
            node.start = output_offsets[in_source]
            node.sure = True
        node.start = _clamped(node.start, room.start, room.stop)
        index = bisect_right(filled, node.start, key=lambda other: other.stop)
        if index < len(filled) and filled[index].start < node.start:
            around = filled[index]
            node.start = around.start if in_source <= around.pair.words.start else around.stop

    # Halves of pairs keep the source's order, so that none closes before it has opened.
    halves = [node for node in empty if node.pair.is_half]
    for node, offset in zip(halves, sorted(node.start for node in halves), strict=True):
        node.start = offset
    for node in empty:
        node.stop = node.start


def _has_lost_words(node: _Node, text: str) -> bool:
    wanted = node.wanted
    lost_before = text[wanted.start : min(node.start, wanted.stop)]
    lost_after = text[max(node.stop, wanted.start) : wanted.stop]
    return any(character.isalnum() for character in lost_before + lost_after)
