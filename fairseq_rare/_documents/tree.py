"""XML or HTML as a tree whose nodes know their place in the text."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .source import Edit, Source, insertion

MAX_DEPTH = 200

_TAG_NAME = re.compile(r"<[^\s/>]+")
_ATTRIBUTE = re.compile(r"""([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")


@dataclass(frozen=True)
class Text:
    start: int
    end: int
    text: str
    """Decoded, with line feeds for line ends."""
    references: Mapping[str, str]
    """How the file writes the characters that it escapes here, such as `&copy;` for ©."""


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
        """The child elements, or only those with one of `names`."""
        for child in self.children:
            if isinstance(child, Element) and (not names or child.name in names):
                yield child

    def find(self, name: str) -> Element | None:
        return next(self.elements(name), None)


Node = Text | Markup | Element


def open_element(source: Source, stack: list[Element], element: Element) -> None:
    if len(stack) > MAX_DEPTH:
        raise source.error(
            element.start, f"elements are nested over {MAX_DEPTH} deep; close or flatten them"
        )
    stack[-1].children.append(element)
    stack.append(element)


def find_attributes(source: Source, element: Element) -> list[re.Match[str]]:
    """Group 1 is the name, and group 2 the value with its quotes."""
    name = _TAG_NAME.match(source.text, element.start)
    assert name
    return list(_ATTRIBUTE.finditer(source.text, name.end(), element.content_start))


def set_attribute(source: Source, element: Element, name: str, value: str | None) -> Edit:
    """Change, add or (with None) remove an attribute, in the tag's own style of quoting."""
    attributes = find_attributes(source, element)
    own = next((found for found in attributes if found[1].lower() == name.lower()), None)
    model = own or (attributes[-1] if attributes else None)
    mark = "'" if model and model[0].endswith("'") else '"'
    quoted = f"{mark}{html.escape(value or '')}{mark}"
    if not own:
        end = model.end() if model else element.start + 1 + len(element.name)
        return insertion(end, "" if value is None else f" {name}={quoted}")
    if value is None:
        return Edit(own.start() - source.text[own.start() - 1].isspace(), own.end(), "")
    return Edit(*own.span(2), quoted) if own[2] else Edit(*own.span(), f"{name}={quoted}")
