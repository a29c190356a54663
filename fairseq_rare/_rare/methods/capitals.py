"""Text in capitals is translated in lower case, and its translation is put back in capitals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from ..._languages.letter_case import lower_case, upper_case
from ..._text.kinds import Kind, is_reserved
from ..resources.resources import Resources
from .evidence import MIN_TRANSLATION_PROBABILITY, MIN_TRUSTED_COUNT
from .restoring.draft import Draft
from .swaps import Replacement


def lower_capitals(words: Sequence[str], resources: Resources) -> list[str]:
    """Return the sentence with its ordinary words in capitals put in lower case.

    SAVE ALL CHANGES is three ordinary words, but a lone SUM or a familiar ORDER BY is code.
    """
    result: list[str] = []
    for in_capitals, group in groupby(words, _is_in_capitals):
        run = list(group)
        if not in_capitals or not _is_prose(run, resources):
            result += run
            continue
        for word in run:
            lower = lower_case(word, resources.source.style.lang)
            as_first_word = word[0] + lower[1:]
            if not _is_ordinary(word, resources):
                result.append(word)
            elif not result and as_first_word in resources.source.known:
                result.append(as_first_word)
            else:
                result.append(lower)
    return result


def _is_in_capitals(word: str) -> bool:
    return word.isupper() and word.isalpha()


def _is_ordinary(word: str, resources: Resources) -> bool:
    """Tell whether a word is commoner in lower case than in capitals, as an acronym is not."""
    count = resources.lexicon.forward.count
    return count(lower_case(word, resources.source.style.lang)) > count(word)


def _is_prose(run: Sequence[str], resources: Resources) -> bool:
    """Three ordinary words are prose. Two are, unless the training text has them in capitals."""
    ordinary_words = sum(_is_ordinary(word, resources) for word in run)
    is_familiar = min(map(resources.lexicon.forward.count, run)) >= MIN_TRUSTED_COUNT
    return ordinary_words >= 3 or (ordinary_words == 2 and not is_familiar)


def restore_capitals(draft: Draft, resources: Resources) -> None:
    """Put the translations of the lowered words in capitals.

    What is copied, and a glossary term, keep their own spelling.
    """
    lowered = _lowered_positions(draft.replacement, resources.source.style.lang)
    if not lowered:
        return
    slots = _slots_that_translate(draft, lowered)
    for position, outcome in draft.outcomes.items():
        swap = draft.replacement.swaps[position]
        if outcome.slot is not None and (swap.given or swap.kind is not Kind.WORD):
            slots.discard(outcome.slot)
    in_capitals = partial(_in_capitals, lang=resources.target.style.lang)
    for slot in slots:
        draft.slots[slot] = list(map(in_capitals, draft.slots[slot]))
    for position, outcome in draft.outcomes.items():
        if outcome.slot in slots:
            translation = tuple(map(in_capitals, outcome.translation))
            draft.outcomes[position] = replace(outcome, translation=translation)


def _lowered_positions(replacement: Replacement, lang: str) -> list[int]:
    positions = []
    for position, swap in replacement.swaps.items():
        source_word = replacement.source[replacement.spans[position].start]
        if source_word != swap.word and source_word == upper_case(swap.word, lang):
            positions.append(position)
    return positions


def _slots_that_translate(draft: Draft, lowered: list[int]) -> set[int]:
    if _is_all_in_capitals(draft.replacement):
        return set(range(len(draft.words)))
    translates_lowered = draft.lexical[:, lowered].max(axis=1) >= MIN_TRANSLATION_PROBABILITY
    slots = set()
    for slot, position in enumerate(draft.attended):
        if position in lowered and (translates_lowered[slot] or slot in draft.done):
            slots.add(slot)
    return slots


def _is_all_in_capitals(replacement: Replacement) -> bool:
    """Tell whether the source is in capitals, leaving its terms and protected spans aside."""
    words = []
    for position, span in enumerate(replacement.spans):
        swap = replacement.swaps.get(position)
        if swap is None or not swap.given:
            words.append(replacement.source[span.start])
    return " ".join(words).isupper()


def _in_capitals(word: str, lang: str) -> str:
    if is_reserved(word) or "&" in word:  # Moses's escapes, such as &quot;, are in lower case.
        return word
    return upper_case(word, lang)
