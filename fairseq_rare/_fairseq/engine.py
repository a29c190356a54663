"""Our own models as an engine: fairseq's search, with the shortlist, coverage and bonuses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from fairseq.token_generation_constraints import pack_constraints

from .._engines.engine import Engine, Hypothesis, Request
from .._rare.methods.swaps import Hints, TokenBonus
from .._rare.resources.corpus import Array, ragged_of
from .._rare.subwords import group
from .._rare.translating.request import HintedRequest
from .beams import FinishedHypothesis, fetch_beams
from .bonuses import Bonuses, ColumnBonus
from .coverage import Coverage
from .guides import END
from .padding import EOS, pad
from .patches import (
    Adjustment,
    adjusted,
    attention_shown,
    length_cap,
    narrowed,
    repeats_allowed,
)
from .shortlist import COMMON_IDS, Shortlister, Shortlists
from .subword_encoder import SubwordEncoder


@dataclass(frozen=True, kw_only=True)
class SearchHypothesis(Hypothesis):
    """A hypothesis in whole words, with the tokens and the attention that lie behind them."""

    tokens: list[str]
    """These are the tokens as the model wrote them."""
    token_spans: list[range]
    """This gives the tokens of each word of `text`."""
    token_scores: Array
    """These are the tokens' log probabilities, and that of the end of the sentence."""
    source_spans: list[range]
    """This gives the ids of each word that the model read."""
    attention: Array
    """Its shape is fairseq's, (padded source ids, tokens + 1). It is empty if there is none."""

    @property
    def token_attention(self) -> Array | None:
        """This is the attention with no padding, (tokens + 1, source ids + 1)."""
        if not self.attention.size:
            return None
        source_length = self.source_spans[-1].stop if self.source_spans else 0
        return self.attention[: source_length + 1].T

    @property
    def alignment(self) -> Array | None:
        """This is the attention by (output word, source word), without the sentences' ends.

        It is summed over the pieces of a source word, and averaged over those of an output word.
        """
        if self.token_attention is None:
            return None
        attention = self.token_attention[:-1, :-1]
        is_by_words = attention.shape == (len(self.token_spans), len(self.source_spans))
        if is_by_words or not attention.size:
            return attention
        attention = np.add.reduceat(attention, _starts(self.source_spans), axis=1)
        attention = np.add.reduceat(attention, _starts(self.token_spans), axis=0)
        pieces = np.array(list(map(len, self.token_spans)))
        return attention / pieces[:, None]


def _starts(spans: Sequence[range]) -> list[int]:
    return [span.start for span in spans]


@dataclass(frozen=True)
class _EncodedRequest:
    """A request in the model's ids."""

    words: list[str]
    ids: list[int]
    spans: list[range]
    """This gives the ids of each word."""
    hints: Hints
    prefix: list[int]
    """The output must start with these ids."""


@dataclass(frozen=True)
class SearchEngine(Engine):
    """This engine takes and gives whole words with spaces between them."""

    source_encoder: SubwordEncoder
    target_encoder: SubwordEncoder
    generator: Any
    models: Sequence[Any]
    layers: Sequence[int | None]
    """Each model's alignment is the attention of this decoder layer, or with None of the last."""
    max_tokens: int
    max_words: int
    batch_size: int
    shortlister: Shortlister | None
    batch_tokens: int | None = None

    def fits(self, source: str) -> bool:
        words = source.split()
        if len(words) > self.max_words:
            return False
        if not self.source_encoder.scheme:
            return len(words) <= self.max_tokens
        ids, _ = self.source_encoder.encode(words)
        return len(ids) <= self.max_tokens

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        sources = list(map(self._encode, requests))
        beams: list[list[Hypothesis]] = [[] for _ in sources]
        for indices in self._batches(sources):
            batch = [sources[index] for index in indices]
            for index, beam in zip(indices, self._search(batch), strict=True):
                beams[index] = beam
        return beams

    def _encode(self, request: Request) -> _EncodedRequest:
        words = request.text.split()
        ids, spans = self.source_encoder.encode(words)
        hints = request.hints if isinstance(request, HintedRequest) else Hints()
        return _EncodedRequest(words, ids, spans, hints, self._prefix_ids(hints.prefix))

    def _target_ids(self, words: Sequence[str]) -> list[int]:
        ids, _ = self.target_encoder.encode(words)
        return ids

    def _prefix_ids(self, words: Sequence[str]) -> list[int]:
        if words and words[-1] == END:
            return [*self._target_ids(words[:-1]), EOS]
        return self._target_ids(words)

    def _batches(self, sources: list[_EncodedRequest]) -> Iterator[list[int]]:
        """Yield the indices of each batch, with the longest source first.

        A batch has one length of prefix, since fairseq lifts its bans for all while any lasts.
        """
        by_prefix_length: dict[int, list[int]] = {}
        for index, source in enumerate(sources):
            by_prefix_length.setdefault(len(source.prefix), []).append(index)
        for _, indices in sorted(by_prefix_length.items()):
            indices.sort(key=lambda index: len(sources[index].ids), reverse=True)
            start = 0
            while start < len(indices):
                size = self.batch_size
                if self.batch_tokens:
                    longest = len(sources[indices[start]].ids) + 1
                    size = min(size, max(1, self.batch_tokens // longest))
                yield indices[start : start + size]
                start += size

    def _search(self, sources: list[_EncodedRequest]) -> list[list[Hypothesis]]:
        """Search for one batch. Its `sources` come longest first, as stock `lstm` needs them."""
        device = next(self.models[0].parameters()).device
        inputs: dict[str, Any] = {
            "src_tokens": pad(ragged_of(source.ids for source in sources), left=False).to(device),
            "src_lengths": torch.tensor([len(source.ids) + 1 for source in sources], device=device),
        }
        cap = length_cap(self.generator, inputs["src_tokens"].size(1))
        guides = self._guides(sources, cap, device)
        lists = None
        if self.shortlister and not guides:
            lists = self.shortlister([source.words for source in sources], device)
            inputs["shortlist"] = (lists.common, lists.own)
        bonuses = self._bonuses(sources, lists, device)
        coverage = self._coverage(sources, lists, device)
        adjustments: list[Adjustment] = list(filter(None, (bonuses, coverage)))

        with torch.no_grad(), attention_shown(self.models, self.layers), ExitStack() as patches:
            if lists:
                patches.enter_context(narrowed(self.generator, lists.width, COMMON_IDS))
            if sources[0].prefix and self.generator.repeat_ngram_blocker:
                patches.enter_context(repeats_allowed(self.generator, len(sources[0].prefix)))
            if adjustments:
                patches.enter_context(adjusted(self.generator.search, adjustments))
            generated = self.generator.generate(self.models, {"net_input": inputs}, **guides)

        beams = []
        for row, finished in enumerate(fetch_beams(generated)):
            beam: list[Hypothesis] = []
            for found in finished:
                ids = found.columns
                if lists:
                    ids = [lists.ids[row][column] for column in found.columns]
                received = bonuses.received(row, found.columns) if bonuses else [0.0]
                beam.append(self._hypothesis(sources[row], ids, found, received, cap))
            beams.append(sorted(beam, key=lambda hypothesis: -hypothesis.score))
        return beams

    def _guides(
        self, sources: list[_EncodedRequest], cap: int, device: torch.device
    ) -> dict[str, torch.Tensor]:
        """Return the generator's own arguments for --prefix-size and --constraints."""
        guides = {}
        if sources[0].prefix:
            prefixes = [source.prefix for source in sources]
            guides["prefix_tokens"] = torch.tensor(prefixes, device=device)
        if self.generator.search.supports_constraints:
            constraints = [self._constraints(source, cap) for source in sources]
            guides["constraints"] = pack_constraints(constraints).to(device)
        return guides

    def _constraints(self, source: _EncodedRequest, cap: int) -> list[torch.Tensor]:
        """Return none if they cannot all be met, since fairseq would then lose the whole batch."""
        phrases = list(map(self._target_ids, source.hints.constraints))
        if sum(map(len, phrases)) >= cap:
            return []
        blocker = self.generator.repeat_ngram_blocker
        if blocker and _repeat_an_ngram(phrases, blocker.no_repeat_ngram_size):
            return []
        return list(map(torch.tensor, phrases))

    def _bonuses(
        self, sources: list[_EncodedRequest], lists: Shortlists | None, device: torch.device
    ) -> Bonuses | None:
        once = []
        for row, source in enumerate(sources):
            once.append([self._in_columns(bonus, row, lists) for bonus in source.hints.once])
        always = self._in_columns(sources[0].hints.always or TokenBonus((), 0.0), 0, lists)
        if not always.ids and not any(once):
            return None
        return Bonuses(once, always, device)

    def _in_columns(self, bonus: TokenBonus, row: int, lists: Shortlists | None) -> ColumnBonus:
        """Give a word's bonus to its first piece."""
        first_pieces = [self._target_ids([word])[0] for word in bonus.words]
        ids = list(dict.fromkeys(first_pieces))
        if lists:
            ids = lists.columns(row, ids)
        return ColumnBonus(ids, bonus.bonus)

    def _coverage(
        self, sources: list[_EncodedRequest], lists: Shortlists | None, device: torch.device
    ) -> Coverage | None:
        def columns_of(row: int, symbols: Sequence[str]) -> list[int]:
            ids = self.target_encoder.dictionary.model_ids(symbols)
            if lists:
                return lists.columns(row, ids)
            return ids

        targets = [source.hints.coverage for source in sources]
        if not any(targets):
            return None
        return Coverage(targets, columns_of, device)

    def _hypothesis(
        self,
        source: _EncodedRequest,
        ids: list[int],
        found: FinishedHypothesis,
        bonuses: list[float],
        cap: int,
    ) -> SearchHypothesis:
        """Return a hypothesis in words, with the `bonuses` taken off its scores again."""
        symbols = self.target_encoder.dictionary.symbols
        tokens = [symbols[index] for index in ids[:-1]]
        words, spans = group(tokens, self.target_encoder.scheme)
        length = 1
        if self.generator.normalize_scores:
            length = len(ids) ** self.generator.len_penalty
        return SearchHypothesis(
            " ".join(words),
            found.score - sum(bonuses) / length,
            length,
            cut=len(tokens) >= cap,
            tokens=tokens,
            token_spans=spans,
            token_scores=found.token_scores - np.array(bonuses, np.float32),
            source_spans=source.spans,
            attention=found.attention,
        )


def _repeat_an_ngram(phrases: Sequence[list[int]], size: int) -> bool:
    seen = set()
    for phrase in phrases:
        for start in range(len(phrase) - size + 1):
            ngram = tuple(phrase[start : start + size])
            if ngram in seen:
                return True
            seen.add(ngram)
    return False
