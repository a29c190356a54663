"""Parse Markdown with pulldown-cmark, which tells the place of every element."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

EMPHASES = ("Emphasis", "Strong", "Strikethrough")


@dataclass(frozen=True)
class MarkdownEvent:
    """A piece of text, an element with no content, or the start or end of an element."""

    name: str
    """This is the parser's name for it, such as Text, Code, Paragraph or Link."""
    edge: str
    """This is Start or End for an element that has content, and else is empty."""
    details: Any
    """This is the decoded text, or a dictionary of the element's properties, or None."""
    start: int
    end: int
    """The start and the end of an element both have the range of the whole element."""


def parse_markdown(text: str) -> Iterator[MarkdownEvent]:
    """Yield the events of CommonMark with GitHub's extensions. Offsets count characters."""
    from pyromark import Options, events_with_range

    options = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_MATH
    )
    offsets = _character_offsets(text)
    for event, place in events_with_range(text, options=options):
        edge = ""
        name, details = _name_and_details(event)
        if name in ("Start", "End"):
            edge = name
            name, details = _name_and_details(details)
        yield MarkdownEvent(name, edge, details, offsets[place["start"]], offsets[place["end"]])


def delimiter_length(emphasis: MarkdownEvent, text: str) -> int:
    """Return the length of the delimiter at either end of one of the `EMPHASES`."""
    if emphasis.name == "Strong" or text.startswith("~~", emphasis.start):
        return 2
    return 1


def _name_and_details(variant: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a dictionary with the name as its only key."""
    if isinstance(variant, str):
        return variant, None
    ((name, details),) = variant.items()
    return name, details


def _character_offsets(text: str) -> range | list[int]:
    """The parser counts bytes of UTF-8. Return the offset in characters for each of its offsets."""
    if text.isascii():
        return range(len(text) + 1)
    offsets = []
    for offset, character in enumerate(text):
        offsets += [offset] * len(character.encode())
    offsets.append(len(text))
    return offsets
