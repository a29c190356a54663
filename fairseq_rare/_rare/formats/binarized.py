"""Write text as `fairseq-preprocess` does, in the `mmap` layout of fairseq's `indexed_dataset`.

fairseq's own writer takes one tensor for each sentence, which costs minutes for a large corpus.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..._text.kinds import SPECIALS, UNK, is_reserved
from ..resources.corpus import BLOCK_ROWS, Array, Ragged, Text, offsets_of, ragged_of

_MAGIC = b"MMIDIDX\0\0"
_VERSION = 1
_MAX_SYMBOLS_IN_TWO_BYTES = 65_499
_DTYPE_CODES = {np.uint16: 8, np.uint32: 9}
_EOS_ID = SPECIALS.index("</s>")
_UNK_ID = SPECIALS.index(UNK)


class Binarizer:
    """Writes rows of one text by the ids of one dictionary."""

    def __init__(self, text: Text, symbols: Sequence[str]) -> None:
        """`symbols` are those of the dictionary file, which come after fairseq's own four."""
        self._sentences = text.sentences
        self._word_ids = _ids_of_words(text, symbols)
        is_small = len(SPECIALS) + len(symbols) <= _MAX_SYMBOLS_IN_TWO_BYTES
        self._dtype = np.uint16 if is_small else np.uint32

    def write(self, prefix: Path, rows: Array) -> None:
        """Write `PREFIX.bin` and `PREFIX.idx`."""
        lengths = []
        with open(f"{prefix}.bin", "wb") as data:
            for start in range(0, len(rows), BLOCK_ROWS):
                words = self._sentences.take(rows[start : start + BLOCK_ROWS])
                pieces = self._word_ids.take(words.values)
                ends = pieces.offsets[words.offsets]
                data.write(np.insert(pieces.values, ends[1:], _EOS_ID).astype(self._dtype).data)
                lengths.append(np.diff(ends) + 1)
        sizes = np.concatenate(lengths)
        byte_offsets = offsets_of(sizes)[:-1] * np.dtype(self._dtype).itemsize
        with open(f"{prefix}.idx", "wb") as index:
            index.write(_MAGIC)
            index.write(struct.pack("<QBQ", _VERSION, _DTYPE_CODES[self._dtype], len(sizes)))
            index.write(sizes.astype(np.int32).data)
            index.write(byte_offsets.data)


def _ids_of_words(text: Text, symbols: Sequence[str]) -> Ragged:
    """Return a row for each word, with the ids of its pieces."""
    ids = {}
    for number, symbol in enumerate(symbols, len(SPECIALS)):
        if not is_reserved(symbol):
            ids[symbol] = number
    rows = []
    for spelling in text.spellings or text.words:
        rows.append([ids.get(piece, _UNK_ID) for piece in spelling.split()])
    return ragged_of(rows)
