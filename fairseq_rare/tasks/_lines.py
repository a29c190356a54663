"""The lines that `fairseq-interactive` has just read. Its batches have no ids or raw text."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence


class WaitingLines:
    def __init__(self) -> None:
        self._read = 0
        self._waiting: dict[tuple[str, ...], deque[tuple[int, str]]] = {}

    def add(self, lines: Sequence[str], sentences: Sequence[Sequence[str]]) -> None:
        """`sentences` are the lines' tokens, by which a batch's rows are recognised."""
        self._waiting = defaultdict(deque)
        for number, (line, tokens) in enumerate(zip(lines, sentences, strict=True), self._read):
            self._waiting[tuple(tokens)].append((number, line))
        self._read += len(lines)

    def take(self, tokens: Sequence[str]) -> tuple[int, str] | None:
        """The number and raw text of the first line with these tokens that is still waiting."""
        lines = self._waiting.get(tuple(tokens))
        return lines.popleft() if lines else None
