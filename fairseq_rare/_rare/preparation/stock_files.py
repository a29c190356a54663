"""Write the files that make a prepared folder, and each shard, an ordinary fairseq data folder."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ..._errors import RareError
from ..folder.dictionary import Entries, dictionary_text, read_dictionary, vocabulary_fingerprint
from ..folder.folder import RARE, SOURCE, TARGET, Folder, dictionary_name
from ..folder.manifest import MANIFEST, SHARD_FILE, shards_of
from ..folder.staging import Staging
from ..formats.binarized import Binarizer
from ..resources.corpus import Array
from .splits import TRAIN


def write_dictionaries(
    stage: Staging, langs: Sequence[str], dictionaries: Sequence[Entries], shards: int
) -> list[str]:
    """Write the dictionaries and the shards' own files, and return their relative paths."""
    folders = [""]
    names = []
    for shard in shards_of(shards):
        if stage.is_foreign(f"{shard.name}/{RARE}/{MANIFEST}"):
            raise RareError(
                f"{stage.destination / shard.name}: is a prepared folder of its own; move it or "
                "choose another --destdir"
            )
        (stage.path / shard.name / RARE).mkdir(parents=True)
        name = f"{shard.name}/{RARE}/{SHARD_FILE}"
        (stage.path / name).write_text(shard.dumps(), encoding="utf-8")
        names.append(name)
        folders.append(f"{shard.name}/")
    for folder in folders:
        for lang, entries in zip(langs, dictionaries, strict=True):
            name = folder + dictionary_name(lang)
            (stage.path / name).write_bytes(dictionary_text(entries).encode("utf-8"))
            if stage.is_foreign(name):
                _check_same_vocabulary(stage, name, entries)
            else:
                names.append(name)
    return names


def _check_same_vocabulary(stage: Staging, name: str, entries: Entries) -> None:
    existing = stage.destination / name
    if vocabulary_fingerprint(read_dictionary(existing)) != vocabulary_fingerprint(entries):
        raise RareError(
            f"{existing}: holds another vocabulary, which a model may need; pass it as --srcdict "
            "or --tgtdict, or choose another --destdir"
        )


def write_binarized(stage: Staging, folder: Folder, splits: Iterable[str]) -> list[str]:
    """Write the text for the stock `translation` task, and return the files' relative paths.

    Binarised text that the user has put into the destination is not replaced.
    """
    names = []
    for split in splits:
        sides = zip((SOURCE, TARGET), folder.langs, folder.dictionaries, strict=True)
        for side, lang, entries in sides:
            if not folder.has(f"{split}.{side}"):
                continue
            text = folder.text(split, side)
            binarizer = Binarizer(text, [symbol for symbol, _ in entries])
            for place, rows in _places(split, len(text), folder.manifest.shards):
                prefix = f"{place}{split}.{'-'.join(folder.langs)}.{lang}"
                files = [f"{prefix}.bin", f"{prefix}.idx"]
                if not any(map(stage.is_foreign, files)):
                    binarizer.write(stage.path / prefix, rows)
                    names += files
    return names


def _places(split: str, pairs: int, shard_count: int) -> list[tuple[str, Array]]:
    """List the folders that get a split, each as the start of a path, with the rows that it gets.

    fairseq reads every split but the training text from the first shard.
    """
    shards = shards_of(shard_count)
    if not shards:
        return [("", np.arange(pairs))]
    if split == TRAIN:
        return [(f"{shard.name}/", shard.rows(pairs)) for shard in shards]
    return [("", np.arange(pairs)), (f"{shards[0].name}/", np.arange(pairs))]
