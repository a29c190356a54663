"""The ledger, which says who wrote each text of a file with one language, and from what source.

JSON, Android's XML, Markdown and HTML have no fuzzy flag, and do not hold their source. So
`de.json` gets a hidden file beside it, `.de.json.fairseq-rare`. Android's build passes over hidden
files, and no pattern such as `*.json` matches the name.

A ledger is made to be committed. It holds no date and no absolute path, and its digests do not
depend on line ends. It is JSON Lines, with a header and then one entry on each line, so that git
can merge it and a person can delete a line. Where git cannot, both sides are read.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from .._checks.faults import Fault, FaultKind
from .._errors import NoPairsError, RareError, error_at
from .._files.atomic import is_stream, write_bytes
from .._files.lines import read_lines
from .languages import Locales

FORMAT_VERSION = 1
SUFFIX = ".fairseq-rare"

_DIGEST_CHARACTERS = 12
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_START_OF_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)


class Author(Enum):
    """Who wrote a translation. The values are stored."""

    PERSON = "person"
    MACHINE = "machine"
    """No one has read it, so it stands for a fuzzy entry."""
    ACCEPTED = "accepted"
    """A machine wrote it under `--accept`. It is not fuzzy, and yet is no person's work."""


class EntryState(Enum):
    """What a translation in the output is now, given what the ledger says of it."""

    FINISHED = auto()
    """A person wrote or corrected it. Only such a translation belongs in a memory."""
    FUZZY = auto()
    ACCEPTED = auto()
    STALE = auto()
    """A machine wrote it for a source that has changed since, so it is to be translated again."""
    OUTDATED = auto()
    """A person wrote it for a source that has changed since. It stays, and the user is told."""


@dataclass(frozen=True)
class LedgerEntry:
    source: str
    """This is the digest of the source text that was translated."""
    translation: str
    """This is the digest of its translation."""
    author: Author
    rival: LedgerEntry | None = None
    """This is the key's other entry, if the ledger has both sides of a merge."""

    def side_for(self, translation: str) -> LedgerEntry:
        """Return the entry of that side of a merge whose translation the output has."""
        if self.rival and self.rival.translation == digest(translation):
            return self.rival
        return replace(self, rival=None) if self.rival else self


@dataclass(frozen=True)
class StoredTranslation:
    text: str
    faults: tuple[Fault, ...]
    is_reused: bool
    """Whether it came from a memory."""


@dataclass(frozen=True)
class UnitDigests:
    """A line or a paragraph as a machine wrote it. `page_units` says what its parts are."""

    lines: tuple[str, ...]
    parts: tuple[str, ...]
    """A ledger may have none, and its page is then merged by lines."""


@dataclass(frozen=True)
class PageState:
    """What a machine wrote for a page, which is a file without keys, such as HTML or Markdown."""

    settings: str
    """This is the digest of the model, the glossaries and the other options."""
    units: list[UnitDigests] = field(default_factory=list)
    """By these a person's edits are found."""
    translations: dict[str, StoredTranslation] = field(default_factory=dict)
    """Each is stored under its segment's digest, so that it need not be made again."""

    @property
    def lines(self) -> list[str]:
        return [line for unit in self.units for line in unit.lines]


@dataclass(frozen=True)
class Ledger:
    source: Path | None
    """This is the file that was translated, unless that was a stream."""
    languages: Locales
    entries: Mapping[str, LedgerEntry]
    """Each format chooses its own keys. The entries keep their order."""
    page: PageState | None = None
    """A page has this in place of entries."""


def digest(text: str | bytes) -> str:
    """Return a short value that changes with a text, but not with its line ends."""
    if isinstance(text, str):
        text = text.encode(errors="surrogatepass")
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()[:_DIGEST_CHARACTERS]


def line_digests(content: bytes) -> list[str]:
    return [digest(line) for line in content.splitlines()]


def machine_lines(page: Path, content: bytes) -> set[int]:
    """Return the numbers, from 1, of those lines of a page that are as a machine wrote them."""
    ledger = read_ledger(page)
    if ledger is None or ledger.page is None:
        return set()
    written = set(ledger.page.lines)
    return {number for number, line in enumerate(line_digests(content), 1) if line in written}


def entry_for(source: str | bytes, translation: str | bytes, author: Author) -> LedgerEntry:
    return LedgerEntry(digest(source), digest(translation), author)


def state_of(entry: LedgerEntry | None, source: str, translation: str) -> EntryState:
    """Judge a translation that the output holds. One with no entry is a person's."""
    if entry is None:
        return EntryState.FINISHED
    has_same_source = entry.source == digest(source)
    is_edited = entry.translation != digest(translation)
    if entry.author is Author.PERSON:
        return EntryState.FINISHED if has_same_source or is_edited else EntryState.OUTDATED
    if is_edited:
        # If the source has changed too, the correction may well have been made for the old one.
        return EntryState.FINISHED if has_same_source else EntryState.OUTDATED
    if not has_same_source:
        return EntryState.STALE
    return EntryState.FUZZY if entry.author is Author.MACHINE else EntryState.ACCEPTED


def entry_of_kept(entry: LedgerEntry | None, source: str, translation: str) -> LedgerEntry:
    """Return the next ledger's entry for a translation that stays as it is."""
    state = state_of(entry, source, translation)
    if entry is None or state is EntryState.FINISHED:
        return entry_for(source, translation, Author.PERSON)
    if state is EntryState.OUTDATED:
        # It keeps the old source's digest, and so stays outdated until it is edited again.
        return LedgerEntry(entry.source, digest(translation), Author.PERSON)
    return entry


def ledger_path(output: Path) -> Path:
    output = Path(os.path.realpath(output))
    return output.with_name(f".{output.name}{SUFFIX}")


def read_ledger(output: Path) -> Ledger | None:
    """Return a file's ledger, if it has one. That of a file which was deleted does not count."""
    path = ledger_path(output)
    if not output.is_file() or not path.is_file():
        return None
    ledger = None
    entries: dict[str, LedgerEntry] = {}
    for number, line in _lines_of_both_sides(path, output):
        try:
            fields = json.loads(line)
            if ledger is None:
                ledger = _read_header(path, fields, entries)
            elif "format_version" in fields:
                # Each side of a merge has brought its header.
                check_languages(output, _read_header(path, fields, {}), ledger.languages)
            elif ledger.page:
                _read_page_line(fields, ledger.page)
            else:
                key, author = str(fields["key"]), Author(fields["by"])
                digests = str(fields["source"]), str(fields["translation"])
                entries[key] = LedgerEntry(*digests, author, entries.get(key))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            message = (
                f"is no line of the ledger that says which texts of {output.name} a machine "
                f"wrote; restore the file from version control, or delete it and {output.name} "
                "to have all of that translated anew"
            )
            raise error_at(path, number, message) from None
    return ledger


def _lines_of_both_sides(path: Path, output: Path) -> Iterator[tuple[int, str]]:
    """Yield a ledger's numbered lines, without the markers of a conflict and its common base."""
    is_in_base = False
    has_checked_output = False
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith(_CONFLICT_MARKERS):
            if not has_checked_output and _START_OF_CONFLICT.search(output.read_bytes()):
                raise RareError(
                    f"{output}: has the markers of a conflict; resolve it as in the source, and "
                    f"run the command again, which resolves {path.name} too"
                )
            has_checked_output = True
            is_in_base = line.startswith("|")
        elif line.strip() and not is_in_base:
            yield number, line


def _read_header(
    path: Path, fields: Mapping[str, object], entries: Mapping[str, LedgerEntry]
) -> Ledger:
    if fields["format_version"] != FORMAT_VERSION:
        raise RareError(f"{path}: was written by a later fairseq-rare; upgrade it")
    source = None
    if fields["source_file"] is not None:
        source = Path(os.path.relpath(path.parent / str(fields["source_file"])))
    languages = Locales(str(fields["source_lang"]), str(fields["target_lang"]))
    page = None
    if "settings" in fields:
        page = PageState(str(fields["settings"]))
    return Ledger(source, languages, entries, page)


def _read_page_line(fields: Mapping[str, Any], page: PageState) -> None:
    if "lines" in fields:
        lines, parts = fields["lines"].split(), fields.get("parts", "").split()
        page.units.append(UnitDigests(tuple(lines), tuple(parts)))
        return
    faults = []
    for each in fields.get("faults", []):
        faults.append(Fault(FaultKind(each["kind"]), str(each["message"]), bool(each["certain"])))
    stored = StoredTranslation(str(fields["text"]), tuple(faults), "reused" in fields)
    page.translations[str(fields["segment"])] = stored


def _page_lines(page: PageState) -> list[str]:
    """Blank lines keep the entries apart, since git takes changes of neighbours for a conflict."""
    lines = []
    for segment, stored in page.translations.items():
        fields: dict[str, object] = {"segment": segment, "text": stored.text}
        if stored.faults:
            fields["faults"] = [fault.as_json() for fault in stored.faults]
        if stored.is_reused:
            fields["reused"] = True
        lines += ["", json.dumps(fields)]
    for unit in page.units:
        lines += ["", json.dumps({"lines": " ".join(unit.lines), "parts": " ".join(unit.parts)})]
    return lines


def entries_of(output: Path | None, languages: Locales) -> Mapping[str, LedgerEntry]:
    """Return the entries of a file's ledger. A file that is for other languages is refused."""
    ledger = read_ledger(output) if output else None
    if ledger is None:
        return {}
    assert output
    check_languages(output, ledger, languages)
    return ledger.entries


def check_languages(output: Path, ledger: Ledger, languages: Locales) -> None:
    own = ledger.languages
    if not languages.is_source(own.source) or not languages.is_target(own.target):
        raise NoPairsError(
            f"{output}: was translated from {own.source} to {own.target}, not from "
            f"{languages.source} to {languages.target}; name another file"
        )


def write_ledger(output: Path, ledger: Ledger) -> None:
    """Write a file's ledger, unless it is as it should be.

    Call this just before an output with keys is written. If the job is killed between the two,
    the ledger has entries too many. The other way round, a machine's texts would pass for a
    person's.
    """
    if is_stream(output):
        return
    path = ledger_path(output)
    source_file = None
    if ledger.source and ledger.source.is_file() and not is_stream(ledger.source):
        source_file = Path(os.path.relpath(os.path.realpath(ledger.source), path.parent)).as_posix()
    header = {
        "format_version": FORMAT_VERSION,
        "source_file": source_file,
        "source_lang": ledger.languages.source,
        "target_lang": ledger.languages.target,
    }
    if ledger.page:
        header["settings"] = ledger.page.settings
    lines = [json.dumps(header)]
    if ledger.page:
        lines += _page_lines(ledger.page)
    for key, entry in ledger.entries.items():
        digests = {"source": entry.source, "translation": entry.translation}
        lines.append(json.dumps({"key": key, "by": entry.author.value, **digests}))
    if not path.is_file() or list(read_lines(path)) != lines:
        write_bytes(path, "".join(line + "\n" for line in lines).encode())
