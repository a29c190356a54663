"""Run the steps of `prepare`, but not those whose inputs are as they were."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from ..folder.folder import VALUE
from ..folder.manifest import fingerprint
from ..folder.staging import Staging
from ..folder.values import save_value

logger = logging.getLogger(__name__)

RECIPE = 2
"""Raise this when a step comes to give another result from the same inputs."""
_SPELLINGS = f"{VALUE}.spellings.txt"


@dataclass(frozen=True)
class Step:
    name: str
    needs: list[str]
    """The steps that it reads."""
    settings: Any
    """Whatever else the result depends on, as JSON values."""
    build: Callable[[Path], Any]
    """Given the step's folder, it writes there or returns the value to store."""


class Runner:
    def __init__(self, staging: Staging, workers: int) -> None:
        self._staging = staging
        self._workers = workers

    def store(self, name: str, value: Any) -> None:
        """Keep a value that was read from the user's files. Its own content is its key."""
        save_value(self._staging.step_folder(name) / VALUE, value)
        self._staging.record(name, "")

    def run(self, *steps: Step) -> None:
        """Steps that do not need each other, side by side if there are workers."""
        keys = {step.name: self._key(step) for step in steps}
        todo = []
        for step in steps:
            if self._staging.reuse(step.name, keys[step.name]):
                logger.info("%s: unchanged", step.name)
            else:
                todo.append(step)
        if not todo:
            return
        logger.info("%s …", ", ".join(step.name for step in todo))
        jobs = (delayed(_build)(s, self._staging.step_folder(s.name)) for s in todo)
        parallel = Parallel(min(self._workers, len(todo)), return_as="generator", batch_size=1)
        for seconds, step in zip(parallel(jobs), todo, strict=True):
            self._staging.record(step.name, keys[step.name])
            logger.info("%s: %.1f s", step.name, seconds)

    def _key(self, step: Step) -> str:
        """No step reads how a text's words are cut, so a new segmentation keeps their results."""
        needed = (self._staging.steps[name].files | {_SPELLINGS: ""} for name in step.needs)
        return fingerprint(RECIPE, step.settings, list(needed))


def _build(step: Step, folder: Path) -> float:
    start = time.monotonic()
    value = step.build(folder)
    if value is not None:
        save_value(folder / VALUE, value)
    return time.monotonic() - start
