"""Attention against the word links: as a loss in training, and as a measure afterwards."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from typing import Any

import torch
from fairseq import utils
from fairseq.models.transformer import TransformerDecoderBase

from ..padding import EOS
from ..patches import attention_of, attention_shown
from .datasets import Batch

logger = logging.getLogger(__name__)

GUIDANCE = 0.5
"""The attention's loss has this weight beside the criterion's."""
_MIN_ATTENTION = 1e-4
"""This is added before the logarithm, so that a link with no attention has a finite loss."""
Criterion = Callable[[Any, Batch], tuple[torch.Tensor, int, dict[str, Any]]]


def guided(criterion: Criterion) -> Criterion:
    """Add the cross-entropy of the attention against the links (Chen et al. 2016)."""

    def run(model: Any, batch: Batch) -> tuple[torch.Tensor, int, dict[str, Any]]:
        outputs = []
        hook = model.register_forward_hook(lambda _m, _i, output: outputs.append(output))
        try:
            loss, size, log = criterion(model, batch)
        finally:
            hook.remove()
        attention = attention_of(outputs[0]) if outputs else None
        if attention is not None:  # Stock `lstm` and `fconv` show none in training.
            sources, targets = batch["alignments"].unbind(dim=1)
            linked = attention.flatten(0, 1)[targets, sources].float()
            loss = (
                loss - GUIDANCE * (batch["align_weights"] * (linked + _MIN_ATTENTION).log()).sum()
            )
        return loss, size, log

    return run


@torch.no_grad()
def agreement(model: Any, layer: int | None, batches: Sequence[Batch]) -> float:
    """Return the share of linked target words that attend most to a word that they are linked to.

    The batches are padded on the right.
    """
    hits = total = 0
    for batch in batches:
        batch = to_device(batch, model)
        inputs = batch["net_input"]
        with attention_shown([model], [layer]):
            encoded = model.encoder(inputs["src_tokens"], src_lengths=inputs["src_lengths"])
            output = model.decoder.forward(inputs["prev_output_tokens"], encoder_out=encoded)
        attention = attention_of(output)
        if attention is None:
            return 0.0
        attention = attention.masked_fill(inputs["src_tokens"][:, None] == EOS, 0.0)
        sources, targets = batch["alignments"].unbind(dim=1)
        hits += int((attention.argmax(dim=2).flatten()[targets] == sources).sum())
        total += len(targets.unique())
    return hits / max(total, 1)


def count_layers(model: Any) -> int:
    """Count the layers of a Transformer's decoder. A model that offers no choice has 0."""
    if isinstance(model.decoder, TransformerDecoderBase):
        return len(model.decoder.layers)
    return 0


def best_layer(model: Any, batches: Sequence[Batch]) -> int:
    """Return the decoder layer whose attention agrees best with the links."""
    shares = [agreement(model, layer, batches) for layer in range(count_layers(model))]
    best = max(range(len(shares)), key=shares.__getitem__)
    shown = ", ".join(f"{share:.0%}" for share in shares)
    logger.info("restoring by decoder layer %d; agreement with the links: %s", best, shown)
    return best


def to_device(batch: Batch, model: Any) -> Batch:
    device = next(model.parameters()).device
    moved: Batch = utils.apply_to_sample(lambda tensor: tensor.to(device), batch)
    return moved
