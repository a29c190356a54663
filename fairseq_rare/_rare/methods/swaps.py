"""What replacement and restoration hand to each other, and what they report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import accumulate, chain

from ..._terms.term import Term
from ..._text.kinds import Kind
from ..resources.corpus import Array, Pair

Candidates = Sequence[tuple[str, float]]
"""These are possible substitutes with their scores, the best first."""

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
    """The word is a known number or URL, which stays and is followed into the output."""
    COMPLEX_LINK = "left: complex link"
    NO_VECTOR = "left: no vector"
    RARE_TRANSLATION = "left: translation is rare"
    LEFT = "left"

    @property
    def handled(self) -> bool:
        """This is false for the statuses of a word that was left as it is."""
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
    """Its substitute is of this kind, such as a number for `%d`. With None, its words decide."""
    term: Term | None = None
    """This is the glossary's term, with its translations tokenised as the model's output is."""


@dataclass(frozen=True)
class Swap:
    """One word of the replaced sentence, and what it stands for."""

    word: str
    """This is the rare word, a part of it, or the words of a glossary term."""
    substitute: str
    status: ReplaceStatus
    kind: Kind = Kind.WORD
    candidates: Candidates = ()
    translation: tuple[str, ...] | None = None
    """A number, URL or term has a fixed translation. With None, the word is looked up."""
    given: bool = False
    """If so, the swap stands for `FixedWords`, which every method has to place."""
    term: Term | None = field(default=None, compare=False)
    has_trusted_entry: bool = field(default=False, compare=False)
    """If so, the lexicon's translation is sure enough to be put in by force."""

    @property
    def must_arrive(self) -> bool:
        """A term must arrive. So must a number, a name or code, if we know how to write it."""
        has_translation = self.translation is not None or self.has_trusted_entry
        return self.given or (has_translation and self.kind not in _MAY_BE_LOST)


@dataclass(frozen=True)
class Replacement:
    """A sentence whose rare words have been replaced."""

    source: list[str]
    """This is the sentence as it came."""
    words: list[str]
    """This is the sentence as the model reads it. A *position* is an index into it."""
    spans: list[range]
    """This gives, for each position, the words of `source` that it comes from."""
    swaps: dict[int, Swap]
    """The swaps are keyed by their positions."""

    def original(self, position: int) -> str:
        """Return the real word for which the model reads the one at `position`."""
        if position in self.swaps:
            return self.swaps[position].word
        return self.words[position]

    def originals(self) -> list[str]:
        return list(map(self.original, range(len(self.words))))

    def followed_positions(self) -> list[int]:
        """Return the positions of the words that can be followed into the output."""
        statuses = (ReplaceStatus.SUBSTITUTED, ReplaceStatus.GUARDED)
        return [position for position, swap in self.swaps.items() if swap.status in statuses]


@dataclass(frozen=True)
class Output:
    """The model's translation of a replaced sentence."""

    words: list[str]
    attention: Array | None
    """Its shape is (output words, replaced words). It is None if the model shows none."""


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
    """What became of one swap in the output."""

    status: RestoreStatus
    slot: int | None = None
    """The translation stands in place of the output word with this index."""
    translation: tuple[str, ...] = ()
    false_word: str | None = None
    """This word is still in the output, but comes from the substitute and is untrue."""


@dataclass(frozen=True)
class Restoration:
    """An output with its rare words restored."""

    slots: list[list[str]]
    """A slot holds what stands in place of an output word. One more follows the last word."""
    outcomes: dict[int, Outcome]
    """There is an outcome for each of `Replacement.swaps`, under the same position."""
    filled: list[int]
    """These slots held a blank or an `<unk>`, and were filled."""
    score: float
    """This is added to the hypothesis's log probability when an n-best list is rescored."""
    omitted: Sequence[int] = ()
    """The words at these positions are no substitutes, and have no translation in the output."""

    @property
    def words(self) -> list[str]:
        return list(chain.from_iterable(self.slots))

    def positions(self) -> dict[int, int]:
        """Return, for each swap that has a slot, where in `words` its translation starts."""
        slot_starts = list(accumulate(map(len, self.slots), initial=0))
        starts: dict[int, int] = {}
        for position, outcome in self.outcomes.items():
            if outcome.slot is None:
                continue
            # A slot holds several translations where one was put in by force.
            words, slot_start = self.slots[outcome.slot], slot_starts[outcome.slot]
            start = slot_start
            for offset in range(len(words)):
                found = tuple(words[offset : offset + len(outcome.translation)])
                if found == outcome.translation and slot_start + offset not in starts.values():
                    start = slot_start + offset
                    break
            starts[position] = start
        return starts


@dataclass(frozen=True)
class CoverageTarget:
    """What a source word calls for in the output."""

    symbols: list[str]
    probabilities: list[float]
    strictness: list[float]
    """This says, from 0 to 1, how seldom each symbol is written with no source word for it."""
    certainty: float
    """This says, from 0 to 1, how surely one of the symbols is due."""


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
    """This is paid every time. It is the same for all sentences."""
    coverage: Sequence[CoverageTarget] = ()
    prefix: Sequence[str] = ()
    """The output must start with these words."""
    constraints: Sequence[Sequence[str]] = ()
    """The output must hold these phrases."""
