"""Which characters a model has symbols for, found by asking its tokenizer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from .._text.kinds import UNK

UNKNOWN_CHARACTER = "\U0010fffd"
"""A private-use character, which no vocabulary has and no normaliser changes."""


class Alphabet:
    def __init__(self, encode: Callable[[str], list[str]], known: Iterable[str] = ()) -> None:
        """`encode` gives a text's tokens, with `<unk>` for those that the model lacks.

        `known` are characters that it has within longer tokens, though perhaps not alone.
        """
        self._encode, self._known = encode, frozenset(known)
        self._lacks = cache(self._ask)

    def missing(self, characters: str) -> str:
        """Those that become `<unk>` or are deleted, in order. White space is never missing."""
        return "".join(self._missing_from(word) for word in characters.split())

    def _missing_from(self, word: str) -> str:
        """A dictionary that was counted from a corpus may have a word, and not its letters."""
        lacking = "".join(filter(self._lacks, word))
        spelt = "".join(self._encode(word)) if lacking and len(word) > 1 else UNK
        return lacking if UNK in spelt else "".join(c for c in lacking if c not in spelt)

    def _ask(self, character: str) -> bool:
        if character.isspace() or character in self._known:
            return False
        tokens = self._encode(character)
        return UNK in tokens or not "".join(tokens).strip("▁ ")
