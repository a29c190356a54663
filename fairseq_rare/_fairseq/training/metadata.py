"""What a checkpoint says of its training."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

METADATA_VERSION = 1
STATE_KEY = "fairseq_rare"


@dataclass(frozen=True)
class Choice:
    """The method and settings that a run's flags and checkpoints come to."""

    method: str
    without: frozenset[str]
    threshold: int | None
    symbols: list[str] | None
    """A trained model has these symbols, which may not be the folder's. It is None in training."""


@dataclass(frozen=True)
class CheckpointMetadata:
    """This is kept in the checkpoint's task state. A model that stock fairseq trained has none."""

    method: str
    without: list[str]
    symbols: list[str]
    """The method added these to the target vocabulary."""
    vocabularies: list[str]
    threshold: int | None

    def state(self) -> dict[str, Any]:
        return {STATE_KEY: {"version": METADATA_VERSION, **asdict(self)}}
