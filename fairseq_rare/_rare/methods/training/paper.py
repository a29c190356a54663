"""The five cases of §3.1, by which the paper's methods rewrite a training pair."""

from __future__ import annotations

from collections.abc import Sequence

from ...resources.corpus import Pair
from ...resources.resources import Side
from ..paper import PaperMethod, Spot, known_translation
from ..swaps import ReplacedPair, ReplaceStatus


def apply_five_cases(method: PaperMethod, pair: Pair) -> ReplacedPair:
    """Only one-to-one links and unaligned words are touched.

    The paper's aligner makes few complex links. Ours makes many, so each is cut down first.
    """
    source, target = list(pair.source), list(pair.target)
    source_statuses = _unreached(pair.source, {i for i, _ in pair.links}, method.source)
    target_statuses = _unreached(pair.target, {j for _, j in pair.links}, method.target)
    for i, j in method.lexicon.one_to_one(pair):
        if i in source_statuses or j in target_statuses:
            source[i], target[j], status = _replace_link(method, pair, i, j)
            if i in source_statuses:
                source_statuses[i] = status
            if j in target_statuses:
                target_statuses[j] = status
    kept_source = _kept(source, source_statuses)
    kept_target = _kept(target, target_statuses)
    return ReplacedPair(
        Pair(
            [method.source.seen_as(source[i]) for i in kept_source],
            [method.target.seen_as(target[j]) for j in kept_target],
            [(kept_source[i], kept_target[j]) for i, j in pair.links],
        ),
        list(source_statuses.values()),
        list(target_statuses.values()),
    )


def _replace_link(
    method: PaperMethod, pair: Pair, i: int, j: int
) -> tuple[str, str, ReplaceStatus]:
    """The three cases of a one-to-one link that has a rare end."""
    c, e = pair.source[i], pair.target[j]
    if c in method.source.known:
        translation = known_translation(c, method.lexicon.forward, method.target)
        return (
            (c, translation, ReplaceStatus.KNOWN_RARE)
            if translation
            else (c, e, ReplaceStatus.RARE_TRANSLATION)
        )
    if e in method.target.known:
        translation = known_translation(e, method.lexicon.backward, method.source)
        return (
            (translation, e, ReplaceStatus.RARE_KNOWN)
            if translation
            else (c, e, ReplaceStatus.RARE_TRANSLATION)
        )
    ranked = method.rank(Spot(c, pair.source, i), Spot(e, pair.target, j))
    if not ranked:
        return c, e, method.why_no_candidate(c)
    return ranked[0][0], method.lexicon.forward.best(ranked[0][0]) or e, ReplaceStatus.RARE_RARE


def _unreached(words: Sequence[str], linked: set[int], side: Side) -> dict[int, ReplaceStatus]:
    """The status of each rare word unless a one-to-one link reaches it."""
    return {
        i: ReplaceStatus.COMPLEX_LINK if i in linked else ReplaceStatus.REMOVED
        for i, word in enumerate(words)
        if word not in side.known
    }


def _kept(words: Sequence[str], statuses: dict[int, ReplaceStatus]) -> dict[int, int]:
    """The new position of each word that is not removed."""
    kept = (i for i in range(len(words)) if statuses.get(i) is not ReplaceStatus.REMOVED)
    return {old: new for new, old in enumerate(kept)}
