"""Keep simplemma's tables as tries, which are unpacked once and then open at once."""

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


class _LemmaTrie(Mapping[str, str]):
    def __init__(self, trie: BytesTrie) -> None:
        self._trie = trie

    def __getitem__(self, word: str) -> str:
        return str(self._trie[word][0].decode())

    def __iter__(self) -> Iterator[str]:
        return iter(self._trie.iterkeys())

    def __len__(self) -> int:
        return len(self._trie)


@lru_cache(maxsize=8)
def _open(lang: str) -> _LemmaTrie:
    folder = cache_folder("lemmas")
    if folder is None:
        return _LemmaTrie(_build_trie(lang))
    path = folder / f"{lang}-{simplemma.__version__}.trie"
    # zlib's checksum finds a damaged file, which is then made anew.
    with suppress(OSError, zlib.error):
        return _LemmaTrie(BytesTrie().frombytes(zlib.decompress(path.read_bytes())))
    trie = _build_trie(lang)
    with suppress(OSError):  # The cache only saves time.
        _store(path, zlib.compress(trie.tobytes(), level=0))
    return _LemmaTrie(trie)


def _build_trie(lang: str) -> BytesTrie:
    table = DefaultDictionaryFactory().get_dictionary(lang)
    return BytesTrie((word, lemma.encode()) for word, lemma in table.items())


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)
