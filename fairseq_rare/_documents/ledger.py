"""The ledger: a hidden file beside an output, which says what a machine wrote into it.

A PO or XLIFF file says that in its own comments. A format with one language has no place for it.
"""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .._errors import RareError
from .._files.atomic import write_bytes

FORMAT_VERSION = 1
SUFFIX = ".fairseq-rare"


def digest_of(text: str | bytes) -> str:
    """Return a short value that changes whenever the text does."""
    if isinstance(text, str):
        text = text.encode("utf-8", "surrogatepass")
    return hashlib.blake2b(text, digest_size=8).hexdigest()


@dataclass(frozen=True)
class LedgerEntry:
    """What we know of one key. The texts are stored as their digests."""

    source: str
    """This is the source that the key's translation was made from."""
    translation: str = ""
    """This is what a machine wrote. It is empty if the translation is a person's."""


@dataclass
class Ledger:
    entries: dict[str, LedgerEntry] = field(default_factory=dict)

    def note_filled(self, key: str, source: str, translation: str) -> None:
        self.entries[key] = LedgerEntry(digest_of(source), digest_of(translation))

    def is_machine_made(self, key: str, translation: str) -> bool:
        """Tell whether a key still has our translation. One that was edited is a person's."""
        return key in self.entries and self.entries[key].translation == digest_of(translation)

    def has_other_source(self, key: str, source: str) -> bool:
        """Tell whether a key's translation is known to have been made from another source."""
        return key in self.entries and self.entries[key].source != digest_of(source)


def ledger_path(output: Path) -> Path:
    """Return the ledger's place. It is hidden, so that no build takes it for a resource."""
    if output.is_symlink():
        output = Path(os.path.realpath(output))
    return output.with_name(f".{output.name}{SUFFIX}")


def read_ledger(output: Path) -> Ledger:
    """Return the ledger of an output, which is empty if there is none."""
    path = ledger_path(output)
    if not path.exists():
        return Ledger()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise RareError(f"{path}: was written by a later release; upgrade fairseq-rare")
        ledger = Ledger()
        for key, entry in stored.get("entries", {}).items():
            ledger.entries[key] = LedgerEntry(*entry.split(" "))
    except OSError as error:
        raise RareError(f"{path}: cannot be read ({error.strerror})") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise RareError(
            f"{path}: is damaged; restore it, or remove it, after which all of {output} counts "
            "as a person's work"
        ) from None
    return ledger


def write_ledger(output: Path, ledger: Ledger) -> None:
    """Store the ledger, unless that would change nothing. An empty one needs no file."""
    path = ledger_path(output)
    if not path.exists() and ledger == Ledger():
        return
    # Each entry has a line to itself, in sorted order, so that version control can merge them.
    entries = {}
    for key, entry in sorted(ledger.entries.items()):
        entries[key] = " ".join(asdict(entry).values()).strip()
    stored = {"format": FORMAT_VERSION, "entries": entries}
    content = (json.dumps(stored, indent=1) + "\n").encode()
    if not path.exists() or path.read_bytes() != content:
        write_bytes(path, content)
