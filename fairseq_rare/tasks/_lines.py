"""The lines that `fairseq-interactive` has just read. Its batches have no ids or raw text."""

from __future__ import annotations

import sys
from collections import defaultdict, deque
from collections.abc import Sequence

import regex

from .._errors import RareError, error_at
from .._files.lines import MAX_LINE_BYTES, STDIN

_UNREADABLE = {
    regex.compile("\0"): "holds a NUL byte, as UTF-16 does; save the input as UTF-8",
    regex.compile("[\udc80-\udcff]"): "is not UTF-8; save the input as UTF-8",
    regex.compile("\r"): "holds a CR; save the input with LF or CRLF line ends",
}
"""Each pattern finds a sign of a file that was saved wrongly, and has the message for it."""

_NO_NUMBER = -1
"""The hub interface hands over tokens that were never read as a line, and they get this number."""


def check_text(text: str, number: int) -> None:
    """Refuse text that cannot be a line of input. `number` is that of its line, from 0."""
    for pattern, message in _UNREADABLE.items():
        if pattern.search(text):
            raise _input_error(number, message)
    if len(text.encode()) > MAX_LINE_BYTES:
        raise _input_error(number, f"over {MAX_LINE_BYTES:,} bytes; put one sentence on each line")


def _input_error(number: int, message: str) -> RareError:
    name = getattr(sys.stdin, "name", 0)  # Under --input, standard input is that file.
    if name in (0, "<stdin>"):
        name = STDIN
    return error_at(str(name), number + 1, message)


class WaitingLines:
    """The lines that have been read and not yet translated, found again by their tokens."""

    def __init__(self) -> None:
        self.read = 0
        """This counts all the lines that have been read."""
        self._waiting: dict[tuple[str, ...], deque[tuple[int, str]]] = {}

    def add(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> None:
        """Start on a new buffer of lines. `sentences` holds the tokens of each."""
        self._waiting = defaultdict(deque)
        for line, tokens in zip(lines, sentences, strict=True):
            self._waiting[tuple(tokens)].append((self.read, line))
            self.read += 1

    def take(self, tokens: Sequence[str]) -> tuple[int, str]:
        """Return the number and raw text of the first waiting line that has these tokens."""
        lines = self._waiting.get(tuple(tokens))
        if not lines:
            return _NO_NUMBER, " ".join(tokens)
        return lines.popleft()
