"""`zero`'s training pairs, in which every rare word on both sides is replaced."""

from __future__ import annotations

from collections.abc import Sequence

from ...._languages.grammar import article_for, capitalised
from ...._text.kinds import Kind
from ...resources.corpus import Link, Pair
from ...resources.lexicon import linked_run
from ..blanks import blank_for
from ..replacing.substitutes import UsedSubstitutes
from ..swaps import ReplacedPair, ReplaceStatus, Swap
from ..zero import Zero


def replace_every_word(zero: Zero, pair: Pair) -> ReplacedPair:
    used = UsedSubstitutes(pair.source, (), zero.resources)
    source = [[word] for word in pair.source]
    target: list[str | None] = list(pair.target)
    source_statuses, target_statuses = [], []
    claimed: set[int] = set()
    for i, word in enumerate(pair.source):
        if word in zero.source.known:
            continue
        readings = zero.readings(word)
        if len(readings) != 1 or readings[0].word in zero.source.known:
            swaps = zero.swaps_for(word, used)
            if (
                all(swap.status is not ReplaceStatus.SUBSTITUTED for swap in swaps)
                or len(swaps) > 1
            ):
                source[i] = [swap.substitute for swap in swaps]
                source_statuses.append(swaps[0].status)
                continue
        run = [j for j in _run(zero, pair, i, claimed) if j not in claimed]
        swap = zero.substitute(readings[0], " ".join(pair.target[j] for j in run), used)
        source[i] = [swap.substitute]
        source_statuses.append(swap.status)
        if run and swap.status is ReplaceStatus.SUBSTITUTED:
            claimed.update(run)
            _write_translation(zero, swap, run, target)
    for j, word in enumerate(pair.target):
        if word in zero.target.known:
            continue
        if j in claimed:
            target_statuses.append(ReplaceStatus.SUBSTITUTED)
        elif zero.blanks:
            target[j] = blank_for(word, zero.blanks)
            target_statuses.append(ReplaceStatus.BLANK)
        else:
            target[j] = zero.target.seen_as(word)
            target_statuses.append(ReplaceStatus.LEFT)
    return ReplacedPair(_join(zero, source, target, pair.links), source_statuses, target_statuses)


def _write_translation(zero: Zero, swap: Swap, run: list[int], target: list[str | None]) -> None:
    """Put the substitute's translation in place of `run`, as good English would have it."""
    start, word = run[0], zero.substitutes.translation(swap.substitute)
    if swap.kind is Kind.WORD and (target[start] or "").istitle():
        word = capitalised(word) if capitalised(word) in zero.target.known else word
    for j in run:
        target[j] = word if j == start else None
    if start and (before := target[start - 1]):
        article = article_for(before, word, start == 1, zero.target.style)
        target[start - 1] = article if {article, before} <= zero.target.known else before


def _run(zero: Zero, pair: Pair, i: int, claimed: set[int]) -> Sequence[int]:
    """The target words that source word `i` stands for. A copy outweighs any link."""
    copies = [j for j, w in enumerate(pair.target) if w == pair.source[i] and j not in claimed]
    if copies:
        return [next((j for j in copies if (i, j) in pair.links), copies[0])]
    run = linked_run(pair, i, zero.lexicon.forward, zero.lexicon.backward)
    return () if len(run) > zero.parts.longest_phrase else run


def _join(zero: Zero, source: list[list[str]], target: list[str | None], links: list[Link]) -> Pair:
    """Close the gaps, and move each link to the part of a compound that it belongs to."""
    kept = {old: new for new, old in enumerate(j for j, word in enumerate(target) if word)}
    words = [word for word in target if word]
    starts = [0]
    for parts in source:
        starts.append(starts[-1] + len(parts))
    moved = []
    for i, j in links:
        if j in kept:
            parts = source[i]
            shares = [zero.lexicon.forward.probability(p, words[kept[j]]) for p in parts]
            moved += [(starts[i] + k, kept[j]) for k, s in enumerate(shares) if s == max(shares)]
    return Pair([word for parts in source for word in parts], words, moved)
