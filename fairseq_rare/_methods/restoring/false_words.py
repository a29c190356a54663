"""Find the output words that come from a substitute, and from nothing in the source.

This asks less evidence than `Draft.leftovers`, by which `zero` removes a word. A count that used
the same test could never find one in `zero`'s output.
"""

from __future__ import annotations

from itertools import islice

from ..._resources.lexicon import Lexicon
from ..._text.grammar import stem_of
from ..swaps import ReplaceStatus, RestoreStatus, Swap
from .compounds import Compounds
from .draft import TRANSLATES, Draft

_WEAK = 0.02
"""The least probability, either way, at which two words have to do with each other."""
_CONTENT_WORD = 0.3


def false_words(draft: Draft, lexicon: Lexicon, compounds: Compounds) -> dict[int, str]:
    """By the position of the swap whose substitute the word comes from."""
    replacement = draft.replacement
    real = {replacement.original(position) for position in range(len(replacement.words))}

    def translates(word: str, source: str) -> bool:
        entries = islice(lexicon.forward.translations(source).items(), 3)
        forms = (other for other, p in entries if p >= TRANSLATES and _same_word(word, other))
        return any(forms) or compounds.holds(word, source)

    def related(word: str, source: str) -> bool:
        return word == source or any(
            max(lexicon.forward.probability(source, w), lexicon.backward.probability(w, source))
            >= _WEAK
            for w in (word, word.lower())
        )

    found = {}
    for position, swap in replacement.swaps.items():
        if swap.status is not ReplaceStatus.SUBSTITUTED:
            continue
        for j in draft.leftovers(position):
            if not _is_true(draft.words[j], swap, lexicon):
                found[position] = draft.words[j]
        for j in draft.open_slots():
            word = draft.words[j]
            if not word[0].isalnum() or _is_true(word, swap, lexicon):
                continue
            if compounds.holds(word, swap.substitute):
                # Its other part may well be true, so ask about this part alone.
                others = real - {swap.word} if swap.given else real
                false = not any(compounds.shares_part(swap.substitute, other) for other in others)
            else:
                suspect = translates(word, swap.substitute) or (
                    _came_with(draft, j, position) and _has_content(word, lexicon)
                )
                false = suspect and not any(
                    related(word, source) or translates(word, source) for source in real
                )
            if false:
                found.setdefault(position, word)
    return found


def _came_with(draft: Draft, slot: int, position: int) -> bool:
    """Whether the model added the word for the substitute, as *boolean* before *operator*."""
    swap, outcome = draft.replacement.swaps[position], draft.outcomes.get(position)
    unknown = outcome is not None and outcome.status is RestoreStatus.NOT_IN_LEXICON
    return draft.attended[slot] == position and swap.substitute != swap.word and not unknown


def _has_content(word: str, lexicon: Lexicon) -> bool:
    """A function word is short, or comes from no source word in particular."""
    origins = lexicon.backward.translations(word).values()
    return len(word) > 3 and next(iter(origins), 0.0) >= _CONTENT_WORD


def _is_true(word: str, swap: Swap, lexicon: Lexicon) -> bool:
    true = swap.translation or lexicon.forward.translations(swap.word)
    return word in true or word.lower() in true


def _same_word(word: str, other: str) -> bool:
    """Whether they differ in an ending at most."""
    lower = word.lower()
    return abs(len(word) - len(other)) <= 3 and (
        lower == other.lower() or (len(other) >= 4 and lower.startswith(stem_of(other)))
    )
