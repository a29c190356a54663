"""A shell command that reads lines and writes their translations, as an engine."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence

from .._errors import RareError
from .engine import Engine, Hypothesis, Request


class CommandEngine(Engine):
    """The command is started anew for each call, since many read all their input first."""

    lines_at_once = 2000

    def __init__(self, command: str) -> None:
        self._command = command

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        sources = [request.text for request in requests]
        given = "".join(source + "\n" for source in sources).encode()
        done = subprocess.run(self._command, shell=True, input=given, capture_output=True)
        name = f"the command {self._command!r}"
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rsplit("\n", 1)[-1][:300]
            said = f" ({last})" if last else ""
            raise RareError(f"{name} ended with status {done.returncode}{said}; try it by itself")
        try:
            text = done.stdout.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise RareError(
                f"{name} wrote something other than UTF-8; make it write that"
            ) from None
        lines = text.removesuffix("\n").split("\n") if text else []
        if len(lines) != len(sources):
            raise RareError(
                f"{name} was given {len(sources):,} lines and returned {len(lines):,}; it must "
                "write one line for each, and nothing else"
            )
        return [[Hypothesis(line.removesuffix("\r"))] for line in lines]
