"""Any function from sentences to their translations, as an engine. It has no scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .._errors import RareError
from .engine import Engine, Hypothesis, Request


class FunctionEngine(Engine):
    def __init__(self, function: Callable[[list[str]], Iterable[str]]) -> None:
        self._function = function

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        sources = [request.text for request in requests]
        returned = self._function(list(sources))
        is_list = isinstance(returned, Iterable) and not isinstance(returned, str | bytes)
        texts = list(returned) if is_list else [None]
        if not all(isinstance(text, str) for text in texts):
            raise RareError("the function must take a list of strings and return a list of strings")
        if len(texts) != len(sources):
            raise RareError(
                f"the function was given {len(sources):,} sentences and returned {len(texts):,}; "
                "it must return one for each"
            )
        return [[Hypothesis(str(text))] for text in texts]
