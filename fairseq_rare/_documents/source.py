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
class SourceEdit:
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def insertion(offset: int, text: str) -> SourceEdit:
    return SourceEdit(offset, offset, text)


def in_order(edits: Iterable[SourceEdit]) -> list[SourceEdit]:
    """Sort edits by place. Insertions at one place stay in the order in which they were made."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


@dataclass(frozen=True)
class Source:
    """The text of a file, and what it takes to write it back in the same encoding."""

    path: Path
    text: str
    encoding: str
    byte_order_mark: bytes

    @cached_property
    def newline(self) -> str:
        """Return the line end that the file uses first."""
        found = LINE_END.search(self.text)
        return found[0] if found else "\n"

    def error(self, offset: int, message: str) -> RareError:
        """Return an error that names the file, and the line in which `offset` lies."""
        line = len(LINE_END.findall(self.text, 0, offset)) + 1
        return error_at(self.path, line, message)

    def check_length(self, offset: int, segment: str) -> None:
        if len(segment) > MAX_RAW_CHARACTERS:
            raise self.error(offset, f"a text has over {MAX_RAW_CHARACTERS:,} characters; split it")

    def excerpt(self, start: int, end: int, edits: Sequence[SourceEdit]) -> str:
        """Return a range of the text, with those of the sorted `edits` that start in it."""
        first = bisect_left(edits, start, key=lambda edit: edit.start)
        stop = bisect_left(edits, end, key=lambda edit: edit.start)
        return self._spliced(start, end, edits[first:stop])

    def edited(self, edits: Iterable[SourceEdit]) -> str:
        return self._spliced(0, len(self.text), in_order(edits))

    def encode_markup(self, text: str) -> bytes:
        """Return XML or HTML in the file's encoding, with references for what that lacks."""
        return self.byte_order_mark + text.encode(self.encoding, "xmlcharrefreplace")

    def _spliced(self, start: int, end: int, edits: Sequence[SourceEdit]) -> str:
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
    mark, encoding = b"", declared or "utf-8"
    for known_mark, its_encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(known_mark):
            mark, encoding = known_mark, its_encoding
    data = data[len(mark) :]
    try:
        source = Source(path, data.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        cause = f"the text is not {encoding.upper()}"
        raise _encoding_error(path, data[: error.start], cause) from None
    except (LookupError, ValueError):
        before_name = data[: max(data.find(encoding.encode()), 0)]
        raise _encoding_error(path, before_name, f"the encoding {encoding} is unknown") from None
    if "\0" in source.text:
        offset = source.text.index("\0")
        raise source.error(offset, "holds a NUL byte, as UTF-16 does; save it as UTF-8")
    return source


def _encoding_error(path: Path, bytes_before: bytes, cause: str) -> RareError:
    line = bytes_before.count(b"\n") + 1
    return error_at(path, line, f"{cause}; save the file as UTF-8, and declare that")
