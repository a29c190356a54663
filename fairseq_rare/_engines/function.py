"""Any function from sentences to their translations, as an engine. It has no scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .._errors import RareError
from .engine import Engine, Hypothesis, Request

_WRONG_TYPE = "the function must take a list of strings and return a list of strings"


class FunctionEngine(Engine):
    def __init__(self, function: Callable[[list[str]], Iterable[str]]) -> None:
        self._function = function

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        returned = self._function([request.text for request in requests])
        if isinstance(returned, str | bytes) or not isinstance(returned, Iterable):
            raise RareError(_WRONG_TYPE)
        texts = list(returned)
        if not all(isinstance(text, str) for text in texts):
            raise RareError(_WRONG_TYPE)
        if len(texts) != len(requests):
            raise RareError(
                f"the function was given {len(requests):,} sentences and returned {len(texts):,}; "
                "it must return one for each"
            )
        return [[Hypothesis(str(text))] for text in texts]
