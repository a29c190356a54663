"""The parts of Bahdanau, Cho and Bengio's network (ICLR 2015).

Shapes: B sentences, S source words, T target words, H hidden units. In beam search each sentence
has a group of G rows.
"""

from __future__ import annotations

from typing import Any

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
        keep = bits.view(torch.int16)[: x.numel()].view(x.shape) >= int((self.p - 0.5) * 2**16)
        return x * (keep.to(x.dtype) / (1 - self.p))


def tanh(x: Tensor) -> Tensor:
    """On some CPUs torch's sigmoid is six times as fast as its tanh."""
    return x.tanh() if x.is_cuda else 2 * torch.sigmoid(2 * x) - 1


class AdditiveAttention(nn.Module):
    """e(s, h) = v · tanh(W s + U h), and the weights are its softmax over the source.

    tanh(x) = 2 σ(2x) − 1. The factors fold into W, U and v, and the softmax ignores the constant,
    so the same function is computed with the cheaper σ. The encoder applies U, once.
    """

    def __init__(self, state_size: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(state_size, size, bias=False)  # W
        self.energy = nn.Parameter(torch.empty(size).uniform_(-0.4, 0.4))  # v

    def forward(
        self, query: Tensor, keys: Tensor, annotations: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Attend from W s, (B·G, size), over U h, (B, S, size), and h, (B, S, 2H).

        `mask`, (B, 1, S), is −∞ at padding. Returns the context (B·G, 2H) and weights (B·G, S).
        """
        query = query.view(len(keys), -1, 1, keys.size(2))
        energies = torch.sigmoid_(keys[:, None] + query) @ self.energy
        weights = torch.softmax((energies + mask).float(), dim=2).to(annotations.dtype)
        return torch.bmm(weights, annotations).flatten(0, 1), weights.flatten(0, 1)


class LateWeightGradient(torch.autograd.Function):
    """Take a recurrent weight's gradient in one product after the time loop, not at every step.

    The loop computes `offsets[t] + inputs[t] @ weight.detach().T`. The gradient that reaches
    `offsets[t]` is thus that of the whole sum, which is all that the weight's gradient needs.
    """

    @staticmethod
    def forward(ctx: Any, offsets: Tensor, weight: Tensor, inputs: list[Tensor]) -> Tensor:
        """`inputs` is empty now; the loop fills it."""
        ctx.inputs = inputs
        return offsets.view_as(offsets)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        inputs = torch.cat(ctx.inputs).to(gradient.dtype)
        return gradient, gradient.flatten(0, 1).T @ inputs, None


class Recurrence:
    """`offsets[t] + x @ weight.T`, for t = 0, 1, …"""

    def __init__(self, offsets: Tensor, weight: Tensor) -> None:
        self._inputs: list[Tensor] = []
        if torch.is_grad_enabled():
            offsets = LateWeightGradient.apply(offsets, weight, self._inputs)
        self._offsets = offsets.unbind()
        self._weight = weight.detach().T

    def __call__(self, x: Tensor) -> Tensor:
        offset = self._offsets[len(self._inputs)]
        self._inputs.append(x.detach())
        return torch.addmm(offset, x, self._weight)


def lstm_cell(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The new state and cell, (rows, H), from the gates' inputs, (rows, 4H)."""
    write, keep, read, candidate = torch.sigmoid(gates).chunk(4, dim=1)
    cell = torch.addcmul(keep * cell, write, 2 * candidate - 1)  # 2 σ(x) − 1 = tanh(x / 2)
    return read * tanh(cell), cell
