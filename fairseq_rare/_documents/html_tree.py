"""HTML, read with Python's parser, which unlike lxml's tells the place of every tag."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser

from .source import LINE_END, Source
from .tree import Element, Markup, Text, open_element

BLOCKS = frozenset(
    "address article aside base blockquote body caption center col colgroup dd details dialog dir "
    "div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header "
    "hgroup hr html legend li link main menu meta nav noscript ol optgroup option p pre search "
    "section style summary table tbody td template tfoot th thead title tr ul".split()
)
VOID = frozenset(
    "area base br col embed frame hr img input link meta param source track wbr".split()
)

_CELLS = "td th caption colgroup"
_ENDED_BY = {
    name: frozenset(ended.split())
    for names, ended in {
        "li": "li",
        "dt dd": "dt dd",
        "td th": _CELLS,
        "tr": f"tr {_CELLS}",
        "thead tbody tfoot": f"thead tbody tfoot tr {_CELLS}",
        "option": "option",
        "optgroup": "option optgroup",
        "rt rp": "rt rp",
        "body": "head",
    }.items()
    for name in names.split()
}
"""The open elements that a start tag ends, as HTML allows their end tags to be left out."""
_CONTAINERS = frozenset("table ul ol menu dl select datalist ruby template".split())
_NOT_ENDING_PARAGRAPHS = frozenset(
    "link meta noscript optgroup option style template title".split()
)
_REFERENCE = re.compile(r"&#?\w{1,32};")
_LONG_NUMBER = re.compile(r"&#\d{20}")


def read_text(source: Source, start: int, end: int) -> Text:
    raw = source.text[start:end]
    references = {html.unescape(found): found for found in _REFERENCE.findall(raw)}
    single = {character: found for character, found in references.items() if len(character) == 1}
    return Text(start, end, html.unescape(LINE_END.sub("\n", raw)), single)


def read_html(source: Source) -> Element:
    """A nameless root around a page or a fragment."""
    root = Element("", {}, 0, 0)
    stack = [root]

    def close(depth: int, offset: int) -> None:
        while len(stack) > depth:
            element = stack.pop()
            element.content_end = element.end = offset

    for kind, name, attributes, start, end in _Tokenizer(source).tokens():
        if kind in ("start", "empty"):
            close(_depth_before(name, stack), start)
            open_element(source, stack, Element(name, attributes, start, end))
            if kind == "empty" or name in VOID:
                close(len(stack) - 1, end)
        elif kind == "end" and (depth := _depth_of(name, stack)):
            element = stack[depth]
            close(depth, start)
            element.end = end
        else:
            node = read_text(source, start, end) if kind == "text" else Markup(start, end)
            stack[-1].children.append(node)
    close(0, len(source.text))
    return root


def _depth_of(name: str, stack: list[Element]) -> int:
    """The place in `stack` of the element that an end tag closes, or 0 for none."""
    return next((depth for depth in range(len(stack) - 1, 0, -1) if stack[depth].name == name), 0)


def _depth_before(name: str, stack: list[Element]) -> int:
    """How many open elements stay open at this start tag."""
    ended = _ENDED_BY.get(name, frozenset())
    if name in BLOCKS and name not in _NOT_ENDING_PARAGRAPHS:
        ended |= {"p"}
    remaining = len(stack)
    for depth in range(len(stack) - 1, 0, -1) if ended else ():
        if stack[depth].name in _CONTAINERS:
            break
        if stack[depth].name in ended:
            remaining = depth
    return remaining


class _Tokenizer(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "title")  # type: ignore[misc]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._lines = [0, *(found.end() for found in re.finditer("\n", source.text))]
        self._events: list[tuple[str, str, dict[str, str], int]] = []

    def tokens(self) -> Iterator[tuple[str, str, dict[str, str], int, int]]:
        """The kind, name, attributes, start and end of each token."""
        source = self._source
        if found := _LONG_NUMBER.search(source.text):
            raise source.error(found.start(), "a character reference is far too long; correct it")
        # The comment flushes the last text. `close` would instead take what is left open for
        # text, and in quadratic time.
        try:
            self.feed(source.text + "<!>")
        except AssertionError:
            raise source.error(
                self._here(), "this <![ starts no known section; remove it"
            ) from None
        if not self._events or self._events[-1][3] != len(source.text):
            last = self._events[-1][3] if self._events else 0
            is_in_raw_text = self._events and self._events[-1][1] in self.CDATA_CONTENT_ELEMENTS
            offset = last if is_in_raw_text or self._here() > len(source.text) else self._here()
            raise source.error(
                offset, "a tag, comment or script starts here and never ends; end it"
            )
        for event, following in zip(self._events, self._events[1:], strict=False):
            yield *event, following[3]

    def _here(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _add(
        self, kind: str, name: str = "", attrs: list[tuple[str, str | None]] | None = None
    ) -> None:
        # Of a repeated attribute, the first counts.
        attributes = {key: value or "" for key, value in reversed(attrs or [])}
        self._events.append((kind, name, attributes, self._here()))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("empty", tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        if not self._events or self._events[-1][0] != "text":
            self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("markup")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]
