"""A shell command that reads lines and writes their translations, as an engine."""

from __future__ import annotations

import codecs
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from .._errors import RareError, UsageError
from .engine import Engine, Hypothesis, Request

SECONDS_TO_START = 300
"""By default a command may stay silent for this long, since it may have a model to load."""
SECONDS_FOR_A_LINE = 5
"""The default grows by this for each unanswered line, since many commands write only at the end."""

_MAX_QUOTED_CHARACTERS = 300
"""An error quotes at most this much of the command's last message."""
_BYTES_AT_ONCE = 65536


@dataclass(frozen=True)
class _Outcome:
    """What one run of the command wrote, and how it ended."""

    lines: list[bytes]
    failure: str | None = None
    """The rest of a sentence that starts with the command, or None if all went well."""


class CommandEngine(Engine):
    """The command is started anew for each call, since many read all their input first.

    When a call fails, the engine remembers the lines that the command had finished. A caller can
    then save its work by asking again for less: a finished line is answered from memory, and an
    unfinished one raises the same error at once.
    """

    lines_at_once = 2000

    def __init__(self, command: str, timeout: float | None = None) -> None:
        """`timeout` is how many seconds the command may take to write its next line."""
        if timeout is not None and not timeout > 0:
            raise UsageError(f"the timeout must be more than 0 seconds, not {timeout:g}")
        self._command = command
        self._timeout = timeout
        self._finished: dict[str, str] = {}
        self._errors: dict[str, str] = {}

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        translations = dict(self._finished)
        sources = []
        for request in requests:
            if request.text in translations:
                continue
            if request.text in self._errors:
                raise RareError(self._errors[request.text])
            sources.append(request.text)
        if sources:
            translations.update(zip(sources, self._translate_lines(sources), strict=True))
        return [[Hypothesis(translations[request.text])] for request in requests]

    def _translate_lines(self, sources: list[str]) -> list[str]:
        outcome = _Run(self._command, sources, self._timeout).wait()
        if outcome.failure is None:
            return self._decode(outcome.lines)

        message = f"the command {self._command!r} {outcome.failure}"
        self._errors.update(dict.fromkeys(sources, message))
        if self._are_translations(outcome.lines, sources):
            self._finished.update(zip(sources, self._decode(outcome.lines), strict=False))
        raise RareError(message)

    def _are_translations(self, lines: list[bytes], sources: list[str]) -> bool:
        """Tell whether the lines of a failed run are the translations of its first sources.

        A banner, an error message or a skipped line would pair them wrongly. So the source of the
        last line is translated again by itself, and must give that line and no other. A single
        line proves nothing, because a banner would pass.
        """
        if not 2 <= len(lines) < len(sources):
            return False
        again = _Run(self._command, [sources[len(lines) - 1]], self._timeout).wait()
        return again.lines == [lines[-1]]

    def _decode(self, lines: list[bytes]) -> list[str]:
        try:
            return [line.decode("utf-8-sig").removesuffix("\r") for line in lines]
        except UnicodeDecodeError:
            raise RareError(
                f"the command {self._command!r} wrote something other than UTF-8; "
                "make it write that"
            ) from None


class _Run:
    """One run of a command. Each of its three pipes has a thread, so that none blocks another."""

    def __init__(self, command: str, sources: list[str], timeout: float | None) -> None:
        self._expected = len(sources)
        self._timeout = timeout
        self._lines: list[bytes] = []
        self._arriving: queue.Queue[bytes | None] = queue.Queue()
        self._latest_messages = ""

        given = "".join(source + "\n" for source in sources).encode()
        pipe = subprocess.PIPE
        # In a session of its own, the shell and all that it starts can be killed together.
        self._process = subprocess.Popen(
            command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._messenger = threading.Thread(
            target=self._show_messages, args=[self._process.stderr], daemon=True
        )
        self._messenger.start()
        threading.Thread(target=_write, args=[self._process.stdin, given], daemon=True).start()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def wait(self) -> _Outcome:
        """Wait until the command ends, or kill it if it hangs or the user interrupts."""
        try:
            failure = self._collect()
        except (queue.Empty, subprocess.TimeoutExpired):
            failure = (
                f"was stopped after {self._patience():g} seconds without a new line, when it had "
                f"answered {len(self._lines):,} of {self._expected:,}; "
                "if it is only slow, give a longer --timeout"
            )
        finally:
            if self._process.returncode is None:
                self._kill()
        return _Outcome(self._lines, failure)

    def _collect(self) -> str | None:
        """Gather the command's lines, and return what is wrong with them or with its end."""
        unterminated = b""
        while (line := self._arriving.get(timeout=self._patience())) is not None:
            if not line.endswith(b"\n"):
                unterminated = line
                continue
            self._lines.append(line.removesuffix(b"\n"))
            if len(self._lines) > self._expected:
                return self._wrong_count(" or more")

        status = self._process.wait(self._patience())
        # A server that the command left running may keep the pipe open, so the wait is short.
        self._messenger.join(1)
        if status != 0:
            return f"ended with status {status}{self._last_message()}; try it by itself"
        if unterminated:
            self._lines.append(unterminated)
        if len(self._lines) != self._expected:
            return self._wrong_count()
        return None

    def _patience(self) -> float:
        if self._timeout is not None:
            return min(self._timeout, threading.TIMEOUT_MAX)
        unanswered = self._expected - len(self._lines)
        return SECONDS_TO_START + SECONDS_FOR_A_LINE * unanswered

    def _wrong_count(self, qualifier: str = "") -> str:
        return (
            f"was given {self._expected:,} lines and returned {len(self._lines):,}{qualifier}; "
            "it must write one line for each, and nothing else"
        )

    def _last_message(self) -> str:
        messages = self._latest_messages.strip().splitlines()
        if not messages:
            return ""
        return f" ({messages[-1][:_MAX_QUOTED_CHARACTERS]})"

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._messenger.join(1)

    def _read(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self._arriving.put(line)
        self._arriving.put(None)

    def _show_messages(self, messages: IO[bytes]) -> None:
        """Pass on what the command says at once, even a progress bar that ends no line."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with messages:
            while chunk := os.read(messages.fileno(), _BYTES_AT_ONCE):
                text = decoder.decode(chunk)
                self._latest_messages = (self._latest_messages + text)[-_BYTES_AT_ONCE:]
                print(text, end="", file=sys.stderr, flush=True)
        if self._latest_messages and not self._latest_messages.endswith("\n"):
            print(file=sys.stderr, flush=True)


def _write(pipe: IO[bytes], content: bytes) -> None:
    """Feed a command. If it stops reading early, its status or its output will tell why."""
    with suppress(OSError), pipe:
        pipe.write(content)
