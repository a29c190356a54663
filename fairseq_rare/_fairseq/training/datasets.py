"""The stored text as batches: in its own words, or replaced as a model is to learn it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset

from ..._rare.methods.training.bitext import Tally
from ..._rare.resources.corpus import Array
from ..padding import pad
from ..patches import batch_everything
from .rows import Rows, Sentences, SpeltLinks, joined_rows, joined_sentences, spelt_links

Batch = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """How a batch is padded."""

    left_pad_source: bool = True
    left_pad_target: bool = False
    multiple: int = 1
    """A batch's width is a multiple of this."""


class PairDataset(FairseqDataset):
    """Gives batches of the stock `translation` task's form, a whole batch at a time."""

    def __init__(
        self,
        layout: Layout,
        source: Sentences,
        target: Sentences | None = None,
        links: Rows | None = None,
        split: str | None = None,
        training: bool = False,
        constraints: torch.Tensor | None = None,
    ) -> None:
        """With `links`, batches have what --load-alignments would add."""
        self._layout = layout
        self._source = source
        self._target = target
        self._links = links
        self._split = split
        self._constraints = constraints
        self._training = training
        self.tally: Tally | None = None
        """This counts what was replaced. Stored changes count all the shards of their folder."""
        # Each sentence gets an end-of-sentence symbol.
        self.src_sizes = source.lengths + 1
        self.tgt_sizes = np.zeros_like(self.src_sizes)
        if target is not None:
            self.tgt_sizes = target.lengths + 1
        self._sizes = np.maximum(self.src_sizes, self.tgt_sizes)

    @staticmethod
    def joined(parts: Sequence[PairDataset]) -> PairDataset:
        """Join the pairs of all the parts, under the first one's name."""
        first = parts[0]
        if len(parts) == 1:
            return first
        targets = [part._target for part in parts if part._target is not None]
        links = [part._links for part in parts if part._links is not None]
        return PairDataset(
            first._layout,
            joined_sentences([part._source for part in parts]),
            joined_sentences(targets) if targets else None,
            joined_rows(links) if links else None,
            first._split,
        )

    def __len__(self) -> int:
        return len(self.src_sizes)

    def __getitem__(self, index: int) -> int:
        return int(index)

    def collater(self, samples: list[int]) -> Batch:
        if not samples:
            return {}
        layout = self._layout
        ids = np.array(samples)
        # Stock `lstm` needs the longest source first.
        ids = ids[np.argsort(-self.src_sizes[ids], kind="stable")]
        counted_sizes = self.src_sizes if self._target is None else self.tgt_sizes
        source = self._source.take(ids)
        batch: Batch = {
            "id": torch.from_numpy(ids),
            "split": self._split,
            "nsentences": len(ids),
            "ntokens": int(counted_sizes[ids].sum()),
            "net_input": {
                "src_tokens": pad(source.ids, layout.left_pad_source, False, layout.multiple),
                "src_lengths": torch.from_numpy(self.src_sizes[ids]),
            },
            "target": None,
        }
        if self._target is not None:
            target = self._target.take(ids)
            batch["target"] = pad(target.ids, layout.left_pad_target, False, layout.multiple)
            shifted = pad(target.ids, layout.left_pad_target, True, layout.multiple)
            batch["net_input"]["prev_output_tokens"] = shifted
            if self._links is not None:
                self._add_links(batch, ids, spelt_links(self._links.take(ids), source, target))
        if self._constraints is not None:
            batch["constraints"] = self._constraints[batch["id"]]
        return batch

    def _add_links(self, batch: Batch, ids: Array, links: SpeltLinks) -> None:
        """Add each link as (source position, target position in the flattened batch)."""
        source_width = batch["net_input"]["src_tokens"].size(1)
        target_width = batch["target"].size(1)
        source_starts = np.zeros(len(ids), dtype=np.int64)
        target_starts = np.arange(len(ids)) * target_width
        if self._layout.left_pad_source:
            source_starts += source_width - self.src_sizes[ids]
        if self._layout.left_pad_target:
            target_starts += target_width - self.tgt_sizes[ids]
        sources = source_starts[links.sentences] + links.source_places
        targets = target_starts[links.sentences] + links.target_places
        batch["alignments"] = torch.from_numpy(np.stack([sources, targets], axis=1))
        # The links of one target token share a weight of 1.
        batch["align_weights"] = torch.from_numpy(1 / np.bincount(targets)[targets]).float()

    def num_tokens(self, index: int) -> int:
        return int(self._sizes[index])

    def num_tokens_vec(self, indices: Array) -> Array:
        return self._sizes[indices]

    def size(self, index: int) -> tuple[int, int]:
        return int(self.src_sizes[index]), int(self.tgt_sizes[index])

    def ordered_indices(self) -> Array:
        """Sort training pairs by target length, since the decoder is what pays for padding."""
        if not self._training:
            return np.argsort(self.src_sizes, kind="stable")
        order = np.random.permutation(len(self))
        return order[np.lexsort((self.src_sizes[order], self.tgt_sizes[order]))]

    def filter_indices_by_size(self, indices: Array, max_sizes: Any) -> tuple[Array, list[int]]:
        source, target = np.broadcast_to(max_sizes, 2)
        fits = (self.src_sizes[indices] <= source) & (self.tgt_sizes[indices] <= target)
        return indices[fits], indices[~fits].tolist()

    def batch_by_size(
        self, indices: Array, max_tokens: int | None = None, **limits: Any
    ) -> list[Array]:
        """A sentence of over `max_tokens` gets a batch to itself."""
        is_long = self._sizes[indices] > (max_tokens or np.inf)
        batches = batch_everything(self, indices[~is_long], max_tokens=max_tokens, **limits)
        for index in indices[is_long]:
            batches.append(np.array([index]))
        return batches
