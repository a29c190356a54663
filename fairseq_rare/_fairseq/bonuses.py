"""Bonuses that draw the search towards the words that restoration needs.

Small models drop words, and a dropped substitute loses its term or number. And each blank has only
a share of the probability that "some rare word" has, so a known near-synonym beats it too often.

Shapes: B sentences of G hypotheses, N bonuses for a sentence, W words for a bonus, V columns.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor

from .padding import PAD


@dataclass(frozen=True)
class ColumnBonus:
    """A `TokenBonus` whose words are columns of the search."""

    ids: Sequence[int]
    bonus: float


class Bonuses:
    """This adds a batch's bonuses at each step of the search, and tells afterwards what it paid."""

    def __init__(
        self, once: Sequence[Sequence[ColumnBonus]], always: ColumnBonus, device: torch.device
    ) -> None:
        """`once` has a row for each sentence. `always` counts every time, in all of them.

        The ids of `always` are a method's own symbols, which lie side by side.
        """
        self._once = once
        self._always_bonus = always.bonus
        first = min(always.ids, default=0)
        self._always_columns = slice(first, first + len(always.ids))

        most_bonuses = max(map(len, once))
        most_words = max((len(bonus.ids) for bonus in chain.from_iterable(once)), default=1)
        ids = torch.full((len(once), most_bonuses, most_words), PAD)
        amounts = torch.zeros(ids.shape)
        for row, bonuses in enumerate(once):
            for index, bonus in enumerate(bonuses):
                ids[row, index, : len(bonus.ids)] = torch.tensor(bonus.ids)
                amounts[row, index, : len(bonus.ids)] = bonus.bonus
        self._once_ids = ids.to(device)  # (B, N, W)
        self._once_amounts = amounts.to(device)  # (B, N, W)

    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        """Add the bonuses to `lprobs`, (B, G, V). See `patches.Adjustment`."""
        if self._once_ids.numel():
            self._add_once(lprobs, tokens, rows)
        lprobs[:, :, self._always_columns] += self._always_bonus

    def _add_once(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        sentences, beam = lprobs.shape[:2]
        ids = self._once_ids[rows][:, None].expand(-1, beam, -1, -1)  # (B, G, N, W)
        is_written = ids[..., None] == tokens.view(sentences, beam, 1, 1, -1)
        is_paid = is_written.flatten(3).any(dim=3)  # (B, G, N)
        amounts = self._once_amounts[rows][:, None] * ~is_paid[..., None]  # (B, G, N, W)
        lprobs.scatter_add_(2, ids.flatten(2), amounts.flatten(2).to(lprobs.dtype))

    def received(self, row: int, columns: list[int]) -> list[float]:
        """Return the bonus that each token of a hypothesis got, for the sentence at `row`."""
        received = [0.0] * len(columns)
        for step, column in enumerate(columns):
            if self._always_columns.start <= column < self._always_columns.stop:
                received[step] = self._always_bonus
        for bonus in self._once[row]:
            for step, column in enumerate(columns):
                if column in bonus.ids:
                    received[step] += bonus.bonus
                    break
        return received
