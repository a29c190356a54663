"""What every kind of glossary file is read into, and how that becomes one entry for each term."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from ..._errors import RareError, error_at
from ..._languages.morphology import PartOfSpeech
from ..._text.scripts import UNSPACED
from ..glossary import Entry

MAX_PAIRS = 1_000_000
"""A glossary may have this many pairs of a term and a translation."""

_OPTIONAL_SPACE = regex.compile(rf" (?=[\W{UNSPACED}])|(?<=[\W{UNSPACED}]) ")


class Status(IntEnum):
    """How a glossary rates a translation. The best comes first."""

    PREFERRED = 0
    UNMARKED = 1
    ADMITTED = 2
    FORBIDDEN = 3


_STATUS_LABELS = {
    Status.FORBIDDEN: regex.compile(
        r"\b(deprecated|superseded|obsolete|forbidden|rejected|not.?recommended|do.?not.?use)"
    ),
    Status.PREFERRED: regex.compile(r"^preferred"),
    Status.ADMITTED: regex.compile(r"^admitted"),
}
_PART_OF_SPEECH_LABELS: dict[str, PartOfSpeech] = {
    **dict.fromkeys(["n", "noun", "substantiv", "nomen", "nom", "sustantivo", "名词"], "noun"),
    **dict.fromkeys(["v", "vb", "verb", "verbe", "verbo", "动词"], "verb"),
    **dict.fromkeys(
        ["adj", "adjective", "adjektiv", "adjectif", "adjetivo", "形容词"], "adjective"
    ),
}


class RatedTarget(NamedTuple):
    """One translation of a concept."""

    text: str
    status: Status


@dataclass(frozen=True, slots=True)
class Concept:
    """A row of a table, or an entry of a termbase."""

    sources: tuple[str, ...]
    targets: tuple[RatedTarget, ...]
    copied: bool
    """If this is true its terms stay as they are. If not, no targets means not yet translated."""
    may_have_homonyms: bool
    """If this is true, another concept may translate the same term differently."""
    place: str
    """This names the file, and the sheet if the file has several."""
    line: int
    part_of_speech: PartOfSpeech | None = None


@dataclass(slots=True)
class TermGroup:
    """A source term in its first spelling, with all the concepts that have it."""

    term: str
    concepts: list[Concept] = field(default_factory=list)


@lru_cache(maxsize=256)
def status_of(label: str) -> Status:
    """Read TBX's `deprecatedTerm-admn-sts` as well as a plain `deprecated`."""
    label = label.strip().lower()
    for status, pattern in _STATUS_LABELS.items():
        if pattern.search(label):
            return status
    return Status.UNMARKED


def part_of_speech_of(label: str) -> PartOfSpeech | None:
    """Read a label such as `verb` or `N.`. One that names two, or another kind, gives None."""
    plain = unicodedata.normalize("NFKC", label).strip().lower()
    return _PART_OF_SPEECH_LABELS.get(plain.removesuffix("."))


def clean(text: str) -> str:
    """Return a term without the spaces and invisible marks that come along when it is pasted."""
    visible = text.replace("\u200b", " ").replace("\ufeff", "").replace("\xad", "")
    return " ".join(visible.split())


def group_by_term(concepts: Iterable[Concept]) -> list[TermGroup]:
    groups: dict[str, TermGroup] = {}
    pairs = 0
    for concept in concepts:
        pairs += len(concept.sources) * max(len(concept.targets), 1)
        if pairs > MAX_PAIRS:
            raise error_at(
                concept.place, concept.line, f"over {MAX_PAIRS:,} entries; keep the terms you need"
            )
        for term in concept.sources:
            groups.setdefault(_key(term), TermGroup(term)).concepts.append(concept)
    return list(groups.values())


def merge(groups: Iterable[TermGroup]) -> list[Entry]:
    """Return an entry for each term that has an allowed translation."""
    entries = []
    for group in groups:
        if len(group.concepts) > 1:
            _check_agreement(group)
        entry = _entry(group)
        if entry:
            entries.append(entry)
    return entries


def _key(term: str) -> str:
    """Return the same key for all spellings that match the same text."""
    plain = unicodedata.normalize("NFKC", term).replace("’", "'")
    return str(_OPTIONAL_SPACE.sub("", plain))


def _entry(group: TermGroup) -> Entry | None:
    rated = []
    for concept in group.concepts:
        for target in _targets(group.term, concept):
            rated.append((target, concept.part_of_speech))
    rated.sort(key=lambda pair: pair[0].status)
    allowed: dict[str, PartOfSpeech | None] = {}
    forbidden = []
    for target, part_of_speech in rated:
        if target.status is not Status.FORBIDDEN:
            if allowed.setdefault(target.text, part_of_speech) != part_of_speech:
                allowed[target.text] = None  # It translates the noun and the verb alike.
        elif target.text not in allowed:  # What one sense of a word forbids, another may need.
            forbidden.append(target.text)
    if not allowed:
        return None
    if len(allowed) == 1 and any(concept.copied for concept in group.concepts):
        allowed = {}
    return Entry(
        source=group.term,
        targets=tuple(allowed),
        line=group.concepts[0].line,
        forbidden=tuple(dict.fromkeys(forbidden)),
        parts_of_speech=tuple(allowed.values()) if any(allowed.values()) else (),
    )


def _targets(term: str, concept: Concept) -> tuple[RatedTarget, ...]:
    if concept.copied:
        return (RatedTarget(term, Status.UNMARKED), *concept.targets)
    return concept.targets


def _check_agreement(group: TermGroup) -> None:
    """Refuse two rows of lists that translate the term differently."""
    first: Concept | None = None
    for concept in group.concepts:
        if concept.may_have_homonyms or not _allowed(group.term, concept):
            continue
        if first is None:
            first = concept
        elif _allowed(group.term, first) != _allowed(group.term, concept):
            raise _conflict(group.term, first, concept)


def _allowed(term: str, concept: Concept) -> list[str]:
    targets = _targets(term, concept)
    return [target.text for target in targets if target.status is not Status.FORBIDDEN]


def _conflict(term: str, first: Concept, second: Concept) -> RareError:
    if first.place == second.place:
        where = f"{first.place}, lines {first.line} and {second.line}"
    else:
        where = f"{first.place}, line {first.line} and {second.place}, line {second.line}"
    one = " or ".join(map(repr, _allowed(term, first)))
    other = " or ".join(map(repr, _allowed(term, second)))
    return RareError(
        f"{where}: {term!r} is translated as {one} and as {other}; keep one of them, or allow "
        "both in one row under the header source,target,target"
    )
