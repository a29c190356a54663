"""Nudge the search towards the words that restoration needs.

Small models drop words, and a dropped substitute loses its term or number. And each blank has only
a share of the probability that "some rare word" has, so a known near-synonym beats it too often.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import torch
from torch import Tensor

from ..._training.datasets import PAD


class Adjustment(Protocol):
    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        """Change `lprobs`, (sentences, beam, vocabulary). `rows` numbers those sentences."""


@contextmanager
def adjusted(search: Any, changes: Sequence[Adjustment]) -> Iterator[None]:
    """Whatever the search strategy, it sees the changed probabilities."""
    plain = search.step

    def step(number: int, lprobs: Tensor, scores: Tensor, tokens: Tensor, rows: Tensor) -> Any:
        for change in changes:
            change.adjust(lprobs, tokens, rows)
        return plain(number, lprobs, scores, tokens, rows)

    search.step = step
    try:
        yield
    finally:
        del search.step


@dataclass(frozen=True)
class TokenBonus:
    """A bonus for the first of these ids that a hypothesis writes."""

    ids: Sequence[int]
    bonus: float


class Bonuses:
    def __init__(
        self, wishes: Sequence[Sequence[TokenBonus]], standing: TokenBonus, device: torch.device
    ) -> None:
        """`wishes` has a row for each sentence. `standing` counts every time, in all of them.

        Its ids are a method's own symbols, which lie side by side.
        """
        self._wishes = wishes
        self._standing = standing
        most = max(map(len, wishes))
        width = max((len(wish.ids) for row in wishes for wish in row), default=1)
        self._ids = torch.full((len(wishes), most, width), PAD)
        self._bonuses = torch.zeros(len(wishes), most, width)
        for r, row in enumerate(wishes):
            for k, wish in enumerate(row):
                self._ids[r, k, : len(wish.ids)] = torch.tensor(wish.ids)
                self._bonuses[r, k, : len(wish.ids)] = wish.bonus
        self._ids, self._bonuses = self._ids.to(device), self._bonuses.to(device)
        first = min(standing.ids, default=0)
        self._always = slice(first, first + len(standing.ids))

    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        if self._ids.numel():
            self._add_wishes(lprobs, tokens, rows)
        lprobs[:, :, self._always] += self._standing.bonus

    def _add_wishes(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        sentences, beam = lprobs.shape[:2]
        ids = self._ids[rows][:, None].expand(-1, beam, -1, -1)
        written = (ids[..., None] == tokens.view(sentences, beam, 1, 1, -1)).flatten(3).any(dim=3)
        bonuses = self._bonuses[rows][:, None] * ~written[..., None]
        lprobs.scatter_add_(2, ids.flatten(2), bonuses.flatten(2).to(lprobs.dtype))

    def received(self, row: int, ids: list[int]) -> list[float]:
        """The bonus that each of a hypothesis's tokens got."""
        bonuses = [self._standing.bonus * (index in self._standing.ids) for index in ids]
        for wish in self._wishes[row]:
            first = next((k for k, index in enumerate(ids) if index in wish.ids), None)
            if first is not None:
                bonuses[first] += wish.bonus
        return bonuses
