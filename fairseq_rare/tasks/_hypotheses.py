"""A result in fairseq's form, with its scores and alignment kept in step with the real words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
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
class RestoredToken:
    """A token of the restored output, which the model need not have written."""

    text: str
    score: float = 0.0
    origin: range = range(0)
    """These are the positions of the model's own tokens that it stands for."""
    sentence: int = 0
    """This is the number of its sentence in the line."""


def restored_tokens(result: Result, encoder: SubwordEncoder) -> list[RestoredToken]:
    """Cut a result into the model's kind of tokens, each with its score."""
    tokens = []
    for number, piece in enumerate(result.pieces):
        if isinstance(piece.candidate, RestoredWords):
            tokens += _sentence_tokens(piece.candidate, number, encoder)
        else:
            for text in _cut_into_tokens(piece.text.split(), encoder):
                tokens.append(RestoredToken(text, sentence=number))
    return tokens


def _sentence_tokens(
    candidate: RestoredWords, number: int, encoder: SubwordEncoder
) -> list[RestoredToken]:
    """A restored phrase's first token gets the score of what it replaced, and the others get 0."""
    hypothesis = _hypothesis_of(candidate)
    scores = hypothesis.token_scores.tolist()
    written = candidate.output.words
    # The last slot holds what was added after the last word, and stands for the sentence's end.
    end = len(hypothesis.tokens)
    spans = [*hypothesis.token_spans, range(end, end + 1)]

    tokens = []
    for position, (slot, span) in enumerate(zip(candidate.restoration.slots, spans, strict=True)):
        is_last_slot = position == len(written)
        if not is_last_slot and slot == [written[position]]:
            for k in span:
                tokens.append(
                    RestoredToken(hypothesis.tokens[k], scores[k], range(k, k + 1), number)
                )
            continue
        score = 0.0 if is_last_slot else sum(scores[k] for k in span)
        for text in _cut_into_tokens(slot, encoder):
            tokens.append(RestoredToken(text, score, span, number))
            score = 0.0
    return tokens


def _cut_into_tokens(words: Sequence[str], encoder: SubwordEncoder) -> list[str]:
    tokens = []
    for word in words:
        pieces = encoder.pieces(word)
        # A segmenter may normalise a word, and what is printed must spell it exactly.
        if encoder.scheme and group(pieces, encoder.scheme)[0] != [word]:
            pieces = split_into(word, encoder.dictionary.words, encoder.scheme)
        tokens += pieces
    return tokens


def _hypothesis_of(candidate: RestoredWords) -> SearchHypothesis:
    assert isinstance(candidate.hypothesis, SearchHypothesis)
    return candidate.hypothesis


def _searched_sentences(result: Result) -> dict[int, RestoredWords]:
    """Return the candidate of each sentence that the model translated, by the sentence's number."""
    candidates = {}
    for number, piece in enumerate(result.pieces):
        if isinstance(piece.candidate, RestoredWords):
            candidates[number] = piece.candidate
    return candidates


def as_fairseq(
    result: Result, source: Sequence[str], encoder: SubwordEncoder, alignment: str | None
) -> dict[str, Any]:
    """Return a result as one of the hypotheses that fairseq's generators return.

    `source` holds the tokens of the line, `encoder` is the target's, and `alignment` is the value
    of --print-alignment.
    """
    restored = restored_tokens(result, encoder)
    candidates = list(_searched_sentences(result).values())
    hypotheses = [_hypothesis_of(candidate) for candidate in candidates]

    texts = [token.text for token in restored]
    ids = encoder.dictionary.open_ids(texts)
    for position, text in enumerate(texts):
        if text == UNK:
            ids[position] = encoder.dictionary.unk()

    # The end of the line takes the scores of removed words, so that the sum holds.
    scores = [token.score for token in restored]
    total = sum(float(hypothesis.token_scores.sum()) for hypothesis in hypotheses)
    scores.append(total - sum(scores))

    attention = None
    if alignment and all(hypothesis.token_attention is not None for hypothesis in hypotheses):
        attention = _attention(result, restored, source, encoder.scheme)
    return {
        "tokens": encoder.dictionary.sentence(ids),
        "score": torch.tensor(_score_of_line(candidates)),
        "positional_scores": torch.tensor(scores, dtype=torch.float),
        **alignment_fields(attention, alignment),
    }


def _score_of_line(candidates: Sequence[RestoredWords]) -> float:
    """Return the mean of the sentences' scores, each weighted by its length."""
    length = sum(candidate.hypothesis.length for candidate in candidates)
    if not length:
        return 0.0
    return sum(candidate.score * candidate.hypothesis.length for candidate in candidates) / length


def alignment_fields(attention: Array | None, kind: str | None) -> dict[str, Any]:
    """Return a hypothesis's fields for the `kind` of alignment that --print-alignment asks for.

    `attention` has the shape (tokens + 1, source tokens + 1), as each side ends with `</s>`.
    """
    if attention is None:
        return {"attention": torch.empty(0), "alignment": []}
    links: list[Any] = []
    between_tokens = attention[:-1, :-1]
    if kind == "soft":
        for row in attention.tolist():
            links.append([f"{weight:.6f}" for weight in row])
    elif between_tokens.size:
        for target, source in enumerate(between_tokens.argmax(axis=1).tolist()):
            links.append((source, target))
    return {"attention": torch.from_numpy(attention.T), "alignment": links}


def _attention(
    result: Result, restored: list[RestoredToken], source: Sequence[str], scheme: str | None
) -> Array:
    """Return the attention between the real tokens: (restored tokens + 1, source tokens + 1)."""
    candidates = _searched_sentences(result)
    source_words = []
    for candidate in candidates.values():
        source_words += candidate.proposal.replacement.source
    spans_of_words = iter(_token_spans(source_words, source, scheme))

    # Each sentence's table runs from the tokens that the model wrote to those of the whole line.
    tables = {}
    for number, candidate in candidates.items():
        hypothesis = _hypothesis_of(candidate)
        replacement = candidate.proposal.replacement
        own_spans = [next(spans_of_words) for _ in replacement.source]
        shares = source_shares(hypothesis.source_spans, replacement, own_spans, len(source))
        tables[number] = hypothesis.token_attention @ shares

    attention = np.zeros((len(restored) + 1, len(source) + 1), dtype=np.float32)
    for row, token in enumerate(restored):
        if token.origin:
            attention[row] = tables[token.sentence][token.origin].mean(axis=0)
    if tables:
        attention[-1] = tables[max(tables)][-1]
    return attention


def _token_spans(words: list[str], source: Sequence[str], scheme: str | None) -> list[range]:
    """Return for each of our words the positions of its tokens in `source`.

    Around a span we cut words otherwise than fairseq does. Where the two differ in number, each of
    our words gets all the tokens of that stretch.
    """
    their_words, their_spans = group(source, scheme)
    if words == their_words:
        return their_spans
    spans = []
    stretches = SequenceMatcher(None, words, their_words, autojunk=False).get_opcodes()
    for _, start, stop, their_start, their_stop in stretches:
        first = min(their_start, len(their_words) - 1)
        last = max(their_stop - 1, first)
        if stop - start == their_stop - first:
            spans += their_spans[first:their_stop]
        else:
            whole_stretch = range(their_spans[first].start, their_spans[last].stop)
            spans += [whole_stretch] * (stop - start)
    return spans


def source_shares(
    id_spans: list[range], replacement: Replacement, token_spans: list[range], count: int
) -> Array:
    """Return a matrix (ids + 1, count + 1) that shares each of the model's ids out among tokens.

    `id_spans` has the ids of each replaced word, and `token_spans` the tokens of each original
    word, in a line of `count` tokens.
    """
    id_count = sum(map(len, id_spans))
    shares = np.zeros((id_count + 1, count + 1), dtype=np.float32)
    shares[-1, -1] = 1.0
    for ids, words in zip(id_spans, replacement.spans, strict=True):
        tokens = range(token_spans[words.start].start, token_spans[words.stop - 1].stop)
        block = shares[ids.start : ids.stop, tokens.start : tokens.stop]
        if len(ids) == len(tokens):
            np.fill_diagonal(block, 1.0)
        else:
            block[:] = 1 / len(tokens)
    return shares
