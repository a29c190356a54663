"""The decoder of `rare_lstm`."""

from __future__ import annotations

import math
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.models import FairseqIncrementalDecoder
from torch import Tensor, nn

from ._encoder import Encoded, embedding
from ._layers import AdditiveAttention, Cell, Dropout, attend, tanh
from ._loops import DecoderLoop
from ._products import linear, product_type

State = dict[str, Any]


@dataclass(frozen=True)
class _Sentences:
    """What a search needs of each sentence that is still in it.

    The context is a weighted sum of the annotations, and only linear maps read it. So those are
    applied to the annotations, once, and not to the context of every hypothesis at every step.
    """

    numbers: Tensor
    keys: Tensor
    mask: Tensor
    to_gates: Tensor
    to_readout: Tensor
    ids: Tensor | None = None
    """The shortlist. The search counts in its columns, not in the dictionary's ids."""
    own_weight: Tensor | None = None
    own_bias: Tensor | None = None

    def select(self, numbers: Tensor) -> _Sentences:
        if torch.equal(numbers, self.numbers):
            return self
        rows = (numbers[:, None] == self.numbers).byte().argmax(dim=1)
        parts = {name: part for name, part in vars(self).items() if part is not None}
        return _Sentences(**{name: part.index_select(0, rows) for name, part in parts.items()})


class Decoder(FairseqIncrementalDecoder):
    """It reads the previous word before it attends, which puts the attention on the next word.

    s(t) = LSTM([y(t−1); c(t−1)], s(t−1));  c(t) = attend(s(t));  p(y(t)) = g(s(t), c(t), y(t−1))
    """

    takes_shortlist = True

    def __init__(self, args: Namespace, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        embed, hidden = args.decoder_embed_dim, args.decoder_hidden_size
        context = 2 * args.encoder_hidden_size
        self._sizes = [hidden, context, embed]
        self._sampled = getattr(args, "sampled_vocabulary", None)
        self.embed_tokens = embedding(dictionary, embed)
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
    ) -> tuple[Tensor, dict[str, Any]]:
        """Logits (rows, T, V) and attention (rows, T, S).

        In training the logits are (words, V), for the real positions only. If the vocabulary is
        sampled, `columns` says which ids they are for.
        """
        if incremental_state is not None:
            return self._step(prev_output_tokens[:, -1], encoder_out, incremental_state)
        features, extra = self.extract_features(prev_output_tokens, encoder_out)
        weight, bias = self._output
        if self.training and self._sampled and self._sampled < len(weight):
            extra["columns"], correction = _sample(prev_output_tokens, self._sampled, len(weight))
            weight = weight.index_select(0, extra["columns"])
            bias = bias.index_select(0, extra["columns"]) + correction.to(bias.dtype)
        with product_type(weight) as dtype:
            return linear(features, weight, bias, dtype), extra

    def extract_features(
        self, prev_output_tokens: Tensor, encoder_out: Encoded, **_: Any
    ) -> tuple[Tensor, dict[str, Any]]:
        source = [encoder_out.start, encoder_out.annotations, encoder_out.keys, encoder_out.mask]
        if encoder_out.owners is not None:
            source = [part[encoder_out.owners] for part in source]
        words = self._embed(prev_output_tokens.T)
        with product_type(self.readout.weight) as dtype:
            carried, attention = DecoderLoop.apply(
                linear(words, self.from_word.weight, self.from_word.bias, dtype),
                *source,
                *(self.from_state.weight, self.attention.query.weight, self.attention.energy),
                dtype,
            )
            features = torch.cat([carried, words], dim=2)
            features = linear(features, self.readout.weight, self.readout.bias, dtype)
        features = features.transpose(0, 1)
        if self.training:
            real = (prev_output_tokens != self.dictionary.pad()).flatten().nonzero()[:, 0]
            features = features.flatten(0, 1).index_select(0, real)
        return self.dropout(tanh(features)), {"attn": [attention]}

    def output_layer(self, features: Tensor, **_: Any) -> Tensor:
        logits: Tensor = self.output_projection(features)
        return logits

    @property
    def _output(self) -> tuple[Tensor, Tensor]:
        return self.output_projection.weight, self.output_projection.bias

    def _embed(self, ids: Tensor) -> Tensor:
        words: Tensor = self.dropout(self.embed_tokens(ids) * self.embed_tokens.embedding_dim**0.5)
        return words

    def _step(self, last: Tensor, encoded: Encoded, state: State) -> tuple[Tensor, dict[str, Any]]:
        owners = encoded.owners
        if owners is None:
            owners = torch.arange(len(last), device=last.device)
        memory = self.get_incremental_state(state, "memory") or self._start(encoded, owners)
        numbers, counts = torch.unique_consecutive(owners, return_counts=True)
        sentences = memory["sentences"].select(numbers if (counts == counts[0]).all() else owners)
        groups = (len(sentences.numbers), -1)
        if sentences.ids is not None:
            last = sentences.ids.gather(1, last.view(groups)).flatten()
        words, (hidden, context, _) = self._embed(last), self._sizes
        before, cell, weights = memory["rows"]

        gates = self.from_word(words).addmm_(before, self.from_state.weight[:, :hidden].T)
        gates.unflatten(0, groups).baddbmm_(weights.unflatten(0, groups), sentences.to_gates)
        step = Cell(gates, cell)
        query, energy = self.attention.query(step.state), self.attention.energy
        weights = attend(query, sentences.keys, energy, sentences.mask)[0]
        features = torch.baddbmm(self.readout.bias, weights, sentences.to_readout).flatten(0, 1)
        features.addmm_(step.state, self.readout.weight[:, :hidden].T)
        features.addmm_(words, self.readout.weight[:, hidden + context :].T)
        features = self.dropout(tanh(features))
        logits = nn.functional.linear(features, *memory["output"])
        if sentences.own_weight is not None and sentences.own_bias is not None:
            grouped = features.unflatten(0, groups)
            own = torch.baddbmm(sentences.own_bias, grouped, sentences.own_weight.mT)
            logits = torch.cat([logits, own.flatten(0, 1)], dim=1)

        weights = weights.flatten(0, 1)
        memory.update(sentences=sentences, rows=[step.state, step.cell, weights])
        self.set_incremental_state(state, "memory", memory)
        return logits[:, None], {"attn": [weights[:, None]]}

    def _start(self, encoded: Encoded, owners: Tensor) -> State:
        hidden, context, _ = self._sizes
        start, count = encoded.start[owners], len(encoded.start)
        weight, bias = self._output
        shortlist: tuple[Tensor, ...] = ()
        if encoded.shortlist:
            common, own = encoded.shortlist
            own_bias = bias[own].masked_fill(own == self.dictionary.pad(), -torch.inf)
            ids = torch.cat([common.expand(count, -1), own], dim=1)
            shortlist = (ids, nn.functional.embedding(own, weight), own_bias[:, None])
            weight, bias = weight[common], bias[common]
        sentences = _Sentences(
            torch.arange(count, device=owners.device),
            encoded.keys,
            encoded.mask,
            encoded.annotations @ self.from_state.weight[:, hidden:].T,
            encoded.annotations @ self.readout.weight[:, hidden : hidden + context].T,
            *shortlist,
        )
        rows = [start, start, start.new_zeros(len(start), encoded.mask.size(2))]
        return {"sentences": sentences, "rows": rows, "output": (weight, bias)}

    def reorder_incremental_state(self, incremental_state: State, new_order: Tensor) -> None:
        memory = self.get_incremental_state(incremental_state, "memory")
        if memory:
            memory["rows"] = [part.index_select(0, new_order) for part in memory["rows"]]


def _sample(batch: Tensor, size: int, vocabulary: int) -> tuple[Tensor, Tensor]:
    """Sorted ids for a sampled softmax (Jean et al. 2015), and what to add to their logits.

    The first `size` / 2 ids, which are the commonest words, and the batch's own are always there.
    Each of the others stands for the words that were not drawn, so the sum stays unbiased.
    """
    priority = torch.rand(vocabulary, device=batch.device)
    priority[: size // 2] = 2.0
    priority[batch.flatten()] = 2.0
    certain = int((priority == 2.0).sum())
    while size < certain + size // 8:
        size += size // 4
    columns = priority.topk(min(size, vocabulary), sorted=False).indices.sort().values
    share = max(vocabulary - certain, 1) / max(len(columns) - certain, 1)
    return columns, (priority[columns] < 2.0) * math.log(share)
