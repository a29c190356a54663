"""`fairseq-interactive --restore-rare` for a stock checkpoint that has no prepared folder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from fairseq import utils
from fairseq.data import data_utils
from fairseq.tasks.translation import TranslationTask

from .._engines.model_files import reading
from .._errors import RareError, UsageError
from .._fairseq.dictionary import OpenDictionary
from .._fairseq.fastbpe import FastBPE
from .._fairseq.patches import whole_config
from .._fairseq.public_engine import PublicEngine
from .._fairseq.steps import flag_of
from .._fairseq.training.datasets import Batch
from .._fairseq.training.metadata import STATE_KEY
from .._languages.pair import Languages
from .._pipeline.pipeline import Pipeline
from .._pipeline.result import Result
from .._pipeline.strategies import repairing_pipeline
from .._pipeline.translation import Input
from .._rare.folder.folder import RARE, Folder
from .._rare.subwords import scheme_of
from .._terms.files import read_glossary
from ._base import RealWordsTask
from ._checkpoints import fits_dictionaries
from ._config import RareTranslationConfig
from ._flags import glossary_paths
from ._reporting import refusing
from ._tokenizer import NAME, PipelineTokenizer

_FLAGS_THAT_NEED_A_FOLDER = (
    "rare_method rare_keep_source rare_lookup rare_threshold rare_attention_layer rare_without "
    "constraints print_alignment match_source_len"
).split()


class WrappingTask(RealWordsTask):
    """This task translates as the stock task does, checks the result, and repairs what failed."""

    def __init__(self, cfg: RareTranslationConfig) -> None:
        self._data = Path(utils.split_paths(cfg.data)[0])
        self._refuse_flags_that_need_a_folder(cfg)
        self._languages = self._find_languages(cfg)
        with reading(self._data):
            self._stock = TranslationTask.setup_task(cfg)
        super().__init__(cfg, _opened(self._stock.src_dict), _opened(self._stock.tgt_dict))
        self._tokenizer: Any = None
        self._generator: Any = None
        self._models: Sequence[Any] = ()
        self._nbest = whole_config(cfg).generation.nbest
        self._glossary = None
        if paths := glossary_paths(cfg.rare_glossary):
            self._glossary = read_glossary(paths, self._languages.source, self._languages.target)

    def _refuse_flags_that_need_a_folder(self, cfg: RareTranslationConfig) -> None:
        whole = whole_config(cfg)
        given = {**cfg, **whole.generation}
        flags = [flag_of(name) for name in _FLAGS_THAT_NEED_A_FOLDER if given[name]]
        if getattr(whole.tokenizer, "_name", None) == NAME:
            flags.append(f"--tokenizer {NAME}")
        if flags:
            raise UsageError(
                f"{flags[0]} needs a {RARE}/ folder in {self._data}; leave it out, or run "
                "`fairseq-rare prepare` with --srcdict and --tgtdict"
            )

    def _find_languages(self, cfg: RareTranslationConfig) -> Languages:
        """Take the languages from the flags, or else from the folder, and note them in `cfg`."""
        if not (cfg.source_lang and cfg.target_lang):
            cfg.source_lang, cfg.target_lang = data_utils.infer_language_pair(str(self._data))
        if not cfg.source_lang:
            raise UsageError(f"{self._data}: does not tell its languages; give -s and -t")
        for lang in (cfg.source_lang, cfg.target_lang):
            if not (self._data / f"dict.{lang}.txt").is_file():
                raise RareError(f"{self._data}: has no dict.{lang}.txt; give the model's folder")
        return Languages(cfg.source_lang, cfg.target_lang)

    @refusing
    def load_dataset(self, *args: Any, **kwargs: Any) -> None:
        Folder.open(self._data)  # This refuses, since binarised text has lost its rare words.

    @refusing
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if STATE_KEY in state_dict:
            raise RareError(
                f"{self.cfg.path}: was trained under rare_translation; give its prepared folder "
                f"in place of {self._data}"
            )

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = self._stock.build_model(cfg, from_checkpoint)
        model._register_load_state_dict_pre_hook(self._check_sizes)
        return model

    @refusing
    def _check_sizes(self, weights: dict[str, Any], *_: Any) -> None:
        if not fits_dictionaries(weights, len(self.src_dict), len(self.tgt_dict)):
            raise RareError(
                f"{self.cfg.path}: was trained with another vocabulary than that of {self._data}; "
                "give its own folder"
            )

    def build_generator(self, models: Any, args: Any, **kwargs: Any) -> Any:
        self._models = models
        self._generator = self._stock.build_generator(models, args, **kwargs)
        return self._generator

    def build_tokenizer(self, args: Any) -> Any:
        self._tokenizer = super().build_tokenizer(args)
        self.raw = PipelineTokenizer(self._tokenizer)
        return self.raw

    @refusing
    def build_bpe(self, args: Any) -> Any:
        if getattr(args, "_name", None) == "fastbpe":
            self.bpe = FastBPE(Path(args.bpe_codes))
        else:
            self.bpe = super().build_bpe(args)
        if not self.bpe and scheme_of(self.src_dict.symbols):
            raise UsageError(
                f"{self.cfg.path}: reads subwords, and --restore-rare needs whole words; give the "
                "text unsegmented, and the model's --bpe with its --sentencepiece-model or "
                "--bpe-codes"
            )
        return self.bpe

    @cached_property
    def _engine(self) -> PublicEngine:
        return PublicEngine(self._stock, self._models, self._generator, self._tokenizer, self.bpe)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return repairing_pipeline(self._engine, self._languages, nbest=self._nbest)

    @refusing
    def inference_step(
        self, generator: Any, models: Sequence[Any], sample: Batch, **_: Any
    ) -> list[list[dict[str, Any]]]:
        sources, numbers, lines = self._read_batch(sample)
        texts = lines or [" ".join(tokens) for tokens in sources]
        results = self._pipeline.translate_nbest([Input(text, self._glossary) for text in texts])
        self._report(numbers, results, bool(lines))
        return [list(map(self._as_fairseq, ranked)) for ranked in results]

    def _as_fairseq(self, result: Result) -> dict[str, Any]:
        """Return a hypothesis with the model's scores for the finished text and the real source."""
        tokens, scores = self._engine.scored_tokens(result.segment.source, result.text)
        score = sum(scores)
        if self._generator.normalize_scores:
            score /= len(scores) ** self._generator.len_penalty
        return {
            "tokens": self.tgt_dict.sentence(self.tgt_dict.open_ids(tokens)),
            "score": torch.tensor(score),
            "positional_scores": torch.tensor(scores),
            "alignment": [],
        }


def _opened(dictionary: Any) -> OpenDictionary:
    """Return a copy of one of fairseq's dictionaries that can also hold words outside it."""
    entries = list(zip(dictionary.symbols, dictionary.count, strict=True))
    return OpenDictionary(entries[dictionary.nspecial :])
