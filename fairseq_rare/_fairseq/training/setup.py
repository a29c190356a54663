"""A method, fitted to one folder and one model's dictionaries."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..._rare.folder.folder import SOURCE, TARGET, Folder
from ..._rare.methods.base import Method, Options
from ..._rare.methods.parts import KEEP_TRAINING_TEXT
from ..._rare.methods.registry import METHODS
from ..._rare.methods.training.bitext import Changes, find_changes
from ..._rare.resources.corpus import Bitext, Words, bitext_of
from ..dictionary import OpenDictionary
from ..shortlist import Shortlister
from ..subword_encoder import SubwordEncoder, spellings_of
from .datasets import Batch, Layout, PairDataset
from .metadata import CheckpointMetadata, Choice
from .rows import replaced_sentences

PROBE_PAIRS = 256
_ALWAYS_FITS = 100


class MethodSetup:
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
        self._as_prepared = (
            threshold is None and symbols is None and options.without <= KEEP_TRAINING_TEXT
        )
        self.method: Method = METHODS[name](resources, options)
        self.metadata = CheckpointMetadata(
            name,
            sorted(options.without),
            list(self.method.symbols) if symbols is None else symbols,
            folder.manifest.vocabularies,
            threshold,
        )
        self._dictionaries = dictionaries
        dictionaries[1].extend(self.metadata.symbols)

    @cached_property
    def encoders(self) -> tuple[SubwordEncoder, SubwordEncoder]:
        scheme = self.folder.manifest.subwords
        source, target = (
            SubwordEncoder(
                dictionary, scheme, spellings_of(self.folder.text("train", side)) if scheme else {}
            )
            for side, dictionary in zip((SOURCE, TARGET), self._dictionaries, strict=True)
        )
        return source, target

    @cached_property
    def max_words(self) -> int:
        """A model loses its way in a sentence that is far longer than any that it has learnt."""
        longest = int(self.folder.text("train", SOURCE).sentences.lengths.max())
        return max(2 * longest, _ALWAYS_FITS)

    @cached_property
    def shortlister(self) -> Shortlister:
        return Shortlister(
            self.method.lexicon.forward, self._dictionaries[1], self.metadata.symbols
        )

    def replaced(
        self, shard: Folder, split: str, layout: Layout, training: bool, links: bool
    ) -> PairDataset:
        """A split of `shard` as the model is to see it."""
        method, bitext = self.method, shard.bitext(split)
        encoders = self._encoders_for(bitext)
        if method.stored:
            bitext, changes = shard.load(f"{split}.{method.name}", Bitext), None
        else:
            prepared = self._as_prepared and shard is self.folder and split == "train"
            changes = (shard.changes(method.name) if prepared else None) or self._changes(bitext)
        source, target, linked = replaced_sentences(bitext, changes, encoders)
        return PairDataset(layout, source, target, linked if links else None, training=training)

    def probe(self, replace_pairs: bool) -> list[Batch]:
        """Some training pairs from all over the corpus, with their links, padded on the right."""
        whole = self.folder.bitext("train")
        rows = np.unique(np.linspace(0, len(whole) - 1, PROBE_PAIRS).astype(int))
        sample = bitext_of(whole[row] for row in rows)
        changes = self._changes(sample) if replace_pairs else None
        sentences = replaced_sentences(sample, changes, self.encoders)
        dataset = PairDataset(Layout(left_pad_source=False), *sentences)
        order = dataset.ordered_indices().tolist()
        return [dataset.collater(order[k : k + 32]) for k in range(0, len(order), 32)]

    def _changes(self, bitext: Bitext) -> Changes | None:
        return find_changes(bitext, self.method) if self.method.substitutes_in_training else None

    def _encoders_for(self, bitext: Bitext) -> list[SubwordEncoder]:
        texts = zip(self.encoders, (bitext.source, bitext.target), strict=True)
        return [encoder.knowing(spellings_of(text)) for encoder, text in texts]
