"""ICU messages such as `{n, plural, one {# file} other {# files}}`, whose branches are prose."""

from __future__ import annotations

from enum import Enum, auto

import regex

from .kinds import Kind
from .spans import Span

_SELECTOR = r"\s*+=?[\w.-]++\s*+\{"
_SYNTAX = regex.compile(
    r"(?P<head>\{\s*+\w++\s*+,\s*+(?P<type>plural|selectordinal|select)\s*+,"
    rf"(?:\s*+offset:\s*+\d++)?{_SELECTOR})|[{{}}#]"
)
_NEXT_BRANCH = regex.compile(rf"\}}{_SELECTOR}")
_LAST_BRANCH = regex.compile(r"\}\s*+\}")


class _Brace(Enum):
    """What an open brace holds."""

    ARGUMENT = auto()
    BRANCH = auto()
    COUNTED_BRANCH = auto()
    """This is a branch of a plural, or one that lies in such a branch. There `#` is the count."""


def find_skeletons(text: str) -> list[Span]:
    """Return all but the branches' own text, as spans that break sentences, and each count `#`."""
    if "{" not in text or "," not in text:
        return []
    spans: list[Span] = []
    opened: list[_Brace] = []
    position = 0
    while found := _SYNTAX.search(text, position):
        skeleton = None
        if found["head"]:
            opened.append(_branch_after(found["type"], opened))
            skeleton = found
        elif found[0] == "{" and opened:
            opened.append(_Brace.ARGUMENT)
        elif found[0] == "}" and opened:
            skeleton = _close_brace(found, opened)
        elif found[0] == "#" and opened and opened[-1] is _Brace.COUNTED_BRANCH:
            spans.append(Span(found.start(), found.end(), Kind.PLACEHOLDER, "#"))

        position = found.end()
        if skeleton:
            start, position = skeleton.span()
            spans.append(Span(start, position, Kind.PLACEHOLDER, skeleton[0], breaks=True))
    return spans


def _branch_after(message_type: str, opened: list[_Brace]) -> _Brace:
    is_in_plural = bool(opened) and opened[-1] is _Brace.COUNTED_BRANCH
    if message_type == "select" and not is_in_plural:
        return _Brace.BRANCH
    return _Brace.COUNTED_BRANCH


def _close_brace(brace: regex.Match[str], opened: list[_Brace]) -> regex.Match[str] | None:
    """Update `opened`, and return the piece of skeleton that starts here, if a branch ends."""
    if opened[-1] is _Brace.ARGUMENT:
        opened.pop()
        return None
    if next_branch := _NEXT_BRANCH.match(brace.string, brace.start()):
        return next_branch
    opened.pop()
    return _LAST_BRANCH.match(brace.string, brace.start()) or brace
