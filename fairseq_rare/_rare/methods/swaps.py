"""What replacement and restoration hand to each other, and what they report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import accumulate

from ..._terms.term import Term
from ..._text.kinds import Kind
from ..resources.corpus import Array, Pair

Candidates = Sequence[tuple[str, float]]
"""Possible substitutes with their scores, the best first."""

_MAY_BE_LOST = (Kind.WORD, Kind.PUNCTUATION)


class ReplaceStatus(str, Enum):
    """What replacement did with a rare word: a case of §3.1 or of `zero`, or why it was left."""

    RARE_RARE = "rare to rare"
    RARE_KNOWN = "rare to known"
    KNOWN_RARE = "known to rare"
    REMOVED = "unaligned, removed"
    SUBSTITUTED = "substituted"
    SPLIT = "split"
    BLANK = "blank"
    POSITION = "position"
    GUARDED = "guarded"
    """A known number, which stays and is followed into the output."""
    COMPLEX_LINK = "left: complex link"
    NO_VECTOR = "left: no vector"
    RARE_TRANSLATION = "left: translation is rare"
    LEFT = "left"

    @property
    def handled(self) -> bool:
        return not self.value.startswith("left")


@dataclass(frozen=True)
class ReplacedPair:
    """A training pair as the model sees it, and the status of each rare word that it had."""

    pair: Pair
    source_statuses: list[ReplaceStatus]
    target_statuses: list[ReplaceStatus]


@dataclass(frozen=True)
class FixedWords:
    """Words of a sentence whose translation the caller has fixed: a term, or a protected span."""

    words: range
    kind: Kind
    translation: tuple[str, ...]
    like: Kind | None = None
    """The kind of its substitute, such as a number for `%d`; None to go by its words."""
    term: Term | None = None
    """The glossary's term, with spaces between the words of its translations as the model's."""


@dataclass(frozen=True)
class Swap:
    """One word of the replaced sentence, and what it stands for."""

    word: str
    """The rare word, a part of it, or the words of a glossary term."""
    substitute: str
    status: ReplaceStatus
    kind: Kind = Kind.WORD
    candidates: Candidates = ()
    translation: tuple[str, ...] | None = None
    """The fixed translation of a number, URL or term; None to look the word up."""
    given: bool = False
    """Whether it stands for `FixedWords`, which every method has to place."""
    term: Term | None = field(default=None, compare=False)

    @property
    def must_arrive(self) -> bool:
        """Terms do, and so does what is copied, such as numbers, names and placeholders."""
        return self.translation is not None and (self.given or self.kind not in _MAY_BE_LOST)


@dataclass(frozen=True)
class Replacement:
    source: list[str]
    """The sentence as it came."""
    words: list[str]
    """The sentence as the model reads it."""
    spans: list[range]
    """For each of `words`, the words of `source` that it comes from."""
    swaps: dict[int, Swap]
    """By position in `words`."""

    def original(self, position: int) -> str:
        swap = self.swaps.get(position)
        return self.words[position] if swap is None else swap.word


@dataclass(frozen=True)
class Output:
    """The model's translation of a replaced sentence."""

    words: list[str]
    attention: Array | None
    """(output words, replaced words), or None from a translator that shows none."""


class RestoreStatus(str, Enum):
    """What restoration did with a swap, or why it did nothing."""

    RESTORED = "restored"
    LOOKED_UP = "looked up"
    INSERTED = "inserted: the substitute was not translated"
    TRANSLATED = "translated by the model"
    NOT_TRANSLATED = "not restored: the substitute was not translated"
    NOT_ATTENDED = "not restored: no output word attends to it"
    NOT_IN_LEXICON = "not restored: the output word is not the substitute's translation"
    NO_ENTRY = "not restored: the word has no entry"
    NOT_REPLACED = "not restored: it had no substitute"
    OFF = "not restored: restoration is off"


@dataclass(frozen=True)
class Outcome:
    status: RestoreStatus
    slot: int | None = None
    """The output word in whose place the translation stands."""
    translation: tuple[str, ...] = ()
    false_word: str | None = None
    """The substitute's translation, if it is still in the output and says something untrue."""


@dataclass(frozen=True)
class Restoration:
    slots: list[list[str]]
    """What stands in place of each output word. One more slot holds what follows the last."""
    outcomes: dict[int, Outcome]
    """Beside `Replacement.swaps`."""
    filled: list[int]
    """The slots of the blanks and unknown words that were filled."""
    score: float
    """How well it went, in the units of a log probability. It reorders an n-best list."""
    omitted: Sequence[int] = ()
    """The replaced words, other than substitutes, that have no translation in the output."""
    invented: Sequence[str] = ()
    """The numbers in the output that the source does not say."""

    @property
    def words(self) -> list[str]:
        return [word for slot in self.slots for word in slot]

    def positions(self) -> dict[int, int]:
        """For each swap that has a slot, where in `words` its translation starts."""
        starts = list(accumulate(map(len, self.slots), initial=0))
        found: dict[int, int] = {}
        for position, outcome in self.outcomes.items():
            if outcome.slot is not None:
                start, inside = starts[outcome.slot], self.slots[outcome.slot]
                size = len(outcome.translation)
                places = (
                    start + k
                    for k in range(len(inside))
                    if tuple(inside[k : k + size]) == outcome.translation
                )
                found[position] = next((k for k in places if k not in found.values()), start)
        return found


@dataclass(frozen=True)
class CoverageTarget:
    """What a source word calls for in the output."""

    symbols: list[str]
    probabilities: list[float]
    strictness: list[float]
    """For each symbol, from 0 to 1: how seldom it is written with no source word to call for it."""
    certainty: float
    """From 0 to 1: how surely one of the symbols is due."""


@dataclass(frozen=True)
class TokenBonus:
    """A gain in log probability for writing one of these target words."""

    words: Sequence[str]
    bonus: float


@dataclass(frozen=True)
class Hints:
    """What a method asks of the search for one sentence."""

    once: Sequence[TokenBonus] = ()
    """Each is paid for the first of its words that a hypothesis writes."""
    always: TokenBonus | None = None
    """Paid every time. It is the same for all sentences."""
    coverage: Sequence[CoverageTarget] = ()
    prefix: Sequence[str] = ()
    """The words that the output must start with."""
    constraints: Sequence[Sequence[str]] = ()
    """Phrases that the output must hold."""
    beam: int | None = None
    """A beam that is wide enough for this sentence, if the engine's own is wider."""
