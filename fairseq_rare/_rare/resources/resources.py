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
        """Return log10 p(words | history), where `history` runs from the start of the sentence.

        With `end`, the sentence must end after `words`.
        """


@dataclass(frozen=True)
class Side:
    """The resources of one language."""

    style: Style
    known: frozenset[str]
    """These are the words that are not rare."""
    subwords: str | None
    """The model spells any word by this scheme. It is None for a model of whole words."""
    vectors: Vectors
    lm: LanguageModel
    reverse_lm: LanguageModel
    """This model reads each sentence from its end."""

    def seen_as(self, word: str) -> str:
        """Return what the model makes of a word that is left as it is."""
        if self.subwords or word in self.known:
            return word
        return UNK


@dataclass(frozen=True)
class Neighbours:
    """For each source word with a vector, the nearest known words, the nearest first (§3.2)."""

    rows: Ragged
    """Each word of the source vectors has a row of ids into those same words."""
    cosines: Array


@dataclass(frozen=True)
class Pool:
    """Known source words whose translation can be recognised in the output."""

    words: Words
    translations: Words
    reliability: Array


@dataclass(frozen=True)
class Resources:
    """All that was learnt from a bitext."""

    source: Side
    target: Side
    lexicon: Lexicon
    neighbours: Neighbours
    pool: Pool
    blanks: Words
    """These are the target symbols that `zero` adds."""
    fallbacks: Sequence[Resources] = ()
    """Folders that were prepared apart give the neighbours of words that have no vector here."""

    def nearest(self, word: str) -> list[tuple[str, float]]:
        """Return the nearest known source words and their cosines, if `word` has a vector."""
        words = self.source.vectors.words
        row = words.index.get(word)
        if row is None:
            for other in self.fallbacks:
                if nearest := other.nearest(word):
                    return nearest
            return []
        start, end = self.neighbours.rows.offsets[row : row + 2]
        cosines = self.neighbours.cosines[start:end].tolist()
        return list(zip(words.take(self.neighbours.rows[row]), cosines, strict=True))
