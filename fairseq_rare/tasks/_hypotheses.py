"""A result in fairseq's form, with its scores and alignment kept in step with the real words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import torch

from .._fairseq.engine import SearchHypothesis
from .._fairseq.subword_encoder import SubwordEncoder
from .._pipeline.result import Result
from .._rare.methods.swaps import Replacement
from .._rare.resources.corpus import Array
from .._rare.subwords import group, split_into
from .._rare.translating.lexical import RestoredWords
from .._text.kinds import UNK


@dataclass(frozen=True)
class Token:
    text: str
    score: float = 0.0
    origin: range = range(0)
    """The model's tokens that it stands for."""
    piece: int = 0
    """The number of its sentence in the line."""


def restored_tokens(result: Result, encoder: SubwordEncoder) -> list[Token]:
    """In real pieces. A phrase's first token gets the score of what it replaced, the others 0."""
    tokens = []
    for number, piece in enumerate(result.pieces):
        if isinstance(piece.candidate, RestoredWords):
            own = _sentence_tokens(piece.candidate, encoder)
        else:
            words = piece.text.split()
            own = [Token(text) for word in words for text in _pieces(word, encoder)]
        tokens += [replace(token, piece=number) for token in own] if number else own
    return tokens


def _sentence_tokens(candidate: RestoredWords, encoder: SubwordEncoder) -> list[Token]:
    hypothesis, words = _searched(candidate), candidate.output.words
    scores, end = hypothesis.token_scores.tolist(), len(hypothesis.tokens)
    spans = [*hypothesis.token_spans, range(end, end + 1)]
    tokens = []
    for j, (slot, span) in enumerate(zip(candidate.restoration.slots, spans, strict=True)):
        if slot and slot == words[j : j + 1]:
            tokens += [Token(hypothesis.tokens[k], scores[k], range(k, k + 1)) for k in span]
        else:
            score = sum(scores[k] for k in span) if j < len(words) else 0.0
            texts = [text for word in slot for text in _pieces(word, encoder)]
            tokens += [Token(text, 0.0 if k else score, span) for k, text in enumerate(texts)]
    return tokens


def _pieces(word: str, encoder: SubwordEncoder) -> list[str]:
    """A segmenter may normalise a word, and what is printed must spell it exactly."""
    pieces = encoder.pieces(word)
    if encoder.scheme is None or group(pieces, encoder.scheme)[0] == [word]:
        return pieces
    return split_into(word, encoder.dictionary.words, encoder.scheme)


def _searched(candidate: RestoredWords) -> SearchHypothesis:
    assert isinstance(candidate.hypothesis, SearchHypothesis)
    return candidate.hypothesis


def _candidates(result: Result) -> dict[int, RestoredWords]:
    numbered = enumerate(piece.candidate for piece in result.pieces)
    return {k: candidate for k, candidate in numbered if isinstance(candidate, RestoredWords)}


def as_fairseq(
    result: Result, source: Sequence[str], encoder: SubwordEncoder, alignment: str | None
) -> dict[str, Any]:
    """`source` are the line's tokens, and `alignment` is the value of --print-alignment."""
    restored, candidates = restored_tokens(result, encoder), _candidates(result).values()
    tokens, scores = [t.text for t in restored], [t.score for t in restored]
    # The end of the line takes the scores of removed words, so that the sum holds.
    scores.append(sum(float(_searched(c).token_scores.sum()) for c in candidates) - sum(scores))
    target = encoder.dictionary
    ids = [
        target.unk() if token == UNK else index
        for token, index in zip(tokens, target.open_ids(tokens), strict=True)
    ]
    length = sum(c.hypothesis.length for c in candidates) or 1.0
    found = {
        "tokens": target.sentence(ids),
        "score": torch.tensor(sum(c.score * c.hypothesis.length for c in candidates) / length),
        "positional_scores": torch.tensor(scores, dtype=torch.float),
    }
    shown = alignment and all(_searched(c).token_attention is not None for c in candidates)
    attention = _attention(result, restored, source, encoder.scheme) if shown else None
    return found | alignment_fields(attention, alignment)


def alignment_fields(attention: Array | None, kind: str | None) -> dict[str, Any]:
    """From (tokens + 1, source tokens + 1). `kind` is the value of --print-alignment."""
    if attention is None:
        return {"attention": torch.empty(0), "alignment": []}
    links: list[Any] = []
    if kind == "soft":
        links = [[f"{p:.6f}" for p in row] for row in attention.tolist()]
    elif attention[:-1, :-1].size:
        links = [(i, j) for j, i in enumerate(attention[:-1, :-1].argmax(axis=1).tolist())]
    return {"attention": torch.from_numpy(attention.T), "alignment": links}


def _attention(
    result: Result, restored: list[Token], source: Sequence[str], scheme: str | None
) -> Array:
    """(restored tokens + 1, source tokens + 1)."""
    candidates = _candidates(result)
    words = [word for c in candidates.values() for word in c.proposal.replacement.source]
    spans = iter(_token_spans(words, source, scheme))
    tables = {}
    for number, candidate in candidates.items():
        own = [next(spans) for _ in candidate.proposal.replacement.source]
        found, replacement = _searched(candidate), candidate.proposal.replacement
        shares = source_shares(found.source_spans, replacement, own, len(source))
        tables[number] = found.token_attention @ shares
    attention = np.zeros((len(restored) + 1, len(source) + 1), dtype=np.float32)
    for row, token in enumerate(restored):
        if token.origin:
            attention[row] = tables[token.piece][token.origin].mean(axis=0)
    if tables:
        attention[-1] = tables[max(tables)][-1]
    return attention


def _token_spans(words: list[str], source: Sequence[str], scheme: str | None) -> list[range]:
    """For each of our words, the source's tokens. We cut otherwise than fairseq around a span."""
    given, spans = group(source, scheme)
    if words == given:
        return spans
    found = []
    for _, start, stop, first, last in SequenceMatcher(None, words, given, False).get_opcodes():
        first = min(first, len(given) - 1)
        whole = range(spans[first].start, spans[max(last - 1, first)].stop)
        found += spans[first:last] if stop - start == last - first else [whole] * (stop - start)
    return found


def source_shares(
    id_spans: list[range], replacement: Replacement, token_spans: list[range], count: int
) -> Array:
    """(ids + 1, count + 1): which of the line's tokens each of the model's ids stands for."""
    shares = np.zeros((sum(map(len, id_spans)) + 1, count + 1), dtype=np.float32)
    shares[-1, -1] = 1.0
    for ids, words in zip(id_spans, replacement.spans, strict=True):
        start, stop = token_spans[words.start].start, token_spans[words.stop - 1].stop
        same = len(ids) == stop - start
        shares[ids.start : ids.stop, start:stop] = np.eye(len(ids)) if same else 1 / (stop - start)
    return shares
