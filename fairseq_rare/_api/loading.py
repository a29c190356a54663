"""Tell from its files what kind of model this is, and load its engine."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._adapting.folder import UNADAPTED, is_adapted
from .._engines import argos
from .._engines.engine import Engine
from .._engines.model_files import (
    CTRANSLATE2_WEIGHTS,
    TOKENIZERS,
    TRANSFORMERS_WEIGHTS,
    SharedWeights,
    check_model_type,
    first_file,
    holds_any,
    is_chat_model,
    read_settings,
)
from .._errors import RareError, UsageError
from .._extras import needs
from .._languages.pair import Languages
from .chat import PROMPT_OPTIONS, SERVER_OPTIONS, load_local_model

if TYPE_CHECKING:
    from .._engines.ctranslate2 import CTranslate2Engine
    from .._engines.transformers import TransformersEngine

DEFAULT_BEAM = 4

_FILES_OF_OTHER_LIBRARIES = ("config.json", CTRANSLATE2_WEIGHTS, *TRANSFORMERS_WEIGHTS)
"""A folder that holds one of these is no fairseq model, whatever .pt files lie in it."""


def load_engine(
    model: str,
    source_lang: str,
    target_lang: str,
    beam: int | None = None,
    data: Path | None = None,
    options: Mapping[str, Any] = {},
    weights: SharedWeights | None = None,
) -> Engine:
    """Load the engine for a model that has no prepared folder. It has a `fingerprint` to cache by.

    `model` is a Hugging Face name or folder, a CTranslate2 folder, an Argos package, or fairseq
    checkpoints: a file, several joined by colons, or their folder. `data` is another place to look
    for a checkpoint's dictionaries. Every model takes the option `cpu`, which keeps it off a GPU;
    a chat model takes `style` and `prompt`, and
    the other `options` are flags of `fairseq-interactive`. Engines that are given the same
    `weights` share one network, unless they are fairseq's.
    """
    if beam is not None and beam < 1:
        raise UsageError(f"the beam must be 1 or more, not {beam}")
    if not model:
        raise UsageError("the model's name is empty")
    for option in SERVER_OPTIONS:
        if option in options:
            raise UsageError(f"{model}: the option {option} is for a server; give its url too")

    def check_kind(is_chat: bool) -> None:
        if is_chat and beam is not None:
            raise UsageError(f"{model}: a chat model has no beam; leave it out")
        for option in PROMPT_OPTIONS:
            if option in options and not is_chat:
                raise UsageError(f"{model}: is no chat model, and takes no {option}; leave it out")

    if checkpoints := find_checkpoints(model):
        check_kind(is_chat=False)
        with needs("fairseq"), logging_left_alone():
            from .._fairseq.public_loading import load_checkpoints
        beam = beam or DEFAULT_BEAM
        return load_checkpoints(checkpoints, source_lang, target_lang, beam, data, options)

    if refused := [option for option in options if option not in ("cpu", *PROMPT_OPTIONS)]:
        raise UsageError(
            f"{model}: only a fairseq checkpoint takes the option {', '.join(refused)}; "
            "leave it out"
        )
    cpu = bool(options.get("cpu"))
    weights = weights or SharedWeights()
    folder = _find_folder(model, source_lang, target_lang, check_kind)
    if (folder / CTRANSLATE2_WEIGHTS).is_file() and not holds_any(folder, TRANSFORMERS_WEIGHTS):
        library = "ctranslate2"
    else:
        library = "transformers"
        _check_weights(model, folder)
        _check_config(model, folder)
        _check_tokenizer(model, folder)
    if library == "transformers" and is_chat_model(folder):
        languages = Languages(source_lang, target_lang)
        return load_local_model(model, folder, languages, options, weights)
    beam = beam or DEFAULT_BEAM
    with needs(library):
        return _engine_class(library)(model, folder, source_lang, target_lang, beam, cpu, weights)


def find_trainable_model(model: str, source_lang: str, target_lang: str) -> Path:
    """Return the folder of a model that `adapt` can fine-tune, after downloading it if need be."""
    refusal = RareError(
        f"{model}: is no model for transformers, and only such a one can be adapted; give the "
        "Hugging Face model, or use translate --memory, which needs no training"
    )
    if not model:
        raise UsageError("the model's name is empty")
    if find_checkpoints(model):
        raise refusal

    def check_kind(is_chat: bool) -> None:
        if is_chat:
            raise RareError(
                f"{model}: is a chat model, which is not adapted; use translate --memory, which "
                "shows it the nearest pairs"
            )

    folder = _find_folder(model, source_lang, target_lang, check_kind)
    if is_adapted(folder):
        raise RareError(
            f"{model}: is adapted already; give the model as it was, {folder / UNADAPTED}, "
            "with the old memory and the new one"
        )
    if (folder / CTRANSLATE2_WEIGHTS).is_file() and not holds_any(folder, TRANSFORMERS_WEIGHTS):
        raise refusal
    _check_weights(model, folder)
    _check_config(model, folder)
    _check_tokenizer(model, folder)
    return folder


@contextmanager
def logging_left_alone() -> Iterator[None]:
    """Keep fairseq's import from setting up logging, which it does unless there is a handler."""
    handler = logging.NullHandler()
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


def find_checkpoints(model: str) -> list[Path]:
    """Return the fairseq checkpoints that `model` names. Another kind of model has none."""
    path = Path(model).expanduser()
    if path.is_dir():
        if holds_any(path, _FILES_OF_OTHER_LIBRARIES):
            return []
        return _checkpoints_in(path)
    if path.suffix == argos.ARCHIVE_SUFFIX:
        return []

    if path.exists():
        files = [path]
    elif ":" in model or path.suffix == ".pt":
        files = [Path(part).expanduser() for part in model.split(":")]
    else:
        return []
    for file in files:
        if not file.is_file():
            raise RareError(f"{file}: no such checkpoint")
        if file.name in _FILES_OF_OTHER_LIBRARIES:
            raise RareError(f"{file}: is one file of a model; give its folder, {file.parent}")
    return files


def _checkpoints_in(folder: Path) -> list[Path]:
    if checkpoint := first_file(folder, ["checkpoint_best.pt", "checkpoint_last.pt"]):
        return [checkpoint]
    found = sorted(folder.glob("*.pt"))
    # fairseq publishes an ensemble as model1.pt, model2.pt and so on.
    is_ensemble = found == sorted(folder.glob("model[0-9].pt"))
    if len(found) > 1 and not is_ensemble:
        names = ", ".join(path.name for path in found[:4])
        raise RareError(
            f"{folder}: holds several checkpoints ({names}); "
            "give one, or join them by colons for an ensemble"
        )
    return found


def _engine_class(library: str) -> type[CTranslate2Engine] | type[TransformersEngine]:
    if library == "ctranslate2":
        from .._engines.ctranslate2 import CTranslate2Engine

        return CTranslate2Engine
    from .._engines.transformers import TransformersEngine

    return TransformersEngine


def _find_folder(
    model: str, source_lang: str, target_lang: str, check_kind: Callable[[bool], None]
) -> Path:
    """Return the folder of the model's weights, after unpacking or downloading it if need be.

    `check_kind` is told whether it is a chat model, and may refuse it before a long download.
    """
    path = Path(model).expanduser()
    if path.suffix == argos.ARCHIVE_SUFFIX and not path.is_dir():
        path = argos.unpack(path)
    if not path.is_dir():
        return _from_hub(model, source_lang, target_lang, check_kind)
    check_kind(is_chat_model(path))
    if package := argos.find_package(path):
        return package / argos.MODEL_FOLDER
    return path


def _from_hub(
    name: str, source_lang: str, target_lang: str, check_kind: Callable[[bool], None]
) -> Path:
    if name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise RareError(f"{name}: no such file or folder")
    with needs("transformers"):
        from .._engines import hub
    if folder := hub.cached_model(name):
        check_kind(is_chat_model(folder))
        return folder

    # All that can be refused is refused before gigabytes of weights are downloaded.
    files = hub.list_files(name)
    weights = hub.choose_weights(name, files)
    folder = hub.download_small_files(name, files)
    check_kind(is_chat_model(folder))
    if weights == CTRANSLATE2_WEIGHTS:
        library = "ctranslate2"
    else:
        library = "transformers"
        _check_config(name, folder)
        _check_tokenizer(name, folder)
    with needs(library):
        engine_class = _engine_class(library)
        if library == "ctranslate2" or not is_chat_model(folder):
            engine_class.check_languages(name, folder, source_lang, target_lang)
    return hub.download_weights(name, files, weights)


# These checks of a folder for transformers come before the seconds that importing torch takes.


def _check_weights(name: str, folder: Path) -> None:
    if not holds_any(folder, TRANSFORMERS_WEIGHTS):
        raise RareError(
            f"{name}: holds no weights; expected model.safetensors or pytorch_model.bin "
            "(transformers), model.bin (CTranslate2), or a .pt checkpoint (fairseq)"
        )


def _check_config(name: str, folder: Path) -> None:
    if not (folder / "config.json").is_file():
        raise RareError(f"{name}: has no config.json; download or copy the model again")
    if not is_chat_model(folder):
        check_model_type(name, read_settings(folder / "config.json"))


def _check_tokenizer(name: str, folder: Path) -> None:
    # transformers would make up an empty tokenizer, and translate nothing but <unk>.
    if not holds_any(folder, TOKENIZERS):
        raise RareError(
            f"{name}: has no tokenizer ({', '.join(TOKENIZERS)}); "
            "save it there with tokenizer.save_pretrained"
        )
