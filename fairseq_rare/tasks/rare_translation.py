"""The `rare_translation` task: fairseq's hooks, and nothing of the method itself."""

from __future__ import annotations

import logging
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import torch
from fairseq import utils
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks import register_task
from fairseq.token_generation_constraints import unpack_constraints

from .._errors import RareError, UsageError
from .._extras import require_training_libraries
from .._fairseq import patches
from .._fairseq.dictionary import OpenDictionary
from .._fairseq.training.attention import guided, to_device
from .._fairseq.training.datasets import Batch, PairDataset
from .._fairseq.training.loss import fuse_loss
from .._fairseq.training.setup import MethodSetup
from .._rare.folder.folder import RARE, SOURCE, TARGET, Folder
from .._rare.methods.base import Options
from .._rare.subwords import group
from .._rare.translating.notices import InputCheck
from ._base import RealWordsTask
from ._checkpoints import Checkpoints, as_training_flags
from ._config import RareTranslationConfig
from ._flags import allow_repeats, check_command, check_search
from ._hypotheses import as_fairseq
from ._lines import check_text
from ._references import score_references, validation_bleu
from ._reporting import describe_replacement, refusing
from ._splits import check_training_split, numbered_splits, open_shards, original_split
from ._tokenizer import PipelineTokenizer
from ._translating import Search, Translating
from ._wrapping import WrappingTask

logger = logging.getLogger(__name__)

patches.allow_checkpoint_types()


@register_task("rare_translation", dataclass=RareTranslationConfig)
class RareTranslationTask(RealWordsTask):
    """Translation that replaces rare words before the model and restores them after it.

    Training batches hold the replaced text. All others hold the original words, and are replaced
    in `valid_step` and `inference_step`.
    """

    def __init__(self, cfg: RareTranslationConfig, shards: list[Folder]) -> None:
        super().__init__(cfg, *map(OpenDictionary, shards[0].dictionaries))
        self.folder = shards[0]
        self._shards = shards
        self._checkpoints = Checkpoints(cfg, self.folder)
        self._replaced: dict[str, Callable[[], PairDataset]] = {}
        """For each split, this has a function that gives validation the replaced pairs."""
        self._search_flags: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        if isinstance(parser, ArgumentParser):  # fairseq also lists the flags for its docs.
            allow_repeats(parser)
            patches.after_parsing(parser, refusing(partial(check_command, parser)))

    @classmethod
    @refusing
    def setup_task(cls, cfg: RareTranslationConfig, **_: Any) -> RealWordsTask:
        first = Path(utils.split_paths(cfg.data)[0])
        is_stock_folder = first.is_dir() and not (first / RARE).is_dir()
        if cfg.path and is_stock_folder:
            if not cfg.restore_rare:
                raise RareError(
                    f"{first}: has no {RARE}/ folder; add --restore-rare for a stock checkpoint, "
                    "or give the folder that `fairseq-rare prepare` wrote"
                )
            return WrappingTask(cfg)
        require_training_libraries()
        return cls(cfg, open_shards(cfg))

    @cached_property
    def setup(self) -> MethodSetup:
        """The method is set up late, once any checkpoint has said what it was trained with."""
        choice = self._checkpoints.choose()
        options = Options(self.cfg.rare_keep_source, self.cfg.rare_lookup, choice.without)
        return MethodSetup(self.folder, (self.src_dict, self.tgt_dict), choice, options)

    @cached_property
    def translating(self) -> Translating:
        return Translating(self.cfg, self.setup, self._checkpoints)

    @property
    def _generating(self) -> bool:
        return bool(self._checkpoints.metadata)

    @property
    def _generation_flags(self) -> Any:
        return patches.whole_config(self.cfg).generation

    @property
    def keeps_long_lines(self) -> bool:
        return self._generating and not self._generation_flags.score_reference

    @cached_property
    def _input_check(self) -> InputCheck:
        return InputCheck(self.setup.method.source)

    def check_input(self, sentences: Iterable[Sequence[str]]) -> None:
        self._input_check(sentences)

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
        if from_checkpoint and not self._generating:
            # The checkpoint is older than fairseq's task state, so `load_state_dict` never ran.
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
            self._load_training_split(split, epoch)
        else:
            self._load_original_split(split, combine)

    def _load_training_split(self, split: str, epoch: int) -> None:
        """Load the replaced text of the shard whose turn it is in this epoch."""
        shard = self._shards[(epoch - 1) % len(self._shards)]
        check_training_split(shard, split)
        links = self.cfg.load_alignments or self.setup.method.guided
        dataset = self.setup.replaced(shard, split, self.layout, training=True, links=links)
        self.datasets[split] = dataset
        flags = as_training_flags(self._checkpoints.choose())
        logger.info("%s: training on %s pairs with %s", shard.path, f"{len(dataset):,}", flags)
        logger.info("%s", describe_replacement(dataset.tally))

    def _load_original_split(self, split: str, combine: bool) -> None:
        """Load a split in its own words. With `combine`, `valid1` and so on follow `valid`."""
        names = numbered_splits(self.folder, split) if combine else [split]
        dictionaries = (self.src_dict, self.tgt_dict)
        parts = [original_split(self.folder, name, dictionaries, self.layout) for name in names]
        self.datasets[split] = PairDataset.joined(parts)
        self.check_input(self.folder.text(split, SOURCE))
        self._replaced[split] = cache(partial(self._replace_for_validation, names))
        if self._generating:
            flags = self._generation_flags
            if flags.prefix_size or flags.score_reference:
                self.folder.text(split, TARGET)  # This refuses a split that has no references.

    def _replace_for_validation(self, names: list[str]) -> PairDataset:
        links = self.cfg.load_alignments
        parts = []
        for name in names:
            parts.append(
                self.setup.replaced(self.folder, name, self.layout, training=False, links=links)
            )
        return PairDataset.joined(parts)

    @refusing
    def filter_indices_by_size(self, indices: Any, dataset: Any, *args: Any, **kwargs: Any) -> Any:
        """Keep only this process's sentences under --num-shards, which fairseq itself ignores.

        Sentences are dealt out, and not batches, since there may be fewer batches than shards.
        """
        indices = super().filter_indices_by_size(indices, dataset, *args, **kwargs)
        num_shards, shard_id = self.cfg.num_shards, self.cfg.shard_id
        if num_shards == 1 or not self._generating or dataset not in self.datasets.values():
            return indices
        indices = indices[indices % num_shards == shard_id]
        if not len(indices):
            raise UsageError(
                f"shard {shard_id} gets none of the {len(dataset):,} sentences; give a lower "
                "--num-shards"
            )
        return indices

    def train_step(
        self, sample: Batch, model: Any, criterion: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if self.setup.method.guided:
            criterion = guided(criterion)
        if self.cfg.amp and not sample["target"].is_cuda:  # fairseq's --amp serves GPUs only.
            criterion = torch.autocast("cpu", torch.bfloat16)(criterion)
        return super().train_step(sample, model, criterion, *args, **kwargs)

    @refusing
    def valid_step(self, sample: Batch, model: Any, criterion: Any) -> Any:
        replaced = sample
        split = sample["split"]
        if split:  # A batch of the training text names no split, and is replaced already.
            dataset = self._replaced[split]()
            replaced = to_device(dataset.collater(sample["id"].tolist()), model)
        return super().valid_step({**replaced, "original": sample}, model, criterion)

    def _inference_with_bleu(self, generator: Any, sample: Batch, model: Any) -> Any:
        """Score restored translations against the real references, for --eval-bleu."""
        original = sample["original"]
        sources, _, _ = self._read_batch(original)
        results = self.translating.translate(self.search(generator, [model]), sources)
        outputs = [ranked[0].text.split() for ranked in results]
        references = []
        for ids in original["target"]:
            words, _ = group(self.tgt_dict.tokens(ids), self.folder.manifest.subwords)
            references.append(words)
        return validation_bleu(self.cfg, outputs, references, self.tokenizer)

    @refusing
    def build_tokenizer(self, args: Any) -> Any:
        tokenizer = super().build_tokenizer(args)
        if tokenizer:
            self.raw = PipelineTokenizer(tokenizer, bool(self._generation_flags.constraints))
        return self.raw

    def build_bpe(self, args: Any) -> Any:
        self.bpe = super().build_bpe(args)
        return self.bpe

    @refusing
    def build_generator(
        self, models: Any, args: Any, seq_gen_cls: Any = None, **kwargs: Any
    ) -> Any:
        method = self.setup.method
        if self._generating:
            check_search(args, models, method, self.translating.restores, kwargs)
        generator = super().build_generator(
            models, args, seq_gen_cls or SequenceGenerator, **kwargs
        )
        self._search_flags[generator] = args
        if isinstance(generator, SequenceGenerator):
            patches.mend_repeat_blocker(generator)
            never_written = [self.tgt_dict.bos(), *self.tgt_dict.padding]
            if method.forbids_unk:
                never_written.append(self.tgt_dict.unk())
            patches.suppress(generator, never_written)
        return generator

    def search(self, generator: Any, models: Sequence[Any], raw: bool = False) -> Search:
        """Join a generator with the flags that it was built from. `raw` tells of raw input."""
        args = self._search_flags.get(generator)
        nbest = getattr(args, "nbest", 1)
        is_hub = self._generating and not self.cfg.path
        if is_hub:  # The hub interface returns the whole beam.
            nbest = getattr(generator, "beam_size", 1)
        alignment = getattr(args, "print_alignment", None)
        return Search(
            generator,
            models,
            self.translating.restores,
            nbest,
            str(alignment) if alignment else None,
            self.raw if raw else None,
            self.bpe,
            paragraphs=is_hub and self.translating.restores,
        )

    @refusing
    def inference_step(
        self,
        generator: Any,
        models: Sequence[Any],
        sample: Batch,
        prefix_tokens: torch.Tensor | None = None,
        constraints: torch.Tensor | None = None,
    ) -> list[list[dict[str, Any]]]:
        sources, numbers, lines = self._read_batch(sample)
        search = self.search(generator, models, raw=bool(lines))
        if not isinstance(generator, SequenceGenerator):
            if sample.get("target") is None:
                raise UsageError("scoring needs references; use fairseq-generate --score-reference")
            targets = [self.tgt_dict.tokens(ids) for ids in sample["target"]]
            return score_references(self.translating, search, sources, targets)
        if constraints is not None:
            for number, row in zip(numbers, constraints, strict=True):
                phrases = [self.tgt_dict.string(ids) for ids in unpack_constraints(row)]
                check_text(" ".join(phrases), number)

        results = self.translating.translate(search, sources, lines, prefix_tokens, constraints)
        self._report(numbers, results, bool(lines))
        _, encoder = self.translating.encoders(search)
        hypotheses = []
        for tokens, ranked in zip(sources, results, strict=True):
            hypotheses.append(
                [as_fairseq(result, tokens, encoder, search.alignment) for result in ranked]
            )
        return hypotheses
