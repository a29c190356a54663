"""Text with inline elements, to a segment with short tags and back.

`Click <a href="…">here</a> <img …>` becomes `Click <g1>here</g1> <x2/>`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count

from .._checks.faults import Fault, FaultKind
from .document import Target, Translations
from .source import Source, SourceEdit
from .tree import TextNode

SPACE = " \t\r\n\f"
"""These characters are white space in XML and HTML. A no-break space is not."""
SHORT_TAG = re.compile(r'(</?g\d+>|<x\d+/>|<br id="\d+"/>)')
"""This matches the tags that stand for a file's inline elements in a segment."""

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_QUOTE_ESCAPES = {'"': "&quot;", "'": "&#39;"}


class Role(Enum):
    OPEN = auto()
    CLOSE = auto()
    WORD = auto()
    """It is a variable or a piece of code, which moves as a word does."""
    BREAK = auto()
    ANCHOR = auto()
    """It is no part of the sentence, as a comment is not. Anchors keep their order."""


@dataclass(frozen=True)
class Code:
    """An inline code: markup that is copied into the translation."""

    start: int
    end: int
    role: Role
    keeps_order: bool = False
    """Whether the file forbids it to change places with other such codes."""


Piece = TextNode | Code


@dataclass(frozen=True)
class Passage:
    """A range of a file that is translated as one segment."""

    start: int
    end: int
    segment: str
    codes: Mapping[str, Code]
    """These are its inline codes by their short tags, in the source's order."""
    escapes: Mapping[str, str]

    def checked(self, target: Target, translations: Translations) -> Target:
        """Return a target that can be written as well-formed markup, whatever the engine wrote.

        Unless each short tag is there once and well nested, all the tags are put after the words.
        """
        tags = [tag for tag in SHORT_TAG.findall(target.text) if tag in self.codes]
        if not self._can_be_written(tags):
            parts = SHORT_TAG.split(target.text)
            words = "".join(part for part in parts if part not in self.codes)
            reason = "the inline elements could not be placed, and are at the end"
            target = replace(target, text=words + "".join(self.codes))
            return translations.flag(target, Fault(FaultKind.TAG, reason))
        written = [part for part in self._resolved(target.text) if isinstance(part, Code)]
        starts = [code.start for code in written if code.keeps_order]
        if starts != sorted(starts):
            reason = "inline elements that the file forbids to reorder have changed places"
            return translations.flag(target, Fault(FaultKind.ORDER, reason))
        return target

    def markup(self, source: Source, translation: str, inner: Sequence[SourceEdit]) -> str:
        """Write a checked translation as the file does. `inner` are the edits within the codes."""
        if translation == self.segment:
            return source.excerpt(self.start, self.end, inner)
        escapes = str.maketrans({"\n": source.newline, **self.escapes})
        written = []
        for part in self._resolved(translation):
            if isinstance(part, Code):
                written.append(source.excerpt(part.start, part.end, inner))
            else:
                written.append(part.translate(escapes))
        return "".join(written)

    def _resolved(self, translation: str) -> Iterator[str | Code]:
        """Yield the translation's texts and codes, with the anchors in the source's order."""
        anchors = (code for code in self.codes.values() if code.role is Role.ANCHOR)
        for part in SHORT_TAG.split(translation):
            code = self.codes.get(part)
            if code is None:
                yield part
            elif code.role is Role.ANCHOR:
                yield next(anchors)
            else:
                yield code

    def _can_be_written(self, tags: list[str]) -> bool:
        """This guards the file itself, so it holds under `--plain` too, when no check is run."""
        if sorted(tags) != sorted(self.codes):
            return False
        awaited = []
        for tag in tags:
            role = self.codes[tag].role
            if role is Role.OPEN:
                awaited.append(tag.replace("<", "</"))
            elif role is Role.CLOSE and (not awaited or awaited.pop() != tag):
                return False
        return True


def make_passage(
    source: Source, pieces: Sequence[Piece], layout: re.Pattern[str] | None, quote: str = ""
) -> Passage | None:
    """Return None if the pieces have nothing to translate. Their pairs must be well nested.

    `layout` matches white space that only lays out the file, and is read as one space. `quote` is
    the quotation mark around an attribute's value.
    """
    texts = [piece for piece in pieces if isinstance(piece, TextNode)]
    plain = "".join(text.text for text in texts)
    if not any(map(str.isalnum, plain)):
        return None
    pieces = _trimmed(source, pieces)
    numbers = _unused_tag_numbers(plain)
    parts = []
    open_numbers = []
    codes = {}
    for piece in pieces:
        if isinstance(piece, TextNode):
            parts.append(layout.sub(" ", piece.text) if layout else piece.text)
            continue
        if piece.role is Role.OPEN:
            open_numbers.append(next(numbers))
            tag = f"<g{open_numbers[-1]}>"
        elif piece.role is Role.CLOSE:
            tag = f"</g{open_numbers.pop()}>"
        elif piece.role is Role.BREAK:
            tag = f'<br id="{next(numbers)}"/>'
        else:
            tag = f"<x{next(numbers)}/>"
        codes[tag] = piece
        parts.append(tag)
    segment = "".join(parts)
    source.check_length(pieces[0].start, segment)
    return Passage(pieces[0].start, pieces[-1].end, segment, codes, _escapes_of(texts, quote))


def _unused_tag_numbers(text: str) -> Iterator[str]:
    """Yield 1, 2, 3 and so on, without the numbers of text that looks like a short tag."""
    taken = {re.sub(r"\D", "", tag) for tag in SHORT_TAG.findall(text)}
    for number in map(str, count(1)):
        if number not in taken:
            yield number


def _escapes_of(texts: Iterable[TextNode], quote: str) -> dict[str, str]:
    """Return the characters that a translation must escape, and those that its source escapes."""
    escapes = dict(_ESCAPES)
    if quote:
        escapes[quote] = _QUOTE_ESCAPES[quote]
    for text in texts:
        for character, reference in text.references.items():
            if not re.fullmatch("[A-Za-z0-9 ]", character):
                escapes[character] = reference
    return escapes


def _is_content(piece: Piece) -> bool:
    if isinstance(piece, TextNode):
        return bool(piece.text.strip(SPACE))
    return piece.role not in (Role.BREAK, Role.ANCHOR)


def _trimmed(source: Source, pieces: Sequence[Piece]) -> list[Piece]:
    """Leave out the white space, breaks and anchors at either end, which stay where they are."""
    content = [index for index, piece in enumerate(pieces) if _is_content(piece)]
    trimmed = list(pieces[content[0] : content[-1] + 1])
    first = trimmed[0]
    if isinstance(first, TextNode):
        raw = source.text[first.start : first.end]
        space = raw[: len(raw) - len(raw.lstrip(SPACE))]
        text = first.text[len(space.replace("\r\n", "\n")) :]
        trimmed[0] = replace(first, start=first.start + len(space), text=text)
    last = trimmed[-1]
    if isinstance(last, TextNode):
        raw = source.text[last.start : last.end]
        space = raw[len(raw.rstrip(SPACE)) :]
        text = last.text[: len(last.text) - len(space.replace("\r\n", "\n"))]
        trimmed[-1] = replace(last, end=last.end - len(space), text=text)
    return trimmed


def rewrite(
    source: Source, translations: Iterable[tuple[Passage, str]], edits: Iterable[SourceEdit] = ()
) -> list[SourceEdit]:
    """Return sorted edits that put the translations in, and that do not overlap.

    A code may hold other passages and `edits`, as an image holds its `alt`. They move with it.
    """
    translation_at = {}
    items: list[Passage | SourceEdit] = []
    for passage, translation in translations:
        translation_at[passage.start, passage.end] = translation
        items.append(passage)
    items.extend(edits)
    # An insertion comes before a range that starts at the same place.
    items.sort(key=lambda item: (item.start, item.end > item.start))

    # We work from the end of the file, so that what lies within a passage is finished before it.
    later: list[SourceEdit] = []
    for item in reversed(items):
        if isinstance(item, SourceEdit):
            later.append(item)
            continue
        inner = []
        while later and later[-1].start < item.end:
            inner.append(later.pop())
        markup = item.markup(source, translation_at[item.start, item.end], inner)
        later.append(SourceEdit(item.start, item.end, markup))
    return later[::-1]
