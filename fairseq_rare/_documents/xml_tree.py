"""XML, read with expat, which unlike lxml tells the place of every tag."""

from __future__ import annotations

import re
from pathlib import Path
from xml.parsers import expat

from .._errors import error_at
from .source import Source, decode, read_bytes
from .tree import Element, Markup, TextNode, open_element

_ENCODING = re.compile(rb"""<\?xml\s[^>]{0,200}?encoding\s*=\s*["']([\w.:-]+)""")
_STRAY = "a character is out of place, such as a bare & or <"
_START_TAG = re.compile(r"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")


def read_xml(path: Path) -> Source:
    """Read a file's text, in the encoding that it declares."""
    data = read_bytes(path)
    declared = _ENCODING.match(data)
    return decode(path, data, declared[1].decode() if declared else None)


def parse_xml(source: Source) -> Element:
    """Return the root element. No other file is opened, and entities cannot be declared."""
    return _TreeBuilder(source).build()


class _TreeBuilder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._data = source.text.encode(errors="surrogatepass")
        self._parser = expat.ParserCreate("utf-8")
        self._stack = [Element("", {}, 0, 0)]
        self._bytes_read = 0
        self._offset = 0
        self._in_cdata = False
        self._text_start: int | None = None
        self._text: list[str] = []
        self._references: dict[str, str] = {}

    def build(self) -> Element:
        parser = self._parser
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._cdata
        parser.CommentHandler = lambda *_: self._markup("-->", skip=len("<!--"))
        parser.ProcessingInstructionHandler = lambda *_: self._markup("?>")
        parser.SkippedEntityHandler = lambda *_: self._markup(";")
        parser.EntityDeclHandler = self._refuse_entity
        parser.specified_attributes = True
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code).replace("not well-formed (invalid token)", _STRAY)
            message = f"not well-formed XML at column {error.offset + 1}: {cause}; correct it"
            raise error_at(self._source.path, error.lineno, message) from None
        return next(self._stack[0].elements())

    def _here(self) -> int:
        """Return the place of the current event in characters, though expat counts bytes."""
        index = self._parser.CurrentByteIndex
        self._offset += len(self._data[self._bytes_read : index].decode())
        self._bytes_read = index
        return self._offset

    def _end_text(self) -> int:
        """Add the text that has been gathered to the tree, and return the place where it ends."""
        here = self._here()
        if self._text_start is not None:
            text = TextNode(self._text_start, here, "".join(self._text), self._references)
            self._stack[-1].children.append(text)
            self._text_start, self._text, self._references = None, [], {}
        return here

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = _START_TAG.match(self._source.text, self._end_text())
        assert tag
        open_element(self._source, self._stack, Element(name, attributes, *tag.span()))

    def _end(self, name: str) -> None:
        here = self._end_text()
        element = self._stack.pop()
        text = self._source.text
        if text.endswith("/>", 0, element.content_start):
            element.content_end = element.end = element.content_start
        else:
            element.content_end, element.end = here, text.index(">", here) + 1

    def _characters(self, data: str) -> None:
        here, text = self._here(), self._source.text
        if self._text_start is None:
            self._text_start = here
        self._text.append(data)
        if text[here] == "&" and not self._in_cdata:
            self._references[data] = text[here : text.index(";", here) + 1]

    def _cdata(self) -> None:
        self._in_cdata = not self._in_cdata
        self._characters("")

    def _markup(self, closing: str, skip: int = 0) -> None:
        start = self._end_text()
        end = self._source.text.index(closing, start + skip) + len(closing)
        self._stack[-1].children.append(Markup(start, end))

    def _refuse_entity(self, name: str, *_: object) -> None:
        message = f"declares the entity {name}; write its text in its place"
        raise error_at(self._source.path, self._parser.CurrentLineNumber, message)
