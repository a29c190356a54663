"""Raw text to tokens and back: Moses's rules, with jieba for Chinese."""

from __future__ import annotations

import logging
import unicodedata
from functools import cached_property
from typing import Any

import regex

from .._languages.codes import language_of
from .._text.kinds import HAN, URL
from .._text.style import Style

_SPACE_IN_CHINESE = regex.compile(
    r" (?=[\p{Han}\u3000-\u303f\uff00-\uffef])|(?<=[\p{Han}\u3000-\u303f\uff00-\uffef]) "
)
_IN_WORD = regex.compile(r"[\p{L}\p{M}\xad\u200c\u200d\u2060]")
"""Letters, marks, the soft hyphen and the joiners."""


class Tokenizer:
    """URLs stay whole. By default hyphens are not split and nothing is escaped."""

    def __init__(
        self, lang: str, lowercase: bool = False, escape: bool = False, split_hyphens: bool = False
    ) -> None:
        self._lang = language_of(lang)
        self._lowercase = lowercase
        self._escape = escape
        self._split_hyphens = split_hyphens

    @classmethod
    def of(cls, style: Style) -> Tokenizer:
        return cls(style.lang, style.lowercased, style.escaped, style.split_hyphens)

    @cached_property
    def _moses(self) -> Any:
        from sacremoses import MosesTokenizer

        # What is not Chinese in Chinese text is cut as English is, so that it can be copied.
        moses = MosesTokenizer("en" if self._lang == "zh" else self._lang)
        # Moses puts spaces around all that is not a letter or digit, marks and joiners included.
        outside, padded = moses.PAD_NOT_ISALNUM
        moses.PAD_NOT_ISALNUM = (
            outside,
            lambda match: match[0] if _IN_WORD.match(match[0]) else match.expand(padded),
        )
        return moses

    @cached_property
    def _detokenizer(self) -> Any:
        from sacremoses import MosesDetokenizer

        return MosesDetokenizer(self._lang)

    @cached_property
    def _jieba(self) -> Any:
        import jieba

        jieba.setLogLevel(logging.WARNING)
        return jieba

    def tokenize(self, line: str) -> list[str]:
        line = unicodedata.normalize("NFC", line)  # so that a word has one spelling
        tokens: list[str] = []
        start = 0
        for url in URL.finditer(line):
            tokens += self._cut(line[start : url.start()])
            tokens.append(self._cased(url.group()))
            start = url.end()
        return tokens + self._cut(line[start:])

    def detokenize(self, tokens: list[str]) -> str:
        text: str = self._detokenizer.detokenize(tokens)
        return str(_SPACE_IN_CHINESE.sub("", text)) if self._lang == "zh" else text

    def _cased(self, token: str) -> str:
        return token.lower() if self._lowercase else token

    def _cut(self, text: str) -> list[str]:
        tokens: list[str] = []
        start = 0
        for run in HAN.finditer(text) if self._lang == "zh" else ():
            tokens += self._cut_by_moses(text[start : run.start()])
            tokens += self._jieba.cut(run.group())
            start = run.end()
        return tokens + self._cut_by_moses(text[start:])

    def _cut_by_moses(self, text: str) -> list[str]:
        text = text.strip()
        if len(text) <= 1 and not text.isascii():  # most often one mark between Chinese words
            return [self._cased(text)]
        tokens = self._moses.tokenize(
            text, aggressive_dash_splits=self._split_hyphens, escape=self._escape
        )
        return [self._cased(token) for token in tokens]
