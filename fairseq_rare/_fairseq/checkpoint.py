"""Read a checkpoint without running any code that it holds."""

from __future__ import annotations

import ast
import pickle
from argparse import Namespace
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import regex
import torch
from fairseq import checkpoint_utils

from .._engines.model_files import reading
from .._errors import RareError
from .patches import allow_checkpoint_types, weights_only


def read_checkpoint(path: Path, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Read a checkpoint's state, which fairseq brings up to date if it is old.

    `overrides` replace settings that it stores, as fairseq's `--model-overrides` do.
    """
    if torch.__version__ < "2.6":  # torch compares this as a version, and not as text.
        raise RareError(
            f"{path}: torch {torch.__version__} would run any code that a checkpoint holds; "
            "install torch 2.6 or later"
        )
    allow_checkpoint_types()
    with reading(path), weights_only():
        try:
            state: dict[str, Any] = checkpoint_utils.load_checkpoint_to_cpu(str(path), overrides)
        except pickle.UnpicklingError as error:
            cause = "is no checkpoint"
            if found := regex.search(r"GLOBAL (\S+)", str(error)):
                cause = f"holds a {found[1]}, which could run code"
            raise RareError(f"{path}: {cause}; give one of weights and settings only") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise RareError(f"{path}: is not a fairseq checkpoint; give the model's .pt") from error
        for section in (state.get("args"), state["cfg"]["model"], state["cfg"]["task"]):
            _disarm(_as_mapping(section))
    return state


def stored_settings(state: dict[str, Any]) -> dict[str, Any]:
    """Return the flags of the task, the tokenizer and the BPE that a model was trained with."""
    if state.get("args") is not None:
        return dict(vars(state["args"]))
    settings: dict[str, Any] = {}
    for name in ("tokenizer", "bpe", "task"):
        section = _as_mapping(state["cfg"].get(name))
        for key in section:
            # OmegaConf lists a key whose value is missing, but does not count it as present.
            if key in section:
                settings[key] = section[key]
        settings[name] = section.get("_name") or section.get(name)
    return settings


def _as_mapping(section: Any) -> MutableMapping[str, Any]:
    if isinstance(section, Namespace):
        return vars(section)
    return section or {}


def _disarm(settings: MutableMapping[str, Any]) -> None:
    """Clear the settings that fairseq would pass to `eval`, or open as a file."""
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
