"""Keep a page's links to its own headings working, though a heading's anchor is made of its words.

Each renderer has its own way to make an anchor. So the links are left as they are, and a heading
that one leads to gets its old anchor as `<a id="…"></a>`.
"""

from __future__ import annotations

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from ..tree import TextNode
from .blocks import Block, MarkdownFile
from .runs import HEADINGS, Run

_HREF = re.compile(r"""\bhref=["']#([^"'\s]+)""")
_DECLARED = re.compile(r"""\b(?:id|name)=["']?([^"'\s>]+)|\{:? ?#([^\s{}]+)""")


def anchor_key(text: str) -> str:
    """Return what all renderers keep of a heading in its anchor: the letters and digits."""
    return "".join(filter(str.isalnum, text.casefold()))


def heading_anchors(file: MarkdownFile) -> dict[int, list[str]]:
    """Return the anchors that lead to each heading by its words. The key is the run's start."""
    declared = {name or identifier for name, identifier in _DECLARED.findall(file.source.text)}
    anchors_by_key = defaultdict(list)
    for anchor in dict.fromkeys(_linked_anchors(file)):
        if anchor not in declared:
            anchors_by_key[anchor_key(anchor)].append(anchor)

    anchors = {}
    times_seen: Counter[str] = Counter()
    for block in file.blocks:
        if _is_heading(block):
            key = anchor_key(_shown_text(block.run))
            # The second heading with the same words has `-1` or `_1` after its anchor.
            numbered = f"{key}{times_seen[key]}" if times_seen[key] else key
            times_seen[key] += 1
            if numbered in anchors_by_key:
                anchors[block.run.start] = anchors_by_key.pop(numbered)
    return anchors


def anchor_element(anchor: str) -> str:
    return f'<a id="{html.escape(anchor)}"></a>'


def _linked_anchors(file: MarkdownFile) -> Iterator[str]:
    for block in file.blocks:
        for markup in block.run.markup:
            if markup.element == "Link" and markup.identity.startswith("#"):
                yield unquote(markup.identity[1:])
    for anchor in _HREF.findall(file.source.text):
        yield unquote(anchor)


def _is_heading(block: Block) -> bool:
    return block.run.element in HEADINGS and block.run.image is None


def _shown_text(run: Run) -> str:
    text = ""
    for piece in run.pieces:
        if isinstance(piece, TextNode):
            text += piece.text
        elif piece.element == "Code" or piece.identity.startswith(":"):
            text += piece.identity
    return text
