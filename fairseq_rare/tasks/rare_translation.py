"""The `rare_translation` task: fairseq's hooks, and nothing of the method itself."""

from __future__ import annotations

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
from ._checkpoints import Checkpoints
from ._config import RareTranslationConfig
from ._flags import check_command, check_search
from ._hypotheses import as_fairseq
from ._lines import check_text
from ._references import score_references, validation_bleu
from ._reporting import refusing
from ._splits import check_training_split, numbered_splits, open_shards, original_split
from ._tokenizer import PipelineTokenizer
from ._translating import Search, Translating
from ._wrapping import WrappingTask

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
        """For each split, how validation gets its replaced pairs."""
        self._search_flags: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        patches.after_parsing(parser, refusing(partial(check_command, parser)))

    @classmethod
    @refusing
    def setup_task(cls, cfg: RareTranslationConfig, **_: Any) -> RealWordsTask:
        first = Path(utils.split_paths(cfg.data)[0])
        if cfg.path and first.is_dir() and not (first / RARE).is_dir():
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
        """Made once the checkpoint, if there is one, has said what it was trained with."""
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
    def _generation(self) -> Any:
        return patches.whole_config(self.cfg).generation

    @property
    def keeps_long_lines(self) -> bool:
        return self._generating and not self._generation.score_reference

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
        folder, layout, links = self.folder, self.layout, self.cfg.load_alignments
        if split == self.cfg.train_subset and not self._generating:
            shard = self._shards[(epoch - 1) % len(self._shards)]
            check_training_split(shard, split)
            links = links or self.setup.method.guided
            self.datasets[split] = self.setup.replaced(shard, split, layout, True, links)
            return
        names = numbered_splits(folder, split) if combine else [split]
        parts = [original_split(folder, n, (self.src_dict, self.tgt_dict), layout) for n in names]
        self.datasets[split] = PairDataset.joined(parts)
        self.check_input(folder.text(split, SOURCE))
        self._replaced[split] = cache(
            lambda: PairDataset.joined(
                [self.setup.replaced(folder, name, layout, False, links) for name in names]
            )
        )
        if self._generating and (self._generation.prefix_size or self._generation.score_reference):
            folder.text(split, TARGET)  # refuses a split that has no references

    def get_batch_iterator(self, dataset: Any, **settings: Any) -> Any:
        if self._generating and dataset in self.datasets.values():
            settings = patches.generation_shard(settings, self.cfg.num_shards, self.cfg.shard_id)
        return super().get_batch_iterator(dataset, **settings)

    def train_step(
        self, sample: Batch, model: Any, criterion: Any, *args: Any, **kwargs: Any
    ) -> Any:
        criterion = guided(criterion) if self.setup.method.guided else criterion
        if self.cfg.amp and not sample["target"].is_cuda:  # fairseq's --amp serves GPUs only
            criterion = torch.autocast("cpu", torch.bfloat16)(criterion)
        return super().train_step(sample, model, criterion, *args, **kwargs)

    @refusing
    def valid_step(self, sample: Batch, model: Any, criterion: Any) -> Any:
        replaced = sample
        if split := sample["split"]:  # a batch of the training split is replaced already
            replaced = to_device(self._replaced[split]().collater(sample["id"].tolist()), model)
        return super().valid_step({**replaced, "original": sample}, model, criterion)

    def _inference_with_bleu(self, generator: Any, sample: Batch, model: Any) -> Any:
        sample, scheme = sample["original"], self.folder.manifest.subwords
        search = self.search(generator, [model])
        results = self.translating.translate(search, self._read_batch(sample)[0])
        outputs = [ranked[0].text.split() for ranked in results]
        targets = [group(self.tgt_dict.tokens(ids), scheme)[0] for ids in sample["target"]]
        return validation_bleu(self.cfg, outputs, targets, self.tokenizer)

    @refusing
    def build_tokenizer(self, args: Any) -> Any:
        tokenizer = super().build_tokenizer(args)
        if tokenizer:
            self.raw = PipelineTokenizer(tokenizer, bool(self._generation.constraints))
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
            banned = self.tgt_dict.padding + [self.tgt_dict.unk()] * method.forbids_unk
            patches.suppress(generator, [self.tgt_dict.bos(), *banned])
        return generator

    def search(self, generator: Any, models: Sequence[Any], raw: bool = False) -> Search:
        args = self._search_flags.get(generator)
        nbest = getattr(args, "nbest", 1)
        is_hub = self._generating and not self.cfg.path
        if is_hub:  # it returns the whole beam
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
        for number, row in zip(numbers, () if constraints is None else constraints, strict=False):
            check_text(" ".join(map(self.tgt_dict.string, unpack_constraints(row))), number)
        results = self.translating.translate(search, sources, lines, prefix_tokens, constraints)
        self._report(numbers, results, bool(lines))
        encoder = self.translating.encoders(search)[1]
        return [
            [as_fairseq(result, tokens, encoder, search.alignment) for result in ranked]
            for tokens, ranked in zip(sources, results, strict=True)
        ]
