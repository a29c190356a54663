"""From whole words to a model's own tokens."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..._resources.corpus import Text
from ..._text.subwords import as_token
from .dictionary import OpenDictionary


@dataclass(frozen=True)
class SubwordEncoder:
    """A subword model's words are cut as its training text cut them, so we need no BPE model."""

    dictionary: OpenDictionary
    scheme: str | None
    spellings: Mapping[str, str]

    def knowing(self, spellings: Mapping[str, str]) -> SubwordEncoder:
        """A encoder that prefers `spellings`."""
        merged: Mapping[str, str] = ChainMap(spellings, self.spellings)  # type: ignore[arg-type]
        return SubwordEncoder(self.dictionary, self.scheme, merged)

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[range]]:
        """The model's ids, and the ids of each word."""
        if self.scheme is None:
            return self.dictionary.model_ids(words), [range(i, i + 1) for i in range(len(words))]
        tokens: list[str] = []
        spans = []
        for word in words:
            pieces = (self.spellings.get(word) or self._by_characters(word)).split()
            spans.append(range(len(tokens), len(tokens) + len(pieces)))
            tokens += pieces
        return self.dictionary.model_ids(tokens), spans

    def _by_characters(self, word: str) -> str:
        """For what a glossary term has left of a word."""
        token = as_token(word, self.scheme)
        if token in self.dictionary.indices:
            return token
        return "@@ ".join(word) if token == word else " ".join(token)


def spellings_of(text: Text) -> dict[str, str]:
    return dict(zip(text.words, text.spellings, strict=False))
