"""Build a data folder's new contents aside, then move them into place.

Each finished step is noted in a journal, so a run that was killed leaves its work to the next.

The result is first renamed to one well-known name, and moved in from there. If that is cut short,
readers refuse the folder and the next run finishes the move.
"""

from __future__ import annotations

import dataclasses
import fcntl
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from ..._errors import RareError
from ..._files.atomic import writing_to
from .folder import COMMITTING, RARE, Folder
from .manifest import MANIFEST, DamagedError, Manifest, StepRecord, checksums_in, read_manifest
from .values import VALUE, load_value

T = TypeVar("T")

STAGING = ".rare-staging"
_JOURNAL = "journal"
"""This folder has a `StepRecord` for each finished step."""
_SCRATCH = "scratch"
"""Steps are built in this folder. What a killed run left there is of no use."""
_REMOVE = ".remove"
"""This file lists what an earlier run wrote and the new result does not have."""


class Interrupted(RareError):
    """The run was stopped from outside, so its finished steps are worth keeping."""


def load_staged(staging_path: Path, step: str, kind: type[T]) -> T:
    """Load the result of a step that this run has finished or checked."""
    folder = staging_path / RARE / step
    return load_value(VALUE, kind, folder.joinpath, os.listdir(folder))


class StagedFolder(Folder):
    """The folder that is being built. Its files have just been checked, so none is read twice."""

    def file(self, step: str, name: str) -> Path:
        return self.path / RARE / step / name


class Staging:
    """The place where one run of `prepare` keeps its work."""

    def __init__(self, destination: Path) -> None:
        self.destination = destination
        self.path = destination / STAGING
        self.earlier = _earlier_manifest(destination)
        self.steps: dict[str, StepRecord] = {}
        """These are the steps that this run has finished or taken over."""
        _keep_only(self.path, {RARE, _JOURNAL})
        for name in (RARE, _JOURNAL, _SCRATCH):
            (self.path / name).mkdir(exist_ok=True)

    def new_folder(self) -> Path:
        """Return an empty folder to build a step in. No worker of a killed run knows its name."""
        folder = Path(tempfile.mkdtemp(dir=self.path / _SCRATCH), "step")
        folder.mkdir()  # Unlike its parent, it has the user's usual permissions.
        return folder

    def finish(self, step: str, built: Path, record: StepRecord) -> None:
        """Take the folder `built` as the result of `step`. The caller adds it to `steps`."""
        self.discard(step)
        built.rename(self.path / RARE / step)
        (self.path / _JOURNAL / step).write_text(json.dumps(dataclasses.asdict(record)))

    def discard(self, step: str) -> None:
        self.steps.pop(step, None)
        (self.path / _JOURNAL / step).unlink(missing_ok=True)
        shutil.rmtree(self.path / RARE / step, ignore_errors=True)

    def resume(self, step: str, key: str) -> bool:
        """Take over a step that a killed run finished, if it had the same inputs and is whole."""
        try:
            record = StepRecord(**json.loads((self.path / _JOURNAL / step).read_bytes()))
            if record.key != key or record.files != checksums_in(self.path / RARE / step):
                return False
        except (OSError, ValueError, TypeError):
            return False
        self.steps[step] = record
        return True

    def reuse(self, step: str, key: str) -> bool:
        """Copy a step from the destination, if it had the same inputs and is still whole."""
        if self.earlier is None or step not in self.earlier.steps:
            return False
        record = self.earlier.steps[step]
        if record.key != key:
            return False
        earlier = Folder(self.destination, self.earlier)
        try:
            files = [earlier.file(step, name) for name in record.files]
        except RareError:
            return False
        copy = self.new_folder()
        for file in files:
            shutil.copyfile(file, copy / file.name)
        self.finish(step, copy, record)
        self.steps[step] = record
        return True

    def is_foreign(self, name: str) -> bool:
        """Tell whether the destination has a file of this name that `prepare` did not write."""
        return name not in self._earlier_files() and (self.destination / name).exists()

    def _earlier_files(self) -> list[str]:
        if self.earlier is None:
            return []
        return self.earlier.own_files

    def commit(self, manifest: Manifest) -> None:
        """Move the manifest's steps and its own files into the destination."""
        for name in (_JOURNAL, _SCRATCH):
            shutil.rmtree(self.path / name)
        _keep_only(self.path / RARE, manifest.steps)
        for name in _files_outside_rare(self.path):
            if name not in manifest.own_files:
                (self.path / name).unlink()
        (self.path / RARE / MANIFEST).write_text(manifest.dumps(), encoding="utf-8")
        stale = set(self._earlier_files()) - set(manifest.own_files)
        (self.path / _REMOVE).write_text("\n".join(sorted(stale)), encoding="utf-8")
        for file in self.path.rglob("*"):
            if file.is_file():
                with open(file, "rb") as stream:
                    os.fsync(stream.fileno())
        self.path.rename(self.destination / COMMITTING)
        _move_in(self.destination)


def _keep_only(folder: Path, names: Iterable[str]) -> None:
    """Remove all else from `folder`, which is made if it is missing."""
    folder.mkdir(exist_ok=True)
    for name in set(os.listdir(folder)).difference(names):
        if (folder / name).is_dir():
            shutil.rmtree(folder / name, ignore_errors=True)
        else:
            (folder / name).unlink()


def _files_outside_rare(folder: Path) -> list[str]:
    """List the dictionaries, the binarised text and the shards' files, by their relative paths."""
    names = []
    for file in sorted(folder.rglob("*")):
        relative = file.relative_to(folder)
        if file.is_file() and relative.parts[0] != RARE:
            names.append(relative.as_posix())
    return names


def _earlier_manifest(destination: Path) -> Manifest | None:
    rare = destination / RARE
    if not rare.exists():
        return None
    try:
        return read_manifest(rare / MANIFEST)
    except DamagedError:
        if not (rare / "lexicon").is_dir():
            raise RareError(
                f"{rare}: is not the work of fairseq-rare; move it or choose another --destdir"
            ) from None
        return None


def _move_in(destination: Path) -> None:
    """Move a committed result into place. This is safe to repeat from any point.

    Only `rare/` is replaced as a whole, so a user's own files in a shard's folder stay.
    """
    ready = destination / COMMITTING
    if (ready / _REMOVE).exists():
        for name in (ready / _REMOVE).read_text(encoding="utf-8").splitlines():
            _remove_stale(destination, Path(name))
        (ready / _REMOVE).unlink()
    if (ready / RARE).exists():
        shutil.rmtree(destination / RARE, ignore_errors=True)
        (ready / RARE).replace(destination / RARE)
    for name in _files_outside_rare(ready):
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        (ready / name).replace(destination / name)
    shutil.rmtree(ready)


def _remove_stale(destination: Path, name: Path) -> None:
    """Remove a file of an earlier run, and the folders that this leaves empty."""
    if name.is_absolute() or ".." in name.parts:
        return  # The manifest came with the folder, and may not name what lies outside it.
    (destination / name).unlink(missing_ok=True)
    for parent in name.parents[:-1]:
        _remove_if_empty(destination / parent)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def staging(destination: Path) -> Iterator[Staging]:
    """Stage one run at a time.

    A run that is interrupted keeps its finished steps. One that fails, on bad input or a full
    disk, leaves nothing behind, unless it had taken over the work of an interrupted run.
    """
    with writing_to(destination), _locked(destination):
        if (destination / COMMITTING).exists():
            _move_in(destination)
        # Releases that could not resume gave their staging folders random names.
        for abandoned in destination.glob(f"{STAGING}-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        must_keep = (destination / STAGING).exists()
        stage = Staging(destination)
        try:
            yield stage
        except (KeyboardInterrupt, SystemExit, MemoryError, Interrupted):
            must_keep = must_keep or any((stage.path / _JOURNAL).glob("*"))
            raise
        finally:
            shutil.rmtree(stage.path / _SCRATCH if must_keep else stage.path, ignore_errors=True)


@contextmanager
def _locked(destination: Path) -> Iterator[None]:
    """Hold the folder's lock. A folder that is made for this and stays empty is removed again."""
    is_new = not destination.exists()
    if is_new:
        destination.mkdir(parents=True, exist_ok=True)
    lock = os.open(destination, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RareError(
                f"{destination}: another `fairseq-rare prepare` is writing here; wait for it "
                "or choose another --destdir"
            ) from None
        yield
    finally:
        os.close(lock)
        if is_new:
            _remove_if_empty(destination)
