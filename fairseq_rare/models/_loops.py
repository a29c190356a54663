"""The two loops over time, with their gradients written out.

Autograd would take each weight's gradient at every step, and add it up in a tensor as large as the
weight. Here a loop holds only what recurs, and the rest is one product after it.

A name that starts with `d_` is the gradient of what it names. `_layers.py` explains the shapes.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn.utils.rnn import PackedSequence

from ._layers import LstmStep, attend, slope
from ._products import add_product, linear, weight_gradient


def read_both_ways(lstm: nn.LSTM, words: PackedSequence, dtype: torch.dtype) -> Tensor:
    """Return `lstm(words)[0].data`, (words, 2H), for one bidirectional layer.

    The backward LSTM reads each sentence reversed, so that both can take their steps together.
    """
    mirror = _mirrored_rows(words.batch_sizes)
    word_gates, recurrent_weights = [], []
    for rows, weights in zip((words.data, words.data[mirror]), lstm.all_weights, strict=True):
        from_word, from_state, first_bias, second_bias = weights
        bias = _in_our_order(first_bias + second_bias)
        word_gates.append(linear(rows, _in_our_order(from_word), bias, dtype))
        recurrent_weights.append(_in_our_order(from_state))
    states = _EncoderLoop.apply(*word_gates, *recurrent_weights, words.batch_sizes.tolist(), dtype)
    return torch.cat([states[0], states[1].index_select(0, mirror)], dim=1)


def _mirrored_rows(batch_sizes: Tensor) -> Tensor:
    """Return, for each packed word, the row of the word that is as far from its sentence's end."""
    step_starts = batch_sizes.cumsum(0) - batch_sizes
    steps = torch.repeat_interleave(batch_sizes)
    sentences = torch.arange(len(steps)) - step_starts[steps]
    lengths = torch.bincount(sentences)[sentences]
    return step_starts[lengths - 1 - steps] + sentences


def _in_our_order(weight: Tensor) -> Tensor:
    """Put torch's gates in the order of `LstmStep`, and double the candidate, which that halves."""
    input_gate, forget_gate, candidate, output_gate = weight.chunk(4)
    return torch.cat([input_gate, forget_gate, output_gate, 2 * candidate])


class _EncoderLoop(torch.autograd.Function):
    """This runs two LSTMs in step over packed words, and returns their states, (2, words, H).

    For each LSTM it takes what the words add to the gates, (words, 4H), and the recurrent weight,
    (4H, H). `sizes` says how many sentences are still running at each step.
    """

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Tensor:
        forward_gates, backward_gates, forward_weight, backward_weight, sizes, dtype = inputs
        weights = torch.stack([forward_weight, backward_weight]).to(dtype)  # (2, 4H, H)
        transposed = weights.transpose(1, 2).contiguous()
        state = cell = forward_weight.new_zeros(2, sizes[0], forward_weight.size(1))
        steps: list[LstmStep] = []
        earlier_states = []
        by_step = zip(sizes, forward_gates.split(sizes), backward_gates.split(sizes), strict=True)
        for size, *word_gates in by_step:
            earlier_states.append(state[:, :size])
            gates = torch.stack(word_gates)  # (2, size, 4H)
            if steps:  # The first state is 0, and adds nothing.
                gates += torch.bmm(earlier_states[-1].to(dtype), transposed).to(gates.dtype)
            step = LstmStep(gates, cell[:, :size])
            steps.append(step)
            state, cell = step.state, step.cell
        ctx.kept = steps, earlier_states, weights, sizes
        return torch.cat([step.state for step in steps], dim=1)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor | None, ...]:
        steps, earlier_states, weights, sizes = ctx.kept
        del ctx.kept
        d_gates = d_states.new_empty(2, d_states.size(1), weights.size(1))  # (2, words, 4H)
        d_cell, d_from_next_step = d_states.new_zeros(2, 2, sizes[0], d_states.size(2))
        by_step = zip(steps, sizes, d_states.split(sizes, 1), d_gates.split(sizes, 1), strict=True)
        for step, size, d_state, d_step_gates in reversed(list(by_step)):
            step.backward(d_state + d_from_next_step[:, :size], d_cell[:, :size], d_step_gates)
            if step is not steps[0]:
                d_from_next_step[:, :size] = torch.bmm(d_step_gates.to(weights.dtype), weights)
        earlier = torch.cat(earlier_states, dim=1)  # (2, words, H)
        d_forward_weight = weight_gradient(d_gates[0], earlier[0], weights.dtype)
        d_backward_weight = weight_gradient(d_gates[1], earlier[1], weights.dtype)
        return d_gates[0], d_gates[1], d_forward_weight, d_backward_weight, None, None


class DecoderLoop(torch.autograd.Function):
    """This runs the decoder over whole target sentences (§2.1).

    It takes what the previous words add to the gates, (T, B, 4H); the `start`, `annotations`,
    `keys` and `mask` of `Encoded`; the recurrent weight, (4H, H + 2H); the attention's W and v;
    and the type to multiply in. It returns each step's state and context, (T, B, H + 2H), which
    are *carried* to the next step, and the attention, (B, T, S).
    """

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> tuple[Tensor, Tensor]:
        word_gates, start, annotations, keys, mask, from_state, to_query, energy, dtype = inputs
        from_state, to_query = from_state.to(dtype), to_query.to(dtype)
        zero = start.new_zeros(())
        carried = [torch.cat([start, torch.zeros_like(annotations[:, 0])], dim=1)]
        cell = start
        all_weights = []
        steps = []
        for gates in word_gates:
            step = LstmStep(add_product(gates, carried[-1], from_state.T), cell)
            query = add_product(zero, step.state, to_query.T)
            weights, hidden = attend(query, keys, energy, mask)  # (B, 1, S) and (B, 1, S, H)
            context = torch.bmm(weights, annotations)[:, 0]  # (B, 2H)
            carried.append(torch.cat([step.state, context], dim=1))
            cell = step.cell
            all_weights.append(weights)
            if any(ctx.needs_input_grad):
                steps.append((step, weights, hidden[:, 0]))
        all_carried = torch.stack(carried)
        attention = torch.cat(all_weights, dim=1)
        ctx.kept = steps, all_carried, from_state, to_query
        ctx.save_for_backward(annotations, energy, attention)
        return all_carried[1:].clone(), attention

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_outputs: Tensor, d_attention: Tensor) -> tuple[Tensor | None, ...]:
        steps, carried, from_state, to_query = ctx.kept
        del ctx.kept
        annotations, energy, attention = ctx.saved_tensors
        size, dtype = len(energy), from_state.dtype  # The size is H.
        d_gates = d_outputs.new_empty(*d_outputs.shape[:2], len(from_state))  # (T, B, 4H)
        d_cell = torch.zeros_like(d_outputs[0, :, :size])
        d_energy = torch.zeros_like(energy)[None]
        _, _, first_hidden = steps[0]
        d_keys = torch.zeros_like(first_hidden)  # (B, S, H)
        d_contexts, d_queries = [], []
        d_carried = d_outputs[-1]
        for t in reversed(range(len(steps))):
            step, weights, hidden = steps.pop()

            # Go back through the context, and through the softmax.
            d_context = d_carried[:, None, size:].contiguous()  # (B, 1, 2H)
            d_contexts.append(d_context)
            d_weights = torch.baddbmm(d_attention[:, t, None], d_context, annotations.mT)
            d_weights *= weights
            d_scores = d_weights.addcmul_(weights, d_weights.sum(dim=2, keepdim=True), value=-1)

            # Go back through v · σ(W s + U h). `d_keys` gets its factor v once, at the end.
            d_energy.addmm_(d_scores.view(1, -1), hidden.flatten(0, 1))
            slopes = slope(hidden)
            d_keys.addcmul_(slopes, d_scores.mT)
            d_query = torch.bmm(d_scores, slopes)[:, 0].mul_(energy)  # (B, H)
            d_queries.append(d_query)

            # Go back through the LSTM, to what the step before carried.
            d_state = add_product(d_carried[:, :size], d_query, to_query)
            step.backward(d_state, d_cell, d_gates[t])
            d_earlier_output = d_outputs[t - 1] if t > 0 else d_outputs.new_zeros(())
            d_carried = add_product(d_earlier_output, d_gates[t], from_state)

        states = carried[1:, :, :size].flatten(0, 1)
        d_start = d_carried[:, :size] + d_cell
        d_annotations = torch.bmm(attention.mT, torch.cat(d_contexts[::-1], dim=1))
        d_keys.mul_(energy)
        d_from_state = weight_gradient(d_gates.flatten(0, 1), carried[:-1].flatten(0, 1), dtype)
        d_to_query = weight_gradient(torch.cat(d_queries[::-1]), states, dtype)
        d_parameters = (d_from_state, d_to_query, d_energy[0])
        return d_gates, d_start, d_annotations, d_keys, None, *d_parameters, None
