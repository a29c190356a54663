"""Score against the real references: `--score-reference`, and `--eval-bleu`."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sacrebleu
import torch

from .._fairseq.guides import SearchGuide, Unit
from .._fairseq.patches import attention_shown
from .._fairseq.subword_encoder import SubwordEncoder
from .._fairseq.training.attention import to_device
from .._fairseq.training.datasets import Layout, PairDataset
from .._fairseq.training.rows import given_sentences
from .._pipeline.translation import Input
from .._rare.methods.swaps import Replacement
from .._rare.resources.corpus import Array
from .._rare.subwords import group
from .._rare.translating.lexical import replace_line
from .._text.kinds import is_reserved
from ._config import RareTranslationConfig
from ._hypotheses import alignment_fields, source_shares
from ._translating import Search, Translating, unwritable_words

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Pair:
    """A given pair as the model reads it."""

    replacement: Replacement
    units: list[Unit]
    source: tuple[list[int], list[range]]
    target: tuple[list[int], list[range]]
    """The ids, and those of each word."""


def score_references(
    translating: Translating, search: Search, sources: list[list[str]], targets: list[list[str]]
) -> list[list[dict[str, Any]]]:
    """The source is replaced as for translating, and the model scores what would restore to the
    reference. A restored word also costs its probability in the lexicon."""
    encoders = translating.encoders(search, sources, targets)
    reader, scheme = translating.reader(search), encoders[0].scheme
    pairs = []
    for source, target in zip(sources, targets, strict=True):
        line = Input(" ".join(group(source, scheme)[0]), translating.glossary)
        replacement = replace_line(reader, line).replacement
        guide = SearchGuide(group(target, scheme)[0], ends=True)
        guide = replace(guide, unwritable=unwritable_words(guide, encoders[1]))
        steering = guide.steering(reader.method, replacement)
        ids = encoders[0].encode(steering.replacement.words)
        target_ids = encoders[1].encode([unit.word for unit in steering.prefix])
        pairs.append(_Pair(steering.replacement, steering.prefix, ids, target_ids))
    sides = ([pair.source[0] for pair in pairs], [pair.target[0] for pair in pairs])
    source_rows, target_rows = map(given_sentences, sides)
    dataset = PairDataset(Layout(left_pad_source=False), source_rows, target_rows)
    batch = to_device(dataset.collater(list(range(len(pairs)))), search.models[0])
    with attention_shown(search.models, [None] * len(search.models)):
        scored = search.generator.generate(search.models, batch)
    by_row = dict(zip(batch["id"].tolist(), scored, strict=True))
    return [
        [_in_real_words(pair, by_row[row][0], sources[row], targets[row], encoders[1], search)]
        for row, pair in enumerate(pairs)
    ]


def _in_real_words(
    pair: _Pair,
    scored: dict[str, Any],
    source: list[str],
    target: list[str],
    encoder: SubwordEncoder,
    search: Search,
) -> dict[str, Any]:
    """A phrase's first token gets the score of what stood for it, and the others 0."""
    own = scored["positional_scores"].tolist()
    scores, origins = [0.0] * len(target) + own[-1:], [len(own) - 1] * (len(target) + 1)
    spans = iter(group(target, encoder.scheme)[1])
    for unit, ids in zip(pair.units, pair.target[1], strict=True):
        tokens = [k for _ in unit.real for k in next(spans)]
        for number, token in enumerate(tokens):
            origins[token] = ids[min(number, len(ids) - 1)]
            if unit.is_plain and len(ids) == len(tokens):
                scores[token] = own[ids[number]]
            elif number == 0:
                scores[token] = sum(own[k] for k in ids)
                scores[token] += math.log(unit.probability) if search.restores else 0.0
    found = {
        "tokens": encoder.dictionary.sentence(encoder.dictionary.open_ids(target)),
        "score": torch.tensor(sum(scores) / len(scores)),
        "positional_scores": torch.tensor(scores),
    }
    attention: Array | None = None
    if search.alignment and scored["attention"] is not None:
        table = scored["attention"].float().cpu().numpy()[:, : len(pair.source[0]) + 1]
        token_spans = group(source, encoder.scheme)[1]
        shares = source_shares(pair.source[1], pair.replacement, token_spans, len(source))
        attention = table[np.array(origins)] @ shares
    return found | alignment_fields(attention, search.alignment)


def validation_bleu(
    cfg: RareTranslationConfig,
    outputs: Sequence[list[str]],
    targets: Sequence[list[str]],
    tokenizer: Any,
) -> Any:
    """Of a batch, from the words of each side."""

    def text(words: Sequence[str]) -> str:
        # sacrebleu would cut `<unk>` into three tokens.
        line = " ".join("UNKNOWNTOKENINHYP" if is_reserved(word) else word for word in words)
        return str(tokenizer.decode(line)) if tokenizer else line

    hypotheses, references = list(map(text, outputs)), list(map(text, targets))
    if cfg.eval_bleu_print_samples:
        logger.info("example hypothesis: %s\nexample reference: %s", hypotheses[0], references[0])
    tokenize = "none" if cfg.eval_tokenized_bleu else None
    return sacrebleu.corpus_bleu(hypotheses, [references], tokenize=tokenize, force=True)
