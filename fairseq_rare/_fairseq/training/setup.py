"""A method, fitted to one folder and one model's dictionaries."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..._rare.folder.folder import SOURCE, TARGET, Folder, changes_step
from ..._rare.methods.base import Method, Options
from ..._rare.methods.parts import KEEP_TRAINING_TEXT
from ..._rare.methods.registry import METHODS
from ..._rare.methods.training.bitext import Changes, find_changes
from ..._rare.resources.corpus import Array, Bitext, Words, bitext_of
from ..dictionary import OpenDictionary
from ..shortlist import Shortlister
from ..subword_encoder import SubwordEncoder, spellings_of
from .datasets import Batch, Layout, PairDataset
from .metadata import CheckpointMetadata, Choice
from .rows import replaced_sentences

logger = logging.getLogger(__name__)

PROBE_PAIRS = 256
"""Attention is compared with the links of this many training pairs."""
_PROBE_BATCH_SIZE = 32
_MIN_WORDS_THAT_FIT = 100
"""A sentence of this length is translated whole, however short the training sentences were."""


class MethodSetup:
    """Gives a model its method, and the training text as that method replaces it."""

    def __init__(
        self,
        folder: Folder,
        dictionaries: tuple[OpenDictionary, OpenDictionary],
        choice: Choice,
        options: Options,
    ) -> None:
        resources = folder.resources(choice.threshold)
        if choice.symbols is not None or "blanks" in options.without:
            resources = replace(resources, blanks=Words(choice.symbols or ()))
        self.folder = folder
        self.method: Method = METHODS[choice.method](resources, options)
        symbols = list(self.method.symbols) if choice.symbols is None else choice.symbols
        self.metadata = CheckpointMetadata(
            method=choice.method,
            without=sorted(options.without),
            symbols=symbols,
            vocabularies=folder.manifest.vocabularies,
            threshold=choice.threshold,
        )
        self._dictionaries = dictionaries
        dictionaries[1].extend(symbols)

    @cached_property
    def encoders(self) -> tuple[SubwordEncoder, SubwordEncoder]:
        source, target = self._dictionaries
        return self._encoder(SOURCE, source), self._encoder(TARGET, target)

    def _encoder(self, side: str, dictionary: OpenDictionary) -> SubwordEncoder:
        scheme = self.folder.manifest.subwords
        if scheme is None:
            return SubwordEncoder(dictionary, None, {})
        return SubwordEncoder(dictionary, scheme, spellings_of(self.folder.text("train", side)))

    @cached_property
    def max_words(self) -> int:
        """A model loses its way in a sentence that is far longer than any that it has learnt."""
        longest = int(self.folder.text("train", SOURCE).sentences.lengths.max())
        return max(2 * longest, _MIN_WORDS_THAT_FIT)

    @cached_property
    def shortlister(self) -> Shortlister:
        return Shortlister(
            self.method.lexicon.forward, self._dictionaries[1], self.metadata.symbols
        )

    def replaced(
        self, shard: Folder, split: str, layout: Layout, training: bool, links: bool
    ) -> PairDataset:
        """Return a split of `shard` as the model is to see it, with its `links` if they are wanted.

        `shard` is any folder of the data path. `training` asks for batches in a random order.
        """
        # The shards of one folder read the same files, which are then checked only once.
        folder = self.folder if shard.shares_resources_with(self.folder) else shard
        bitext = folder.bitext(split)
        method, rows, stored = self.method, None, None
        if split == "train":
            method = self._method_for(folder)
            rows = shard.training_rows(len(bitext))
            stored = self._stored_changes(folder, method, bitext)
        changes = stored or _find_changes(bitext, method, rows)
        encoders = [
            self.encoders[0].knowing(spellings_of(bitext.source)),
            self.encoders[1].knowing(spellings_of(bitext.target)),
        ]
        source, target, linked = replaced_sentences(bitext, changes, encoders, rows)
        dataset = PairDataset(layout, source, target, linked if links else None, training=training)
        if changes:
            dataset.tally = changes.tally(method.name)
        return dataset

    def _method_for(self, folder: Folder) -> Method:
        """Each folder that was prepared apart is replaced by its own lexicon and vectors."""
        if folder is self.folder and not folder.companions:
            return self.method
        resources = folder.own_resources(self.metadata.threshold)
        resources = replace(resources, blanks=self.method.resources.blanks)
        return type(self.method)(resources, self.method.options)

    def _stored_changes(self, folder: Folder, method: Method, bitext: Bitext) -> Changes | None:
        """Return the changes that `prepare` stored, if they are what `method` would make."""
        if not folder.has(changes_step(method.name)) or not self._is_as_prepared(folder, method):
            return None
        changes = folder.changes(method.name)
        if changes and changes.are_made_by(method, bitext):
            return changes
        logger.info(
            "%s: other code stored the changes of %s, so the text is replaced anew",
            folder.home,
            method.name,
        )
        return None

    def _is_as_prepared(self, folder: Folder, method: Method) -> bool:
        """Tell whether the settings that bear on the training text are those that `prepare` has."""
        without = method.options.without - KEEP_TRAINING_TEXT
        options = replace(method.options, keep_source=False, lookup=False, without=without)
        if options != Options() or self.metadata.threshold is not None:
            return False
        return method.resources.blanks.items == folder.load("blanks", Words).items

    def probe(self, replace_pairs: bool) -> list[Batch]:
        """Return training pairs from all over the corpus, with their links, padded on the right."""
        whole = self.folder.bitext("train")
        rows = np.unique(np.linspace(0, len(whole) - 1, PROBE_PAIRS).astype(int))
        sample = bitext_of(whole[row] for row in rows)
        changes = _find_changes(sample, self.method) if replace_pairs else None
        sentences = replaced_sentences(sample, changes, self.encoders)
        dataset = PairDataset(Layout(left_pad_source=False), *sentences)
        order = dataset.ordered_indices().tolist()
        batches = []
        for start in range(0, len(order), _PROBE_BATCH_SIZE):
            batches.append(dataset.collater(order[start : start + _PROBE_BATCH_SIZE]))
        return batches


def _find_changes(bitext: Bitext, method: Method, rows: Array | None = None) -> Changes | None:
    """A method that only hides rare words changes nothing, since the dictionary hides them."""
    if not method.substitutes_in_training:
        return None
    return find_changes(bitext, method, rows)
