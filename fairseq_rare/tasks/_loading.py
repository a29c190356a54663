"""Load a checkpoint under our task, as `fairseq-interactive` would."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairseq import checkpoint_utils, options, tasks, utils
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

from .._errors import RareError, UsageError
from .._folder.folder import Folder
from ..models import rare_lstm  # noqa: F401  (registers the architectures)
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
