"""The request that one of our own models gets, and the guides that may add to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..._checks.faults import Fault
from ..._engines.engine import Request
from ..._pipeline.segments import Guide
from ..methods.base import Method
from ..methods.swaps import Hints, Replacement, Restoration


@dataclass(frozen=True)
class HintedRequest(Request):
    """A replaced sentence, with what its method asks of the search."""

    hints: Hints = Hints()


class Steering(Protocol):
    """Holds the search for one replaced sentence to a guide."""

    replacement: Replacement
    """The replaced sentence, with other substitutes where the guide needs them."""

    def added_to(self, hints: Hints) -> Hints:
        """Return `hints` with the guide's prefix and constraints, in the model's words."""

    def hold(self, output: Sequence[str], restored: Restoration) -> tuple[Restoration, list[Fault]]:
        """Return `restored` with the guide's real words in it, and a fault for each forced one."""


class MethodGuide(Guide, ABC):
    """A guide that a method's search can follow."""

    @abstractmethod
    def steering(self, method: Method, replacement: Replacement) -> Steering: ...
