"""Tell from its files what kind of model this is, and load its engine."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._engines.engine import Engine
from .._engines.model_files import (
    CTRANSLATE2_WEIGHTS,
    TOKENIZERS,
    TRANSFORMERS_WEIGHTS,
    check_model_type,
    holds_any,
    read_settings,
)
from .._errors import RareError, UsageError
from .._extras import needs

DEFAULT_BEAM = 4


def load_engine(
    model: str,
    source_lang: str,
    target_lang: str,
    beam: int | None = None,
    data: Path | None = None,
    options: Mapping[str, Any] = {},
) -> Engine:
    """The engine for a model that has no prepared folder. It has a `fingerprint` to cache by.

    `model` is a Hugging Face name or folder, a CTranslate2 folder, or fairseq checkpoints: a file,
    several joined by colons, or their folder. `data` is another place to look for a checkpoint's
    dictionaries, and `options` are flags of `fairseq-interactive`.
    """
    beam = DEFAULT_BEAM if beam is None else beam
    if beam < 1:
        raise UsageError(f"the beam must be 1 or more, not {beam}")
    if not model:
        raise UsageError("the model's name is empty")

    if checkpoints := find_checkpoints(model):
        with needs("fairseq"), logging_left_alone():
            from .._fairseq.public_loading import load_checkpoints
        return load_checkpoints(checkpoints, source_lang, target_lang, beam, data, options)

    options = dict(options)
    cpu = bool(options.pop("cpu", False))
    if options:
        raise UsageError(
            f"{model}: only a fairseq checkpoint takes the option {', '.join(options)}; "
            "leave it out"
        )
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _from_hub(model)
    if (folder / CTRANSLATE2_WEIGHTS).is_file() and not holds_any(folder, TRANSFORMERS_WEIGHTS):
        with needs("ctranslate2"):
            from .._engines.ctranslate2 import CTranslate2Engine

            return CTranslate2Engine(model, folder, source_lang, target_lang, beam, cpu)

    _check_transformers_folder(model, folder)
    with needs("transformers"):
        from .._engines.transformers import TransformersEngine

        return TransformersEngine(model, folder, source_lang, target_lang, beam, cpu)


@contextmanager
def logging_left_alone() -> Iterator[None]:
    """Importing fairseq calls `logging.basicConfig`, which does nothing if there is a handler."""
    handler = logging.NullHandler()
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


def find_checkpoints(model: str) -> list[Path]:
    """The fairseq checkpoints that `model` names; none if it is another kind of model."""
    path = Path(model).expanduser()
    if path.is_dir():
        is_other_kind = holds_any(path, ["config.json", CTRANSLATE2_WEIGHTS, *TRANSFORMERS_WEIGHTS])
        return [] if is_other_kind else _checkpoints_in(path)
    paths = [path] if path.exists() else [Path(part).expanduser() for part in model.split(":")]
    if len(paths) == 1 and not path.exists() and path.suffix != ".pt":
        return []
    for file in paths:
        if not file.is_file():
            raise RareError(f"{file}: no such checkpoint")
        if file.name in ("config.json", CTRANSLATE2_WEIGHTS, *TRANSFORMERS_WEIGHTS):
            raise RareError(f"{file}: is one file of a model; give its folder, {file.parent}")
    return paths


def _checkpoints_in(folder: Path) -> list[Path]:
    for name in ("checkpoint_best.pt", "checkpoint_last.pt"):
        if (folder / name).is_file():
            return [folder / name]
    found = sorted(folder.glob("*.pt"))
    # fairseq publishes an ensemble as model1.pt, model2.pt and so on.
    if len(found) > 1 and found != sorted(folder.glob("model[0-9].pt")):
        raise RareError(
            f"{folder}: holds several checkpoints ({', '.join(f.name for f in found[:4])}); "
            "give one, or join them by colons for an ensemble"
        )
    return found


def _from_hub(name: str) -> Path:
    if name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise RareError(f"{name}: no such file or folder")
    with needs("transformers"):
        from .._engines import hub
    if folder := hub.cached_model(name):
        return folder
    files = hub.list_files(name)
    if CTRANSLATE2_WEIGHTS not in files:
        with needs("transformers"):  # before gigabytes are downloaded for it
            import transformers  # noqa: F401
    return hub.download_model(name, files)


def _check_transformers_folder(name: str, folder: Path) -> None:
    """What can be refused without the seconds that it takes to import torch."""
    if not holds_any(folder, TRANSFORMERS_WEIGHTS):
        raise RareError(
            f"{name}: holds no weights; expected model.safetensors or pytorch_model.bin "
            "(transformers), model.bin (CTranslate2), or a .pt checkpoint (fairseq)"
        )
    if not (folder / "config.json").is_file():
        raise RareError(f"{name}: has no config.json; download or copy the model again")
    check_model_type(name, read_settings(folder / "config.json"))
    # transformers would make up an empty tokenizer, and translate nothing but <unk>.
    if not holds_any(folder, TOKENIZERS):
        raise RareError(
            f"{name}: has no tokenizer ({', '.join(TOKENIZERS)}); "
            "save it there with tokenizer.save_pretrained"
        )
