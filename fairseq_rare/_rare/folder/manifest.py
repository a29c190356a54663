"""`rare/manifest.json`: what a folder holds, and what it was made from."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..._errors import RareError
from ..._files.lines import read_blocks
from ..._text.style import Style
from ..resources.corpus import Array

FORMAT_VERSION = 2
"""Version 2 added shards, and names the code that made the stored changes."""
MANIFEST = "manifest.json"
SHARD_FILE = "shard.json"
"""A shard's `rare/` holds only this file."""


@dataclass(frozen=True)
class StepRecord:
    """What one step of `prepare` has stored."""

    key: str
    """This is a fingerprint of all that the step's result depends on."""
    files: dict[str, str]
    """Each file in the step's own folder is listed with its checksum."""


@dataclass(frozen=True)
class Manifest:
    """The table of contents of a prepared folder."""

    source: Style
    target: Style
    subwords: str | None
    vocabularies: list[str]
    """These are the fingerprints of the two dictionaries."""
    settings: dict[str, Any]
    inputs: dict[str, str]
    """Each input file is listed by its role, with its SHA-256."""
    steps: dict[str, StepRecord] = field(default_factory=dict)
    own_files: list[str] = field(default_factory=list)
    """`prepare` wrote these files outside `rare/`, and so may write them again."""
    shards: int = 1

    def dumps(self) -> str:
        return _sealed(dataclasses.asdict(self))


@dataclass(frozen=True)
class Shard:
    """One of `count` folders that share the text and resources of the folder that holds them.

    The pairs are dealt out in turn. fairseq trains on one shard in each epoch, so a corpus that
    is sorted by domain would otherwise be learnt a domain at a time.
    """

    number: int
    """The first shard has the number 1."""
    count: int

    @property
    def name(self) -> str:
        return f"shard{self.number}"

    def rows(self, pairs: int) -> Array:
        """Return this shard's rows of a training text that has so many pairs."""
        return np.arange(self.number - 1, pairs, self.count)

    def dumps(self) -> str:
        return _sealed(dataclasses.asdict(self))


def shards_of(count: int) -> list[Shard]:
    """List the shards of a folder. A folder in one piece has none."""
    if count == 1:
        return []
    return [Shard(number, count) for number in range(1, count + 1)]


def read_manifest(path: Path) -> Manifest:
    body = _read_sealed(path)
    body["source"] = Style(**body["source"])
    body["target"] = Style(**body["target"])
    body["steps"] = {name: StepRecord(**step) for name, step in body["steps"].items()}
    return Manifest(**body)


def read_shard(path: Path) -> Shard:
    return Shard(**_read_sealed(path))


def _sealed(body: dict[str, Any]) -> str:
    """Return JSON that has the format's version and a checksum of `body`."""
    whole = {"format_version": FORMAT_VERSION, "checksum": fingerprint(body), **body}
    return json.dumps(whole, indent=1, sort_keys=True) + "\n"


def _read_sealed(path: Path) -> dict[str, Any]:
    try:
        body: dict[str, Any] = json.loads(path.read_bytes())
        version = body.pop("format_version")
        checksum = body.pop("checksum", None)
        if version > FORMAT_VERSION:
            raise RareError(
                f"{path}: has format version {version}, and this fairseq-rare reads up to "
                f"{FORMAT_VERSION}; upgrade fairseq-rare"
            )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    if checksum != fingerprint(body):
        raise damaged(path)
    return body


class DamagedError(RareError):
    """A file of ours is not as it was written. `prepare` can make it again."""


def damaged(path: Path) -> DamagedError:
    return DamagedError(
        f"{path}: is missing, cut off or altered; restore it or run `fairseq-rare prepare` again"
    )


def fingerprint(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def checksum_of(path: Path) -> str:
    """Return the file's size and CRC-32, which are quick enough to check on every load."""
    crc = size = 0
    for block in read_blocks(path):
        crc = zlib.crc32(block, crc)
        size += len(block)
    return f"{size}:{crc:08x}"


def checksums_in(folder: Path) -> dict[str, str]:
    return {file.name: checksum_of(file) for file in sorted(folder.iterdir())}


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    for block in read_blocks(path):
        digest.update(block)
    return digest.hexdigest()
