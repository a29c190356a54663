"""What a morphology says about a term, and about the text that it wrote one into."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

PartOfSpeech = Literal["noun", "verb", "adjective", "other"]
Gender = Literal["masculine", "feminine", "neuter"]


@dataclass(frozen=True)
class Analysis:
    """The grammar of a term's head word."""

    part_of_speech: PartOfSpeech
    gender: Gender | None = None
    plural: bool = False
    """Whether the term is itself a plural, as *Einstellungen* is."""


@dataclass(frozen=True)
class Joined:
    """A text with a term written into it."""

    text: str
    span: range
    """Where the term is in `text`."""
