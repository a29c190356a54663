"""How a text is written, and whether new input is written the same way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import regex

from ..._text.kinds import script_of
from ..._text.style import Style
from .corpus import Text
from .resources import Side

SAMPLE_SENTENCES = 2000
"""A text's tokenisation and case are judged by this many sentences from its start."""

_ESCAPES = ("&apos;", "&quot;", "&amp;", "&lt;", "&gt;")
_ESCAPED_MARKS = "'\"&<>"
_UNTOKENISED = regex.compile(r"\p{L}{2}[,!?;]$|\p{Ll}{4}\.$|\p{Han}[，。！？、]|\p{Han}{9}")
_MAX_UNTOKENISED_SHARE = 0.3
"""Tokenised text has a mark that clings to a word in at most this share of its sentences."""
_SENTENCES_FOR_A_STRAY_CAPITAL = 1000
"""A lower-cased text may still have one word with a capital in this many sentences."""
_MAX_CAPITALISED_SHARE = 0.02
"""Input for a lower-cased model may have this share of words that are rare only by their case."""
_MIN_SENTENCES_TO_MISS_CAPITALS = 20


def style_of(text: Text, lang: str) -> Style:
    scripts: Counter[str] = Counter()
    capitals = escaped = unescaped = 0
    for word, count in zip(text.words, text.counts.tolist(), strict=True):
        if script := script_of(word):
            scripts[script] += count
        if word != word.lower():
            capitals += count
        if word.startswith(_ESCAPES):
            escaped += count
        if word[0] in _ESCAPED_MARKS and not word.endswith(";"):
            unescaped += count
    return Style(
        lang,
        script=max(scripts, key=scripts.__getitem__, default=""),
        lowercased=capitals <= len(text) // _SENTENCES_FOR_A_STRAY_CAPITAL,
        escaped=escaped > unescaped,
        split_hyphens="@-@" in text.words.items,
    )


def looks_untokenised(sentences: Sequence[Sequence[str]]) -> bool:
    sample = sentences[:SAMPLE_SENTENCES]
    untokenised = 0
    for words in sample:
        if any(map(_UNTOKENISED.search, words)):
            untokenised += 1
    return untokenised > _MAX_UNTOKENISED_SHARE * len(sample)


def complaints(sentences: Iterable[Sequence[str]], side: Side) -> list[str]:
    """Say why much of `sentences` might count as rare for no good reason."""
    sample = list(islice(sentences, SAMPLE_SENTENCES))
    words = list(chain.from_iterable(sample))
    has_capitals = any(word != word.lower() for word in words)
    is_enough = len(sample) >= _MIN_SENTENCES_TO_MISS_CAPITALS
    found = []
    if looks_untokenised(sample):
        found.append("looks untokenised; tokenise it as the training text was")
    if side.style.lowercased:
        rare_by_case = sum(word not in side.known and word.lower() in side.known for word in words)
        if rare_by_case > _MAX_CAPITALISED_SHARE * len(words):
            found.append("has capitals, but the training text had none; lower-case it")
    elif side.style.script != "CJK" and not has_capitals and is_enough:
        found.append("has no capitals, but the training text had; keep its case")
    return found
