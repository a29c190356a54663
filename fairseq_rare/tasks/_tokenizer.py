"""`--tokenizer rare`: raw text cut as `fairseq-rare tokenize` cuts it, Chinese included."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from fairseq.data.encoders import register_tokenizer
from fairseq.dataclass import FairseqDataclass

from .._errors import UsageError
from .._text.style import Style
from .._text.tokenizer import Tokenizer

NAME = "rare"


@dataclass
class RareTokenizerConfig(FairseqDataclass):
    """Empty: the languages and the casing are those of the prepared folder."""


@register_tokenizer(NAME, dataclass=RareTokenizerConfig)
class RareTokenizer:
    def __init__(self, source: Style | Any, target: Style | None = None) -> None:
        """The task gives the styles. Any other task gives its config, and is refused."""
        if target is None:
            raise UsageError(f"--tokenizer {NAME} needs --task rare_translation")
        self._source, self._target = Tokenizer.of(source), Tokenizer.of(target)

    def encode(self, text: str) -> str:
        return " ".join(self._source.tokenize(text))

    def decode(self, text: str) -> str:
        return self._target.detokenize(text.split())
