"""The stored text as batches: in its own words, or replaced as a model is to learn it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset

from .._method.corpus import Array, Bitext, Pair, Ragged, RaggedBuilder, Text
from ._dictionary import OpenDictionary
from ._spelling import Speller
from ._workarounds import batch_everything

Batch = dict[str, Any]
PAD, EOS = 1, 2


@dataclass(frozen=True)
class Rows:
    """Rows of ids: those of a stored text, which stays mapped, but for the ones that changed."""

    stored: Ragged
    ids: Array | None = None
    """Maps the stored values to ids."""
    changed: Ragged | None = None
    where: Array | None = None
    """For each row its place in `changed`, or -1."""

    def __getitem__(self, row: int) -> Array:
        if self.changed is not None and self.where is not None and self.where[row] >= 0:
            return self.changed[self.where[row]]
        return self.stored[row] if self.ids is None else self.ids[self.stored[row]]

    @property
    def lengths(self) -> Array:
        lengths = self.stored.lengths
        if self.changed is not None and self.where is not None:
            lengths[self.where >= 0] = self.changed.lengths
        return lengths


def rows_of(sentences: Sequence[Sequence[int]]) -> Rows:
    builder = RaggedBuilder()
    for ids in sentences:
        builder.add(ids)
    return Rows(builder.build())


def original_rows(text: Text, dictionary: OpenDictionary) -> Rows:
    if text.spellings:
        return rows_of([dictionary.open_ids(text.tokens(row)) for row in range(len(text))])
    return Rows(text.sentences, np.array(dictionary.open_ids(text.words), dtype=np.int64))


def replaced_rows(
    bitext: Bitext, rows: Array, replace: Callable[[Pair], Pair], source: Speller, target: Speller
) -> tuple[Rows, Rows, Rows]:
    """Source ids, target ids and links. `replace` turns the pair of each of `rows` into another."""
    where = np.where(rows, np.cumsum(rows) - 1, -1)
    sources, targets, links = RaggedBuilder(), RaggedBuilder(), RaggedBuilder()
    for row in np.flatnonzero(rows).tolist():
        pair = replace(bitext[row])
        source_ids, source_spans = source.spell(pair.source)
        target_ids, target_spans = target.spell(pair.target)
        sources.add(source_ids)
        targets.add(target_ids)
        links.add_links(
            (a, b) for i, j in pair.links for a in source_spans[i] for b in target_spans[j]
        )
    source_rows, target_rows = (
        Rows(text.sentences, np.array(speller.dictionary.model_ids(text.words)), new.build(), where)
        for text, speller, new in (
            (bitext.source, source, sources),
            (bitext.target, target, targets),
        )
    )
    return source_rows, target_rows, Rows(bitext.links, None, links.build(), where)


def pad(rows: Sequence[Any], left: bool, shifted: bool = False, multiple: int = 1) -> torch.Tensor:
    """Each row with its end-of-sentence mark, which comes first if `shifted`."""
    width = -(-(max(map(len, rows)) + 1) // multiple) * multiple
    batch = np.full((len(rows), width), PAD, dtype=np.int64)
    for line, row in zip(batch, rows, strict=True):
        start = width - len(row) - 1 if left else 0
        line[start + shifted : start + shifted + len(row)] = row
        line[start if shifted else start + len(row)] = EOS
    return torch.from_numpy(batch)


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
        source: Rows,
        target: Rows | None = None,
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
        rows = ids.tolist()
        source = pad(
            [self._source[r] for r in rows], layout.left_pad_source, False, layout.multiple
        )
        batch: Batch = {
            "id": torch.from_numpy(ids),
            "split": self._split,
            "nsentences": len(rows),
            "ntokens": int((self.tgt_sizes if self._target else self.src_sizes)[ids].sum()),
            "net_input": {
                "src_tokens": source,
                "src_lengths": torch.from_numpy(self.src_sizes[ids]),
            },
            "target": None,
        }
        if self._target:
            targets = [self._target[row] for row in rows]
            batch["target"], batch["net_input"]["prev_output_tokens"] = (
                pad(targets, layout.left_pad_target, shifted, layout.multiple)
                for shifted in (False, True)
            )
        if self._links:
            self._add_links(batch, ids, [self._links[row] for row in rows])
        if self._constraints is not None:
            batch["constraints"] = self._constraints[batch["id"]]
        return batch

    def _add_links(self, batch: Batch, ids: Array, rows: list[Array]) -> None:
        """Each link as (source position, target position in the flattened batch)."""
        source_width, target_width = (
            batch["net_input"]["src_tokens"].size(1),
            batch["target"].size(1),
        )
        offsets = np.zeros((len(ids), 2), dtype=np.int64)
        offsets[:, 0] = (source_width - self.src_sizes[ids]) * self._layout.left_pad_source
        offsets[:, 1] = (target_width - self.tgt_sizes[ids]) * self._layout.left_pad_target
        offsets[:, 1] += np.arange(len(ids)) * target_width
        counts = [len(row) // 2 for row in rows]
        links = np.concatenate(rows).reshape(-1, 2) + np.repeat(offsets, counts, axis=0)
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
