"""How the engines share the CPU."""

from __future__ import annotations

import os


def core_count() -> int:
    """Count the cores that this process may use, unless OMP_NUM_THREADS says how many to take."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def let_threads_sleep() -> None:
    """Make waiting threads sleep. One that spins makes a search crawl if another job has its core.

    OpenMP reads this once, so it has to come before torch or CTranslate2 is imported.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
