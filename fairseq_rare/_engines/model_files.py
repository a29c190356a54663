"""The files of a downloaded model: what they are called, and what to say when they are damaged."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._errors import RareError

CTRANSLATE2_WEIGHTS = "model.bin"
TRANSFORMERS_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
"""These are in the order in which transformers prefers them."""
TOKENIZERS = ("tokenizer.json", "spiece.model", "sentencepiece.bpe.model", "source.spm")
"""A model for transformers has at least one of these."""
CHAT_TEMPLATE = "chat_template.jinja"
"""An older chat model has its template in tokenizer_config.json."""
BPE_CODES = ("bpecodes", "code", "codes", "bpe.codes")
"""fairseq's models are published with their BPE codes under one of these names."""
MODEL_TYPES = ("t5", "marian", "m2m_100", "mbart")
"""We can run these values of config.json's `model_type`. MADLAD's is t5, and NLLB's m2m_100."""
FAMILY_NAMES = "T5, MADLAD-400, Marian, M2M-100, NLLB, mBART and mBART-50"


class SharedWeights:
    """Keeps the networks that have been loaded, so that engines for several languages share one."""

    def __init__(self) -> None:
        self._networks: dict[Path | str, Any] = {}

    def network_of(self, place: Path | str, load: Callable[[], Any]) -> Any:
        """Return the network of a folder or a URL. Only the first call for it runs `load`."""
        if place not in self._networks:
            self._networks[place] = load()
        return self._networks[place]


def holds_any(folder: Path, names: Iterable[str]) -> bool:
    return first_file(folder, names) is not None


def first_file(folder: Path, names: Iterable[str]) -> Path | None:
    """Return the first of the named files that the folder holds."""
    for name in names:
        if (folder / name).is_file():
            return folder / name
    return None


def only_file(folder: Path, pattern: str) -> Path | None:
    """Return the file that matches a glob pattern, and refuse to guess among several."""
    found = sorted(path for path in folder.glob(pattern) if path.is_file())
    if len(found) > 1:
        raise RareError(
            f"{folder}: holds both {found[0].name} and {found[1].name}; "
            "keep only the model's own there"
        )
    return found[0] if found else None


def first_line(error: BaseException) -> str:
    """Shorten a library's error so that it can be quoted within one of ours."""
    lines = str(error).strip().splitlines()
    if not lines:
        return type(error).__name__
    return lines[0].rstrip(".: ")


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    """Turn what a library's loader raises for a damaged file, of any class, into one clear line."""
    try:
        yield
    except (RareError, ImportError):
        raise
    except Exception as error:
        raise RareError(
            f"{path}: cannot be loaded ({first_line(error)}); download or copy it again"
        ) from error


def read_settings(path: Path) -> dict[str, Any]:
    """Read a JSON object. It is empty if there is no such file."""
    if not path.is_file():
        return {}
    with reading(path):
        return dict(json.loads(path.read_bytes()))


def is_chat_model(folder: Path) -> bool:
    """Tell whether a model for transformers has a chat template, and writes on from its prompt."""
    config = read_settings(folder / "config.json")
    if config.get("model_type") in MODEL_TYPES or config.get("is_encoder_decoder"):
        return False
    in_settings = read_settings(folder / "tokenizer_config.json").get("chat_template")
    return bool(in_settings) or (folder / CHAT_TEMPLATE).is_file()


def check_model_type(name: str, config: dict[str, Any]) -> None:
    """Refuse a model for transformers whose config.json names a family that we cannot run."""
    model_type = config.get("model_type")
    if model_type not in MODEL_TYPES:
        raise RareError(
            f"{name}: a model of type {model_type} is not a sequence-to-sequence translator that "
            f"can be run here, and it has no chat template; "
            f"the families are chat models, {FAMILY_NAMES}"
        )


def fingerprint_of(files: Iterable[Path], *settings: object) -> str:
    """Make a string that changes when a file or a setting does.

    Weights are too large to read for this, so a file counts by its path, size and time.
    """
    facts = []
    for file in sorted(files):
        status = file.stat()
        facts.append((str(file.resolve()), status.st_size, status.st_mtime_ns))
    return hashlib.sha256(repr((facts, settings)).encode()).hexdigest()[:32]
