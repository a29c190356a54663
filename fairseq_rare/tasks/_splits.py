"""The prepared splits as datasets, and whether they are the ones that the user means."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

import numpy as np
from fairseq import utils
from fairseq.data import indexed_dataset

from .._errors import RareError
from .._fairseq.dictionary import OpenDictionary
from .._fairseq.patches import allow_torchrun_without_gpus
from .._fairseq.training.datasets import Layout, PairDataset
from .._fairseq.training.rows import Sentences, original_sentences
from .._rare.folder.folder import RARE, SOURCE, TARGET, Folder
from .._rare.folder.manifest import MANIFEST
from ._config import RareTranslationConfig

logger = logging.getLogger(__name__)

allow_torchrun_without_gpus()


def open_shards(cfg: RareTranslationConfig) -> list[Folder]:
    """Open the folders of `cfg`'s data path, and give `cfg` their languages."""
    shards = [Folder.open(Path(path)) for path in utils.split_paths(cfg.data)]
    first = shards[0]
    asked = (cfg.source_lang or first.langs[0], cfg.target_lang or first.langs[1])
    prepared_apart = [first]
    for shard in shards:
        if shard.langs != asked or shard.manifest.vocabularies != first.manifest.vocabularies:
            raise RareError(
                f"{shard.path}: was not prepared for {'-'.join(asked)} with the dictionaries "
                f"of {first.path}; run `fairseq-rare prepare` with these languages and them"
            )
        if not any(map(shard.shares_resources_with, prepared_apart)):
            prepared_apart.append(shard)
    first.companions = prepared_apart[1:]
    if first.companions:
        logger.warning(
            "these folders were prepared apart, so each is trained on with its own lexicon and "
            "vectors, and translating merges their lexicons: give it the same data path. "
            "`fairseq-rare prepare --shards N` learns one set of resources from all the text"
        )
    cfg.source_lang, cfg.target_lang = asked
    return shards


def numbered_splits(folder: Folder, split: str) -> list[str]:
    """List `valid`, `valid1` and so on, as far as we or `fairseq-preprocess` have stored them."""
    names = [split]
    while True:
        name = f"{split}{len(names)}"
        if not (folder.has(f"{name}.{SOURCE}") or _stock_index(folder, name, SOURCE).exists()):
            return names
        names.append(name)


def original_split(
    folder: Folder, split: str, dictionaries: tuple[OpenDictionary, OpenDictionary], layout: Layout
) -> PairDataset:
    """Return a split in its own words. It may have no target side."""
    source = _original_side(folder, split, SOURCE, dictionaries[0])
    target = None
    if folder.has(f"{split}.{TARGET}"):
        target = _original_side(folder, split, TARGET, dictionaries[1])
    return PairDataset(layout, source, target, split=split)


def _original_side(folder: Folder, split: str, side: str, dictionary: OpenDictionary) -> Sentences:
    sentences = original_sentences(folder.text(split, side), dictionary)
    if split != "train":
        stock = _later_stock_file(folder, split, side)
        if stock and not _is_same(stock, sentences, dictionary):
            raise _not_prepared(folder, split, side)
    return sentences


def check_training_split(folder: Folder, split: str) -> None:
    """Refuse a training text that `fairseq-preprocess` has written over or added to.

    It is judged by its size, and only if `prepare` wrote the stock files, since that drops pairs.
    """
    further_splits = numbered_splits(folder, split)[1:]
    if split == "train" and further_splits:
        raise _not_prepared(folder, further_splits[0], SOURCE)
    if not folder.wrote(_stock_index(folder, split, SOURCE)):
        return
    pairs = folder.count_pairs(split)
    stock = _later_stock_file(folder, split, SOURCE)
    if stock and len(stock) != pairs:
        raise _not_prepared(folder, split, SOURCE)


def _stock_index(folder: Folder, split: str, side: str) -> Path:
    source, target = folder.langs
    lang = source if side == SOURCE else target
    return folder.path / f"{split}.{source}-{target}.{lang}.idx"


def _later_stock_file(folder: Folder, split: str, side: str) -> Any:
    """Open the stock task's copy of a text, unless `prepare` found it there and overruled it."""
    index = _stock_index(folder, split, side)
    prefix = str(index.with_suffix(""))
    if not indexed_dataset.MMapIndexedDataset.exists(prefix):
        return None
    is_newer = index.stat().st_mtime > (folder.home / RARE / MANIFEST).stat().st_mtime
    if not (is_newer or folder.wrote(index)):
        return None
    return indexed_dataset.make_dataset(prefix, indexed_dataset.infer_dataset_impl(prefix))


def _is_same(stock: Any, ours: Sentences, dictionary: OpenDictionary) -> bool:
    """Compare as far as the stock file allows: it has `<unk>` for each word that is rare."""
    if not np.array_equal(stock.sizes, ours.lengths + 1):
        return False
    our_ids = ours.take(np.arange(len(stock))).ids.values
    their_ids = np.concatenate([stock[row][:-1].numpy() for row in range(len(stock))])
    is_known = our_ids < len(dictionary)
    if (our_ids != their_ids)[is_known].any():
        return False
    return bool((their_ids[~is_known] <= dictionary.unk()).all())


def _not_prepared(folder: Folder, split: str, side: str) -> RareError:
    return RareError(
        f"{_stock_index(folder, split, side)}: is not text that was prepared, and binarised text "
        "has lost its rare words; give the text to `fairseq-rare prepare` as "
        f"--{split.rstrip('0123456789')}pref"
    )
