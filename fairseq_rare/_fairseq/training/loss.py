"""fairseq's two cross-entropies in one pass over the logits.

Through autograd they make five more tensors of that size. On a CPU, with 30,000 words, filling
those takes a small network longer than all its products.
"""

from __future__ import annotations

from typing import Any

import torch
from fairseq.criterions.cross_entropy import CrossEntropyCriterion
from fairseq.criterions.label_smoothed_cross_entropy import LabelSmoothedCrossEntropyCriterion
from torch import Tensor
from torch.autograd.function import once_differentiable

from ..patches import replace_loss

_CACHED = 1 << 17
"""How many logits a CPU works on at once."""
_PRECISE = (torch.float32, torch.float16)
"""bfloat16 has too few digits for the gradient of a word that is nearly certain."""


def fuse_loss(criterion: Any) -> None:
    """Only for the stock classes themselves, which do not read the logits after the loss."""
    stock = type(criterion) in (CrossEntropyCriterion, LabelSmoothedCrossEntropyCriterion)
    if not stock or getattr(criterion, "report_accuracy", False):
        return
    plain, smoothing = criterion.compute_loss, getattr(criterion, "eps", 0.0)

    def compute_loss(model: Any, output: Any, sample: Any, reduce: bool = True) -> Any:
        logits = output[0]
        ours = model.training and getattr(model, "spare_logits", False)
        if not (ours and reduce) or logits.dtype not in _PRECISE:
            return plain(model, output, sample, reduce=reduce)
        return _SmoothedLoss.apply(logits, model.get_targets(sample, output), smoothing)

    replace_loss(criterion, compute_loss)


class _SmoothedLoss(torch.autograd.Function):
    """The summed loss, with and without smoothing. Its gradient is written over `logits`."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, target: Tensor, smoothing: float) -> Any:
        size = logits.size(1)
        each = smoothing / (size - 1)
        own = 1 - smoothing - each
        places = (torch.arange(len(target), device=target.device), target)
        right, norms, sums = logits[places], [], []
        for block in [logits] if logits.is_cuda else logits.split(max(_CACHED // size, 1)):
            probabilities = block.softmax(dim=1)
            norms.append(block.amax(dim=1) - probabilities.amax(dim=1).float().log())
            sums.append(block.sum(dim=1, dtype=torch.float32))
            torch.sub(probabilities, each, out=block)
        logits[places] -= own
        norm = torch.cat(norms)
        nll = (norm - right).sum()
        ctx.gradient = logits.detach()
        ctx.mark_non_differentiable(nll)
        return own * nll + each * (size * norm - torch.cat(sums)).sum(), nll

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, scale: Tensor, _: Tensor) -> tuple[Tensor, None, None]:
        gradient = ctx.gradient
        del ctx.gradient
        unscaled = not scale.is_cuda and scale == 1  # to ask a GPU is to wait for it
        return (gradient if unscaled else gradient.mul_(scale)), None, None
