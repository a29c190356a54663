"""A document's text, and edits that leave the rest of it alone."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .._errors import RareError, error_at
from .._files.lines import MAX_RAW_CHARACTERS, open_bytes

MAX_BYTES = 20_000_000
LINE_END = re.compile(r"\r\n?|\n")

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True)
class Edit:
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Sorted by place. Insertions at one place stay in the order in which they were made."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    encoding: str
    byte_order_mark: bytes

    @cached_property
    def newline(self) -> str:
        found = LINE_END.search(self.text)
        return found[0] if found else "\n"

    def error(self, offset: int, message: str) -> RareError:
        return error_at(self.path, len(LINE_END.findall(self.text, 0, offset)) + 1, message)

    def check_length(self, offset: int, segment: str) -> None:
        if len(segment) > MAX_RAW_CHARACTERS:
            raise self.error(offset, f"a text has over {MAX_RAW_CHARACTERS:,} characters; split it")

    def excerpt(self, start: int, end: int, edits: Sequence[Edit]) -> str:
        """A range of the text, with those of the sorted `edits` that start in it."""
        first, last = (bisect_left(edits, at, key=lambda edit: edit.start) for at in (start, end))
        return self._spliced(start, end, edits[first:last])

    def edited(self, edits: Iterable[Edit]) -> str:
        return self._spliced(0, len(self.text), in_order(edits))

    def encode_markup(self, text: str) -> bytes:
        """XML or HTML in the file's own encoding, with references for the characters it lacks."""
        return self.byte_order_mark + text.encode(self.encoding, "xmlcharrefreplace")

    def _spliced(self, start: int, end: int, edits: Sequence[Edit]) -> str:
        parts: list[str] = []
        for edit in edits:
            parts += self.text[start : edit.start], edit.text
            start = edit.end
        return "".join([*parts, self.text[start:end]])


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise RareError(f"{path}: over {MAX_BYTES // 1_000_000} MB; split it into smaller files")
    return data


def decode(path: Path, data: bytes, declared: str | None) -> Source:
    """Decode as the byte-order mark says, or else as the file declares, or else as UTF-8."""
    mark = next((mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    encoding = _BYTE_ORDER_MARKS.get(mark) or declared or "utf-8"
    data = data[len(mark) :]
    try:
        source = Source(path, data.decode(encoding), encoding, mark)
    except (LookupError, UnicodeError) as error:
        if isinstance(error, UnicodeDecodeError):
            offset, cause = error.start, f"the text is not {encoding.upper()}"
        else:
            offset, cause = data.find(encoding.encode()), f"the encoding {encoding} is unknown"
        line = data.count(b"\n", 0, offset) + 1
        raise error_at(path, line, f"{cause}; save the file as UTF-8, and declare that") from None
    if "\0" in source.text:
        offset = source.text.index("\0")
        raise source.error(offset, "holds a NUL byte, as UTF-16 does; save it as UTF-8")
    return source
