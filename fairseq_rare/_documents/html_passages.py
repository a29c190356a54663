"""What is to be translated in a tree of HTML."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .html_tree import BLOCKS, VOID, read_text
from .languages import LanguagePair
from .passages import SPACE, Code, Passage, Piece, Role, make_passage
from .source import Edit, Source, insertion
from .tree import Element, Markup, Node, Text, find_attributes, set_attribute

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*")

_RAW = frozenset("script style textarea".split())
_CODE = _RAW | frozenset("code kbd math pre samp tt var xmp".split())
_EMBEDDED = frozenset("audio canvas datalist iframe object picture script svg video".split())
_FIELDS = frozenset("select textarea".split())
_FORMATTING = frozenset("b big del em font i ins mark s small span strong sub sup u".split())
_SVG_BLOCKS = frozenset(("desc", "text"))

_ATTRIBUTES = frozenset(
    "alt aria-description aria-label aria-placeholder aria-roledescription aria-valuetext "
    "placeholder title".split()
)
_OWN_ATTRIBUTES = {
    "optgroup": "label",
    "option": "label",
    "table": "summary",
    "th": "abbr",
    "track": "label",
}
_META = re.compile(r"keywords|(?:og:|twitter:)?(?:description|title|image:alt)")
_LAYOUT = re.compile(f"[{SPACE}]+")
# Template code that escaping would change. The pipeline protects the rest of it.
_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}")


@dataclass(frozen=True)
class Place:
    passage: Passage
    comment_at: int
    """The nearest place where a comment can stand."""


class PassageFinder:
    """Walks the tree. `edits` are the changes that do not depend on the translations."""

    def __init__(self, source: Source, root: Element, languages: LanguagePair) -> None:
        self._source, self._languages = source, languages
        self.places: list[Place] = []
        self.edits: list[Edit] = []
        self._blocks: set[Element] = set()
        self._find_blocks(root)
        self._read_element(root, wanted=True)
        self.places.sort(key=lambda place: place.passage.start)

    def _find_blocks(self, element: Element) -> bool:
        """An inline element with a block in it, such as a link around a card, counts as one."""
        is_block = element.name in BLOCKS or element.name in _SVG_BLOCKS
        for child in element.elements():
            is_block |= self._find_blocks(child) and element.name not in _EMBEDDED | _FIELDS
        if is_block:
            self._blocks.add(element)
        return is_block

    def _read_element(self, element: Element, wanted: bool) -> None:
        wanted = self._read_start_tag(element, wanted)
        if element.name in _RAW:
            return
        run: list[Node] = []
        for child in [*element.children, None]:
            if child and not (isinstance(child, Element) and child in self._blocks):
                run.append(child)
                continue
            if wanted and _is_one_passage(run):
                comment_at = element.start if element.name == "title" else None
                self._add(self._pieces(run), _LAYOUT, comment_at)
            else:
                for node in run:
                    if isinstance(node, Element):
                        self._read_element(node, wanted)
            if isinstance(child, Element):
                self._read_element(child, wanted)
            run = []

    def _pieces(self, nodes: list[Node]) -> list[Piece]:
        pieces: list[Piece] = []
        for node in nodes:
            if isinstance(node, Text):
                pieces += self._text_pieces(node)
            elif isinstance(node, Markup):
                is_program = self._source.text.startswith("<?", node.start)
                pieces.append(Code(node.start, node.end, Role.WORD if is_program else Role.ANCHOR))
            elif role := self._role_as_a_whole(node):
                pieces.append(Code(node.start, node.end, role))
                self._read_element(node, wanted=True)
            else:
                self._read_start_tag(node, wanted=True)
                role = Role.OPEN if node.has_end_tag else Role.ANCHOR
                pieces.append(Code(node.start, node.content_start, role))
                pieces += self._pieces(node.children)
                if node.has_end_tag:
                    pieces.append(Code(node.content_end, node.end, Role.CLOSE))
        return pieces

    def _text_pieces(self, text: Text) -> list[Piece]:
        pieces: list[Piece] = []
        start = text.start
        for found in _TEMPLATE.finditer(self._source.text, text.start, text.end):
            if re.search("[<>&]|  ", found[0]):
                pieces += (
                    read_text(self._source, start, found.start()),
                    Code(*found.span(), Role.WORD),
                )
                start = found.end()
        return [*pieces, read_text(self._source, start, text.end)] if pieces else [text]

    def _role_as_a_whole(self, element: Element) -> Role | None:
        """None if the element's text is part of the sentence around it."""
        if element.name == "br":
            return Role.BREAK
        if element.name in VOID or element.name in _EMBEDDED:
            return Role.ANCHOR
        if element.name in _FIELDS or not self._wants(element, True)[1]:
            return Role.WORD
        return None if element.children else Role.ANCHOR

    def _wants(self, element: Element, inherited: bool) -> tuple[bool, bool]:
        """Whether to translate the element's attributes, and whether its content."""
        attributes = element.attributes
        translate = attributes.get("translate", "inherit").lower()
        lang = attributes.get("lang") or attributes.get("xml:lang", "")
        if (
            translate == "no"
            or "notranslate" in attributes.get("class", "").split()
            or (LANGUAGE_TAG.fullmatch(lang) and not self._languages.is_source(lang))
        ):
            return False, False
        if translate in ("yes", ""):
            return True, element.name not in _RAW and element.name != "pre"
        return inherited, inherited and element.name not in _CODE

    def _read_start_tag(self, element: Element, wanted: bool) -> bool:
        """Returns whether the element's content is to be translated."""
        attributes_wanted, content_wanted = self._wants(element, wanted)
        if attributes_wanted and (names := _text_attributes(element)):
            for found in find_attributes(self._source, element):
                if found[1].lower() in names and found[2]:
                    self._read_attribute(element, found)
        if not content_wanted:
            return False
        for name in ("lang", "xml:lang"):
            if LANGUAGE_TAG.fullmatch(element.attributes.get(name, "")):
                self._set(element, name, self._languages.target_tag)
        if element.name == "option" and "value" not in element.attributes:
            # Without a value, a form sends the option's text, which must not change.
            text = "".join(node.text for node in element.children if isinstance(node, Text))
            if any(map(str.isalnum, text)):
                self._set(element, "value", _LAYOUT.sub(" ", text).strip(SPACE))
        return True

    def _read_attribute(self, element: Element, found: re.Match[str]) -> None:
        start, end = found.span(2)
        quote = found[2][0]
        if quote in "\"'":
            start, end = start + 1, end - 1
        else:
            quote = '"'
            self.edits += insertion(start, quote), insertion(end, quote)
        pieces = self._text_pieces(read_text(self._source, start, end))
        self._add(pieces, None, element.start, quote)

    def _set(self, element: Element, name: str, value: str) -> None:
        self.edits.append(set_attribute(self._source, element, name, value))

    def _add(
        self,
        pieces: list[Piece],
        layout: re.Pattern[str] | None,
        comment_at: int | None,
        quote: str = "",
    ) -> None:
        if passage := make_passage(self._source, pieces, layout, quote):
            self.places.append(Place(passage, passage.start if comment_at is None else comment_at))


def _is_one_passage(run: list[Node]) -> bool:
    """False for a lone element, and for a row of links or buttons: each is a passage by itself."""
    if any(isinstance(node, Text) and any(map(str.isalnum, node.text)) for node in run):
        return True
    filled = [node for node in run if isinstance(node, Element) and node.children]
    return len(filled) > 1 and any(element.name in _FORMATTING for element in filled)


def _text_attributes(element: Element) -> set[str]:
    name, attributes = element.name, element.attributes
    if name in ("link", "style"):  # their title names a set of style sheets
        return set()
    names = {*_ATTRIBUTES, _OWN_ATTRIBUTES.get(name, "title")}
    kind = attributes.get("type", "").lower()
    # A submit button with a name sends its value to the server.
    is_label = kind in ("button", "reset") or (kind == "submit" and "name" not in attributes)
    if name == "input" and is_label:
        names.add("value")
    key = attributes.get("name") or attributes.get("property", "")
    if name == "meta" and _META.fullmatch(key.lower()):
        names.add("content")
    return names & set(attributes)
