"""The warnings and the closing count, which are the same by every way in."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence

from ..resources.resources import Side
from ..resources.style import complaints
from ..subwords import group, is_segmented

logger = logging.getLogger(__name__)


class InputCheck:
    """Call this to warn, once for each cause, of tokenised input unlike the training text."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._said: set[str] = set()

    def __call__(self, sentences: Iterable[Sequence[str]]) -> None:
        for complaint in complaints(map(self._whole_words, sentences), self._side):
            if complaint not in self._said:
                self._said.add(complaint)
                logger.warning("warning: the input %s", complaint)

    def _whole_words(self, tokens: Sequence[str]) -> Sequence[str]:
        scheme = self._side.subwords
        if scheme and is_segmented(tokens, scheme):
            words, _ = group(tokens, scheme)
            return words
        return tokens


class ReviewCount:
    """This counts the lines to review. As a string, it is the line with which a command ends."""

    def __init__(self, flag: str | None, unit: str = "lines") -> None:
        """`flag` is the one that would have written the reasons to a file, if it was not given."""
        self._flag = flag
        self._unit = unit
        self._first = ""
        self.lines = self.to_review = 0

    def add(self, number: int, review: Sequence[str]) -> None:
        """Count line `number`, from 0, which has these reasons for review."""
        self.lines += 1
        if not review:
            return
        self.to_review += 1
        if not self._first:
            reason = " ".join(review[0].split())
            self._first = f"; the first is line {number + 1} (fairseq's S-{number}): {reason}"

    def __str__(self) -> str:
        count = f"{self.to_review:,} of {self.lines:,} {self._unit} to review{self._first}"
        if self._flag and self._first:
            return f"{count}. {self._flag} F writes every reason"
        return count
