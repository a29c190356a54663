"""The encoder of `rare_lstm`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.models import FairseqEncoder
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from ._layers import Dropout, tanh
from ._loops import read_both_ways
from ._products import linear, product_type


@dataclass(frozen=True)
class Encoded:
    """Held once for each sentence, however many hypotheses it has."""

    annotations: Tensor
    """(B, S, 2H), padded as the source is."""
    keys: Tensor
    mask: Tensor
    start: Tensor
    """(B, H): the decoder's first state."""
    owners: Tensor | None = None
    """The sentence of each of the decoder's rows, once a search has reordered them."""
    shortlist: tuple[Tensor, Tensor] | None = None
    """The target ids to search among: those of all sentences, and (B, K) those of each."""


def embedding(dictionary: Dictionary, size: int) -> nn.Embedding:
    table = nn.Embedding(len(dictionary), size, dictionary.pad())
    nn.init.normal_(table.weight, std=size**-0.5)
    return table


class Encoder(FairseqEncoder):
    def __init__(self, args: Namespace, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        hidden = args.encoder_hidden_size
        self.embed_tokens = embedding(dictionary, args.encoder_embed_dim)
        self.dropout = Dropout(args.dropout)
        self.lstm = nn.LSTM(args.encoder_embed_dim, hidden, batch_first=True, bidirectional=True)
        self.start = nn.Linear(2 * hidden, args.decoder_hidden_size)
        self.key = nn.Linear(2 * hidden, args.decoder_hidden_size)

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor | None = None,
        shortlist: tuple[Tensor, Tensor] | None = None,
        **_: Any,
    ) -> Encoded:
        real = src_tokens != self.dictionary.pad()
        lengths = real.sum(dim=1)
        # Each word's place in the flattened batch, packed as the LSTM wants the words.
        leading = torch.arange(real.size(1), device=real.device) < lengths[:, None]
        places = torch.zeros_like(src_tokens).masked_scatter(leading, real.flatten().nonzero())
        packed = pack_padded_sequence(places, lengths.cpu(), batch_first=True, enforce_sorted=False)
        words = self.embed_tokens(src_tokens.flatten()[packed.data])
        inputs = packed._replace(data=self.dropout(words * self.embed_tokens.embedding_dim**0.5))

        def spread(rows: Tensor) -> Tensor:
            padded = rows.new_zeros(real.numel(), rows.size(1)).index_copy_(0, packed.data, rows)
            return padded.view(*real.shape, -1)

        with product_type(self.key.weight) as dtype:
            if self.training and not words.is_cuda:  # on a GPU, cuDNN does better
                states = read_both_ways(self.lstm, inputs, dtype)
            else:
                states = self.lstm(inputs)[0].data
            sentences = torch.div(packed.data, real.size(1), rounding_mode="floor")
            sums = states.new_zeros(len(real), states.size(1)).index_add_(0, sentences, states)
            start = tanh(self.start(sums / lengths[:, None]))
            found = self.dropout(states)
            keys = linear(found, self.key.weight, self.key.bias, dtype)
        mask = torch.zeros_like(real, dtype=found.dtype).masked_fill(~real, -torch.inf)
        return Encoded(spread(found), spread(keys), mask[:, None], start, None, shortlist)

    def reorder_encoder_out(self, encoded: Encoded, new_order: Tensor) -> Encoded:
        """Copies nothing."""
        owners = new_order if encoded.owners is None else encoded.owners[new_order]
        return replace(encoded, owners=owners.clone())
