"""Keep small tables that take long to derive from a library's data, for the next run to read."""

from __future__ import annotations

import hashlib
import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar, cast

from .. import __version__
from .._cache import cache_folder

Table = TypeVar("Table")


def derived_table(library: str, build: Callable[..., Table], *arguments: str) -> Table:
    """Return `build(*arguments)`, from the cache folder if an earlier run has stored it there.

    The table is built anew when the library, our version or the module of `build` has changed.

    Args:
        library: The name of the package whose data `build` reads. It is not imported here.
        build: A function whose result JSON gives back unchanged, so it has no sets or tuples.
        arguments: All else that the result depends on. They must hold none of the user's text.
    """
    folder = cache_folder("tables")
    if folder is None:
        return build(*arguments)
    key = [__version__, _stamp(library), _stamp(build.__module__), build.__name__, arguments]
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()
    path = folder / f"{library}-{digest[:32]}.json.z"
    # zlib's checksum finds a damaged file, which is then made anew.
    with suppress(OSError, zlib.error):
        return cast(Table, json.loads(zlib.decompress(path.read_bytes())))
    table = build(*arguments)
    store_in_cache(path, zlib.compress(json.dumps(table).encode()))
    return table


def store_in_cache(path: Path, content: bytes) -> None:
    """Write a file so that no other run sees a part of it. A failure only costs time later."""
    partial = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)


def _stamp(module: str) -> str:
    """Describe a module's file in a way that changes when it is edited or installed again."""
    spec = find_spec(module)
    if spec is None or spec.origin is None or not os.path.isfile(spec.origin):
        return module
    status = os.stat(spec.origin)
    return f"{spec.origin} {status.st_size} {status.st_mtime_ns}"
