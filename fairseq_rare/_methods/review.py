"""Say why a person should look at a restored sentence."""

from __future__ import annotations

from .._text.kinds import UNK, Kind
from .swaps import Outcome, Output, Replacement, Restoration, RestoreStatus, Swap

_NOT_RESTORED = (RestoreStatus.NOT_IN_LEXICON, RestoreStatus.NO_ENTRY, RestoreStatus.OFF)
_DROPPED = (RestoreStatus.NOT_TRANSLATED, RestoreStatus.NOT_ATTENDED)


def reasons(replacement: Replacement, output: Output, restoration: Restoration) -> list[str]:
    """A short phrase for each word that was forced in, dropped, left untranslated or made false.

    The list is empty for a sound sentence.
    """
    found = [
        _reason(swap, restoration.outcomes[position])
        for position, swap in replacement.swaps.items()
        if position in restoration.outcomes
    ]
    if UNK in restoration.words and UNK not in replacement.source:
        found.append(f"the model wrote {UNK}")
    return list(dict.fromkeys(filter(None, found)))


def _reason(swap: Swap, outcome: Outcome) -> str | None:
    word = f"'{swap.word}'"
    if outcome.false_word:
        return f"'{outcome.false_word}' may be false: it translates the substitute for {word}"
    if outcome.status is RestoreStatus.INSERTED:
        return f"{word} was put in by force"
    if outcome.status in _DROPPED and swap.kind is not Kind.PUNCTUATION:
        return f"{word} was dropped by the model"
    if outcome.status in _NOT_RESTORED:
        return f"{word} was replaced and not restored"
    if swap.kind is Kind.WORD and swap.translation and not swap.given:
        return f"{word} has no known translation"
    return None
