"""A fairseq dictionary that can also name the words outside it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, indexed_dataset

from .._rare.resources.corpus import Text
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
        self.words = {s: i for s, i in self.indices.items() if not is_reserved(s)}
        """The symbols that text can hold."""
        self.padding = [
            i for s, i in self.indices.items() if s.startswith("madeupword") and is_reserved(s)
        ]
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
        return self.open_ids([word])[0] if self._closed else super().add_symbol(word, n, overwrite)

    def __getitem__(self, index: int) -> str:
        index = int(index)
        symbol: str = self.symbols[index] if index < len(self) else self._beyond[index]
        return symbol

    def encode_line(
        self, line: str, add_if_not_exist: bool = True, append_eos: bool = True, **_: Any
    ) -> torch.Tensor:
        """How the hub interface reads a sentence, and `fairseq-interactive` a constraint."""
        ids = self.open_ids(line.split())
        if not add_if_not_exist:
            self._just_read.update(ids)
        return torch.tensor(ids + [self.eos_index] * append_eos, dtype=torch.int32)

    def open_ids(self, tokens: Iterable[str]) -> list[int]:
        """Ids that keep every token. A literal `</s>` in the text is a word like any other."""
        ids = []
        for token in tokens:
            index = self.words.get(token) or self._beyond_ids.get(token)
            if index is None:
                index = self._beyond_ids[token] = max(len(self), self._next)
                self._beyond[index], self._next = token, index + 1
            ids.append(index)
        return ids

    def model_ids(self, tokens: Iterable[str]) -> list[int]:
        """Ids for replaced text, in which a symbol such as `<unk:1>` is meant as such."""
        indices, unk = self.indices, self.unk_index
        return [max(indices.get(token, unk), unk) for token in tokens]

    def tokens(self, ids: torch.Tensor) -> list[str]:
        marks = (self.pad_index, self.eos_index)
        return [self[index] for index in ids.tolist() if index not in marks]

    def sentence(self, ids: Sequence[int]) -> torch.Tensor:
        return torch.tensor([*ids, self.eos_index], dtype=torch.long)

    def forget(self) -> None:
        """Drop the ids beyond the vocabulary, so that a long-lived process does not grow.

        Those of the constraints stay once more, since fairseq reads them ahead of their lines.
        """
        self._beyond = {i: word for i, word in self._beyond.items() if i in self._just_read}
        self._beyond_ids = {word: i for i, word in self._beyond.items()}
        self._next = max(self._beyond, default=-1) + 1
        self._just_read.clear()


def binarize(text: Text, dictionary_file: Path, prefix: Path) -> list[Path]:
    """Write `text` as `fairseq-preprocess` would, for the stock `translation` task."""
    dictionary = Dictionary.load(str(dictionary_file))
    unk, eos = dictionary.unk(), [dictionary.eos()]
    pieces = [
        [unk if is_reserved(token) else dictionary.index(token) for token in spelling.split()]
        for spelling in text.spellings or text.words
    ]
    data = indexed_dataset.data_file_path(str(prefix))
    index = indexed_dataset.index_file_path(str(prefix))
    builder = indexed_dataset.make_builder(data, "mmap", len(dictionary))
    for row in range(len(text)):
        ids = [piece for word in text.sentences[row].tolist() for piece in pieces[word]]
        builder.add_item(torch.from_numpy(np.array(ids + eos)))
    builder.finalize(index)
    return [Path(data), Path(index)]
