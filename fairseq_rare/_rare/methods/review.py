"""Find the faults that only a method can see: what was forced in, dropped, unknown or made false.

What shows in the text itself, such as a wrong number or an `<unk>`, is left to `_checks`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..._checks.faults import Fault, FaultKind, quoted
from ..._text.kinds import HAN, UNK, Kind, is_punctuation, is_reserved
from .swaps import Outcome, Replacement, ReplaceStatus, Restoration, RestoreStatus, Swap

_NOT_RESTORED = (RestoreStatus.NOT_IN_LEXICON, RestoreStatus.NO_ENTRY, RestoreStatus.OFF)
_DROPPED = (RestoreStatus.NOT_TRANSLATED, RestoreStatus.NOT_ATTENDED)


def faults_of(replacement: Replacement, restoration: Restoration) -> list[Fault]:
    """Return the distinct faults of a sentence, or an empty list if it is sound.

    `replacement` is what the model read, and `restoration` what the method made of its output.
    A fault that rests on attention or on the lexicon is not `certain`, since the model may have
    said the same thing in other words.
    """
    faults: list[Fault] = []
    for position, swap in replacement.swaps.items():
        outcome = restoration.outcomes.get(position)
        if outcome is not None:
            word = _as_in_source(replacement, position)
            faults += _faults_of_substitute(word, swap, outcome)
            faults += _faults_of_translation(word, swap, outcome)
    faults += _words_split_into_characters(replacement)
    for position in restoration.omitted:
        word = _as_in_source(replacement, position)
        faults.append(_unclear(FaultKind.DROPPED_WORD, f"{quoted(word)} was dropped by the model"))
    return list(dict.fromkeys(faults))


def _unclear(kind: FaultKind, message: str) -> Fault:
    return Fault(kind, message, certain=False)


def _as_in_source(replacement: Replacement, position: int) -> str:
    """Return a word as the source spells it, even if another form of it was looked up."""
    span = replacement.spans[position]
    source_words = " ".join(replacement.source[span.start : span.stop])
    word = replacement.original(position)
    if word in source_words:
        return word
    return source_words


def _faults_of_substitute(word: str, swap: Swap, outcome: Outcome) -> Iterator[Fault]:
    """Report a substitute whose translation is still in the output, or never was."""
    if outcome.false_word:
        false_word = quoted(outcome.false_word)
        message = f"{false_word} may be false: it comes from the substitute for {quoted(word)}"
        yield _unclear(FaultKind.FALSE_WORD, message)
    elif outcome.status in _NOT_RESTORED and swap.status is ReplaceStatus.SUBSTITUTED:
        yield _unclear(FaultKind.FALSE_WORD, f"{quoted(word)} was replaced and not restored")
    elif outcome.status in _DROPPED and not is_punctuation(word):
        yield _unclear(FaultKind.DROPPED_WORD, f"{quoted(word)} was dropped by the model")


def _faults_of_translation(word: str, swap: Swap, outcome: Outcome) -> Iterator[Fault]:
    """Report a rare word whose own translation was forced in, or is not known."""
    if outcome.status is RestoreStatus.INSERTED:
        yield _unclear(FaultKind.FORCED, f"{quoted(word)} was put in by force")
    elif outcome.status is RestoreStatus.NOT_REPLACED and swap.substitute == UNK:
        yield _unclear(FaultKind.UNKNOWN_WORD, f"{quoted(word)} was read by the model as {UNK}")
    elif outcome.translation and _is_untranslated(swap, outcome):
        how = "copied"
        if HAN.fullmatch(swap.word) and not HAN.search("".join(outcome.translation)):
            how = "written in pinyin"
        message = f"{quoted(word)} has no known translation and was {how}"
        yield _unclear(FaultKind.UNKNOWN_WORD, message)


def _is_untranslated(swap: Swap, outcome: Outcome) -> bool:
    """Tell whether an ordinary word was copied or romanised for want of a translation."""
    if swap.given or swap.kind is not Kind.WORD or is_reserved(swap.word):
        return False
    if swap.translation is not None:
        return True
    # The paper's methods do not tell names from words, and copy whatever has no entry.
    was_copied = outcome.status is RestoreStatus.LOOKED_UP and outcome.translation == (swap.word,)
    return was_copied and swap.word.isalpha() and not swap.word[0].isupper()


def _words_split_into_characters(replacement: Replacement) -> Iterator[Fault]:
    """Report each Chinese word of which the model read only the single characters."""
    parts_by_word: dict[str, set[str]] = defaultdict(set)
    for position, swap in replacement.swaps.items():
        word = replacement.source[replacement.spans[position].start]
        parts_by_word[word].add(swap.word)
    for word, parts in parts_by_word.items():
        if len(word) > 1 and HAN.fullmatch(word) and parts == set(word):
            message = f"{quoted(word)} was translated character by character"
            yield _unclear(FaultKind.UNKNOWN_WORD, message)
