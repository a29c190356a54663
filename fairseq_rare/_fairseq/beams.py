"""Take a batch's finished hypotheses off the device.

Each read of a tensor waits for the GPU, so all of a kind are joined and read at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch

from .._rare.resources.corpus import Array
from .padding import EOS
from .patches import without_inner_ends


@dataclass(frozen=True)
class FinishedHypothesis:
    """A hypothesis as the search left it, but on the CPU."""

    columns: list[int]
    """The search wrote these, with the end of the sentence. Without a shortlist, they are ids."""
    score: float
    token_scores: Array
    attention: Array
    """Its shape is (padded source ids, columns). It is empty if the model shows none."""


def fetch_beams(beams: Sequence[Sequence[dict[str, Any]]]) -> list[list[FinishedHypothesis]]:
    """Return each sentence's hypotheses, from the `beams` that fairseq's generator returns."""
    hypotheses = list(chain.from_iterable(beams))
    if not hypotheses:
        return [[] for _ in beams]

    def joined(name: str) -> torch.Tensor:
        return torch.cat([hypothesis[name] for hypothesis in hypotheses], dim=-1)

    all_columns = joined("tokens").tolist()
    all_token_scores = joined("positional_scores").float().cpu().numpy()
    all_attention = joined("attention").float().cpu().numpy()
    scores = iter(torch.stack([hypothesis["score"] for hypothesis in hypotheses]).tolist())

    fetched: list[list[FinishedHypothesis]] = []
    start = 0
    for beam in beams:
        fetched.append([])
        for hypothesis in beam:
            end = start + hypothesis["tokens"].size(0)
            columns, kept = without_inner_ends(all_columns[start:end], EOS)
            token_scores = all_token_scores[start:end][kept]
            attention = all_attention
            if all_attention.size:
                attention = all_attention[:, start:end][:, kept]
            fetched[-1].append(FinishedHypothesis(columns, next(scores), token_scores, attention))
            start = end
    return fetched
