"""A method, fitted to one folder and one model's dictionaries."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from .._method.base import Method, Options
from .._method.bitext import rows_with_rare_words
from .._method.corpus import Bitext, Pair, Ragged, Words
from .._method.registry import METHODS
from .._storage.folder import SOURCE, TARGET, Folder
from ._checkpoint import Choice, Stamp
from ._datasets import Batch, Layout, PairDataset, Rows, replaced_rows
from ._dictionary import OpenDictionary
from ._spelling import Speller, spellings_of

PROBE_PAIRS = 256


class Binding:
    def __init__(
        self,
        folder: Folder,
        dictionaries: tuple[OpenDictionary, OpenDictionary],
        choice: Choice,
        options: Options,
    ) -> None:
        name, threshold, symbols = choice.method, choice.threshold, choice.symbols
        resources = folder.resources(threshold)
        if symbols is not None or "blanks" in options.without:
            resources = replace(resources, blanks=Words(symbols or ()))
        self.folder = folder
        self.method: Method = METHODS[name](resources, options)
        self.stamp = Stamp(
            name,
            sorted(options.without),
            list(self.method.symbols) if symbols is None else symbols,
            folder.manifest.vocabularies,
            threshold,
        )
        self._dictionaries = dictionaries
        dictionaries[1].extend(self.stamp.symbols)

    @cached_property
    def spellers(self) -> tuple[Speller, Speller]:
        scheme = self.folder.manifest.subwords
        source, target = (
            Speller(
                dictionary, scheme, spellings_of(self.folder.text("train", side)) if scheme else {}
            )
            for side, dictionary in zip((SOURCE, TARGET), self._dictionaries, strict=True)
        )
        return source, target

    def replaced(
        self, shard: Folder, split: str, layout: Layout, training: bool, links: bool
    ) -> PairDataset:
        """A split of `shard` as the model is to see it."""
        method, bitext = self.method, shard.bitext(split)
        stored = shard.load(f"{split}.{method.name}", Bitext) if method.stored else None
        source, target, linked = self._rows(stored or bitext, bitext, replace_pairs=stored is None)
        return PairDataset(layout, source, target, linked if links else None, training=training)

    def probe(self, replace_pairs: bool) -> list[Batch]:
        """Some training pairs from all over the corpus, with their links, padded on the right."""
        whole = self.folder.bitext("train")
        rows = np.unique(np.linspace(0, len(whole) - 1, PROBE_PAIRS).astype(int))

        def some(ragged: Ragged) -> Ragged:
            offsets = np.concatenate([[0], np.cumsum(ragged.lengths[rows])])
            return Ragged(np.concatenate([ragged[row] for row in rows]), offsets)

        source, target = (
            replace(t, sentences=some(t.sentences)) for t in (whole.source, whole.target)
        )
        sample = Bitext(source, target, some(whole.links))
        dataset = PairDataset(
            Layout(left_pad_source=False), *self._rows(sample, sample, replace_pairs)
        )
        order = dataset.ordered_indices().tolist()
        return [dataset.collater(order[k : k + 32]) for k in range(0, len(order), 32)]

    def _rows(
        self, bitext: Bitext, original: Bitext, replace_pairs: bool
    ) -> tuple[Rows, Rows, Rows]:
        """`original` has the spellings."""
        source, target = self.spellers
        if source.scheme:
            source = source.knowing(spellings_of(original.source))
            target = target.knowing(spellings_of(original.target))
            rows = np.ones(len(bitext), dtype=bool)
        else:
            rows = rows_with_rare_words(bitext, self.method) & replace_pairs

        def change(pair: Pair) -> Pair:
            return self.method.replace_pair(pair).pair if replace_pairs else pair

        return replaced_rows(bitext, rows, change, source, target)
