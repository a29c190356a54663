"""The parts of Bahdanau, Cho and Bengio's network (ICLR 2015), which the paper uses (§2.1).

Throughout this package, a batch has B sentences of S source words and T target words. A layer has H
hidden units, an embedding has E dimensions, and the target vocabulary has V words. In beam search,
each sentence has a group of G rows.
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
        # Each random 64-bit number gives four 16-bit ones, which are uniform from −2¹⁵ to 2¹⁵.
        bits = torch.empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), 2**63 - 1)
        draws = bits.view(torch.int16)[: x.numel()].view(x.shape).to(x.dtype)
        kept = draws.ge_((self.p - 0.5) * 2**16)
        return x * kept.mul_(1 / (1 - self.p))


def tanh(x: Tensor) -> Tensor:
    """Return tanh(x) as 2 σ(2x) − 1. On some CPUs torch's σ is six times as fast as its tanh."""
    if x.is_cuda:
        return x.tanh()
    sigmoid = (x + x).sigmoid_()
    return (sigmoid + sigmoid).sub_(1)


class AdditiveAttention(nn.Module):
    """This holds W and v of the attention (§2.1), which `attend` computes.

    A decoder state s gives an annotation h the energy e(s, h) = v · tanh(W s + U h). The weights
    are the softmax of the energies over the source.

    tanh(x) = 2 σ(2x) − 1. The factors fold into W, U and v, and the softmax ignores the constant,
    so the same function is computed with the cheaper σ. The encoder applies U, once.
    """

    def __init__(self, state_size: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(state_size, size, bias=False)  # W
        self.energy = nn.Parameter(torch.empty(size).uniform_(-0.4, 0.4))  # v


def attend(query: Tensor, keys: Tensor, energy: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Return the attention weights, (B, G, S), and σ(W s + U h), (B, G, S, H).

    `query` is W s, (B·G, H). `keys` is U h, (B, S, H). `energy` is v, (H). `mask`, (B, 1, S), is
    −∞ at the padding and 0 elsewhere.
    """
    queries = query.view(len(keys), -1, 1, keys.size(2))  # (B, G, 1, H)
    hidden = (keys[:, None] + queries).sigmoid_()
    energies = (hidden @ energy).add_(mask)  # (B, G, S)
    return torch.softmax(energies, dim=2), hidden


class LstmStep:
    """One step of an LSTM, which keeps what its gradient needs.

    With the input, forget and output gates i, f and o, and the candidate g, the new `cell` is
    f · (earlier cell) + i · g, and the new `state` is o · tanh(cell). Both are (…, H).
    """

    def __init__(self, gates: Tensor, earlier_cell: Tensor) -> None:
        """`gates`, (…, 4H), holds i, f, o and g before their activation, and is overwritten."""
        self._gates = gates.sigmoid_()
        self._earlier_cell = earlier_cell
        self._input, self._forget, self._output, candidate = gates.chunk(4, dim=-1)
        self._candidate = (candidate + candidate).sub_(1)  # 2 σ(x) − 1 = tanh(x / 2)
        self.cell = (self._forget * earlier_cell).addcmul_(self._input, self._candidate)
        self._tanh_cell = tanh(self.cell)
        self.state = self._output * self._tanh_cell

    def backward(self, d_state: Tensor, d_cell: Tensor, d_gates: Tensor) -> None:
        """Fill `d_gates`, (…, 4H), and turn `d_cell` into the gradient of the earlier cell."""
        # The slope of the state in the cell is o · (1 − tanh²(cell)) = o − state · tanh(cell).
        state_slope = torch.addcmul(self._output, self.state, self._tanh_cell, value=-1)
        d_cell.addcmul_(d_state, state_slope)
        d_input, d_forget, d_output, d_candidate = d_gates.chunk(4, dim=-1)
        torch.mul(d_cell, self._candidate, out=d_input)
        torch.mul(d_cell, self._earlier_cell, out=d_forget)
        torch.mul(d_state, self._tanh_cell, out=d_output)
        torch.mul(d_cell + d_cell, self._input, out=d_candidate)
        d_gates.mul_(slope(self._gates))
        d_cell.mul_(self._forget)


def slope(sigmoid: Tensor) -> Tensor:
    """Return σ′(x) = σ(x) − σ(x)², given σ(x)."""
    return torch.addcmul(sigmoid, sigmoid, sigmoid, value=-1)
