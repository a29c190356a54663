"""The two loops over time, with their gradients written out.

Autograd would take each weight's gradient at every step, and add it up in a tensor as large as the
weight. Here a loop holds only what recurs, and the rest is one product after it.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn.utils.rnn import PackedSequence

from ._layers import Cell, attend, slope
from ._products import add_product, linear, weight_gradient


def read_both_ways(lstm: nn.LSTM, words: PackedSequence, dtype: torch.dtype) -> Tensor:
    """`lstm(words)[0].data`, for one bidirectional layer."""
    sizes = words.batch_sizes
    starts = sizes.cumsum(0) - sizes
    steps = torch.repeat_interleave(sizes)
    sentences = torch.arange(len(steps)) - starts[steps]
    mirror = starts[torch.bincount(sentences)[sentences] - 1 - steps] + sentences
    offsets, recurrent = [], []
    for rows, weights in zip((words.data, words.data[mirror]), lstm.all_weights, strict=True):
        from_word, from_state, first_bias, second_bias = weights
        bias = _for_cell(first_bias + second_bias)
        offsets.append(linear(rows, _for_cell(from_word), bias, dtype))
        recurrent.append(_for_cell(from_state))
    states = _PackedLoop.apply(*offsets, *recurrent, sizes.tolist(), dtype)
    return torch.cat([states[0], states[1].index_select(0, mirror)], dim=1)


def _for_cell(weight: Tensor) -> Tensor:
    """From the order of torch's gates to that of `Cell`, which halves the candidate."""
    write, keep, candidate, read = weight.chunk(4)
    return torch.cat([write, keep, read, 2 * candidate])


class _PackedLoop(torch.autograd.Function):
    """Two LSTMs in step, over packed words: (words, 4H) twice in, (2, words, H) out."""

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Tensor:
        *offsets, first, second, sizes, dtype = inputs
        weights = torch.stack([first, second]).to(dtype)
        matrices = weights.transpose(1, 2).contiguous()
        cells: list[Cell] = []
        state = cell = first.new_zeros(2, sizes[0], first.size(1))
        earlier = []
        for size, *parts in zip(sizes, *(offset.split(sizes) for offset in offsets), strict=True):
            earlier.append(state[:, :size])
            gates = torch.stack(parts)
            if cells:
                gates += torch.bmm(earlier[-1].to(dtype), matrices).to(gates.dtype)
            cells.append(Cell(gates, cell[:, :size]))
            state, cell = cells[-1].state, cells[-1].cell
        ctx.kept = cells, earlier, weights, sizes
        return torch.cat([step.state for step in cells], dim=1)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        cells, earlier, weights, sizes = ctx.kept
        del ctx.kept
        d_gates = gradient.new_empty(2, gradient.size(1), weights.size(1))
        d_cell, d_later = gradient.new_zeros(2, 2, sizes[0], gradient.size(2))
        steps = zip(cells, sizes, gradient.split(sizes, 1), d_gates.split(sizes, 1), strict=True)
        for step, size, d_state, d_step in reversed(list(steps)):
            step.backward(d_state + d_later[:, :size], d_cell[:, :size], d_step)
            if step is not cells[0]:
                d_later[:, :size] = torch.bmm(d_step.to(weights.dtype), weights)
        pairs = zip(d_gates, torch.cat(earlier, dim=1), strict=True)
        return *d_gates, *(weight_gradient(*pair, weights.dtype) for pair in pairs), None, None


class DecoderLoop(torch.autograd.Function):
    """Returns [s; c] for each step, (T, B, H + 2H), and the attention, (B, T, S).

    `offsets`, (T, B, 4H), is what the previous words add to the gates.
    """

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> tuple[Tensor, Tensor]:
        offsets, start, annotations, keys, mask, from_state, to_query, energy, dtype = inputs
        from_state, to_query = from_state.to(dtype), to_query.to(dtype)
        carried = [torch.cat([start, torch.zeros_like(annotations[:, 0])], dim=1)]
        cell, zero = start, start.new_zeros(())
        steps: list[tuple[Any, Tensor, Any]] = []
        for offset in offsets:
            step = Cell(add_product(offset, carried[-1], from_state.T), cell)
            weights, hidden = attend(add_product(zero, step.state, to_query.T), keys, energy, mask)
            carried.append(torch.cat([step.state, torch.bmm(weights, annotations)[:, 0]], dim=1))
            cell = step.cell
            if any(ctx.needs_input_grad):
                steps.append((step, weights, hidden[:, 0]))
            else:
                steps.append((None, weights, None))
        whole, attention = torch.stack(carried), torch.cat([step[1] for step in steps], dim=1)
        ctx.kept = steps, whole, from_state, to_query
        ctx.save_for_backward(annotations, energy, attention)
        return whole[1:].clone(), attention

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor, d_attention: Tensor) -> tuple[Tensor | None, ...]:
        steps, carried, from_state, to_query = ctx.kept
        del ctx.kept
        annotations, energy, attention = ctx.saved_tensors
        size, dtype = len(energy), from_state.dtype
        d_gates = gradient.new_empty(*gradient.shape[:2], len(from_state))
        d_cell, d_energy = torch.zeros_like(gradient[0, :, :size]), torch.zeros_like(energy)[None]
        d_keys = torch.zeros_like(steps[0][2])
        d_carried, d_contexts, d_queries = gradient[-1], [], []
        for t in reversed(range(len(steps))):
            step, weights, hidden = steps.pop()
            d_contexts.append(d_carried[:, None, size:].contiguous())
            d_weights = torch.baddbmm(d_attention[:, t, None], d_contexts[-1], annotations.mT)
            d_weights *= weights
            d_scores = d_weights.addcmul_(weights, d_weights.sum(dim=2, keepdim=True), value=-1)
            d_energy.addmm_(d_scores.view(1, -1), hidden.flatten(0, 1))
            slopes = slope(hidden)
            d_keys.addcmul_(slopes, d_scores.mT)
            d_queries.append(torch.bmm(d_scores, slopes)[:, 0].mul_(energy))
            d_state = add_product(d_carried[:, :size], d_queries[-1], to_query)
            step.backward(d_state, d_cell, d_gates[t])
            direct = gradient[t - 1] if t else gradient.new_zeros(())
            d_carried = add_product(direct, d_gates[t], from_state)
        states = carried[1:, :, :size].flatten(0, 1)
        return (
            d_gates,
            d_carried[:, :size] + d_cell,
            torch.bmm(attention.mT, torch.cat(d_contexts[::-1], dim=1)),
            d_keys.mul_(energy),
            None,
            weight_gradient(d_gates.flatten(0, 1), carried[:-1].flatten(0, 1), dtype),
            weight_gradient(torch.cat(d_queries[::-1]), states, dtype),
            d_energy[0],
            None,
        )
