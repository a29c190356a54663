"""The values of `--rare-method`."""

from __future__ import annotations

from .base import Method
from .baselines import PosUnk, Unk
from .paper import BiLm, BiSim, Simple
from .zero import Zero

METHODS: dict[str, type[Method]] = {
    method.name: method for method in (Unk, PosUnk, Simple, BiLm, BiSim, Zero)
}
DEFAULT_METHOD = Zero.name
