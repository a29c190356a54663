"""The passages of an XLIFF source, by the inline elements of versions 1.2 and 2."""

from __future__ import annotations

import re
from dataclasses import dataclass
from html import escape

from .passages import Code, Passage, Piece, Role, make_passage
from .source import Source
from .tree import Element, Markup, TextNode

_INDENTED_LINE = re.compile(r"(?<![ \t\n])[ \t]*\n\s*[ \t]")
_TEXT_HOLDERS = ("g", "pc", "mrk")
"""These inline elements hold a part of the sentence. The others hold native code, or nothing."""
_END_OF_PAIR = {"bx": "ex", "bpt": "ept", "sc": "ec", "sm": "em"}
_ANGULAR_ID = re.compile(r"(?P<side>START|CLOSE)_(?P<name>\w+?)(?:_\d+)?")
"""Angular writes <b> and </b> as <x id="START_BOLD_TEXT"/> and <x id="CLOSE_BOLD_TEXT"/>."""


def local_name(element: Element) -> str:
    return element.name.rpartition(":")[2]


def translate_setting(element: Element) -> bool | None:
    """Return what an element itself says of translating its content, or None if it says nothing."""
    if element.attributes.get("mtype") == "protected":
        return False
    for name, value in element.attributes.items():
        # This is XLIFF's own attribute, or that of ITS under whatever prefix.
        if name.rpartition(":")[2] == "translate" and value in ("yes", "no"):
            return value == "yes"
    return None


def is_wanted(element: Element, inherited: bool) -> bool:
    """Tell whether an element's content is to be translated, given what its parent says."""
    own = translate_setting(element)
    return inherited if own is None else own


class InlineReader:
    """Reads one unit, in which an `sm` can protect text up to an `em` in a later segment."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._open_markers: dict[str, bool] = {}
        self._passages: list[Passage] = []
        self._keeps_space = False

    def read(self, element: Element, keeps_space: bool, wanted: bool) -> list[Passage]:
        """Return the passages of a source or a segment. `wanted` is what the unit says."""
        self._passages = []
        self._keeps_space = keeps_space
        self._read_flow(element, wanted)
        return sorted(self._passages, key=lambda passage: passage.start)

    def _read_flow(self, element: Element, wanted: bool) -> None:
        wanted = is_wanted(element, wanted)
        if segments_of(element):
            # In a seg-source, what stands between the segments is not translated.
            for child in element.elements():
                self._read_flow(child, wanted)
            return
        layout = None if self._keeps_space else _INDENTED_LINE
        passage = make_passage(self._source, self._pieces(element, wanted), layout)
        if passage:
            self._passages.append(passage)

    def _pieces(self, parent: Element, wanted: bool) -> list[Piece]:
        pieces: list[Piece] = []
        paired = _paired(parent)
        for node in parent.children:
            if isinstance(node, TextNode):
                pieces.append(self._text_piece(node, wanted))
            elif isinstance(node, Markup):
                is_entity = self._source.text[node.start] == "&"
                pieces.append(Code(node.start, node.end, Role.WORD if is_entity else Role.ANCHOR))
            elif _holds_text_to_translate(node, wanted):
                pieces.append(Code(node.start, node.content_start, Role.OPEN, _keeps_order(node)))
                pieces.extend(self._pieces(node, is_wanted(node, wanted)))
                pieces.append(Code(node.content_end, node.end, Role.CLOSE, _keeps_order(node)))
            else:
                role = paired.get(node) or _role_of(node)
                pieces.append(Code(node.start, node.end, role, _keeps_order(node)))
                self._read_code(node, wanted)
        return pieces

    def _text_piece(self, text: TextNode, wanted: bool) -> Piece:
        if self._open_markers:
            wanted = list(self._open_markers.values())[-1]
        if wanted or not text.text.strip():
            return text
        return Code(text.start, text.end, Role.WORD)

    def _read_code(self, code: Element, wanted: bool) -> None:
        setting = translate_setting(code)
        if local_name(code) == "sm" and setting is not None:
            self._open_markers[code.attributes.get("id", "")] = setting
        elif local_name(code) == "em":
            self._open_markers.pop(code.attributes.get("startRef", ""), None)
        for child in code.elements():
            if local_name(child) == "sub":
                self._read_flow(child, wanted)


def is_empty(element: Element) -> bool:
    """Tell whether an element holds only white space, comments and empty segments."""
    has_codes = any(local_name(inner) not in ("mrk", "g") for inner in element.descendants())
    return not has_codes and not visible_text(element).strip()


def visible_text(element: Element) -> str:
    """Return the text that a reader sees, without the native code of the inline elements."""
    parts = []
    for node in element.children:
        if isinstance(node, TextNode):
            parts.append(node.text)
        elif isinstance(node, Element) and local_name(node) in _TEXT_HOLDERS:
            parts.append(visible_text(node))
    return "".join(parts)


def text_with_tags(element: Element) -> str:
    """Return a source or a target as text, with a plain tag for each inline code, to check it."""
    parts = []
    for node in element.children:
        if isinstance(node, TextNode):
            parts.append(node.text)
        elif isinstance(node, Element):
            parts.append(_as_tagged_text(node))
    return _INDENTED_LINE.sub(" ", "".join(parts))


def _as_tagged_text(element: Element) -> str:
    name = local_name(element)
    if name == "mrk" and translate_setting(element) is False:
        return f'<mrk translate="no">{text_with_tags(element)}</mrk>'
    if name in ("mrk", "sm", "em"):  # These are annotations, which a translator may add or drop.
        return text_with_tags(element)
    identifier = element.attributes.get("id") or element.attributes.get("startRef", "")
    start = f'<{name} id="{escape(identifier)}"'
    if name in _TEXT_HOLDERS:
        return f"{start}>{text_with_tags(element)}</{name}>"
    return f"{start}/>"


def segments_of(element: Element) -> dict[str, Element]:
    """Return the segments of a seg-source or of its target, by their ids."""
    segments = {}
    for inner in element.descendants():
        if local_name(inner) == "mrk" and inner.attributes.get("mtype") == "seg":
            segments[inner.attributes.get("mid", "")] = inner
    return segments


def _holds_text_to_translate(element: Element, inherited: bool) -> bool:
    if local_name(element) not in _TEXT_HOLDERS or not element.children:
        return False
    return is_wanted(element, inherited) or any(map(translate_setting, element.descendants()))


def _keeps_order(element: Element) -> bool:
    return element.attributes.get("canReorder", "yes") != "yes"


def _role_of(element: Element) -> Role:
    """Return the role of an inline element that is not one half of a well-nested pair."""
    attributes = element.attributes
    if attributes.get("ctype") == "lb" or attributes.get("subType") == "xlf:lb":
        return Role.BREAK
    if _half_of_pair(element) or local_name(element) == "it" or _keeps_order(element):
        return Role.ANCHOR
    return Role.WORD


@dataclass(frozen=True)
class _Half:
    role: Role
    pair_name: str
    """The start and the end of one pair have the same name."""


def _half_of_pair(element: Element) -> _Half | None:
    name, attributes = local_name(element), element.attributes
    key = attributes.get("rid") or attributes.get("startRef") or attributes.get("id", "")
    if name in _END_OF_PAIR:
        return _Half(Role.OPEN, f"{_END_OF_PAIR[name]} {key}")
    if name in _END_OF_PAIR.values():
        return _Half(Role.CLOSE, f"{name} {key}")
    angular = _ANGULAR_ID.fullmatch(key)
    if name == "x" and angular:
        return _Half(Role.OPEN if angular["side"] == "START" else Role.CLOSE, angular["name"])
    return None


def _paired(parent: Element) -> dict[Element, Role]:
    """Return the children that start and end a pair, if that pair overlaps no other."""
    roles: dict[Element, Role] = {}
    opened: list[tuple[str, Element]] = []
    for child in parent.elements():
        half = _half_of_pair(child)
        if half is None:
            continue
        if half.role is Role.OPEN:
            opened.append((half.pair_name, child))
        elif opened and opened[-1][0] == half.pair_name:
            _, start = opened.pop()
            roles[start] = Role.OPEN
            roles[child] = Role.CLOSE
        else:
            opened.clear()
    return roles
