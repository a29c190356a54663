"""The stored text as batches: in its own words, or replaced as a model is to learn it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset

from ..._rare.resources.corpus import Array
from ..padding import pad
from ..patches import batch_everything
from .rows import Rows, Sentences, joined_rows, joined_sentences, spelt_links

Batch = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    left_pad_source: bool = True
    left_pad_target: bool = False
    multiple: int = 1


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
        self._source, self._target, self._links = source, target, links
        self._split = split
        self._constraints = constraints
        self._training = training
        self.src_sizes = source.lengths + 1
        self.tgt_sizes = np.zeros_like(self.src_sizes) if target is None else target.lengths + 1
        self._sizes = np.maximum(self.src_sizes, self.tgt_sizes)

    @staticmethod
    def joined(parts: Sequence[PairDataset]) -> PairDataset:
        """The pairs of each in turn, under the first one's name."""
        first = parts[0]
        if len(parts) == 1:
            return first
        targets = [part._target for part in parts if part._target]
        links = [part._links for part in parts if part._links]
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
        ids = ids[np.argsort(-self.src_sizes[ids], kind="stable")]  # stock `lstm` needs this order
        source = self._source.take(ids)
        batch: Batch = {
            "id": torch.from_numpy(ids),
            "split": self._split,
            "nsentences": len(ids),
            "ntokens": int((self.tgt_sizes if self._target else self.src_sizes)[ids].sum()),
            "net_input": {
                "src_tokens": pad(source.ids, layout.left_pad_source, False, layout.multiple),
                "src_lengths": torch.from_numpy(self.src_sizes[ids]),
            },
            "target": None,
        }
        if self._target:
            target = self._target.take(ids)
            batch["target"], batch["net_input"]["prev_output_tokens"] = (
                pad(target.ids, layout.left_pad_target, shifted, layout.multiple)
                for shifted in (False, True)
            )
            if self._links:
                self._add_links(batch, ids, spelt_links(self._links.take(ids), source, target))
        if self._constraints is not None:
            batch["constraints"] = self._constraints[batch["id"]]
        return batch

    def _add_links(self, batch: Batch, ids: Array, found: tuple[Array, Array, Array]) -> None:
        """Each link as (source position, target position in the flattened batch)."""
        source_width, target_width = (
            batch["net_input"]["src_tokens"].size(1),
            batch["target"].size(1),
        )
        offsets = np.zeros((len(ids), 2), dtype=np.int64)
        offsets[:, 0] = (source_width - self.src_sizes[ids]) * self._layout.left_pad_source
        offsets[:, 1] = (target_width - self.tgt_sizes[ids]) * self._layout.left_pad_target
        offsets[:, 1] += np.arange(len(ids)) * target_width
        sentences, *places = found
        links = np.stack(places, axis=1) + offsets[sentences]
        batch["alignments"] = torch.from_numpy(links)
        batch["align_weights"] = torch.from_numpy(1 / np.bincount(links[:, 1])[links[:, 1]]).float()

    def num_tokens(self, index: int) -> int:
        return int(self._sizes[index])

    def num_tokens_vec(self, indices: Array) -> Array:
        return self._sizes[indices]

    def size(self, index: int) -> tuple[int, int]:
        return int(self.src_sizes[index]), int(self.tgt_sizes[index])

    def ordered_indices(self) -> Array:
        """For training by target length, since the decoder is what pays for padding."""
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
        long = self._sizes[indices] > (max_tokens or np.inf)
        batches = batch_everything(self, indices[~long], max_tokens=max_tokens, **limits)
        return batches + [indices[k : k + 1] for k in np.flatnonzero(long)]
