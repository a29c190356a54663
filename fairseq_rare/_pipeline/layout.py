"""Capitals and hand wrapping: hidden from the model, and given to its translation afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import regex

from .._languages.lemmas import has_words, listed_lemma
from .._languages.letter_case import has_capitals, lower_case, upper_case
from .._terms.term import Term
from .._text.edits import Edit, Placed, apply_edits, masked
from .._text.spans import Span
from .._text.wrapping import line_break, wrap_points
from .segments import Sentence

MIN_LETTERS_IN_LONE_WORD = 5
"""A shorter word in capitals that stands alone may be an acronym, such as WHO or AIDS."""
MAX_LETTERS_IN_ACRONYM = 6

_NO_VOWEL = regex.compile(r"[b-df-hj-np-tv-xz]{3,}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?")


def in_sentence_case(sentence: Sentence, lang: str) -> Sentence:
    """Return a sentence that is all in capitals with its ordinary words in lower case.

    Models have seen little text in capitals, and copy or garble it. Acronyms keep theirs.
    """
    prose = masked(sentence.text, [span.place for span in sentence.spans if _is_verbatim(span)])
    if not prose.isupper():
        return sentence
    words = list(_WORD.finditer(prose))
    edits = []
    for word in words:
        lower = lower_case(word[0], lang)
        if len(lower) == len(word[0]) and _is_ordinary(lower, lang):
            is_first = word is words[0]
            edits.append(Edit(range(*word.span()), word[0][0] + lower[1:] if is_first else lower))
    if not edits or (len(edits) == 1 and len(edits[0].text) < MIN_LETTERS_IN_LONE_WORD):
        return sentence
    text = apply_edits(sentence.text, edits)[0]
    spans = [replace(span, text=text[span.start : span.end]) for span in sentence.spans]
    return replace(sentence, text=text, spans=spans, was_in_capitals=True)


def capitalising(text: str, placed: Sequence[Placed], lang: str) -> list[Edit]:
    """Return the edits that put a text in capitals, but for the spans that must be copied."""
    if not has_capitals(lang):
        return []
    prose = masked(text, [each.output for each in placed if _is_verbatim(each.span)])
    edits = []
    for letter in regex.finditer(r"\p{Ll}", prose):
        edits.append(Edit(range(*letter.span()), upper_case(letter[0], lang)))
    return edits


def wrapping(text: str, placed: Sequence[Placed], typed_source: str) -> list[Edit]:
    """Return the edits that break a translation into lines, about as its source was typed."""
    closed: set[int] = set()
    for each in placed:
        if not isinstance(each.span, Term):
            closed.update(each.output[1:])
    edits = []
    for offset in wrap_points(text, typed_source, closed):
        end = offset + 1 if text[offset] == " " else offset
        edits.append(Edit(range(offset, end), line_break(text, offset, typed_source)))
    return edits


def _is_verbatim(span: Span) -> bool:
    if isinstance(span, Term):
        return not span.inflects(span.target)
    return span.is_protected


def _is_ordinary(word: str, lang: str) -> bool:
    """Tell a word from an acronym: by the language's word list, or else by its length."""
    if not has_words(lang):
        return len(word) > 3
    if "'" in word or "’" in word:
        return True
    if len(word) > MAX_LETTERS_IN_ACRONYM:
        return True
    lemma = listed_lemma(word, lang)
    return lemma is not None and not lemma.isupper() and not _NO_VOWEL.fullmatch(word)
