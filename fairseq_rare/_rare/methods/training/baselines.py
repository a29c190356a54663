"""The baselines' training pairs (§4.3, §4.4)."""

from __future__ import annotations

from collections.abc import Sequence

from ...resources.corpus import Pair
from ...resources.resources import Side
from ..base import Method
from ..baselines import NULL, OFFSETS
from ..swaps import ReplacedPair, ReplaceStatus


def hide_rare_words(method: Method, pair: Pair) -> ReplacedPair:
    """Return the pair as `unk` learns it, with each rare word as `<unk>`."""
    source = list(map(method.source.seen_as, pair.source))
    target = list(map(method.target.seen_as, pair.target))
    return ReplacedPair(
        Pair(source, target, pair.links),
        _all_left(pair.source, method.source),
        _all_left(pair.target, method.target),
    )


def mark_positions(method: Method, pair: Pair) -> ReplacedPair:
    """Return the pair as `posunk` learns it: a rare target word says where its source word is."""
    source = list(map(method.source.seen_as, pair.source))
    target = list(pair.target)
    target_statuses = []
    for j, word in enumerate(pair.target):
        if word in method.target.known:
            continue
        target[j] = _offset_symbol(method, pair, j)
        if target[j] == NULL:
            target_statuses.append(ReplaceStatus.LEFT)
        else:
            target_statuses.append(ReplaceStatus.POSITION)
    source_statuses = _all_left(pair.source, method.source)
    return ReplacedPair(Pair(source, target, pair.links), source_statuses, target_statuses)


def _offset_symbol(method: Method, pair: Pair, j: int) -> str:
    """Return the symbol for the strongest link of target word `j`, or the null form."""
    linked = [i for i, other in pair.links if other == j]
    if not linked:
        return NULL
    origins = method.lexicon.backward.translations(pair.target[j])
    strongest = max(linked, key=lambda i: origins.get(pair.source[i], 0.0))
    symbol = f"<unk:{strongest - j}>"
    return symbol if symbol in OFFSETS else NULL


def _all_left(words: Sequence[str], side: Side) -> list[ReplaceStatus]:
    return [ReplaceStatus.LEFT for word in words if word not in side.known]
