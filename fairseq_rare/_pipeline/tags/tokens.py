"""A text as the tokens that tag projection compares: words, numbers and punctuation marks."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import regex

from ..._text.scripts import UNSPACED

_TOKEN = regex.compile(rf"[{UNSPACED}]\p{{M}}*+|\d++|[\w--[\d{UNSPACED}]]++|(?!\s)\X", regex.V1)
_PLAIN_MARKS = str.maketrans(
    {
        **dict.fromkeys("“”„«»「」『』", '"'),
        **dict.fromkeys("‘’‚‹›", "'"),
        **dict(zip("。、–—【】", ".,--[]", strict=True)),
    }
)
"""Languages write the same punctuation with different characters."""


class Tokens:
    """The tokens of a text. A *run* is a range of their numbers."""

    def __init__(self, text: str, whole: Iterable[range] = ()) -> None:
        """Each range of characters in `whole` is one token, and counts as a word."""
        self.text = text
        self.ranges: list[range] = []
        self.is_word: list[bool] = []
        self.keys: list[str] = []
        """Tokens with the same key differ at most in case, width or style of punctuation."""
        self._runs_by_keys: dict[tuple[str, ...], list[range]] = {}

        start = 0
        for characters in sorted(whole, key=lambda characters: characters.start):
            if characters:
                self._split(start, characters.start)
                self._add(characters, is_word=True)
                start = characters.stop
        self._split(start, len(text))

    def __len__(self) -> int:
        return len(self.ranges)

    def over(self, characters: range) -> range:
        """Return the run of the tokens that have any of these characters."""
        first = bisect_right(self.ranges, characters.start, key=lambda token: token.stop)
        stop = bisect_left(self.ranges, characters.stop, key=lambda token: token.start)
        return range(first, max(first, stop))

    def characters(self, run: range) -> range:
        return range(self.ranges[run[0]].start, self.ranges[run[-1]].stop)

    def spelling(self, run: range) -> str:
        characters = self.characters(run)
        return self.text[characters.start : characters.stop]

    def keys_of(self, run: range) -> list[str]:
        return self.keys[run.start : run.stop]

    def core(self, run: range | None = None) -> range:
        """Return a run, or the whole text, without the punctuation at its ends if it has words."""
        if run is None:
            run = range(len(self))
        first = self.first_word(run)
        last = self.first_word(run[::-1])
        if first is None or last is None:
            return run
        return range(first, last + 1)

    def first_word(self, tokens: range) -> int | None:
        for token in tokens:
            if self.is_word[token]:
                return token
        return None

    def find(self, keys: Sequence[str]) -> list[range]:
        """Return the runs that have these keys, in order."""
        if not keys:
            return []
        if tuple(keys) not in self._runs_by_keys:
            wanted = list(keys)
            runs = [range(first, first + len(keys)) for first in self._positions.get(keys[0], ())]
            self._runs_by_keys[tuple(keys)] = [run for run in runs if self.keys_of(run) == wanted]
        return self._runs_by_keys[tuple(keys)]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for token, key in enumerate(self.keys):
            positions[key].append(token)
        return positions

    def _split(self, start: int, end: int) -> None:
        for match in _TOKEN.finditer(self.text, start, end):
            self._add(range(*match.span()), is_word=match[0][0].isalnum())

    def _add(self, characters: range, is_word: bool) -> None:
        spelling = unicodedata.normalize("NFKC", self.text[characters.start : characters.stop])
        self.ranges.append(characters)
        self.is_word.append(is_word)
        self.keys.append(spelling.casefold().translate(_PLAIN_MARKS))
