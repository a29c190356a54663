"""Text with inline elements, to a segment with short tags and back.

`Click <a href="…">here</a> <img …>` becomes `Click <g1>here</g1> <x2/>`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count

from .document import Result, Results
from .source import Edit, Source
from .tree import Text

SPACE = " \t\r\n\f"

_TAG = re.compile(r'(</?g\d+>|<x\d+/>|<br id="\d+"/>)')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class Role(Enum):
    OPEN = auto()
    CLOSE = auto()
    WORD = auto()
    """A variable or a piece of code, which moves as a word does."""
    BREAK = auto()
    ANCHOR = auto()
    """No part of the sentence, such as a comment or half of a pair. Anchors keep their order."""


@dataclass(frozen=True)
class Code:
    """Markup that is copied into the translation."""

    start: int
    end: int
    role: Role


Piece = Text | Code


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    segment: str
    codes: Mapping[str, Code]
    """By their short tags, in the source's order."""
    escapes: Mapping[str, str]

    def check(self, result: Result, segments: Iterable[str], results: Results) -> Result:
        """`result`, if it has each tag once and well nested. Else its words, then all the tags."""
        if self._is_well_nested([tag for tag in _TAG.findall(result.text) if tag in self.codes]):
            return result
        words = _TAG.sub(lambda tag: "" if tag[0] in self.codes else tag[0], result.text)
        reason = "the inline elements could not be placed, and are at the end"
        return results.flag(Result(words + "".join(self.codes), result.review), segments, reason)

    def markup(self, source: Source, translation: str, inner: Sequence[Edit]) -> str:
        """A checked translation as the file writes it. `inner` are the edits within the codes."""
        if translation == self.segment:
            return source.excerpt(self.start, self.end, inner)
        escapes = str.maketrans({"\n": source.newline, **self.escapes})
        anchors = (code for code in self.codes.values() if code.role is Role.ANCHOR)
        parts = []
        for part in _TAG.split(translation):
            if code := self.codes.get(part):
                code = next(anchors) if code.role is Role.ANCHOR else code
                parts.append(source.excerpt(code.start, code.end, inner))
            else:
                parts.append(part.translate(escapes))
        return "".join(parts)

    def _is_well_nested(self, tags: list[str]) -> bool:
        if sorted(tags) != sorted(self.codes):
            return False
        opened = []
        for tag in tags:
            if self.codes[tag].role is Role.OPEN:
                opened.append(tag)
            elif self.codes[tag].role is Role.CLOSE and (not opened or opened.pop()[1:] != tag[2:]):
                return False
        return True


def make_passage(
    source: Source, pieces: Sequence[Piece], layout: re.Pattern[str] | None, quote: str = ""
) -> Passage | None:
    """None if the pieces have nothing to translate. Their pairs must be well nested.

    `layout` matches white space that only lays out the file, and is read as one space. `quote` is
    the quotation mark around an attribute's value.
    """
    texts = [piece for piece in pieces if isinstance(piece, Text)]
    plain = "".join(text.text for text in texts)
    if not any(map(str.isalnum, plain)):
        return None
    pieces = _trimmed(source, pieces)
    taken = {re.sub(r"\D", "", tag) for tag in _TAG.findall(plain)}
    numbers = (number for number in map(str, count(1)) if number not in taken)
    parts, opened, codes = [], [], {}
    for piece in pieces:
        if isinstance(piece, Text):
            parts.append(layout.sub(" ", piece.text) if layout else piece.text)
            continue
        if piece.role is Role.OPEN:
            opened.append(next(numbers))
            tag = f"<g{opened[-1]}>"
        elif piece.role is Role.CLOSE:
            tag = f"</g{opened.pop()}>"
        else:
            tag = ('<br id="{}"/>' if piece.role is Role.BREAK else "<x{}/>").format(next(numbers))
        codes[tag] = piece
        parts.append(tag)
    segment = "".join(parts)
    source.check_length(pieces[0].start, segment)
    escapes = _ESCAPES | ({quote: "&quot;" if quote == '"' else "&#39;"} if quote else {})
    for text in texts:
        escapes |= {
            character: reference
            for character, reference in text.references.items()
            if not re.fullmatch("[A-Za-z0-9 ]", character)
        }
    return Passage(pieces[0].start, pieces[-1].end, segment, codes, escapes)


def _trimmed(source: Source, pieces: Sequence[Piece]) -> list[Piece]:
    """Without the white space, breaks and anchors at either end, which stay where they are."""
    kept = [
        index
        for index, piece in enumerate(pieces)
        if (
            piece.text.strip(SPACE)
            if isinstance(piece, Text)
            else piece.role not in (Role.BREAK, Role.ANCHOR)
        )
    ]
    result = list(pieces[kept[0] : kept[-1] + 1])
    if isinstance(first := result[0], Text):
        raw = source.text[first.start : first.end]
        space = raw[: len(raw) - len(raw.lstrip(SPACE))]
        text = first.text[len(space.replace("\r\n", "\n")) :]
        result[0] = replace(first, start=first.start + len(space), text=text)
    if isinstance(last := result[-1], Text):
        raw = source.text[last.start : last.end]
        space = raw[len(raw.rstrip(SPACE)) :]
        text = last.text[: len(last.text) - len(space.replace("\r\n", "\n"))]
        result[-1] = replace(last, end=last.end - len(space), text=text)
    return result


def rewrite(
    source: Source, translations: Iterable[tuple[Passage, str]], edits: Iterable[Edit] = ()
) -> list[Edit]:
    """Sorted edits that do not overlap.

    A code may hold other passages and `edits`, as an image holds its `alt`. They move with it.
    """
    items: list[tuple[Passage | Edit, str]] = [*translations, *((edit, "") for edit in edits)]
    items.sort(key=lambda item: (item[0].start, item[0].end > item[0].start))
    # From the end of the file, so that what lies within a passage is finished before it.
    later: list[Edit] = []
    for item, translation in reversed(items):
        if isinstance(item, Passage):
            inner = []
            while later and later[-1].start < item.end:
                inner.append(later.pop())
            item = Edit(item.start, item.end, item.markup(source, translation, inner))
        later.append(item)
    return later[::-1]
