"""Read translation memories."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._files.lines import read_lines
from .._languages.pair import Languages
from .._memory.memory import Memory
from .._memory.pairs import MemoryPair


def read_memory(
    paths: Sequence[Path], languages: Languages, pairs: Sequence[MemoryPair] = ()
) -> Memory:
    """Return one memory of the files' pairs and of `pairs`, which are preferred."""
    everything = []
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            source, _, translation = line.partition("\t")
            if source.strip() and translation.strip():
                everything.append(MemoryPair(source, translation, f"{path}:{number}"))
    return Memory.of_pairs([*everything, *pairs], languages)
