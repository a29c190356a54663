"""From the task's flags, generator and models to the pipeline, and through it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import torch
from fairseq import utils
from fairseq.token_generation_constraints import unpack_constraints

from .._errors import UsageError
from .._fairseq.engine import SearchEngine
from .._fairseq.guides import UNFINISHED, SearchGuide, lexicon_support
from .._fairseq.padding import EOS
from .._fairseq.shortlist import takes_shortlist
from .._fairseq.subword_encoder import SubwordEncoder
from .._fairseq.training.attention import best_layer, count_layers
from .._fairseq.training.setup import MethodSetup
from .._pipeline.pipeline import Pipeline
from .._pipeline.result import Result
from .._pipeline.translation import Input
from .._rare.subwords import SENTENCEPIECE, group, is_segmented
from .._rare.translating.lexical import method_pipeline
from .._rare.translating.reader import FolderReader
from .._rare.translating.words import Tokenizing
from .._terms.glossary import Glossary
from .._text.kinds import is_reserved
from ._checkpoints import Checkpoints
from ._config import RareTranslationConfig

_LEAST_BATCH = 32
"""However few lines a batch has, their sentences are searched this many at once."""


@dataclass(frozen=True)
class Search:
    """One of fairseq's generators, with the flags that it does not keep."""

    generator: Any
    models: Sequence[Any]
    restores: bool
    nbest: int = 1
    alignment: str | None = None
    """The value of --print-alignment."""
    tokenizer: Tokenizing | None = None
    """With one, the text is raw."""
    bpe: Any = None
    paragraphs: bool = False
    """Whether to cut tokenised text at its full stops, as the hub interface's needs."""


class Translating:
    def __init__(
        self, cfg: RareTranslationConfig, setup: MethodSetup, checkpoints: Checkpoints
    ) -> None:
        self._cfg, self._setup, self._checkpoints = cfg, setup, checkpoints
        self._scheme = setup.folder.manifest.subwords
        self._layers: WeakKeyDictionary[Any, int] = WeakKeyDictionary()

    @cached_property
    def restores(self) -> bool:
        """Generation does unasked if the model learnt replaced text, and validation always."""
        cfg = self._cfg
        unasked = self._setup.method.substitutes_in_training or not self._checkpoints.metadata
        restores = not cfg.no_restore_rare and (cfg.restore_rare or unasked)
        for flag in ("rare_glossary", "rare_lookup"):
            if getattr(cfg, flag) and not restores:
                remedy = "cannot go with --no-" if cfg.no_restore_rare else "needs --"
                raise UsageError(f"--{flag.replace('_', '-')} {remedy}restore-rare")
        return restores

    @cached_property
    def glossary(self) -> Glossary | None:
        path = self._cfg.rare_glossary
        return self._setup.folder.glossary(Path(path)) if path else None

    def encoders(
        self, search: Search, sources: Sequence[list[str]] = (), targets: Sequence[list[str]] = ()
    ) -> tuple[SubwordEncoder, SubwordEncoder]:
        """They cut the words of these lines as the lines do."""
        bpe = search.bpe and search.bpe.encode
        source, target = (
            replace(encoder.knowing(self._spellings(lines)), bpe=bpe)
            for encoder, lines in zip(self._setup.encoders, (sources, targets), strict=True)
        )
        return source, target

    def pipeline(
        self,
        search: Search,
        batch_size: int,
        batch_tokens: int | None = None,
        encoders: tuple[SubwordEncoder, SubwordEncoder] | None = None,
    ) -> Pipeline:
        cfg, setup, generator, models = self._cfg, self._setup, search.generator, search.models
        limits = utils.resolve_max_positions(
            (cfg.max_source_positions, cfg.max_target_positions),
            *(model.max_positions() for model in models),
        )
        whole = cfg.rare_full_softmax or self._scheme or not takes_shortlist(generator, models)
        engine = SearchEngine(
            *(encoders or self.encoders(search)),
            generator,
            models,
            [self._layer(model) if search.restores else None for model in models],
            int(limits[0]) - 1,
            setup.max_words,
            batch_size,
            None if whole else setup.shortlister,
            batch_tokens,
        )
        return method_pipeline(engine, self.reader(search), search.nbest)

    def reader(self, search: Search) -> FolderReader:
        return FolderReader(
            self._setup.method, search.tokenizer, search.restores, search.paragraphs
        )

    def translate(
        self,
        search: Search,
        sources: Sequence[list[str]],
        lines: Sequence[str] | None = None,
        prefixes: torch.Tensor | None = None,
        constraints: torch.Tensor | None = None,
    ) -> list[list[Result]]:
        """An n-best list for each of `sources`, which are the tokens of the raw `lines`, if any."""
        source, target = self.encoders(search, sources)
        guides = [SearchGuide()] * len(sources)
        if prefixes is not None:
            guides, spellings = self._prefixes(prefixes)
            target = target.knowing(spellings)
        if constraints is not None:
            guides = [
                replace(guide, constraints=self._constraints(row))
                for guide, row in zip(guides, constraints, strict=True)
            ]
        ordered = getattr(search.generator.search, "representation", None) != "unordered"
        support = partial(lexicon_support, self.reader(search))
        guides = [
            replace(g, ordered=ordered, support=support, unwritable=unwritable_words(g, target))
            for g in guides
        ]
        pipeline = self.pipeline(search, max(len(sources), _LEAST_BATCH), None, (source, target))
        texts = lines or [" ".join(group(tokens, self._scheme)[0]) for tokens in sources]
        inputs = []
        for text, guide in zip(texts, guides, strict=True):
            inputs.append(Input(text, self.glossary, guide=guide if guide.asks_anything else None))
        return pipeline.translate_nbest(inputs)

    def _constraints(self, packed: torch.Tensor) -> list[list[str]]:
        phrases = map(self._setup.encoders[1].dictionary.tokens, unpack_constraints(packed))
        scheme = self._scheme
        return [
            group(tokens, scheme)[0] if scheme and is_segmented(tokens, scheme) else tokens
            for tokens in phrases
            if tokens
        ]

    def _prefixes(self, prefixes: torch.Tensor) -> tuple[list[SearchGuide], dict[str, str]]:
        """With the pieces of their words. A prefix of pieces may end inside a word."""
        guides, spellings = [], {}
        for ids in prefixes:
            tokens, ends = self._setup.encoders[1].dictionary.tokens(ids), bool((ids == EOS).any())
            words, spans = group(tokens, self._scheme)
            if self._scheme and words:
                if not ends and (self._scheme == SENTENCEPIECE or tokens[-1].endswith("@@")):
                    words[-1] += UNFINISHED
                for word, span in zip(words, spans, strict=True):
                    spellings[word] = " ".join(tokens[span.start : span.stop]).removesuffix(" ▁")
            guides.append(SearchGuide(words, ends=ends))
        return guides, spellings

    def _spellings(self, lines: Sequence[list[str]]) -> Mapping[str, str]:
        return {
            word: " ".join(tokens[span.start : span.stop])
            for tokens in (lines if self._scheme else ())
            for word, span in zip(*group(tokens, self._scheme), strict=True)
        }

    def _layer(self, model: Any) -> int | None:
        """None is the last layer, which is the one that guidance trains."""
        count, asked = count_layers(model), self._cfg.rare_attention_layer
        if asked is not None and count:
            if not 0 <= asked < count:
                raise UsageError(f"--rare-attention-layer must be from 0 to {count - 1}")
            return asked
        if count < 2 or not self._checkpoints.metadata:
            return None
        if model not in self._layers:
            probe = self._setup.probe(replace_pairs=self._checkpoints.metadata[0] is not None)
            self._layers[model] = best_layer(model, probe)
        return self._layers[model]


def unwritable_words(guide: SearchGuide, encoder: SubwordEncoder) -> set[str]:
    words = (word for phrase in (guide.prefix, *guide.constraints) for word in phrase)
    unk = encoder.dictionary.unk()
    return {word for word in words if is_reserved(word) or unk in encoder.encode([word])[0]}
