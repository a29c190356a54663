"""What the task tells the user while fairseq's own commands run it."""

from __future__ import annotations

import atexit
import functools
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from .._errors import RareError
from .._files.atomic import atomic_text
from .._pipeline.record import dump_record
from .._pipeline.result import Result
from .._rare.methods.training.bitext import Tally
from .._rare.translating.notices import ReviewCount

Hook = TypeVar("Hook", bound=Callable[..., Any])


class Refusal(SystemExit):
    """This ends a fairseq command with one line and no traceback. Its cause is a `RareError`."""

    latest: ClassVar[Refusal | None] = None
    """It is kept here because Python tells an exit handler of any exception but `SystemExit`."""


def refusing(function: Hook) -> Hook:
    """Make a hook that fairseq calls end the command with a `Refusal` when it meets bad input."""

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except RareError as error:
            Refusal.latest = Refusal(f"fairseq-rare: {error}")
            raise Refusal.latest from error

    return cast(Hook, run)


def describe_replacement(tally: Tally | None) -> str:
    """Say for the training log what became of the rare tokens. `unk` keeps no tally."""
    if tally is None:
        return "nothing is replaced"
    if not tally.total:
        return "nothing is replaced, since no word of the training text is rare"
    counts = []
    for status, source, target in tally.rows():
        counts.append(f"{status} {source:,} + {target:,}")
    return (
        f"{tally.method} handles {tally.handled:.1%} of the {tally.total:,} rare tokens of the "
        f"whole training text (source + target): {'; '.join(counts)}"
    )


class Reporter:
    """This writes the records, and ends the command with the count of lines to review."""

    def __init__(self, records: str | None) -> None:
        self._count = ReviewCount(None if records else "--rare-records")
        self._stack = ExitStack()
        self._stream = None
        if records:
            self._stream = self._stack.enter_context(atomic_text(Path(records)))
        Refusal.latest = None
        atexit.register(self._close)

    def report(self, number: int, result: Result) -> None:
        self._count.add(number, result.review)
        if self._stream:
            self._stream.write(dump_record(result.record(number)) + "\n")

    def _close(self) -> None:
        """The records take their file's place only if the command did its work."""
        failure = getattr(sys, "last_value", Refusal.latest)
        if failure is None and self._count.lines:
            self._stack.close()
            print(self._count, file=sys.stderr)
        else:
            failure = failure or SystemExit()
            self._stack.__exit__(type(failure), failure, None)
