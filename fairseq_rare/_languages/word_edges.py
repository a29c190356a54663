"""Tell whether a match is a word of its text, in scripts whose spaces do not show that."""

from __future__ import annotations

import logging
from enum import Enum

import regex

from .codes import language_of

SEGMENTER_CONTEXT = 12
"""The Chinese segmenter is shown this many characters on each side of a match."""
MIN_LETTERS_OF_SURE_MATCH = 4
"""In Thai, Lao, Khmer and Burmese, fewer letters than this often spell a word by chance."""
MAX_KOREAN_PARTICLE = 3
"""More syllables than this after a Korean noun are seldom its particles."""

MAX_SHORT_KATAKANA = 3
"""A Japanese loanword of this length is often a part of another by chance: ログ in ブログ."""

_VERB_ENDING = regex.compile(
    r"(?<=[\p{Han}\p{Katakana}ー])\p{Hiragana}*[うくぐすつぬぶむる]$|(?<=.)[하되]?다$"
)
"""The dictionary form of a Japanese or Korean verb ends so."""
_HAN = regex.compile(r"\p{Han}")
_HAN_BEFORE = regex.compile(r"(?r)[\p{Han} ]*\Z")
_HAN_AFTER = regex.compile(r"[\p{Han} ]*")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]")
_HANGUL = regex.compile(r"\p{Hangul}+")
_SOUTHEAST_ASIAN = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_MARK = regex.compile(r"\p{M}")
_LEADING_VOWEL = regex.compile(r"\p{Logical_Order_Exception}")


class Match(Enum):
    """What a run of characters that spells a term is in its text."""

    WORD = "word"
    PART_OF_WORD = "part of a word"
    UNSURE = "unsure"


def judge_match(text: str, start: int, end: int, lang: str) -> Match:
    """Say whether `text[start:end]` is a word of its own. Spaces on both sides settle it."""
    before = text[max(start - 1, 0) : start]
    after = text[end : end + 1]
    if not before.strip() and not after.strip():
        return Match.WORD
    term = text[start:end]
    language = language_of(lang)
    if language == "zh":
        return _judge_chinese(text, start, end)
    if language == "ja":
        return _judge_japanese(before, term, after)
    if _HANGUL.search(term):
        return _judge_korean(before, term, text[end : end + MAX_KOREAN_PARTICLE + 1])
    if _SOUTHEAST_ASIAN.search(term):
        return _judge_southeast_asian(before, term, after)
    return Match.WORD


def is_inside_loanword(text: str, place: range) -> bool:
    """Tell whether a short run of katakana goes on beyond `place`."""
    term = text[place.start : place.stop]
    if len(term) > MAX_SHORT_KATAKANA or not all(map(_KATAKANA.match, term)):
        return False
    neighbours = text[max(place.start - 1, 0) : place.start] + text[place.stop : place.stop + 1]
    return _KATAKANA.search(neighbours) is not None


def without_verb_ending(term: str) -> str:
    """Return what a Japanese or Korean verb's forms start with, and any other term as it is."""
    return str(_VERB_ENDING.sub("", term))


def _judge_chinese(text: str, start: int, end: int) -> Match:
    """Ask the segmenter: 水 is no word of 水平, nor is 和服 one of 产品和服务."""
    term = text[start:end].replace(" ", "")
    if not _HAN.search(term):
        return Match.WORD
    import jieba

    jieba.setLogLevel(logging.WARNING)
    before = _HAN_BEFORE.search(text[max(start - SEGMENTER_CONTEXT, 0) : start])[0].replace(" ", "")
    after = _HAN_AFTER.match(text[end : end + SEGMENTER_CONTEXT])[0].replace(" ", "")
    edges = [0]
    # Without its model of unknown words, the segmenter joins only what its dictionary has.
    for word in jieba.cut(before + term + after, HMM=False):
        edges.append(edges[-1] + len(word))
    first = len(before)
    last = first + len(term)
    if first in edges and last in edges:
        return Match.WORD
    # The segmenter cannot be blamed for cutting across a term that it does not know.
    is_cut = any(first < edge < last for edge in edges)
    if is_cut and not jieba.get_FREQ(term):
        return Match.WORD
    return Match.PART_OF_WORD


def _judge_japanese(before: str, term: str, after: str) -> Match:
    """Take a run of kanji, or of katakana, for one word: 京都 is no word of 東京都."""
    for script in (_HAN, _KATAKANA):
        if script.match(before) and script.match(term[0]):
            return Match.PART_OF_WORD
        if script.match(term[-1]) and script.match(after):
            return Match.PART_OF_WORD
    return Match.WORD


def _judge_korean(before: str, term: str, after: str) -> Match:
    """A noun's particles are written onto it, and we cannot tell them from the rest of a word."""
    if _HANGUL.match(before) and _HANGUL.match(term):
        return Match.PART_OF_WORD
    rest_of_word = _HANGUL.match(after)
    if rest_of_word is None:
        return Match.WORD
    if len(term) == 1 or len(rest_of_word[0]) > MAX_KOREAN_PARTICLE:
        return Match.PART_OF_WORD
    return Match.UNSURE


def _judge_southeast_asian(before: str, term: str, after: str) -> Match:
    if _LEADING_VOWEL.match(before) or _MARK.match(after):
        return Match.PART_OF_WORD  # The match cuts a syllable in two.
    runs_on = _SOUTHEAST_ASIAN.match(before) or _SOUTHEAST_ASIAN.match(after)
    if runs_on and len(term) < MIN_LETTERS_OF_SURE_MATCH:
        return Match.UNSURE
    return Match.WORD
