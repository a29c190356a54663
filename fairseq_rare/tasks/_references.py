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

from .._fairseq.guides import GuidedWord, SearchGuide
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
from .._rare.translating.reader import FolderReader
from .._terms.glossary import Glossary
from .._text.kinds import is_reserved
from ._config import RareTranslationConfig
from ._hypotheses import alignment_fields, source_shares
from ._translating import Search, Translating, unwritable_words

logger = logging.getLogger(__name__)


_ONE_TOKEN_UNK = "UNKNOWNTOKENINHYP"
"""sacrebleu would cut `<unk>` into three tokens, so it gets this word, as in fairseq's own task."""


@dataclass(frozen=True)
class _EncodedPair:
    """A source and its reference, as the model reads them."""

    replacement: Replacement
    units: list[GuidedWord]
    """Each is a word that the model would write, with the real words that it would restore to."""
    source_ids: list[int]
    source_spans: list[range]
    """These are the positions in `source_ids` of each replaced word."""
    target_ids: list[int]
    target_spans: list[range]
    """These are the positions in `target_ids` of each unit."""


def score_references(
    translating: Translating, search: Search, sources: list[list[str]], targets: list[list[str]]
) -> list[list[dict[str, Any]]]:
    """Score the given pairs of token lists, and return one hypothesis for each.

    The source is replaced as for translating, and the model scores what would restore to the
    reference. A restored word also costs its probability in the lexicon.
    """
    encoders = translating.encoders(search, sources, targets)
    reader = translating.reader(search)
    pairs = []
    for source, target in zip(sources, targets, strict=True):
        pairs.append(_encode_pair(source, target, reader, translating.glossary, encoders))

    source_rows = given_sentences([pair.source_ids for pair in pairs])
    target_rows = given_sentences([pair.target_ids for pair in pairs])
    dataset = PairDataset(Layout(left_pad_source=False), source_rows, target_rows)
    batch = to_device(dataset.collater(list(range(len(pairs)))), search.models[0])
    with attention_shown(search.models, [None] * len(search.models)):
        scored = search.generator.generate(search.models, batch)

    by_row = dict(zip(batch["id"].tolist(), scored, strict=True))  # The batch is sorted by length.
    hypotheses = []
    for row, pair in enumerate(pairs):
        (own,) = by_row[row]
        hypotheses.append(
            [_in_real_words(pair, own, sources[row], targets[row], encoders[1], search)]
        )
    return hypotheses


def _encode_pair(
    source: list[str],
    target: list[str],
    reader: FolderReader,
    glossary: Glossary | None,
    encoders: tuple[SubwordEncoder, SubwordEncoder],
) -> _EncodedPair:
    """Treat the reference as a prefix that runs to the end of the sentence."""
    source_encoder, target_encoder = encoders
    source_words, _ = group(source, source_encoder.scheme)
    target_words, _ = group(target, target_encoder.scheme)
    replacement = replace_line(reader, Input(" ".join(source_words), glossary)).replacement
    guide = SearchGuide(target_words, ends=True)
    guide = replace(guide, unwritable=unwritable_words(guide, target_encoder))
    steering = guide.steering(reader.method, replacement)
    source_ids, source_spans = source_encoder.encode(steering.replacement.words)
    target_ids, target_spans = target_encoder.encode([unit.word for unit in steering.prefix])
    return _EncodedPair(
        steering.replacement, steering.prefix, source_ids, source_spans, target_ids, target_spans
    )


def _in_real_words(
    pair: _EncodedPair,
    scored: dict[str, Any],
    source: list[str],
    target: list[str],
    encoder: SubwordEncoder,
    search: Search,
) -> dict[str, Any]:
    """Move the model's scores and attention onto the tokens of the real reference.

    A restored phrase's first token gets the score of what stood for it, and the others get 0.
    """
    model_scores = scored["positional_scores"].tolist()
    end_of_sentence = len(model_scores) - 1
    scores = [0.0] * len(target) + [model_scores[end_of_sentence]]
    origins = [end_of_sentence] * len(scores)  # Each token has the attention of this model token.

    _, word_spans = group(target, encoder.scheme)
    next_spans = iter(word_spans)
    for unit, ids in zip(pair.units, pair.target_spans, strict=True):
        tokens: list[int] = []
        for _ in unit.real:
            tokens += next(next_spans)
        for number, token in enumerate(tokens):
            origins[token] = ids[min(number, len(ids) - 1)]
            if unit.is_plain and len(ids) == len(tokens):
                scores[token] = model_scores[ids[number]]
            elif number == 0:
                scores[token] = sum(model_scores[k] for k in ids)
                if search.restores:
                    scores[token] += math.log(unit.probability)

    attention: Array | None = None
    if search.alignment and scored["attention"] is not None:
        without_padding = scored["attention"].float().cpu().numpy()[:, : len(pair.source_ids) + 1]
        _, token_spans = group(source, encoder.scheme)
        shares = source_shares(pair.source_spans, pair.replacement, token_spans, len(source))
        attention = without_padding[np.array(origins)] @ shares
    return {
        "tokens": encoder.dictionary.sentence(encoder.dictionary.open_ids(target)),
        "score": torch.tensor(sum(scores) / len(scores)),
        "positional_scores": torch.tensor(scores),
        **alignment_fields(attention, search.alignment),
    }


def validation_bleu(
    cfg: RareTranslationConfig,
    outputs: Sequence[list[str]],
    targets: Sequence[list[str]],
    tokenizer: Any,
) -> Any:
    """Return sacrebleu's score of a batch, from the words of its outputs and its references."""

    def as_line(words: Sequence[str]) -> str:
        line = " ".join(_ONE_TOKEN_UNK if is_reserved(word) else word for word in words)
        if tokenizer:
            line = str(tokenizer.decode(line))
        return line

    hypotheses = [as_line(words) for words in outputs]
    references = [as_line(words) for words in targets]
    if cfg.eval_bleu_print_samples:
        logger.info("example hypothesis: %s\nexample reference: %s", hypotheses[0], references[0])
    tokenize = "none" if cfg.eval_tokenized_bleu else None
    return sacrebleu.corpus_bleu(hypotheses, [references], tokenize=tokenize, force=True)
