"""The checkpoints that a run loads, and whether they belong to its folder."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch

from .._errors import RareError
from .._fairseq.patches import whole_config
from .._fairseq.training.metadata import METADATA_VERSION, STATE_KEY, CheckpointMetadata, Choice
from .._rare.folder.folder import Folder
from .._rare.methods.parts import parse_parts
from .._rare.methods.registry import DEFAULT_METHOD, METHODS
from .._text.kinds import SPECIALS, UNK
from ._config import RareTranslationConfig

_TABLES = ("encoder.embed_tokens.weight", "decoder.embed_tokens.weight")


class Checkpoints:
    """The checkpoints that a run loads, each checked against the folder."""

    def __init__(self, cfg: RareTranslationConfig, folder: Folder) -> None:
        self._cfg = cfg
        self._folder = folder
        self._sizes = [len(SPECIALS) + len(entries) for entries in folder.dictionaries]
        self._paths = cfg.path.split(os.pathsep) if cfg.path else []
        self.metadata: list[CheckpointMetadata | None] = []
        """One for each model loaded for generation so far; empty in training."""
        for path in map(Path, self._paths):
            if not any(path.parent.glob(f"{glob.escape(path.stem)}*")):  # it may have a suffix
                raise RareError(f"{path}: no such checkpoint; check --path")

    @property
    def _name(self) -> str:
        """Of the checkpoint that is being loaded."""
        return self._paths[len(self.metadata) - 1] if self._paths else "the checkpoint"

    def add(self, task_state: Mapping[str, Any]) -> None:
        self.metadata.append(None)
        self.metadata[-1] = self._read(task_state, self._name)
        if len({(s.method, *s.symbols) if s else ("unk",) for s in self.metadata}) > 1:
            raise RareError(
                f"{self._cfg.path}: were trained with different methods; an ensemble needs one"
            )

    def choose(self) -> Choice:
        """What the flags ask for, where the checkpoint leaves it open."""
        cfg = self._cfg
        asked = str(cfg.rare_method) if cfg.rare_method else None
        without, threshold = parse_parts(cfg.rare_without), cfg.rare_threshold
        if not self.metadata:
            return Choice(asked or DEFAULT_METHOD, without, threshold, None)
        metadata = self.metadata[0]
        trained, symbols = (metadata.method, metadata.symbols) if metadata else ("unk", [])
        if asked not in (None, trained) and (symbols or asked == "posunk"):
            raise RareError(
                f"{cfg.path}: was trained with {trained}, not {asked}; leave --rare-method out"
            )
        if metadata is None:
            return Choice(
                asked or (DEFAULT_METHOD if cfg.restore_rare else "unk"), without, threshold, []
            )
        threshold = metadata.threshold if threshold is None else threshold
        return Choice(asked or trained, without | set(metadata.without), threshold, symbols)

    def before_loading(
        self, model: torch.nn.Module, metadata: CheckpointMetadata
    ) -> Callable[..., None]:
        """A hook for the weights that `model` is about to get."""
        earlier = metadata.symbols if self.metadata else self._symbols_to_start_from(metadata)
        name = self._name

        def hook(weights: dict[str, Any], *_: Any) -> None:
            if earlier != metadata.symbols:
                _fit_symbols(weights, model, self._sizes[1], earlier, metadata.symbols)
            self._check_sizes(weights, metadata.symbols, name)

        return hook

    def _symbols_to_start_from(self, metadata: CheckpointMetadata) -> list[str]:
        """Check the checkpoint that training will load, which fairseq does not show the task."""
        path, keeps_optimizer, resumes = self._starting_point()
        if not path.is_file():
            return metadata.symbols
        state = torch.load(path, map_location="cpu")
        earlier = self._read(state.get("task_state") or {}, str(path))
        method, symbols = (earlier.method, earlier.symbols) if earlier else ("unk", [])
        self._check_sizes(state["model"], symbols, str(path))
        if resumes and (method, symbols) != (metadata.method, metadata.symbols):
            raise RareError(
                f"{path}: was trained with --rare-method {method}, on this or other text; resume "
                "as it began, or give a new --save-dir and --finetune-from-model"
            )
        if keeps_optimizer and symbols != metadata.symbols:
            raise RareError(
                f"{path}: has other target symbols than --rare-method {metadata.method} needs "
                "here, so its optimizer's state does not fit; add --reset-optimizer"
            )
        return symbols

    def _starting_point(self) -> tuple[Path, bool, bool]:
        """The file that fairseq will load, whether its optimizer too, and whether to resume."""
        flags = whole_config(self._cfg).checkpoint
        suffix, keeps = flags.checkpoint_suffix or "", not flags.reset_optimizer
        if flags.restore_file != "checkpoint_last.pt":
            return Path(flags.restore_file.replace(".pt", f"{suffix}.pt")), keeps, False
        last = Path(flags.save_dir) / f"checkpoint_last{suffix}.pt"
        if last.is_file():
            return last, keeps, keeps
        if flags.continue_once:
            return Path(flags.continue_once), keeps, False
        return Path(flags.finetune_from_model or last), False, False

    def _read(self, task_state: Mapping[str, Any], name: str) -> CheckpointMetadata | None:
        if STATE_KEY not in task_state:
            return None
        fields = dict(task_state[STATE_KEY])
        if fields.pop("version") > METADATA_VERSION or fields["method"] not in METHODS:
            raise RareError(f"{name}: was trained by a newer fairseq-rare; upgrade")
        if fields["vocabularies"] != self._folder.manifest.vocabularies:
            raise self._other_vocabulary(name)
        return CheckpointMetadata(**fields)

    def _check_sizes(self, weights: Mapping[str, Any], symbols: list[str], name: str) -> None:
        """All that can be checked of a checkpoint without metadata."""
        if not fits_dictionaries(weights, self._sizes[0], self._sizes[1] + len(symbols)):
            raise self._other_vocabulary(name)

    def _other_vocabulary(self, name: str) -> RareError:
        return RareError(
            f"{name}: was trained with another vocabulary than that of {self._folder.path}; give "
            "its own folder, or run `fairseq-rare prepare` with its --srcdict and --tgtdict"
        )


def fits_dictionaries(weights: Mapping[str, Any], *sizes: int) -> bool:
    tables = zip(_TABLES, sizes, strict=True)
    return all(len(weights[key]) == size for key, size in tables if key in weights)


def _fit_symbols(
    weights: dict[str, Any],
    model: torch.nn.Module,
    base: int,
    earlier: list[str],
    symbols: list[str],
) -> None:
    """Fit a warm start (§4.6) to this method's symbols, in place.

    The first `base` rows of a target table are the shared vocabulary, and `earlier` names the
    checkpoint's other rows. A new symbol starts as `<unk>`, whose work it takes over.
    """
    places = {symbol: base + k for k, symbol in enumerate(earlier)}
    rows = [*range(base), *(places.get(symbol, SPECIALS.index(UNK)) for symbol in symbols)]
    for key, wanted in model.state_dict().items():
        found = weights.get(key)
        if found is None or not key.startswith("decoder.") or not wanted.dim():
            continue
        if len(wanted) == len(rows) and len(found) == base + len(earlier):
            weights[key] = found[rows]
