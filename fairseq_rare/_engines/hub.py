"""Fetch a model from the Hugging Face Hub. One that is in the cache needs no network."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from .._errors import RareError
from .model_files import (
    CTRANSLATE2_WEIGHTS,
    TOKENIZERS,
    TRANSFORMERS_WEIGHTS,
    check_model_type,
    first_line,
    holds_any,
    read_settings,
)

_WEIGHTS = (*TRANSFORMERS_WEIGHTS, CTRANSLATE2_WEIGHTS)
_SMALL_FILES = ("*.json", "*.model", "*.spm", "*_vocabulary.txt")
_SECONDS_TO_ANSWER = 10


def cached_model(name: str) -> Path | None:
    with _asking_for(name):
        config = hub.try_to_load_from_cache(name, "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if holds_any(folder, _WEIGHTS) and holds_any(folder, TOKENIZERS) else None


def list_files(name: str) -> list[str]:
    with _asking_for(name):
        files = hub.model_info(name, timeout=_SECONDS_TO_ANSWER).siblings or []
    return [file.rfilename for file in files if "/" not in file.rfilename]


def download_model(name: str, files: list[str]) -> Path:
    """The folder in the cache, with one set of weights out of the several that `files` may hold."""
    weights = next((file for file in _WEIGHTS if file in files), None)
    if weights is None or "config.json" not in files:
        raise RareError(
            f"{name}: holds no weights for transformers or CTranslate2; "
            "for a fairseq checkpoint, download it and give its path"
        )
    config = download_file(name, "config.json")
    if weights != CTRANSLATE2_WEIGHTS:
        check_model_type(name, read_settings(config))
    shards = weights.removesuffix(".index.json").replace(".", "-*-of-*.")
    # The weights, or their index, come last: `cached_model` takes them for a finished download.
    for file in files:
        if file not in _WEIGHTS and any(fnmatch(file, p) for p in (*_SMALL_FILES, shards)):
            download_file(name, file)
    return download_file(name, weights).parent


def download_file(name: str, file: str) -> Path:
    with _asking_for(name):
        return Path(hub.hf_hub_download(name, file))


def cached_or_downloaded(name: str, file: str) -> Path:
    cached = hub.try_to_load_from_cache(name, file)
    return Path(cached) if isinstance(cached, str) else download_file(name, file)


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    try:
        yield
    except errors.HFValidationError as error:
        raise RareError(f"{name}: no such file or folder") from error
    except Exception as error:  # The classes for a failed connection differ between versions.
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise RareError(
                f"{name}: no such file or folder, and the Hugging Face Hub offers no model of "
                "that name; check the spelling, or run `hf auth login` if it is private or gated"
            ) from error
        raise RareError(
            f"{name}: no such file or folder, and it cannot be downloaded from the Hugging Face "
            f"Hub ({first_line(error)}); check the network, or give a folder that holds the model"
        ) from error
