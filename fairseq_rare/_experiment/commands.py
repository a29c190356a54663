"""Run the real commands, each once."""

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

PLUGIN = ("--user-dir", str(Path(__file__).absolute().parents[1]), "--task", "rare_translation")

# glibc hands each freed tensor back to the kernel, which costs a small model a fifth of its time.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(1 << 30), "MALLOC_MMAP_THRESHOLD_": str(1 << 29)}


class Commands:
    def __init__(self, workers: int) -> None:
        threads = str(max((os.cpu_count() or 1) // workers, 1))
        self._environment = {
            "OMP_NUM_THREADS": threads,
            # A thread that spins while it waits slows training tenfold if another job has a core.
            "OMP_WAIT_POLICY": "PASSIVE",
            **_KEEP_MEMORY,
            **os.environ,
            "PYTHONUTF8": "1",
        }
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def run(self, module: str, arguments: Iterable[object], log: Path) -> None:
        """`python -m MODULE`, with all that it prints in `log`."""
        if self._stopped:
            raise RareError("the experiment was stopped")
        logger.info("%s …", log)
        start = time.monotonic()
        log.parent.mkdir(parents=True, exist_ok=True)
        with open(log, "wb") as stream:
            command = [sys.executable, "-m", module, *map(str, arguments)]
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                env=self._environment,
            )
        self._running.add(process)
        status = process.wait()
        self._running.remove(process)
        if status:
            last = log.read_text(encoding="utf-8", errors="replace").strip().rsplit("\n", 1)[-1]
            raise RareError(f"{log}: {module} failed ({last.removeprefix('fairseq-rare: ')})")
        logger.info("%s: %.0f s", log, time.monotonic() - start)

    def stop(self) -> None:
        self._stopped = True
        for process in list(self._running):
            process.terminate()


class Marker:
    """A file that says from what a result was made."""

    def __init__(self, path: Path, inputs: Sequence[object]) -> None:
        self._path = path
        self.key = fingerprint([str(item) for item in inputs])

    @property
    def current(self) -> bool:
        return self._path.exists() and self._path.read_text(encoding="utf-8").strip() == self.key

    @property
    def stale(self) -> bool:
        return self._path.exists() and not self.current

    def write(self) -> None:
        write_lines(self._path, [self.key])
