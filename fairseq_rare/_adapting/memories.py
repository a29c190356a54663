"""An adapted folder's own memory, alone and together with those that a user gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .._documents.memories.cache import cached_index, is_large
from .._documents.memories.files import MemoryFile
from .._memory.index import Index
from .._memory.memory import Memory
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input
from .folder import MEMORY, AdaptedFolder


@dataclass(frozen=True, kw_only=True)
class _StoredPairs(MemoryFile):
    """The folder's pairs as a memory's file, so that a large one is indexed only once."""

    folder: AdaptedFolder

    def pairs(self) -> Iterator[MemoryPair]:
        """An origin names the line of the folder's own file. The user's files may have changed."""
        for number, pair in enumerate(self.folder.pairs(), 1):
            yield replace(pair, origin=f"{self.path}:{number}")


class OwnMemory:
    def __init__(self, folder: AdaptedFolder) -> None:
        file = _StoredPairs(folder.path / MEMORY, folder.languages, folder=folder)
        index = cached_index(file) if is_large(file) else Index.build(file.pairs(), file.languages)
        self.memory = Memory([index], folder.languages)
        self._last_joined: tuple[Memory, Memory] | None = None

    def added_to(self, inputs: Sequence[Input]) -> list[Input]:
        """Give each input this memory. One that it has already is newer, and so is preferred."""
        return [replace(each, memory=self._joined_with(each.memory)) for each in inputs]

    def _joined_with(self, given: Memory | None) -> Memory:
        if not given:
            return self.memory
        if self._last_joined is None or self._last_joined[0] is not given:
            joined = Memory([*given.indexes, *self.memory.indexes], given.languages)
            self._last_joined = (given, joined)
        return self._last_joined[1]
