"""A span: a range of the raw source that must arrive in the translation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from .kinds import Kind

_AnySpan = TypeVar("_AnySpan", bound="Span")
_PROTECTED = (Kind.PLACEHOLDER, Kind.TAG, Kind.URL, Kind.CODE, Kind.SYMBOL)


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    kind: Kind
    text: str
    """The source's characters from `start` to `end`."""
    targets: tuple[str, ...] = ()
    """What it may become, the preferred first. With none, it is copied letter for letter."""
    forbidden: tuple[str, ...] = ()
    """Translations that a term must not get."""
    breaks: bool = False
    """Whether it stands between sentences and not in one, as `<br>` does."""
    strict: bool = True
    """Whether a translation that lacks it is surely wrong. A translator may respell *iPhone*."""

    @property
    def target(self) -> str:
        """Return the text that we write for it, if we have to write it."""
        return self.targets[0] if self.targets else self.text

    @property
    def is_protected(self) -> bool:
        """Tell whether it belongs in the output letter for letter, as often as in the source."""
        return self.kind in _PROTECTED

    def moved(self: _AnySpan, offset: int) -> _AnySpan:
        """Return the same span, `offset` characters further on."""
        return replace(self, start=self.start + offset, end=self.end + offset)

    @property
    def place(self) -> range:
        """Return its range in the source."""
        return range(self.start, self.end)


def with_spans(spans: Sequence[Span], others: Iterable[Span]) -> list[Span]:
    """Return `spans` and those of `others` that overlap none of them, in the source's order."""
    covered: set[int] = set()
    for span in spans:
        covered.update(span.place)
    joined = list(spans)
    for span in others:
        if covered.isdisjoint(span.place):
            joined.append(span)
    return sorted(joined, key=lambda span: span.start)
