"""The hidden folder beside the output, in which a run builds its model and saves its progress."""

from __future__ import annotations

import errno
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .._errors import RareError, UsageError
from .._files.atomic import writing_to


@dataclass(frozen=True)
class Workspace:
    output: Path
    path: Path

    @property
    def model(self) -> Path:
        """Return the folder that becomes the output once it is complete."""
        return self.path / "model"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    def publish(self) -> None:
        """Give the model the output's name. That replaces an empty folder, and nothing else."""
        with writing_to(self.output):
            try:
                self.model.rename(os.path.realpath(self.output))
            except OSError as error:
                if error.errno in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
                    raise _is_taken(self.output) from None
                raise
        self.forget_progress()

    def forget_progress(self) -> None:
        self.checkpoint.unlink(missing_ok=True)


def check_output(output: Path) -> None:
    """Refuse an output that holds anything, or that cannot be replaced by a folder."""
    with writing_to(output):
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise _is_taken(output)
        if output.exists() and (output.samefile(".") or os.path.ismount(output.resolve())):
            raise UsageError(
                f"{output}: is the current folder or a mount point; name a new folder inside it"
            )


@contextmanager
def workspace_for(output: Path) -> Iterator[Workspace]:
    """Make or take over the output's workspace. Afterwards only a checkpoint stays, if any."""
    target = Path(os.path.realpath(output))
    workspace = Workspace(output, target.with_name(f".{target.name}.adapting"))
    with writing_to(output):
        workspace.path.mkdir(parents=True, exist_ok=True)
        lock = os.open(workspace.path, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        raise RareError(f"{output}: another run is making it; wait for that one") from None
    except OSError:
        pass  # Some file systems have no locks.
    try:
        shutil.rmtree(workspace.model, ignore_errors=True)
        with writing_to(output):
            workspace.model.mkdir()
        yield workspace
    finally:
        shutil.rmtree(workspace.model, ignore_errors=True)
        with suppress(OSError):
            workspace.path.rmdir()
        os.close(lock)


def _is_taken(output: Path) -> UsageError:
    return UsageError(f"{output}: exists, and is never overwritten; remove it, or name another")
