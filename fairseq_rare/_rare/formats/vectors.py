"""Word vectors as word2vec, GloVe and fastText write them."""

from __future__ import annotations

import codecs
import itertools
import re
import struct
from array import array
from collections.abc import Container, Iterator
from pathlib import Path

import numpy as np

from ..._errors import RareError, error_at
from ..._files.lines import open_bytes, plain_suffix, read_lines
from ..resources.corpus import Array, Words

MOST_FREQUENT = 200_000
"""Further down a file, only the words of the training text are kept."""
_HEADER = re.compile(r"\s*(?P<count>[0-9]{1,9})\s+(?P<size>[0-9]{1,9})")
_KEEP_BYTES = "surrogateescape"
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)


def read_vectors(path: Path, wanted: Container[str]) -> tuple[Words, Array]:
    """Read the most frequent words and all that are `wanted`, with a row of numbers for each.

    A name that ends in .bin is binary. Any other is text, with or without a header.
    """
    if plain_suffix(path) == ".bin":
        words, matrix = _read_binary(path, wanted)
    else:
        words, matrix = _read_text(path, wanted)
    if not words or not np.isfinite(matrix).all():
        raise RareError(f"{path}: has no vectors, or some that are not numbers; give word vectors")
    return words, matrix


def _filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path, errors=_KEEP_BYTES), 1):
        if line := line.rstrip():
            yield number, line


def _read_text(path: Path, wanted: Container[str]) -> tuple[Words, Array]:
    lines = _filled_lines(path)
    first = next(lines, None)
    if first is None:
        return Words(), np.zeros((0, 0), dtype=np.float32)
    header = _HEADER.fullmatch(first[1])
    if header:
        size = int(header["size"])
    else:
        size = len(first[1].split()) - 1
        lines = itertools.chain([first], lines)
    words: dict[str, None] = {}
    values = array("f")
    count = 0
    for count, (number, line) in enumerate(lines, 1):
        word, *numbers = line.replace("\t", " ").rsplit(" ", size)
        if len(numbers) != size or size < 1:
            raise _not_a_vector(path, number, size)
        is_needed = word not in words and (count <= MOST_FREQUENT or word in wanted)
        if is_needed and _is_whole(word, f"{path}, line {number}"):
            try:
                values.extend(map(float, numbers))
            except (ValueError, OverflowError):
                raise _not_a_vector(path, number, size) from None
            words[word] = None
    if header and count != int(header["count"]):
        raise RareError(
            f"{path}: has {count:,} vectors but line 1 promises {int(header['count']):,}; "
            "copy it again"
        )
    return Words(words), np.asarray(values, dtype=np.float32).reshape(len(words), size)


def _not_a_vector(path: Path, number: int, size: int) -> RareError:
    message = f"is not a word and {size} numbers; mend it (a binary file must be named .bin)"
    return error_at(path, number, message)


def _read_binary(path: Path, wanted: Container[str]) -> tuple[Words, Array]:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with open_bytes(path) as stream:
        is_fasttext = stream.read(4) == _FASTTEXT_MAGIC
    name = str(path.resolve())
    try:
        if is_fasttext:
            loaded = load_facebook_vectors(name)
        else:
            loaded = KeyedVectors.load_word2vec_format(
                name, binary=True, unicode_errors=_KEEP_BYTES
            )
    except (ValueError, EOFError, AssertionError, MemoryError, NotImplementedError, struct.error):
        raise RareError(
            f"{path}: is not a whole word2vec or fastText binary file; copy it again, or give the "
            "text form"
        ) from None
    words, rows = [], []
    for row, word in enumerate(loaded.index_to_key):
        is_needed = word and (row < MOST_FREQUENT or word in wanted)
        if is_needed and _is_whole(word, f"{path}, word {row + 1}"):
            words.append(word)
            rows.append(row)
    return Words(words), loaded.vectors[rows]


def _is_whole(word: str, place: str) -> bool:
    """word2vec's C tool cuts a long word at a number of bytes, even inside a character."""
    spelt = word.encode("utf-8", _KEEP_BYTES)
    try:
        return codecs.utf_8_decode(spelt, "strict", False)[1] == len(spelt)
    except UnicodeDecodeError:
        raise RareError(
            f"{place}: is not UTF-8; give vectors of UTF-8 text (a binary file must be named .bin)"
        ) from None
