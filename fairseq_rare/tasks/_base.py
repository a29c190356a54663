"""The hooks that carry real words through fairseq's commands, with or without a prepared folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import torch
from fairseq.tasks.translation import TranslationTask

from .._fairseq.dictionary import OpenDictionary
from .._fairseq.training.datasets import Batch, Layout, PairDataset
from .._fairseq.training.rows import given_sentences
from .._pipeline.result import Result
from ._config import RareTranslationConfig
from ._lines import WaitingLines, check_text
from ._reporting import Reporter, refusing
from ._tokenizer import PipelineTokenizer


class RealWordsTask(TranslationTask):
    """A task whose batches keep the words outside the vocabulary, which fairseq's turn to <unk>."""

    cfg: RareTranslationConfig
    src_dict: OpenDictionary
    tgt_dict: OpenDictionary

    def __init__(self, cfg: RareTranslationConfig, *dictionaries: OpenDictionary) -> None:
        super().__init__(cfg, *dictionaries)
        self.layout = Layout(
            cfg.left_pad_source, cfg.left_pad_target, cfg.required_seq_len_multiple
        )
        self.raw: PipelineTokenizer | None = None
        """This is set if the input is raw text."""
        self.bpe: Any = None
        self._lines = WaitingLines()

    @property
    def keeps_long_lines(self) -> bool:
        """Long lines need not be refused where they are translated in parts."""
        return True

    def check_input(self, sentences: Iterable[Sequence[str]]) -> None:
        """Look at tokenised input before it is translated."""

    def filter_indices_by_size(
        self,
        indices: Any,
        dataset: Any,
        max_positions: Any = None,
        ignore_invalid_inputs: bool = False,
    ) -> Any:
        if self.keeps_long_lines and not ignore_invalid_inputs:
            return indices
        return super().filter_indices_by_size(
            indices, dataset, max_positions, ignore_invalid_inputs
        )

    def can_reuse_epoch_itr(self, dataset: Any) -> bool:
        """Only a split is reused, or fairseq would keep the iterator of every line of input."""
        return dataset in self.datasets.values()

    @refusing
    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[list[int]], list[int]]:
        """Turn a buffer of input lines into ids, and keep the lines until they are translated."""
        # fairseq has printed all earlier lines by now, so their words can go.
        self.src_dict.forget()
        self.tgt_dict.forget()
        for number, line in enumerate(lines, self._lines.read):
            check_text(line, number)
        texts = [line.lstrip("\ufeff") for line in lines]
        if self.raw:
            sentences = [self._cut_into_subwords(self.raw.tokenize(text)) for text in texts]
        else:
            sentences = [encode_fn(text).split() for text in texts]
            self.check_input(sentences)
        self._lines.add(lines, sentences)
        ids = [self.src_dict.open_ids(tokens) for tokens in sentences]
        lengths = [len(tokens) + 1 for tokens in sentences]  # fairseq counts `</s>`.
        return ids, lengths

    def _cut_into_subwords(self, words: list[str]) -> list[str]:
        if not self.bpe:
            return words
        return str(self.bpe.encode(" ".join(words))).split()

    def build_dataset_for_inference(
        self, src_tokens: Sequence[Any], src_lengths: Any, constraints: torch.Tensor | None = None
    ) -> PairDataset:
        eos = self.src_dict.eos()
        sentences = []
        for ids in src_tokens:
            sentences.append([int(index) for index in ids if index != eos])
        return PairDataset(self.layout, given_sentences(sentences), constraints=constraints)

    def _read_batch(self, sample: Batch) -> tuple[list[list[str]], list[int], list[str] | None]:
        """Return the rows' tokens, their line numbers, and their lines if the input is raw text."""
        sources = [self.src_dict.tokens(ids) for ids in sample["net_input"]["src_tokens"]]
        if "id" in sample:
            return sources, sample["id"].tolist(), None
        numbers = []
        lines = []
        for tokens in sources:
            number, line = self._lines.take(tokens)
            numbers.append(number)
            lines.append(line)
        return sources, numbers, lines if self.raw else None

    def _report(self, numbers: list[int], results: list[list[Result]], raw: bool) -> None:
        """Record each line's best result, and keep the finished texts of raw lines for printing."""
        for number, ranked in zip(numbers, results, strict=True):
            if self.cfg.path or self.cfg.rare_records:  # The hub interface is no command.
                self._reporter.report(number, ranked[0])
            if raw and self.raw:
                self.raw.finish(number, [result.text for result in ranked])

    @cached_property
    def _reporter(self) -> Reporter:
        return Reporter(self.cfg.rare_records)
