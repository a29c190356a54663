"""The request that one of our own models gets."""

from __future__ import annotations

from dataclasses import dataclass

from ..._engines.engine import Request
from ..methods.swaps import Hints


@dataclass(frozen=True)
class HintedRequest(Request):
    """A replaced sentence, with what its method asks of the search."""

    hints: Hints = Hints()
