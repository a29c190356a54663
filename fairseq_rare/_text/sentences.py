"""Where a text can be cut: between its sentences, and inside one that is too long."""

from __future__ import annotations

from collections.abc import Iterator

import regex
import sentencex

from .scripts import UNSPACED

WINDOW_CHARACTERS = 5000
"""sentencex takes quadratic time on Chinese, so it is given this many characters at once."""
ABBREVIATION_CHARACTERS = 12
"""This much of the text before a cut is read to tell whether it ends in an abbreviation."""
MAX_DISTANCE_FROM_MIDDLE = 0.35
"""A pause that is further from the middle, as a share of the text, gives way to a weaker one."""

_TITLE = regex.compile(r"(?<![\w.])[A-Z][b-df-hj-np-tv-xz]{1,3}\.\s+$")
"""This matches a short word with no vowel, such as Ms. or Sgt."""
_SHORT_WORD_WITHOUT_CASE = regex.compile(
    r"(?<!\w)(?:[\p{Lo}--[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]]\p{M}*+){1,2}\.\s+$", regex.V1
)
"""In Arabic or Hindi no capital shows a new sentence, and so short a word is mostly a title."""
_LONG_WORD = regex.compile(r"\p{Ll}{6}\.\s+$")

_FULL_STOP = regex.compile(
    r"""(?<=[.!?…]["'”’»)]{0,4})\s++(?!["'”’»)]\s)|(?<=[。！？][”’」』）]{0,4})(?![”’」』）])\s*+"""
)
_PAUSES = (
    regex.compile(r"(?<=[;:])\s+|(?<=[；：])\s*"),
    regex.compile(r"(?<=[,–—])\s+|(?<=[，、])\s*"),
    regex.compile(r"\s+"),
    regex.compile(rf"(?<=[{UNSPACED}])(?=\w)(?!\p{{M}})|(?<=\S{{40}})(?=\w)(?!\p{{M}})"),
)
"""The strongest comes first. The last is for text without spaces."""


def sentence_starts(text: str, language: str) -> Iterator[int]:
    """Yield the offset of each sentence but the first, in a text that has no line breaks."""
    uses_capitals = not text.lstrip()[:1].islower()
    start = 0
    while start < len(text):
        end = start + WINDOW_CHARACTERS
        sentences = sentencex.get_sentence_boundaries(language, text[start:end])
        offsets = [start + sentence["start_index"] for sentence in sentences[1:]]
        for offset in offsets:
            if _may_start_a_sentence(text, offset, uses_capitals):
                yield offset
        start = end
        if offsets and end < len(text):
            start = offsets[-1]  # The window may have cut its last sentence short.


def cuts(text: str, closed: set[int], inside_words: bool) -> list[int]:
    """Return where to part a text that is too long: at every full stop, or at the best pause.

    No cut falls at an offset in `closed`, and unless `inside_words`, each follows white space.
    There may be none.
    """
    if stops := full_stops(text, closed, inside_words):
        return stops
    middle = len(text) / 2
    best: list[int] = []
    for pause in _PAUSES:
        offsets = _open_offsets(pause, text, closed, inside_words)
        if not offsets:
            continue
        nearest = min(offsets, key=lambda offset: abs(offset - middle))
        best = [nearest]
        if abs(nearest - middle) < MAX_DISTANCE_FROM_MIDDLE * len(text):
            break
    return best


def full_stops(text: str, closed: set[int], inside_words: bool) -> list[int]:
    """Return the offset after each full stop inside a text. The arguments are those of `cuts`."""
    return _open_offsets(_FULL_STOP, text, closed, inside_words)


def _may_start_a_sentence(text: str, offset: int, uses_capitals: bool) -> bool:
    """Refuse the cuts that sentencex makes in *end.Next*, and after abbreviations that it lacks."""
    before = text[max(offset - ABBREVIATION_CHARACTERS, 0) : offset]
    if before[-1].isascii() and not before[-1].isspace():
        return False
    if _TITLE.search(before) or _SHORT_WORD_WITHOUT_CASE.search(before):
        return False
    if uses_capitals and text[offset : offset + 1].islower():
        return bool(_LONG_WORD.search(before))
    return True


def _open_offsets(
    pattern: regex.Pattern[str], text: str, closed: set[int], inside_words: bool
) -> list[int]:
    offsets = []
    for match in pattern.finditer(text):
        offset = match.end()
        is_open = 0 < offset < len(text) and offset not in closed
        if is_open and (inside_words or text[offset - 1].isspace()):
            offsets.append(offset)
    return offsets
