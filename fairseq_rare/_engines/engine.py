"""What the pipeline needs of a translator: one verb, and a few abilities that it may lack."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from .._rare.methods.swaps import Hints
from .._rare.resources.corpus import Array


@dataclass(frozen=True)
class Hypothesis:
    text: str
    """Plain text with no subword marks or language tags. An `<unk>` that was written stays in."""
    score: float = 0.0
    """The log probability divided by `length`; 0 from an engine that has no scores."""
    length: float = 1.0
    cut: bool = False
    """Whether the search stopped it at the length cap."""

    @property
    def alignment(self) -> Array | None:
        """(its words, the source's words), both split at spaces: how much each attends to each."""
        return None


class Engine(ABC):
    lines_at_once = 256
    """How much of a stream to gather before translating it."""
    fingerprint: str | None = None
    """Differs between two engines if their translations may; None if that cannot be known."""

    @abstractmethod
    def translate(
        self, sources: Sequence[str], hints: Sequence[Hints] | None = None
    ) -> list[list[Hypothesis]]:
        """One or more hypotheses for each source, the best first.

        There may be any number of sources, and the engine batches them. A result must not depend
        on the other sources. `hints` run beside them, and an engine is free to ignore them.
        """

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float] | None:
        """Each target's mean log probability per token, given its source; None if it cannot say."""
        return None

    def fits(self, source: str) -> bool:
        """Whether the model can take `source` whole."""
        return True

    def unreadable(self, characters: str) -> str | None:
        """Those of `characters` that the model has no source symbol for; None if it cannot say."""
        return None

    def unwritable(self, characters: str) -> str | None:
        """The same, of its target symbols."""
        return None
