"""XML or HTML as a tree whose nodes know their place in the text."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .source import Source, SourceEdit, insertion

MAX_DEPTH = 200
"""The readers recurse into elements, so a file that nests them deeper is refused."""

_TAG_NAME = re.compile(r"<[^\s/>]+")
_ATTRIBUTE = re.compile(r"""([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")


@dataclass(frozen=True)
class TextNode:
    start: int
    end: int
    text: str
    """This is the decoded text, with line feeds for line ends."""
    references: Mapping[str, str]
    """This says how the file writes the characters that it escapes here, as `&copy;` for ©."""


@dataclass(frozen=True)
class Markup:
    """A comment, a processing instruction, or an end tag that closes nothing."""

    start: int
    end: int


@dataclass(eq=False)
class Element:
    """Its parser fills in `children`, `content_end` and `end` as it reads on."""

    name: str
    attributes: Mapping[str, str]
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    children: list[Node] = field(default_factory=list)

    @property
    def has_end_tag(self) -> bool:
        return self.content_end < self.end

    def elements(self, *names: str) -> Iterator[Element]:
        """Yield the child elements, or only those with one of `names`."""
        for child in self.children:
            if isinstance(child, Element) and (not names or child.name in names):
                yield child

    def find(self, name: str) -> Element | None:
        return next(self.elements(name), None)

    def descendants(self) -> Iterator[Element]:
        for child in self.elements():
            yield child
            yield from child.descendants()


Node = TextNode | Markup | Element


def open_element(source: Source, stack: list[Element], element: Element) -> None:
    if len(stack) > MAX_DEPTH:
        raise source.error(
            element.start, f"elements are nested over {MAX_DEPTH} deep; close or flatten them"
        )
    stack[-1].children.append(element)
    stack.append(element)


def find_attributes(source: Source, element: Element) -> list[re.Match[str]]:
    """Return a match for each attribute. Group 1 is the name, and 2 the value with its quotes."""
    name = _TAG_NAME.match(source.text, element.start)
    assert name
    return list(_ATTRIBUTE.finditer(source.text, name.end(), element.content_start))


def set_attribute(source: Source, element: Element, name: str, value: str | None) -> SourceEdit:
    """Change, add or (with None) remove an attribute, in the tag's own style of quoting."""
    attributes = find_attributes(source, element)
    for attribute in attributes:
        if attribute[1].lower() != name.lower():
            continue
        if value is None:
            start = attribute.start()
            if source.text[start - 1].isspace():
                start -= 1
            return SourceEdit(start, attribute.end(), "")
        quoted = _quoted_like(attribute[0], value)
        if attribute[2]:
            return SourceEdit(attribute.start(2), attribute.end(2), quoted)
        return SourceEdit(attribute.start(), attribute.end(), f"{name}={quoted}")

    end = element.start + len("<") + len(element.name)
    last_attribute = ""
    if attributes:
        end, last_attribute = attributes[-1].end(), attributes[-1][0]
    if value is None:
        return insertion(end, "")
    return insertion(end, f" {name}={_quoted_like(last_attribute, value)}")


def _quoted_like(attribute: str, value: str) -> str:
    mark = "'" if attribute.endswith("'") else '"'
    return f"{mark}{html.escape(value)}{mark}"


def set_content(element: Element, content: str) -> SourceEdit:
    """Replace what an XML element holds. One that closes itself gets an end tag."""
    if element.has_end_tag:
        return SourceEdit(element.content_start, element.content_end, content)
    return SourceEdit(element.end - len("/>"), element.end, f">{content}</{element.name}>")


def line_break_before(source: Source, element: Element) -> str:
    """Return the line end and indentation before an element, or nothing if it starts no line."""
    start = element.start
    while source.text[start - 1] in " \t":
        start -= 1
    if source.text[start - 1] not in "\r\n":
        return ""
    return source.newline + source.text[start : element.start]
