"""The checkpoints that a run loads: what they were trained with, and whether they fit the run."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from .._errors import RareError, UsageError
from .._fairseq.patches import whole_config
from .._fairseq.training.metadata import METADATA_VERSION, STATE_KEY, CheckpointMetadata, Choice
from .._rare.folder.folder import DEFAULT_THRESHOLD, Folder
from .._rare.methods.baselines import PosUnk, Unk
from .._rare.methods.parts import parse_parts
from .._rare.methods.registry import DEFAULT_METHOD, METHODS, method_named
from .._rare.methods.zero import Zero
from .._text.kinds import SPECIALS, UNK
from ._config import RareTranslationConfig

_EMBEDDING_TABLES = ("encoder.embed_tokens.weight", "decoder.embed_tokens.weight")
_LAST_CHECKPOINT = "checkpoint_last.pt"

_STOCK_TRAINING = Choice(Unk.name, without=frozenset(), threshold=None, symbols=[])
"""A model that stock fairseq trained has no metadata. It has learnt what `unk` would teach it."""


@dataclass(frozen=True)
class StartingPoint:
    """The checkpoint that `fairseq-train` is about to load, which fairseq never shows the task."""

    path: Path
    metadata: CheckpointMetadata | None
    table_sizes: dict[str, int]
    is_in_save_dir: bool
    """It is true for the last checkpoint of this very run, which the run will write over."""
    keeps_optimizer: bool

    @property
    def continues_training(self) -> bool:
        """Tell going on with a training from starting a new one with an old one's weights."""
        return self.is_in_save_dir or self.keeps_optimizer


def find_starting_point(flags: Any) -> StartingPoint | None:
    """Read the checkpoint that fairseq's checkpoint `flags` make training start from, if any."""
    suffix = flags.checkpoint_suffix or ""
    last = Path(flags.save_dir) / f"checkpoint_last{suffix}.pt"
    keeps_optimizer = not flags.reset_optimizer
    if flags.restore_file != _LAST_CHECKPOINT:
        path = Path(flags.restore_file.replace(".pt", f"{suffix}.pt"))
    elif last.is_file():
        path = last
    elif flags.continue_once:
        path = Path(flags.continue_once)
    elif flags.finetune_from_model:
        path = Path(flags.finetune_from_model)
        keeps_optimizer = False
    else:
        return None
    if not path.is_file():
        return None  # fairseq says what becomes of a missing file.

    state = torch.load(path, map_location="cpu")
    return StartingPoint(
        path,
        _read_metadata(state.get("task_state") or {}, str(path)),
        _table_sizes(state["model"]),
        is_in_save_dir=path == last,
        keeps_optimizer=keeps_optimizer,
    )


def choose_for_training(flags: Any, start: StartingPoint | None) -> Choice:
    """Return the method and settings to train with, from the task's `flags`.

    A training that continues takes from its checkpoint whatever the flags leave open, so that an
    ablation does not turn into the full method.
    """
    method = flags.rare_method
    without = parse_parts(flags.rare_without)
    threshold = flags.rare_threshold
    if start and start.metadata and start.continues_training:
        earlier = _trained_with(start.metadata)
        if method in (None, earlier.method):
            method = earlier.method
            without = without or earlier.without
            if threshold is None:
                threshold = earlier.threshold
    return Choice(method or DEFAULT_METHOD, without, threshold, symbols=None)


def as_training_flags(choice: Choice) -> str:
    """Return the flags that ask for this choice. Choices that train alike get the same flags."""
    flags = f"--rare-method {choice.method}"
    if choice.without:
        flags += f" --rare-without {','.join(sorted(choice.without))}"
    if choice.threshold not in (None, DEFAULT_THRESHOLD) and choice.method != Unk.name:
        flags += f" --rare-threshold {choice.threshold}"
    return flags


class Checkpoints:
    """The checkpoints that a run loads, each checked against the folder and the others."""

    def __init__(self, cfg: RareTranslationConfig, folder: Folder) -> None:
        self._cfg = cfg
        self._folder = folder
        source_entries, target_entries = folder.dictionaries
        self._source_size = len(SPECIALS) + len(source_entries)
        self._target_size = len(SPECIALS) + len(target_entries)
        self._paths = cfg.path.split(os.pathsep) if cfg.path else []
        self.metadata: list[CheckpointMetadata | None] = []
        """This has an item for each model loaded for generation so far, and none in training."""
        for path in map(Path, self._paths):
            # The file's name may have a --checkpoint-suffix or a shard's number after the stem.
            if not any(path.parent.glob(f"{glob.escape(path.stem)}*")):
                raise RareError(f"{path}: no such checkpoint; check --path")

    def add(self, task_state: Mapping[str, Any]) -> None:
        """Take note of the next checkpoint that fairseq loads for generation."""
        name = self._name_of(len(self.metadata))
        metadata = _read_metadata(task_state, name)
        self._check_vocabularies(metadata, name)
        if metadata and metadata.method not in METHODS:
            raise RareError(
                f"{name}: was trained with the method {metadata.method!r}, which is unknown here; "
                "give the --user-dir that registers it, or upgrade fairseq-rare"
            )
        if self.metadata:
            self._check_ensemble_member(metadata, name)
        self.metadata.append(metadata)

    def choose(self) -> Choice:
        """Return the method and settings of this run, from its flags and its checkpoint."""
        if self.metadata:
            choice = self._choose_for_generation()
            earlier = self.metadata[0]
        else:
            choice = choose_for_training(self._cfg, self._starting_point)
            earlier = self._starting_point.metadata if self._starting_point else None
        if earlier is None or earlier.threshold != choice.threshold:
            self._folder.check_threshold(choice.threshold)
        method = method_named(choice.method)
        if self._cfg.rare_without and not issubclass(method, Zero):
            raise UsageError(
                f"--rare-without switches off parts of zero, and the method is {choice.method}; "
                "leave it out"
            )
        return choice

    def before_loading(
        self, model: torch.nn.Module, metadata: CheckpointMetadata
    ) -> Callable[..., None]:
        """Return a hook that checks the weights which `model` is about to get, and fits them."""
        earlier_symbols = metadata.symbols
        if self.metadata:
            name = self._name_of(len(self.metadata) - 1)
        else:
            name = "the checkpoint"
            if self._starting_point:
                self._check_starting_point(self._starting_point, metadata)
                earlier_symbols = _symbols_of(self._starting_point.metadata)

        def hook(weights: dict[str, Any], *_: Any) -> None:
            if earlier_symbols != metadata.symbols:
                _fit_symbols(weights, model, self._target_size, earlier_symbols, metadata.symbols)
            self._check_sizes(_table_sizes(weights), metadata.symbols, name)

        return hook

    @cached_property
    def _starting_point(self) -> StartingPoint | None:
        return find_starting_point(whole_config(self._cfg).checkpoint)

    def _name_of(self, number: int) -> str:
        """Return the path of a checkpoint. The hub interface does not tell the task its paths."""
        if number < len(self._paths):
            return self._paths[number]
        return "the checkpoint"

    def _choose_for_generation(self) -> Choice:
        cfg = self._cfg
        metadata = self.metadata[0]
        trained = _trained_with(metadata)
        if cfg.rare_method:
            method = cfg.rare_method
        elif metadata is None and cfg.restore_rare:
            method = DEFAULT_METHOD
        else:
            method = trained.method

        # A model's symbols make sense to its own method alone, and posunk cannot do without its.
        if method != trained.method and (trained.symbols or method == PosUnk.name):
            raise RareError(
                f"{cfg.path}: was trained with {trained.method}, not {method}; leave "
                "--rare-method out"
            )
        without = parse_parts(cfg.rare_without) | trained.without
        threshold = trained.threshold if cfg.rare_threshold is None else cfg.rare_threshold
        return Choice(method, without, threshold, trained.symbols)

    def _check_ensemble_member(self, metadata: CheckpointMetadata | None, name: str) -> None:
        """All members read one replaced input, so they must have learnt the same replacement."""
        first_name = self._name_of(0)
        first_flags = as_training_flags(_trained_with(self.metadata[0]))
        flags = as_training_flags(_trained_with(metadata))
        if flags != first_flags:
            raise RareError(
                f"{name}: was trained with {flags}, and {first_name} with {first_flags}; an "
                "ensemble cannot have different methods"
            )
        if _symbols_of(metadata) != _symbols_of(self.metadata[0]):
            raise RareError(
                f"{name}: has other target symbols than {first_name}; train the members of an "
                "ensemble on one prepared folder"
            )

    def _check_starting_point(self, start: StartingPoint, metadata: CheckpointMetadata) -> None:
        earlier_symbols = _symbols_of(start.metadata)
        self._check_vocabularies(start.metadata, str(start.path))
        self._check_sizes(start.table_sizes, earlier_symbols, str(start.path))

        earlier_flags = as_training_flags(_trained_with(start.metadata))
        has_other_flags = earlier_flags != as_training_flags(_trained_with(metadata))
        has_other_symbols = earlier_symbols != metadata.symbols
        resumes = start.is_in_save_dir and start.keeps_optimizer
        if resumes and (has_other_flags or has_other_symbols):
            raise RareError(
                f"{start.path}: was trained with {earlier_flags}, on this or other text; resume "
                "as it began, or give a new --save-dir and --finetune-from-model"
            )
        if start.keeps_optimizer and has_other_symbols:
            raise RareError(
                f"{start.path}: has other target symbols than --rare-method {metadata.method} "
                "needs here, so its optimizer's state does not fit; add --reset-optimizer"
            )

    def _check_vocabularies(self, metadata: CheckpointMetadata | None, name: str) -> None:
        if metadata and metadata.vocabularies != self._folder.manifest.vocabularies:
            raise self._other_vocabulary(name)

    def _check_sizes(self, table_sizes: dict[str, int], symbols: list[str], name: str) -> None:
        """Compare the vocabularies by size, which is all that a stock checkpoint allows."""
        if not _has_sizes(table_sizes, self._source_size, self._target_size + len(symbols)):
            raise self._other_vocabulary(name)

    def _other_vocabulary(self, name: str) -> RareError:
        return RareError(
            f"{name}: was trained with another vocabulary than that of {self._folder.path}; give "
            "its own folder, or run `fairseq-rare prepare` with its --srcdict and --tgtdict"
        )


def _read_metadata(task_state: Mapping[str, Any], name: str) -> CheckpointMetadata | None:
    if STATE_KEY not in task_state:
        return None
    fields = dict(task_state[STATE_KEY])
    if fields.pop("version") > METADATA_VERSION:
        raise RareError(f"{name}: was trained by a newer fairseq-rare; upgrade")
    return CheckpointMetadata(**fields)


def _trained_with(metadata: CheckpointMetadata | None) -> Choice:
    if metadata is None:
        return _STOCK_TRAINING
    without = frozenset(metadata.without)
    return Choice(metadata.method, without, metadata.threshold, metadata.symbols)


def _symbols_of(metadata: CheckpointMetadata | None) -> list[str]:
    return metadata.symbols if metadata else []


def _table_sizes(weights: Mapping[str, Any]) -> dict[str, int]:
    return {key: len(weights[key]) for key in _EMBEDDING_TABLES if key in weights}


def _has_sizes(table_sizes: dict[str, int], source_size: int, target_size: int) -> bool:
    """A table that an architecture names otherwise cannot be checked, and passes."""
    for key, expected in zip(_EMBEDDING_TABLES, (source_size, target_size), strict=True):
        if table_sizes.get(key, expected) != expected:
            return False
    return True


def fits_dictionaries(weights: Mapping[str, Any], source_size: int, target_size: int) -> bool:
    """Tell whether a model's embeddings have a row for each symbol of the two dictionaries."""
    return _has_sizes(_table_sizes(weights), source_size, target_size)


def _fit_symbols(
    weights: dict[str, Any],
    model: torch.nn.Module,
    shared_size: int,
    earlier_symbols: list[str],
    symbols: list[str],
) -> None:
    """Fit the weights of a warm start (§4.6) to this method's symbols, in place.

    The first `shared_size` rows of a target table are the folder's vocabulary, and
    `earlier_symbols` names the checkpoint's other rows. A new symbol starts as `<unk>`, whose work
    it takes over.
    """
    earlier_rows = {symbol: shared_size + k for k, symbol in enumerate(earlier_symbols)}
    rows = list(range(shared_size))
    for symbol in symbols:
        rows.append(earlier_rows.get(symbol, SPECIALS.index(UNK)))
    for key, wanted in model.state_dict().items():
        found = weights.get(key)
        if found is None or not key.startswith("decoder.") or not wanted.dim():
            continue
        if len(wanted) == len(rows) and len(found) == shared_size + len(earlier_symbols):
            weights[key] = found[rows]
