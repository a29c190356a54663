"""Write an n-gram model as kenlm's probing hash tables, which it maps and need not parse.

kenlm's Python package reads this format but cannot write it, and parsing ARPA takes it seconds for
each few million n-grams. The layout is format version 5, as in kenlm's `lm/binary_format.cc`.
"""

from __future__ import annotations

import struct
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..resources.corpus import Array

_MAGIC = b"mmap lm http://kheafield.com/code format version 5\n"
_COUNTS_AT = 108
"""The header has the count of each order from this byte on."""
_BUCKETS_FOR_EACH_ENTRY = 1.5
_MASK = (1 << 64) - 1
_KEY_FACTOR = np.uint64(8978948897894561157)
_WORD_FACTOR = np.uint64(17894857484156487943)
"""kenlm hashes an n-gram by these two factors: one for its other words, and one for its first."""


@dataclass(frozen=True)
class Ngrams:
    """The n-grams of one order. Unigrams are in the order of the words."""

    first: Array
    """This is each n-gram's first word."""
    rest: Array
    """These are its other words, as an id in the order below."""
    probability: Array
    backoff: Array | None
    """Both are log10. The highest order has no backoff."""


def write_kenlm(path: Path, words: Sequence[str], orders: Sequence[Ngrams]) -> None:
    """`words` starts with `<unk>`."""
    spelt = [word.encode("utf-8") for word in words]
    with open(path, "wb") as file:
        file.write(_header(orders) + struct.pack("=2I", 0, len(words)))
        hashes = np.array([_murmur(word) for word in spelt[1:]], dtype=np.uint64)
        file.write(_table(hashes, [np.arange(1, len(words), dtype=np.uint32)], len(words)).data)
        keys = np.arange(len(words), dtype=np.uint64)
        for n, order in enumerate(orders):
            # Below the top, a probability without its sign says that longer n-grams may end so.
            values = [order.probability]
            if order.backoff is not None:
                values = [np.abs(order.probability), order.backoff]
            if n == 0:
                file.write(np.stack(values, axis=1).tobytes() + bytes(8))
                continue
            keys = keys[order.rest] * _KEY_FACTOR
            keys ^= (order.first + 1).astype(np.uint64) * _WORD_FACTOR
            file.write(_table(keys, values, len(keys)).data)
        file.writelines(word + b"\0" for word in spelt)


def _header(orders: Sequence[Ngrams]) -> bytes:
    # kenlm reads these test values back, to see that the file suits the machine's number formats.
    header = struct.pack("=56s3f3IQ", _MAGIC, 0.0, 1.0, -0.5, 1, 0xFFFFFFFF, 0, 1)
    # The model is of the probing type, 0, has its words at the end, and has search version 0.
    header += struct.pack("=B3xfI?3xI", len(orders), _BUCKETS_FOR_EACH_ENTRY, 0, True, 0)
    counts = [len(order.first) for order in orders]
    return header + struct.pack(f"={len(counts)}Q4x", *counts)


def vocabulary_size(path: Path) -> int | None:
    """Count the unigrams of a kenlm binary file, of any layout. Another file gives None."""
    with open(path, "rb") as file:
        header = file.read(_COUNTS_AT + 8)
    if not header.startswith(_MAGIC):
        return None
    return int.from_bytes(header[_COUNTS_AT:], sys.byteorder)


def _table(keys: Array, values: Sequence[Array], entries: int) -> Array:
    """Linear probing: a key is in the first free bucket from `key % buckets` on, going round."""
    buckets = max(entries + 1, int(np.float32(_BUCKETS_FOR_EACH_ENTRY) * np.float32(entries)))
    places = (keys % np.uint64(buckets)).astype(np.int64)
    order = np.argsort(places, kind="stable")
    # In the order of their own buckets, each key lies at least one past the key before it.
    ranks = np.arange(len(keys))
    places = np.maximum.accumulate(places[order] - ranks) + ranks
    past = places >= buckets
    free = np.ones(buckets, dtype=bool)
    free[places[~past]] = False
    places[past] = np.flatnonzero(free)[: past.sum()]
    columns = [keys, *values]
    table = np.zeros(buckets, dtype=[(f"f{k}", column.dtype) for k, column in enumerate(columns)])
    for k, column in enumerate(columns):
        table[f"f{k}"][places] = column[order]
    return table.view(np.uint8)


def _murmur(data: bytes) -> int:
    """Return Appleby's MurmurHash64A with seed 0, by which kenlm finds a word."""
    factor = 0xC6A4A7935BD1E995
    state = len(data) * factor & _MASK
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * factor & _MASK
            block = (block ^ block >> 47) * factor & _MASK
        state = (state ^ block) * factor & _MASK
    state = (state ^ state >> 47) * factor & _MASK
    return state ^ state >> 47
