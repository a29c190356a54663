"""A restored hypothesis in fairseq's form, with its scores and alignment kept in step."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from .._method.corpus import Array
from .._method.kinds import UNK
from .._method.subwords import as_token
from ._dictionary import OpenDictionary
from ._pipeline import Hypothesis, Source


def as_fairseq(
    hypothesis: Hypothesis, target: OpenDictionary, scheme: str | None, alignment: str | None
) -> dict[str, Any]:
    """`alignment` is the value of --print-alignment.

    A phrase's first word gets the score of what it replaced and the others 0, so the sum holds.
    """
    tokens: list[str] = []
    origins: list[range] = []
    scores: list[float] = []
    carried = 0.0
    end = range(len(hypothesis.tokens), len(hypothesis.tokens) + 1)
    old_scores = hypothesis.token_scores.tolist()
    for j, slot in enumerate(hypothesis.restoration.slots):
        span = hypothesis.token_spans[j] if j < len(hypothesis.token_spans) else None
        if span is not None and slot == [hypothesis.output.words[j]]:
            new = [(hypothesis.tokens[k], range(k, k + 1), old_scores[k]) for k in span]
        else:
            carried += sum(old_scores[k] for k in span or ())
            new = [(as_token(word, scheme), span or end, 0.0) for word in slot]
        for token, origin, score in new:
            tokens.append(token)
            origins.append(origin)
            scores.append(score + carried)
            carried = 0.0
    ids = [
        target.unk() if token == UNK else index
        for token, index in zip(tokens, target.open_ids(tokens), strict=True)
    ]
    result = {
        "tokens": target.sentence(ids),
        "score": torch.tensor(hypothesis.score),
        "positional_scores": torch.tensor([*scores, old_scores[-1] + carried]),
        "attention": torch.empty(0),
        "alignment": [],
    }
    if alignment and hypothesis.token_attention is not None:
        rows = [hypothesis.token_attention[o.start : o.stop].mean(axis=0) for o in [*origins, end]]
        attention = np.array(rows) @ _to_source_tokens(hypothesis.source)
        result["attention"] = torch.from_numpy(attention.T)
        if alignment == "soft":
            result["alignment"] = [[f"{p:.6f}" for p in row] for row in attention.tolist()]
        elif tokens:
            sources = attention[:-1, :-1].argmax(axis=1).tolist()
            result["alignment"] = [(i, j) for j, i in enumerate(sources)]
    return result


def _to_source_tokens(source: Source) -> Array:
    """(ids + 1, tokens + 1): which of the input's own tokens each id that the model read stands for."""
    shares = np.zeros((len(source.ids) + 1, len(source.tokens) + 1), dtype=np.float32)
    shares[-1, -1] = 1.0
    for ids, words in zip(source.id_spans, source.replacement.spans, strict=True):
        start, stop = source.token_spans[words.start].start, source.token_spans[words.stop - 1].stop
        same = len(ids) == stop - start
        shares[ids.start : ids.stop, start:stop] = np.eye(len(ids)) if same else 1 / (stop - start)
    return shares
