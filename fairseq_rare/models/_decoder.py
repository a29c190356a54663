"""The decoder of `rare_lstm` (§2.1). `_layers.py` explains the letters in the shapes."""

from __future__ import annotations

import math
from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.models import FairseqIncrementalDecoder
from torch import Tensor, nn

from ._encoder import Encoded, embedding
from ._layers import AdditiveAttention, Dropout, LstmStep, attend, tanh
from ._loops import DecoderLoop
from ._products import linear, product_type

IncrementalState = dict[str, Any]


@dataclass(frozen=True)
class _Sentences:
    """What a search needs of each sentence that is still in it.

    The context is a weighted sum of the annotations, and only linear maps read it. So those are
    applied to the annotations, once, and not to the context of every hypothesis at every step.
    """

    numbers: Tensor
    """(B): this is each sentence's place in the batch."""
    keys: Tensor
    mask: Tensor
    to_gates: Tensor
    """(B, S, 4H): this is what each annotation would add to the gates as the whole context."""
    to_readout: Tensor
    """(B, S, E): this is the same for the output layer."""
    ids: Tensor | None = None
    """(B, columns): this is the shortlist. The search counts in its columns, not in ids."""
    own_weight: Tensor | None = None
    """(B, K, E): these are the output layer's rows for the K words of the sentence's own list."""
    own_bias: Tensor | None = None
    """(B, 1, K): these are their biases, with −∞ at the padding."""

    def select(self, numbers: Tensor) -> _Sentences:
        """Return only the sentences with these numbers, in that order."""
        if torch.equal(numbers, self.numbers):
            return self
        rows = (numbers[:, None] == self.numbers).byte().argmax(dim=1)
        selected = {}
        for name, tensor in vars(self).items():
            if tensor is not None:
                selected[name] = tensor.index_select(0, rows)
        return _Sentences(**selected)


@dataclass
class _SearchMemory:
    """What a search keeps from one step to the next."""

    sentences: _Sentences
    output_weight: Tensor
    """These are the output layer's rows for the words that every sentence may write."""
    output_bias: Tensor
    state: Tensor
    """(B·G, H): this is each hypothesis's last state."""
    cell: Tensor
    attention: Tensor
    """(B·G, S): these are each hypothesis's last weights, which stand for its last context."""


class Decoder(FairseqIncrementalDecoder):
    """The decoder reads the previous word before it attends, so it attends for the next word.

    With the words y, the states s and the contexts c, one step is:

        s(t) = LSTM([y(t−1); c(t−1)], s(t−1))
        c(t) = the annotations, weighted by attend(s(t))
        p(y(t)) = softmax(output_projection(tanh(readout([s(t); c(t); y(t−1)]))))

    `extract_features` computes all steps at once, for training. `_step` computes one, for a search.
    """

    takes_shortlist = True

    def __init__(self, args: Namespace, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        embed, hidden = args.decoder_embed_dim, args.decoder_hidden_size
        context = 2 * args.encoder_hidden_size
        # `from_state` and `readout` read the state, then the context. `readout` reads a word last.
        self._state_inputs = slice(0, hidden)
        self._context_inputs = slice(hidden, hidden + context)
        self._word_inputs = slice(hidden + context, None)
        self._sampled = getattr(args, "sampled_vocabulary", None)
        self.embed_tokens = embedding(dictionary, embed)
        self.dropout = Dropout(args.dropout)
        self.from_word = nn.Linear(embed, 4 * hidden)
        self.from_state = nn.Linear(hidden + context, 4 * hidden, bias=False)
        nn.init.ones_(self.from_word.bias[hidden : 2 * hidden])  # The forget gate starts open.
        self.attention = AdditiveAttention(hidden, hidden)
        self.readout = nn.Linear(hidden + context + embed, embed)
        self.output_projection = nn.Linear(embed, len(dictionary))
        if args.share_decoder_input_output_embed:
            self.output_projection.weight = self.embed_tokens.weight

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Encoded,
        incremental_state: IncrementalState | None = None,
        **_: Any,
    ) -> tuple[Tensor, dict[str, Any]]:
        """Return the logits, (rows, T, V), and under `attn` the attention, (rows, T, S).

        In training the logits are (words, V), for the real positions only. If the vocabulary is
        sampled, `columns` says which ids they are for.
        """
        if incremental_state is not None:
            return self._step(prev_output_tokens[:, -1], encoder_out, incremental_state)
        features, extra = self.extract_features(prev_output_tokens, encoder_out)
        weight, bias = self._output_parameters()
        if self.training and self._sampled and self._sampled < len(weight):
            extra["columns"], correction = _sample(prev_output_tokens, self._sampled, len(weight))
            weight = weight.index_select(0, extra["columns"])
            bias = bias.index_select(0, extra["columns"]) + correction.to(bias.dtype)
        with product_type(weight) as dtype:
            return linear(features, weight, bias, dtype), extra

    def extract_features(
        self, prev_output_tokens: Tensor, encoder_out: Encoded, **_: Any
    ) -> tuple[Tensor, dict[str, Any]]:
        """Return what the output layer reads, (rows, T, E), or in training (words, E)."""
        source = [encoder_out.start, encoder_out.annotations, encoder_out.keys, encoder_out.mask]
        if encoder_out.owners is not None:
            source = [tensor[encoder_out.owners] for tensor in source]
        words = self._embed(prev_output_tokens.T)  # (T, rows, E)
        with product_type(self.readout.weight) as dtype:
            states_and_contexts, attention = DecoderLoop.apply(
                linear(words, self.from_word.weight, self.from_word.bias, dtype),
                *source,
                self.from_state.weight,
                self.attention.query.weight,
                self.attention.energy,
                dtype,
            )
            features = torch.cat([states_and_contexts, words], dim=2)
            features = linear(features, self.readout.weight, self.readout.bias, dtype)
        features = features.transpose(0, 1)
        if self.training:
            real = (prev_output_tokens != self.dictionary.pad()).flatten().nonzero()[:, 0]
            features = features.flatten(0, 1).index_select(0, real)
        return self.dropout(tanh(features)), {"attn": [attention]}

    def output_layer(self, features: Tensor, **_: Any) -> Tensor:
        logits: Tensor = self.output_projection(features)
        return logits

    def _output_parameters(self) -> tuple[Tensor, Tensor]:
        return self.output_projection.weight, self.output_projection.bias

    def _embed(self, ids: Tensor) -> Tensor:
        words: Tensor = self.dropout(self.embed_tokens(ids) * self.embed_tokens.embedding_dim**0.5)
        return words

    def _step(
        self, last_words: Tensor, encoded: Encoded, incremental_state: IncrementalState
    ) -> tuple[Tensor, dict[str, Any]]:
        """Read each hypothesis's last word, (B·G), and return what `forward` does, with T = 1."""
        memory = self._memory(encoded, len(last_words), incremental_state)
        sentences = memory.sentences
        groups = (len(sentences.numbers), -1)  # This turns B·G rows into (B, G).
        if sentences.ids is not None:
            last_words = sentences.ids.gather(1, last_words.view(groups)).flatten()
        words = self._embed(last_words)  # (B·G, E)

        gates = self.from_word(words)  # (B·G, 4H)
        gates.addmm_(memory.state, self.from_state.weight[:, self._state_inputs].T)
        last_attention = memory.attention.unflatten(0, groups)
        gates.unflatten(0, groups).baddbmm_(last_attention, sentences.to_gates)
        step = LstmStep(gates, memory.cell)

        query = self.attention.query(step.state)
        attention, _ = attend(query, sentences.keys, self.attention.energy, sentences.mask)

        features = torch.baddbmm(self.readout.bias, attention, sentences.to_readout).flatten(0, 1)
        features.addmm_(step.state, self.readout.weight[:, self._state_inputs].T)
        features.addmm_(words, self.readout.weight[:, self._word_inputs].T)
        features = self.dropout(tanh(features))  # (B·G, E)

        logits = nn.functional.linear(features, memory.output_weight, memory.output_bias)
        if sentences.own_weight is not None and sentences.own_bias is not None:
            grouped = features.unflatten(0, groups)
            own_logits = torch.baddbmm(sentences.own_bias, grouped, sentences.own_weight.mT)
            logits = torch.cat([logits, own_logits.flatten(0, 1)], dim=1)

        memory.state, memory.cell, memory.attention = step.state, step.cell, attention.flatten(0, 1)
        return logits[:, None], {"attn": [memory.attention[:, None]]}

    def _memory(
        self, encoded: Encoded, rows: int, incremental_state: IncrementalState
    ) -> _SearchMemory:
        """Return the search's memory, without the sentences that have left the search."""
        owners = encoded.owners
        if owners is None:
            owners = torch.arange(rows, device=encoded.start.device)
        memory: _SearchMemory | None = self.get_incremental_state(incremental_state, "memory")
        if memory is None:
            memory = self._start(encoded, owners)
            self.set_incremental_state(incremental_state, "memory", memory)
        numbers, group_sizes = torch.unique_consecutive(owners, return_counts=True)
        if not (group_sizes == group_sizes[0]).all():
            numbers = owners  # The groups are uneven, so each row is made a group of its own.
        memory.sentences = memory.sentences.select(numbers)
        return memory

    def _start(self, encoded: Encoded, owners: Tensor) -> _SearchMemory:
        sentences = _Sentences(
            numbers=torch.arange(len(encoded.start), device=owners.device),
            keys=encoded.keys,
            mask=encoded.mask,
            to_gates=encoded.annotations @ self.from_state.weight[:, self._context_inputs].T,
            to_readout=encoded.annotations @ self.readout.weight[:, self._context_inputs].T,
        )
        weight, bias = self._output_parameters()
        if encoded.shortlist:
            common, own = encoded.shortlist
            sentences = replace(
                sentences,
                ids=torch.cat([common.expand(len(own), -1), own], dim=1),
                own_weight=nn.functional.embedding(own, weight),
                own_bias=bias[own].masked_fill(own == self.dictionary.pad(), -torch.inf)[:, None],
            )
            weight, bias = weight[common], bias[common]
        start = encoded.start[owners]
        no_attention = start.new_zeros(len(start), encoded.mask.size(2))
        return _SearchMemory(sentences, weight, bias, start, start, no_attention)

    def reorder_incremental_state(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        memory = self.get_incremental_state(incremental_state, "memory")
        if memory is not None:
            memory.state = memory.state.index_select(0, new_order)
            memory.cell = memory.cell.index_select(0, new_order)
            memory.attention = memory.attention.index_select(0, new_order)


def _sample(batch: Tensor, size: int, vocabulary: int) -> tuple[Tensor, Tensor]:
    """Return sorted ids for a sampled softmax (Jean et al. 2015), and what to add to their logits.

    The first `size` / 2 ids, which are the commonest words, and the batch's own are always there.
    Each of the others stands for the words that were not drawn, so the sum stays unbiased.
    """
    always = 2.0  # This priority is above any random one.
    priority = torch.rand(vocabulary, device=batch.device)
    priority[: size // 2] = always
    priority[batch.flatten()] = always
    certain = int((priority == always).sum())
    while size < certain + size // 8:  # At least an eighth of the sample is to be random.
        size += size // 4
    columns = priority.topk(min(size, vocabulary), sorted=False).indices.sort().values
    words_per_draw = max(vocabulary - certain, 1) / max(len(columns) - certain, 1)
    return columns, (priority[columns] < always) * math.log(words_per_draw)
