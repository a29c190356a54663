"""Outputs that appear whole or not at all, and never in an input's place."""

from __future__ import annotations

import io
import os
import re
import shutil
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .._errors import RareError, UsageError
from .lines import is_compressed

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/[0-9]+")


def check_outputs(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse an output that is one of the inputs, or another output, under whatever name.

    None is an option that was not given. Standard input and standard output always count, where
    the shell has redirected them to files.
    """
    read = {_identity(path): str(path) for path in inputs if path}
    read.setdefault(_identity(0), "standard input")
    written: dict[object, str] = {}
    named = [path for path in outputs if path and not _names_descriptor(path)]
    for path in named:
        if is_compressed(path):
            raise UsageError(f"{path}: would not be compressed; name a plain file, or use a pipe")
    for name, key in [("standard output", _identity(1)), *((str(p), _identity(p)) for p in named)]:
        if key is None:
            continue
        if key in read:
            alias = "" if read[key] == name else f" ({read[key]})"
            raise UsageError(f"{name}: is also an input{alias}; write the output somewhere else")
        if key in written:
            raise UsageError(
                f"{name}: is the same file as {written[key]}; give each output its own"
            )
        written[key] = name


def _identity(file: Path | int) -> object:
    """The same for all the names of one file. None for a pipe or a device, which stores nothing."""
    try:
        status = os.stat(file)
    except OSError:
        if isinstance(file, int):
            return None
        # `missing/../input` names nothing now, and the input once the folders have been made.
        resolved = os.path.realpath(file)
        return _identity(Path(resolved)) if os.path.exists(resolved) else resolved
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _names_descriptor(path: Path) -> bool:
    return bool(_DESCRIPTOR.fullmatch(os.path.abspath(path)))


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, so that unfinished outputs are removed."""
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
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
    """Names its own failures, so that those of other streams are not taken for them."""

    def __init__(self, file: Path, mode: str, shown: Path) -> None:
        super().__init__(file, mode)
        self._shown = shown

    def write(self, data: Any) -> int:
        with writing_to(self._shown):
            return super().write(data)


@contextmanager
def _open_text(file: Path, mode: str, shown: Path) -> Iterator[IO[str]]:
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
def atomic_text(path: Path) -> Iterator[IO[str]]:
    """Write UTF-8 text that takes the place of `path` once the block has ended well."""
    with writing_to(path):
        in_place = _names_descriptor(path) or (path.exists() and not path.is_file())
    if in_place:  # a pipe or a device; a folder fails here, before any work is done
        with _open_text(path, "a", path) as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.partial")
    with writing_to(path):
        target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with _open_text(partial, "x", path) as stream:
            with suppress(OSError):
                shutil.copymode(target, partial)
            yield stream
        with writing_to(path):
            partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_text(path) as stream:
        stream.writelines(line + "\n" for line in lines)
