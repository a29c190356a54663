"""Everything that a method may consult."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..._text.kinds import UNK
from ..._text.style import Style
from .corpus import Array, Ragged, Words
from .lexicon import Lexicon
from .vectors import Vectors


class LanguageModel(Protocol):
    def score(self, history: Sequence[str], words: Sequence[str], end: bool = False) -> float:
        """log10 p(words | history), where `history` runs from the start of the sentence.

        With `end`, the sentence must end after `words`.
        """


@dataclass(frozen=True)
class Side:
    style: Style
    known: frozenset[str]
    """The words that are not rare."""
    subwords: str | None
    """The scheme by which the model spells any word, or None if it has whole words only."""
    vectors: Vectors
    lm: LanguageModel
    reverse_lm: LanguageModel
    """A model of the sentences read from their end."""

    def seen_as(self, word: str) -> str:
        """What the model makes of a word that is left as it is."""
        return word if self.subwords or word in self.known else UNK


@dataclass(frozen=True)
class Neighbours:
    """For each source word with a vector, the nearest known words, the nearest first (§3.2)."""

    rows: Ragged
    """Ids into the source vectors' words, in a row for each of them."""
    cosines: Array


@dataclass(frozen=True)
class Pool:
    """Known source words whose translation can be recognised in the output."""

    words: Words
    translations: Words
    reliability: Array


@dataclass(frozen=True)
class Resources:
    source: Side
    target: Side
    lexicon: Lexicon
    neighbours: Neighbours
    pool: Pool
    blanks: Words
    """The target symbols that `zero` adds."""

    def nearest(self, word: str) -> list[tuple[str, float]]:
        """The known source words nearest to `word`, with their cosines; none without a vector."""
        words = self.source.vectors.words
        row = words.index.get(word)
        if row is None:
            return []
        start, end = self.neighbours.rows.offsets[row : row + 2]
        cosines = self.neighbours.cosines[start:end].tolist()
        return list(zip(words.take(self.neighbours.rows[row]), cosines, strict=True))
