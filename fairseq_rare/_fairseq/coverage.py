"""Hold the search to the lexicon's count: each source word is translated, and only once.

Small models repeat some words and drop others, and a dropped substitute loses its rare word. The
count is of the words written, not of the attention, so it needs no state between the steps.

Shapes: B sentences of G hypotheses, S source words, T symbols for each, K symbols for a sentence.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from .._rare.methods.swaps import CoverageTarget
from .._rare.resources.corpus import Array
from .padding import EOS, PAD


@dataclass(frozen=True)
class CoverageWeights:
    """The penalties, in the units of a log probability, and how the lexicon's count is taken.

    No search for these values is on record. docs/results.md measures `coverage` as a whole.
    """

    repeat_penalty: float = 2.5
    """A word pays this if the source has no more call for it."""
    omission_penalty: float = 0.6
    """The end of the sentence pays this for each source word that has no translation yet."""
    probability_of_one_call: float = 0.15
    """A translation of this probability is called for once."""
    probability_of_no_origin: float = 0.02
    """This weighs the chance that a word translates none of the source's."""
    full_credit: float = 0.5
    """A source word is translated once the written words credit it with this much."""


WEIGHTS = CoverageWeights()

ColumnsOf = Callable[[int, Sequence[str]], list[int]]
"""This gives the columns in which the search counts some symbols, for the sentence at a row."""


@dataclass(frozen=True)
class _Tables:
    """What the sentences call for. The second dimension is 1, and stands for the hypotheses."""

    columns: Tensor
    """(B, 1, K): these are the columns of each sentence's symbols, in rising order."""
    repeat_penalties: Tensor
    """(B, 1, K): a symbol pays this for being written once too often."""
    allowed_counts: Tensor
    """(B, 1, K): a symbol may be written this often at no cost."""
    translations: Tensor
    """(B, 1, S, T): these are each source word's symbols, as indices into K."""
    shares: Tensor
    """(B, 1, S, T): writing the symbol gives the source word this much credit."""
    omission_penalties: Tensor
    """(B, 1, S): ending pays this if the source word has no credit."""

    def select(self, rows: Tensor) -> _Tables:
        return _Tables(*(table.index_select(0, rows) for table in vars(self).values()))


class Coverage:
    """This takes a batch's penalties off the log probabilities at each step of the search."""

    def __init__(
        self,
        sentences: Sequence[Sequence[CoverageTarget]],
        columns_of: ColumnsOf,
        device: torch.device,
    ) -> None:
        """`sentences` has a target for each source word of each sentence."""
        self._all = _build_tables(sentences, columns_of, device)
        self._in_search = self._all

    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        """Lower `lprobs` for repeats and for an early end. See `patches.Adjustment`."""
        if len(rows) != len(self._in_search.columns):  # Sentences only ever leave the search.
            self._in_search = self._all.select(rows)
        tables = self._in_search
        sentences, beam = lprobs.shape[:2]
        counts = self._count_written(tokens, sentences, beam)

        excess = (counts + 1 - tables.allowed_counts).clamp_(0, 1)
        repeat_penalties = (excess * tables.repeat_penalties).to(lprobs.dtype)
        lprobs.scatter_add_(2, tables.columns.expand(-1, beam, -1), -repeat_penalties)

        written = counts.gather(2, tables.translations.flatten(2).expand(-1, beam, -1))
        written = written.view(sentences, beam, *tables.shares.shape[2:])  # (B, G, S, T)
        credit = (written * tables.shares).sum(dim=3)  # (B, G, S)
        lacking = (1 - credit / WEIGHTS.full_credit).clamp_(min=0)
        lprobs[:, :, EOS] -= (lacking * tables.omission_penalties).sum(dim=2)

    def _count_written(self, tokens: Tensor, sentences: int, beam: int) -> Tensor:
        """Return how often each hypothesis has written each of the K symbols, (B, G, K)."""
        columns = self._in_search.columns[:, 0]
        written = tokens.reshape(sentences, -1).contiguous()
        indices = torch.searchsorted(columns, written).clamp_(max=columns.size(1) - 1)
        is_symbol = (columns.gather(1, indices) == written).float()
        counts = is_symbol.new_zeros(sentences, beam, columns.size(1))
        by_hypothesis = (sentences, beam, -1)
        return counts.scatter_add_(2, indices.view(by_hypothesis), is_symbol.view(by_hypothesis))


def _build_tables(
    sentences: Sequence[Sequence[CoverageTarget]], columns_of: ColumnsOf, device: torch.device
) -> _Tables:
    symbols_by_row = list(map(_distinct_symbols, sentences))
    width = 1 + max(map(len, symbols_by_row))  # Index 0 is always padding.
    most_words = max(1, *map(len, sentences))
    most_symbols = max((len(each.symbols) for each in chain.from_iterable(sentences)), default=0)

    columns = np.full((len(sentences), width), PAD)
    strictness = np.zeros(columns.shape, np.float32)
    calls = np.zeros(columns.shape, np.float32)
    translations = np.zeros((len(sentences), most_words, most_symbols), np.int64)
    shares = np.zeros(translations.shape, np.float32)
    certainties = np.zeros((len(sentences), most_words), np.float32)

    for row, (targets, symbols) in enumerate(zip(sentences, symbols_by_row, strict=True)):
        # The padding is on the left, so that the columns stay sorted.
        index_of = {}
        in_order = sorted(zip(columns_of(row, symbols), symbols, strict=True))
        for index, (column, symbol) in enumerate(in_order, start=width - len(symbols)):
            columns[row, index] = column
            index_of[symbol] = index

        # These lists have an entry for each symbol of each source word, word after word.
        indices: list[int] = []
        probabilities: list[float] = []
        strictnesses: list[float] = []
        is_entry = np.zeros((most_words, most_symbols), bool)
        for position, target in enumerate(targets):
            indices += map(index_of.__getitem__, target.symbols)
            probabilities += target.probabilities
            strictnesses += target.strictness
            is_entry[position, : len(target.symbols)] = True
            certainties[row, position] = target.certainty

        entries = np.array(indices, int)
        weights = np.array(probabilities, np.float32)
        totals = np.bincount(entries, weights, width)
        translations[row][is_entry] = entries
        shares[row][is_entry] = weights / (totals[entries] + WEIGHTS.probability_of_no_origin)
        strictness[row, entries] = strictnesses
        calls_of_entries = np.minimum(weights / WEIGHTS.probability_of_one_call, 1)
        calls[row] = np.bincount(entries, calls_of_entries, width)

    def on_device(table: Array) -> Tensor:
        return torch.from_numpy(table).to(device)[:, None]

    return _Tables(
        columns=on_device(columns),
        repeat_penalties=on_device(WEIGHTS.repeat_penalty * strictness),
        allowed_counts=on_device(calls.clip(min=1)),
        translations=on_device(translations),
        shares=on_device(shares),
        omission_penalties=on_device(WEIGHTS.omission_penalty * certainties),
    )


def _distinct_symbols(targets: Sequence[CoverageTarget]) -> list[str]:
    symbols: list[str] = []
    for target in targets:
        symbols += target.symbols
    return list(dict.fromkeys(symbols))
