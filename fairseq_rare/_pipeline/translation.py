"""What the pipeline is given for a text, and what a caller gets back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._checks.faults import Fault, FaultKind, review_of, severity
from .._terms.glossary import Glossary
from .._text.placeholders import Placeholders

if TYPE_CHECKING:
    from .._memory.memory import Memory
    from .segments import Guide


@dataclass(frozen=True)
class Input:
    """A text to translate, with what its file and its user say about it."""

    text: str
    glossary: Glossary | None = None
    placeholders: Placeholders = Placeholders()
    memory: Memory | None = None
    context: str = ""
    """What tells this message from another with the same text, as gettext's msgctxt does."""
    guide: Guide | None = None
    comment: str = ""
    """What the message's author has written for its translators."""
    max_length: int | None = None
    """The translation may have this many characters at most."""


@dataclass(frozen=True)
class Translation:
    text: str
    record: dict[str, Any]
    """What became of each rare word and span, as `--records` writes it."""

    @property
    def review(self) -> list[str]:
        """Return the reasons for a person to look at this translation, the worst first."""
        return list(self.record["review"])

    @property
    def faults(self) -> list[Fault]:
        """Return what is wrong or unclear in it. These are the faults that `review` is made of."""
        faults = []
        for each in self.record["faults"]:
            faults.append(Fault(FaultKind(each["kind"]), each["message"], each["certain"]))
        return faults

    def add_fault(self, fault: Fault) -> None:
        """Note a fault that only the translation's file knows of, such as a length limit."""
        faults = self.faults
        if fault.as_json() not in self.record["faults"]:
            faults.append(fault)
        self.record["faults"] = [each.as_json() for each in faults]
        self.record["review"] = review_of(faults)


def worst_first(translation: Translation) -> tuple[bool, tuple[bool, int], float]:
    """Return a key that sorts by the worst fault, and then by the model's score, lowest first."""
    faults = translation.faults
    worst = min(map(severity, faults), default=(True, 0))
    return not faults, worst, translation.record["score"] or 0.0
