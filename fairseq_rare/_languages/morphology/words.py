"""Cut a term or a text into the words that are compared and inflected."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from ..._text.scripts import UNSPACED

HYPHENS = "-\u2010\u2011"
_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+|[^\s{HYPHENS[1:]}\-]")
_SENTENCE_START = regex.compile(
    # An initial, an ordinal and an abbreviation with no vowel end in a dot too: z. B., 3., bzw.
    r"(?r)(?:\A|(?:[!?…]|(?<!\b(?:\p{L}|\d\d?|[b-df-hj-np-tv-xz]{2,4}))\.)"
    r"[\"'»«“”)]*\s|\n)(?:[\s\"«»„“‚‘¿¡(\[•*#–—]|-\s|<[^<>]*>)*\Z"
)


@dataclass(frozen=True)
class Word:
    """A run of letters and digits, or one mark. Spaces and hyphens lie between words."""

    text: str
    """In composed form, with a straight apostrophe for a curly one."""
    start: int
    stop: int


def words_of(text: str) -> tuple[Word, ...]:
    return _short_words_of(text) if len(text) < 2000 else _words_of(text)


def _words_of(text: str) -> tuple[Word, ...]:
    return tuple(
        Word(unicodedata.normalize("NFC", match[0]).replace("’", "'"), *match.span())
        for match in _WORD.finditer(text)
    )


# One hypothesis is searched for each of its terms in turn.
_short_words_of = lru_cache(maxsize=512)(_words_of)


def rewritten(text: str, words: Sequence[Word], spellings: Sequence[str]) -> str:
    """`text` with each of `words`, which are in order, in its new spelling."""
    for word, spelling in reversed(list(zip(words, spellings, strict=True))):
        if spelling != word.text:
            text = text[: word.start] + spelling + text[word.stop :]
    return text


def starts_sentence(text: str, position: int) -> bool:
    """Whether a word at `position` would be the first of a sentence."""
    return _SENTENCE_START.match(text, 0, position) is not None


def has_fixed_case(word: str) -> bool:
    """Whether the word has a capital after its first letter, as *API* and *iPhone* have."""
    return word[1:] != word[1:].lower()


def cased_like(model: str, word: str) -> str:
    """`word`, with a capital if `model` has one."""
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
