"""What a memory is made of: pairs of texts, and the tokens by which they are compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from .._languages.codes import language_of
from .._languages.pair import Languages
from .._text.edits import Edit, apply_edits
from .._text.kinds import Kind
from .._text.protected import find_protected
from .._text.scripts import UNSPACED
from .._text.sentences import sentence_starts
from .._text.spans import Span

VARIABLE = "\ufffc"
"""This is the key of every placeholder, URL, piece of code and number, so that they all match."""

_TOKEN = regex.compile(
    rf"(?P<number>\d+(?:[.,]\d+)*)|[{UNSPACED}]\p{{M}}*|[\w--[\d{UNSPACED}]]+|\S", regex.V1
)
_ACRONYM = regex.compile(r"\p{Lu}{2,3}")
"""Such a word keeps its capitals, since US is not *us*."""
_QUOTATION_MARKS = frozenset("\"'`‘’‚“”„«»‹›「」『』")


@dataclass(frozen=True)
class MemoryPair:
    """A text and a person's translation of it."""

    source: str
    translation: str
    origin: str = ""
    """Where it was read, as FILE:LINE."""
    context: str = ""
    """What tells this message from another with the same text, as gettext's msgctxt does."""


@dataclass(frozen=True)
class Token:
    key: str
    """Its text in lower case. All quotation marks have one key, and so have all variables."""
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.key[0].isalpha()


def tokens_of(text: str, protected: Sequence[Span] | None = None) -> list[Token]:
    """Cut a text into words, marks and variables, and leave its tags out.

    `protected` are the text's spans that count as variables, if the caller has found them already.
    """
    tokens = []
    start = 0
    for span in find_protected(text) if protected is None else protected:
        tokens += _prose_tokens(text, start, span.start)
        if span.kind is not Kind.TAG:
            tokens.append(Token(VARIABLE, span.start, span.end))
        start = span.end
    return tokens + _prose_tokens(text, start, len(text))


def sentence_pairs(pair: MemoryPair, languages: Languages) -> list[MemoryPair]:
    """Return a pair without its tags, and cut into sentences if both sides have as many."""
    source, translation = _without_tags(pair.source), _without_tags(pair.translation)
    sources = _sentences(source, languages.source)
    translations = _sentences(translation, languages.target)
    if len(sources) != len(translations):
        sources, translations = [source], [translation]
    return [MemoryPair(*texts, pair.origin) for texts in zip(sources, translations, strict=True)]


def _without_tags(text: str) -> str:
    edits = []
    for span in find_protected(text):
        if span.kind is Kind.TAG:
            edits.append(Edit(span.place, " " if span.breaks else ""))
    return " ".join(apply_edits(text, edits)[0].split())


def _sentences(text: str, lang: str) -> list[str]:
    edges = [0, *sentence_starts(text, language_of(lang)), len(text)]
    return [text[start:end].strip() for start, end in pairwise(edges)]


def keys_of(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def _prose_tokens(text: str, start: int, end: int) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start, end):
        if match["number"]:
            key = VARIABLE
        elif match[0] in _QUOTATION_MARKS:
            key = "'"
        elif _ACRONYM.fullmatch(match[0]):
            key = match[0]
        else:
            key = match[0].lower()
        tokens.append(Token(key, match.start(), match.end()))
    return tokens
