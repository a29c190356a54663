"""Bonuses that draw the search towards the words that restoration needs.

Small models drop words, and a dropped substitute loses its term or number. And each blank has only
a share of the probability that "some rare word" has, so a known near-synonym beats it too often.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .padding import PAD


@dataclass(frozen=True)
class ColumnBonus:
    """A `TokenBonus` whose words are columns of the search."""

    ids: Sequence[int]
    bonus: float


class Bonuses:
    def __init__(
        self, once: Sequence[Sequence[ColumnBonus]], always: ColumnBonus, device: torch.device
    ) -> None:
        """`once` has a row for each sentence. `always` counts every time, in all of them.

        Its ids are a method's own symbols, which lie side by side.
        """
        self._once = once
        self._always = always
        most = max(map(len, once))
        width = max((len(each.ids) for row in once for each in row), default=1)
        self._ids = torch.full((len(once), most, width), PAD)
        self._bonuses = torch.zeros(len(once), most, width)
        for r, row in enumerate(once):
            for k, each in enumerate(row):
                self._ids[r, k, : len(each.ids)] = torch.tensor(each.ids)
                self._bonuses[r, k, : len(each.ids)] = each.bonus
        self._ids, self._bonuses = self._ids.to(device), self._bonuses.to(device)
        first = min(always.ids, default=0)
        self._always_columns = slice(first, first + len(always.ids))

    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        if self._ids.numel():
            self._add_once(lprobs, tokens, rows)
        lprobs[:, :, self._always_columns] += self._always.bonus

    def _add_once(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        sentences, beam = lprobs.shape[:2]
        ids = self._ids[rows][:, None].expand(-1, beam, -1, -1)
        written = (ids[..., None] == tokens.view(sentences, beam, 1, 1, -1)).flatten(3).any(dim=3)
        bonuses = self._bonuses[rows][:, None] * ~written[..., None]
        lprobs.scatter_add_(2, ids.flatten(2), bonuses.flatten(2).to(lprobs.dtype))

    def received(self, row: int, ids: list[int]) -> list[float]:
        """The bonus that each of a hypothesis's tokens got."""
        always, bonus = self._always_columns, self._always.bonus
        bonuses = [bonus if always.start <= index < always.stop else 0.0 for index in ids]
        for each in self._once[row]:
            first = next((k for k, index in enumerate(ids) if index in each.ids), None)
            if first is not None:
                bonuses[first] += each.bonus
        return bonuses
