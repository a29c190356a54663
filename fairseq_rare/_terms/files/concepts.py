"""What every kind of glossary file is read into, and how that becomes one entry for each term."""

from __future__ import annotations

import logging
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import regex

from ..._errors import RareError, error_at
from ..._text.scripts import UNSPACED
from ..glossary import Entry

logger = logging.getLogger(__name__)

MAX_PAIRS = 1_000_000
"""Of a term and a translation."""
_OPTIONAL_SPACE = regex.compile(rf" (?=[\W{UNSPACED}])|(?<=[\W{UNSPACED}]) ")


class Status(IntEnum):
    """Of a translation, the best first."""

    PREFERRED = 0
    UNMARKED = 1
    ADMITTED = 2
    FORBIDDEN = 3


_STATUSES = {
    Status.FORBIDDEN: regex.compile(
        r"\b(deprecated|superseded|obsolete|forbidden|rejected|not.?recommended|do.?not.?use)"
    ),
    Status.PREFERRED: regex.compile(r"^preferred"),
    Status.ADMITTED: regex.compile(r"^admitted"),
}


@lru_cache(maxsize=256)
def status_of(label: str) -> Status:
    """From TBX's `deprecatedTerm-admn-sts` as from a plain `deprecated`."""
    label = label.strip().lower()
    return next((s for s, words in _STATUSES.items() if words.search(label)), Status.UNMARKED)


@dataclass(frozen=True, slots=True)
class Concept:
    """A row of a table, or an entry of a termbase."""

    sources: tuple[str, ...]
    targets: tuple[tuple[str, Status], ...]
    copied: bool
    """Its terms stay as they are. Otherwise, a concept with no targets is not translated yet."""
    homonyms: bool
    """Whether another concept may translate the same term differently."""
    place: str
    """The file, with the sheet if it has several."""
    line: int


def clean(text: str) -> str:
    """A term without the spaces and invisible marks that come along when it is pasted."""
    return " ".join(text.replace("\u200b", " ").replace("\ufeff", "").split())


def merge(concepts: Iterable[Concept], name: str, warn: bool = True) -> list[Entry]:
    by_term: dict[str, list[tuple[str, Concept]]] = {}
    pairs = 0
    for concept in concepts:
        pairs += len(concept.sources) * max(len(concept.targets), 1)
        if pairs > MAX_PAIRS:
            raise error_at(
                concept.place, concept.line, f"over {MAX_PAIRS:,} entries; keep the terms you need"
            )
        for term in concept.sources:
            by_term.setdefault(_key(term), []).append((term, concept))
    entries = [entry for entry in map(_entry, by_term.values()) if entry]
    if warn and 0 < len(entries) < len(by_term):
        logger.warning(
            "%s: %d of its %d terms have no allowed translation, and are left to the model",
            *(name, len(by_term) - len(entries), len(by_term)),
        )
    return entries


def _key(term: str) -> str:
    """The same for spellings that match the same text."""
    plain = unicodedata.normalize("NFKC", term).replace("’", "'")
    return str(_OPTIONAL_SPACE.sub("", plain))


def _entry(found: list[tuple[str, Concept]]) -> Entry | None:
    term = found[0][0]
    ranked = [pair for _, concept in found for pair in _translations(term, concept)]
    if len(ranked) > 1:
        _check_agreement(term, [concept for _, concept in found if not concept.homonyms])
        ranked.sort(key=lambda pair: pair[1])
    allowed = {text: None for text, status in ranked if status is not Status.FORBIDDEN}
    if not allowed:
        return None
    # What one sense of a word forbids, another may need.
    forbidden = {text: None for text, _ in ranked if text not in allowed}
    copied = len(allowed) == 1 and any(concept.copied for _, concept in found)
    return Entry(term, () if copied else tuple(allowed), found[0][1].line, tuple(forbidden))


def _translations(term: str, concept: Concept) -> tuple[tuple[str, Status], ...]:
    return ((term, Status.UNMARKED), *concept.targets) if concept.copied else concept.targets


def _check_agreement(term: str, concepts: list[Concept]) -> None:
    readings: dict[tuple[str, ...], Concept] = {}
    for concept in concepts:
        if allowed := [t for t, s in _translations(term, concept) if s is not Status.FORBIDDEN]:
            readings.setdefault(tuple(allowed), concept)
    if len(readings) > 1:
        (one, first), (other, second), *_ = readings.items()
        where = f"{first.place}, lines {first.line} and {second.line}"
        if first.place != second.place:
            where = f"{first.place}, line {first.line} and {second.place}, line {second.line}"
        raise RareError(
            f"{where}: {term!r} is translated as {' or '.join(map(repr, one))} and as "
            f"{' or '.join(map(repr, other))}; keep one of them, or allow both in one row under "
            "the header source,target,target"
        )
