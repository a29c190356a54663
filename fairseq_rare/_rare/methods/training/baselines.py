"""The baselines' training pairs (§4.3, §4.4)."""

from __future__ import annotations

from ...resources.corpus import Pair
from ..base import Method
from ..baselines import NULL, OFFSETS
from ..swaps import ReplacedPair, ReplaceStatus


def hide_rare_words(method: Method, pair: Pair) -> ReplacedPair:
    source = [method.source.seen_as(word) for word in pair.source]
    target = [method.target.seen_as(word) for word in pair.target]
    return ReplacedPair(
        Pair(source, target, pair.links),
        [ReplaceStatus.LEFT for word in pair.source if word not in method.source.known],
        [ReplaceStatus.LEFT for word in pair.target if word not in method.target.known],
    )


def mark_positions(method: Method, pair: Pair) -> ReplacedPair:
    target = list(pair.target)
    statuses = []
    for j, word in enumerate(pair.target):
        if word not in method.target.known:
            sources = method.lexicon.backward.translations(word)
            linked = [i for i, other in pair.links if other == j]
            i = max(linked, key=lambda i: sources.get(pair.source[i], 0.0), default=None)
            symbol = NULL if i is None else f"<unk:{i - j}>"
            target[j] = symbol if symbol in OFFSETS else NULL
            statuses.append(ReplaceStatus.POSITION if symbol in OFFSETS else ReplaceStatus.LEFT)
    return ReplacedPair(
        Pair([method.source.seen_as(word) for word in pair.source], target, pair.links),
        [ReplaceStatus.LEFT for word in pair.source if word not in method.source.known],
        statuses,
    )
