"""Keep the index of a large memory, so that it is read and aligned only once."""

from __future__ import annotations

import hashlib
import logging
import os
import sqlite3
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from ... import __version__
from ..._cache import cache_folder
from ..._errors import RareError
from ..._files.lines import is_compressed, plain_suffix
from ..._memory.index import INDEX_VERSION, Index
from ..._memory.pairs import MemoryPair
from .files import MemoryFile

logger = logging.getLogger(__name__)

MIN_BYTES = 300_000
"""A smaller memory is read and aligned in a few seconds, and leaves nothing on disk."""
COMPRESSION = 5
"""A compressed file is taken to hold this many times its size."""
MAX_INDEXES = 16
MAX_CACHE_BYTES = 4_000_000_000
"""Beyond either limit the index that was used longest ago is removed, but never the newest."""
ABANDONED_SECONDS = 24 * 3600
"""A partial index of this age was left by a process that was killed."""

_BLOCK_BYTES = 1 << 20


def is_large(file: MemoryFile) -> bool:
    """Tell whether a memory is worth keeping. A pipe is not, for it can be read only once."""
    size = 0
    for path in file.paths:
        if not path.is_file() or not os.access(path, os.R_OK):
            return False
        size += path.stat().st_size * (COMPRESSION if is_compressed(path) else 1)
    return size >= MIN_BYTES


def cached_index(file: MemoryFile) -> Index:
    """Return the memory's index from the cache, and put it there first if it is not."""
    folder = cache_folder("memories")
    if folder:
        try:
            key = _key_of(file)
            stored = _find(folder, key) or _store(file, folder, key)
            return Index.open(stored, file.languages, origin_prefix=str(file.path))
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            logger.warning(
                "%s: cannot keep the index of %s (%s), so it is made anew each time; set "
                "XDG_CACHE_HOME to a folder that can",
                folder,
                file.path,
                reason,
            )
    # SQLite gives a database with no name a temporary file, which it removes by itself.
    return Index.build(_with_progress_bar(file), file.languages, "")


def _key_of(file: MemoryFile) -> str:
    languages = file.languages
    settings = [INDEX_VERSION, __version__, languages.source, languages.target]
    digest = hashlib.sha256(repr(settings).encode())
    for path in file.paths:
        digest.update(f"\0{plain_suffix(path)}\0".encode())
        for block in _stored_blocks(path):
            digest.update(block)
    return digest.hexdigest()[:32]


def _stored_blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            yield block


def _name_of(index: Path, key: str) -> str:
    """An index is named by its key and its own checksum, which shows any damage to it."""
    checksum = 0
    for block in _stored_blocks(index):
        checksum = zlib.crc32(block, checksum)
    return f"{key}-{checksum:08x}.sqlite"


def _find(folder: Path, key: str) -> Path | None:
    for stored in folder.glob(f"{key}-*.sqlite"):
        if stored.name == _name_of(stored, key):
            with suppress(OSError):  # A cache may be read-only.
                stored.touch()
            return stored
        stored.unlink(missing_ok=True)
    return None


def _store(file: MemoryFile, folder: Path, key: str) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    logger.info("%s: is being indexed, which is done only once", file.path)
    descriptor, name = tempfile.mkstemp(suffix=".partial", dir=folder)
    os.close(descriptor)
    partial = Path(name)
    try:
        with closing(Index.build(_without_file_name(file), file.languages, name)) as index:
            logger.info("%s: its words are being aligned", file.path)
            index.align()
        if _key_of(file) != key:
            raise RareError(f"{file.path}: was changed while it was read; run the command again")
        stored = partial.replace(folder / _name_of(partial, key))
    finally:
        partial.unlink(missing_ok=True)
    _remove_old(folder, stored)
    return stored


def _with_progress_bar(file: MemoryFile) -> Iterator[MemoryPair]:
    from tqdm import tqdm

    # With None, tqdm shows the bar only on a terminal.
    yield from tqdm(file.pairs(), desc="indexing", unit=" pairs", leave=False, disable=None)


def _without_file_name(file: MemoryFile) -> Iterator[MemoryPair]:
    """The same content may be given under another name next time."""
    name = str(file.path)
    for pair in _with_progress_bar(file):
        yield replace(pair, origin=pair.origin.removeprefix(name))


def _remove_old(folder: Path, newest: Path) -> None:
    # Another process may be removing the same files.
    with suppress(FileNotFoundError):
        for partial in folder.glob("*.partial"):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()
        indexes = sorted(folder.glob("*.sqlite"), key=lambda index: -index.stat().st_mtime)
        size = 0
        for count, index in enumerate(indexes, 1):
            size += index.stat().st_size
            if index != newest and (count > MAX_INDEXES or size > MAX_CACHE_BYTES):
                index.unlink()
