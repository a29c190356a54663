"""Build a data folder's new contents aside, then move them into place.

The result is first renamed to one well-known name, and moved in from there. If that is cut short,
readers refuse the folder and the next run finishes the move.
"""

from __future__ import annotations

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..._errors import RareError
from ..._files.atomic import cannot_write
from .folder import COMMITTING, RARE, Folder
from .manifest import MANIFEST, DamagedError, Manifest, StepRecord, checksum_of, read_manifest

_STAGING = ".rare-staging-"
_REMOVE = ".remove"


class Staging:
    def __init__(self, destination: Path, path: Path) -> None:
        self.destination = destination
        self.path = path
        self.earlier = _earlier_manifest(destination)
        self.steps: dict[str, StepRecord] = {}
        (path / RARE).mkdir()

    def step_folder(self, step: str) -> Path:
        folder = self.path / RARE / step
        folder.mkdir(exist_ok=True)
        return folder

    def record(self, step: str, key: str) -> None:
        files = sorted(self.step_folder(step).iterdir())
        self.steps[step] = StepRecord(key, {file.name: checksum_of(file) for file in files})

    def reuse(self, step: str, key: str) -> bool:
        """Take over the earlier result of a step, if it had the same inputs and is still whole."""
        if self.earlier is None or step not in self.earlier.steps:
            return False
        record = self.earlier.steps[step]
        if record.key != key:
            return False
        try:
            files = [Folder(self.destination, self.earlier).file(step, n) for n in record.files]
        except RareError:
            return False
        for file in files:
            shutil.copyfile(file, self.step_folder(step) / file.name)
        self.steps[step] = record
        return True

    def is_foreign(self, name: str) -> bool:
        """Whether the destination has a file of this name that `prepare` did not write."""
        ours = self.earlier.own_files if self.earlier else []
        return name not in ours and (self.destination / name).exists()

    def commit(self, manifest: Manifest) -> None:
        (self.path / RARE / MANIFEST).write_text(manifest.dumps(), encoding="utf-8")
        for file in self.path.iterdir():
            if file.name != RARE and file.name not in manifest.own_files:
                file.unlink()
        stale = set(self.earlier.own_files if self.earlier else ()) - set(manifest.own_files)
        (self.path / _REMOVE).write_text("\n".join(sorted(stale)), encoding="utf-8")
        for file in self.path.rglob("*"):
            if file.is_file():
                with open(file, "rb") as stream:
                    os.fsync(stream.fileno())
        self.path.rename(self.destination / COMMITTING)
        _move_in(self.destination)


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
    """Safe to repeat from any point."""
    ready = destination / COMMITTING
    if (ready / _REMOVE).exists():
        for name in (ready / _REMOVE).read_text(encoding="utf-8").splitlines():
            (destination / Path(name).name).unlink(missing_ok=True)
        (ready / _REMOVE).unlink()
    for entry in list(ready.iterdir()):
        if entry.is_dir():
            shutil.rmtree(destination / entry.name, ignore_errors=True)
        entry.replace(destination / entry.name)
    ready.rmdir()


@contextmanager
def staging(destination: Path) -> Iterator[Staging]:
    """One run at a time. Whatever is not committed by the end of the block is removed."""
    try:
        with ExitStack() as stack:
            if not destination.exists():
                destination.mkdir(parents=True, exist_ok=True)
                stack.callback(_remove_if_empty, destination)
            lock = os.open(destination, os.O_RDONLY)
            stack.callback(os.close, lock)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise RareError(
                    f"{destination}: another `fairseq-rare prepare` is writing here; wait for it "
                    "or choose another --destdir"
                ) from None
            if (destination / COMMITTING).exists():
                _move_in(destination)
            for abandoned in destination.glob(f"{_STAGING}*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            path = Path(tempfile.mkdtemp(prefix=_STAGING, dir=destination))
            stack.callback(shutil.rmtree, path, ignore_errors=True)
            yield Staging(destination, path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(destination, error) from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
