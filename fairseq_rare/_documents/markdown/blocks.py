"""Read a Markdown file as a list of blocks, each with the passage that is to be translated."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..._errors import RareError
from ..._text.markup import CODE_ELEMENTS, KNOWN_ELEMENTS
from ..._text.protected import tag_name
from ..._text.scripts import WIDE
from ..html_passages import PassageFinder
from ..html_templates import Templates
from ..html_tree import BLOCKS, read_html
from ..languages import Locales
from ..passages import SHORT_TAG, Code, Passage, Role, make_passage
from ..source import decode, read_bytes
from ..tree import TextNode
from .front_matter import LANGUAGE_KEY, FrontMatterValue, front_matter_end, read_values
from .runs import InlineMarkup, Run, RunPiece, SoftBreak, defined_labels, read_runs, used_labels

MAX_MARKDOWN_BYTES = 2_000_000
FRONT_MATTER = "FrontMatter"
HTML_TEXT = "HtmlText"

LAYOUT = re.compile(r"[ \t\r\n]+")
_UNTRANSLATED_ELEMENT = re.compile(r"""\stranslate=["']?no\b|\bnotranslate\b""")
_MARKDOWN_IN_HTML = re.compile(r"```|~~~|\smarkdown[=>\s]|^[ \t]*>", re.MULTILINE)
"""Text cannot be told from markup in a block of HTML that holds Markdown, or lies in a quote."""


@dataclass(frozen=True, eq=False)
class Block:
    run: Run
    passage: Passage | None
    """It is None if there is nothing to translate."""


class MarkdownFile:
    def __init__(self, path: Path, languages: Locales) -> None:
        self.content = read_bytes(path)
        if len(self.content) > MAX_MARKDOWN_BYTES:
            limit = MAX_MARKDOWN_BYTES // 1_000_000
            raise RareError(f"{path}: over {limit} MB of Markdown; split it into smaller files")
        self.source = source = decode(path, self.content, None)
        self._languages = languages
        self.blocks: list[Block] = []
        self.language_setting: FrontMatterValue | None = None

        body_start = front_matter_end(source.text)
        for value in read_values(source.text[:body_start]):
            if value.key.lower() == LANGUAGE_KEY:
                self.language_setting = value
            else:
                self.blocks.append(self._block_of_value(value))

        defined, used = defined_labels(source.text), used_labels(source.text)
        self.labels = defined | used
        """Any of these between brackets is a link."""
        for run in read_runs(source, used - defined, body_start):
            self.blocks.append(Block(run, self._passage_of(run)))
            if run.element == "HtmlBlock":
                self.blocks += self._texts_of_html(run)

    def _block_of_value(self, value: FrontMatterValue) -> Block:
        text = LAYOUT.sub(" ", value.text).strip()
        self.source.check_length(value.start, text)
        pieces: list[RunPiece] = [TextNode(value.start, value.end, text, {})]
        run = Run(FRONT_MATTER, value.key, value.start, value.end, pieces)
        if not any(map(str.isalpha, text)):
            return Block(run, None)
        return Block(run, Passage(value.start, value.end, text, {}, {}))

    def _passage_of(self, run: Run) -> Passage | None:
        pieces = _with_html_paired(run.pieces)
        pieces = _with_wordless_pairs_joined(pieces)
        passage = make_passage(self.source, _with_line_breaks_read(pieces), LAYOUT)
        return passage and replace(passage, escapes={})

    def _texts_of_html(self, html: Run) -> Iterator[Block]:
        """Yield the texts between the tags of a block of HTML. The tags stay as they are."""
        fragment = replace(self.source, text=self.source.text[html.start : html.end])
        if _MARKDOWN_IN_HTML.search(fragment.text):
            return
        templates = Templates(fragment)
        try:
            root = read_html(fragment, templates.masked, is_xhtml=False)
            finder = PassageFinder(fragment, templates, root, self._languages)
        except RareError:
            return  # A blank line has ended the block in the middle of a tag.
        for found in finder.passages:
            is_attribute = found.comment_at != found.passage.start
            if not is_attribute:
                passage = _moved(found.passage, html.start)
                run = Run(HTML_TEXT, html.container, passage.start, passage.end)
                run.pieces = list(self._pieces_of_html(passage))
                yield Block(run, passage)

    def _pieces_of_html(self, passage: Passage) -> Iterator[RunPiece]:
        for part in SHORT_TAG.split(passage.segment):
            code = passage.codes.get(part)
            if code is None:
                yield TextNode(passage.start, passage.end, part, {})
            else:
                spelling = " ".join(self.source.text[code.start : code.end].split())
                yield InlineMarkup(code.start, code.end, code.role, "InlineHtml", spelling)


def _moved(passage: Passage, offset: int) -> Passage:
    codes: dict[str, Code] = {}
    for tag, code in passage.codes.items():
        codes[tag] = replace(code, start=code.start + offset, end=code.end + offset)
    return replace(passage, start=passage.start + offset, end=passage.end + offset, codes=codes)


def _with_html_paired(pieces: list[RunPiece]) -> list[RunPiece]:
    """Give each tag of HTML its role. Two tags are a pair only inside the same Markdown element."""
    result: list[RunPiece] = []
    open_tags: list[dict[str, list[int]]] = [defaultdict(list)]
    for piece in pieces:
        if isinstance(piece, InlineMarkup) and piece.element == "InlineHtml":
            _add_tag(piece, result, open_tags[-1])
            continue
        result.append(piece)
        if isinstance(piece, InlineMarkup) and piece.role is Role.OPEN:
            open_tags.append(defaultdict(list))
        elif isinstance(piece, InlineMarkup) and piece.role is Role.CLOSE:
            open_tags.pop()
    return result


def _add_tag(tag: InlineMarkup, pieces: list[RunPiece], open_tags: dict[str, list[int]]) -> None:
    """Append a tag to `pieces`. `open_tags` has their indexes of the open tags, by name."""
    name = tag_name(tag.identity)
    if name == "br" or (name in BLOCKS and tag.identity != f"<{name}>"):
        pieces.append(replace(tag, role=Role.BREAK))
        return
    if not tag.identity.startswith("</") or not open_tags[name]:
        if not tag.identity.startswith("</") and not tag.identity.endswith("/>"):
            open_tags[name].append(len(pieces))
        # What HTML does not know, such as `<file>`, is a word of its sentence.
        is_word = name and (name not in KNOWN_ELEMENTS or name in BLOCKS)
        pieces.append(replace(tag, role=Role.WORD if is_word else Role.ANCHOR))
        return

    index = open_tags[name].pop()
    for indexes in open_tags.values():
        while indexes and indexes[-1] > index:
            indexes.pop()
    opening = pieces[index]
    assert isinstance(opening, InlineMarkup)
    if name in CODE_ELEMENTS or _UNTRANSLATED_ELEMENT.search(opening.identity):
        pieces[index:] = [replace(opening, end=tag.end, role=Role.WORD)]
    else:
        pieces[index] = replace(opening, role=Role.OPEN)
        pieces.append(replace(tag, role=Role.CLOSE))


def _with_wordless_pairs_joined(pieces: list[RunPiece]) -> list[RunPiece]:
    """Make one piece of a pair that holds nothing to translate, as a link around a badge does."""
    result: list[RunPiece] = []
    open_indexes: list[int] = []
    last_text = last_word = -1
    for piece in pieces:
        if isinstance(piece, TextNode):
            if any(map(str.isalnum, piece.text)):
                last_text = len(result)
            elif piece.text.strip():
                last_word = len(result)
        elif piece.role is Role.WORD:
            last_word = len(result)
        elif piece.role is Role.OPEN:
            open_indexes.append(len(result))
        elif piece.role is Role.CLOSE and last_text < (index := open_indexes.pop()):
            role = Role.WORD if last_word > index else Role.ANCHOR
            piece = InlineMarkup(result[index].start, piece.end, role, "Pair", piece.identity)
            del result[index:]
            last_word = min(last_word, index)
        result.append(piece)
    return result


def _with_line_breaks_read(pieces: list[RunPiece]) -> list[RunPiece]:
    """A line end after `<br>` stays with it, and one between Chinese characters is no space."""
    result: list[RunPiece] = []
    for index, piece in enumerate(pieces):
        if isinstance(piece, SoftBreak) and 0 < index < len(pieces) - 1:
            before, after = result[-1], pieces[index + 1]
            if isinstance(before, InlineMarkup) and before.role is Role.BREAK:
                result[-1] = replace(before, end=piece.end)
                continue
            if WIDE.match(_text_of(before)[-1:]) and WIDE.match(_text_of(after)):
                piece = replace(piece, text="")
        result.append(piece)
    return result


def _text_of(piece: RunPiece) -> str:
    return piece.text if isinstance(piece, TextNode) else ""
