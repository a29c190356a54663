"""Cut a tree of HTML into the passages that are to be translated."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5

from .._text.kinds import Kind
from .._text.protected import find_protected
from .html_elements import (
    LANGUAGE_TAG,
    RAW_TEXT_ELEMENTS,
    is_icon,
    text_attributes,
    translatable,
)
from .html_templates import MASK, Templates
from .html_tree import BLOCKS, VOID, read_text
from .languages import Locales
from .passages import SPACE, Code, Passage, Piece, Role, make_passage
from .source import Source, SourceEdit, insertion
from .tree import Element, Markup, Node, TextNode, find_attributes, set_attribute

_EMBEDDED = frozenset("audio canvas datalist iframe object picture script svg video".split())
_FIELDS = frozenset(("select", "textarea"))
_FORMATTING = frozenset("b big del em font i ins mark s small span strong sub sup u".split())
_SVG_BLOCKS = frozenset(("desc", "text"))

_LAYOUT = re.compile(f"[{SPACE}]+")
_SHOWN_MARKUP = re.compile(
    r"(?P<tag>&(?:lt|#0*60|#[xX]0*3[cC]);(?:(?!&lt;)[^<>]){1,999}?(?:>|&(?:gt|#0*62|#[xX]0*3[eE]);))"
    r"|&amp;(?P<shown_entity>#?\w{1,32};)|&(?P<entity>[A-Za-z]\w{0,31};)"
)


@dataclass(frozen=True)
class PagePassage:
    passage: Passage
    comment_at: int
    """This is the nearest offset where a comment can stand."""


class PassageFinder:
    """Walks a page's tree, and collects its `passages`.

    `edits` are the changes that do not depend on the translations, such as a new `lang`.
    """

    def __init__(
        self, source: Source, templates: Templates, root: Element, languages: Locales
    ) -> None:
        self.passages: list[PagePassage] = []
        self.edits: list[SourceEdit] = []
        self._source = source
        self._templates = templates
        self._masked = templates.masked
        self._languages = languages
        self._blocks: set[Element] = set()
        self._find_blocks(root)
        self._read_element(root, wanted=True)
        self.passages.sort(key=lambda each: each.passage.start)

    def _find_blocks(self, element: Element) -> bool:
        """An inline element with a block in it, such as a link around a card, counts as a block."""
        is_block = element.name in BLOCKS or element.name in _SVG_BLOCKS
        is_opaque = element.name in _EMBEDDED or element.name in _FIELDS
        for child in element.elements():
            if self._find_blocks(child) and not is_opaque:
                is_block = True
        if is_block:
            self._blocks.add(element)
        return is_block

    def _read_element(self, element: Element, wanted: bool) -> None:
        wanted = self._read_start_tag(element, wanted)
        if element.name in RAW_TEXT_ELEMENTS:
            return
        inline_nodes: list[Node] = []
        for child in element.children:
            if isinstance(child, Element) and child in self._blocks:
                self._read_inline_nodes(inline_nodes, element, wanted)
                self._read_element(child, wanted)
                inline_nodes = []
            else:
                inline_nodes.append(child)
        self._read_inline_nodes(inline_nodes, element, wanted)

    def _read_inline_nodes(self, nodes: list[Node], parent: Element, wanted: bool) -> None:
        if wanted and _is_one_passage(nodes):
            # A comment inside a title would be shown as a part of it.
            comment_at = parent.start if parent.name == "title" else None
            self._add(self._pieces(nodes), _LAYOUT, comment_at)
            return
        for node in nodes:
            if isinstance(node, Element):
                self._read_element(node, wanted)

    def _pieces(self, nodes: list[Node]) -> list[Piece]:
        pieces: list[Piece] = []
        for node in nodes:
            if isinstance(node, TextNode):
                pieces += self._text_pieces(node.start, node.end)
            elif isinstance(node, Markup):
                pieces.append(Code(node.start, node.end, Role.ANCHOR))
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

    def _text_pieces(self, start: int, end: int) -> list[Piece]:
        """Return a range of text, with a code for each part that must be copied as it is spelt."""
        codes = self._templates.between(start, end)
        codes += _shown_markup(self._masked.text, start, end)
        pieces: list[Piece] = []
        for code in sorted(codes, key=lambda code: code.start):
            if code.start < start:
                continue  # It is template code inside a shown tag.
            if start < code.start:
                pieces.append(read_text(self._masked, start, code.start))
            pieces.append(code)
            start = code.end
        if start < end:
            pieces.append(read_text(self._masked, start, end))
        return pieces

    def _role_as_a_whole(self, element: Element) -> Role | None:
        """Return None if the element's text is part of the sentence around it."""
        if element.name == "br":
            return Role.BREAK
        if element.name in VOID or element.name in _EMBEDDED or is_icon(element):
            return Role.ANCHOR
        if element.name in _FIELDS or not translatable(element, True, self._languages).content:
            return Role.WORD
        if not element.children:
            return Role.ANCHOR
        return None

    def _read_start_tag(self, element: Element, wanted: bool) -> bool:
        """Read the attributes, and tell whether the element's content is to be translated."""
        parts = translatable(element, wanted, self._languages)
        if parts.attributes and (names := text_attributes(element)):
            for attribute in find_attributes(self._masked, element):
                if attribute[1].lower() in names and attribute[2]:
                    self._read_attribute(element, attribute)
        if not parts.content:
            return False
        for name in ("lang", "xml:lang"):
            if LANGUAGE_TAG.fullmatch(element.attributes.get(name, "")):
                self._set(element, name, self._languages.target_tag)
        if element.name == "option" and "value" not in element.attributes:
            return self._keep_what_is_sent(element)
        return True

    def _keep_what_is_sent(self, option: Element) -> bool:
        """Without a value, a form sends an option's text. Tell whether that may be translated."""
        text = "".join(node.text for node in option.children if isinstance(node, TextNode))
        if MASK in text:
            return False
        if _has_words(text):
            self._set(option, "value", _LAYOUT.sub(" ", text).strip(SPACE))
        return True

    def _read_attribute(self, element: Element, attribute: re.Match[str]) -> None:
        start, end = attribute.span(2)
        quote = attribute[2][0]
        if quote in "\"'":
            self._add(self._text_pieces(start + 1, end - 1), None, element.start, quote)
        elif MASK not in attribute[2]:  # Template code may write quotation marks of its own.
            self.edits += (insertion(start, '"'), insertion(end, '"'))
            self._add(self._text_pieces(start, end), None, element.start, '"')

    def _set(self, element: Element, name: str, value: str) -> None:
        self.edits.append(set_attribute(self._masked, element, name, value))

    def _add(
        self,
        pieces: list[Piece],
        layout: re.Pattern[str] | None,
        comment_at: int | None,
        quote: str = "",
    ) -> None:
        passage = make_passage(self._source, pieces, layout, quote)
        if passage is None:
            return
        if comment_at is None:
            comment_at = passage.start
        self.passages.append(PagePassage(passage, comment_at))


def _is_one_passage(nodes: list[Node]) -> bool:
    """A lone element is a passage by itself, and so is each of a row of links or buttons."""
    if any(isinstance(node, TextNode) and _has_words(node.text) for node in nodes):
        return True
    filled = []
    for node in nodes:
        if isinstance(node, Element) and node.children and not is_icon(node):
            filled.append(node)
    return len(filled) > 1 and any(element.name in _FORMATTING for element in filled)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _shown_markup(page: str, start: int, end: int) -> Iterator[Code]:
    """Yield the tags and entities that a page shows to its reader, such as `&lt;b&gt;`.

    They are words of their sentence. Left in the text, they would make it look like markup, and
    it would be escaped twice. An entity that HTML does not define is copied in the same way.
    """
    for found in _SHOWN_MARKUP.finditer(page, start, end):
        if found["tag"]:
            shown = html.unescape(found[0])
            spans = find_protected(shown)
            is_markup = bool(spans) and spans[0].kind is Kind.TAG and spans[0].text == shown
        elif name := found["shown_entity"]:
            is_markup = name.startswith("#") or name in html5
        else:
            is_markup = found["entity"] not in html5
        if is_markup:
            yield Code(found.start(), found.end(), Role.WORD)
