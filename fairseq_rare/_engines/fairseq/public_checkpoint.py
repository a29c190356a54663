"""Read a stranger's checkpoint without running any code that it holds."""

from __future__ import annotations

import ast
import os
import pickle
from argparse import Namespace
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import regex
import torch
from fairseq import checkpoint_utils
from fairseq.logging import meters

from ..._errors import RareError
from ..model_files import reading
from .patches import allow_checkpoint_types


def read_checkpoint(path: Path) -> dict[str, Any]:
    """fairseq's state, brought up to date by fairseq."""
    if torch.__version__ < "2.6":  # torch compares it as a version
        raise RareError(
            f"{path}: torch {torch.__version__} would run any code that a checkpoint holds; "
            "install torch 2.6 or later"
        )
    allow_checkpoint_types()
    _allow_old_types()
    with reading(path), _weights_only():
        try:
            state: dict[str, Any] = checkpoint_utils.load_checkpoint_to_cpu(str(path))
        except pickle.UnpicklingError as error:
            found = regex.search(r"GLOBAL (\S+)", str(error))
            cause = f"holds a {found[1]}, which could run code" if found else "is no checkpoint"
            raise RareError(f"{path}: {cause}; give one of weights and settings only") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise RareError(f"{path}: is not a fairseq checkpoint; give the model's .pt") from error
        for section in (state.get("args"), state["cfg"]["model"], state["cfg"]["task"]):
            _disarm(_as_mapping(section))
    return state


def stored_settings(state: dict[str, Any]) -> dict[str, Any]:
    """The flags of the task, the tokenizer and the BPE that it was trained with."""
    if state.get("args") is not None:
        return dict(vars(state["args"]))
    settings: dict[str, Any] = {}
    for name in ("tokenizer", "bpe", "task"):
        section = _as_mapping(state["cfg"].get(name))
        settings.update({key: section[key] for key in section if key in section})
        settings[name] = section.get("_name") or section.get(name)
    return settings


@contextmanager
def _weights_only() -> Iterator[None]:
    """Whatever this build of fairseq asks of torch, and whatever the shell has set."""
    force, forbid = "TORCH_FORCE_WEIGHTS_ONLY_LOAD", "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"
    before = {name: os.environ.pop(name) for name in (force, forbid) if name in os.environ}
    os.environ[force] = "1"
    try:
        yield
    finally:
        del os.environ[force]
        os.environ.update(before)


def _as_mapping(section: Any) -> MutableMapping[str, Any]:
    return vars(section) if isinstance(section, Namespace) else section or {}


def _allow_old_types() -> None:
    """What the checkpoints of 2018 to 2020 hold, under the names that it had then."""
    old: list[Any] = [
        (meter, f"{module}.{meter.__name__}")
        for meter in (meters.AverageMeter, meters.StopwatchMeter, meters.TimeMeter)
        for module in ("fairseq.meters", "fairseq.logging.meters")
    ]
    for value in (np.zeros(0), np.int64(0)):
        rebuild: Any = value.__reduce__()[0]
        old.append((rebuild, f"numpy.core.multiarray.{rebuild.__name__}"))
    torch.serialization.add_safe_globals(old)


def _disarm(settings: MutableMapping[str, Any]) -> None:
    """fairseq passes some settings to `eval`, and opens the files that some others name."""
    for key in list(settings):
        value = settings.get(key)
        if isinstance(value, str) and (key.endswith("_embed_path") or _holds_call(value)):
            settings[key] = None


def _holds_call(text: str) -> bool:
    if "(" not in text:
        return False
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except SyntaxError:
        return False
    return any(isinstance(node, ast.Call) for node in ast.walk(tree))
