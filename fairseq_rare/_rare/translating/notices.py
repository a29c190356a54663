"""The warnings and the closing count, which are the same by every way in."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence

from ..resources.resources import Side
from ..resources.style import complaints
from ..subwords import group, is_segmented

logger = logging.getLogger(__name__)


class InputCheck:
    """Warns, once for each cause, of tokenised input that is unlike the training text."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._said: set[str] = set()

    def __call__(self, sentences: Iterable[Sequence[str]]) -> None:
        scheme = self._side.subwords
        words = (
            group(tokens, scheme)[0] if scheme and is_segmented(tokens, scheme) else tokens
            for tokens in sentences
        )
        for complaint in set(complaints(words, self._side)) - self._said:
            self._said.add(complaint)
            logger.warning("warning: the input %s", complaint)


class ReviewCount:
    """As a string, the line with which a command ends."""

    def __init__(self, flag: str | None, unit: str = "lines") -> None:
        """`flag` is the one that would have written the reasons to a file, if it was not given."""
        self._flag = flag
        self._unit = unit
        self._first = ""
        self.lines = self.to_review = 0

    def add(self, number: int, review: Sequence[str]) -> None:
        self.lines += 1
        self.to_review += bool(review)
        if review and not self._first:
            self._first = f"; in number {number + 1}, {' '.join(review[0].split())}"

    def __str__(self) -> str:
        count = f"{self.to_review:,} of {self.lines:,} {self._unit} to review{self._first}"
        return (
            f"{count}. {self._flag} F writes every reason" if self._flag and self._first else count
        )
