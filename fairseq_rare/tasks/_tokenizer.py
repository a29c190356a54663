"""`--tokenizer rare`, and any of fairseq's tokenizers as the pipeline uses it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from fairseq import utils
from fairseq.data.encoders import register_tokenizer
from fairseq.dataclass import FairseqDataclass
from omegaconf import DictConfig

from .._errors import UsageError
from .._fairseq.patches import whole_config
from .._rare.folder.folder import Folder
from .._rare.tokenizer import Tokenizer
from .._text.sentences import sentence_starts

NAME = "rare"


@dataclass
class RareTokenizerConfig(FairseqDataclass):
    """The tokenizer has no flags: its languages and casing are those of the prepared folder."""


@register_tokenizer(NAME, dataclass=RareTokenizerConfig)
class RareTokenizer:
    """A tokenizer that cuts raw text as `fairseq-rare tokenize` does, Chinese included."""

    def __init__(self, cfg: Any) -> None:
        task = None
        if isinstance(cfg, DictConfig):
            task = getattr(whole_config(cfg), "task", None)
        if task is None or getattr(task, "_name", None) != "rare_translation":
            raise UsageError(f"--tokenizer {NAME} needs --task rare_translation")
        manifest = Folder.open(Path(utils.split_paths(task.data)[0])).manifest
        self._lang = manifest.source.lang
        self._source = Tokenizer.of(manifest.source)
        self.target = Tokenizer.of(manifest.target)

    def encode(self, text: str) -> str:
        # Moses takes a full stop before a small letter for part of a word, so give it sentences.
        tokens = []
        for start, end in pairwise([0, *sentence_starts(text, self._lang), len(text)]):
            tokens += self._source.tokenize(text[start:end])
        return " ".join(tokens)

    def decode(self, text: str) -> str:
        return self.target.detokenize(text.split())


class PipelineTokenizer:
    """This stands between fairseq and its tokenizer.

    `fairseq-interactive` makes a `D-` line by detokenising the `H-` line, which would undo the
    pipeline's work. So the finished texts wait here, and `decode` hands them out in the order in
    which that command prints them.
    """

    def __init__(self, tokenizer: Any, constraints: bool = False) -> None:
        """With no `tokenizer`, text is cut at its spaces."""
        self._tokenizer = tokenizer
        self._constraints = constraints
        self._finished: dict[int, list[str]] = {}

    def tokenize(self, line: str) -> list[str]:
        if self._tokenizer:
            line = str(self._tokenizer.encode(line))
        return line.split()

    def detokenize(self, tokens: list[str]) -> str:
        line = " ".join(tokens)
        if self._tokenizer:
            line = str(self._tokenizer.decode(line))
        return line

    def finish(self, number: int, texts: list[str]) -> None:
        """Keep the n-best list of a line until fairseq prints it."""
        self._finished[number] = texts

    def encode(self, text: str) -> str:
        """Under --constraints fairseq calls this for them, and they are in the target language."""
        if self._constraints and isinstance(self._tokenizer, RareTokenizer):
            return " ".join(self._tokenizer.target.tokenize(text))
        return " ".join(self.tokenize(text))

    def decode(self, text: str) -> str:
        """Return the next finished text, or detokenise `text` if none is waiting."""
        if not self._finished:
            return self.detokenize(text.split())
        number = min(self._finished)
        texts = self._finished[number]
        if len(texts) == 1:
            del self._finished[number]
        return texts.pop(0)
