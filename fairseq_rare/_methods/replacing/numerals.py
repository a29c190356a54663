"""Write a number with the target language's marks, as the training text does: 1,08 or 1.08."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cached_property

from ..._resources.lexicon import Table

_MARK = re.compile(r"(?<=\d)([.,])(?=\d)")
_THREE = re.compile(r"\d{3}(?!\d)")
_EXAMPLES = 3
"""How many different numbers must have been written one way before we follow them."""
_AGREEMENT = 0.75

Pattern = tuple[tuple[str, bool], ...]
"""Each mark, and whether three digits follow it, as they do a mark for thousands."""


def _pattern(parts: list[str]) -> Pattern:
    """`parts` are runs of digits with the marks between them."""
    marks, runs = parts[1::2], parts[2::2]
    return tuple((mark, bool(_THREE.match(run))) for mark, run in zip(marks, runs, strict=True))


class Numerals:
    def __init__(self, lexicon: Table) -> None:
        self._lexicon = lexicon

    def write(self, number: str) -> str:
        """Its digits never change. Where the training text is silent or split, nothing does.

        Nor does 80,000, which may be eighty or eighty thousand whatever the language's rule.
        """
        parts = _MARK.split(number)
        pattern = _pattern(parts)
        if pattern and [three for _, three in pattern] != [True]:
            parts[1::2] = self._marks.get(pattern, parts[1::2])
        return "".join(parts)

    @cached_property
    def _marks(self) -> dict[Pattern, tuple[str, ...]]:
        votes: dict[Pattern, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for word in filter(_MARK.search, self._lexicon.words):
            source, target = _MARK.split(word), _MARK.split(self._lexicon.best(word) or "")
            if source[::2] == target[::2]:
                votes[_pattern(source)][tuple(target[1::2])] += 1
        return {
            pattern: marks
            for pattern, counts in votes.items()
            for marks, count in counts.most_common(1)
            if count >= max(_EXAMPLES, _AGREEMENT * counts.total())
        }
