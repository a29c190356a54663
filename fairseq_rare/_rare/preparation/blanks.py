"""Choose the blanks that tell the most about the rare target words."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from ..methods.blanks import ANY, shapes
from ..resources.corpus import Text, Words

MAX_BLANKS = 32
_MIN_TOKENS = 20
"""A blank must stand for this many tokens, or the model could not learn it."""


def choose_blanks(target: Text, known: Collection[str]) -> Words:
    """Greedily add the blank that raises the entropy of the rare tokens' blanks the most."""
    tokens: Counter[tuple[str, ...]] = Counter()
    for word, count in zip(target.words, target.counts.tolist(), strict=True):
        if word not in known:
            tokens[tuple(shapes(word))] += count
    chosen = [ANY]
    while len(chosen) < MAX_BLANKS:
        gains = _entropy_gains(tokens, set(chosen))
        if not gains or max(gains.values()) <= 0:
            break
        chosen.append(max(gains, key=gains.__getitem__))
    return Words(chosen)


def _entropy_gains(tokens: Mapping[tuple[str, ...], int], chosen: set[str]) -> dict[str, float]:
    """Say how much each further blank would raise the entropy, times the number of tokens.

    `tokens` counts the rare tokens by the blanks that they could have, the most telling first.
    """
    sizes: Counter[str] = Counter()
    # For each new blank, this counts the tokens that it would take from each chosen one.
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    for options, count in tokens.items():
        current = next(blank for blank in options if blank in chosen)
        sizes[current] += count
        for finer in options[: options.index(current)]:
            taken[finer][current] += count
    gains = {}
    for blank, losses in taken.items():
        if losses.total() < _MIN_TOKENS:
            continue
        gain = 0.0
        for old, lost in losses.items():
            gain += _n_log_n(sizes[old]) - _n_log_n(sizes[old] - lost)
        gains[blank] = gain - _n_log_n(losses.total())
    return gains


def _n_log_n(count: int) -> float:
    if count == 0:
        return 0.0
    return count * math.log(count)
