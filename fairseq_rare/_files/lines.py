"""Lines of UTF-8 text. Only a line feed ends a line, so nothing inside one can shift a corpus."""

from __future__ import annotations

import bz2
import gzip
import lzma
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from .._errors import RareError, error_at

MAX_LINE_BYTES = 1 << 20
"""A longer line is refused without being read to its end."""
MAX_LINE_TOKENS = 10_000
"""A line of tokenised text may have this many tokens."""
MAX_TOKEN_CHARACTERS = 2_000
"""A longer token shows that the text was not tokenised."""
MAX_RAW_CHARACTERS = 100_000
"""One text to translate, such as a paragraph or a message, may be this long."""
STDIN = "standard input"
"""Errors give this in place of a file's name."""

_BLOCK_BYTES = 1 << 20
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def find_text(prefix: str, lang: str) -> Path | None:
    """Return the file `PREFIX.LANG`, plain or compressed, if there is one."""
    for suffix in ("", *_OPENERS):
        path = Path(f"{prefix}.{lang}{suffix}")
        if path.exists():
            return path
    return None


def is_compressed(path: Path) -> bool:
    return path.suffix in _OPENERS


def plain_suffix(path: Path) -> str:
    """Return the suffix that the file would have uncompressed."""
    if is_compressed(path):
        path = Path(path.stem)
    return path.suffix.lower()


@contextmanager
def open_bytes(path: Path | None) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not as its suffix says. None is standard input."""
    try:
        if path is None:
            yield sys.stdin.buffer
        else:
            with _OPENERS.get(path.suffix, open)(path, "rb") as stream:
                yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise RareError(
            f"{path or STDIN}: cannot be read ({reason}); check the path and that the file is whole"
        ) from None


def read_blocks(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as stream:
        while block := stream.read(_BLOCK_BYTES):
            yield block


def read_lines(
    path: Path | None, limit: int = MAX_LINE_BYTES, errors: str = "strict"
) -> Iterator[str]:
    """Yield the lines without their ends or a byte-order mark, which `limit` does not count."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, path or STDIN, limit, errors)


def decode_lines(
    stream: IO[bytes], name: Path | str, limit: int = MAX_LINE_BYTES, errors: str = "strict"
) -> Iterator[str]:
    """Do as `read_lines` does, with an open stream. `errors` is as for `bytes.decode`."""
    longest = len(BOM_UTF8) + limit + len(b"\r\n")
    number = 0
    while raw := stream.readline(longest):
        number += 1
        if number == 1 and not raw.endswith(b"\n") and b"\r" in raw.rstrip():
            raise error_at(name, 1, "lines end in CR alone; save the file with LF or CRLF")
        if len(raw.removeprefix(BOM_UTF8).removesuffix(b"\n").removesuffix(b"\r")) > limit:
            raise error_at(name, number, f"over {limit:,} bytes; put one sentence on each line")
        try:
            line = raw.decode("utf-8", errors)
        except UnicodeDecodeError as error:
            raise error_at(
                name,
                number,
                f"byte {error.start + 1} is not UTF-8; save the file as UTF-8 text "
                "(a compressed file's name must end in .gz, .xz or .bz2)",
            ) from None
        if "\0" in line:
            raise error_at(name, number, "holds a NUL byte, as UTF-16 does; save it as UTF-8")
        # Files joined by `cat` have a mark at the start of each part.
        yield line.lstrip("\ufeff").rstrip("\r\n")


def split_tokens(line: str, name: Path | str, number: int) -> list[str]:
    """Split on all Unicode white space, as fairseq does."""
    tokens = line.split()
    if len(tokens) > MAX_LINE_TOKENS:
        raise error_at(
            name, number, f"over {MAX_LINE_TOKENS:,} tokens; put one sentence on each line"
        )
    if len(line) > MAX_TOKEN_CHARACTERS and max(map(len, tokens), default=0) > MAX_TOKEN_CHARACTERS:
        raise error_at(
            name,
            number,
            f"a token has over {MAX_TOKEN_CHARACTERS:,} characters; tokenise or remove the line",
        )
    return tokens


def read_sentences(path: Path | None) -> Iterator[list[str]]:
    for number, line in enumerate(read_lines(path), 1):
        yield split_tokens(line, path or STDIN, number)


def unequal_lengths(first: object, count: int, second: object, other: int) -> RareError:
    return RareError(
        f"{first} has {count:,} lines but {second} has {other:,}, so line {min(count, other) + 1} "
        "has no partner; give files that match line by line"
    )
