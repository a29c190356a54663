"""Which characters a model has symbols for, found by asking its tokenizer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from .._text.kinds import UNK

UNKNOWN_CHARACTER = "\U0010fffd"
"""This is a private-use character, which no vocabulary has and no normaliser changes."""


class Alphabet:
    """The characters that one side of a model, the source or the target, can spell."""

    def __init__(self, encode: Callable[[str], list[str]], known: Iterable[str] = ()) -> None:
        """`encode` gives a text's tokens, with `<unk>` for those that the model lacks.

        `known` are characters that the model has within longer tokens, though perhaps not alone.
        """
        self._encode = encode
        self._known = frozenset(known)
        self._lacks = cache(self._ask_tokenizer)

    def missing(self, characters: str) -> str:
        """Return the characters that become `<unk>` or are deleted. White space is never one."""
        return "".join(self._missing_from(word) for word in characters.split())

    def _missing_from(self, word: str) -> str:
        lacking = "".join(filter(self._lacks, word))
        if not lacking or len(word) == 1:
            return lacking
        # A dictionary that was counted from a corpus may have a word, and not its letters.
        spelt = "".join(self._encode(word))
        if UNK in spelt:
            return lacking
        return "".join(character for character in lacking if character not in spelt)

    def _ask_tokenizer(self, character: str) -> bool:
        if character.isspace() or character in self._known:
            return False
        tokens = self._encode(character)
        is_deleted = not "".join(tokens).strip("▁ ")
        return UNK in tokens or is_deleted
