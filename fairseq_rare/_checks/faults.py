"""The faults that a translation can have, and the reasons for review that are made of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

from .._text.spans import Span

MAX_QUOTED_CHARACTERS = 80


class FaultKind(str, Enum):
    """The kinds are listed with the worst first, and lines to review are sorted by that."""

    EMPTY = "empty"
    COMMENTARY = "commentary"
    """The engine refused, or wrote about its translation."""
    UNTRANSLATED = "untranslated"
    LOOP = "loop"
    INCOMPLETE = "incomplete"
    ADDITION = "addition"
    """The translation says much more than its source."""
    PLACEHOLDER = "placeholder"
    ORDER = "order"
    """Placeholders that a program fills by their order have changed places."""
    TAG = "tag"
    FORCED = "forced"
    """We put a span into the translation, or took one out, with no help from the engine."""
    URL = "url"
    NUMBER = "number"
    TERM = "term"
    CODE = "code"
    FALSE_WORD = "false-word"
    """A substitute's translation is still in the text."""
    DROPPED_WORD = "dropped-word"
    UNKNOWN_WORD = "unknown-word"
    NAME = "name"
    SYMBOL = "symbol"
    MEMORY = "memory"
    """The translation differs from what a translation memory has."""
    FORMAT = "format"
    """The translation breaks a rule of its file, such as a length limit or the plural forms."""
    SPLIT = "split"
    """The sentence was translated in parts."""
    PUNCTUATION = "punctuation"

    def __str__(self) -> str:
        return self.value


WHOLE_TEXT_KINDS = frozenset(
    {
        FaultKind.EMPTY,
        FaultKind.COMMENTARY,
        FaultKind.UNTRANSLATED,
        FaultKind.LOOP,
        FaultKind.INCOMPLETE,
        FaultKind.ADDITION,
    }
)
"""A translation with one of these is broken as a whole, whatever became of its spans."""

_RANKS = {kind: rank for rank, kind in enumerate(FaultKind)}


@dataclass(frozen=True)
class Fault:
    """Something in a translation that is wrong, or that we cannot tell to be right."""

    kind: FaultKind
    message: str
    certain: bool = True
    """It is true for what is known to be wrong, and false for what is unclear."""
    span: Span | None = field(default=None, repr=False)
    """The span of the source that the fault is about, if it is about one."""
    place: range | None = field(default=None, repr=False)
    """The range of the translation where the fault shows, if it shows in one."""
    correction: str | None = field(default=None, repr=False)
    """The text that would be right at `place`, if that is known."""

    @property
    def is_grave(self) -> bool:
        """Tell whether it is known to be wrong, or was until we put it right by force."""
        return self.certain or self.kind is FaultKind.FORCED

    def as_json(self) -> dict[str, str | bool]:
        return {"kind": self.kind.value, "message": self.message, "certain": self.certain}


def severity(fault: Fault) -> tuple[bool, int]:
    """Return a key that sorts faults with the worst first."""
    return not fault.is_grave, _RANKS[fault.kind]


def review_of(faults: Iterable[Fault]) -> list[str]:
    """Return the distinct reasons for a person to look at a translation, the worst first."""
    messages = [fault.message for fault in sorted(faults, key=severity)]
    return list(dict.fromkeys(messages))


def quoted(text: str) -> str:
    """Return a piece of a user's text as a message shows it: on one line, and not too long."""
    line = " ".join(text.split())
    if len(line) > MAX_QUOTED_CHARACTERS:
        line = line[:MAX_QUOTED_CHARACTERS] + "…"
    return f"'{line}'"
