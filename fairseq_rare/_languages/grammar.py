"""Keep the words around a changed word right: its capital, and English *a* or *an*."""

from __future__ import annotations

import regex

from .._text.style import Style
from .codes import language_of

_VOWEL_SOUND = regex.compile(
    r"(?!eu|ewe|onc?e\b|u[bcfrst][aeiou]|uni(?![mnd])|unid[io]|u\b|url|utf|ui\b)[aeiou]"
    r"|hour|hono|hones|heir|8|1[18]\b|[fhlmnrsx](?:[b-df-hj-np-tv-xz]{0,3}\b|\d)"
)


def capitalised(word: str) -> str:
    return word[0].upper() + word[1:]


def article_for(before: str, word: str, starts_sentence: bool, style: Style) -> str:
    """`before`, or the other form of it if it is an article that `word` disagrees with."""
    is_article = before in ("a", "an", "An") or (before == "A" and starts_sentence)
    if not is_article or language_of(style.lang) != "en":
        return before
    return before[0] + ("n" if _VOWEL_SOUND.match(word.lower()) else "")


def stem_of(word: str) -> str:
    """What the word's other forms start with, roughly, in a language that inflects by endings."""
    return word.lower()[: max(len(word) - 2, 4)]
