"""Keep simplemma's tables as tries, which are unpacked once and then open at once.

Importing simplemma compiles the rules of all its languages, so a run that finds its tables in the
cache does without it.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from marisa_trie import BytesTrie

from .._cache import cache_folder
from .._files.derived_tables import derived_table, store_in_cache


def _read_version() -> str:
    import simplemma

    return str(simplemma.__version__)


class LemmaTables:
    """This follows simplemma's protocol `DictionaryFactory`.

    Its own cache of tries has no checksum, and a damaged trie crashes the process.
    """

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return _open(lang)


class _LemmaTrie(Mapping[str, str]):
    def __init__(self, content: bytes) -> None:
        self._content = content
        """The trie reads these bytes where they lie, so they must live as long as it does."""
        self._trie = BytesTrie().map(content)

    def __getitem__(self, word: str) -> str:
        return str(self._trie[word][0].decode())

    def __iter__(self) -> Iterator[str]:
        yield from self._trie.iterkeys()

    def __len__(self) -> int:
        return len(self._trie)


@lru_cache(maxsize=8)
def _open(lang: str) -> _LemmaTrie:
    folder = cache_folder("lemmas")
    if folder is None:
        return _LemmaTrie(_build_trie(lang))
    version = derived_table("simplemma", _read_version)
    path = folder / f"{lang}-{version}.trie"
    # zlib's checksum finds a damaged file, which is then made anew.
    with suppress(OSError, zlib.error):
        return _LemmaTrie(zlib.decompress(path.read_bytes()))
    content = _build_trie(lang)
    store_in_cache(path, zlib.compress(content, level=0))
    return _LemmaTrie(content)


def _build_trie(lang: str) -> bytes:
    from simplemma.strategies import DefaultDictionaryFactory

    table = DefaultDictionaryFactory().get_dictionary(lang)
    trie = BytesTrie((word, lemma.encode()) for word, lemma in table.items())
    return bytes(trie.tobytes())
