"""Run the steps of `prepare` side by side, but not those that are already done."""

from __future__ import annotations

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from joblib.externals.loky.process_executor import TerminatedWorkerError
from tqdm import tqdm

from ..folder.manifest import StepRecord, checksums_in, fingerprint
from ..folder.staging import Interrupted, Staging
from ..folder.values import VALUE, save_value

logger = logging.getLogger(__name__)

RECIPE = 3
"""Raise this when a step comes to give another result from the same inputs."""
CHUNK_PAIRS = 100_000
"""Work on the training text is cut into chunks of this size, whatever the number of workers."""
_SPELLINGS = f"{VALUE}.spellings.txt"

Build = Callable[[Path], Any]
"""A step is given an empty folder. It writes its result there, or returns a value to store."""


@dataclass(frozen=True)
class Step:
    """A piece of work whose result is stored in a folder of its own."""

    name: str
    needs: Sequence[str]
    """It reads the results of these steps, which must be finished."""
    settings: Any
    """The result also depends on these JSON values."""
    build: Build
    parts: Sequence[Step] = ()
    """These are run first, but only if this step must be. Their results are then thrown away."""
    group: str | None = None
    """The chunks of one job are announced together, under this name."""

    def part(self, name: str, build: Build, parts: Sequence[Step] = ()) -> Step:
        """Return a step that does some of this one's work, from the same inputs."""
        return Step(name, self.needs, self.settings, build, parts)

    def in_chunks(
        self, pairs: int, build: Callable[[range, Path], Any], parts: Sequence[Step] = ()
    ) -> Step:
        """Return this step with a part for each chunk of a text that has so many pairs.

        `build` is given the chunk's rows, and each chunk needs `parts`. This step's own `build`
        finds the results by `chunk_names`.
        """
        chunks = []
        for name, rows in zip(chunk_names(self.name, pairs), _chunks(pairs), strict=True):
            settings = [self.settings, rows.start, rows.stop]
            job = partial(build, rows)
            chunks.append(Step(name, self.needs, settings, job, parts, f"{self.name} in chunks"))
        return replace(self, parts=chunks)


def _chunks(pairs: int) -> list[range]:
    return [range(start, min(start + CHUNK_PAIRS, pairs)) for start in range(0, pairs, CHUNK_PAIRS)]


def chunk_names(step: str, pairs: int) -> list[str]:
    return [f"{step}.chunk{number}" for number in range(1, len(_chunks(pairs)) + 1)]


@dataclass(frozen=True)
class _Built:
    """What a worker reports of a finished step."""

    name: str
    folder: Path
    files: dict[str, str]
    seconds: float


class Runner:
    """Runs steps into a staging folder."""

    def __init__(self, staging: Staging, workers: int) -> None:
        self._staging = staging
        self._workers = workers

    def run(self, *steps: Step) -> None:
        """Run steps that do not need each other. Each waits only for its own parts."""
        waiting: dict[str, Step] = {}
        self._find_work(steps, waiting)
        while waiting:
            ready = []
            for step in waiting.values():
                if not any(part.name in waiting for part in step.parts):
                    ready.append(step)
            self._run_together(ready)
            for step in ready:
                del waiting[step.name]
        for name in _part_names(steps):
            self._staging.discard(name)

    def _find_work(self, steps: Iterable[Step], waiting: dict[str, Step]) -> None:
        """Add to `waiting` the steps that have no usable result, and such parts of them."""
        for step in steps:
            if step.name in waiting or step.name in self._staging.steps:
                continue
            key = self._key(step)
            if self._staging.resume(step.name, key):
                logger.info("%s: kept from the run that was stopped", step.name)
            elif self._staging.reuse(step.name, key):
                logger.info("%s: unchanged", step.name)
            else:
                self._find_work(step.parts, waiting)
                waiting[step.name] = step

    def _key(self, step: Step) -> str:
        """No step reads how a text's words are cut, so a new segmentation keeps their results."""
        needed = [self._staging.steps[name].files | {_SPELLINGS: ""} for name in step.needs]
        return fingerprint(RECIPE, step.settings, needed)

    def _run_together(self, steps: Sequence[Step]) -> None:
        logger.info("%s …", ", ".join(dict.fromkeys(step.group or step.name for step in steps)))
        keys = {step.name: self._key(step) for step in steps}
        jobs = [delayed(_build)(s.name, s.build, self._staging.new_folder()) for s in steps]
        workers = self._workers if len(steps) > 1 else 1
        parallel = Parallel(workers, return_as="generator_unordered", batch_size=1)
        # With `disable=None`, the bar shows on a terminal only.
        bar = tqdm(total=len(steps), unit="step", leave=False, disable=None)
        records = {}
        try:
            with bar, warnings.catch_warnings():
                # joblib warns when it replaces a worker that has grown, and when we stop early.
                warnings.filterwarnings("ignore", module="joblib")
                for built in parallel(jobs):
                    records[built.name] = StepRecord(keys[built.name], built.files)
                    self._staging.finish(built.name, built.folder, records[built.name])
                    with tqdm.external_write_mode(sys.stderr):
                        logger.info("%s: %.1f s", built.name, built.seconds)
                    bar.update()
        except (TerminatedWorkerError, MemoryError):
            raise Interrupted(
                f"{self._staging.destination}: a worker was killed or ran out of memory; run the "
                "command again with fewer --workers, and it goes on from here"
            ) from None
        # The jobs refer to this list, which must not change while they are sent to the workers.
        self._staging.steps.update(records)


def _part_names(steps: Iterable[Step]) -> set[str]:
    names = set()
    for step in steps:
        for part in step.parts:
            names.add(part.name)
        names |= _part_names(step.parts)
    return names


def _build(name: str, build: Build, folder: Path) -> _Built:
    start = time.monotonic()
    value = build(folder)
    if value is not None:
        save_value(folder / VALUE, value)
    return _Built(name, folder, checksums_in(folder), time.monotonic() - start)
