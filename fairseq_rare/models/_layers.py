"""The parts of Bahdanau, Cho and Bengio's network (ICLR 2015).

Shapes: B sentences, S source words, T target words, H hidden units. In beam search each sentence
has a group of G rows.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Dropout that draws four numbers at once. On a CPU, torch's own costs more than an LSTM."""

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1 or x.is_cuda:
            return nn.functional.dropout(x, self.p, self.training)
        bits = torch.empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), 2**63 - 1)
        draws = bits.view(torch.int16)[: x.numel()].view(x.shape).to(x.dtype)
        return x * draws.ge_((self.p - 0.5) * 2**16).mul_(1 / (1 - self.p))


def tanh(x: Tensor) -> Tensor:
    """On some CPUs torch's sigmoid is six times as fast as its tanh."""
    if x.is_cuda:
        return x.tanh()
    sigmoid = (x + x).sigmoid_()
    return (sigmoid + sigmoid).sub_(1)


class AdditiveAttention(nn.Module):
    """e(s, h) = v · tanh(W s + U h), and the weights are its softmax over the source.

    tanh(x) = 2 σ(2x) − 1. The factors fold into W, U and v, and the softmax ignores the constant,
    so the same function is computed with the cheaper σ. The encoder applies U, once.
    """

    def __init__(self, state_size: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(state_size, size, bias=False)  # W
        self.energy = nn.Parameter(torch.empty(size).uniform_(-0.4, 0.4))  # v


def attend(query: Tensor, keys: Tensor, energy: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """From W s, (B·G, size), over U h, (B, S, size). `mask`, (B, 1, S), is −∞ at padding.

    Returns the weights, (B, G, S), and σ(W s + U h), (B, G, S, size).
    """
    hidden = (keys[:, None] + query.view(len(keys), -1, 1, keys.size(2))).sigmoid_()
    return torch.softmax((hidden @ energy).add_(mask), dim=2), hidden


class Cell:
    """One step of an LSTM. `gates`, (…, 4H), is overwritten; `before` is the earlier cell."""

    def __init__(self, gates: Tensor, before: Tensor) -> None:
        self._gates, self._before = gates.sigmoid_(), before
        self._write, self._keep, self._read, candidate = gates.chunk(4, dim=-1)
        self._candidate = (candidate + candidate).sub_(1)  # 2 σ(x) − 1 = tanh(x / 2)
        self.cell = (self._keep * before).addcmul_(self._write, self._candidate)
        self._squashed = tanh(self.cell)
        self.state = self._read * self._squashed

    def backward(self, d_state: Tensor, d_cell: Tensor, d_gates: Tensor) -> None:
        """Fill `d_gates`, and turn `d_cell` into the gradient of the earlier cell."""
        d_cell.addcmul_(d_state, torch.addcmul(self._read, self.state, self._squashed, value=-1))
        write, keep, read, candidate = d_gates.chunk(4, dim=-1)
        torch.mul(d_cell, self._candidate, out=write)
        torch.mul(d_cell, self._before, out=keep)
        torch.mul(d_state, self._squashed, out=read)
        torch.mul(d_cell + d_cell, self._write, out=candidate)
        d_gates.mul_(slope(self._gates))
        d_cell.mul_(self._keep)


def slope(sigmoid: Tensor) -> Tensor:
    """σ′(x), from σ(x)."""
    return torch.addcmul(sigmoid, sigmoid, sigmoid, value=-1)
