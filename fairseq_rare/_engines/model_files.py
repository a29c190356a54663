"""The files of a downloaded model: what they are called, and what to say when they are damaged."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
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
"""In the order in which transformers prefers them."""
TOKENIZERS = ("tokenizer.json", "spiece.model", "sentencepiece.bpe.model", "source.spm")
MODEL_TYPES = ("t5", "marian", "m2m_100", "mbart")
"""The values of `model_type` in config.json that we can run. NLLB's is m2m_100."""
FAMILY_NAMES = "T5, Marian, M2M-100, NLLB, mBART and mBART-50"


def holds_any(folder: Path, names: Iterable[str]) -> bool:
    return any((folder / name).is_file() for name in names)


def first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".: ")


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    """Around a library's loader. They raise errors of every class for a damaged file."""
    try:
        yield
    except (RareError, ImportError):
        raise
    except Exception as error:
        raise RareError(
            f"{path}: cannot be loaded ({first_line(error)}); download or copy it again"
        ) from error


def read_settings(path: Path) -> dict[str, Any]:
    """A JSON object, which is empty if there is no such file."""
    with reading(path):
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def check_model_type(name: str, config: dict[str, Any]) -> None:
    model_type = config.get("model_type")
    if model_type not in MODEL_TYPES:
        raise RareError(
            f"{name}: a model of type {model_type} is not a sequence-to-sequence translator that "
            f"can be run here; the families are {FAMILY_NAMES}"
        )


def fingerprint_of(files: Iterable[Path], *settings: object) -> str:
    """Changes when a file or a setting does. Weights are too large to read for this."""
    stats = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(files)]
    return hashlib.sha256(repr((stats, settings)).encode()).hexdigest()[:32]
