"""Spell a translation in Markdown, so that it has the source's structure and no other.

Nothing is taken on trust: each spelling is parsed, and the plainest that reads back right is used.
"""

from __future__ import annotations

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from ..._errors import RareError
from ..._text.kinds import URL
from ..._text.markdown_events import EMPHASES
from ..passages import SHORT_TAG, Passage, Role
from ..tree import TextNode
from .blocks import MarkdownFile
from .runs import HEADINGS, LINE_BREAK, InlineMarkup, Run, normal_label, read_runs
from .wrapping import wrapped

_HTML_ELEMENTS = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}

_SPACE_AFTER_OPENING = re.compile(r"((?:<g\d+>)+) ")
_SPACE_BEFORE_CLOSING = re.compile(r" ((?:</g\d+>)+)")
_LIKELY_MARKUP = re.compile(
    r"[\\`*\[\]<~|$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    r"|^ ?[-+>=#:({]|^ ?\d+[.)](?= |$)|[!#]$"
)
"""These signs are markup inside a line, or at either end of a text. A match ends in its sign."""
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Delimiters(Enum):
    AS_IN_SOURCE = auto()
    ASTERISKS = auto()
    """Underscores do not work inside a word, and so not between two Chinese characters either."""
    HTML = auto()
    """No delimiter works between a letter and a punctuation mark, as in `**「a」**b`."""


@dataclass(frozen=True)
class _Frame:
    """What stands around a run, as far as that changes how the run is parsed."""

    before: str
    after: str


@dataclass(frozen=True)
class _Reading:
    """What the parser makes of a run."""

    blocks: tuple[str, ...]
    pieces_of_markup: int
    prose: str


class Speller:
    """Spells the translation of one passage."""

    def __init__(self, file: MarkdownFile, run: Run, passage: Passage, lang: str) -> None:
        self._file = file
        self._text = file.source.text
        self._run = run
        self._passage = passage
        self._lang = lang
        self._frame = _frame_of(run, self._text)
        self._source_spellings: dict[str, str] = {}
        for piece in run.pieces:
            if isinstance(piece, TextNode):
                self._source_spellings.update(piece.references)

    def spell(self, translation: str) -> str | None:
        """Return the translation as Markdown, with short tags for what is copied from the source.

        The result is None if no spelling keeps the structure.
        """
        translation = _SPACE_AFTER_OPENING.sub(r" \1", translation)
        translation = _SPACE_BEFORE_CLOSING.sub(r"\1 ", translation).strip(" ")
        translation = re.sub(" {2,}", " ", translation)
        wanted = self._wanted_reading(translation)
        for delimiters in Delimiters:
            for escaped in (None, _LIKELY_MARKUP, _PUNCTUATION):
                spelling = self._spelt(translation, delimiters, escaped)
                if self._reading(spelling) == wanted:
                    return self._wrapped(spelling, wanted)
        return None

    def _wrapped(self, spelling: str, wanted: _Reading | None) -> str:
        lines, indent = wrapped(spelling, self._run, self._passage, self._text, self._lang)
        if len(lines) > 1 and self._reading("\n".join(lines)) == wanted:
            return f"\n{indent}".join(lines)
        return spelling

    def _spelt(
        self, translation: str, delimiters: Delimiters, escaped: re.Pattern[str] | None
    ) -> str:
        parts: list[str] = []
        for part in SHORT_TAG.split(translation):
            code = self._passage.codes.get(part)
            if not isinstance(code, InlineMarkup):
                parts.append(self._escaped(part, escaped))
            elif code.element in EMPHASES and code.role in (Role.OPEN, Role.CLOSE):
                parts.append(self._delimiter(part, code, delimiters))
            elif code.role is Role.CLOSE and code.label:
                parts.append(self._end_of_shortcut_link(part, code, "".join(parts[-2:])))
            else:
                parts.append(part)
        return "".join(parts)

    def _escaped(self, text: str, escaped: re.Pattern[str] | None) -> str:
        characters = [self._source_spellings.get(character, character) for character in text]
        if escaped:
            for sign in escaped.finditer(text):
                if characters[sign.end() - 1] == sign[0][-1]:
                    characters[sign.end() - 1] = "\\" + sign[0][-1]
        for url in URL.finditer(text):  # GitHub would take a backslash for a part of the address.
            if "|" not in url[0] and (
                escaped is not _PUNCTUATION or url[0] in self._passage.segment
            ):
                characters[url.start() : url.end()] = url[0]
        return "".join(characters)

    def _delimiter(self, tag: str, code: InlineMarkup, delimiters: Delimiters) -> str:
        if delimiters is Delimiters.AS_IN_SOURCE:
            return tag
        spelling = self._text[code.start : code.end]
        if delimiters is Delimiters.ASTERISKS:
            return spelling.replace("_", "*", 2)
        slash = "/" if code.role is Role.CLOSE else ""
        return f"<{slash}{_HTML_ELEMENTS[code.element]}>"

    def _end_of_shortcut_link(self, tag: str, code: InlineMarkup, before: str) -> str:
        """`[text]` finds its target by its text, so a translation must name the label."""
        opening = tag.replace("</", "<")
        if normal_label(before) == normal_label(opening + code.label):
            return tag
        return end_with_label(code.label, self._text[code.start : code.end])

    def _wanted_reading(self, translation: str) -> _Reading | None:
        """Return how the source is read, but with the translation's words."""
        passage = self._passage
        reading = self._read_in_frame(self._source_text(passage.start, passage.end))
        if reading is None:
            return None
        words = {}
        for tag, code in passage.codes.items():
            words[tag] = self._prose_between(code.start, code.end)
        parts = [self._prose_between(self._run.start, passage.start)]
        parts += [words.get(part, part) for part in self._in_written_order(translation)]
        parts.append(self._prose_between(passage.end, self._run.end))
        return replace(reading, prose=_comparable("".join(parts)))

    def _prose_between(self, start: int, end: int) -> str:
        """Return the text that a code holds, as `<kbd>Ctrl</kbd>` does, or that lies beside it."""
        pieces = self._run.pieces
        first = bisect_left(pieces, start, key=lambda piece: piece.start)
        stop = bisect_right(pieces, end, key=lambda piece: piece.end)
        return "".join(piece.text for piece in pieces[first:stop] if isinstance(piece, TextNode))

    def _in_written_order(self, translation: str) -> Iterator[str]:
        """Yield the texts and short tags. A passage writes its anchors in the source's order."""
        codes = self._passage.codes
        anchors = (tag for tag, code in codes.items() if code.role is Role.ANCHOR)
        for part in SHORT_TAG.split(translation):
            is_anchor = part in codes and codes[part].role is Role.ANCHOR
            yield next(anchors) if is_anchor else part

    def _reading(self, spelling: str) -> _Reading | None:
        parts = []
        for part in self._in_written_order(spelling):
            code = self._passage.codes.get(part)
            parts.append(self._source_text(code.start, code.end) if code else part)
        return self._read_in_frame("".join(parts))

    def _source_text(self, start: int, end: int) -> str:
        """Return a range of the source without the marks of the lists and quotes around it."""
        return LINE_BREAK.sub("\n", self._text[start:end])

    def _read_in_frame(self, markup: str) -> _Reading | None:
        run, passage, frame = self._run, self._passage, self._frame
        before = self._source_text(run.start, passage.start)
        after = self._source_text(passage.end, run.end)
        text = frame.before + (before + markup + after).replace("\n", "\n  ") + frame.after
        try:
            runs = read_runs(replace(self._file.source, text=text), self._file.labels)
        except RareError:
            return None
        blocks = tuple(each.element + each.container for each in runs)
        prose = "".join(each.prose for each in runs if not each.image)
        return _Reading(blocks, sum(len(each.markup) for each in runs), _comparable(prose))


def end_with_label(label: str, old_end: str) -> str:
    """Return `][label]` for a link's end that is `]` or `][]`, with any attributes after it."""
    return f"][{label}]" + old_end[1:].removeprefix("[]")


def _comparable(prose: str) -> str:
    """Wrapping changes white space, and an engine may write a character as an entity."""
    return "".join(html.unescape(prose).split())


def _frame_of(run: Run, text: str) -> _Frame:
    """Return the least Markdown in which a run is parsed as it is in its file."""
    line_start = text[max(run.start - 40, 0) : run.start].rstrip(" \t")
    if run.element == "TableCell":
        # Without a bar before it, a first cell could start a list or a heading.
        bar = "|" if line_start.endswith("|") or run.image else ""
        frame = _Frame(f"| | |\n|-|-|\n{bar}", " | `cell` |")
    elif run.element in HEADINGS and line_start.endswith("#"):
        frame = _Frame("# ", "")
    else:
        frame = _Frame("- ", "")  # In a list, `[x]` is markup too.
    if run.image:
        return _Frame(frame.before + "[", "](url)" + frame.after)
    return frame
