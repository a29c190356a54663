"""Read translation memories: TMX, translated documents, tables and parallel text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._languages.pair import Languages
from ..._memory.index import Index
from ..._memory.memory import Memory
from ..._memory.pairs import MemoryPair
from .cache import cached_index, is_large
from .files import find_memory

__all__ = ["find_memory", "read_memory", "read_pairs"]


def read_pairs(paths: Sequence[Path], languages: Languages) -> Iterator[MemoryPair]:
    """Yield the pairs of the files, as segments. Of two translations, the later one is preferred.

    The files come in the order given, and so do their pairs. Those of a TMX file go by date, with
    the nearest variety of the target language after the others.
    """
    for path in paths:
        yield from find_memory(path, languages).pairs()


def read_memory(
    paths: Sequence[Path], languages: Languages, pairs: Sequence[MemoryPair] = ()
) -> Memory:
    """Return one memory of the files' pairs and of `pairs`.

    Where they disagree, `pairs` are preferred to the files, and a later file to an earlier one.
    """
    files = [find_memory(path, languages) for path in paths]
    indexes = []
    # Small files share an index, since words are aligned better where there are more pairs.
    pooled: list[MemoryPair] = []
    for file in files:
        if not is_large(file):
            pooled.extend(file.pairs())
            continue
        if pooled:
            indexes.append(Index.build(pooled, languages))
            pooled = []
        indexes.append(cached_index(file))
    pooled.extend(pairs)
    if pooled:
        indexes.append(Index.build(pooled, languages))
    return Memory(indexes[::-1], languages)
