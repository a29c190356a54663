"""Arrays and word lists on disk, without pickles.

An array is NAME.npy and a word list NAME.txt. A dataclass is its fields, as NAME.FIELD, so the
names of the stored dataclasses' fields are part of the format. A field's `stored_as` metadata gives
it another name on disk. A word list with a default may be absent, as it is from older folders.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np

from ..resources.corpus import Words

T = TypeVar("T")


def save_value(stem: Path, value: Any) -> None:
    if isinstance(value, Words):
        Path(f"{stem}.txt").write_bytes("".join(word + "\n" for word in value).encode("utf-8"))
    elif isinstance(value, np.ndarray):
        np.save(f"{stem}.npy", value, allow_pickle=False)
    else:
        for field in dataclasses.fields(value):
            save_value(Path(f"{stem}.{_name(field)}"), getattr(value, field.name))


def load_value(
    stem: str, kind: type[T], locate: Callable[[str], Path], stored: Collection[str]
) -> T:
    """Arrays are mapped, not read, so that processes share them. `stored` names the files."""
    if kind is Words:
        return cast(T, Words(locate(f"{stem}.txt").read_bytes().decode("utf-8").split("\n")[:-1]))
    if not dataclasses.is_dataclass(kind):
        mapped = np.load(locate(f"{stem}.npy"), mmap_mode="r", allow_pickle=False)
        return cast(T, np.asarray(mapped))
    hints = get_type_hints(kind)
    values = {
        field.name: load_value(f"{stem}.{_name(field)}", hints[field.name], locate, stored)
        for field in dataclasses.fields(kind)
        if field.default_factory is not Words or f"{stem}.{_name(field)}.txt" in stored
    }
    return kind(**values)


def _name(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata.get("stored_as", field.name))
