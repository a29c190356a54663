"""What a checkpoint says of its training."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

METADATA_VERSION = 1
STATE_KEY = "fairseq_rare"


@dataclass(frozen=True)
class Choice:
    method: str
    without: frozenset[str]
    threshold: int | None
    symbols: list[str] | None
    """The ones that a trained model has, which may not be the folder's. None in training."""


@dataclass(frozen=True)
class CheckpointMetadata:
    """Kept in the checkpoint's task state. A model that stock fairseq trained has none."""

    method: str
    without: list[str]
    symbols: list[str]
    """What the method added to the target vocabulary."""
    vocabularies: list[str]
    threshold: int | None

    def state(self) -> dict[str, Any]:
        return {STATE_KEY: {"version": METADATA_VERSION, **asdict(self)}}
