"""The line on which a place in a text lies."""

from __future__ import annotations

from bisect import bisect_right

from .source import LINE_END


class LineNumbers:
    def __init__(self, text: str) -> None:
        self._line_starts = [found.end() for found in LINE_END.finditer(text)]

    def at(self, offset: int) -> int:
        """Return the number of the line, counting from 1."""
        return bisect_right(self._line_starts, offset) + 1
