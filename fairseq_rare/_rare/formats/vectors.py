"""Word vectors as word2vec, GloVe and fastText write them."""

from __future__ import annotations

import codecs
import itertools
import struct
from array import array
from collections.abc import Container
from pathlib import Path

import numpy as np

from ..._errors import RareError, error_at
from ..._files.lines import open_bytes, plain_suffix, read_lines
from ..resources.corpus import Array, Words

MOST_FREQUENT = 200_000
"""Further down a file, only the words of the training text are kept."""
_KEEP_BYTES = "surrogateescape"
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)


def read_vectors(path: Path, wanted: Container[str]) -> tuple[Words, Array]:
    """A name that ends in .bin is binary. Any other is text, with or without a header."""
    words, matrix = (_binary if plain_suffix(path) == ".bin" else _text)(path, wanted)
    if not words or not np.isfinite(matrix).all():
        raise RareError(f"{path}: has no vectors, or some that are not numbers; give word vectors")
    return words, matrix


def _text(path: Path, wanted: Container[str]) -> tuple[Words, Array]:
    numbered = enumerate(read_lines(path, errors=_KEEP_BYTES), 1)
    lines = ((number, line.rstrip()) for number, line in numbered)
    lines = (item for item in lines if item[1])
    head = list(itertools.islice(lines, 1))
    fields = head[0][1].split() if head else []
    header = len(fields) == 2 and all(f.isascii() and f.isdigit() and len(f) < 10 for f in fields)
    size = int(fields[1]) if header else len(fields) - 1
    words: dict[str, None] = {}
    values = array("f")
    count = 0
    for count, (number, line) in enumerate(itertools.chain([] if header else head, lines), 1):
        word, *numbers = line.replace("\t", " ").rsplit(" ", size)
        try:
            if len(numbers) != size or size < 1:
                raise ValueError
            needed = word not in words and (count <= MOST_FREQUENT or word in wanted)
            if needed and _is_whole(word, f"{path}, line {number}"):
                values.extend([float(value) for value in numbers])
                words[word] = None
        except (ValueError, OverflowError):
            raise error_at(
                path,
                number,
                f"is not a word and {size} numbers; mend it (a binary file must be named .bin)",
            ) from None
    if header and count != int(fields[0]):
        raise RareError(
            f"{path}: has {count:,} vectors but line 1 promises {int(fields[0]):,}; copy it again"
        )
    return Words(words), np.asarray(values, dtype=np.float32).reshape(len(words), max(size, 0))


def _binary(path: Path, wanted: Container[str]) -> tuple[Words, Array]:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with open_bytes(path) as stream:
        fasttext = stream.read(4) == _FASTTEXT_MAGIC
    name = str(path.resolve())
    try:
        if fasttext:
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
    keys = loaded.index_to_key
    rows = [r for r, w in enumerate(keys) if w and (r < MOST_FREQUENT or w in wanted)]
    rows = [row for row in rows if _is_whole(keys[row], f"{path}, word {row + 1}")]
    return Words(keys[row] for row in rows), loaded.vectors[rows]


def _is_whole(word: str, place: str) -> bool:
    """word2vec's C tool cuts a long word at a number of bytes, even inside a character."""
    spelt = word.encode("utf-8", _KEEP_BYTES)
    try:
        return codecs.utf_8_decode(spelt, "strict", False)[1] == len(spelt)
    except UnicodeDecodeError:
        raise RareError(
            f"{place}: is not UTF-8; give vectors of UTF-8 text (a binary file must be named .bin)"
        ) from None
