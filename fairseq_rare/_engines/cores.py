"""How the engines share the CPU."""

from __future__ import annotations

import os


def core_count() -> int:
    """Those that this process may use, unless OMP_NUM_THREADS says how many to take."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def let_threads_sleep() -> None:
    """A thread that spins while it waits makes a search crawl when another job has its core.

    OpenMP reads this once, so it has to come before torch or CTranslate2 is imported.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
