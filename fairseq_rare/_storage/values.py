"""Arrays and word lists on disk, without pickles.

An array is NAME.npy and a word list NAME.txt. A dataclass is its fields, as NAME.FIELD, so the
names of the stored dataclasses' fields are part of the format.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np

from .._method.corpus import Words

T = TypeVar("T")


def save_value(stem: Path, value: Any) -> None:
    if isinstance(value, Words):
        Path(f"{stem}.txt").write_bytes("".join(word + "\n" for word in value).encode("utf-8"))
    elif isinstance(value, np.ndarray):
        np.save(f"{stem}.npy", value, allow_pickle=False)
    else:
        for field in dataclasses.fields(value):
            save_value(Path(f"{stem}.{field.name}"), getattr(value, field.name))


def load_value(stem: str, kind: type[T], locate: Callable[[str], Path]) -> T:
    """Arrays are mapped, not read, so that processes share them."""
    if kind is Words:
        return cast(T, Words(locate(f"{stem}.txt").read_bytes().decode("utf-8").split("\n")[:-1]))
    if not dataclasses.is_dataclass(kind):
        mapped = np.load(locate(f"{stem}.npy"), mmap_mode="r", allow_pickle=False)
        return cast(T, np.asarray(mapped))
    fields = get_type_hints(kind).items()
    return kind(**{name: load_value(f"{stem}.{name}", hint, locate) for name, hint in fields})
