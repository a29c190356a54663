"""Load a checkpoint under our task, as `fairseq-interactive` would."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from fairseq import checkpoint_utils, options, tasks, utils
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

from .._errors import RareError, UsageError
from .._folder.folder import Folder
from .._pipeline.result import Result
from .._text.glossary import Glossary
from .._text.subwords import group
from ..models import rare_lstm  # noqa: F401  (registers the architectures)
from ._hypotheses import restored_tokens
from ._reporting import Refusal
from .rare_translation import RareTranslationTask


def load(data: str, path: str, flags: Sequence[str]) -> tuple[Any, RareTranslationTask, list[Any]]:
    """fairseq's config, the task, and the models ready for inference."""
    source, target = Folder.open(Path(data)).langs
    argv = [data, "--task", "rare_translation", "--path", path, "-s", source, "-t", target, *flags]
    try:
        parser = options.get_interactive_generation_parser()
        args, unknown = options.parse_args_and_arch(parser, argv, parse_known=True)
        if unknown:
            raise UsageError(f"fairseq-interactive has no option {unknown[0]}")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # hydra's, of how fairseq uses it
            cfg = convert_namespace_to_omegaconf(args)
        task = tasks.setup_task(cfg.task)
        models, _ = checkpoint_utils.load_model_ensemble(utils.split_paths(path), task=task)
    except Refusal as refusal:
        assert isinstance(refusal.__cause__, RareError)
        raise refusal.__cause__ from None
    except SystemExit:  # argparse has said why
        raise UsageError(f"fairseq-interactive refuses {' '.join(flags)}") from None
    for model in models:
        model.prepare_for_inference_(cfg)
    return cfg, task, models


class OwnTranslator:
    """Checkpoints and their prepared folder, loaded with the flags of `fairseq-interactive`."""

    def __init__(self, folder: Folder, path: str, options: Mapping[str, Any]) -> None:
        given = {"tokenizer": "rare", "restore_rare": True, **options}
        if not given["restore_rare"]:
            given["no_restore_rare"] = True
        flags = []
        for name, value in given.items():
            flag = "--" + name.replace("_", "-")
            if value is not None and value is not False:
                flags.append(flag if value is True else f"{flag}={value}")
        cfg, task, models = load(str(folder.path), path, flags)
        for model in models:
            if cfg.common.fp16:
                model.half()
            if torch.cuda.is_available() and not cfg.common.cpu:
                model.cuda()
        self.restores: bool = task.restores
        self.glossary: Glossary | None = task.glossary
        self._task, self._models = task, models
        self._generator = task.build_generator(models, cfg.generation)
        self._raw = task.build_tokenizer(cfg.tokenizer) is not None
        bpe = task.build_bpe(cfg.bpe)
        # As under fairseq-interactive, a subword model with neither takes pieces and gives them.
        self._pieces = None if self._raw or bpe else folder.manifest.subwords
        self._batch_size = cfg.dataset.batch_size or 64

    def translate(
        self, texts: Sequence[str], glossaries: Sequence[Glossary | None]
    ) -> list[Result]:
        task = self._task
        if not self._raw:
            task.check_input(map(str.split, texts))
        if self._pieces:
            texts = [" ".join(group(text.split(), self._pieces)[0]) for text in texts]
        pipeline = task.pipeline(
            self._generator, self._models, self.restores, self._batch_size, self._raw
        )
        results = pipeline.translate(texts, glossaries)
        return [self._in_pieces(result) for result in results] if self._pieces else results

    def _in_pieces(self, result: Result) -> Result:
        tokens = restored_tokens(result, self._task.setup.encoders[1])
        return replace(result, text=" ".join(token.text for token in tokens))
