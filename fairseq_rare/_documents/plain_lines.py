"""A file of plain text as a document, in which each line that is not blank is a segment."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._pipeline.translation import Input
from .document import Translations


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
