"""Text in capitals is translated in lower case, and its translation is put back in capitals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ..._text.kinds import Kind, is_reserved
from ..resources.resources import Resources
from .restoring.draft import TRANSLATES, Draft

_TRUSTED = 2


def lower_capitals(words: Sequence[str], resources: Resources) -> list[str]:
    """SAVE ALL CHANGES is three ordinary words, but a lone SUM or a familiar ORDER BY is code."""
    forward, known = resources.lexicon.forward, resources.source.known
    lowered: list[str] = []
    for in_capitals, group in groupby(words, lambda word: word.isupper() and word.isalpha()):
        run = list(group)
        # An acronym is commoner in capitals.
        ordinary = [in_capitals and forward.count(w.lower()) > forward.count(w) for w in run]
        unfamiliar = in_capitals and any(forward.count(word) < _TRUSTED for word in run)
        if sum(ordinary) >= 2 and (unfamiliar or sum(ordinary) >= 3):
            starts = not lowered and ordinary[0] and run[0].capitalize() in known
            run = [word.lower() if ok else word for word, ok in zip(run, ordinary, strict=True)]
            run[0] = run[0].capitalize() if starts else run[0]
        lowered += run
    return lowered


def restore_capitals(draft: Draft) -> None:
    """What is copied, and a glossary term, keep their own spelling."""
    replacement = draft.replacement
    lowered = {
        position
        for position, swap in replacement.swaps.items()
        if (source := replacement.source[replacement.spans[position].start]) != swap.word
        and source == swap.word.upper()
    }
    if not lowered:
        return
    everything = " ".join(
        replacement.source[span.start]
        for position, span in enumerate(replacement.spans)
        if position not in replacement.swaps or not replacement.swaps[position].given
    ).isupper()
    translates = draft.lexical[:, sorted(lowered)].max(axis=1) >= TRANSLATES
    slots = {
        j
        for j, attended in enumerate(draft.attended)
        if everything or (attended in lowered and (translates[j] or j in draft.done))
    }
    for position, outcome in draft.outcomes.items():
        swap = replacement.swaps[position]
        if outcome.slot is not None and (swap.given or swap.kind is not Kind.WORD):
            slots.discard(outcome.slot)
    for j in slots:
        draft.slots[j] = [_upper(word) for word in draft.slots[j]]
    for position, outcome in draft.outcomes.items():
        if outcome.slot in slots:
            translation = tuple(map(_upper, outcome.translation))
            draft.outcomes[position] = replace(outcome, translation=translation)


def _upper(word: str) -> str:
    return word if is_reserved(word) or "&" in word else word.upper()  # Moses's &quot;
