"""Cut a sentence into the words of a model that was trained on tokenised text, and join them."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import regex

from ..._languages.codes import language_of
from ..._languages.set_phrases import NAME_AFTER_TITLE, PERCENT_PREFIXES
from ..._numbers import find_numbers, write_number
from ..._pipeline.segments import Sentence
from ..._pipeline.spacing import spaced_as_in_source
from ..._terms.term import Term
from ..._text.edits import Edit, Placed, apply_edits
from ..._text.kinds import Kind, kind_of
from ..._text.protected import is_count
from ..._text.spans import Span
from ..methods.swaps import FixedWords
from ..resources.resources import Resources
from ..subwords import SENTENCEPIECE
from ..tokenizer import Tokenizer

_FRAGILE_SYNTAXES = {
    "name_with_apostrophe": r"\b\p{Lu}['’]\p{Lu}\p{Ll}\p{L}+",  # O'Brien, but not I'M or I'Ve
    "surname": NAME_AFTER_TITLE,  # Mr. Brown
    "degrees": r"° ?[CF]\b",  # °C
    "initials": r"\b[A-Z]+&[A-Z]+\b",  # AT&T
    "emphasis": r"\*{2,3}",  # **
    "number_with_marks": r"(?<![\p{Latin}0-9.,])[0-9]+(?:[:/][0-9]+)+(?![.,]?[0-9])",  # 10:30, 3/4
    "sign_of_number": r"(?<!\S)(?:[-−]\p{Sc}|\+)(?=\d)",  # The -$ of -$5, or the + of +5.
    "symbol": r"[\p{S}--[\p{ASCII}\uff00-\uffef]]",  # → or ©
}
"""A tokeniser would take these apart, or a lexicon translate them. The first that matches wins."""
_FRAGILE_KINDS = {
    "name_with_apostrophe": Kind.NAME,
    "surname": Kind.NAME,
    "number_with_marks": Kind.NUMBER,
}
_FRAGILE = regex.compile(
    "|".join(f"(?P<{name}>{pattern})" for name, pattern in _FRAGILE_SYNTAXES.items()), regex.V1
)

_INVISIBLE = regex.compile(r"[\xad\u200b\u2060\ufeff]")
_HYPHEN_BESIDE_SPAN = regex.compile(r"^-(?=\w)|(?<=\w)-$")
_ENDING_AFTER_SPAN = regex.compile(r"'s\b")
_JOINING_MARKS = "/\\+&=*|@#^~_:"
"""A detokeniser sets these apart, though they may have stood inside a word: and/or, Ctrl+S."""
_MARKER = "Zqspan{number}z"
"""This word takes a span through the detokeniser, which would change the span itself."""
_ANY_MARKER = regex.compile(_MARKER.format(number=r"(\d+)"))


class Tokenizing(Protocol):
    """A tokeniser, which is ours or one of fairseq's."""

    def tokenize(self, line: str) -> list[str]: ...

    def detokenize(self, tokens: list[str]) -> str: ...


@dataclass(frozen=True)
class CutSentence:
    """A sentence as a method takes it."""

    words: list[str]
    fixed: list[FixedWords]
    """There is one of these for each of the sentence's spans, in the same order."""


class WordCutter:
    def __init__(self, resources: Resources, tokenizer: Tokenizing | None) -> None:
        """With no `tokenizer`, the text is tokenised already, and stays so."""
        self.raw = tokenizer is not None
        self._tokenizer = tokenizer
        self._source = resources.source
        self._target_lang = resources.target.style.lang
        self._term_tokenizer = Tokenizer.of(resources.target.style)

    def fragile_spans(self, text: str) -> list[Span]:
        """Return the parts of raw text that would not come through as words of the model."""
        if not self.raw:
            return []
        spans = self._percentages(text)
        for match in _FRAGILE.finditer(text):
            if match["symbol"] and match[0] in self._source.known:
                continue
            if match["name_with_apostrophe"] and self._may_be_elision(match[0]):
                continue
            kind = _FRAGILE_KINDS.get(match.lastgroup, Kind.SYMBOL)
            spans.append(Span(match.start(), match.end(), kind, match[0]))
        return spans

    def _may_be_elision(self, word: str) -> bool:
        """*D'Allemagne* looks like *D'Angelo*, but is two words that must be translated.

        English elides no word in this way. Other languages drop a vowel, and leave a consonant.
        """
        is_english = language_of(self._source.style.lang) == "en"
        return not is_english and word[0] not in "AEIOU"

    def _percentages(self, text: str) -> list[Span]:
        """A segmenter cuts 百分之十二 inside its number, after which the value cannot be read."""
        spans = []
        for prefix, lang in PERCENT_PREFIXES.items():
            if prefix not in text:
                continue
            for number in find_numbers(text, lang):
                if text.endswith(prefix, 0, number.start):
                    start, end = number.start - len(prefix), number.end
                    translation = write_number(number, self._target_lang) + "%"
                    spans.append(Span(start, end, Kind.NUMBER, text[start:end], (translation,)))
        return spans

    def cut(self, sentence: Sentence) -> CutSentence:
        """Return a sentence's words, and which of them belong to each of its spans."""
        words: list[str] = []
        fixed = []
        *gaps_before_spans, last_gap = sentence.gaps
        for gap, span in zip(gaps_before_spans, sentence.spans, strict=True):
            words += self._words_of_gap(sentence, gap)
            start = len(words)
            words += self._words_of_span(span)
            fixed.append(self._fixed_words(span, range(start, len(words))))
        words += self._words_of_gap(sentence, last_gap)
        return CutSentence(words, fixed)

    def _words_of_gap(self, sentence: Sentence, gap: range) -> list[str]:
        text = sentence.text[gap.start : gap.stop]
        if self.raw and sentence.spans:
            text = _HYPHEN_BESIDE_SPAN.sub(" - ", text)
        if self.raw and gap.start > 0 and _ENDING_AFTER_SPAN.match(text):
            # A tokeniser knows the 's of *O'Brien's* only if a word stands before it.
            first, *rest = self._tokens("x" + text)
            if first == "x":
                return rest
        return self._tokens(text)

    def _words_of_span(self, span: Span) -> list[str]:
        """A term is tokenised as any words are. Other spans are cut only at their spaces."""
        if span.kind is Kind.TERM and (tokens := self._tokens(span.text)):
            return tokens
        if self._source.style.lowercased:
            return span.text.lower().split()
        return span.text.split()

    def _tokens(self, text: str) -> list[str]:
        if self._tokenizer and text.strip():
            text = " ".join(self._tokenizer.tokenize(_INVISIBLE.sub("", text)))
        if self._source.subwords == SENTENCEPIECE:  # It normalised the training text in this way.
            text = unicodedata.normalize("NFKC", text)
        return text.split()

    def _fixed_words(self, span: Span, words: range) -> FixedWords:
        term = None
        if isinstance(span, Term):
            span = term = self._as_model_writes(span)
        translation = tuple(span.target.split())
        return FixedWords(words, span.kind, translation, _kind_of_substitute(span), term)

    def _as_model_writes(self, term: Term) -> Term:
        """Tokenise a term's translations, if the output is to stay tokenised."""
        if self.raw:
            return term
        targets = [" ".join(self._term_tokenizer.tokenize(target)) for target in term.targets]
        return replace(term, targets=tuple(targets))

    def join(
        self, sentence: Sentence, words: Sequence[str], places: dict[int, range]
    ) -> tuple[str, list[Placed]]:
        """Return raw text for the restored `words`, and the places of the spans in it.

        `places` says which of the words stand for each of the sentence's spans, by its number.
        """
        assert self._tokenizer
        tokens = list(words)
        # The last span comes first, so that the places of the others stay right.
        for number in sorted(places, key=lambda number: -places[number].start):
            tokens[places[number].start : places[number].stop] = [_MARKER.format(number=number)]
        output = _spaced_like_source(self._tokenizer.detokenize(tokens), sentence.prose)
        edits = []
        for marker in _ANY_MARKER.finditer(output):
            number = int(marker[1])
            place = places.get(number)
            if not place:
                continue
            span = sentence.spans[number]
            # A term may have been given a capital, or the rest of a compound.
            text = span.text if span.is_protected else " ".join(words[place.start : place.stop])
            edit = Edit(range(*marker.span()), text, span)
            edits.append(spaced_as_in_source(edit, sentence.text, output))
        return apply_edits(output, edits)


def _kind_of_substitute(span: Span) -> Kind | None:
    """Return None for a term, whose own words decide."""
    if span.is_protected:
        if is_count(span) or kind_of(span.text, "") is Kind.NUMBER:
            return Kind.NUMBER
        return Kind.PLACEHOLDER
    if span.kind is Kind.TERM:
        return None
    return span.kind


def _spaced_like_source(output: str, source: str) -> str:
    """Close up around each mark that had no space beside it anywhere in the source."""
    output = regex.sub(r"\$(?=\p{L})", "$ ", output)  # `$Dollar` would look like a variable.
    if regex.search(r"#\d", source):
        output = regex.sub(r"# (?=\d)", "#", output)
    for mark in _JOINING_MARKS:
        if mark not in source:
            continue
        escaped = regex.escape(mark)
        inside_words = regex.findall(rf"(?<=\w){escaped}(?=\w)", source)
        if len(inside_words) == source.count(mark):
            output = regex.sub(rf" ?({escaped}) ?", r"\1", output)
    return output
