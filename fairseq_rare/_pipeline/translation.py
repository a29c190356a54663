"""What the pipeline gives back for a text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Translation:
    text: str
    record: dict[str, Any]
    """What became of each rare word and span, as `--rare-records` writes it."""

    @property
    def review(self) -> list[str]:
        """The reasons for a person to look at this translation; empty if there is none."""
        return list(self.record["review"])
