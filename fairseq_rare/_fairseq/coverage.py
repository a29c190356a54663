"""Hold the search to the lexicon's count: each source word is translated, and only once.

Small models repeat some words and drop others, and a dropped substitute loses its rare word. The
count is of the words written, not of the attention, so it needs no state between the steps.

Shapes: B sentences of G hypotheses, S source words, T symbols for each, K symbols for a sentence.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from .._rare.methods.swaps import CoverageTarget
from .padding import EOS, PAD

REPEATED = 2.5
"""The cost of a word that the source has no more call for."""
OMITTED = 0.6
"""The cost of ending the sentence, for each source word that has no translation yet."""
_CALL = 0.15
"""A translation of this probability is called for once."""
_UNCALLED = 0.02
"""The weight of the chance that a word translates none of the source's."""
_ENOUGH = 0.5


class Coverage:
    def __init__(
        self,
        sentences: Sequence[Sequence[CoverageTarget]],
        columns: Callable[[int, Sequence[str]], list[int]],
        device: torch.device,
    ) -> None:
        """`columns(row, symbols)` says where the search counts those symbols."""
        owned = [{s: None for target in row for s in target.symbols} for row in sentences]
        longest = max(1, *map(len, sentences))
        most = max((len(target.symbols) for row in sentences for target in row), default=0)
        ids = np.full((len(sentences), 1 + max(map(len, owned))), PAD)
        strictness, allowed = np.zeros((2, *ids.shape), np.float32)
        slots = np.zeros((len(sentences), longest, most), np.int64)
        shares = np.zeros(slots.shape, np.float32)
        weights = np.zeros(slots.shape[:2], np.float32)
        for r, (row, symbols) in enumerate(zip(sentences, map(list, owned), strict=True)):
            ordered = sorted(zip(columns(r, symbols), symbols, strict=True))
            first = ids.shape[1] - len(ordered)  # padded on the left, so that it stays sorted
            ids[r, first:] = [column for column, _ in ordered]
            slot_of = {symbol: k for k, (_, symbol) in enumerate(ordered, first)}
            own = np.array([slot_of[symbol] for t in row for symbol in t.symbols], int)
            probabilities = np.array([p for t in row for p in t.probabilities], np.float32)
            real = np.arange(most) < np.array([len(t.symbols) for t in row], int)[:, None]
            totals = np.bincount(own, probabilities, ids.shape[1])
            slots[r, : len(row)][real] = own
            shares[r, : len(row)][real] = probabilities / (totals[own] + _UNCALLED)
            strictness[r, own] = [strict for target in row for strict in target.strictness]
            weights[r, : len(row)] = [target.certainty for target in row]
            allowed[r] = np.bincount(own, np.minimum(probabilities / _CALL, 1), ids.shape[1])
        tables = (ids, REPEATED * strictness, allowed.clip(min=1), slots, shares, OMITTED * weights)
        self._tables = [torch.from_numpy(table).to(device)[:, None] for table in tables]
        self._in_search = self._tables

    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        if len(rows) != len(self._in_search[0]):  # sentences only ever leave the search
            self._in_search = [table.index_select(0, rows) for table in self._tables]
        ids, costs, allowed, slots, shares, weights = self._in_search
        sentences, beam = lprobs.shape[:2]
        written = tokens.reshape(sentences, -1).contiguous()
        places = torch.searchsorted(ids[:, 0], written).clamp_(max=ids.size(2) - 1)
        found = (ids[:, 0].gather(1, places) == written).float()
        counts = costs.new_zeros(sentences, beam, ids.size(2))
        counts.scatter_add_(2, places.view(sentences, beam, -1), found.view(sentences, beam, -1))

        repeats = (counts + 1 - allowed).clamp_(0, 1) * costs
        lprobs.scatter_add_(2, ids.expand(-1, beam, -1), -repeats.to(lprobs.dtype))
        credits = counts.gather(2, slots.flatten(2).expand(-1, beam, -1))
        covered = (credits.view(sentences, beam, *shares.shape[2:]) * shares).sum(dim=3)
        lprobs[:, :, EOS] -= ((1 - covered / _ENOUGH).clamp_(min=0) * weights).sum(dim=2)
