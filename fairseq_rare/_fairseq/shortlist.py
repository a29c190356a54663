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

from .._rare.resources.corpus import Array
from .._rare.resources.lexicon import Table
from .dictionary import OpenDictionary
from .padding import PAD

LEAST_VOCABULARY = 8000
"""A smaller vocabulary is searched whole."""
COMMON = 1000
"""The first ids, which are the commonest words, are on every list."""
PER_WORD = 30


@dataclass(frozen=True)
class Shortlists:
    """Those of one batch. The search counts in columns: the common ids, then a sentence's own."""

    common: Tensor
    own: Tensor
    """(sentences, K), padded."""
    ids: list[list[int]]
    """For each sentence, the id of each column."""

    def columns(self, row: int, ids: Sequence[int]) -> list[int]:
        """Of those ids that are on the sentence's list."""
        listed = self.ids[row]
        later = {index: k for k, index in enumerate(listed[COMMON:], COMMON)}
        return [later.get(index, index) for index in ids if index < COMMON or index in later]

    @property
    def width(self) -> int:
        return len(self.common) + self.own.size(1)


class Shortlister:
    def __init__(self, lexicon: Table, dictionary: OpenDictionary, symbols: Sequence[str]) -> None:
        """`symbols` are the method's own."""
        self._lexicon = lexicon
        self._dictionary = dictionary
        self._common = [*range(COMMON), *dictionary.model_ids(symbols)]
        self._ids = np.array([dictionary.words.get(word, PAD) for word in lexicon.targets])
        self._likely = lru_cache(maxsize=1 << 15)(self._find_likely)

    def _find_likely(self, word: str) -> list[int]:
        """Its best translations that are not on every list, and the word itself as a copy."""
        row = self._lexicon.words.index.get(word)
        ids: Array = self._ids[self._lexicon.entries[row] if row is not None else []]
        copy = self._dictionary.words.get(word, PAD)
        return ids[ids >= COMMON][:PER_WORD].tolist() + [copy] * (copy >= COMMON)

    def __call__(self, sentences: Sequence[Sequence[str]], device: torch.device) -> Shortlists:
        lists = [sorted({i for word in words for i in self._likely(word)}) for words in sentences]
        width = max(1, *map(len, lists))
        own = torch.tensor([ids + [PAD] * (width - len(ids)) for ids in lists], device=device)
        common = torch.tensor(self._common, device=device)
        return Shortlists(common, own, [self._common + ids for ids in lists])


def takes_shortlist(generator: Any, models: Sequence[Any]) -> bool:
    """Sampling needs the whole distribution. Fusion and constraints count in the model's ids."""
    return (
        generator.vocab_size >= LEAST_VOCABULARY
        and generator.beam_size < COMMON // 2
        and generator.lm_model is None
        and not isinstance(generator.search, LexicallyConstrainedBeamSearch | Sampling)
        and all(getattr(model.decoder, "takes_shortlist", False) for model in models)
    )
