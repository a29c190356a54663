"""The prepared splits as datasets, and whether they are the ones that the user means."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

import numpy as np
from fairseq import utils
from fairseq.data import indexed_dataset

from .._errors import RareError
from .._fairseq.dictionary import OpenDictionary
from .._fairseq.training.datasets import Layout, PairDataset
from .._fairseq.training.rows import Sentences, original_sentences
from .._rare.folder.folder import RARE, SOURCE, TARGET, Folder
from .._rare.folder.manifest import MANIFEST
from ._config import RareTranslationConfig


def open_shards(cfg: RareTranslationConfig) -> list[Folder]:
    """The folders that `cfg` names. It is given their languages."""
    shards = [Folder.open(Path(path)) for path in utils.split_paths(cfg.data)]
    first = shards[0]
    asked = (cfg.source_lang or first.langs[0], cfg.target_lang or first.langs[1])
    for shard in shards:
        if shard.langs != asked or shard.manifest.vocabularies != first.manifest.vocabularies:
            raise RareError(
                f"{shard.path}: was not prepared for {'-'.join(asked)} with the dictionaries "
                f"of {first.path}; run `fairseq-rare prepare` with these languages and them"
            )
    cfg.source_lang, cfg.target_lang = asked
    return shards


def numbered_splits(folder: Folder, split: str) -> list[str]:
    """`valid`, `valid1`, …, as far as either we or `fairseq-preprocess` have stored them."""
    later = (f"{split}{number}" for number in itertools.count(1))
    stored = itertools.takewhile(
        lambda name: folder.has(f"{name}.{SOURCE}") or _index(folder, name, SOURCE).exists(), later
    )
    return [split, *stored]


def original_split(
    folder: Folder, split: str, dictionaries: tuple[OpenDictionary, OpenDictionary], layout: Layout
) -> PairDataset:
    """In its own words. It may have no target side."""
    sides = []
    for side, dictionary in zip((SOURCE, TARGET), dictionaries, strict=True):
        if side == SOURCE or folder.has(f"{split}.{side}"):
            sides.append(original_sentences(folder.text(split, side), dictionary))
            stock = _later_stock_file(folder, split, side) if split != "train" else None
            if stock and not _is_same(stock, sides[-1], dictionary):
                raise _not_prepared(folder, split, side)
    return PairDataset(layout, sides[0], sides[1] if len(sides) > 1 else None, split=split)


def check_training_split(folder: Folder, split: str) -> None:
    """Only by its size, and only if `prepare` wrote the stock files: it drops some pairs."""
    if (later := numbered_splits(folder, split)[1:]) and split == "train":
        raise _not_prepared(folder, later[0], SOURCE)
    if _index(folder, split, SOURCE).name in folder.manifest.own_files:
        stock = _later_stock_file(folder, split, SOURCE)
        if stock and len(stock) != len(folder.text(split, SOURCE)):
            raise _not_prepared(folder, split, SOURCE)


def _index(folder: Folder, split: str, side: str) -> Path:
    return folder.path / f"{split}.{'-'.join(folder.langs)}.{folder.langs[side == TARGET]}.idx"


def _later_stock_file(folder: Folder, split: str, side: str) -> Any:
    """The stock task's copy of a text, unless `prepare` found it there and overruled it."""
    index = _index(folder, split, side)
    prefix = str(index.with_suffix(""))
    if not indexed_dataset.MMapIndexedDataset.exists(prefix):
        return None
    is_newer = index.stat().st_mtime > (folder.path / RARE / MANIFEST).stat().st_mtime
    if not (is_newer or index.name in folder.manifest.own_files):
        return None
    return indexed_dataset.make_dataset(prefix, indexed_dataset.infer_dataset_impl(prefix))


def _is_same(stock: Any, ours: Sentences, dictionary: OpenDictionary) -> bool:
    """As far as the stock file can tell: it has `<unk>` for every word outside the vocabulary."""
    if not np.array_equal(stock.sizes, ours.lengths + 1):
        return False
    ids = ours.take(np.arange(len(stock))).ids.values
    theirs = np.concatenate([stock[row][:-1].numpy() for row in range(len(stock))])
    known = ids < len(dictionary)
    return bool((ids == theirs)[known].all() and (theirs[~known] <= dictionary.unk()).all())


def _not_prepared(folder: Folder, split: str, side: str) -> RareError:
    return RareError(
        f"{_index(folder, split, side)}: is not text that was prepared, and binarised text has "
        f"lost its rare words; give the text to `fairseq-rare prepare` as "
        f"--{split.rstrip('0123456789')}pref"
    )
