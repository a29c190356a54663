"""Break a translated paragraph into lines, in the way that its source was broken."""

from __future__ import annotations

import re
from itertools import pairwise

from ..._languages.codes import language_of
from ..._text.sentences import sentence_starts
from ..passages import SHORT_TAG, Passage
from .runs import LINE_BREAK, Run, SoftBreak

MIN_WIDTH = 72
MAX_WIDTH = 120
"""A longer line holds something that cannot be broken, and does not show the writer's width."""

_PLACE_TO_BREAK = re.compile(r"""(?<!<br) (?=[("'“„«]?(?:[^\W\d_]|<[gx]\d))""")
"""A line that starts with a digit or a sign may start a list, a heading or a quote."""
_END_OF_SENTENCE = re.compile(r"""[.!?][)"'”*_]*$""")


def wrapped(
    spelling: str, run: Run, passage: Passage, text: str, lang: str
) -> tuple[list[str], str]:
    """Return the lines of a spelt translation, and what must stand before each but the first.

    `text` is the whole source file.
    """
    breaks = []
    for piece in run.pieces:
        if isinstance(piece, SoftBreak) and passage.start < piece.start < passage.end:
            breaks.append(piece)
    if not breaks:
        return [spelling], ""
    indent = text[breaks[0].start : breaks[0].end].lstrip(" \t").lstrip("\r\n")

    places = []
    for space in _PLACE_TO_BREAK.finditer(spelling):
        if not _starts_with_html(spelling, space.end(), passage, text):
            places.append(space.start())
    if all(_END_OF_SENTENCE.search(text[max(each.start - 5, 0) : each.start]) for each in breaks):
        starts = set(sentence_starts(spelling, language_of(lang)))
        places = [place for place in places if place + 1 in starts]
    else:
        lengths = [len(line) + len(indent) for line in LINE_BREAK.split(text[run.start : run.end])]
        width = max([MIN_WIDTH] + [length for length in lengths if length <= MAX_WIDTH])
        places = _where_lines_are_full(spelling, places, width - len(indent), passage, text)
    edges = [-1, *places, len(spelling)]
    return [spelling[start + 1 : end] for start, end in pairwise(edges)], indent


def _starts_with_html(spelling: str, offset: int, passage: Passage, text: str) -> bool:
    """Some tags start a block if they start a line, and so may a template's output."""
    tag = SHORT_TAG.match(spelling, offset)
    code = passage.codes.get(tag[0]) if tag else None
    return code is not None and text[code.start] in "<{"


def _where_lines_are_full(
    spelling: str, places: list[int], width: int, passage: Passage, text: str
) -> list[int]:
    chosen = []
    column = -1
    for start, end in pairwise([-1, *places, len(spelling)]):
        word = ""
        for part in SHORT_TAG.split(spelling[start + 1 : end]):
            code = passage.codes.get(part)
            word += text[code.start : code.end] if code else part
        lines = LINE_BREAK.split(word)
        if start >= 0 and column + 1 + len(lines[0]) > width:
            chosen.append(start)
            column = -1
        column = len(lines[-1]) if len(lines) > 1 else column + 1 + len(word)
    return chosen
