"""From tokenised text to a data folder."""

from __future__ import annotations

import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from joblib import cpu_count

from ..._errors import RareError
from ..folder.dictionary import vocabulary_fingerprint
from ..folder.folder import SOURCE, TARGET, changes_step
from ..folder.manifest import Manifest, sha256_of
from ..folder.staging import StagedFolder, Staging, load_staged, staging
from ..methods.training.bitext import Changes, Tally
from ..resources.corpus import Text
from ..resources.style import style_of
from .resource_steps import REPLACED_AHEAD, ResourceSteps
from .settings import Settings
from .splits import TRAIN, TRAINING_TEXT, SplitFiles, SplitSteps, find_splits
from .steps import Runner
from .stock_files import write_binarized, write_dictionaries
from .vocabulary import PAPER_SIZE, choose_dictionaries

logger = logging.getLogger(__name__)

_MIN_BYTES_FOR_WORKERS = 500_000
"""With smaller training files, starting worker processes takes longer than it saves."""


def prepare(settings: Settings) -> list[Tally]:
    """Write the folder, and return what becomes of the training text's rare words."""
    splits = find_splits(settings)
    inputs = _fingerprint_inputs(settings, splits)
    with staging(settings.destdir) as stage:
        settings = _with_earlier_sizes(settings, inputs, stage.earlier)
        runner = Runner(stage, _count_workers(settings, splits))
        SplitSteps(settings, splits, inputs, stage.path).run(runner)
        manifest = _start_manifest(settings, inputs, stage)
        folder = StagedFolder(stage.path, manifest)
        held_out = [name for name, files in splits.items() if name != TRAIN and TARGET in files]
        ResourceSteps(settings, folder).run(runner, held_out)
        own_files = sorted(manifest.own_files + write_binarized(stage, folder, splits))
        tallies = [folder.load(changes_step(name), Changes).tally(name) for name in REPLACED_AHEAD]
        stage.commit(replace(manifest, own_files=own_files))
    return tallies


def _fingerprint_inputs(settings: Settings, splits: SplitFiles) -> dict[str, str]:
    """Return the SHA-256 of each input file, by its role."""
    files: dict[str, Path] = {}
    for split, sides in splits.items():
        for side, path in sides.items():
            files[f"{split}.{side}"] = path
    for role, value in vars(settings).items():
        if isinstance(value, Path) and role != "destdir":
            files[role] = value
    for side, given in settings.sides.items():
        for role, value in vars(given).items():
            if isinstance(value, Path):
                files[f"{side}.{role}"] = value
    inputs = {}
    for role, path in files.items():
        if path.exists() and not path.is_file():
            raise RareError(f"{path}: is not a file; it is read twice, so save it as one")
        inputs[role] = sha256_of(path)
    return inputs


def _with_earlier_sizes(
    settings: Settings, inputs: dict[str, str], earlier: Manifest | None
) -> Settings:
    """Keep the vocabularies of a folder that was made when 30,000 words were the default.

    Otherwise the same command, run again to add a test set, would make its models useless.
    """
    if earlier is None or any(earlier.inputs.get(text) != inputs[text] for text in TRAINING_TEXT):
        return settings
    sides = {}
    for side, flag in ((SOURCE, "nwordssrc"), (TARGET, "nwordstgt")):
        given = settings.sides[side]
        is_open = given.nwords is None and given.threshold is None and given.dictionary is None
        was_built = f"{side}.dictionary" not in earlier.inputs
        if is_open and was_built and earlier.settings.get(flag) == PAPER_SIZE:
            logger.info("keeping --%s %d, which this folder was prepared with", flag, PAPER_SIZE)
            given = replace(given, nwords=PAPER_SIZE)
        sides[side] = given
    return replace(settings, source=sides[SOURCE], target=sides[TARGET])


def _count_workers(settings: Settings, splits: SplitFiles) -> int:
    if settings.workers is not None:
        return settings.workers
    if sum(path.stat().st_size for path in splits[TRAIN].values()) < _MIN_BYTES_FOR_WORKERS:
        return 1
    return int(cpu_count())


def _start_manifest(settings: Settings, inputs: dict[str, str], stage: Staging) -> Manifest:
    """Write the dictionaries, and describe the folder. Its list of steps grows with the run."""
    source = load_staged(stage.path, f"{TRAIN}.{SOURCE}", Text)
    target = load_staged(stage.path, f"{TRAIN}.{TARGET}", Text)
    if settings.shards > len(source):
        raise RareError(
            f"{settings.trainpref}: has {len(source):,} usable pairs, which cannot fill "
            f"{settings.shards:,} shards; lower --shards"
        )
    dictionaries = choose_dictionaries(settings, source, target)
    langs = (settings.source.lang, settings.target.lang)
    return Manifest(
        source=style_of(source, settings.source.lang),
        target=style_of(target, settings.target.lang),
        subwords=settings.subwords,
        vocabularies=[vocabulary_fingerprint(entries) for entries in dictionaries],
        settings=_recorded_settings(settings),
        inputs=inputs,
        steps=stage.steps,
        own_files=write_dictionaries(stage, langs, dictionaries, settings.shards),
        shards=settings.shards,
    )


def _recorded_settings(settings: Settings) -> dict[str, Any]:
    return {
        "nwordssrc": settings.source.nwords,
        "nwordstgt": settings.target.nwords,
        "thresholdsrc": settings.source.threshold,
        "thresholdtgt": settings.target.threshold,
        "joined_dictionary": settings.joined_dictionary,
        "max_words": settings.max_words,
        "vectors": asdict(settings.vectors),
        "neighbours": settings.neighbours,
        "lm_order": settings.lm_order,
        "lm_sample_words": settings.lm_sample_words,
        "aligner_sample_words": settings.aligner_sample_words,
        "skip_bi_lm": settings.skip_bi_lm,
        "seed": settings.seed,
    }
