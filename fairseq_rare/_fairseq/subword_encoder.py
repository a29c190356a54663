"""From whole words to a model's own tokens."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from .._rare.resources.corpus import Text
from .._rare.subwords import split_into
from .dictionary import OpenDictionary


@dataclass(frozen=True)
class SubwordEncoder:
    """A subword model's words are cut as its training text cut them, so we need no BPE model."""

    dictionary: OpenDictionary
    scheme: str | None
    spellings: Mapping[str, str]
    """Each word's pieces, joined by spaces."""
    bpe: Callable[[str], str] | None = None
    """The model's own segmenter, if it is at hand, for the words that have no spelling."""

    def knowing(self, spellings: Mapping[str, str]) -> SubwordEncoder:
        """An encoder that prefers `spellings`."""
        merged: Mapping[str, str] = ChainMap(spellings, self.spellings)  # type: ignore[arg-type]
        return replace(self, spellings=merged)

    def pieces(self, word: str) -> list[str]:
        if self.scheme is None:
            return [word]
        spelling = self.spellings.get(word) or (self.bpe(word) if self.bpe else "")
        return spelling.split() or split_into(word, self.dictionary.words, self.scheme)

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[range]]:
        """The model's ids, and the ids of each word."""
        if self.scheme is None:
            return self.dictionary.model_ids(words), [range(i, i + 1) for i in range(len(words))]
        tokens: list[str] = []
        spans = []
        for pieces in map(self.pieces, words):
            spans.append(range(len(tokens), len(tokens) + len(pieces)))
            tokens += pieces
        return self.dictionary.model_ids(tokens), spans


def spellings_of(text: Text) -> dict[str, str]:
    return dict(zip(text.words, text.spellings, strict=False))
