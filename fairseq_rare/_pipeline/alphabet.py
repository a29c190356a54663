"""Find the words and signs of a sentence that a model has no symbols for."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from typing import Protocol

import regex

from .._engines.engine import Engine
from .._languages.codes import script_of_language
from .._languages.lemmas import is_word
from .._text.edits import MASK, masked
from .._text.kinds import Kind
from .._text.scripts import UNSPACED
from .._text.spans import Span, with_spans
from .segments import Sentence

_UNIT = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]++|\X", regex.V1)
"""Matches a word, or one sign or character of a script without spaces."""
_NOT_LATIN_WORD = r"[\p{L}--[\p{Latin}\p{Common}]][\p{L}\p{M}--\p{Latin}]*+"
_NOT_LATIN_WORDS = regex.compile(rf"{_NOT_LATIN_WORD}(?: {_NOT_LATIN_WORD})*+", regex.V1)
_PLAIN_MARKS = str.maketrans("‘’‚“”„«»‐‑–—−", '\'\'\'"""""-----')


class WordList(Protocol):
    """What a prepared folder's lexicon can tell another model's pipeline."""

    def translation_of(self, word: str) -> str | None:
        """Return the best translation of a source word, if it has one."""

    def has_target_word(self, word: str) -> bool: ...


class SourceAlphabet:
    """What one model can read, and what to do about the rest."""

    def __init__(self, engine: Engine, lang: str, lexicon: WordList | None) -> None:
        self._engine = engine
        self._lang = lang
        self._lexicon = lexicon

    def can_read(self, text: str) -> bool:
        return not self._engine.unreadable(text)

    def with_unreadable_spans(self, sentence: Sentence) -> Sentence:
        """Make spans of the words in a foreign script, and of what the model cannot read."""
        prose = masked(sentence.text, [span.place for span in sentence.spans])
        found = []
        if script_of_language(self._lang) == "Latn" and not prose.isascii():
            for words in _NOT_LATIN_WORDS.finditer(prose):
                # The engine may translate or transcribe a foreign word that it can read.
                found.append(replace(self._span(words, Kind.FOREIGN), strict=False))
            prose = masked(prose, [span.place for span in found])
        if not self.can_read(prose.replace(MASK, "")):
            for unit in _UNIT.finditer(prose):
                if unit[0] != MASK and self._plainer(unit[0]) is None:
                    found.append(
                        self._span(unit, Kind.NAME if unit[0][0].isalpha() else Kind.SYMBOL)
                    )
        found = _joined(sentence.text, sorted(found, key=lambda span: span.start))

        spans = []
        for span in with_spans(sentence.spans, found):
            # What the model never sees, it cannot have said in another way.
            is_hidden = not span.strict and not self.can_read(span.text)
            spans.append(replace(span, strict=True) if is_hidden else span)
        return replace(sentence, spans=spans)

    def respell(self, prose: str) -> str:
        """Give what the model cannot read a plainer spelling, such as *naive* for *naïve*."""
        if self.can_read(prose):
            return prose
        return str(_UNIT.sub(lambda unit: self._plainer(unit[0]) or "", prose))

    def spell_back(self, translation: str, prose: str) -> str:
        """Where the model copied a name that `respell` changed, give it its accents again."""
        if self.can_read(prose):
            return translation
        for word in dict.fromkeys(_UNIT.findall(prose)):
            plain = self._plainer(word)
            if plain and plain != word and word[0].isupper() and plain not in prose:
                translation = regex.sub(rf"\b{plain}\b", word, translation)
        return translation

    def _plainer(self, unit: str) -> str | None:
        """Return a spelling that the model can read and that means the same, if there is one."""
        if self.can_read(unit):
            return unit
        if self._translation(unit):
            return None
        if unit[0].isupper() and not is_word(unit, self._lang):
            return None  # It is a name, which must keep its accents.
        with_plain_marks = unit.translate(_PLAIN_MARKS)
        plain = ""
        for character in unicodedata.normalize("NFKD", with_plain_marks):
            if unicodedata.category(character) not in ("Mn", "Cf"):
                plain += character
        means_the_same = unit[0].isalpha() or unit == "…" or plain in ("", with_plain_marks)
        if means_the_same and self.can_read(plain):
            return plain
        return None

    def _translation(self, word: str) -> str | None:
        if self._lexicon is None or not word.isalpha():
            return None
        return self._lexicon.translation_of(word) or self._lexicon.translation_of(word.lower())

    def _span(self, match: regex.Match[str], kind: Kind) -> Span:
        translation = self._translation(match[0])
        targets = (translation,) if translation else ()
        return Span(match.start(), match.end(), kind, match[0], targets)


def _joined(text: str, spans: list[Span]) -> list[Span]:
    """Join a first name and a surname, or a run of signs, so that they take one substitute."""
    joined: list[Span] = []
    for span in spans:
        if joined and _belong_together(text, joined[-1], span):
            first = joined[-1]
            joined[-1] = replace(first, end=span.end, text=text[first.start : span.end])
        else:
            joined.append(span)
    return joined


def _belong_together(text: str, left: Span, right: Span) -> bool:
    are_alike = left.kind is right.kind and not left.targets and not right.targets
    return are_alike and text[left.end : right.start] in ("", " ", "-")
