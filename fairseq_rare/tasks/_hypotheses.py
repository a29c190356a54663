"""A restored hypothesis in fairseq's form, with its scores and alignment kept in step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from .._engines.fairseq.dictionary import OpenDictionary
from .._engines.fairseq.engine import Hypothesis, Source
from .._resources.corpus import Array
from .._text.kinds import UNK
from .._text.subwords import as_token


@dataclass(frozen=True)
class Token:
    text: str
    origin: range
    """The tokens of the model's that it stands for."""
    score: float


def restored_tokens(hypothesis: Hypothesis, scheme: str | None) -> list[Token]:
    """A phrase's first word gets the score of what it replaced, and the others 0."""
    tokens = []
    scores = hypothesis.token_scores.tolist()
    spans = [*hypothesis.token_spans, range(len(hypothesis.tokens), len(hypothesis.tokens) + 1)]
    words = hypothesis.output.words
    for j, (slot, span) in enumerate(zip(hypothesis.restoration.slots, spans, strict=True)):
        if slot and slot == words[j : j + 1]:
            tokens += [Token(hypothesis.tokens[k], range(k, k + 1), scores[k]) for k in span]
        else:
            score = sum(scores[k] for k in span) if j < len(words) else 0.0
            tokens += [
                Token(as_token(w, scheme), span, 0.0 if k else score) for k, w in enumerate(slot)
            ]
    return tokens


def as_fairseq(
    hypothesis: Hypothesis, target: OpenDictionary, scheme: str | None, alignment: str | None
) -> dict[str, Any]:
    """`alignment` is the value of --print-alignment."""
    restored = restored_tokens(hypothesis, scheme)
    tokens, scores = [t.text for t in restored], [t.score for t in restored]
    # The end of the sentence takes the scores of removed words, so that the sum holds.
    scores.append(float(hypothesis.token_scores.sum()) - sum(scores))
    ids = [
        target.unk() if token == UNK else index
        for token, index in zip(tokens, target.open_ids(tokens), strict=True)
    ]
    result = {
        "tokens": target.sentence(ids),
        "score": torch.tensor(hypothesis.score),
        "positional_scores": torch.tensor(scores),
        "attention": torch.empty(0),
        "alignment": [],
    }
    if alignment and hypothesis.token_attention is not None:
        rows = [hypothesis.token_attention[t.origin].mean(axis=0) for t in restored]
        rows.append(hypothesis.token_attention[-1])
        attention = np.array(rows) @ _to_source_tokens(hypothesis.source)
        result["attention"] = torch.from_numpy(attention.T)
        if alignment == "soft":
            result["alignment"] = [[f"{p:.6f}" for p in row] for row in attention.tolist()]
        elif tokens:
            sources = attention[:-1, :-1].argmax(axis=1).tolist()
            result["alignment"] = [(i, j) for j, i in enumerate(sources)]
    return result


def _to_source_tokens(source: Source) -> Array:
    """(ids + 1, tokens + 1): which of the input's tokens each of the model's ids stands for."""
    shares = np.zeros((len(source.ids) + 1, len(source.tokens) + 1), dtype=np.float32)
    shares[-1, -1] = 1.0
    for ids, words in zip(source.id_spans, source.replacement.spans, strict=True):
        start, stop = source.token_spans[words.start].start, source.token_spans[words.stop - 1].stop
        same = len(ids) == stop - start
        shares[ids.start : ids.stop, start:stop] = np.eye(len(ids)) if same else 1 / (stop - start)
    return shares
