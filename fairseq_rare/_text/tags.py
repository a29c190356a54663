"""Pairs of inline tags, which are taken out of a text so that the model reads it whole."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .kinds import Kind
from .protected import tag_name
from .spans import Span

MAX_NESTING = 100
"""A pair that lies deeper is left in the text, as two lone tags."""


@dataclass(frozen=True)
class TagPair:
    opening: Span
    closing: Span
    """Both have the offsets of the tagged source."""
    words: range
    """What they enclose, in the text without the pairs."""
    children: tuple[TagPair, ...]


def take_out_pairs(source: str, spans: Sequence[Span]) -> tuple[str, list[Span], list[TagPair]]:
    """The text without its pairs, the other spans at their new offsets, and the outermost pairs."""
    closers = _closers(source, spans)
    closing = set(closers.values())
    pieces: list[str] = []
    others = []
    opened: list[tuple[Span, int]] = []
    levels: list[list[TagPair]] = [[]]
    end = removed = 0
    for k, span in enumerate(spans):
        if k not in closers and k not in closing:
            others.append(span.moved(-removed))
            continue
        if k in closers:
            opened.append((span, span.start - removed))
            levels.append([])
        else:
            (opening, start), children = opened.pop(), tuple(levels.pop())
            levels[-1].append(TagPair(opening, span, range(start, span.start - removed), children))
        pieces.append(source[end : span.start])
        end, removed = span.end, removed + len(span.text)
    return "".join(pieces) + source[end:], others, levels[0]


def _closers(source: str, spans: Sequence[Span]) -> dict[int, int]:
    """For each span that opens a well-nested pair around some text, the span that closes it."""
    closers = {}
    opened: list[tuple[str, int]] = []
    for k, span in enumerate(spans):
        name = tag_name(span.text) if span.kind is Kind.TAG and not span.breaks else ""
        if not name or span.text.endswith("/>"):
            continue
        if not span.text.startswith("</"):
            opened = [*opened[1 - MAX_NESTING :], (name, k)]
        elif depths := [depth for depth, (other, _) in enumerate(opened) if other == name]:
            first = opened[depths[-1]][1]
            del opened[depths[-1] :]
            if source[spans[first].end : span.start].strip():
                closers[first] = k
    return closers
