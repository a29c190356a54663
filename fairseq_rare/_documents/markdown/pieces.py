"""Turn the pieces of a run into those of a passage, in which all that is copied is one code."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ..._text.markup import CODE_ELEMENTS, KNOWN_ELEMENTS
from ..._text.protected import tag_name
from ..._text.scripts import WIDE
from ..html_tree import BLOCKS, VOID
from ..passages import Role
from ..tree import MAX_DEPTH, TextNode
from .runs import InlineMarkup, Run, RunPiece, SoftBreak

_UNTRANSLATED_ELEMENT = re.compile(r"""\stranslate=["']?no\b|\bnotranslate\b""")


@dataclass(frozen=True)
class _OpenTag:
    name: str
    tag: InlineMarkup
    index: int
    """This is its place among the pieces."""


def pieces_of_passage(run: Run) -> list[RunPiece]:
    pieces = _with_html_paired(run.pieces)
    pieces = _with_wordless_pairs_joined(pieces)
    return _with_line_breaks_read(pieces)


def _with_html_paired(pieces: list[RunPiece]) -> list[RunPiece]:
    """Give each tag of HTML its role. Two tags are a pair only inside the same Markdown element."""
    result: list[RunPiece] = []
    open_tags_by_depth: list[list[_OpenTag]] = [[]]
    for piece in pieces:
        if isinstance(piece, InlineMarkup) and piece.element == "InlineHtml":
            _add_tag(piece, result, open_tags_by_depth[-1])
            continue
        result.append(piece)
        if isinstance(piece, InlineMarkup) and piece.role is Role.OPEN:
            open_tags_by_depth.append([])
        elif isinstance(piece, InlineMarkup) and piece.role is Role.CLOSE:
            open_tags_by_depth.pop()
    return result


def _add_tag(tag: InlineMarkup, pieces: list[RunPiece], open_tags: list[_OpenTag]) -> None:
    """Append a tag to `pieces`. It counts as a lone tag until its end tag is found."""
    name = tag_name(tag.identity)
    is_end_tag = tag.identity.startswith("</")
    if is_end_tag and any(each.name == name for each in open_tags):
        opening = open_tags.pop()
        while opening.name != name:
            opening = open_tags.pop()
        if name in CODE_ELEMENTS or _UNTRANSLATED_ELEMENT.search(opening.tag.identity):
            pieces[opening.index :] = [replace(opening.tag, end=tag.end, role=Role.WORD)]
        else:
            pieces[opening.index] = replace(opening.tag, role=Role.OPEN)
            pieces.append(replace(tag, role=Role.CLOSE))
        return

    is_lone = is_end_tag or not name or name in VOID or tag.identity.endswith("/>")
    if not is_lone and len(open_tags) < MAX_DEPTH:
        open_tags.append(_OpenTag(name, tag, len(pieces)))
    if name == "br" or (name in BLOCKS and is_end_tag):
        role = Role.BREAK
    elif name in BLOCKS or (name and name not in KNOWN_ELEMENTS):
        role = Role.WORD  # A sentence speaks of it, or it names an argument, as `<file>` does.
    else:
        role = Role.ANCHOR
    pieces.append(replace(tag, role=role))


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
