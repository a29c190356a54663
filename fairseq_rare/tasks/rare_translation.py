"""The `rare_translation` task: fairseq's hooks, and nothing of the method itself."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import sacrebleu
import torch
from fairseq import utils
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationTask
from fairseq.token_generation_constraints import unpack_constraints

from .._engines.fairseq.dictionary import OpenDictionary
from .._engines.fairseq.engine import SearchEngine
from .._engines.fairseq.patches import (
    allow_checkpoint_types,
    check_line_ends,
    generation_shard,
    mend_repeat_blocker,
    suppress,
)
from .._engines.fairseq.shortlist import takes_shortlist
from .._errors import RareError, UsageError
from .._folder.folder import SOURCE, TARGET, Folder
from .._methods.base import Options
from .._pipeline.lexical import LexicalRewriter
from .._pipeline.notices import InputCheck
from .._pipeline.pipeline import Pipeline
from .._pipeline.result import Result
from .._pipeline.segments import Guide
from .._text.glossary import Glossary
from .._text.kinds import is_reserved
from .._text.subwords import group
from .._training.attention import best_layer, count_layers, guided, to_device
from .._training.datasets import Batch, Layout, PairDataset
from .._training.loss import fuse_loss
from .._training.rows import given_sentences, original_sentences
from .._training.setup import MethodSetup
from ._checkpoints import Checkpoints
from ._config import RareTranslationConfig
from ._hypotheses import as_fairseq
from ._lines import WaitingLines
from ._reporting import Reporter, refusing
from ._tokenizer import NAME, PipelineTokenizer, RareTokenizer

logger = logging.getLogger(__name__)

_LEAST_BATCH = 32
"""However few lines a batch has, their sentences are searched this many at once."""

allow_checkpoint_types()


@register_task("rare_translation", dataclass=RareTranslationConfig)
class RareTranslationTask(TranslationTask):
    """Translation that replaces rare words before the model and restores them after it.

    Training batches hold the replaced text. All others hold the original words, and are replaced
    in `valid_step` and `inference_step`.
    """

    cfg: RareTranslationConfig

    def __init__(self, cfg: RareTranslationConfig, shards: list[Folder]) -> None:
        super().__init__(cfg, *map(OpenDictionary, shards[0].dictionaries))
        self.folder = shards[0]
        self._shards = shards
        self.layout = Layout(
            cfg.left_pad_source, cfg.left_pad_target, cfg.required_seq_len_multiple
        )
        self._checkpoints = Checkpoints(cfg, self.folder)
        self._replaced: dict[str, PairDataset] = {}
        self._lines = WaitingLines()
        self._raw: PipelineTokenizer | None = None
        self._bpe: Any = None

    @classmethod
    @refusing
    def setup_task(cls, cfg: RareTranslationConfig, **_: Any) -> RareTranslationTask:
        shards = [Folder.open(Path(path)) for path in utils.split_paths(cfg.data)]
        first = shards[0]
        asked = (cfg.source_lang or first.langs[0], cfg.target_lang or first.langs[1])
        for shard in shards:
            if shard.langs != asked or shard.manifest.vocabularies != first.manifest.vocabularies:
                raise RareError(
                    f"{shard.path}: was not prepared for {'-'.join(asked)} with the dictionaries "
                    f"of {first.path}; run `fairseq-rare prepare` with these languages and them"
                )
        cfg.source_lang, cfg.target_lang = asked
        if cfg.restore_rare and cfg.no_restore_rare:
            raise UsageError("give --restore-rare or --no-restore-rare, not both")
        if cfg.input != "-":
            check_line_ends(Path(cfg.input))
        return cls(cfg, shards)

    @cached_property
    def setup(self) -> MethodSetup:
        """Made once the checkpoint, if there is one, has said what it was trained with."""
        choice = self._checkpoints.choose()
        options = Options(self.cfg.rare_keep_source, self.cfg.rare_lookup, choice.without)
        return MethodSetup(self.folder, (self.src_dict, self.tgt_dict), choice, options)

    @property
    def _generating(self) -> bool:
        return bool(self._checkpoints.metadata)

    @cached_property
    def restores(self) -> bool:
        """Whether generation restores. It does unasked if the model learnt replaced text."""
        cfg = self.cfg
        replaces = self.setup.method.substitutes_in_training
        restores = cfg.restore_rare or (replaces and not cfg.no_restore_rare)
        for flag in ("rare_glossary", "rare_lookup"):
            if getattr(cfg, flag) and not restores:
                remedy = "cannot go with --no-" if cfg.no_restore_rare else "needs --"
                raise UsageError(f"--{flag.replace('_', '-')} {remedy}restore-rare")
        return restores

    def state_dict(self) -> dict[str, Any]:
        return self.setup.metadata.state()

    @refusing
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._checkpoints.add(state_dict)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        # fairseq inspects this signature, which a decorator would hide.
        return self._build_model(cfg, from_checkpoint)

    @refusing
    def _build_model(self, cfg: Any, from_checkpoint: bool) -> Any:
        if from_checkpoint and not self._generating:  # older than fairseq's task state
            self._checkpoints.add({})
        metadata = self.setup.metadata
        if metadata.symbols and getattr(cfg, "share_all_embeddings", False):
            raise UsageError(
                f"--rare-method {metadata.method} adds target symbols, so embeddings cannot all be "
                "shared; use --share-decoder-input-output-embed"
            )
        model = super().build_model(cfg, from_checkpoint)
        hook = self._checkpoints.before_loading(model, metadata)
        model._register_load_state_dict_pre_hook(refusing(hook))
        return model

    def build_criterion(self, *args: Any, **kwargs: Any) -> Any:
        criterion = super().build_criterion(*args, **kwargs)
        fuse_loss(criterion)
        return criterion

    @refusing
    def load_dataset(self, split: str, epoch: int = 1, combine: bool = False, **_: Any) -> None:
        if split == self.cfg.train_subset and not self._generating:
            shard = self._shards[(epoch - 1) % len(self._shards)]
            links = self.setup.method.guided or self.cfg.load_alignments
            self.datasets[split] = self.setup.replaced(shard, split, self.layout, True, links)
            return
        source, target = self.folder.text(split, SOURCE), None
        self.check_input(source)
        if self.folder.has(f"{split}.{TARGET}"):
            target = original_sentences(self.folder.text(split, TARGET), self.tgt_dict)
        rows = original_sentences(source, self.src_dict)
        self.datasets[split] = PairDataset(self.layout, rows, target, split=split)

    def get_batch_iterator(self, dataset: Any, **settings: Any) -> Any:
        if self._generating and dataset in self.datasets.values():
            settings = generation_shard(settings, self.cfg.num_shards, self.cfg.shard_id)
        return super().get_batch_iterator(dataset, **settings)

    def filter_indices_by_size(self, indices: Any, *args: Any, **kwargs: Any) -> Any:
        """In generation, an overlong line keeps its place."""
        if self._generating:
            return indices
        return super().filter_indices_by_size(indices, *args, **kwargs)

    def can_reuse_epoch_itr(self, dataset: Any) -> bool:
        """fairseq would keep the iterator of every line that it was ever given."""
        return dataset in self.datasets.values()

    def train_step(
        self, sample: Batch, model: Any, criterion: Any, *args: Any, **kwargs: Any
    ) -> Any:
        criterion = guided(criterion) if self.setup.method.guided else criterion
        if self.cfg.amp and not sample["target"].is_cuda:  # fairseq's --amp serves GPUs only
            criterion = torch.autocast("cpu", torch.bfloat16)(criterion)
        return super().train_step(sample, model, criterion, *args, **kwargs)

    @refusing
    def valid_step(self, sample: Batch, model: Any, criterion: Any) -> Any:
        replaced = self._replaced_batch(sample, model)
        return super().valid_step({**replaced, "original": sample}, model, criterion)

    def _replaced_batch(self, sample: Batch, model: Any) -> Batch:
        split = sample["split"]
        if split is None:  # a training batch
            return sample
        if split not in self._replaced:
            links = self.cfg.load_alignments
            self._replaced[split] = self.setup.replaced(
                self.folder, split, self.layout, False, links
            )
        return to_device(self._replaced[split].collater(sample["id"].tolist()), model)

    def _inference_with_bleu(self, generator: Any, sample: Batch, model: Any) -> Any:
        """Restored output against the real references."""
        sample = sample["original"]
        sources = [self.src_dict.tokens(ids) for ids in sample["net_input"]["src_tokens"]]
        results = self.translate_tokens(generator, [model], sources, restore=True)
        scheme = self.folder.manifest.subwords

        def text(words: Sequence[str]) -> str:
            # sacrebleu would cut `<unk>` into three tokens.
            line = " ".join("UNKNOWNTOKENINHYP" if is_reserved(word) else word for word in words)
            return str(self.tokenizer.decode(line)) if self.tokenizer else line

        outputs = [text(ranked[0].text.split()) for ranked in results]
        references = [text(group(self.tgt_dict.tokens(ids), scheme)[0]) for ids in sample["target"]]
        if self.cfg.eval_bleu_print_samples:
            logger.info("example hypothesis: %s\nexample reference: %s", outputs[0], references[0])
        tokenize = "none" if self.cfg.eval_tokenized_bleu else None
        return sacrebleu.corpus_bleu(outputs, [references], tokenize=tokenize, force=True)

    def build_tokenizer(self, args: Any) -> Any:
        if getattr(args, "_name", None) == NAME:
            tokenizer = RareTokenizer(self.folder.manifest.source, self.folder.manifest.target)
        else:
            tokenizer = super().build_tokenizer(args)
        self._raw = PipelineTokenizer(tokenizer) if tokenizer else None
        return self._raw

    def build_bpe(self, args: Any) -> Any:
        self._bpe = super().build_bpe(args)
        return self._bpe

    def build_generator(
        self, models: Any, args: Any, seq_gen_cls: Any = None, **kwargs: Any
    ) -> Any:
        generator = super().build_generator(
            models, args, seq_gen_cls or SequenceGenerator, **kwargs
        )
        if isinstance(generator, SequenceGenerator):
            mend_repeat_blocker(generator)
            generator.nbest = getattr(args, "nbest", 1)
            generator.print_alignment = str(getattr(args, "print_alignment", None) or "")
            banned = self.tgt_dict.padding + [self.tgt_dict.unk()] * self.setup.method.forbids_unk
            suppress(generator, [self.tgt_dict.bos(), *banned])
        return generator

    def pipeline(
        self,
        generator: Any,
        models: Sequence[Any],
        restore: bool,
        batch_size: int,
        raw: bool = False,
        spellings: Mapping[str, str] | None = None,
    ) -> Pipeline:
        """For `raw` text or for whole words. `spellings` says how the input cut its words."""
        limits = utils.resolve_max_positions(
            self.max_positions(), *(m.max_positions() for m in models)
        )
        source, target = self.setup.encoders
        source = replace(source.knowing(spellings or {}), bpe=self._bpe and self._bpe.encode)
        whole = self.cfg.rare_full_softmax or self.folder.manifest.subwords
        engine = SearchEngine(
            source,
            target,
            generator,
            models,
            [self._layer(model) if restore else None for model in models],
            int(limits[0]) - 1,
            self.setup.max_words,
            batch_size,
            None if whole or not takes_shortlist(generator, models) else self.setup.shortlister,
        )
        rewriter = LexicalRewriter(self.setup.method, self._raw if raw else None, restore)
        return Pipeline(engine, rewriter, generator.nbest)

    def translate_tokens(
        self,
        generator: Any,
        models: Sequence[Any],
        sources: Sequence[list[str]],
        restore: bool,
        guides: Sequence[Guide] = (),
        raw_lines: Sequence[str] | None = None,
    ) -> list[list[Result]]:
        """An n-best list for each of `sources`, which are in the model's own tokens."""
        scheme = self.folder.manifest.subwords
        grouped = [group(tokens, scheme) for tokens in sources]
        spellings = {
            word: " ".join(tokens[span.start : span.stop])
            for tokens, (words, spans) in zip(sources, grouped, strict=True)
            for word, span in zip(words if scheme else (), spans, strict=False)
        }
        size = max(len(sources), _LEAST_BATCH)
        pipeline = self.pipeline(generator, models, restore, size, bool(raw_lines), spellings)
        texts = raw_lines or [" ".join(words) for words, _ in grouped]
        return pipeline.translate_nbest(texts, [self.glossary] * len(texts), guides)

    def _layer(self, model: Any) -> int | None:
        """None is the last layer, which is the one that guidance trains."""
        count, asked = count_layers(model), self.cfg.rare_attention_layer
        if asked is not None and count:
            if not 0 <= asked < count:
                raise UsageError(f"--rare-attention-layer must be from 0 to {count - 1}")
            return asked
        if count < 2 or not self._generating:
            return None
        if not hasattr(model, "rare_attention_layer"):
            probe = self.setup.probe(replace_pairs=self._checkpoints.metadata[0] is not None)
            model.rare_attention_layer = best_layer(model, probe)
        return int(model.rare_attention_layer)

    @cached_property
    def glossary(self) -> Glossary | None:
        path = self.cfg.rare_glossary
        return self.folder.glossary(Path(path)) if path else None

    @cached_property
    def check_input(self) -> InputCheck:
        return InputCheck(self.setup.method.source)

    @cached_property
    def _reporter(self) -> Reporter:
        return Reporter(self.cfg.rare_records)

    @refusing
    def inference_step(
        self,
        generator: Any,
        models: Sequence[Any],
        sample: Batch,
        prefix_tokens: torch.Tensor | None = None,
        constraints: torch.Tensor | None = None,
    ) -> list[list[dict[str, Any]]]:
        if not isinstance(generator, SequenceGenerator):  # --score-reference
            replaced = self._replaced_batch(sample, models[0])
            scored = super().inference_step(generator, models, replaced)
            by_id = dict(zip(replaced["id"].tolist(), scored, strict=True))
            return [by_id[number] for number in sample["id"].tolist()]
        sources = [self.src_dict.tokens(ids) for ids in sample["net_input"]["src_tokens"]]
        if "id" in sample:
            numbers, lines = sample["id"].tolist(), None
        else:
            waiting = [self._lines.take(tokens) or (-1, " ".join(tokens)) for tokens in sources]
            numbers = [number for number, _ in waiting]
            lines = [line for _, line in waiting] if self._raw else None
        guides = self._guides(len(sources), prefix_tokens, constraints)
        results = self.translate_tokens(generator, models, sources, self.restores, guides, lines)
        for number, ranked in zip(numbers, results, strict=True):
            self._reporter.report(number, ranked[0])
            if lines and self._raw:
                self._raw.finish(number, [result.text for result in ranked])
        encoder, alignment = self.setup.encoders[1], generator.print_alignment
        return [
            [as_fairseq(result, tokens, encoder, alignment) for result in ranked]
            for tokens, ranked in zip(sources, results, strict=True)
        ]

    def _guides(
        self, count: int, prefixes: torch.Tensor | None, constraints: torch.Tensor | None
    ) -> list[Guide]:
        def words(ids: torch.Tensor) -> list[str]:
            return group(self.tgt_dict.tokens(ids), self.folder.manifest.subwords)[0]

        return [
            Guide(
                () if prefixes is None else words(prefixes[row]),
                () if constraints is None else [*map(words, unpack_constraints(constraints[row]))],
            )
            for row in range(count if prefixes is not None or constraints is not None else 0)
        ]

    @refusing
    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[list[int]], list[int]]:
        """fairseq has printed all earlier lines by now, so their words can go."""
        self.src_dict.forget()
        self.tgt_dict.forget()
        sentences = [encode_fn(line.lstrip("\ufeff")).split() for line in lines]
        if not self._raw:
            self.check_input(sentences)
        self._lines.add(lines, sentences)
        return [self.src_dict.open_ids(s) for s in sentences], [len(s) + 1 for s in sentences]

    def build_dataset_for_inference(
        self, src_tokens: Sequence[Any], src_lengths: Any, constraints: torch.Tensor | None = None
    ) -> PairDataset:
        eos = self.src_dict.eos()
        rows = given_sentences([[int(i) for i in ids if i != eos] for ids in src_tokens])
        return PairDataset(self.layout, rows, constraints=constraints)
