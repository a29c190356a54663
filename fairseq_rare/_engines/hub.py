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
    BPE_CODES,
    CHAT_TEMPLATE,
    CTRANSLATE2_WEIGHTS,
    TOKENIZERS,
    TRANSFORMERS_WEIGHTS,
    first_line,
    holds_any,
)

_WEIGHTS = (*TRANSFORMERS_WEIGHTS, CTRANSLATE2_WEIGHTS)
_SMALL_FILES = ("*.json", "*.model", "*.spm", "*_vocabulary.txt", CHAT_TEMPLATE, *BPE_CODES)
"""These patterns match a model's settings, its vocabularies and its tokenizer."""
_SECONDS_TO_ANSWER = 10


def cached_model(name: str) -> Path | None:
    """Return the model's folder in the cache, if its download was finished."""
    with _asking_for(name):
        config = hub.try_to_load_from_cache(name, "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    has_tokenizer = holds_any(folder, [*TOKENIZERS, *BPE_CODES]) or any(folder.glob("*.model"))
    if has_tokenizer and holds_any(folder, _WEIGHTS):
        return folder
    return None


def list_files(name: str) -> list[str]:
    """Ask the Hub for the names of a model's files, apart from those in subfolders."""
    with _asking_for(name):
        files = hub.model_info(name, timeout=_SECONDS_TO_ANSWER).siblings or []
    return [file.rfilename for file in files if "/" not in file.rfilename]


def choose_weights(name: str, files: list[str]) -> str:
    """Return the one set of weights to download, out of the several that `files` may hold."""
    for weights in _WEIGHTS:
        if weights in files and "config.json" in files:
            return weights
    raise RareError(
        f"{name}: holds no weights for transformers or CTranslate2; "
        "for a fairseq checkpoint, download it and give its path"
    )


def download_small_files(name: str, files: list[str]) -> Path:
    """Download all that is needed but the weights, and return the folder in the cache."""
    for file in files:
        if file not in _WEIGHTS and any(fnmatch(file, pattern) for pattern in _SMALL_FILES):
            download_file(name, file)
    return download_file(name, "config.json").parent


def download_weights(name: str, files: list[str], weights: str) -> Path:
    """Download `weights`, with its shards if it is an index, and return the folder in the cache."""
    shard_pattern = weights.removesuffix(".index.json").replace(".", "-*-of-*.")
    for file in files:
        if fnmatch(file, shard_pattern):
            download_file(name, file)
    # This comes last, because `cached_model` takes it for the sign of a finished download.
    return download_file(name, weights).parent


def download_file(name: str, file: str) -> Path:
    with _asking_for(name):
        return Path(hub.hf_hub_download(name, file))


def cached_or_downloaded(name: str, file: str) -> Path:
    """Return one file of a model, and use the network only if the cache lacks it."""
    cached = hub.try_to_load_from_cache(name, file)
    if isinstance(cached, str):
        return Path(cached)
    return download_file(name, file)


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    """Turn a failed request into one line that says whether the name or the network is at fault."""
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
