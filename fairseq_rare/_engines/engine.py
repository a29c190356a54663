"""What the pipeline asks of anything that translates, and what it gets back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._checks.faults import Fault
from .._memory.pairs import MemoryPair
from .._terms.term import Term

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Rejection:
    """An earlier translation of a sentence, and why it did not pass."""

    translation: str
    faults: Sequence[Fault]


@dataclass(frozen=True)
class MessageNotes:
    """What a file says about one of its messages."""

    context: str = ""
    comment: str = ""
    max_length: int | None = None


@dataclass(frozen=True)
class Request:
    """One text to translate, with what is known of it. Most engines read only the text."""

    text: str
    beam: int | None = None
    """A beam that is wide enough for this text. An engine whose own is wider may use it."""
    terms: Sequence[Term] = ()
    """The glossary's terms that the sentence holds."""
    rejected: Sequence[Rejection] = ()
    copies: Sequence[str] = ()
    """What must arrive letter for letter: placeholders, tags, URLs and code."""
    examples: Sequence[MemoryPair] = ()
    """Earlier translations of similar texts, the likest first."""
    notes: MessageNotes = MessageNotes()


@dataclass(frozen=True)
class Hypothesis:
    """One translation that an engine offers for a request."""

    text: str
    """Plain text with no subword marks or language tags. An `<unk>` that was written stays in."""
    score: float = 0.0
    """The log probability divided by `length`. An engine that has no scores leaves it at 0."""
    length: float = 1.0
    cut: bool = False
    """Whether the search stopped it at the length cap."""
    faults: Sequence[Fault] = ()
    """What the engine knows to be amiss with it, and no check of the text could see."""

    @property
    def alignment(self) -> NDArray[Any] | None:
        """Return how much each of its words attends to each source word, if the engine shows it.

        The shape is (its words, the source's words), where both texts are split at spaces.
        """
        return None


class Engine(ABC):
    """Only `translate` is required. The attributes declare what else an engine can do."""

    has_scores = False
    """Whether its hypotheses have scores, and `score` works."""
    knows_alphabet = False
    """Whether `unreadable` and `unwritable` can tell which characters the model lacks."""
    reads_context = False
    """Whether it heeds a message's context, comment and length limit."""
    lines_at_once = 256
    """How many lines of a stream to gather before translating them."""
    fingerprint: str | None = None
    """It differs between two engines if their translations may, and is None if that is unknown."""

    @abstractmethod
    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        """Return an n-best list for each request, with at least one hypothesis, the best first.

        There may be any number of requests, and the engine batches them. A result must not depend
        on the other requests.
        """

    def translate_texts(self, texts: Sequence[str]) -> list[list[Hypothesis]]:
        """Translate texts of which nothing more is known."""
        return self.translate([Request(text) for text in texts])

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        """Return each target's mean log probability per token, given the source beside it."""
        raise NotImplementedError("Only an engine that declares `has_scores` can score.")

    def fits(self, source: str) -> bool:
        """Tell whether the model can take `source` whole."""
        return True

    def unreadable(self, characters: str) -> str:
        """Return those of `characters` that the model is known to have no source symbol for."""
        return ""

    def unwritable(self, characters: str) -> str:
        """Return those of `characters` that the model is known to have no target symbol for."""
        return ""
