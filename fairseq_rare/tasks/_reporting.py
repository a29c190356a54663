"""What the task tells the user while fairseq's own commands run it."""

from __future__ import annotations

import atexit
import functools
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar, cast

from .._engines.fairseq.engine import Hypothesis
from .._errors import RareError
from .._formats.atomic import atomic_text
from .._formats.records import dump_record
from .._resources.resources import Side
from .._resources.style import complaints
from .._text.kinds import Kind
from .._text.subwords import group

logger = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., Any])


class Refusal(SystemExit):
    """Ends a fairseq command with one line and no traceback. Its cause is the `RareError`."""


def refusing(function: F) -> F:
    """For the hooks that fairseq calls."""

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except RareError as error:
            raise Refusal(f"fairseq-rare: {error}") from error

    return cast(F, run)


class Reporter:
    def __init__(self, records: str | None) -> None:
        self._complained: set[str] = set()
        self._stream = None
        self._written = 0
        self._lines_read = 0
        self._numbers: dict[tuple[str, ...], list[int]] = {}
        if records:
            self._stack = ExitStack()
            self._stream = self._stack.enter_context(atomic_text(Path(records)))
            atexit.register(self._close)

    def check_input(self, sentences: Iterable[Sequence[str]], side: Side) -> None:
        """`sentences` are in the model's own tokens."""
        words = (group(tokens, side.subwords)[0] for tokens in sentences)
        for complaint in set(complaints(words, side)) - self._complained:
            self._complained.add(complaint)
            logger.warning("the input %s", complaint)

    def number_lines(self, sentences: Sequence[Sequence[str]]) -> None:
        """Note the lines that `fairseq-interactive` has just read; its batches have no ids."""
        self._numbers = {}
        for number, tokens in enumerate(sentences, self._lines_read):
            self._numbers.setdefault(tuple(tokens), []).append(number)
        self._lines_read += len(sentences)

    def number(self, tokens: Sequence[str]) -> int:
        numbers = self._numbers.get(tuple(tokens))
        return numbers.pop(0) if numbers else -1

    def report(self, number: int, hypothesis: Hypothesis, method: str) -> None:
        for position in hypothesis.forced:
            swap = hypothesis.source.replacement.swaps[position]
            if swap.kind is Kind.TERM:
                logger.warning(
                    "sentence %d: the model gave no place for the term %r, so it was inserted",
                    *(number, swap.word),
                )
        if self._stream:
            self._stream.write(dump_record(hypothesis.record(number, method)) + "\n")
            self._written += 1

    def _close(self) -> None:
        """The records take their file's place only if the command did its work."""
        failure = getattr(sys, "last_value", None)
        if failure is None and self._written:
            self._stack.close()
        else:
            failure = failure or SystemExit()
            self._stack.__exit__(type(failure), failure, None)
