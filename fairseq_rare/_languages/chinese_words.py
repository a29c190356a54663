"""Whether some Chinese characters are a word of their text, or only lie inside other words."""

from __future__ import annotations

import logging
from itertools import accumulate

import regex

_BEFORE = regex.compile(r"(?r)[\p{Han} ]*\Z")
_AFTER = regex.compile(r"[\p{Han} ]*")
_CONTEXT = 12
"""How many characters on each side the segmenter is shown."""


def stands_alone(text: str, start: int, end: int) -> bool:
    """水 is no word of 水平, nor 和服 of 产品和服务. Spaces on both sides settle it."""
    before = _BEFORE.search(text[max(start - _CONTEXT, 0) : start])[0]
    after = _AFTER.match(text[end : end + _CONTEXT])[0]
    term = text[start:end].replace(" ", "")
    if not regex.search(r"\p{Han}", term) or not (before[-1:].strip() or after[:1].strip()):
        return True
    import jieba

    jieba.setLogLevel(logging.WARNING)
    before, after = before.replace(" ", ""), after.replace(" ", "")
    # Without its model of unknown words, the segmenter joins only what its dictionary has.
    edges = list(accumulate(map(len, jieba.cut(before + term + after, HMM=False)), initial=0))
    first, last = len(before), len(before) + len(term)
    if first in edges and last in edges:
        return True
    # The segmenter cannot be blamed for cutting across a term that it does not know.
    return not jieba.get_FREQ(term) and any(first < edge < last for edge in edges)
