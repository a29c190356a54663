"""The one path of all translation: sentence → replacement → model → restoration."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch

from .._method.base import Method
from .._method.corpus import Array
from .._method.glossary import Glossary
from .._method.records import Fate, Output, Replacement, Restoration, Verdict
from .._method.subwords import group
from .._storage.record_files import Record, replacement_record, restoration_record
from ._attention import to_device
from ._datasets import pad
from ._nudging import Nudges, Wish
from ._spelling import Speller
from ._workarounds import attention_shown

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
        return [position for position, o in outcomes if o.verdict is Verdict.INSERTED]

    def record(self, number: int, method: str) -> Record:
        record = replacement_record(number, method, self.source.replacement)
        return restoration_record(
            record, self.output.words, self.restoration, self.output.attention
        )


@dataclass(frozen=True)
class Pipeline:
    method: Method
    speller: Speller
    target_speller: Speller
    generator: Any
    models: Sequence[Any]
    layers: Sequence[int | None]
    max_tokens: int
    restore: bool
    nbest: int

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
        words, spans = group(tokens, self.speller.scheme)
        speller = self.speller
        if speller.scheme:
            pieces = (" ".join(tokens[span.start : span.stop]) for span in spans)
            speller = speller.knowing(dict(zip(words, pieces, strict=True)))
        replacement = self.method.replace(words[: self.max_tokens + 1], glossary, avoid)
        ids, id_spans = speller.spell(replacement.words)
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
            ids, id_spans = speller.spell(replacement.words)
        return Source(tokens, spans, replacement, ids, id_spans)

    def _search(
        self, sources: list[Source], guides: dict[str, Any], insist: bool = False
    ) -> list[list[Hypothesis]]:
        order = sorted(range(len(sources)), key=lambda row: -len(sources[row].ids))
        inputs = {
            "src_tokens": pad([sources[row].ids for row in order], left=False),
            "src_lengths": torch.tensor([len(sources[row].ids) + 1 for row in order]),
        }
        batch = to_device({"net_input": inputs}, self.models[0])
        ordered = {name: guide[order] for name, guide in guides.items() if guide is not None}
        nudges = self._nudges(
            [sources[row] for row in order], batch["net_input"]["src_tokens"], insist
        )
        nudging = nudges.applied_to(self.generator.search) if nudges else nullcontext()
        with torch.no_grad(), attention_shown(self.models, self.layers), nudging:
            beams = self.generator.generate(self.models, batch, **ordered)
        restored = {
            row: self._best(sources[row], beam, partial(nudges.received, k) if nudges else None)
            for k, (row, beam) in enumerate(zip(order, beams, strict=True))
        }
        return [restored[row] for row in range(len(sources))]

    def _best(
        self,
        source: Source,
        beam: list[dict[str, Any]],
        received: Callable[[list[int]], list[float]] | None,
    ) -> list[Hypothesis]:
        """Restoration can only lower a score, so most of the beam need not be restored."""
        best: list[Hypothesis] = []
        for found in beam:
            if len(best) == self.nbest and best[-1].score >= float(found["score"]):
                break
            ids = found["tokens"].tolist()
            best.append(self._restore(source, ids, found, received(ids) if received else [0.0]))
            best = sorted(best, key=lambda hypothesis: -hypothesis.score)[: self.nbest]
        return best

    def _nudges(self, sources: list[Source], beside: torch.Tensor, insist: bool) -> Nudges | None:
        if not self.restore:
            return None

        def wish(words: Sequence[str], bonus: float) -> Wish:
            spelt = (self.target_speller.spell([word])[0] for word in words)
            return Wish(list(dict.fromkeys(ids[0] for ids in spelt)), bonus)

        wishes = [[wish(*w) for w in self.method.wishes(s.replacement) if insist] for s in sources]
        standing = wish(*self.method.standing_wish)
        return Nudges(wishes, standing, beside.device) if standing.ids or any(wishes) else None

    def _restore(
        self, source: Source, ids: list[int], found: dict[str, Any], bonuses: list[float]
    ) -> Hypothesis:
        symbols = self.target_speller.dictionary.symbols
        tokens = [symbols[index] for index in ids[:-1]]
        words, spans = group(tokens, self.speller.scheme)
        attention = pooled = None
        if found["attention"].numel():
            attention = pooled = found["attention"][: len(source.ids) + 1].T.float().cpu().numpy()
            pooled = pooled[:-1, :-1]
            if self.speller.scheme and pooled.size:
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
    return {swap.substitute for swap in swaps if swap.fate is Fate.SUBSTITUTED}
