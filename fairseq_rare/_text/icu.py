"""ICU messages such as `{n, plural, one {# file} other {# files}}`, whose branches are prose."""

from __future__ import annotations

import regex

from .kinds import Kind
from .spans import Span

_SELECTOR = r"\s*+=?[\w.-]++\s*+\{"
_MARK = regex.compile(
    r"(?P<head>\{\s*+\w++\s*+,\s*+(?P<type>plural|selectordinal|select)\s*+,"
    rf"(?:\s*+offset:\s*+\d++)?{_SELECTOR})|[{{}}#]"
)
_NEXT_BRANCH = regex.compile(rf"\}}{_SELECTOR}")
_LAST_BRANCH = regex.compile(r"\}\s*+\}")


def find_skeletons(text: str) -> list[Span]:
    """All but the branches' own text, as spans that break sentences, and each `#` of a plural."""
    spans: list[Span] = []
    opened: list[str | None] = []
    """For each open brace, the type of the message whose branch it starts, if it does."""
    position = 0
    while "," in text and (mark := _MARK.search(text, position)):
        piece = None
        if mark["head"]:
            opened.append(mark["type"])
            piece = mark
        elif mark[0] == "{" and opened:
            opened.append(None)
        elif mark[0] == "#" and opened and opened[-1] and {*opened[-9:]} - {"select", None}:
            spans.append(Span(mark.start(), mark.end(), Kind.PLACEHOLDER, "#"))
        elif mark[0] == "}" and opened:
            piece = opened[-1] and _NEXT_BRANCH.match(text, mark.start())
            if not piece and opened.pop():
                piece = _LAST_BRANCH.match(text, mark.start()) or mark
        if piece:
            spans.append(Span(piece.start(), piece.end(), Kind.PLACEHOLDER, piece[0], breaks=True))
        position = (piece or mark).end()
    return spans
