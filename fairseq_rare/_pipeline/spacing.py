"""Give a model's output the white space that its source has, where decoding has changed it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import regex

from .._text.edits import Edit
from .._text.scripts import LETTER, WIDE
from .segments import Sentence


@dataclass(frozen=True)
class _Respacing:
    """What to do on one side of a span."""

    characters_to_remove: int = 0
    space: str = ""


def one_line(output: str, source: str) -> str:
    """Return an output without the line breaks that it added, which would shift all later lines."""
    for line_break in "\r\n":
        if line_break not in source:
            output = output.replace(line_break, " ")
    return output.strip()


def with_space_before_dot_names(output: str, sentence: Sentence) -> str:
    """Decoders take away the space before a full stop, and so that before .NET and .env too."""
    for span in sentence.spans:
        if span.text.startswith(".") and sentence.text[: span.start].endswith(" "):
            output = regex.sub(rf"(?<=\w)(?={regex.escape(span.text)}\b)", " ", output)
    return output


def with_links_joined(output: str, source: str) -> str:
    """Markdown's `[text](url)` is no link once a model has put a space between its halves."""
    if "](" in source and "] (" not in source:
        return output.replace("] (", "](")
    return output


def spaced_as_in_source(edit: Edit, source: str, output: str) -> Edit:
    """Keep the space, or the lack of one, between a span and a neighbour that came through too."""
    span = edit.span
    assert span is not None
    left = _respacing(source[: span.start][::-1], output[: edit.old.start][::-1])
    right = _respacing(source[span.end :], output[edit.old.stop :])
    start = edit.old.start - left.characters_to_remove
    stop = edit.old.stop + right.characters_to_remove
    return replace(edit, old=range(start, stop), before=left.space[::-1], after=right.space)


def _respacing(source: str, output: str) -> _Respacing:
    """Compare one side of a span. Both texts run away from it, so the left ones are reversed."""
    source_neighbour, output_neighbour = source.lstrip()[:1], output.lstrip()[:1]
    if not source_neighbour or not output_neighbour or WIDE.match(source_neighbour):
        return _Respacing()
    source_space = source.removesuffix(source.lstrip())
    output_spaces = len(output) - len(output.lstrip())
    if not LETTER.match(source_neighbour):
        if source_neighbour == output_neighbour:
            return _Respacing(output_spaces, source_space)
    elif not source_space and LETTER.match(output_neighbour):
        return _Respacing(output_spaces)
    return _Respacing()
