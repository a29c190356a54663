"""Raw text to tokens and back: Moses's rules, with a word segmenter for Chinese and Japanese."""

from __future__ import annotations

import unicodedata
from functools import cached_property
from typing import Any

import regex

from .._languages.codes import language_of
from .._languages.tokenizing import LANGUAGE_AMONG_UNSPACED, lower_case, segmenter_of
from .._text.kinds import URL
from .._text.style import Style

_IN_WORD = regex.compile(r"[\p{L}\p{M}\xad\u200c\u200d\u2060]")
"""Letters, marks, the soft hyphen and the joiners never end a word."""


class Tokenizer:
    """URLs stay whole. By default hyphens are not split and nothing is escaped."""

    def __init__(
        self, lang: str, lowercase: bool = False, escape: bool = False, split_hyphens: bool = False
    ) -> None:
        self._lang = language_of(lang)
        self._segmenter = segmenter_of(lang)
        self._lowercase = lowercase
        self._escape = escape
        self._split_hyphens = split_hyphens

    @classmethod
    def of(cls, style: Style) -> Tokenizer:
        """Return a tokeniser that writes as a training text of this style does."""
        return cls(style.lang, style.lowercased, style.escaped, style.split_hyphens)

    @cached_property
    def _moses(self) -> Any:
        from sacremoses import MosesTokenizer

        moses = MosesTokenizer(LANGUAGE_AMONG_UNSPACED if self._segmenter else self._lang)
        # Moses puts spaces around all that is not a letter or digit, marks and joiners included.
        outside_word, padded = moses.PAD_NOT_ISALNUM

        def pad(match: Any) -> str:
            if _IN_WORD.match(match[0]):
                return str(match[0])
            return str(match.expand(padded))

        moses.PAD_NOT_ISALNUM = (outside_word, pad)
        return moses

    @cached_property
    def _detokenizer(self) -> Any:
        from sacremoses import MosesDetokenizer

        return MosesDetokenizer(self._lang)

    def tokenize(self, line: str) -> list[str]:
        line = unicodedata.normalize("NFC", line)  # This gives each word one spelling.
        tokens: list[str] = []
        start = 0
        for url in URL.finditer(line):
            tokens += self._cut(line[start : url.start()])
            # An address is in no language, so its I never loses its dot.
            tokens.append(url[0].lower() if self._lowercase else url[0])
            start = url.end()
        return tokens + self._cut(line[start:])

    def detokenize(self, tokens: list[str]) -> str:
        text: str = self._detokenizer.detokenize(tokens)
        if self._segmenter:
            text = self._segmenter.spare_space.sub("", text)
        return text

    def _cut(self, text: str) -> list[str]:
        if self._segmenter is None:
            return self._cut_by_moses(text)
        tokens: list[str] = []
        start = 0
        for run in self._segmenter.runs.finditer(text):
            tokens += self._cut_by_moses(text[start : run.start()])
            tokens += self._segmenter.cut(run[0])
            start = run.end()
        return tokens + self._cut_by_moses(text[start:])

    def _cut_by_moses(self, text: str) -> list[str]:
        text = text.strip()
        if not text:
            return []
        if len(text) == 1 and not text.isascii():
            tokens = [text]  # Most often this is a mark between Chinese words, and Moses is slow.
        else:
            tokens = self._moses.tokenize(
                text, aggressive_dash_splits=self._split_hyphens, escape=self._escape
            )
        if self._lowercase:
            return [lower_case(token, self._lang) for token in tokens]
        return tokens
