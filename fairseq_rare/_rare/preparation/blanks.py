"""Choose the blanks that tell the most about the rare target words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

from ..methods.blanks import ANY, shapes
from ..resources.corpus import Text, Words

MOST_BLANKS = 32
_LEAST_TOKENS = 20


def choose_blanks(target: Text, known: Collection[str]) -> Words:
    """Greedily add the blank that raises the entropy of the rare tokens' blanks the most."""
    tokens: Counter[tuple[str, ...]] = Counter()
    for word, count in zip(target.words, target.counts.tolist(), strict=True):
        if word not in known:
            tokens[tuple(shapes(word))] += count
    chosen = {ANY: None}
    while len(chosen) < MOST_BLANKS:
        sizes: Counter[str] = Counter()
        moves: dict[str, Counter[str]] = {}
        for options, count in tokens.items():
            current = next(k for k, shape in enumerate(options) if shape in chosen)
            sizes[options[current]] += count
            for finer in options[:current]:
                moves.setdefault(finer, Counter())[options[current]] += count
        gains = {
            shape: sum(_mass(sizes[old]) - _mass(sizes[old] - n) for old, n in moved.items())
            - _mass(moved.total())
            for shape, moved in moves.items()
            if moved.total() >= _LEAST_TOKENS
        }
        if not gains or max(gains.values()) <= 0:
            break
        chosen[max(gains, key=gains.__getitem__)] = None
    return Words(chosen)


def _mass(count: int) -> float:
    return count * math.log(count) if count else 0.0
