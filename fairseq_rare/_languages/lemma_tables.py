"""simplemma's tables as tries, which are unpacked once and then open at once."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import simplemma
from marisa_trie import BytesTrie
from simplemma.strategies import DefaultDictionaryFactory, DictionaryFactory

from .._cache import cache_folder


class LemmaTables(DictionaryFactory):
    """simplemma's own cache of tries has no checksum, and a damaged trie crashes the process."""

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return _open(lang)


class _Table(Mapping[str, str]):
    def __init__(self, trie: BytesTrie) -> None:
        self._trie = trie

    def __getitem__(self, word: str) -> str:
        return str(self._trie[word][0].decode())

    def __iter__(self) -> Iterator[str]:
        return iter(self._trie.iterkeys())

    def __len__(self) -> int:
        return len(self._trie)


@lru_cache(maxsize=8)
def _open(lang: str) -> _Table:
    folder = cache_folder("lemmas")
    path = folder and folder / f"{lang}-{simplemma.__version__}.trie"
    with suppress(OSError, zlib.error):  # zlib's checksum finds a damaged file, which is made anew
        if path:
            return _Table(BytesTrie().frombytes(zlib.decompress(path.read_bytes())))
    table = DefaultDictionaryFactory().get_dictionary(lang)
    trie = BytesTrie((word, lemma.encode()) for word, lemma in table.items())
    with suppress(OSError):  # the cache only saves time
        if path:
            _store(path, zlib.compress(trie.tobytes(), level=0))
    return _Table(trie)


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)
