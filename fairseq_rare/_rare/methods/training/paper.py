"""The five cases of §3.1, by which the paper's methods rewrite a training pair.

As in the paper, `i` counts the source words and `j` the target words.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...resources.corpus import Pair
from ...resources.resources import Side
from ..paper import PaperMethod, Spot, known_translation
from ..swaps import ReplacedPair, ReplaceStatus


class _ReplacedLink(NamedTuple):
    source_word: str
    target_word: str
    status: ReplaceStatus


def apply_five_cases(method: PaperMethod, pair: Pair) -> ReplacedPair:
    """Return the pair with its one-to-one links replaced, and its unaligned rare words removed.

    The paper's aligner makes few complex links. Ours makes many, so each is cut down first.
    """
    source, target = list(pair.source), list(pair.target)
    linked_source, linked_target = set(), set()
    for i, j in pair.links:
        linked_source.add(i)
        linked_target.add(j)
    source_statuses = _default_statuses(pair.source, linked_source, method.source)
    target_statuses = _default_statuses(pair.target, linked_target, method.target)

    for i, j in method.lexicon.one_to_one(pair):
        if i not in source_statuses and j not in target_statuses:  # Known to known: nothing.
            continue
        source[i], target[j], status = _replace_link(method, pair, i, j)
        if i in source_statuses:
            source_statuses[i] = status
        if j in target_statuses:
            target_statuses[j] = status

    source, new_i = _remove_unaligned(source, source_statuses, method.source)
    target, new_j = _remove_unaligned(target, target_statuses, method.target)
    links = [(new_i[i], new_j[j]) for i, j in pair.links]
    return ReplacedPair(
        Pair(source, target, links), list(source_statuses.values()), list(target_statuses.values())
    )


def _replace_link(method: PaperMethod, pair: Pair, i: int, j: int) -> _ReplacedLink:
    """Apply the one of three cases that fits a one-to-one link with a rare end."""
    source_word, target_word = pair.source[i], pair.target[j]

    # Known to rare: the target becomes the translation of the source word.
    if source_word in method.source.known:
        translation = known_translation(source_word, method.lexicon.forward, method.target)
        if translation is None:
            return _ReplacedLink(source_word, target_word, ReplaceStatus.RARE_TRANSLATION)
        return _ReplacedLink(source_word, translation, ReplaceStatus.KNOWN_RARE)

    # Rare to known: the source becomes the translation of the target word.
    if target_word in method.target.known:
        translation = known_translation(target_word, method.lexicon.backward, method.source)
        if translation is None:
            return _ReplacedLink(source_word, target_word, ReplaceStatus.RARE_TRANSLATION)
        return _ReplacedLink(translation, target_word, ReplaceStatus.RARE_KNOWN)

    # Rare to rare: the source becomes a similar known word, and the target its translation.
    ranked = method.rank(Spot(source_word, pair.source, i), Spot(target_word, pair.target, j))
    if not ranked:
        return _ReplacedLink(source_word, target_word, method.why_no_candidate(source_word))
    substitute, _ = ranked[0]
    translation = method.lexicon.forward.best(substitute) or target_word
    return _ReplacedLink(substitute, translation, ReplaceStatus.RARE_RARE)


def _default_statuses(
    words: Sequence[str], linked: set[int], side: Side
) -> dict[int, ReplaceStatus]:
    """Return, by position, the status that each rare word keeps if no one-to-one link has it."""
    statuses = {}
    for position, word in enumerate(words):
        if word in side.known:
            continue
        if position in linked:
            statuses[position] = ReplaceStatus.COMPLEX_LINK
        else:
            statuses[position] = ReplaceStatus.REMOVED
    return statuses


def _remove_unaligned(
    words: Sequence[str], statuses: dict[int, ReplaceStatus], side: Side
) -> tuple[list[str], dict[int, int]]:
    """Return the words that stay, as the model sees them, and the new position of each."""
    kept: list[str] = []
    new_positions = {}
    for position, word in enumerate(words):
        if statuses.get(position) is not ReplaceStatus.REMOVED:
            new_positions[position] = len(kept)
            kept.append(side.seen_as(word))
    return kept, new_positions
