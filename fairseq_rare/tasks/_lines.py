"""The lines that `fairseq-interactive` has just read. Its batches have no ids or raw text."""

from __future__ import annotations

import sys
from collections import defaultdict, deque
from collections.abc import Sequence

import regex

from .._errors import error_at
from .._files.lines import MAX_LINE_BYTES, STDIN

_FAULTS = {
    regex.compile("\0"): "holds a NUL byte, as UTF-16 does; save the input as UTF-8",
    regex.compile("[\udc80-\udcff]"): "is not UTF-8; save the input as UTF-8",
    regex.compile("\r"): "holds a CR; save the input with LF or CRLF line ends",
}


def check_text(text: str, number: int) -> None:
    """`number` is that of its line, from 0."""
    faults = [fault for pattern, fault in _FAULTS.items() if pattern.search(text)]
    if not faults and len(text.encode()) > MAX_LINE_BYTES:
        faults = [f"over {MAX_LINE_BYTES:,} bytes; put one sentence on each line"]
    if faults:
        name = getattr(sys.stdin, "name", 0)
        raise error_at(STDIN if name in (0, "<stdin>") else str(name), number + 1, faults[0])


class WaitingLines:
    def __init__(self) -> None:
        self.read = 0
        self._waiting: dict[tuple[str, ...], deque[tuple[int, str]]] = {}

    def add(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> None:
        """`sentences` are the lines' tokens, by which a batch's rows are recognised."""
        self._waiting = defaultdict(deque)
        for number, (line, tokens) in enumerate(zip(lines, sentences, strict=True), self.read):
            self._waiting[tuple(tokens)].append((number, line))
        self.read += len(lines)

    def take(self, tokens: Sequence[str]) -> tuple[int, str]:
        """The number and raw text of the first line with these tokens that is still waiting."""
        lines = self._waiting.get(tuple(tokens))
        return lines.popleft() if lines else (-1, " ".join(tokens))
