"""Matrix products in a narrower type than the values around them, for `--amp`.

torch's autocast would do much the same. But on a CPU it compiles a kernel for each new shape, which
takes longer than the product, and every batch has a new number of words. Here rows are padded to a
few sizes, and all that lies between the products keeps its precision.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


@contextmanager
def product_type(weight: Tensor) -> Iterator[torch.dtype]:
    """The type that autocast would multiply in. Inside the block, autocast is off."""
    corner = weight.detach()[:1, :1]
    dtype = (corner @ corner).dtype
    with torch.autocast(weight.device.type, enabled=False):
        yield dtype


def narrow(rows: Tensor, dtype: torch.dtype) -> Tensor:
    """`rows` as `dtype`. If that takes a copy, it has up to an eighth more rows, of zeros."""
    if rows.dtype == dtype:
        return rows
    count = len(rows)
    step = max(1 << count.bit_length() >> 4, 8)
    padded = rows.new_empty(-(-count // step) * step, rows.size(1), dtype=dtype)
    padded[:count] = rows
    padded[count:] = 0
    return padded


def add_product(offset: Tensor, rows: Tensor, matrix: Tensor) -> Tensor:
    """`offset + rows @ matrix`, multiplied in the type of `matrix`."""
    if rows.dtype == matrix.dtype:
        return torch.addmm(offset, rows, matrix)
    return (narrow(rows, matrix.dtype) @ matrix)[: len(rows)].to(rows.dtype).add_(offset)


def weight_gradient(gradients: Tensor, inputs: Tensor, dtype: torch.dtype) -> Tensor:
    """Of a linear map, from all its inputs and the gradients of all its outputs."""
    return (narrow(gradients, dtype).T @ narrow(inputs, dtype)).to(inputs.dtype)


def linear(rows: Tensor, weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Tensor:
    outputs, inputs = weight.shape
    if weight.is_cuda and dtype != torch.float32 and (outputs % 8 or inputs % 8):
        # A GPU's quickest kernels take only multiples of 8, and the paper's 500 is none.
        pad, below, beside = nn.functional.pad, (0, -outputs % 8), (0, -inputs % 8)
        padded = pad(rows, beside), pad(weight, beside + below), pad(bias, below)
        return linear(*padded, dtype)[..., :outputs]
    if dtype == weight.dtype:
        return nn.functional.linear(rows, weight, bias)
    result: Tensor = _NarrowLinear.apply(rows.flatten(0, -2), weight, bias, dtype)
    return result.view(*rows.shape[:-1], -1)


class _NarrowLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Tensor:
        inputs, matrix = narrow(rows, dtype), weight.to(dtype)
        ctx.save_for_backward(inputs, matrix)
        return torch.addmm(bias.to(dtype), inputs, matrix.T)[: len(rows)].to(rows.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        inputs, matrix = ctx.saved_tensors
        narrowed, wide = narrow(gradient, matrix.dtype), gradient.dtype
        rows = (narrowed @ matrix)[: len(gradient)]
        return rows.to(wide), (narrowed.T @ inputs).to(wide), gradient.sum(dim=0), None
