"""Outputs that appear whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .._errors import RareError


def cannot_write(path: Path, error: OSError) -> RareError:
    return RareError(
        f"{path}: cannot be written ({error.strerror or error}); free some space or choose "
        "another place. Earlier output is untouched"
    )


@contextmanager
def atomic_text(path: Path) -> Iterator[IO[str]]:
    """Write UTF-8 text that takes the place of `path` once the block has ended well."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
        with open(path, "w", encoding="utf-8", newline="\n") as stream:
            yield stream
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "w", encoding="utf-8", newline="\n") as stream:
                yield stream
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_text(path) as stream:
        stream.writelines(line + "\n" for line in lines)
