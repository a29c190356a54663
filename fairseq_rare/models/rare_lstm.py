"""`rare_lstm`: the paper's network (§2.1), with a bidirectional encoder and additive attention."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, replace
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.models import (
    FairseqEncoder,
    FairseqEncoderDecoderModel,
    FairseqIncrementalDecoder,
    register_model,
    register_model_architecture,
)
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ._layers import AdditiveAttention, Dropout, Recurrence, lstm_cell, tanh

State = dict[str, Any]


@dataclass(frozen=True)
class Encoded:
    """Held once for each sentence, however many hypotheses it has."""

    annotations: Tensor
    """(B, S, 2H), padded as the source is."""
    keys: Tensor
    mask: Tensor
    start: Tensor
    """(B, H): the decoder's first state."""
    group: int = 1
    """Row r of the decoder belongs to sentence r // group."""


def _embedding(dictionary: Dictionary, size: int) -> nn.Embedding:
    embedding = nn.Embedding(len(dictionary), size, dictionary.pad())
    nn.init.normal_(embedding.weight, std=size**-0.5)
    return embedding


class Encoder(FairseqEncoder):
    def __init__(self, args: Namespace, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        hidden = args.encoder_hidden_size
        self.embed_tokens = _embedding(dictionary, args.encoder_embed_dim)
        self.dropout = Dropout(args.dropout)
        self.lstm = nn.LSTM(args.encoder_embed_dim, hidden, batch_first=True, bidirectional=True)
        self.start = nn.Linear(2 * hidden, args.decoder_hidden_size)
        self.key = nn.Linear(2 * hidden, args.decoder_hidden_size)

    def forward(self, src_tokens: Tensor, src_lengths: Tensor | None = None, **_: Any) -> Encoded:
        real = src_tokens != self.dictionary.pad()
        lengths = real.sum(dim=1)
        leading = torch.arange(real.size(1), device=real.device) < lengths[:, None]
        tokens = src_tokens.masked_scatter(leading, src_tokens[real])  # padded on the right
        packed = pack_padded_sequence(tokens, lengths.cpu(), batch_first=True, enforce_sorted=False)
        words = self.embed_tokens(packed.data) * self.embed_tokens.embedding_dim**0.5
        states = self.lstm(packed._replace(data=self.dropout(words)))[0]
        padded = pad_packed_sequence(states, batch_first=True, total_length=real.size(1))[0]
        start = tanh(self.start(padded.sum(dim=1) / lengths[:, None]))
        found = self.dropout(padded[leading])

        def spread(rows: Tensor) -> Tensor:
            return rows.new_zeros(*real.shape, rows.size(1)).index_put((real,), rows)

        mask = torch.zeros_like(real, dtype=found.dtype).masked_fill(~real, -torch.inf)
        return Encoded(spread(found), spread(self.key(found)), mask[:, None], start)

    def reorder_encoder_out(self, encoded: Encoded, new_order: Tensor) -> Encoded:
        """Copies only when sentences leave the batch, not when hypotheses change places."""
        owners = torch.div(new_order, encoded.group, rounding_mode="floor")
        sentences, counts = torch.unique_consecutive(owners, return_counts=True)
        group = int(counts[0])
        if not bool((counts == group).all()):
            sentences, group = owners, 1
        if sentences.tolist() == list(range(len(encoded.keys))):
            return replace(encoded, group=group)
        parts = (encoded.annotations, encoded.keys, encoded.mask, encoded.start)
        annotations, keys, mask, start = (part.index_select(0, sentences) for part in parts)
        return Encoded(annotations, keys, mask, start, group)


class Decoder(FairseqIncrementalDecoder):
    """It reads the previous word before it attends, which puts the attention on the next word.

    s(t) = LSTM([y(t−1); c(t−1)], s(t−1));  c(t) = attend(s(t));  p(y(t)) = g(s(t), c(t), y(t−1))
    """

    def __init__(self, args: Namespace, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        embed, hidden = args.decoder_embed_dim, args.decoder_hidden_size
        context = 2 * args.encoder_hidden_size
        self.embed_tokens = _embedding(dictionary, embed)
        self.dropout = Dropout(args.dropout)
        self.from_word = nn.Linear(embed, 4 * hidden)
        self.from_state = nn.Linear(hidden + context, 4 * hidden, bias=False)
        nn.init.ones_(self.from_word.bias[hidden : 2 * hidden])  # start by keeping the cell
        self.attention = AdditiveAttention(hidden, hidden)
        self.readout = nn.Linear(hidden + context + embed, embed)
        self.output_projection = nn.Linear(embed, len(dictionary))
        if args.share_decoder_input_output_embed:
            self.output_projection.weight = self.embed_tokens.weight

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Encoded,
        incremental_state: State | None = None,
        **_: Any,
    ) -> tuple[Tensor, dict[str, list[Tensor]]]:
        """Logits (rows, T, V) and attention (rows, T, S).

        In training the logits are (words, V), for the real positions only.
        """
        features, extra = self.extract_features(prev_output_tokens, encoder_out, incremental_state)
        return self.output_layer(features), extra

    def extract_features(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Encoded,
        incremental_state: State | None = None,
        **_: Any,
    ) -> tuple[Tensor, dict[str, list[Tensor]]]:
        tokens = prev_output_tokens if incremental_state is None else prev_output_tokens[:, -1:]
        words = self.dropout(self.embed_tokens(tokens.T) * self.embed_tokens.embedding_dim**0.5)
        memory = self.get_incremental_state(incremental_state, "memory") or _start(encoder_out)
        carried, cell = memory["carried"], memory["cell"]  # carried is [s; c]
        gates = Recurrence(self.from_word(words), self.from_state.weight)
        query = Recurrence(
            cell.new_zeros(1).expand(len(words), *cell.shape), self.attention.query.weight
        )
        steps, weights = [], []
        for _step in range(len(words)):
            state, cell = lstm_cell(gates(carried), cell)
            context, attention = self.attention(
                query(state), encoder_out.keys, encoder_out.annotations, encoder_out.mask
            )
            carried = torch.cat([state, context], dim=1)
            steps.append(carried)
            weights.append(attention)
        self.set_incremental_state(incremental_state, "memory", {"carried": carried, "cell": cell})
        features = torch.cat([torch.stack(steps), words], dim=2).transpose(0, 1)
        if self.training:
            features = features[tokens != self.dictionary.pad()]
        features = self.dropout(tanh(self.readout(features)))
        return features, {"attn": [torch.stack(weights, dim=1)]}

    def output_layer(self, features: Tensor, **_: Any) -> Tensor:
        logits: Tensor = self.output_projection(features)
        return logits

    def reorder_incremental_state(self, incremental_state: State, new_order: Tensor) -> None:
        memory = self.get_incremental_state(incremental_state, "memory")
        if memory:
            reordered = {name: value.index_select(0, new_order) for name, value in memory.items()}
            self.set_incremental_state(incremental_state, "memory", reordered)


def _start(encoded: Encoded) -> dict[str, Tensor]:
    state = encoded.start.repeat_interleave(encoded.group, dim=0)
    context = state.new_zeros(len(state), encoded.annotations.size(2))
    return {"carried": torch.cat([state, context], dim=1), "cell": state}


@register_model("rare_lstm")
class RareLstmModel(FairseqEncoderDecoderModel):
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

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> RareLstmModel:
        return cls(Encoder(args, task.source_dictionary), Decoder(args, task.target_dictionary))

    def get_targets(self, sample: dict[str, Any], net_output: tuple[Tensor, Any]) -> Tensor:
        target: Tensor = sample["target"]
        packed = net_output[0].dim() == 2
        return target[target != self.decoder.dictionary.pad()] if packed else target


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
    _set_defaults(args, embed=500, hidden=1000, share=False)


@register_model_architecture("rare_lstm", "rare_lstm_small")
def rare_lstm_small(args: Namespace) -> None:
    _set_defaults(args, embed=128, hidden=128, share=True)
