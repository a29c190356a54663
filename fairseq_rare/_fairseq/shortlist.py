"""Search among each sentence's likely words, not the whole vocabulary (Jean et al. 2015).

The softmax is what a large vocabulary costs (§2.1). Every sentence has a list of its own, so its
translation does not depend on the others in its batch.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from fairseq.search import LexicallyConstrainedBeamSearch, Sampling
from torch import Tensor

from .._rare.resources.lexicon import Table
from .dictionary import OpenDictionary
from .padding import PAD

MIN_VOCABULARY = 8000
"""A smaller vocabulary is searched whole."""
COMMON_IDS = 1000
"""This many of the first ids, which are the commonest words, are on every list."""
_TRANSLATIONS_PER_WORD = 30
"""Each source word adds this many of its other translations to its sentence's list."""


@dataclass(frozen=True)
class Shortlists:
    """The shortlists of one batch.

    The search counts in their *columns*: first the common ids, then a sentence's own.
    """

    common: Tensor
    """These ids are on every sentence's list."""
    own: Tensor
    """These are each sentence's other ids, padded to the shape (sentences, K)."""
    ids: list[list[int]]
    """This gives, for each sentence, the id of each column."""

    def columns(self, row: int, ids: Sequence[int]) -> list[int]:
        """Return the columns of those `ids` that are on the list of the sentence at `row`."""
        later_ids = self.ids[row][COMMON_IDS:]
        column_of = {word_id: column for column, word_id in enumerate(later_ids, COMMON_IDS)}
        columns = []
        for word_id in ids:
            if word_id < COMMON_IDS:
                columns.append(word_id)
            elif word_id in column_of:
                columns.append(column_of[word_id])
        return columns

    @property
    def width(self) -> int:
        return len(self.common) + self.own.size(1)


class Shortlister:
    """Call this with a batch of source sentences to get their shortlists."""

    def __init__(self, lexicon: Table, dictionary: OpenDictionary, symbols: Sequence[str]) -> None:
        """`symbols` are the method's own, which are on every list."""
        self._lexicon = lexicon
        self._dictionary = dictionary
        self._common = [*range(COMMON_IDS), *dictionary.model_ids(symbols)]
        self._model_ids = np.array([dictionary.words.get(word, PAD) for word in lexicon.targets])
        self._likely_ids = lru_cache(maxsize=1 << 15)(self._find_likely_ids)

    def _find_likely_ids(self, word: str) -> list[int]:
        """Return a word's best translations and its copy, unless they are on every list."""
        likely: list[int] = []
        row = self._lexicon.words.index.get(word)
        if row is not None:
            translations = self._model_ids[self._lexicon.entries[row]]
            likely = translations[translations >= COMMON_IDS][:_TRANSLATIONS_PER_WORD].tolist()
        copy = self._dictionary.words.get(word, PAD)
        if copy >= COMMON_IDS:
            likely.append(copy)
        return likely

    def __call__(self, sentences: Sequence[Sequence[str]], device: torch.device) -> Shortlists:
        own_ids = []
        for words in sentences:
            likely: set[int] = set()
            for word in words:
                likely.update(self._likely_ids(word))
            own_ids.append(sorted(likely))
        width = max(1, *map(len, own_ids))
        padded = [ids + [PAD] * (width - len(ids)) for ids in own_ids]
        return Shortlists(
            common=torch.tensor(self._common, device=device),
            own=torch.tensor(padded, device=device),
            ids=[self._common + ids for ids in own_ids],
        )


def takes_shortlist(generator: Any, models: Sequence[Any]) -> bool:
    """Tell whether a search can use shortlists, and would gain by them.

    Sampling needs the whole distribution. A fused language model and constraints count in the
    model's own ids.
    """
    return (
        generator.vocab_size >= MIN_VOCABULARY
        and generator.beam_size < COMMON_IDS // 2
        and generator.lm_model is None
        and not isinstance(generator.search, LexicallyConstrainedBeamSearch | Sampling)
        and all(getattr(model.decoder, "takes_shortlist", False) for model in models)
    )
