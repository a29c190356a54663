"""Matrix products in a narrower type than the values around them, for `--amp`.

torch's autocast would do much the same. But on a CPU it compiles a kernel for each new shape, which
takes longer than the product, and every batch has a new number of words. Here rows are padded to a
few sizes, and all that lies between the products keeps its precision.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


@contextmanager
def product_type(weight: Tensor) -> Iterator[torch.dtype]:
    """Yield the type that autocast would multiply in. Inside the block, autocast is off."""
    corner = weight.detach()[:1, :1]
    dtype = (corner @ corner).dtype
    with torch.autocast(weight.device.type, enabled=False):
        yield dtype


def narrow(rows: Tensor, dtype: torch.dtype) -> Tensor:
    """Return `rows` as `dtype`. If that takes a copy, up to an eighth more rows of 0 follow."""
    if rows.dtype == dtype:
        return rows
    count = len(rows)
    next_power_of_two = 1 << count.bit_length()
    step = max(next_power_of_two // 16, 8)
    padded = rows.new_empty(math.ceil(count / step) * step, rows.size(1), dtype=dtype)
    padded[:count] = rows
    padded[count:] = 0
    return padded


def add_product(offset: Tensor, rows: Tensor, matrix: Tensor) -> Tensor:
    """Return `offset + rows @ matrix`, multiplied in the type of `matrix`."""
    if rows.dtype == matrix.dtype:
        return torch.addmm(offset, rows, matrix)
    product = (narrow(rows, matrix.dtype) @ matrix)[: len(rows)]
    return product.to(rows.dtype).add_(offset)


def weight_gradient(gradients: Tensor, inputs: Tensor, dtype: torch.dtype) -> Tensor:
    """Return the gradient of a linear map's weight, (outputs, inputs).

    `inputs`, (rows, inputs), is all that the map read, and `gradients`, (rows, outputs), belongs
    to all that it gave.
    """
    return (narrow(gradients, dtype).T @ narrow(inputs, dtype)).to(inputs.dtype)


def linear(rows: Tensor, weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Tensor:
    """Return `rows @ weight.T + bias`, (…, outputs), multiplied in `dtype`."""
    outputs, inputs = weight.shape
    if weight.is_cuda and dtype != torch.float32 and (outputs % 8 or inputs % 8):
        # A GPU's quickest kernels take only multiples of 8, and the paper's 500 is none.
        more_inputs, more_outputs = (0, -inputs % 8), (0, -outputs % 8)
        rows = nn.functional.pad(rows, more_inputs)
        weight = nn.functional.pad(weight, more_inputs + more_outputs)
        bias = nn.functional.pad(bias, more_outputs)
        return linear(rows, weight, bias, dtype)[..., :outputs]
    if dtype == weight.dtype:
        return nn.functional.linear(rows, weight, bias)
    result: Tensor = _NarrowLinear.apply(rows.flatten(0, -2), weight, bias, dtype)
    return result.view(*rows.shape[:-1], -1)


class _NarrowLinear(torch.autograd.Function):
    """This is `linear` for rows of two dimensions, where `dtype` is narrower than the weight."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Tensor:
        inputs, matrix = narrow(rows, dtype), weight.to(dtype)
        ctx.save_for_backward(inputs, matrix)
        return torch.addmm(bias.to(dtype), inputs, matrix.T)[: len(rows)].to(rows.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        inputs, matrix = ctx.saved_tensors
        narrowed = narrow(gradient, matrix.dtype)
        d_rows = (narrowed @ matrix)[: len(gradient)].to(gradient.dtype)
        d_weight = (narrowed.T @ inputs).to(gradient.dtype)
        return d_rows, d_weight, gradient.sum(dim=0), None
