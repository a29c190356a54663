"""Say why a person should look at a restored sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..._text.kinds import HAN, UNK, Kind, is_punctuation, is_reserved
from .swaps import Outcome, Output, Replacement, ReplaceStatus, Restoration, RestoreStatus, Swap

_NOT_RESTORED = (RestoreStatus.NOT_IN_LEXICON, RestoreStatus.NO_ENTRY, RestoreStatus.OFF)
_DROPPED = (RestoreStatus.NOT_TRANSLATED, RestoreStatus.NOT_ATTENDED)


def reasons(replacement: Replacement, output: Output, restoration: Restoration) -> list[str]:
    """A short phrase for each word that was forced in, dropped, left untranslated or made false.

    The list is empty for a sound sentence.
    """
    found: list[str] = []
    parts = defaultdict(list)
    for position, swap in replacement.swaps.items():
        parts[replacement.source[replacement.spans[position].start]].append(swap.word)
        if outcome := restoration.outcomes.get(position):
            found += _about(_source(replacement, position), swap, outcome)
    for source, words in parts.items():
        if len(source) > 1 and HAN.fullmatch(source) and set(words) == set(source):
            found.append(f"'{source}' was translated character by character")
    found += [f"'{_source(replacement, p)}' was dropped by the model" for p in restoration.omitted]
    found += [f"the model wrote '{n}', which the source does not say" for n in restoration.invented]
    if UNK in restoration.words and UNK not in replacement.source:
        found.append(f"the model wrote {UNK}")
    if replacement.words and not output.words:
        found.append("the model wrote nothing")
    return list(dict.fromkeys(found))


def _source(replacement: Replacement, position: int) -> str:
    """The word as the source spells it, where another form of it was looked up."""
    span, word = replacement.spans[position], replacement.original(position)
    source = " ".join(replacement.source[span.start : span.stop])
    return word if word in source else source


def _about(word: str, swap: Swap, outcome: Outcome) -> Iterator[str]:
    if outcome.false_word:
        yield f"'{outcome.false_word}' may be false: it comes from the substitute for '{word}'"
    elif outcome.status in _NOT_RESTORED and swap.status is ReplaceStatus.SUBSTITUTED:
        yield f"'{word}' was replaced and not restored"
    elif outcome.status in _DROPPED and not is_punctuation(word):
        yield f"'{word}' was dropped by the model"
    if outcome.status is RestoreStatus.INSERTED:
        yield f"'{word}' was put in by force"
    elif outcome.status is RestoreStatus.NOT_REPLACED and swap.substitute == UNK:
        yield f"'{word}' was read by the model as {UNK}"
    elif outcome.translation and _is_untranslated(swap, outcome):
        in_pinyin = HAN.fullmatch(swap.word) and not HAN.search("".join(outcome.translation))
        yield f"'{word}' has no known translation and was " + (
            "written in pinyin" if in_pinyin else "copied"
        )


def _is_untranslated(swap: Swap, outcome: Outcome) -> bool:
    if swap.given or swap.kind is not Kind.WORD or is_reserved(swap.word):
        return False
    # The paper's methods do not tell kinds, and copy whatever has no entry.
    copied = outcome.status is RestoreStatus.LOOKED_UP and outcome.translation == (swap.word,)
    return swap.translation is not None or (
        copied and swap.word.isalpha() and not swap.word[0].isupper()
    )
