"""HTML, read with Python's parser, which unlike lxml's tells the place of every tag."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from html.parser import HTMLParser
from itertools import pairwise

from .source import LINE_END, Source
from .tree import Element, Markup, TextNode, open_element

BLOCKS = frozenset(
    "address article aside base blockquote body caption center col colgroup dd details dialog dir "
    "div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header "
    "hgroup hr html legend li link main menu meta nav noscript ol optgroup option p pre search "
    "section style summary table tbody td template tfoot th thead title tr ul".split()
)
"""No sentence runs into or out of these elements."""
VOID = frozenset(
    "area base br col embed frame hr img input link meta param source track wbr".split()
)
"""These elements have no content and no end tag."""

_CELLS = {"td", "th", "caption", "colgroup"}
_ROW_GROUPS = {"thead", "tbody", "tfoot"}
_ENDED_BY = {
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "td": _CELLS,
    "th": _CELLS,
    "tr": {"tr", *_CELLS},
    **dict.fromkeys(_ROW_GROUPS, {"tr", *_CELLS, *_ROW_GROUPS}),
    "option": {"option"},
    "optgroup": {"option", "optgroup"},
    "rt": {"rt", "rp"},
    "rp": {"rt", "rp"},
    "body": {"head"},
}
"""Each start tag here ends those open elements, since HTML lets their end tags be left out."""
_CONTAINERS = frozenset("table ul ol menu dl select datalist ruby template".split())
"""A start tag inside one of these ends nothing outside it."""
_ENDING_PARAGRAPHS = BLOCKS - set("link meta noscript optgroup option style template title".split())

_REFERENCE = re.compile(r"&#?\w{1,32};")
_LONG_NUMBER = re.compile(r"&#\d{20}")


def read_text(source: Source, start: int, end: int) -> TextNode:
    """Return a range of a page as text, and note how it spells the characters that it escapes."""
    raw = source.text[start:end]
    references = {}
    for reference in _REFERENCE.findall(raw):
        character = html.unescape(reference)
        if len(character) == 1:
            references[character] = reference
    return TextNode(start, end, html.unescape(LINE_END.sub("\n", raw)), references)


def read_html(source: Source, masked: Source, is_xhtml: bool) -> Element:
    """Return a nameless root around a page or a fragment.

    `masked` is what is parsed: the source without its template code. Errors name lines of `source`.
    In XHTML, an element ends only where its tags say.
    """
    root = Element("", {}, 0, 0)
    stack = [root]
    for token, end in _Tokenizer(source, masked.text).tokens():
        if token.kind in (_TokenKind.START_TAG, _TokenKind.EMPTY_TAG):
            if not is_xhtml:
                _close(stack, _depth_before(token.name, stack), token.start)
            open_element(source, stack, Element(token.name, token.attributes, token.start, end))
            if token.kind is _TokenKind.EMPTY_TAG or token.name in VOID:
                _close(stack, len(stack) - 1, end)
        elif token.kind is _TokenKind.END_TAG:
            _read_end_tag(token, end, stack)
        elif token.kind is _TokenKind.TEXT:
            stack[-1].children.append(read_text(masked, token.start, end))
        else:
            stack[-1].children.append(Markup(token.start, end))
    _close(stack, 0, len(source.text))
    return root


class _TokenKind(Enum):
    START_TAG = auto()
    EMPTY_TAG = auto()
    END_TAG = auto()
    TEXT = auto()
    MARKUP = auto()
    """This is a comment, a declaration or a processing instruction."""


@dataclass(frozen=True)
class _Token:
    kind: _TokenKind
    start: int
    name: str
    attributes: dict[str, str]


def _close(stack: list[Element], depth: int, offset: int) -> None:
    """End elements at `offset` until only `depth` of them are open."""
    while len(stack) > depth:
        element = stack.pop()
        element.content_end = element.end = offset


def _read_end_tag(tag: _Token, end: int, stack: list[Element]) -> None:
    for depth in range(len(stack) - 1, 0, -1):
        element = stack[depth]
        if element.name == tag.name:
            _close(stack, depth, tag.start)
            element.end = end
            return
    siblings = stack[-1].children
    last = siblings[-1] if siblings else None
    if tag.name in VOID and isinstance(last, Element) and last.name == tag.name:
        last.end = end  # XHTML may write <br></br>, and the two must stay together.
    else:
        siblings.append(Markup(tag.start, end))


def _depth_before(name: str, stack: list[Element]) -> int:
    """Return how many of the open elements stay open at this start tag."""
    ended = set(_ENDED_BY.get(name, ()))
    if name in _ENDING_PARAGRAPHS:
        ended.add("p")
    remaining = len(stack)
    if not ended:
        return remaining
    for depth in range(len(stack) - 1, 0, -1):
        if stack[depth].name in _CONTAINERS:
            break
        if stack[depth].name in ended:
            remaining = depth
    return remaining


class _Tokenizer(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "title")  # type: ignore[misc]

    def __init__(self, source: Source, text: str) -> None:
        super().__init__()
        self._source = source
        self._text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._tokens: list[_Token] = []

    def tokens(self) -> Iterator[tuple[_Token, int]]:
        """Yield each token with the offset of its end."""
        if found := _LONG_NUMBER.search(self._text):
            message = "a character reference is far too long; correct it"
            raise self._source.error(found.start(), message)
        # A last comment flushes the last text. `close` would instead take what is left open for
        # text, and in quadratic time.
        try:
            self.feed(self._text + "<!>")
        except AssertionError:
            message = "this <![ starts no known section; remove it"
            raise self._source.error(self._here(), message) from None
        if not self._tokens or self._tokens[-1].start != len(self._text):
            message = "a tag, comment or script starts here and never ends; end it"
            raise self._source.error(self._start_of_unfinished(), message)
        for token, following in pairwise(self._tokens):
            yield token, following.start

    def _start_of_unfinished(self) -> int:
        has_read_all = self._here() > len(self._text)
        if not self._tokens:
            return 0 if has_read_all else self._here()
        last = self._tokens[-1]
        if has_read_all or last.name in self.CDATA_CONTENT_ELEMENTS:
            return last.start
        return self._here()

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _add(
        self, kind: _TokenKind, name: str = "", attrs: list[tuple[str, str | None]] | None = None
    ) -> None:
        attributes: dict[str, str] = {}
        for key, value in attrs or ():
            attributes.setdefault(key, value or "")  # Of a repeated attribute, the first counts.
        self._tokens.append(_Token(kind, self._here(), name, attributes))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(_TokenKind.START_TAG, tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(_TokenKind.EMPTY_TAG, tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._add(_TokenKind.END_TAG, tag)

    def handle_data(self, data: str) -> None:
        if not self._tokens or self._tokens[-1].kind is not _TokenKind.TEXT:
            self._add(_TokenKind.TEXT)

    def handle_comment(self, data: str) -> None:
        self._add(_TokenKind.MARKUP)

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]
