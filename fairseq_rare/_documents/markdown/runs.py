"""Cut Markdown into runs: the content of each paragraph, heading, table cell and alt text."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from ..._text.markdown_events import EMPHASES, MarkdownEvent, delimiter_length, parse_markdown
from ..passages import Code, Role
from ..source import Source
from ..tree import MAX_DEPTH, TextNode
from .masks import Mask, MaskedText

LINE_BREAK = re.compile(r"(?:\r\n?|\n)[ \t>]*")
"""This matches a line end inside a run, with the indent and the quote marks of the next line."""

HEADINGS = ("H1", "H2", "H3", "H4", "H5", "H6")

_LEAVES = ("CodeBlock", "HtmlBlock")
_WORDS = ("Code", "InlineMath", "DisplayMath", "InlineHtml")
_AUTOLINKS = ("Autolink", "Email")
_ESCAPED_EVERYWHERE = "\\`*_[]<>{}|$~@#^"
"""If a run escapes one of these, so does its translation. A full stop is escaped only by need."""

_BRACKETED = re.compile(r"\[([^\[\]]{1,999})\]")
_DEFINITION = re.compile(r"^[ \t>]*\[([^\[\]]{1,999})\]:", re.MULTILINE)
_FULL_REFERENCE = re.compile(r"(?<![\w\]])\[[^\[\]]{1,999}\]\[([^\[\]]{1,999})\]")
_ELSEWHERE = "\ufdd0"
"""This stands for the target of a label that another file, or a site generator, defines."""


@dataclass(frozen=True)
class InlineMarkup(Code):
    keeps_order: bool = field(default=False, kw_only=True)
    element: str = ""
    """This is the parser's name for it, or Extension for what was masked."""
    identity: str = ""
    """This is what a translation must keep: a link's target, or the text of a piece of code."""
    label: str = ""
    """If a link's text is its label too, as in `[text]`, its end has that label here."""


@dataclass(frozen=True)
class SoftBreak(TextNode):
    """A line end that is shown as a space."""


RunPiece = TextNode | InlineMarkup


@dataclass
class Run:
    element: str
    """This names the innermost block, such as Paragraph, H2, TableCell or CodeBlock."""
    container: str
    """This names the list, quote or table that it lies in, and tells how deep."""
    start: int
    end: int
    pieces: list[RunPiece] = field(default_factory=list)
    """A code block has one piece with all its code. A block of HTML has none."""
    image: InlineMarkup | None = None
    """If the run is an alt text, this is its image."""

    @property
    def prose(self) -> str:
        return "".join(piece.text for piece in self.pieces if isinstance(piece, TextNode))

    @property
    def markup(self) -> list[InlineMarkup]:
        return [piece for piece in self.pieces if isinstance(piece, InlineMarkup)]


def with_line_feeds(text: str) -> str:
    """Return a text at its own length, with the line ends that regular expressions know."""
    return re.sub(r"\r(?!\n)", "\n", text)


def normal_label(label: str) -> str:
    return " ".join(label.casefold().split())


def defined_labels(text: str) -> set[str]:
    return {normal_label(label) for label in _DEFINITION.findall(text)}


def used_labels(text: str) -> set[str]:
    """Return the labels of all `[text][label]`. Generators of API pages define their own."""
    return {normal_label(label) for label in _FULL_REFERENCE.findall(text)}


def read_runs(source: Source, outside_labels: Collection[str], body_start: int = 0) -> list[Run]:
    """Return the runs in their order. `outside_labels` are defined, but not in this text."""
    masked = MaskedText(with_line_feeds(source.text), body_start)
    definitions = ""
    for label in dict.fromkeys(map(normal_label, _BRACKETED.findall(masked.text))):
        if label in outside_labels and label[:1] not in ("", "^") and "\\" not in label:
            definitions += f"[{label}]: {_ELSEWHERE}\n\n"
    reader = _RunReader(source, masked)
    shift = len(definitions)
    for event in parse_markdown(definitions + masked.text):
        if shift:
            event = replace(event, start=event.start - shift, end=event.end - shift)
        reader.read(event)
    return sorted(reader.runs, key=lambda run: run.start)


@dataclass
class _OpenElement:
    opening: InlineMarkup
    outer_pieces: list[RunPiece] | None = None
    """For an image or an autolink, these are the pieces of the run around it."""


class _RunReader:
    """Takes the parser's events in their order, and collects `runs`."""

    def __init__(self, source: Source, masked: MaskedText) -> None:
        self.runs: list[Run] = []
        self._source = source
        self._text = source.text
        self._masked = masked
        self._blocks: list[str] = []
        self._open: list[_OpenElement] = []
        self._pieces: list[RunPiece] = []
        self._code_lines: list[str] = []
        self._read_up_to = 0

    def read(self, event: MarkdownEvent) -> None:
        if len(self._blocks) + len(self._open) > MAX_DEPTH:
            message = f"lists, quotes or emphasis are nested over {MAX_DEPTH} deep; flatten them"
            raise self._source.error(event.start, message)
        if self._blocks and self._blocks[-1] in _LEAVES and not event.edge:
            self._code_lines.append(event.details)
        elif event.name in (*EMPHASES, "Link", "Image"):
            if event.edge == "Start":
                self._start_inline(event)
            else:
                self._end_inline(event)
        elif event.edge or event.name == "Rule":
            self._read_block_edge(event)
        elif event.name == "Text":
            self._read_text(event)
        elif event.name in ("SoftBreak", "HardBreak"):
            self._read_line_break(event)
        elif event.name in _WORDS:
            spelling = " ".join(LINE_BREAK.sub(" ", self._text[event.start : event.end]).split())
            self._add(InlineMarkup(event.start, event.end, Role.WORD, event.name, spelling))
        elif event.name == "FootnoteReference":
            self._add_mask(Mask(event.start, event.end, Role.ANCHOR))

    def _read_block_edge(self, event: MarkdownEvent) -> None:
        self._end_run()
        if event.edge == "Start":
            self._blocks.append(event.details["level"] if event.name == "Heading" else event.name)
            self._code_lines = []
            self._read_up_to = event.start
        elif event.edge == "End":
            if event.name in _LEAVES:
                run = self._new_run(event.start, event.end, [])
                if event.name == "CodeBlock":
                    code = " ".join("".join(self._code_lines).split())
                    run.pieces = [InlineMarkup(run.start, run.end, Role.WORD, event.name, code)]
                self.runs.append(run)
            self._blocks.pop()

    def _new_run(self, start: int, end: int, pieces: list[RunPiece]) -> Run:
        blocks = self._blocks
        if blocks[-1] == "Item":  # The parser names no paragraph in a list without blank lines.
            blocks = [*blocks, "Paragraph"]
        container = f"{blocks[-2]} {len(blocks)}" if len(blocks) > 1 else ""
        return Run(blocks[-1], container, start, end, pieces)

    def _end_run(self) -> None:
        pieces, self._pieces = self._pieces, []
        filled = [index for index, piece in enumerate(pieces) if not _is_blank(piece)]
        if filled:
            pieces = pieces[filled[0] : filled[-1] + 1]
            self.runs.append(self._new_run(pieces[0].start, pieces[-1].end, pieces))

    def _add(self, piece: RunPiece) -> None:
        if self._pieces and self._pieces[-1].end > piece.start:
            # A `>` that is indented far enough is text, and no part of the line break before it.
            self._pieces[-1] = replace(self._pieces[-1], end=piece.start)
        self._pieces.append(piece)
        self._read_up_to = piece.end

    def _start_inline(self, event: MarkdownEvent) -> None:
        if event.name in EMPHASES:
            length = delimiter_length(event, self._text)
            identity = event.name
        else:
            length = len("![" if event.name == "Image" else "[")
            identity = event.details["dest_url"]
            if identity == _ELSEWHERE:
                identity = f"[{normal_label(event.details['id'])}]"
        end = event.start + length
        opening = InlineMarkup(event.start, end, Role.OPEN, event.name, identity)
        self._add(opening)
        self._open.append(_OpenElement(opening))
        if event.name == "Image" or (
            event.name == "Link" and event.details["link_type"] in _AUTOLINKS
        ):
            self._pieces.pop()  # It becomes one piece when it ends.
            self._open[-1].outer_pieces, self._pieces = self._pieces, []

    def _end_inline(self, event: MarkdownEvent) -> None:
        element = self._open.pop()
        opening = element.opening
        closing = replace(opening, start=self._read_up_to, end=event.end, role=Role.CLOSE)
        if event.name in EMPHASES:
            closing = replace(closing, start=event.end - (opening.end - opening.start))
        elif self._text[closing.start : closing.end] in ("]", "][]"):
            label = LINE_BREAK.sub(" ", self._text[opening.end : closing.start])
            closing = replace(closing, label=label)
            if self._text.startswith("][]", closing.start):
                closing = replace(closing, end=closing.start + len("][]"))
        if element.outer_pieces is None:
            self._add(closing)
            return

        role = Role.ANCHOR if event.name == "Image" else Role.WORD
        whole = replace(closing, start=opening.start, role=role)
        if event.name == "Image":
            alt_text = self._new_run(opening.end, closing.start, self._pieces)
            self.runs.append(replace(alt_text, image=whole))
        self._pieces = element.outer_pieces
        self._add(whole)

    def _read_line_break(self, event: MarkdownEvent) -> None:
        found = LINE_BREAK.search(self._text, event.start)
        start = min(self._read_up_to, event.start) if self._pieces else event.start
        assert found
        end = found.end()
        if found.start() in self._masked.title_ends and not self._open:
            self._end_run()
        elif event.name == "HardBreak":
            self._add(InlineMarkup(start, end, Role.BREAK, event.name))
        else:
            self._add(SoftBreak(start, end, " ", {}))

    def _read_text(self, event: MarkdownEvent) -> None:
        start, end = event.start, event.end
        if self._masked.text[start:end] != event.details:  # It is an entity.
            self._add(TextNode(start, end, event.details, {event.details: self._text[start:end]}))
            return
        masks = self._masked.masks_between(start, end)
        # The parser leaves the backslash of an escape out of all ranges.
        if start > self._read_up_to and start < end and self._text[start - 1] == "\\":
            character = self._text[start]
            escapes = {character: "\\" + character} if character in _ESCAPED_EVERYWHERE else {}
            if masks and masks[0].start == start:
                masks[0] = replace(masks[0], start=start - 1)
            else:
                self._add(TextNode(start - 1, start + 1, character, escapes))
                start += 1
        for mask in masks:
            self._add_plain_text(start, mask.start)
            self._add_mask(mask)
            start = mask.end
        self._add_plain_text(start, end)

    def _add_plain_text(self, start: int, end: int) -> None:
        if start < end:
            self._add(TextNode(start, end, self._text[start:end], {}))

    def _add_mask(self, mask: Mask) -> None:
        spelling = self._text[mask.start : mask.end]
        last = self._pieces[-1] if self._pieces else None
        is_attribute = spelling.startswith("{") and spelling[1] not in "{%"
        if is_attribute and isinstance(last, InlineMarkup) and last.end == mask.start:
            self._pieces[-1] = replace(last, end=mask.end)  # It belongs to that link or image.
            self._read_up_to = mask.end
        elif mask.role is Role.BREAK and not self._open:
            self._end_run()
            self._read_up_to = mask.end
        else:
            identity = " ".join(spelling.split())
            self._add(InlineMarkup(mask.start, mask.end, mask.role, "Extension", identity))


def _is_blank(piece: RunPiece) -> bool:
    return isinstance(piece, TextNode) and not piece.text.strip(" \t")
