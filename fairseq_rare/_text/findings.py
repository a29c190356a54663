"""What became of a span in a translation: it is right, wrong, or unclear."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from .spans import Span


class Verdict(Enum):
    RIGHT = "right"
    WRONG = "wrong"
    """We can point to the fault: the digits differ, or another word stands for the term."""
    UNCLEAR = "unclear"
    """We lack the knowledge to tell, so the engine's words stay and a person should look."""


@dataclass(frozen=True)
class Finding:
    """The verdict on one number or term."""

    span: Span | None
    """It is None for something in the translation that stands for nothing in the source."""
    verdict: Verdict
    place: range | None = None
    """The range of the translation that stands for the span, rightly or not, if that is known."""
    reason: str = ""
    """Unless the verdict is RIGHT, this tells a reviewer what is amiss."""
    correction: str | None = None
    """The text that would be right at `place`, if it is safe to write it there."""
