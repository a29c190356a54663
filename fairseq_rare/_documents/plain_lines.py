"""A file of plain text as a document, in which each line that is not blank is a segment."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from .._errors import RareError
from .._pipeline.translation import Input
from .document import Translations
from .source import Source


class PlainLines:
    def __init__(self, lines: Iterable[Input]) -> None:
        self._lines = list(lines)

    def segments(self) -> Iterator[Input]:
        return (line for line in self._lines if line.text.strip())

    def write(self, translations: Translations) -> bytes:
        texts = []
        for line in self._lines:
            texts.append(translations.target_of(line).text if line.text.strip() else line.text)
        return "".join(text + "\n" for text in texts).encode()

    def passages_in(self, translation: Source) -> list[tuple[int, int]]:
        """Return none, since each line is a text of its own."""
        return []

    def decode(self, path: Path, content: bytes) -> Source:
        # A line of plain text may hold any character, even one that no document may.
        try:
            return Source(path, content.decode("utf-8-sig"), "utf-8", b"")
        except UnicodeDecodeError:
            raise RareError(f"{path}: the text is not UTF-8; save the file as UTF-8") from None
