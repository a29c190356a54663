"""A source beside its translation, as the rules see them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .._languages.pair import Languages
from .._text.edits import MASK, Placed, masked
from .._text.findings import Finding
from .._text.placeholders import Placeholders
from .._text.spans import Span
from .faults import Fault


@dataclass(frozen=True)
class Original:
    """A text that was translated, with all that the check knows of it."""

    text: str
    spans: Sequence[Span]
    """What must arrive in the translation, in the order of the text."""
    languages: Languages
    placeholders: Placeholders = Placeholders()
    may_repeat_names: bool = False
    """Whether it is only unclear if a named placeholder or code occurs more or less often."""

    @cached_property
    def masked(self) -> str:
        """Return the text at its own length, with its spans masked."""
        return masked(self.text, [span.place for span in self.spans])

    @cached_property
    def prose(self) -> str:
        """Return the words and punctuation that lie outside the spans."""
        return self.masked.replace(MASK, "")


@dataclass(frozen=True)
class Comparison:
    """A translation in which the spans of its source have been looked for."""

    source: Original
    translation: str
    placed: Sequence[Placed]
    """The spans that were found, with their places."""
    missing: Sequence[Span]
    """The spans that should have been copied, and were not found."""
    findings: Sequence[Finding]
    """The verdicts on the numbers and the terms."""
    masked: str
    """The translation at its own length, with the spans that were found masked."""

    @property
    def languages(self) -> Languages:
        return self.source.languages

    @cached_property
    def prose(self) -> str:
        """Return the words and punctuation of the translation that lie outside the spans."""
        return self.masked.replace(MASK, "")

    def text_at(self, place: range) -> str:
        return self.translation[place.start : place.stop]


Rule = Callable[[Comparison], Iterator[Fault]]
"""A rule is one named function, which yields a fault for each thing that it finds amiss."""
