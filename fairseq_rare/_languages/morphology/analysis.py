"""What a morphology says about a term, and about the text that it wrote one into."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

PartOfSpeech = Literal["noun", "verb", "adjective", "other"]
Gender = Literal["masculine", "feminine", "neuter"]


@dataclass(frozen=True)
class Analysis:
    """The grammar of a term's head word."""

    part_of_speech: PartOfSpeech
    gender: Gender | None = None
    plural: bool = False
    """This is true if the term is itself a plural, as *Einstellungen* is."""


@dataclass(frozen=True)
class SourceForm:
    """What the source shows of the form that a term's translation needs."""

    inflected: bool = False
    """This is true if the source has another form than the glossary's entry."""
    plural: bool | None = False
    """This is the number that the term has if it is a noun. It is None if it does not show."""
    participle: bool = False
    past: bool = False
    """This is true for the participle *shared*, and false for *sharing*."""
    has_subject: bool = False
    """This is true for the verb in *we upload*, which looks like an infinitive and is none."""

    @property
    def is_dictionary_form(self) -> bool:
        return not (self.inflected or self.plural or self.has_subject)


class FormChoice(Enum):
    """How well we can tell which form of a term a sentence needs."""

    KNOWN = "known"
    ONE_OF_FEW = "one of few"
    """We can list the forms that are possible, and a model's scores must choose among them."""
    UNKNOWN = "unknown"


class Fitted(NamedTuple):
    """A form of a term, and the text before it with its article and adjectives in agreement."""

    before: str
    form: str


class Modifier(NamedTuple):
    """A form of a term that modifies the noun after it, and the text from there on."""

    form: str
    after: str


@dataclass(frozen=True)
class Joined:
    """A text with a term written into it."""

    text: str
    span: range
    """This is where the term is in `text`."""
