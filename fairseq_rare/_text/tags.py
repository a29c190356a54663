"""Inline tags, which are taken out of a text so that the model reads it whole."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from .kinds import Kind
from .protected import tag_name
from .scripts import UNSPACED
from .spans import Span

MAX_NESTING = 100
"""A pair that lies deeper counts as two lone tags."""

_XLIFF_HALF = regex.compile(r"<(?:bx|ex|sc|ec|sm|em)\b[^<>]*/>")
_NO_WORD = regex.compile(rf"<[!?]|<(?i:wbr)\b|{_XLIFF_HALF.pattern}")
_LETTER = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]", regex.V1)
_AFTER_A_MARK = regex.compile(r"(?r)\w[.!?,;)”]+\Z")
_AFTER_A_SENTENCE = regex.compile(r"""(?r)(?:\A|[\n.!?。！？]["'”’)」）]*)\s*\Z""")
_BEFORE_A_SENTENCE = regex.compile(r"""\s*(?:\n|\Z|["'“‘(]?\p{Lu})""")
_CONTEXT = 40


@dataclass(frozen=True)
class TagPair:
    """Or, with no `closing`, a lone tag or an entity that is part of a word's spelling."""

    opening: Span
    closing: Span | None
    """Both have the offsets of the tagged source."""
    words: range
    """What they enclose, in the text without the tags. Empty for a lone tag that was taken out."""
    children: tuple[TagPair, ...] = ()

    @property
    def is_entity(self) -> bool:
        """Whether the text has, at `words`, the character that it stands for."""
        return self.opening.kind is Kind.SYMBOL

    @property
    def is_word(self) -> bool:
        """Whether it plays a word's part, and so was left in the text, at `words`."""
        return bool(self.words) and not (self.closing or self.is_entity)

    @property
    def is_half(self) -> bool:
        """Whether it may open or close something whose other end is a lone tag too."""
        text = self.opening.text
        return not (self.closing or self.words) and bool(_XLIFF_HALF.match(text) or text[-2] != "/")


def take_out_pairs(source: str, spans: Sequence[Span]) -> tuple[str, list[Span], list[TagPair]]:
    """The text without its tags, the other spans at their new offsets, and the outermost pairs.

    Tags that part sentences stay in the text, and so do those that play a word's part.
    """
    closers, too_deep = _closers(spans)
    paired = {*closers, *closers.values(), *too_deep}
    bare, offsets = _without_tags(source, spans)
    pieces: list[str] = []
    others: list[Span] = []
    opened: list[tuple[Span, int]] = []
    levels: list[list[TagPair]] = [[]]
    end, removed, merged = 0, 0, -1
    for k, span in enumerate(spans):
        if k == merged:
            continue  # the second tag of an empty pair that stays
        start = span.start - removed
        if letter := _letter(source, span):
            levels[-1].append(TagPair(span, None, range(start, start + 1)))
            pieces.append(source[end : span.start] + letter)
            end, removed = span.end, removed + len(span.text) - 1
            continue
        empty = k in closers and spans[closers[k]].start == span.end
        stays = not _is_inline(span)
        if not stays and (empty or k not in paired):
            stays = _is_word(span.text, bare, offsets[k])
        if stays:
            if empty:
                merged = k + 1
                span = replace(span, end=spans[k + 1].end, text=span.text + spans[k + 1].text)
            others.append(span.moved(-removed))
            if span.text[0] == "<" and span.kind in (Kind.TAG, Kind.CODE) and not span.breaks:
                levels[-1].append(TagPair(span, None, range(start, span.end - removed)))
            continue
        if k in closers:
            opened.append((span, start))
            levels.append([])
        elif k in paired and k not in too_deep:
            (opening, first), children = opened.pop(), tuple(levels.pop())
            levels[-1].append(TagPair(opening, span, range(first, start), children))
        else:
            levels[-1].append(TagPair(span, None, range(start, start)))
        pieces.append(source[end : span.start])
        end, removed = span.end, removed + len(span.text)
    return "".join(pieces) + source[end:], others, levels[0]


def _is_inline(span: Span) -> bool:
    return span.kind is Kind.TAG and not span.breaks


def _letter(source: str, span: Span) -> str:
    """What an entity stands for in `caf&eacute;` or `isn&#39;t`, which a model must read whole."""
    character = html.unescape(span.text) if span.kind is Kind.SYMBOL else ""
    if len(character) != 1 or character == span.text:
        return ""
    glued = [
        side.isalpha()
        for side in (source[span.start - 1 : span.start], source[span.end : span.end + 1])
    ]
    in_word = all(glued) if character in "'’" else any(glued) and character.isalpha()
    return character if in_word else ""


def _closers(spans: Sequence[Span]) -> tuple[dict[int, int], set[int]]:
    """For each span that opens a well-nested pair, the one that closes it; and those too deep."""
    closers = {}
    opened: list[tuple[str, int]] = []
    depths: dict[str, list[int]] = defaultdict(list)
    for k, span in enumerate(spans):
        name = tag_name(span.text) if _is_inline(span) else ""
        if not name or span.text.endswith("/>"):
            continue
        if not span.text.startswith("</"):
            depths[name].append(len(opened))
            opened.append((name, k))
        elif depths[name]:
            depth = depths[name][-1]
            closers[opened[depth][1]] = k
            while len(opened) > depth:
                depths[opened.pop()[0]].pop()
    too_deep: set[int] = set()
    around: list[int] = []
    for first, last in sorted(closers.items()):
        while around and around[-1] < first:
            around.pop()
        around.append(last)
        if len(around) > MAX_NESTING:
            too_deep |= {first, closers.pop(first)}
    return closers, too_deep


def _without_tags(source: str, spans: Sequence[Span]) -> tuple[str, dict[int, int]]:
    """With a line break for each span that parts sentences; and where each tag stood in it."""
    pieces, offsets = [], {}
    end = length = 0
    for k, span in enumerate(spans):
        if span.kind is Kind.TAG or span.breaks:
            pieces.append(source[end : span.start] + "\n" * span.breaks)
            end, length = span.end, length + len(pieces[-1])
            offsets[k] = length
    return "".join(pieces) + source[end:], offsets


def _is_word(tag: str, text: str, offset: int) -> bool:
    """Whether a lone tag stands for a word, as in `Delete <x1/> now?`, by what is around it."""
    if _NO_WORD.match(tag):
        return False
    before, after = text[max(offset - _CONTEXT, 0) : offset], text[offset : offset + _CONTEXT]
    glued = [bool(_LETTER.match(side)) for side in (before[-1:], after)]
    if any(glued):  # taken out from between two words, it would make them one
        return all(glued) and tag.endswith("/>")
    between = _AFTER_A_SENTENCE.search(before) and _BEFORE_A_SENTENCE.match(after)
    return not (between or _AFTER_A_MARK.search(before))
