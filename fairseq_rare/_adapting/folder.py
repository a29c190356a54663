"""The folder that `adapt` writes. It is stored data, so every later release must open it.

It is a model for transformers, and beside that model's files it holds:

    adapted.json   the format's version, the languages, and what was measured
    memory.jsonl   the memory's pairs, one JSON object on each line
    unadapted/     the model as it was, which gives a second opinion on rare words
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import __version__
from .._engines.language_tags import find_language
from .._errors import RareError
from .._files.atomic import atomic_text
from .._languages.pair import Languages
from .._memory.pairs import MemoryPair

FORMAT_VERSION = 1
MANIFEST = "adapted.json"
MEMORY = "memory.jsonl"
UNADAPTED = "unadapted"
_FIELDS_OF_A_PAIR = ("source", "translation", "context")


@dataclass(frozen=True)
class AdaptedFolder:
    path: Path
    languages: Languages
    pair_count: int

    @classmethod
    def open(cls, path: Path) -> AdaptedFolder:
        """Read the manifest, and refuse a folder that is damaged or of a later format."""
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            version = int(manifest["format_version"])
            if version > FORMAT_VERSION:
                raise RareError(
                    f"{path}: has format {version}, and this release reads up to "
                    f"{FORMAT_VERSION}; upgrade fairseq-rare"
                )
            languages = Languages(str(manifest["source_lang"]), str(manifest["target_lang"]))
            pair_count = int(manifest["pairs"])
            sizes = dict(manifest["weights"])
        except (OSError, ValueError, KeyError, TypeError):
            raise _damaged(path, f"{MANIFEST} is missing or cannot be read") from None
        for name, size in sizes.items():
            if not (path / name).is_file() or (path / name).stat().st_size != size:
                raise _damaged(path, f"{name} is missing or has another size")
        return cls(path, languages, pair_count)

    @property
    def unadapted(self) -> Path:
        return self.path / UNADAPTED

    def check_languages(self, source: str | None, target: str | None) -> None:
        """Refuse other languages than the memory's. None stands for the folder's own."""
        own = self.languages
        source, target = source or own.source, target or own.target
        if not (find_language(source, [own.source]) and find_language(target, [own.target])):
            raise RareError(
                f"{self.path}: was adapted for {own.source} to {own.target}, not {source} to "
                f"{target}; give those languages, or the model as it was, {self.unadapted}"
            )

    def pairs(self) -> Iterator[MemoryPair]:
        count = 0
        try:
            with (self.path / MEMORY).open("rb") as stream:
                for line in stream:
                    yield _pair_of(json.loads(line))
                    count += 1
        except OSError as error:
            raise _damaged(self.path, f"{MEMORY} cannot be read: {error.strerror}") from None
        except (ValueError, KeyError, TypeError):
            raise _damaged(self.path, f"line {count + 1} of {MEMORY} is no pair") from None
        if count != self.pair_count:
            raise _damaged(self.path, f"{MEMORY} has {count:,} pairs of {self.pair_count:,}")


def is_adapted(path: Path) -> bool:
    """Tell whether `adapt` wrote a folder. One that has lost its manifest is still known."""
    has_other_parts = (path / MEMORY).is_file() and (path / UNADAPTED).is_dir()
    return (path / MANIFEST).is_file() or has_other_parts


def complete_folder(
    path: Path, languages: Languages, pairs: Iterable[MemoryPair], training: Mapping[str, Any]
) -> None:
    """Add the memory and the manifest to a folder that holds both models.

    `training` tells people how the model was made, and is never read back.
    """
    count = 0
    with atomic_text(path / MEMORY) as stream:
        for pair in pairs:
            fields = {name: getattr(pair, name) for name in _FIELDS_OF_A_PAIR}
            print(json.dumps(fields, ensure_ascii=False), file=stream)
            count += 1
    sizes = {}
    for file in sorted(path.rglob("*.safetensors")):
        sizes[file.relative_to(path).as_posix()] = file.stat().st_size
    manifest = {
        "format_version": FORMAT_VERSION,
        "written_by": f"fairseq-rare {__version__}",
        "source_lang": languages.source,
        "target_lang": languages.target,
        "pairs": count,
        "weights": sizes,
        "training": training,
    }
    with atomic_text(path / MANIFEST) as stream:
        print(json.dumps(manifest, ensure_ascii=False, indent=2), file=stream)


def _pair_of(fields: Mapping[str, Any]) -> MemoryPair:
    texts = {name: fields[name] for name in _FIELDS_OF_A_PAIR}
    if not all(isinstance(text, str) for text in texts.values()):
        raise TypeError("Each field of a pair is a string.")
    return MemoryPair(**texts)


def _damaged(path: Path, cause: str) -> RareError:
    return RareError(f"{path}: is damaged ({cause}); copy the folder again, or run adapt again")
