"""Run the real commands, and remember from what each result was made, so that none runs twice."""

from __future__ import annotations

import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from .._errors import RareError
from .._files.atomic import write_lines
from .._rare.folder.manifest import fingerprint

logger = logging.getLogger(__name__)

PACKAGE_FOLDER = Path(__file__).absolute().parents[1]

# glibc hands each freed tensor back to the kernel, which costs a small model a fifth of its time.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(1 << 30), "MALLOC_MMAP_THRESHOLD_": str(1 << 29)}


def plugin_flags(user_dir: Path | None = None) -> tuple[str, ...]:
    """Return the flags that make fairseq use our task, through a researcher's package if given."""
    return ("--user-dir", str(user_dir or PACKAGE_FOLDER), "--task", "rare_translation")


PLUGIN = plugin_flags()


class CommandRunner:
    """This runs commands for several threads at once, and shares the cores out among them."""

    def __init__(self, workers: int) -> None:
        threads = max((os.cpu_count() or 1) // workers, 1)
        self._environment = {
            "OMP_NUM_THREADS": str(threads),
            # A thread that spins while it waits slows training tenfold if another job has a core.
            "OMP_WAIT_POLICY": "PASSIVE",
            **_KEEP_MEMORY,
            **os.environ,
            "PYTHONUTF8": "1",
        }
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def run(self, module: str, arguments: Iterable[object], log: Path) -> None:
        """Run `python -m MODULE ARGUMENTS`, and put all that it prints into `log`."""
        if self._stopped:
            raise RareError("the experiment was stopped")
        logger.info("%s …", log)
        start = time.monotonic()
        log.parent.mkdir(parents=True, exist_ok=True)
        with open(log, "wb") as stream:
            process = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                env=self._environment,
            )
        self._running.add(process)
        status = process.wait()
        self._running.remove(process)
        if status:
            cause = last_line(log).removeprefix("fairseq-rare: ")
            raise RareError(f"{log}: {module} failed ({cause})")
        logger.info("%s: %.0f s", log, time.monotonic() - start)

    def stop(self) -> None:
        """End the commands that are running, and refuse to start any more."""
        self._stopped = True
        for process in list(self._running):
            process.terminate()


def last_line(log: Path) -> str:
    """Return the last line of a command's log, which holds its result or its error."""
    text = log.read_text(encoding="utf-8", errors="replace")
    return text.strip().rpartition("\n")[2]


class Marker:
    """A file that holds a fingerprint of the inputs from which a result was made."""

    def __init__(self, path: Path, inputs: Sequence[object]) -> None:
        self._path = path
        self.key = fingerprint([str(item) for item in inputs])

    @property
    def current(self) -> bool:
        """The result has been made, and from these inputs."""
        return self._path.exists() and self._path.read_text(encoding="utf-8").strip() == self.key

    @property
    def stale(self) -> bool:
        """The result has been made, but from other inputs."""
        return self._path.exists() and not self.current

    def write(self) -> None:
        write_lines(self._path, [self.key])
