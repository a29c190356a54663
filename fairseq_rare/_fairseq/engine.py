"""Our own models as an engine: fairseq's search, with the shortlist, coverage and bonuses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from fairseq.token_generation_constraints import pack_constraints

from .._engines.engine import Engine, Hypothesis, Request
from .._rare.methods.swaps import Hints, TokenBonus
from .._rare.resources.corpus import Array, ragged_of
from .._rare.subwords import group
from .._rare.translating.request import HintedRequest
from .beams import Finished, fetch_beams
from .bonuses import Bonuses, ColumnBonus
from .coverage import Coverage
from .guides import END
from .padding import EOS, pad
from .patches import (
    adjusted,
    attention_shown,
    length_cap,
    narrowed,
    repeats_allowed,
)
from .shortlist import COMMON, Shortlister, Shortlists
from .subword_encoder import SubwordEncoder


@dataclass(frozen=True, kw_only=True)
class SearchHypothesis(Hypothesis):
    tokens: list[str]
    """As the model wrote them."""
    token_spans: list[range]
    """For each word of `text`, its tokens."""
    token_scores: Array
    """Log probabilities, with that of the end of the sentence."""
    source_spans: list[range]
    """For each word that the model read, its ids."""
    attention: Array
    """As fairseq gives it: (padded source ids, tokens + 1), or empty."""

    @property
    def token_attention(self) -> Array | None:
        """(tokens + 1, source ids + 1)."""
        if not self.attention.size:
            return None
        count = self.source_spans[-1].stop if self.source_spans else 0
        return self.attention[: count + 1].T

    @property
    def alignment(self) -> Array | None:
        if self.token_attention is None:
            return None
        pooled = self.token_attention[:-1, :-1]
        if pooled.size and pooled.shape != (len(self.token_spans), len(self.source_spans)):
            pooled = np.add.reduceat(pooled, [span.start for span in self.source_spans], axis=1)
            pooled = np.add.reduceat(pooled, [span.start for span in self.token_spans], axis=0)
            pooled = pooled / np.array([len(span) for span in self.token_spans])[:, None]
        return pooled


@dataclass(frozen=True)
class _Source:
    words: list[str]
    ids: list[int]
    spans: list[range]
    hints: Hints
    prefix: list[int]


@dataclass(frozen=True)
class SearchEngine(Engine):
    """Its sources and hypotheses are whole words with spaces between them."""

    source_encoder: SubwordEncoder
    target_encoder: SubwordEncoder
    generator: Any
    models: Sequence[Any]
    layers: Sequence[int | None]
    """For each model, the decoder layer whose attention is the alignment; None is the last."""
    max_tokens: int
    max_words: int
    batch_size: int
    shortlister: Shortlister | None
    batch_tokens: int | None = None

    def fits(self, source: str) -> bool:
        words = source.split()
        ids = self.source_encoder.encode(words)[0] if self.source_encoder.scheme else words
        return len(words) <= self.max_words and len(ids) <= self.max_tokens

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        encoded = [self._encode(request) for request in requests]
        found: dict[int, list[Hypothesis]] = {}
        for rows in self._batches(encoded):
            found.update(zip(rows, self._search([encoded[row] for row in rows]), strict=True))
        return [found[row] for row in range(len(encoded))]

    def _encode(self, request: Request) -> _Source:
        words = request.text.split()
        ids, spans = self.source_encoder.encode(words)
        hints = request.hints if isinstance(request, HintedRequest) else Hints()
        return _Source(words, ids, spans, hints, self._prefix(hints.prefix))

    def _prefix(self, words: Sequence[str]) -> list[int]:
        if words and words[-1] == END:
            return [*self.target_encoder.encode(words[:-1])[0], EOS]
        return self.target_encoder.encode(words)[0]

    def _batches(self, sources: list[_Source]) -> Iterator[list[int]]:
        """Each has one length of prefix: fairseq lifts its bans for all while any prefix lasts."""
        sizes = [(len(source.prefix), -len(source.ids)) for source in sources]
        order = sorted(range(len(sources)), key=sizes.__getitem__)
        for _, alike in groupby(order, key=lambda row: sizes[row][0]):
            rows, start = list(alike), 0
            while start < len(rows):
                size, longest = self.batch_size, len(sources[rows[start]].ids) + 1
                if self.batch_tokens:
                    size = min(size, max(1, self.batch_tokens // longest))
                yield rows[start : start + size]
                start += size

    def _search(self, sources: list[_Source]) -> list[list[Hypothesis]]:
        """`sources` come longest first, as stock `lstm` needs them."""
        device = next(self.models[0].parameters()).device
        inputs: dict[str, Any] = {
            "src_tokens": pad(ragged_of(source.ids for source in sources), left=False).to(device),
            "src_lengths": torch.tensor([len(source.ids) + 1 for source in sources], device=device),
        }
        cap = length_cap(self.generator, inputs["src_tokens"].size(1))
        guides = self._guides(sources, cap, device)
        with torch.no_grad(), attention_shown(self.models, self.layers), ExitStack() as stack:
            lists = None
            if self.shortlister and not guides:
                lists = self.shortlister([source.words for source in sources], device)
                inputs["shortlist"] = (lists.common, lists.own)
                stack.enter_context(narrowed(self.generator, lists.width, COMMON))
            if sources[0].prefix and self.generator.repeat_ngram_blocker:
                stack.enter_context(repeats_allowed(self.generator, len(sources[0].prefix)))
            bonuses = self._bonuses(sources, lists, device)
            changes = [c for c in (bonuses, self._coverage(sources, lists, device)) if c]
            if changes:
                stack.enter_context(adjusted(self.generator.search, changes))
            beams = self.generator.generate(self.models, {"net_input": inputs}, **guides)

        def hypothesis(row: int, found: Finished) -> Hypothesis:
            ids = [lists.ids[row][column] for column in found.columns] if lists else found.columns
            received = bonuses.received(row, found.columns) if bonuses else [0.0]
            return self._hypothesis(sources[row], ids, found, received, cap)

        return [
            sorted((hypothesis(row, found) for found in beam), key=lambda h: -h.score)
            for row, beam in enumerate(fetch_beams(beams))
        ]

    def _guides(
        self, sources: list[_Source], cap: int, device: torch.device
    ) -> dict[str, torch.Tensor]:
        """The generator's own arguments for --prefix-size and --constraints."""

        def constraints(source: _Source) -> list[torch.Tensor]:
            phrases = [self.target_encoder.encode(words)[0] for words in source.hints.constraints]
            blocker = self.generator.repeat_ngram_blocker
            size = blocker.no_repeat_ngram_size if blocker else cap
            ngrams = [tuple(p[k : k + size]) for p in phrases for k in range(len(p) - size + 1)]
            # fairseq loses the whole batch if the constraints of one sentence cannot be met.
            possible = sum(map(len, phrases)) < cap and len(set(ngrams)) == len(ngrams)
            return list(map(torch.tensor, phrases)) if possible else []

        guides = {}
        if sources[0].prefix:
            guides["prefix_tokens"] = torch.tensor([s.prefix for s in sources], device=device)
        if self.generator.search.supports_constraints:
            guides["constraints"] = pack_constraints(list(map(constraints, sources))).to(device)
        return guides

    def _bonuses(
        self, sources: list[_Source], lists: Shortlists | None, device: torch.device
    ) -> Bonuses | None:
        def in_columns(row: int, bonus: TokenBonus) -> ColumnBonus:
            encoded = (self.target_encoder.encode([word])[0] for word in bonus.words)
            firsts = list(dict.fromkeys(ids[0] for ids in encoded))
            return ColumnBonus(lists.columns(row, firsts) if lists else firsts, bonus.bonus)

        once = [[in_columns(row, b) for b in s.hints.once] for row, s in enumerate(sources)]
        always = in_columns(0, sources[0].hints.always or TokenBonus((), 0.0))
        return Bonuses(once, always, device) if always.ids or any(once) else None

    def _coverage(
        self, sources: list[_Source], lists: Shortlists | None, device: torch.device
    ) -> Coverage | None:
        def columns(row: int, symbols: Sequence[str]) -> list[int]:
            ids = self.target_encoder.dictionary.model_ids(symbols)
            return lists.columns(row, ids) if lists else ids

        targets = [source.hints.coverage for source in sources]
        return Coverage(targets, columns, device) if any(targets) else None

    def _hypothesis(
        self, source: _Source, ids: list[int], found: Finished, bonuses: list[float], cap: int
    ) -> SearchHypothesis:
        """With the bonuses taken off its scores again."""
        symbols = self.target_encoder.dictionary.symbols
        tokens = [symbols[index] for index in ids[:-1]]
        words, spans = group(tokens, self.target_encoder.scheme)
        length = len(ids) ** self.generator.len_penalty if self.generator.normalize_scores else 1
        scores = found.token_scores - np.array(bonuses, np.float32)
        return SearchHypothesis(
            " ".join(words),
            found.score - sum(bonuses) / length,
            length,
            cut=len(tokens) >= cap,
            tokens=tokens,
            token_spans=spans,
            token_scores=scores,
            source_spans=source.spans,
            attention=found.attention,
        )
