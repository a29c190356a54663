"""Read a Markdown file as a list of blocks, each with the passage that is to be translated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..._errors import RareError
from ..html_passages import PassageFinder
from ..html_templates import Templates
from ..html_tree import read_html
from ..languages import Locales
from ..passages import SHORT_TAG, Code, Passage, make_passage
from ..source import decode, read_bytes
from ..tree import TextNode
from .front_matter import LANGUAGE_KEY, FrontMatterValue, front_matter_end, read_values
from .pieces import pieces_of_passage
from .runs import (
    InlineMarkup,
    Run,
    RunPiece,
    defined_labels,
    read_runs,
    used_labels,
    with_line_feeds,
)

MAX_MARKDOWN_BYTES = 2_000_000
FRONT_MATTER = "FrontMatter"
HTML_TEXT = "HtmlText"

LAYOUT = re.compile(r"[ \t\r\n]+")
_MARKDOWN_IN_HTML = re.compile(r"```|~~~|\smarkdown[=>\s]|^[ \t]*>", re.MULTILINE)
"""Text cannot be told from markup in a block of HTML that holds Markdown, or lies in a quote."""


@dataclass(frozen=True, eq=False)
class Block:
    run: Run
    passage: Passage | None
    """It is None if there is nothing to translate."""


class MarkdownFile:
    def __init__(self, path: Path, languages: Locales, content: bytes | None = None) -> None:
        self.content = read_bytes(path) if content is None else content
        if len(self.content) > MAX_MARKDOWN_BYTES:
            limit = MAX_MARKDOWN_BYTES // 1_000_000
            raise RareError(f"{path}: over {limit} MB of Markdown; split it into smaller files")
        self.source = source = decode(path, self.content, None)
        self._languages = languages
        self.blocks: list[Block] = []
        self.language_setting: FrontMatterValue | None = None

        text = with_line_feeds(source.text)
        body_start = front_matter_end(text)
        for value in read_values(text[:body_start]):
            if value.key.lower() == LANGUAGE_KEY:
                self.language_setting = value
            else:
                self.blocks.append(self._block_of_value(value))

        defined, used = defined_labels(text), used_labels(text)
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
        passage = make_passage(self.source, pieces_of_passage(run), LAYOUT)
        if passage is None:
            return None
        return replace(passage, escapes={})  # Markdown is escaped when it is spelt.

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
