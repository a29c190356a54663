"""A job's finished work, kept beside its output until the job ends well.

Each line of the file is a key, a space and a JSON value. Lines are only appended, so a process
that is killed can spoil at most the last one.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .atomic import writing_to


class ProgressFile:
    def __init__(self, output: Path) -> None:
        """Find the work that earlier runs left for this output. No file is made yet."""
        self._output = Path(os.path.realpath(output))
        self.path = self._output.with_name(f".{self._output.name}.progress")
        self._offsets: dict[bytes, int] = {}
        with writing_to(self.path), suppress(FileNotFoundError), self.path.open("rb") as stream:
            offset = 0
            for line in stream:
                key, _, _ = line.partition(b" ")
                self._offsets[key] = offset
                offset += len(line)

    def get(self, key: str) -> Any:
        """Return what an earlier run stored under this key, or None."""
        offset = self._offsets.get(key.encode())
        if offset is None:
            return None
        try:
            with self.path.open("rb") as stream:
                stream.seek(offset)
                stored_key, _, value = stream.readline().partition(b" ")
            if stored_key == key.encode():
                return json.loads(value)
        except (OSError, ValueError):
            pass  # The line was cut short or the file has gone, so the work is done again.
        return None

    def add(self, values: Mapping[str, Any]) -> None:
        """Store the values under their keys, which must have no white space."""
        if not values:
            return
        # The first line feed ends a line that a killed process may have left unfinished.
        lines = ["\n"]
        for key, value in values.items():
            lines.append(f"{key} {json.dumps(value)}\n")
        with writing_to(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="ascii") as stream:
                with suppress(OSError):  # It holds the output's text, so it is just as private.
                    shutil.copymode(self._output, self.path)
                stream.writelines(lines)

    def remove(self) -> None:
        with writing_to(self.path):
            self.path.unlink(missing_ok=True)
