"""Arrays and word lists on disk, without pickles.

An array is NAME.npy and a word list NAME.txt. A dataclass is its fields, as NAME.FIELD, so the
names of the stored dataclasses' fields are part of the format. A field's `stored_as` metadata gives
it another name on disk. A word list with a default may be absent, as it is from older folders.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import IO, Any, TypeVar, cast, get_type_hints

import numpy as np

from ..resources.corpus import Array, Ragged, Words

T = TypeVar("T")

VALUE = "value"
"""The files of a step's result have names that start so."""


def save_value(stem: Path, value: Any) -> None:
    if isinstance(value, Words):
        lines = "".join(word + "\n" for word in value)
        Path(f"{stem}.txt").write_bytes(lines.encode("utf-8"))
    elif isinstance(value, np.ndarray):
        np.save(f"{stem}.npy", value, allow_pickle=False)
    else:
        for field in dataclasses.fields(value):
            save_value(Path(f"{stem}.{_name_on_disk(field)}"), getattr(value, field.name))


def save_rows(stem: Path, blocks: Iterable[Ragged]) -> None:
    """Store the rows of all the blocks as one `Ragged`, with only a block in memory at a time."""
    with open(f"{stem}.values.npy", "wb") as values, open(f"{stem}.offsets.npy", "wb") as offsets:
        value_writer = _ArrayWriter(values, np.int32)
        offset_writer = _ArrayWriter(offsets, np.int64)
        offset_writer.add(np.zeros(1))
        for block in blocks:
            offset_writer.add(block.offsets[1:] + value_writer.length)
            value_writer.add(block.values)
        value_writer.finish()
        offset_writer.finish()


class _ArrayWriter:
    """Writes a flat array whose length is known only at the end.

    NumPy pads a header so that the length can grow, and so it can be written over.
    """

    def __init__(self, stream: IO[bytes], dtype: type) -> None:
        self._stream = stream
        self._dtype = np.dtype(dtype)
        self.length = 0
        self._write_header()

    def add(self, values: Array) -> None:
        self._stream.write(np.ascontiguousarray(values, self._dtype).data)
        self.length += len(values)

    def finish(self) -> None:
        self._stream.seek(0)
        self._write_header()

    def _write_header(self) -> None:
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": (self.length,)}
        np.lib.format.write_array_header_1_0(self._stream, header)


def load_value(
    stem: str, kind: type[T], locate: Callable[[str], Path], stored: Collection[str]
) -> T:
    """Load a value of the type `kind`. Arrays are mapped, not read, so that processes share them.

    `stored` has the names of the files that exist, and `locate` gives the path of one.
    """
    if kind is Words:
        lines = locate(f"{stem}.txt").read_bytes().decode("utf-8")
        return cast(T, Words(lines.split("\n")[:-1]))
    if not dataclasses.is_dataclass(kind):
        mapped = np.load(locate(f"{stem}.npy"), mmap_mode="r", allow_pickle=False)
        return cast(T, np.asarray(mapped))
    hints = get_type_hints(kind)
    values = {}
    for field in dataclasses.fields(kind):
        field_stem = f"{stem}.{_name_on_disk(field)}"
        is_left_out = field.default_factory is Words and f"{field_stem}.txt" not in stored
        if not is_left_out:
            values[field.name] = load_value(field_stem, hints[field.name], locate, stored)
    return kind(**values)


def _name_on_disk(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata.get("stored_as", field.name))
