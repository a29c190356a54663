"""The passages of an XLIFF source, by the inline elements of versions 1.2 and 2."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .passages import Code, Passage, Piece, Role, make_passage
from .source import Source
from .tree import Element, Markup, Text

_INDENTED_LINE = re.compile(r"(?<![ \t\n])[ \t]*\n\s*[ \t]")
_STARTS = {"bx": "ex", "bpt": "ept", "sc": "ec", "sm": "em"}
_ANGULAR = re.compile(r"(START|CLOSE)_(\w+?)(?:_\d+)?")


def local_name(element: Element) -> str:
    return element.name.rpartition(":")[2]


class InlineReader:
    """Reads one unit, in which an `sm` can protect text up to an `em` in a later segment."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._protecting: set[str] = set()
        self._passages: list[Passage] = []
        self._keeps_space = False

    def read(self, element: Element, keeps_space: bool) -> list[Passage]:
        self._passages, self._keeps_space = [], keeps_space
        self._read_flow(element)
        return sorted(self._passages, key=lambda passage: passage.start)

    def _read_flow(self, element: Element) -> None:
        if any(map(_is_segment, _descendants(element))):
            # In a seg-source, what stands between the segments is not translated.
            for child in element.elements():
                self._read_flow(child)
            return
        layout = None if self._keeps_space else _INDENTED_LINE
        if passage := make_passage(self._source, self._pieces(element), layout):
            self._passages.append(passage)

    def _pieces(self, parent: Element) -> list[Piece]:
        pieces: list[Piece] = []
        paired = _paired(parent)
        for node in parent.children:
            if isinstance(node, Text):
                pieces.append(Code(node.start, node.end, Role.WORD) if self._protecting else node)
            elif isinstance(node, Markup):
                is_entity = self._source.text[node.start] == "&"
                pieces.append(Code(node.start, node.end, Role.WORD if is_entity else Role.ANCHOR))
            elif _holds_text(node):
                pieces.append(Code(node.start, node.content_start, Role.OPEN))
                pieces += self._pieces(node)
                pieces.append(Code(node.content_end, node.end, Role.CLOSE))
            else:
                pieces.append(Code(node.start, node.end, paired.get(node) or _role(node)))
                self._read_code(node)
        return pieces

    def _read_code(self, code: Element) -> None:
        if local_name(code) == "sm" and code.attributes.get("translate") == "no":
            self._protecting.add(code.attributes.get("id", ""))
        elif local_name(code) == "em":
            self._protecting.discard(code.attributes.get("startRef", ""))
        for child in code.elements():
            if local_name(child) == "sub":
                self._read_flow(child)


def is_empty(element: Element) -> bool:
    """Whether a target has only white space, comments and empty segments."""
    return all(
        not node.text.strip()
        if isinstance(node, Text)
        else isinstance(node, Markup) or (local_name(node) in ("mrk", "g") and is_empty(node))
        for node in element.children
    )


def segments_of(element: Element) -> dict[str, Element]:
    """The segments of a seg-source or its target, by their ids."""
    found = filter(_is_segment, _descendants(element))
    return {segment.attributes.get("mid", ""): segment for segment in found}


def _descendants(element: Element) -> Iterator[Element]:
    for child in element.elements():
        yield child
        yield from _descendants(child)


def _is_segment(element: Element) -> bool:
    return local_name(element) == "mrk" and element.attributes.get("mtype") == "seg"


def _holds_text(element: Element) -> bool:
    return (
        local_name(element) in ("g", "pc", "mrk")
        and bool(element.children)
        and element.attributes.get("translate") != "no"
        and element.attributes.get("mtype") != "protected"
    )


def _role(element: Element) -> Role:
    attributes = element.attributes
    if attributes.get("ctype") == "lb" or attributes.get("subType") == "xlf:lb":
        return Role.BREAK
    is_half = _half(element) or local_name(element) == "it"
    is_fixed = attributes.get("canReorder", "yes") != "yes"
    return Role.ANCHOR if is_half or is_fixed else Role.WORD


def _half(element: Element) -> tuple[Role, str] | None:
    """If the element starts or ends a pair: which of the two, and the pair's name."""
    name, attributes = local_name(element), element.attributes
    key = attributes.get("rid") or attributes.get("startRef") or attributes.get("id", "")
    if name in _STARTS:
        return Role.OPEN, f"{_STARTS[name]} {key}"
    if name in _STARTS.values():
        return Role.CLOSE, f"{name} {key}"
    # Angular writes <b> and </b> as <x id="START_BOLD_TEXT"/> and <x id="CLOSE_BOLD_TEXT"/>.
    if name == "x" and (found := _ANGULAR.fullmatch(key)):
        return Role.OPEN if found[1] == "START" else Role.CLOSE, found[2]
    return None


def _paired(parent: Element) -> dict[Element, Role]:
    """The children that start and end a pair, if it overlaps no other."""
    roles: dict[Element, Role] = {}
    opened: list[tuple[str, Element]] = []
    for child in parent.elements():
        if not (half := _half(child)):
            continue
        role, name = half
        if role is Role.OPEN:
            opened.append((name, child))
        elif opened and opened[-1][0] == name:
            roles |= {opened.pop()[1]: Role.OPEN, child: Role.CLOSE}
        else:
            opened.clear()
    return roles
