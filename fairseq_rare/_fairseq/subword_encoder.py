"""Turn whole words into a model's own tokens."""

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
    """This gives each word's pieces, joined by spaces."""
    bpe: Callable[[str], str] | None = None
    """The model's own segmenter, if it is at hand, cuts the words that have no spelling."""

    def knowing(self, spellings: Mapping[str, str]) -> SubwordEncoder:
        """Return an encoder that prefers `spellings`."""
        merged: Mapping[str, str] = ChainMap(spellings, self.spellings)  # type: ignore[arg-type]
        return replace(self, spellings=merged)

    def pieces(self, word: str) -> list[str]:
        if self.scheme is None:
            return [word]
        spelling = self.spellings.get(word, "")
        if not spelling and self.bpe:
            spelling = self.bpe(word)
        return spelling.split() or split_into(word, self.dictionary.words, self.scheme)

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[range]]:
        """Return the model's ids, and for each word the range of them that spells it."""
        if self.scheme is None:
            return self.dictionary.model_ids(words), [range(i, i + 1) for i in range(len(words))]
        tokens: list[str] = []
        spans = []
        for pieces in map(self.pieces, words):
            spans.append(range(len(tokens), len(tokens) + len(pieces)))
            tokens += pieces
        return self.dictionary.model_ids(tokens), spans


def spellings_of(text: Text) -> dict[str, str]:
    """Return each word's pieces in a text. A text of whole words has none."""
    return dict(zip(text.words, text.spellings, strict=False))
