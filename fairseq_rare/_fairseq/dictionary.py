"""A fairseq dictionary that can also name the words outside it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from fairseq.data import Dictionary

from .._text.kinds import is_reserved


class OpenDictionary(Dictionary):
    """`len()` is the model's vocabulary. Other words get ids beyond it, which no model sees.

    So batches and hypotheses carry real words through fairseq's own printing and scoring.
    """

    def __init__(self, entries: Iterable[tuple[str, int]] = ()) -> None:
        self._closed = False
        super().__init__()
        for symbol, count in entries:
            self.add_symbol(symbol, count, overwrite=True)
        self.words: dict[str, int] = {}
        """These are the ids of the symbols that text can hold."""
        self.padding: list[int] = []
        """These are the ids of the made-up words with which fairseq pads a dictionary."""
        for symbol, index in self.indices.items():
            if not is_reserved(symbol):
                self.words[symbol] = index
            elif symbol.startswith("madeupword"):
                self.padding.append(index)
        self._beyond: dict[int, str] = {}
        self._beyond_ids: dict[str, int] = {}
        self._next = 0
        self._just_read: set[int] = set()
        self._closed = True

    def extend(self, symbols: Sequence[str]) -> None:
        """Add a method's own symbols to the model's vocabulary, before any text is encoded."""
        for symbol in symbols:
            if symbol not in self.indices:
                super().add_symbol(symbol)

    def add_symbol(self, word: str, n: int = 1, overwrite: bool = False) -> int:
        """fairseq adds words when it scores output. They must not change `len()`."""
        if self._closed:
            return self.open_ids([word])[0]
        return int(super().add_symbol(word, n, overwrite))

    def __getitem__(self, index: int) -> str:
        index = int(index)
        if index >= len(self):
            return self._beyond[index]
        symbol: str = self.symbols[index]
        return symbol

    def encode_line(
        self, line: str, add_if_not_exist: bool = True, append_eos: bool = True, **_: Any
    ) -> torch.Tensor:
        """The hub interface reads a sentence by this, and `fairseq-interactive` a constraint."""
        ids = self.open_ids(line.split())
        if not add_if_not_exist:
            self._just_read.update(ids)
        if append_eos:
            ids.append(self.eos_index)
        return torch.tensor(ids, dtype=torch.int32)

    def open_ids(self, tokens: Iterable[str]) -> list[int]:
        """Return ids that keep every token. A `</s>` in the text is a word like any other."""
        ids = []
        for token in tokens:
            index = self.words.get(token) or self._beyond_ids.get(token)
            if index is None:
                index = max(len(self), self._next)
                self._beyond_ids[token] = index
                self._beyond[index] = token
                self._next = index + 1
            ids.append(index)
        return ids

    def model_ids(self, tokens: Iterable[str]) -> list[int]:
        """Return the ids of replaced text, in which a symbol such as `<unk:1>` is meant as such.

        The marks that come before `<unk>` in a dictionary, such as `</s>`, become `<unk>`.
        """
        indices, unk = self.indices, self.unk_index
        return [max(indices.get(token, unk), unk) for token in tokens]

    def tokens(self, ids: torch.Tensor) -> list[str]:
        """Return the tokens of a row of a batch, without its padding and its end."""
        marks = (self.pad_index, self.eos_index)
        return [self[index] for index in ids.tolist() if index not in marks]

    def sentence(self, ids: Sequence[int]) -> torch.Tensor:
        """Return the ids with the end of the sentence, as fairseq holds one."""
        return torch.tensor([*ids, self.eos_index], dtype=torch.long)

    def forget(self) -> None:
        """Drop the ids beyond the vocabulary, so that a long-lived process does not grow.

        Those of the constraints stay once more, since fairseq reads them ahead of their lines.
        """
        self._beyond = {i: word for i, word in self._beyond.items() if i in self._just_read}
        self._beyond_ids = {word: i for i, word in self._beyond.items()}
        self._next = max(self._beyond, default=-1) + 1
        self._just_read.clear()
