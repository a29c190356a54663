"""The steps by which fairseq's commands load a model, for when there is no command."""

from __future__ import annotations

import io
import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any

import torch
from fairseq import checkpoint_utils, options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

from .._engines.model_files import reading
from .._errors import RareError, UsageError


def flag_of(name: str) -> str:
    """Turn an option's name in Python into its flag: `max_len_a` becomes `--max-len-a`."""
    return "--" + name.replace("_", "-")


def as_flags(values: Mapping[str, Any]) -> list[str]:
    """Write options as a command line would have them. One that is None or False is left off."""
    flags = []
    for name, value in values.items():
        if value is None or value is False:
            continue
        if value is True:
            flags.append(flag_of(name))
        elif isinstance(value, Sequence) and not isinstance(value, str):
            flags.append(f"{flag_of(name)}={','.join(value)}")
        else:
            flags.append(f"{flag_of(name)}={value}")
    return flags


def parse_flags(data: Path | str, flags: Sequence[str]) -> Any:
    """Build fairseq's config for generation, from a folder of dictionaries and flags."""
    try:
        with redirect_stderr(io.StringIO()) as complaint:
            parser = options.get_generation_parser()
            arguments = [str(data), *flags]
            args, unknown = options.parse_args_and_arch(parser, arguments, parse_known=True)
    except SystemExit as error:
        if isinstance(error.__cause__, RareError):
            raise error.__cause__ from None
        cause = complaint.getvalue().rpartition("error: ")[2].strip()
        raise UsageError(f"fairseq refuses the model's options: {cause}") from None
    if unknown:
        raise UsageError(f"fairseq has no option {unknown[0].partition('=')[0]}; leave it out")
    return convert_namespace_to_omegaconf(args)


def ready_model(path: Path, state: dict[str, Any], task: Any, cfg: Any) -> Any:
    """Build the model of a checkpoint's `state`, and put it on its device for inference."""
    with reading(path):
        (model,), _, _ = checkpoint_utils.load_model_ensemble_and_task(
            [str(path)], task=task, state=state
        )
    if cfg.common.fp16:
        model.half()
    if torch.cuda.is_available() and not cfg.common.cpu:
        model.cuda()
    model.prepare_for_inference_(cfg)
    return model


@contextmanager
def quiet() -> Iterator[None]:
    """Hide fairseq's log and Python's warnings while a model loads."""
    logger = logging.getLogger("fairseq")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logger.setLevel(level)
