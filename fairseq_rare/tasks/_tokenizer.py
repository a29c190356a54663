"""`--tokenizer rare`, and any of fairseq's tokenizers as the pipeline uses it."""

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
    """Cuts raw text as `fairseq-rare tokenize` does, Chinese included."""

    def __init__(self, source: Style | Any, target: Style | None = None) -> None:
        """The task gives the styles. Any other task gives its config, and is refused."""
        if target is None:
            raise UsageError(f"--tokenizer {NAME} needs --task rare_translation")
        self._source, self._target = Tokenizer.of(source), Tokenizer.of(target)

    def encode(self, text: str) -> str:
        return " ".join(self._source.tokenize(text))

    def decode(self, text: str) -> str:
        return self._target.detokenize(text.split())


class PipelineTokenizer:
    """Stands between fairseq and its tokenizer.

    `fairseq-interactive` makes a `D-` line by detokenising the `H-` line, which would undo the
    pipeline's work. So the finished texts wait here, and `decode` hands them out in the order in
    which that command prints them.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._finished: dict[int, list[str]] = {}

    def tokenize(self, line: str) -> list[str]:
        return self.encode(line).split()

    def detokenize(self, tokens: list[str]) -> str:
        return str(self._tokenizer.decode(" ".join(tokens)))

    def finish(self, number: int, texts: list[str]) -> None:
        """`texts` is the n-best list of that line."""
        self._finished[number] = texts

    def encode(self, text: str) -> str:
        return str(self._tokenizer.encode(text))

    def decode(self, text: str) -> str:
        if not self._finished:
            return str(self._tokenizer.decode(text))
        number = min(self._finished)
        texts = self._finished[number]
        if len(texts) == 1:
            del self._finished[number]
        return texts.pop(0)
