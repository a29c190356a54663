"""Where a text can be cut: between its sentences, and inside one that is too long."""

from __future__ import annotations

from collections.abc import Iterator

import regex
import sentencex

from .scripts import UNSPACED

_WINDOW = 5000
"""sentencex takes quadratic time on Chinese, so it is given this many characters at once."""
_TITLE = regex.compile(r"(?<![\w.])[A-Z][b-df-hj-np-tv-xz]{1,3}\.\s+$")
"""A short word with no vowel, such as Ms. or Sgt."""
_LONG_WORD = regex.compile(r"\p{Ll}{6}\.\s+$")
_FULL_STOP = regex.compile(
    r"""(?<=[.!?…]["'”’»)]{0,4})\s++(?!["'”’»)]\s)|(?<=[。！？][”’」』）]{0,4})(?![”’」』）])\s*+"""
)
_PAUSES = [
    regex.compile(pattern)
    for pattern in (r"(?<=[;:])\s+|(?<=[；：])\s*", r"(?<=[,–—])\s+|(?<=[，、])\s*", r"\s+")
]
_ANYWHERE = regex.compile(rf"(?<=[{UNSPACED}])(?=\w)(?!\p{{M}})|(?<=\S{{40}})(?=\w)(?!\p{{M}})")


def sentence_starts(text: str, language: str) -> Iterator[int]:
    """The offset of each sentence but the first, in a text that has no line breaks."""
    start, cased = 0, not text.lstrip()[:1].islower()
    while start < len(text):
        window = text[start : start + _WINDOW]
        found = sentencex.get_sentence_boundaries(language, window)
        starts = [start + sentence["start_index"] for sentence in found[1:]]
        yield from (k for k in starts if _may_start(text, k, cased))
        start = starts[-1] if starts and start + _WINDOW < len(text) else start + _WINDOW


def _may_start(text: str, offset: int, cased: bool) -> bool:
    """sentencex also cuts in *end.Next*, and after the titles and abbreviations that it lacks."""
    before = text[max(offset - 12, 0) : offset]
    apart = before[-1].isspace() or not before[-1].isascii()
    runs_on = cased and text[offset : offset + 1].islower() and not _LONG_WORD.search(before)
    return apart and not runs_on and not _TITLE.search(before)


def cuts(text: str, closed: set[int], inside_words: bool) -> list[int]:
    """Where to part a text that is too long: at every full stop, or at the best pause.

    No cut falls at an offset in `closed`. There may be none.
    """

    if stops := full_stops(text, closed, inside_words):
        return stops
    middle = len(text) / 2
    nearest = []
    for pattern in [*_PAUSES, _ANYWHERE]:
        if found := _offsets(pattern, text, closed, inside_words):
            nearest.append(min(found, key=lambda k: abs(k - middle)))
            if abs(nearest[-1] - middle) < 0.35 * len(text):
                return nearest[-1:]
    return nearest[-1:]


def full_stops(text: str, closed: set[int], inside_words: bool) -> list[int]:
    return _offsets(_FULL_STOP, text, closed, inside_words)


def _offsets(
    pattern: regex.Pattern[str], text: str, closed: set[int], inside_words: bool
) -> list[int]:
    found = (match.end() for match in pattern.finditer(text))
    inner = (k for k in found if 0 < k < len(text) and k not in closed)
    return [k for k in inner if inside_words or text[k - 1].isspace()]
