"""Clocks, memory and ratios."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from fairseq_rare._cli.arguments import format_table

Row = tuple[str, str, str]
"""What was measured, the result, and its range."""


@dataclass(frozen=True)
class Setup:
    langs: tuple[str, str]
    text: Path
    work: Path
    words: int
    updates: int
    repeats: int
    amp: bool

    @property
    def data(self) -> Path:
        return self.work / "data"


def run(log: Path, *arguments: object) -> tuple[float, float]:
    """The seconds that `python ARGUMENTS` takes, and the most GB that it and its children hold.

    Memory is read once a second, and a page that several of them share counts once.
    """
    start, peak = time.perf_counter(), 0
    with open(log, "wb") as stream:
        command = [sys.executable, *map(str, arguments)]
        process = psutil.Popen(command, stdout=stream, stderr=subprocess.STDOUT)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
            process.wait(1)
    if process.wait():
        sys.exit(f"failed; see {log}")
    return time.perf_counter() - start, peak / 1e9


def interleaved(
    jobs: Sequence[Callable[[int], object]], items: Iterable[int], repeats: int
) -> list[list[float]]:
    """Each job's seconds for all the items, once for each repeat.

    The jobs take turns at every item, each going first as often, so they meet the same machine.
    """
    seconds = [[0.0] * repeats for _ in jobs]
    turns = list(enumerate(jobs))
    items = list(items)
    for repeat in range(repeats):
        for item in items:
            for number, job in turns:
                start = time.perf_counter()
                job(item)
                seconds[number][repeat] += time.perf_counter() - start
            turns.append(turns.pop(0))
    return seconds


def in_parts(jobs: Sequence[Callable[[int], object]], count: int, parts: int) -> list[list[float]]:
    """Each job's seconds for each part of `count` items. No item is met twice, in a cache."""
    times = [interleaved(jobs, range(part, count, parts), 1) for part in range(parts)]
    return [[part[side][0] for part in times] for side in range(len(jobs))]


def print_rows(rows: Iterable[Row]) -> None:
    print(format_table([["on the same work", "result", "range"], *rows]))


def spread(name: str, values: Sequence[float], unit: str, digits: int = 2) -> Row:
    low, middle, high = (f"{pick(values):.{digits}f}" for pick in (min, median, max))
    return name, middle + unit, f"{low}–{high}"


def ratio(name: str, above: Sequence[float], below: Sequence[float]) -> Row:
    return spread(name, [a / b for a, b in zip(above, below, strict=True)], "×")
