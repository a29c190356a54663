"""Cut a term or a text into the words that are compared and inflected."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex

from ..._text.scripts import UNSPACED

HYPHENS = "-\u2010\u2011"
MAX_CACHED_CHARACTERS = 2000
"""A translation is searched for each of its terms in turn, so a short one's words are kept."""

_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+|[^\s{HYPHENS[1:]}\-]")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_WITHIN_PHRASE = regex.compile(rf"\s*|[{regex.escape(HYPHENS)}]")
# An initial, an ordinal and an abbreviation with no vowel end in a dot too: z. B., 3., bzw.
_FULL_STOP = r"(?<!\b(?:\p{L}|\d\d?|[b-df-hj-np-tv-xz]{2,4}))\."
_SENTENCE_END = rf"(?:[!?…]|{_FULL_STOP})[\"'»«“”)]*\s"
_OPENING_MARKS = r"(?:[\s\"«»„“‚‘¿¡(\[•*#–—]|-\s|<[^<>]*>)*"
_SENTENCE_START = regex.compile(rf"(?r)(?:\A|{_SENTENCE_END}|\n){_OPENING_MARKS}\Z")


@dataclass(frozen=True)
class Word:
    """A run of letters and digits, or one mark. Spaces and hyphens lie between words."""

    text: str
    """The text is in composed form, with a straight apostrophe for a curly one."""
    start: int
    stop: int

    @property
    def place(self) -> range:
        return range(self.start, self.stop)


def words_of(text: str) -> tuple[Word, ...]:
    if len(text) < MAX_CACHED_CHARACTERS:
        return _cached_words_of(text)
    return _words_of(text)


def _words_of(text: str) -> tuple[Word, ...]:
    words = []
    for match in _WORD.finditer(text):
        spelling = unicodedata.normalize("NFC", match[0]).replace("’", "'")
        words.append(Word(spelling, match.start(), match.end()))
    return tuple(words)


_cached_words_of = lru_cache(maxsize=512)(_words_of)


def is_letters(word: str) -> bool:
    """Do as `str.isalpha`, but count the vowel signs of Hindi and its like as letters."""
    return _LETTERS.fullmatch(word) is not None


def are_adjacent(words: Sequence[Word], text: str) -> bool:
    """Tell whether only spaces or a hyphen lie between the words, and no dash."""
    for left, right in pairwise(words):
        if not _WITHIN_PHRASE.fullmatch(text[left.stop : right.start]):
            return False
    return True


def rewritten(text: str, words: Sequence[Word], spellings: Sequence[str]) -> str:
    """Return `text` with each of `words`, which are in order, in its new spelling."""
    for word, spelling in zip(reversed(words), reversed(spellings), strict=True):
        if spelling != word.text:
            text = text[: word.start] + spelling + text[word.stop :]
    return text


def starts_sentence(text: str, position: int) -> bool:
    """Tell whether a word at `position` would be the first of a sentence."""
    return _SENTENCE_START.match(text, 0, position) is not None


def has_fixed_case(word: str) -> bool:
    """Tell whether the word has a capital after its first letter, as *API* and *iPhone* have."""
    return word[1:] != word[1:].lower()


def cased_like(model: str, word: str) -> str:
    """Return `word` with a capital if `model` starts with one."""
    if model[:1].isupper():
        return word[:1].upper() + word[1:]
    return word
