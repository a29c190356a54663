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

_CACHED = 1 << 17
"""How many logits are worked on at once."""


def fuse_loss(criterion: Any) -> None:
    """Only for the stock classes themselves, which do not read the logits after the loss."""
    stock = type(criterion) in (CrossEntropyCriterion, LabelSmoothedCrossEntropyCriterion)
    if not stock or getattr(criterion, "report_accuracy", False):
        return
    plain, smoothing = criterion.compute_loss, getattr(criterion, "eps", 0.0)

    def compute_loss(model: Any, output: Any, sample: Any, reduce: bool = True) -> Any:
        logits = output[0]
        ours = model.training and getattr(model, "spare_logits", False)
        if not (ours and reduce) or logits.is_cuda or logits.dtype != torch.float32:
            return plain(model, output, sample, reduce=reduce)
        return _SmoothedLoss.apply(logits, model.get_targets(sample, output), smoothing)

    criterion.compute_loss = compute_loss


class _SmoothedLoss(torch.autograd.Function):
    """The summed loss, with and without smoothing. Its gradient is written over `logits`."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, target: Tensor, smoothing: float) -> Any:
        size = logits.size(1)
        each = smoothing / (size - 1)
        own = 1 - smoothing - each
        places = (torch.arange(len(target)), target)
        right, norms, sums = logits[places], [], []
        for block in logits.split(max(_CACHED // size, 1)):
            probabilities = block.softmax(dim=1)
            norms.append(block.amax(dim=1) - probabilities.amax(dim=1).log())
            sums.append(block.sum(dim=1))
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
        return (gradient if scale == 1 else gradient.mul_(scale)), None, None
