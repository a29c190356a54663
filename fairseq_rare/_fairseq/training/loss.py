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

_LOGITS_IN_CACHE = 1 << 17
"""A CPU works on this many logits at once."""
_PRECISE_TYPES = (torch.float32, torch.float16)
"""bfloat16 has too few digits for the gradient of a word that is nearly certain."""


def fuse_loss(criterion: Any) -> None:
    """Give a stock criterion the fused loss. Others may read the logits, which it overwrites."""
    is_stock = type(criterion) in (CrossEntropyCriterion, LabelSmoothedCrossEntropyCriterion)
    if not is_stock or getattr(criterion, "report_accuracy", False):
        return
    plain = criterion.compute_loss
    smoothing = getattr(criterion, "eps", 0.0)

    def compute_loss(model: Any, output: Any, sample: Any, reduce: bool = True) -> Any:
        logits = output[0]
        may_overwrite = model.training and getattr(model, "spare_logits", False)
        if not (may_overwrite and reduce) or logits.dtype not in _PRECISE_TYPES:
            return plain(model, output, sample, reduce=reduce)
        return _SmoothedLoss.apply(logits, model.get_targets(sample, output), smoothing)

    replace_loss(criterion, compute_loss)


class _SmoothedLoss(torch.autograd.Function):
    """The summed loss, with and without smoothing. Its gradient is written over `logits`."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, target: Tensor, smoothing: float) -> Any:
        """`logits` is (tokens, vocabulary), and `target` is (tokens,)."""
        size = logits.size(1)
        # The smoothed target gives one weight to every word, and a further one to the right word.
        weight_of_each = smoothing / (size - 1)
        weight_of_right = 1 - smoothing - weight_of_each
        right_places = (torch.arange(len(target), device=target.device), target)
        right_logits = logits[right_places]
        blocks = [logits] if logits.is_cuda else logits.split(max(_LOGITS_IN_CACHE // size, 1))
        log_norms, logit_sums = [], []
        for block in blocks:
            probabilities = block.softmax(dim=1)
            log_norms.append(block.amax(dim=1) - probabilities.amax(dim=1).float().log())
            logit_sums.append(block.sum(dim=1, dtype=torch.float32))
            # The gradient is the model's distribution less the smoothed target.
            torch.sub(probabilities, weight_of_each, out=block)
        logits[right_places] -= weight_of_right
        log_norm = torch.cat(log_norms)
        nll = (log_norm - right_logits).sum()
        nll_of_all = (size * log_norm - torch.cat(logit_sums)).sum()
        ctx.gradient = logits.detach()
        ctx.mark_non_differentiable(nll)
        return weight_of_right * nll + weight_of_each * nll_of_all, nll

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, scale: Tensor, _: Tensor) -> tuple[Tensor, None, None]:
        gradient = ctx.gradient
        del ctx.gradient
        # To ask a GPU whether the scale is 1 is to wait for it.
        if scale.is_cuda or scale != 1:
            gradient.mul_(scale)
        return gradient, None, None
