"""Outputs that appear whole or not at all, and never in an input's place."""

from __future__ import annotations

import errno
import fcntl
import glob
import io
import os
import re
import shutil
import signal
import stat
import sys
import tempfile
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any, TextIO

from .._errors import RareError, UsageError
from .lines import is_compressed

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/[0-9]+")
_STANDARD_INPUT = 0
_STANDARD_OUTPUT = 1
_MAX_NAME_CHARACTERS = 50
"""A partial file's name starts with this much of its output's, so that it is never too long."""
_RANDOM_BYTES = 4


def check_outputs(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse an output that is one of the inputs, or another output, under whatever name.

    None is an option that was not given. Standard input and standard output always count, where
    the shell has redirected them to files.
    """
    read = {_identity(path): str(path) for path in inputs if path}
    read.setdefault(_identity(_STANDARD_INPUT), "standard input")
    to_write = [("standard output", _identity(_STANDARD_OUTPUT))]
    for path in outputs:
        if not path or _names_descriptor(path):
            continue
        if is_compressed(path):
            raise UsageError(f"{path}: would not be compressed; name a plain file, or use a pipe")
        to_write.append((str(path), _identity(path)))

    written: dict[Hashable, str] = {}
    for name, identity in to_write:
        if identity is None:
            continue
        if identity in read:
            alias = "" if read[identity] == name else f" ({read[identity]})"
            raise UsageError(f"{name}: is also an input{alias}; write the output somewhere else")
        if identity in written:
            raise UsageError(
                f"{name}: is the same file as {written[identity]}; give each output its own"
            )
        written[identity] = name


def is_same_file(first: Path, second: Path) -> bool:
    identity = _identity(first)
    return identity is not None and identity == _identity(second)


def _identity(file: Path | int) -> Hashable:
    """Return a value that is the same for all the names of one file.

    It is None for a pipe or a device, which stores nothing.
    """
    try:
        status = os.stat(file)
    except OSError:
        if isinstance(file, int):
            return None
        # `missing/../input` names nothing now, and the input once the folders have been made.
        resolved = os.path.realpath(file)
        if os.path.exists(resolved):
            return _identity(Path(resolved))
        return resolved
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino


def _names_descriptor(path: Path) -> bool:
    return bool(_DESCRIPTOR.fullmatch(os.path.abspath(path)))


def is_stream(path: Path) -> bool:
    """Tell whether an output is a pipe or a device, which can be neither replaced nor read back."""
    with writing_to(path):
        return _names_descriptor(path) or (path.exists() and not path.is_file())


def check_writable(path: Path) -> None:
    """Refuse an output that cannot be written, before any work is done. Nothing is left behind."""
    with writing_to(path):
        if path.is_dir():
            raise UsageError(f"{path}: an output must be a plain file; name one")
        if (is_stream(path) or path.exists()) and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if is_stream(path):
            return
        nearest = next(folder for folder in Path(os.path.realpath(path)).parents if folder.exists())
        with tempfile.NamedTemporaryFile(dir=nearest, prefix="."):
            pass


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, so that a command can clean up."""

    def exit_as_the_shell_reports(number: int, frame: FrameType | None) -> None:
        sys.exit(128 + number)

    handled = []
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, exit_as_the_shell_reports)
            handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def cannot_write(path: Path, error: OSError) -> RareError:
    return RareError(
        f"{path}: cannot be written ({error.strerror or error}); free some space or choose "
        "another place. Earlier output is untouched"
    )


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Blame `path` for the block's failures to write."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None


class _OutputFile(io.FileIO):
    """This file names its own failures, so that those of other streams are not taken for them."""

    def __init__(self, file: Path, mode: str, shown: Path) -> None:
        super().__init__(file, mode)
        self._shown = shown

    def write(self, data: Any) -> int:
        with writing_to(self._shown):
            return super().write(data)


@contextmanager
def _open_text(file: Path, mode: str, shown: Path) -> Iterator[io.TextIOWrapper]:
    with writing_to(shown):
        raw = _OutputFile(file, mode, shown)
    stream = io.TextIOWrapper(io.BufferedWriter(raw), encoding="utf-8", newline="\n")
    try:
        yield stream
        with writing_to(shown):
            stream.close()
    finally:
        with suppress(OSError):
            raw.close()  # After a failure this drops the buffer, whose writing could fail again.


@contextmanager
def _partial_file(target: Path, shown: Path) -> Iterator[Path]:
    """Make a hidden file beside the target. It is locked for as long as it is in use."""
    prefix = f".{target.name[:_MAX_NAME_CHARACTERS]}."
    partial = target.with_name(f"{prefix}{os.urandom(_RANDOM_BYTES).hex()}.partial")
    with writing_to(shown):
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = partial.open("xb")
    try:
        with suppress(OSError):  # Some file systems have no locks.
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield partial
        _remove_abandoned(target.parent, prefix)
    finally:
        with suppress(OSError):
            partial.unlink()
        lock.close()


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Remove the partial files that killed processes left. Those of live ones are locked."""
    random_part = "[0-9a-f][0-9a-f]" * _RANDOM_BYTES
    for partial in folder.glob(f"{glob.escape(prefix)}{random_part}.partial"):
        with suppress(OSError), partial.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
            partial.unlink()


@contextmanager
def atomic_text(path: Path) -> Iterator[TextIO]:
    """Write UTF-8 text that takes the place of `path` once the block has ended well."""
    if is_stream(path):  # A folder fails here, before any work is done.
        with _open_text(path, "a", path) as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    with _partial_file(target, path) as partial:
        with _open_text(partial, "w", path) as stream:
            with suppress(OSError):
                shutil.copymode(target, partial)
            yield stream
        with writing_to(path):
            partial.replace(target)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_text(path) as stream:
        stream.writelines(line + "\n" for line in lines)


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file that may hold the only copy of someone's work, even if the power fails."""
    with atomic_text(path) as stream:
        stream.buffer.write(data)
        stream.flush()
        if not is_stream(path):
            with writing_to(path):
                os.fsync(stream.fileno())
