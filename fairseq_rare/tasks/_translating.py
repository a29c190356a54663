"""From the task's flags, generator and models to the pipeline, and through it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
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
from .._fairseq.steps import flag_of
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
from ._flags import glossary_paths

MIN_BATCH_SIZE = 32
"""However few lines a batch has, their sentences are searched this many at once."""


@dataclass(frozen=True)
class Search:
    """One of fairseq's generators, with the flags that it does not keep."""

    generator: Any
    models: Sequence[Any]
    restores: bool
    nbest: int = 1
    alignment: str | None = None
    """This is the value of --print-alignment."""
    tokenizer: Tokenizing | None = None
    """With a tokenizer, the text is raw."""
    bpe: Any = None
    paragraphs: bool = False
    """If true, tokenised text is cut at its full stops, as that of the hub interface must be."""


class Translating:
    """This builds the pipeline around a task's models, and takes fairseq's batches through it."""

    def __init__(
        self, cfg: RareTranslationConfig, setup: MethodSetup, checkpoints: Checkpoints
    ) -> None:
        self._cfg = cfg
        self._setup = setup
        self._checkpoints = checkpoints
        self._scheme = setup.folder.manifest.subwords
        self._best_layers: WeakKeyDictionary[Any, int] = WeakKeyDictionary()

    @cached_property
    def restores(self) -> bool:
        """Validation restores by default, and so does a model that learnt replaced text."""
        cfg = self._cfg
        is_validating = not self._checkpoints.metadata
        by_default = is_validating or self._setup.method.substitutes_in_training
        if not cfg.no_restore_rare and (cfg.restore_rare or by_default):
            return True
        for name in ("rare_glossary", "rare_lookup"):
            if getattr(cfg, name) and cfg.no_restore_rare:
                raise UsageError(f"{flag_of(name)} cannot go with --no-restore-rare")
            if getattr(cfg, name):
                raise UsageError(f"{flag_of(name)} needs --restore-rare")
        return False

    @cached_property
    def glossary(self) -> Glossary | None:
        paths = glossary_paths(self._cfg.rare_glossary)
        return self._setup.folder.glossary(paths) if paths else None

    def encoders(
        self, search: Search, sources: Sequence[list[str]] = (), targets: Sequence[list[str]] = ()
    ) -> tuple[SubwordEncoder, SubwordEncoder]:
        """Return the two sides' encoders. They cut the words of these lines as the lines do."""
        bpe = search.bpe.encode if search.bpe else None
        source_encoder, target_encoder = self._setup.encoders
        source_encoder = source_encoder.knowing(self._spellings(sources))
        target_encoder = target_encoder.knowing(self._spellings(targets))
        return replace(source_encoder, bpe=bpe), replace(target_encoder, bpe=bpe)

    def pipeline(
        self,
        search: Search,
        batch_size: int,
        batch_tokens: int | None = None,
        encoders: tuple[SubwordEncoder, SubwordEncoder] | None = None,
    ) -> Pipeline:
        """Return the method's pipeline, which searches batches of at most these sizes."""
        cfg = self._cfg
        source_encoder, target_encoder = encoders or self.encoders(search)
        max_source_positions, _ = utils.resolve_max_positions(
            (cfg.max_source_positions, cfg.max_target_positions),
            *(model.max_positions() for model in search.models),
        )
        layers: list[int | None] = [None] * len(search.models)
        if search.restores:
            layers = [self._attention_layer(model) for model in search.models]
        shortlister = None
        wants_shortlist = not cfg.rare_full_softmax and not self._scheme
        if wants_shortlist and takes_shortlist(search.generator, search.models):
            shortlister = self._setup.shortlister
        engine = SearchEngine(
            source_encoder,
            target_encoder,
            search.generator,
            search.models,
            layers,
            int(max_source_positions) - 1,  # One position is for `</s>`.
            self._setup.max_words,
            batch_size,
            shortlister,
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
        """Return an n-best list for each of `sources`, which are lists of the model's tokens.

        If the input is raw text, `lines` has it. `prefixes` and `constraints` are fairseq's, with a
        row for each source.
        """
        source_encoder, target_encoder = self.encoders(search, sources)
        guides = [SearchGuide()] * len(sources)
        if prefixes is not None:
            guides, spellings = self._read_prefixes(prefixes)
            target_encoder = target_encoder.knowing(spellings)
        ordered = getattr(search.generator.search, "representation", None) != "unordered"
        support = partial(lexicon_support, self.reader(search))

        inputs = []
        for row, guide in enumerate(guides):
            text = lines[row] if lines else " ".join(group(sources[row], self._scheme)[0])
            if constraints is not None:
                guide = replace(guide, constraints=self._read_constraints(constraints[row]))
            unwritable = unwritable_words(guide, target_encoder)
            guide = replace(guide, ordered=ordered, support=support, unwritable=unwritable)
            inputs.append(Input(text, self.glossary, guide=guide if guide.asks_anything else None))

        batch_size = max(len(sources), MIN_BATCH_SIZE)
        pipeline = self.pipeline(search, batch_size, encoders=(source_encoder, target_encoder))
        return pipeline.translate_nbest(inputs)

    def _read_constraints(self, packed: torch.Tensor) -> list[list[str]]:
        """Return the phrases that one line's translation must hold, in whole words."""
        _, encoder = self._setup.encoders
        phrases = []
        for ids in unpack_constraints(packed):
            words = encoder.dictionary.tokens(ids)
            if self._scheme and is_segmented(words, self._scheme):
                words, _ = group(words, self._scheme)
            if words:
                phrases.append(words)
        return phrases

    def _read_prefixes(self, prefixes: torch.Tensor) -> tuple[list[SearchGuide], dict[str, str]]:
        """Return a guide for each prefix, and the subwords in which they spell each word."""
        _, encoder = self._setup.encoders
        guides = []
        spellings = {}
        for ids in prefixes:
            tokens = encoder.dictionary.tokens(ids)
            ends = bool((ids == EOS).any())
            words, spans = group(tokens, self._scheme)
            if self._scheme and words:
                # sentencepiece marks the starts of words, so its last word may always go on.
                may_go_on = self._scheme == SENTENCEPIECE or tokens[-1].endswith("@@")
                if may_go_on and not ends:
                    words[-1] += UNFINISHED
                for word, span in zip(words, spans, strict=True):
                    spellings[word] = " ".join(tokens[span.start : span.stop]).removesuffix(" ▁")
            guides.append(SearchGuide(words, ends=ends))
        return guides, spellings

    def _spellings(self, lines: Sequence[list[str]]) -> Mapping[str, str]:
        """Return the subwords in which these lines spell each of their words."""
        if not self._scheme:
            return {}
        spellings = {}
        for tokens in lines:
            words, spans = group(tokens, self._scheme)
            for word, span in zip(words, spans, strict=True):
                spellings[word] = " ".join(tokens[span.start : span.stop])
        return spellings

    def _attention_layer(self, model: Any) -> int | None:
        """Return the layer to restore by. None is the last, which guidance trains."""
        count = count_layers(model)
        asked = self._cfg.rare_attention_layer
        if asked is not None and count:
            if not 0 <= asked < count:
                raise UsageError(f"--rare-attention-layer must be from 0 to {count - 1}")
            return asked
        if count < 2 or not self._checkpoints.metadata:
            return None
        if model not in self._best_layers:
            is_our_model = self._checkpoints.metadata[0] is not None
            probe = self._setup.probe(replace_pairs=is_our_model)
            self._best_layers[model] = best_layer(model, probe)
        return self._best_layers[model]


def unwritable_words(guide: SearchGuide, encoder: SubwordEncoder) -> set[str]:
    """Return the words of a guide that the model has no way to write."""
    unwritable = set()
    for phrase in (guide.prefix, *guide.constraints):
        for word in phrase:
            ids, _ = encoder.encode([word])
            if is_reserved(word) or encoder.dictionary.unk() in ids:
                unwritable.add(word)
    return unwritable
