"""`rare_lstm` is the paper's network (§2.1): a bidirectional encoder and additive attention.

Read `_encoder.py`, then `_decoder.py`, with `_layers.py` for the attention and the LSTM cell.
`_loops.py` and `_products.py` only make training faster. `_layers.py` explains the letters that
stand for the sizes of tensors.
"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

import torch
from fairseq.models import FairseqEncoderDecoderModel, register_model, register_model_architecture
from torch import Tensor

from ._decoder import Decoder
from ._encoder import Encoder

_MIN_SAMPLED_WORDS = 16


def _sample_size(text: str) -> int:
    if not text.isdecimal() or int(text) < _MIN_SAMPLED_WORDS:
        raise ArgumentTypeError(f"must be a whole number, {_MIN_SAMPLED_WORDS} or more")
    return int(text)


@register_model("rare_lstm")
class RareLstmModel(FairseqEncoderDecoderModel):
    """This is Bahdanau's network, but with LSTM cells and a tanh output layer."""

    spare_logits = True
    """A loss may write over the logits of training, which have no padding and no later use."""

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        parser.add_argument("--encoder-embed-dim", type=int, metavar="N", help="source embeddings")
        parser.add_argument("--encoder-hidden-size", type=int, metavar="N", help="each direction")
        parser.add_argument("--decoder-embed-dim", type=int, metavar="N", help="target embeddings")
        parser.add_argument("--decoder-hidden-size", type=int, metavar="N", help="decoder state")
        parser.add_argument("--dropout", type=float, metavar="P", help="dropout probability")
        parser.add_argument(
            "--share-decoder-input-output-embed",
            action="store_true",
            help="use the target embeddings as the output layer",
        )
        parser.add_argument(
            "--sampled-vocabulary",
            type=_sample_size,
            metavar="N",
            help="train each batch against about N target words, not all (Jean et al. 2015)",
        )

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> RareLstmModel:
        return cls(Encoder(args, task.source_dictionary), Decoder(args, task.target_dictionary))

    def get_targets(self, sample: dict[str, Any], net_output: tuple[Tensor, Any]) -> Tensor:
        """Return the right column for each row of the logits that `Decoder.forward` gives."""
        target: Tensor = sample["target"]
        logits, extra = net_output
        if logits.dim() == 2:
            target = target[target != self.decoder.dictionary.pad()]
        if "columns" in extra:
            return torch.searchsorted(extra["columns"], target)
        return target


def _set_defaults(args: Namespace, embed: int, hidden: int, share: bool) -> None:
    defaults = {
        "encoder_embed_dim": embed,
        "decoder_embed_dim": embed,
        "encoder_hidden_size": hidden,
        "decoder_hidden_size": hidden,
        "dropout": 0.15,
        "share_decoder_input_output_embed": share,
    }
    for name, value in defaults.items():
        if getattr(args, name, None) is None:
            setattr(args, name, value)


@register_model_architecture("rare_lstm", "rare_lstm")
def rare_lstm(args: Namespace) -> None:
    """These are the paper's sizes (§4.2)."""
    _set_defaults(args, embed=500, hidden=1000, share=False)


@register_model_architecture("rare_lstm", "rare_lstm_small")
def rare_lstm_small(args: Namespace) -> None:
    """These sizes suit a small corpus and a CPU."""
    _set_defaults(args, embed=128, hidden=128, share=True)
