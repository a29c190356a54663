"""Run `fairseq-rare` in a process of its own, for the commands that need no torch."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "fairseq_rare"]


def run_rare(*arguments, stdin="", status=0):
    """Return the finished process, after asserting its exit status and that it did not crash."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done
