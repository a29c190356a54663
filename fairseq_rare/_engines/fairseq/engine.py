"""The one path of all translation: sentence → replacement → model → restoration."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch

from ..._formats.records import Record, replacement_record, restoration_record
from ..._methods.base import Method
from ..._methods.swaps import Output, Replacement, ReplaceStatus, Restoration, RestoreStatus
from ..._pipeline.words import with_terms
from ..._resources.corpus import Array, ragged_of
from ..._text.glossary import Glossary
from ..._text.subwords import group
from ..._training.datasets import pad
from .bonuses import Bonuses, TokenBonus, adjusted
from .coverage import Coverage
from .patches import attention_shown
from .shortlist import Shortlister, Shortlists
from .subword_encoder import SubwordEncoder

logger = logging.getLogger(__name__)

RETRIES = 2
"""How many other substitutes a term, number or URL gets before it is put in by force."""


@dataclass(frozen=True)
class Source:
    tokens: list[str]
    token_spans: list[range]
    """For each word of `replacement.source`, its tokens."""
    replacement: Replacement
    ids: list[int]
    """What the model reads."""
    id_spans: list[range]
    """For each of `replacement.words`, its ids."""


@dataclass(frozen=True)
class Hypothesis:
    source: Source
    tokens: list[str]
    """As the model wrote them."""
    token_spans: list[range]
    """For each of `output.words`, its tokens."""
    token_scores: Array
    """Log probabilities, with that of the end of the sentence."""
    token_attention: Array | None
    """(tokens + 1, source ids + 1)."""
    output: Output
    restoration: Restoration
    score: float

    @property
    def forced(self) -> list[int]:
        """The swaps that had to be put in by force."""
        outcomes = self.restoration.outcomes.items()
        return [position for position, o in outcomes if o.status is RestoreStatus.INSERTED]

    def record(self, number: int, method: str) -> Record:
        record = replacement_record(number, method, self.source.replacement)
        return restoration_record(
            record, self.output.words, self.restoration, self.output.attention
        )


@dataclass(frozen=True)
class Pipeline:
    method: Method
    encoder: SubwordEncoder
    target_encoder: SubwordEncoder
    generator: Any
    models: Sequence[Any]
    layers: Sequence[int | None]
    max_tokens: int
    restore: bool
    nbest: int
    shortlister: Shortlister | None

    def translate(
        self,
        sentences: Sequence[list[str]],
        glossary: Glossary | None = None,
        **guides: torch.Tensor | None,
    ) -> list[list[Hypothesis]]:
        """Each sentence's hypotheses, the best first. `guides` are the generator's, row by row."""
        found = self._search([self._source(s, glossary, set()) for s in sentences], guides)
        latest = dict(enumerate(found))
        avoid: list[set[str]] = [set() for _ in sentences]
        for retry in range(RETRIES):
            rows = [
                row
                for row, beam in latest.items()
                if found[row][0].forced and (retry == 0 or _failed(beam[0]))
            ]
            if not rows:
                break
            for row in rows:
                avoid[row] |= _failed(latest[row][0])
            sources = [self._source(sentences[row], glossary, avoid[row]) for row in rows]
            chosen = {name: None if g is None else g[rows] for name, g in guides.items()}
            latest = dict(zip(rows, self._search(sources, chosen, insist=True), strict=True))
            for row, beam in latest.items():
                if len(beam[0].forced) < len(found[row][0].forced):
                    found[row] = beam
        return found

    def _source(self, tokens: list[str], glossary: Glossary | None, avoid: set[str]) -> Source:
        words, spans = group(tokens, self.encoder.scheme)
        encoder = self.encoder
        if encoder.scheme:
            pieces = (" ".join(tokens[span.start : span.stop]) for span in spans)
            encoder = encoder.knowing(dict(zip(words, pieces, strict=True)))
        replacement = self.method.replace(
            *with_terms(words[: self.max_tokens + 1], glossary, self.method.resources), avoid
        )
        ids, id_spans = encoder.encode(replacement.words)
        if len(ids) > self.max_tokens:
            kept = sum(span.stop <= self.max_tokens for span in id_spans)
            logger.warning(
                "a line has %d tokens and the model takes %d, so its end is not translated; split "
                "it. It starts: %s",
                *(max(len(ids), len(tokens)), self.max_tokens, " ".join(words[:8])[:80]),
            )
            replacement = replace(
                replacement,
                words=replacement.words[:kept],
                spans=replacement.spans[:kept],
                swaps={p: swap for p, swap in replacement.swaps.items() if p < kept},
            )
            ids, id_spans = encoder.encode(replacement.words)
        return Source(tokens, spans, replacement, ids, id_spans)

    def _search(
        self, sources: list[Source], guides: dict[str, Any], insist: bool = False
    ) -> list[list[Hypothesis]]:
        order = sorted(range(len(sources)), key=lambda row: -len(sources[row].ids))
        sources = [sources[row] for row in order]
        ordered = {name: guide[order] for name, guide in guides.items() if guide is not None}
        device = next(self.models[0].parameters()).device
        inputs: dict[str, Any] = {
            "src_tokens": pad(ragged_of(source.ids for source in sources), left=False).to(device),
            "src_lengths": torch.tensor([len(source.ids) + 1 for source in sources], device=device),
        }
        with torch.no_grad(), attention_shown(self.models, self.layers), ExitStack() as stack:
            lists = None
            if self.shortlister and not ordered:
                lists = self.shortlister([source.replacement.words for source in sources], device)
                inputs["shortlist"] = (lists.common, lists.own)
                stack.enter_context(lists.applied_to(self.generator))
            nudges = self._nudges(sources, lists, device, insist)
            changes = [c for c in (nudges, self._coverage(sources, lists, device)) if c]
            if changes:
                stack.enter_context(adjusted(self.generator.search, changes))
            beams = self.generator.generate(self.models, {"net_input": inputs}, **ordered)

        def restore(row: int, found: dict[str, Any]) -> Hypothesis:
            columns = found["tokens"].tolist()
            ids = [lists.ids[row][column] for column in columns] if lists else columns
            bonuses = nudges.received(row, columns) if nudges else [0.0]
            return self._restore(sources[row], ids, found, bonuses)

        best = [self._best(beam, partial(restore, row)) for row, beam in enumerate(beams)]
        return [best[place] for place in np.argsort(order).tolist()]

    def _best(
        self, beam: list[dict[str, Any]], restore: Callable[[dict[str, Any]], Hypothesis]
    ) -> list[Hypothesis]:
        """Restoration can only lower a score, so most of the beam need not be restored."""
        best: list[Hypothesis] = []
        for found in beam:
            if len(best) == self.nbest and best[-1].score >= float(found["score"]):
                break
            best = sorted([*best, restore(found)], key=lambda h: -h.score)[: self.nbest]
        return best

    def _nudges(
        self, sources: list[Source], lists: Shortlists | None, device: torch.device, insist: bool
    ) -> Bonuses | None:
        if not self.restore:
            return None

        def wish(row: int, words: Sequence[str], bonus: float) -> TokenBonus:
            spelt = (self.target_encoder.encode([word])[0] for word in words)
            firsts = list(dict.fromkeys(ids[0] for ids in spelt))
            return TokenBonus(lists.columns(row, firsts) if lists else firsts, bonus)

        wishes = [
            [wish(row, w.words, w.bonus) for w in self.method.hints(source.replacement, True).once]
            if insist
            else []
            for row, source in enumerate(sources)
        ]
        always = self.method.hints(sources[0].replacement, False).always
        standing = (
            wish(0, always.words, always.bonus) if always else wish(0, (), 0.0)
        )  # these are in the same columns for all
        return Bonuses(wishes, standing, device) if standing.ids or any(wishes) else None

    def _coverage(
        self, sources: list[Source], lists: Shortlists | None, device: torch.device
    ) -> Coverage | None:
        targets = [self.method.hints(source.replacement, False).coverage for source in sources]
        if not (self.restore and any(targets)):
            return None

        def columns(row: int, symbols: Sequence[str]) -> list[int]:
            ids = self.target_encoder.dictionary.model_ids(symbols)
            return lists.columns(row, ids) if lists else ids

        return Coverage(targets, columns, device)

    def _restore(
        self, source: Source, ids: list[int], found: dict[str, Any], bonuses: list[float]
    ) -> Hypothesis:
        symbols = self.target_encoder.dictionary.symbols
        tokens = [symbols[index] for index in ids[:-1]]
        words, spans = group(tokens, self.encoder.scheme)
        attention = pooled = None
        if found["attention"].numel():
            attention = pooled = found["attention"][: len(source.ids) + 1].T.float().cpu().numpy()
            pooled = pooled[:-1, :-1]
            if self.encoder.scheme and words and pooled.size:
                pooled = np.add.reduceat(pooled, [span.start for span in source.id_spans], axis=1)
                pooled = np.add.reduceat(pooled, [span.start for span in spans], axis=0)
                pooled = pooled / np.array([len(span) for span in spans])[:, None]
        output = Output(words, pooled if words else None)
        restoration = self.method.restore(source.replacement, output, self.restore)
        length = (len(tokens) + 1) ** self.generator.len_penalty
        adjustment = restoration.score - sum(bonuses)
        score = float(found["score"]) + adjustment / (
            length if self.generator.normalize_scores else 1
        )
        scores = found["positional_scores"].float().cpu().numpy() - np.array(bonuses, np.float32)
        return Hypothesis(source, tokens, spans, scores, attention, output, restoration, score)


def _failed(hypothesis: Hypothesis) -> set[str]:
    """The substitutes for which another is worth a try."""
    swaps = (hypothesis.source.replacement.swaps[position] for position in hypothesis.forced)
    return {swap.substitute for swap in swaps if swap.status is ReplaceStatus.SUBSTITUTED}
