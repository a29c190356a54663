"""A sentence as the words of a model that was trained on tokenised text, and back."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import regex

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

_INVISIBLE = regex.compile(r"[\xad\u200b\u2060\ufeff]")
_EDGE_HYPHEN = regex.compile(r"^-(?=\w)|(?<=\w)-$")
_FRAGILE = regex.compile(
    r"(?P<name>(?<=\b(?:Mrs?|Ms|Dr|Prof)\.? )\p{Lu}\p{Ll}+)"
    r"|° ?[CF]\b|\b[A-Z]+&[A-Z]+\b|\*{2,3}|(?<!\S)(?:[-−]\p{Sc}|\+)(?=\d)"
    r"|[\p{S}--[\p{ASCII}\uff00-\uffef]]",
    regex.V1,
)
"""What a tokeniser would take apart or a lexicon translate: Mr. Brown, °C, AT&T, **, -$5."""
_PER_CENT = "百分之"
_JOINING = "/\\+&=*|@#^~_:"
"""Marks that a detokeniser sets apart, though they may have stood inside a word: and/or, Ctrl+S."""
_MARKER = regex.compile(r"Zqspan(\d+)z")
"""Takes a span through the detokeniser as an ordinary word."""


class Tokenizing(Protocol):
    def tokenize(self, line: str) -> list[str]: ...

    def detokenize(self, tokens: list[str]) -> str: ...


@dataclass(frozen=True)
class Words:
    words: list[str]
    fixed: list[FixedWords]
    """One for each of the sentence's spans."""


class WordCutter:
    def __init__(self, resources: Resources, tokenizer: Tokenizing | None) -> None:
        """With no `tokenizer`, the text is tokenised already, and stays so."""
        self.raw = tokenizer is not None
        self._tokenizer = tokenizer
        self._source = resources.source
        self._lang = resources.target.style.lang
        self._for_terms = Tokenizer.of(resources.target.style)

    def fragile_spans(self, text: str) -> list[Span]:
        """Of raw text. A single sign that the model knows is left to it."""
        return self._percentages(text) + [
            Span(match.start(), match.end(), Kind.NAME if match["name"] else Kind.SYMBOL, match[0])
            for match in (_FRAGILE.finditer(text) if self.raw else ())
            if len(match[0]) > 1 or match[0] == "+" or match[0] not in self._source.known
        ]

    def _percentages(self, text: str) -> list[Span]:
        """jieba cuts 百分之十二 inside its number, after which the value cannot be read."""
        found = find_numbers(text, "zh") if self.raw and _PER_CENT in text else []
        return [
            Span(
                start, n.end, Kind.NUMBER, text[start : n.end], (write_number(n, self._lang) + "%",)
            )
            for n in found
            if text.startswith(_PER_CENT, start := n.start - len(_PER_CENT)) and start >= 0
        ]

    def cut(self, sentence: Sentence) -> Words:
        words: list[str] = []
        fixed = []
        for gap, span in zip(sentence.gaps, [*sentence.spans, None], strict=True):
            text = sentence.text[gap.start : gap.stop]
            if self.raw and sentence.spans:
                text = _EDGE_HYPHEN.sub(" - ", text)
            words += self._tokens(text)
            if span:
                own = self._own_words(span)
                place = range(len(words), len(words) + len(own))
                term = self._tokenised(span) if isinstance(span, Term) else None
                translation = tuple((term or span).target.split())
                fixed.append(FixedWords(place, span.kind, translation, _like(span), term))
                words += own
        return Words(words, fixed)

    def _tokens(self, text: str) -> list[str]:
        if self._tokenizer and text.strip():
            text = " ".join(self._tokenizer.tokenize(_INVISIBLE.sub("", text)))
        if self._source.subwords == SENTENCEPIECE:  # it normalised the text that we learnt from
            text = unicodedata.normalize("NFKC", text)
        return text.split()

    def _own_words(self, span: Span) -> list[str]:
        tokens = self._tokens(span.text) if span.kind is Kind.TERM else []
        return tokens or (span.text.lower() if self._source.style.lowercased else span.text).split()

    def _tokenised(self, term: Term) -> Term:
        targets = (" ".join(self._for_terms.tokenize(target)) for target in term.targets)
        return term if self.raw else replace(term, targets=tuple(targets))

    def join(
        self, sentence: Sentence, words: Sequence[str], places: dict[int, range]
    ) -> tuple[str, list[Placed]]:
        """Raw text for `words`. `places` says which of them stand for each span, by its number."""
        assert self._tokenizer
        tokens = list(words)
        for number, place in sorted(places.items(), key=lambda item: -item[1].start):
            tokens[place.start : place.stop] = [f"Zqspan{number}z"]
        output = _rejoined(self._tokenizer.detokenize(tokens), sentence.prose)
        edits = []
        for marker in _MARKER.finditer(output):
            if place := places.get(int(marker[1]), range(0)):
                span = sentence.spans[int(marker[1])]
                # A term may have been given a capital, or the rest of a compound.
                text = span.text if span.is_protected else " ".join(words[place.start : place.stop])
                edit = Edit(range(*marker.span()), text, span)
                edits.append(spaced_as_in_source(edit, sentence.text, output))
        return apply_edits(output, edits)


def _like(span: Span) -> Kind | None:
    if not span.is_protected:
        return None if span.kind is Kind.TERM else span.kind
    return (
        Kind.NUMBER if is_count(span) or kind_of(span.text, "") is Kind.NUMBER else Kind.PLACEHOLDER
    )


def _rejoined(output: str, source: str) -> str:
    """Close up around each mark that had no space beside it anywhere in the source."""
    output = regex.sub(r"\$(?=\p{L})", "$ ", output)  # or `$ Dollar` would become a variable
    if regex.search(r"#\d", source):
        output = regex.sub(r"# (?=\d)", "#", output)
    for mark in set(source).intersection(_JOINING):
        if len(regex.findall(rf"(?<=\w){regex.escape(mark)}(?=\w)", source)) == source.count(mark):
            output = regex.sub(rf" ?({regex.escape(mark)}) ?", r"\1", output)
    return output
