"""Take a batch's finished hypotheses off the device.

Each read of a tensor waits for the GPU, so all of a kind are joined and read at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch

from .._rare.resources.corpus import Array
from .padding import EOS
from .patches import without_inner_ends


@dataclass(frozen=True)
class Finished:
    columns: list[int]
    """What the search wrote, with the end of the sentence."""
    score: float
    token_scores: Array
    attention: Array
    """(padded source ids, columns), or empty."""


def fetch_beams(beams: Sequence[Sequence[dict[str, Any]]]) -> list[list[Finished]]:
    """From what fairseq's generator returns."""
    flat = [found for beam in beams for found in beam]
    if not flat:
        return [[] for _ in beams]

    def joined(name: str) -> Array:
        return torch.cat([found[name] for found in flat], dim=-1).float().cpu().numpy()

    columns = torch.cat([found["tokens"] for found in flat]).tolist()
    scores = torch.stack([found["score"] for found in flat]).tolist()
    token_scores, attention = joined("positional_scores"), joined("attention")
    ends = list(accumulate(found["tokens"].size(0) for found in flat))
    finished = []
    for start, end, score in zip([0, *ends], ends, scores, strict=False):
        own, kept = without_inner_ends(columns[start:end], EOS)
        shown = attention[:, start:end][:, kept] if attention.size else attention
        finished.append(Finished(own, score, token_scores[start:end][kept], shown))
    remaining = iter(finished)
    return [[next(remaining) for _ in beam] for beam in beams]
