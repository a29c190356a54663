"""`rare/manifest.json`: what a folder holds, and what it was made from."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._errors import RareError
from ..._files.lines import read_blocks
from ..._text.style import Style

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class StepRecord:
    key: str
    """A fingerprint of all that the step's result depends on."""
    files: dict[str, str]
    """The checksum of each file in the step's own folder."""


@dataclass(frozen=True)
class Manifest:
    source: Style
    target: Style
    subwords: str | None
    vocabularies: list[str]
    """The fingerprints of the two dictionaries."""
    settings: dict[str, Any]
    inputs: dict[str, str]
    """The SHA-256 of each input file, by its role."""
    steps: dict[str, StepRecord] = field(default_factory=dict)
    own_files: list[str] = field(default_factory=list)
    """The files beside `rare/` that `prepare` wrote, and so may write again."""

    def dumps(self) -> str:
        body = dataclasses.asdict(self)
        whole = {"format_version": FORMAT_VERSION, "checksum": fingerprint(body), **body}
        return json.dumps(whole, indent=1, sort_keys=True) + "\n"


def read_manifest(path: Path) -> Manifest:
    try:
        body = json.loads(path.read_bytes())
        version, checksum = body.pop("format_version"), body.pop("checksum", None)
        if version > FORMAT_VERSION:
            raise RareError(
                f"{path}: has format version {version}, and this fairseq-rare reads up to "
                f"{FORMAT_VERSION}; upgrade fairseq-rare"
            )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    if checksum != fingerprint(body):
        raise damaged(path)
    body["source"], body["target"] = Style(**body["source"]), Style(**body["target"])
    body["steps"] = {name: StepRecord(**step) for name, step in body["steps"].items()}
    return Manifest(**body)


class DamagedError(RareError):
    """A file of ours that `prepare` can make again."""


def damaged(path: Path) -> DamagedError:
    return DamagedError(
        f"{path}: is missing, cut off or altered; restore it or run `fairseq-rare prepare` again"
    )


def fingerprint(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def checksum_of(path: Path) -> str:
    """Size and CRC-32: quick enough to check on every load."""
    crc = size = 0
    for block in read_blocks(path):
        crc, size = zlib.crc32(block, crc), size + len(block)
    return f"{size}:{crc:08x}"


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    for block in read_blocks(path):
        digest.update(block)
    return digest.hexdigest()
