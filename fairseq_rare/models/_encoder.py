"""The encoder of `rare_lstm` (§2.1). `_layers.py` explains the letters in the shapes."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.models import FairseqEncoder
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from ._layers import Dropout, tanh
from ._loops import read_both_ways
from ._products import linear, product_type


@dataclass(frozen=True)
class Encoded:
    """The encoded source, which is held once for each sentence however many hypotheses it has."""

    annotations: Tensor
    """(B, S, 2H): h joins both directions' states at each word, and is padded as the source is."""
    keys: Tensor
    """(B, S, H): U h is the annotations' share of the attention's energy."""
    mask: Tensor
    """(B, 1, S): this is −∞ at the padding, and 0 elsewhere."""
    start: Tensor
    """(B, H): this is the decoder's first state."""
    owners: Tensor | None = None
    """(B·G): this is the sentence of each of the decoder's rows, once a search has ordered them."""
    shortlist: tuple[Tensor, Tensor] | None = None
    """These are the target ids to search among: those of all sentences, and (B, K) of each."""


def embedding(dictionary: Dictionary, size: int) -> nn.Embedding:
    """Return embeddings that start with a length of about 1."""
    table = nn.Embedding(len(dictionary), size, dictionary.pad())
    nn.init.normal_(table.weight, std=size**-0.5)
    return table


class Encoder(FairseqEncoder):
    """One LSTM reads the source in both directions. The padding may be on either side."""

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
        """Encode `src_tokens`, (B, S). In between, tensors have a row for each real word."""
        is_word = src_tokens != self.dictionary.pad()  # (B, S)
        lengths = is_word.sum(dim=1)
        packed = _packed_places(is_word, lengths)
        places = packed.data
        words = self.embed_tokens(src_tokens.flatten()[places])  # (words, E)
        inputs = packed._replace(data=self.dropout(words * self.embed_tokens.embedding_dim**0.5))

        def padded(rows: Tensor) -> Tensor:
            flat = rows.new_zeros(is_word.numel(), rows.size(1)).index_copy_(0, places, rows)
            return flat.view(*is_word.shape, -1)

        with product_type(self.key.weight) as dtype:
            if self.training and not words.is_cuda:  # On a GPU, cuDNN does better.
                states = read_both_ways(self.lstm, inputs, dtype)  # (words, 2H)
            else:
                states = self.lstm(inputs)[0].data
            # The decoder starts from the mean of each sentence's states.
            sentences = torch.div(places, is_word.size(1), rounding_mode="floor")
            sums = states.new_zeros(len(is_word), states.size(1)).index_add_(0, sentences, states)
            start = tanh(self.start(sums / lengths[:, None]))
            annotations = self.dropout(states)
            keys = linear(annotations, self.key.weight, self.key.bias, dtype)
        mask = torch.zeros_like(is_word, dtype=annotations.dtype).masked_fill(~is_word, -torch.inf)
        return Encoded(padded(annotations), padded(keys), mask[:, None], start, shortlist=shortlist)

    def reorder_encoder_out(self, encoded: Encoded, new_order: Tensor) -> Encoded:
        """Note which sentence each of the search's rows belongs to. No annotation is copied."""
        owners = new_order if encoded.owners is None else encoded.owners[new_order]
        return replace(encoded, owners=owners.clone())


def _packed_places(is_word: Tensor, lengths: Tensor) -> PackedSequence:
    """Return each word's place in the flattened batch, in the order in which an LSTM reads them."""
    left_aligned = torch.arange(is_word.size(1), device=is_word.device) < lengths[:, None]
    places = torch.zeros_like(is_word, dtype=torch.long)
    places = places.masked_scatter(left_aligned, is_word.flatten().nonzero())
    return pack_padded_sequence(places, lengths.cpu(), batch_first=True, enforce_sorted=False)
