"""What a checkpoint says of its training, and whether it belongs to a folder."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from .._errors import RareError
from .._method.registry import METHODS
from .._storage.folder import Folder
from ._dictionary import OpenDictionary

STAMP_VERSION = 1
_KEY = "fairseq_rare"
_SOURCE_TABLE = "encoder.embed_tokens.weight"
_TARGET_TABLE = "decoder.embed_tokens.weight"


@dataclass(frozen=True)
class Stamp:
    """Kept in the checkpoint's task state. A model that stock fairseq trained has none."""

    method: str
    without: list[str]
    symbols: list[str]
    """What the method added to the target vocabulary."""
    vocabularies: list[str]
    threshold: int | None

    def state(self) -> dict[str, Any]:
        return {_KEY: {"version": STAMP_VERSION, **asdict(self)}}


def read_stamp(task_state: Mapping[str, Any], name: str, folder: Folder) -> Stamp | None:
    if _KEY not in task_state:
        return None
    fields = dict(task_state[_KEY])
    if fields.pop("version") > STAMP_VERSION or fields["method"] not in METHODS:
        raise RareError(f"{name}: was trained by a newer fairseq-rare; upgrade")
    stamp = Stamp(**fields)
    if stamp.vocabularies != folder.manifest.vocabularies:
        raise _other_vocabulary(name, folder)
    return stamp


def _other_vocabulary(name: str, folder: Folder) -> RareError:
    return RareError(
        f"{name}: was trained with another vocabulary than that of {folder.path}; give the folder "
        "that it was trained on, or run `fairseq-rare prepare` with its --srcdict and --tgtdict"
    )


def check_sizes(
    weights: Mapping[str, Any], sizes: tuple[int, int], name: str, folder: Folder
) -> None:
    """All that can be checked of a checkpoint without a stamp."""
    for key, size in zip((_SOURCE_TABLE, _TARGET_TABLE), sizes, strict=True):
        if key in weights and len(weights[key]) != size:
            raise _other_vocabulary(name, folder)


def inspect_checkpoint(path: Path, folder: Folder, sizes: tuple[int, int]) -> Stamp | None:
    """Check a checkpoint that training is about to load. `sizes` are the two dictionaries'."""
    state = torch.load(path, map_location="cpu")
    stamp = read_stamp(state.get("task_state") or {}, str(path), folder)
    added = len(stamp.symbols) if stamp else 0
    check_sizes(state["model"], (sizes[0], sizes[1] + added), str(path), folder)
    return stamp


def fit_target_tables(
    weights: dict[str, Any],
    model: torch.nn.Module,
    earlier: list[str],
    target: OpenDictionary,
    base: int,
) -> None:
    """Fit a warm start (§4.6) to this method's symbols, in place.

    The first `base` rows are the shared vocabulary, and `earlier` names the checkpoint's other
    rows. A new symbol starts from the weights of `<unk>`, whose work it takes over.
    """
    known = {symbol: base + k for k, symbol in enumerate(earlier)}
    rows = list(range(base)) + [known.get(s, target.unk()) for s in target.symbols[base:]]
    for key, wanted in model.state_dict().items():
        found = weights.get(key)
        if found is None or not key.startswith("decoder.") or not wanted.dim():
            continue
        if len(wanted) == len(target) and len(found) == base + len(earlier):
            weights[key] = found[rows]
