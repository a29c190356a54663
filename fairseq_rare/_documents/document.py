"""What a format provides, and the translations that it is given."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Protocol

from .._checks.faults import Fault, FaultKind, review_of
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input, Translation
from .._text.placeholders import Placeholders
from .ledger import LedgerEntry
from .no_break_spaces import restore_no_break_spaces
from .source import Source

MACHINE_NOTE = "Machine translation by fairseq-rare"
"""Each entry that the engine fills gets this comment."""
ACCEPTED_SUFFIX = ", accepted unread"
"""Our comment has this if `--accept` wrote the entry as finished, since no person passed it."""
REUSED_NOTE = "Reused by fairseq-rare"
"""An entry that we fill from a memory gets this comment, and the place of the match after it."""
OWN_NOTES = (MACHINE_NOTE, REUSED_NOTE)
REVIEW_PREFIX = "Review: "
"""Each comment that gives a fault starts with this."""
REPLACED_PREFIX = "Replaced: "
"""A comment that keeps a translation which had to make way starts with this."""

_CONTROL_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Target:
    """The text that is to be written for one entry, or for a part of one."""

    text: str
    faults: tuple[Fault, ...] = ()
    segments: tuple[Input, ...] = ()
    """These are the segments that it was made from."""
    matches: tuple[str, ...] = ()
    """For each segment that was taken from a memory, this names the match."""


def joined(text: str, parts: Iterable[Target]) -> Target:
    """Return a target with this text, and with the faults and segments of all its parts."""
    faults: list[Fault] = []
    segments: list[Input] = []
    matches: list[str] = []
    for part in parts:
        matches.extend(part.matches)
        faults.extend(part.faults)
        segments.extend(part.segments)
    return Target(text, tuple(faults), tuple(segments), tuple(matches))


def on_one_line(text: str) -> str:
    """Return the text in a form that fits into a comment of any format."""
    return " ".join(_CONTROL_CHARACTER.sub(" ", text).split())


def reasons_of(targets: Iterable[Target]) -> list[str]:
    """Return the distinct reasons for review, the worst first, each on one line."""
    faults = joined("", targets).faults
    reasons = [on_one_line(reason) for reason in review_of(faults)]
    return list(dict.fromkeys(reasons))


def is_own_note(comment: str) -> bool:
    """Tell whether a PO comment or an XLIFF note says that we filled its entry."""
    return comment.lstrip("# \t\r\n").startswith(OWN_NOTES)


def is_accepted_note(comment: str) -> bool:
    """Tell whether a comment says that we, and no person, wrote its entry as finished."""
    return is_own_note(comment) and ACCEPTED_SUFFIX in comment


def notes_for(targets: Iterable[Target], is_accepted: bool) -> list[str]:
    """Return the comments that say who translated an entry, and which checks it failed."""
    whole = joined("", targets)
    notes = []
    if not whole.matches or len(whole.matches) < len(whole.segments):
        notes.append(MACHINE_NOTE)
    for match in dict.fromkeys(whole.matches):
        notes.append(f"{REUSED_NOTE} from {match}")
    if is_accepted:
        return [note + ACCEPTED_SUFFIX for note in notes]
    return [*notes, *(REVIEW_PREFIX + reason for reason in reasons_of([whole]))]


def describe_match(translation: Translation) -> str | None:
    """Say where in a memory a translation was found, if it was. No folder is named."""
    match = translation.record.get("match")
    if not match:
        return None
    place = PurePath(match["origin"]).name
    if match["exact"]:
        return on_one_line(place)
    return on_one_line(f'{place}, which translates "{match["source"]}"')


class Translations:
    """The translations of a document's segments. After an interruption, some are missing."""

    def __init__(self, by_segment: Mapping[Input, Translation]) -> None:
        self._by_segment = by_segment
        self._flagged: list[tuple[Input, Fault]] = []
        self.filled = 0
        """A catalogue counts here the entries that it has written."""

    def has_all(self, segments: Iterable[Input]) -> bool:
        return all(segment in self._by_segment for segment in segments)

    def target_of(self, segment: Input) -> Target:
        """Return a segment's translation, in a form that can be written into a file."""
        translation = self._by_segment[segment]
        faults = tuple(translation.faults)
        text = translation.text
        # XML and gettext forbid some control characters, so those that the model made up must go.
        for character in set(_CONTROL_CHARACTER.findall(text)):
            if character not in segment.text:
                text = text.replace(character, "")
        if not text.strip():
            fault = Fault(FaultKind.EMPTY, "the translation was empty, so the source is kept")
            return self.flag(Target(segment.text, faults, (segment,)), fault)
        match = describe_match(translation)
        if match:
            return Target(text, faults, (segment,), (match,))
        return Target(restore_no_break_spaces(segment.text, text), faults, (segment,))

    def flag(self, target: Target, fault: Fault) -> Target:
        """Return the target with one more fault, and remember that fault for the records."""
        for segment in target.segments:
            self._flagged.append((segment, fault))
        return replace(target, faults=(*target.faults, fault))

    def update_records(self) -> None:
        """Add the file's own faults to the records, so that a report shows all that it marks.

        This is done last, or one entry's fault would reach the others that share its segment.
        """
        for segment, fault in self._flagged:
            self._by_segment[segment].add_fault(fault)


class Document(Protocol):
    def segments(self) -> Iterable[Input]:
        """Return the texts to translate, in the file's order."""

    def write(self, translations: Translations) -> bytes:
        """Return the whole file with the translations in it."""


class PageDocument(Document, Protocol):
    """A document without keys. It reads its translation too, so that edits can be merged."""

    def decode(self, path: Path, content: bytes) -> Source: ...

    def passages_in(self, translation: Source) -> list[tuple[int, int]]:
        """Return where each of a translation's texts starts and ends."""


@dataclass(frozen=True)
class FillOptions:
    """How a catalogue is to be filled."""

    existing: Path | None = None
    """This is the output as it is now. Whatever it has translated stays."""
    accept: bool = False
    """If this is set, a translation that passes every check is written as finished."""
    redo_fuzzy: bool = False
    """If this is set, an entry that is fuzzy or needs review is translated again."""
    patterns: tuple[str, ...] = ()
    """These are the user's own regular expressions for placeholders."""
    output: Path | None = None
    """This is where the output goes, even if there is no such file yet."""


@dataclass
class EntryCounts:
    """What becomes of a file's entries."""

    filled: int = 0
    kept: int = 0
    """These have a translation already."""
    kept_fuzzy: int = 0
    """These are the kept entries that are fuzzy or need review."""
    skipped: int = 0
    """These have no translation and are to get none, since they are read-only, for example."""
    obsolete: int = 0
    """These have a translation, and have just left the template."""


class Catalogue(Document, Protocol):
    """A document that holds both languages. It leaves empty what has no translation yet."""

    counts: EntryCounts
    finished: Iterator[MemoryPair]
    """This yields what a person has translated in the input, and then in the existing output.

    The work is done only as it is read, so it costs nothing where there is nothing to translate.
    """


class OneLanguageCatalogue(Catalogue, Protocol):
    """A source file with one language, together with the output that translates it.

    It is filled as a catalogue is. What a catalogue says in flags and comments is in the ledger.
    """

    warnings: list[str]
    """Each starts with FILE:LINE:, and names a person's translation whose source has changed."""

    def ledger_entries(self) -> Mapping[str, LedgerEntry]:
        """Return the ledger's entries for the content that `write` last returned."""


@dataclass(frozen=True)
class FinishedPairs:
    """What a person has translated in a catalogue that is given as a memory."""

    pairs: list[MemoryPair]
    names_languages: bool


@dataclass(frozen=True)
class TranslatedEntry:
    """A translation that a file holds. Each plural form is one."""

    line: int
    sources: tuple[str, ...]
    """The translation may follow any of these, as a plural form may follow either source form."""
    translation: str
    placeholders: Placeholders = Placeholders()
    only_number: int | None = None
    """If this is a plural form that serves a single number, this is that number."""
    is_fuzzy: bool = False
    faults: tuple[Fault, ...] = ()
    """These are the faults that only the file's format knows of, such as a length limit."""


@dataclass(frozen=True)
class TranslatedFile:
    source_lang: str | None
    """Each language is None if the file does not name it."""
    target_lang: str | None
    entries: list[TranslatedEntry]
