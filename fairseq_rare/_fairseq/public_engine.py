"""A fairseq model under its own task, with no prepared folder, as an engine."""

from __future__ import annotations

import copy
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import regex
import torch
from fairseq import utils
from fairseq.data.data_utils import collate_tokens
from fairseq.data.encoders.moses_tokenizer import MosesTokenizer, MosesTokenizerConfig
from fairseq.data.encoders.sentencepiece_bpe import SentencepieceBPE

from .._engines.alphabet import UNK, Alphabet
from .._engines.families import EOS, Prompt
from .._engines.subword_engine import SearchResult, SubwordEngine, SubwordTokenizer, Tokens
from .patches import beam_of, mend_repeat_blocker

_FILLER = regex.compile(r"madeupword\w+")
_LOGITS_AT_ONCE = 2**26


@contextmanager
def _inference() -> Iterator[None]:
    with torch.no_grad(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Support for mismatched key_padding_mask")
        yield


class PublicEngine(SubwordEngine):
    def __init__(
        self,
        task: Any,
        models: Sequence[Any],
        generator: Any,
        tokenizer: Any = None,
        bpe: Any = None,
        *,
        fingerprint: str = "",
        cap_by_source: bool = False,
    ) -> None:
        """From what `fairseq-interactive` builds, with the models ready and on their device.

        `task` must search as fairseq's own do: its `inference_step` is called. With no `tokenizer`
        and no `bpe`, text goes in and comes out as the model's tokens with spaces between them.
        `cap_by_source` lets the length cap grow with the source, in place of the generator's own.
        """
        self._task, self._models = task, list(models)
        self._generator = copy.copy(generator)  # its length cap is set anew for each batch
        mend_repeat_blocker(self._generator)
        self._max_len = None if cap_by_source else (generator.max_len_a, generator.max_len_b)
        self._device = next(models[0].parameters()).device
        self.fingerprint = fingerprint

        target = task.target_dictionary
        self._start, self._forced, self._end = _target_frame(task, generator)
        tags = [
            form for code in getattr(task, "langs", ()) for form in (f"__{code}__", f"[{code}]")
        ]
        self._control_tokens = {"<s>", EOS, "<pad>", "<mask>", *tags}
        self._source_tags = self._collate([[EOS]])["net_input"]["src_tokens"].size(1) - 1
        extra = [*self._forced, *self._end[1:]]
        limits = utils.resolve_max_positions(
            task.max_positions(), *(model.max_positions() for model in models)
        )
        coder = self._coder = _Coder(task, tokenizer, bpe)
        super().__init__(
            coder,
            Prompt(target_tag=target[extra[0]] if extra else None),
            generator.beam_size,
            min(limits) - self._source_tags,
        )
        if not isinstance(bpe, SentencepieceBPE):
            # A dictionary of words, or of BPE tokens, lacks many letters as tokens of their own.
            self._source_alphabet = Alphabet(coder.encode_source, _letters(task.source_dictionary))
            self._target_alphabet = Alphabet(coder.encode_target, _letters(target))

    def _cap(self, source_length: int) -> int:
        if self._max_len is None:
            return super()._cap(source_length)
        a, b = self._max_len
        # fairseq's cap does not count </s>.
        return min(int(a * (source_length + self._source_tags) + b) + 1, self._generator.max_len)

    def _is_control(self, token: str) -> bool:
        return token in self._control_tokens or _FILLER.fullmatch(token) is not None

    @_inference()
    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        sample = self._collate(sources)
        self._generator.max_len_a, self._generator.max_len_b = 0, max_length - 1
        with beam_of(self._generator, beam):
            beams = self._task.inference_step(self._generator, self._models, sample)
        by_row = dict(zip(sample["id"].tolist(), beams, strict=True))
        return [[self._result(each) for each in by_row[row]] for row in range(len(sources))]

    def _result(self, hypothesis: dict[str, Any]) -> SearchResult:
        tokens = [self._task.target_dictionary[index] for index in hypothesis["tokens"].tolist()]
        total = hypothesis["positional_scores"][len(self._forced) :].sum()
        return SearchResult(tokens, float(total), len(tokens))

    def scored_tokens(self, source: str, target: str) -> tuple[Tokens, list[float]]:
        """The tokens that spell `target`, known or not, and their log probabilities with that of
        `</s>`. Tokens past the model's limit get 0."""
        tokens = self._coder.spell_target(target)
        kept = tokens[: self.limit - 2]
        (scores,) = self._token_scores([self._truncate(self._encode(source))], [kept])
        return tokens, [*scores[: len(kept)], *[0.0] * (len(tokens) - len(kept)), scores[len(kept)]]

    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        return list(map(sum, self._token_scores(sources, targets)))

    @_inference()
    def _token_scores(self, sources: list[Tokens], targets: list[Tokens]) -> list[list[float]]:
        """Each row is padded with 0."""
        dictionary = self._task.target_dictionary
        step = max(1, _LOGITS_AT_ONCE // ((max(map(len, targets)) + 2) * len(dictionary)))
        scores: list[list[float]] = [[] for _ in sources]
        for start in range(0, len(sources), step):
            sample = self._collate(sources[start : start + step])
            rows = (start + sample["id"]).tolist()
            framed = [
                [self._start, *self._forced, *map(dictionary.index, targets[row]), *self._end]
                for row in rows
            ]
            ids = collate_tokens(list(map(torch.tensor, framed)), dictionary.pad()).to(self._device)
            chosen = torch.stack([self._chosen(model, sample, ids) for model in self._models])
            # An ensemble's search averages the probabilities.
            mean = chosen.logsumexp(0) - math.log(len(self._models))
            totals = mean.masked_fill(ids[:, 1:] == dictionary.pad(), 0)[:, len(self._forced) :]
            for row, own in zip(rows, totals.tolist(), strict=True):
                scores[row] = own
        return scores

    @staticmethod
    def _chosen(model: Any, sample: dict[str, Any], ids: torch.Tensor) -> torch.Tensor:
        """(batch, length - 1): the log probability of each of `ids` after the first."""
        output = model(**sample["net_input"], prev_output_tokens=ids[:, :-1].contiguous())
        everything: torch.Tensor = model.get_normalized_probs(output, log_probs=True, sample=None)
        return everything.gather(2, ids[:, 1:, None])[..., 0]

    def _collate(self, sources: list[Tokens]) -> dict[str, Any]:
        """The task adds its tags. Its batch iterator, which can lose sentences, is not used."""
        index = self._task.source_dictionary.index
        ids = [torch.tensor([index(token) for token in source]) for source in sources]
        dataset = self._task.build_dataset_for_inference(ids, [len(row) for row in ids])
        batch = dataset.collater([dataset[row] for row in range(len(ids))])
        names = ("src_tokens", "src_lengths")
        return {
            "id": batch["id"],
            "net_input": {name: batch["net_input"][name].to(self._device) for name in names},
        }


class _Coder(SubwordTokenizer):
    def __init__(self, task: Any, tokenizer: Any, bpe: Any) -> None:
        self._task = task
        self._steps = [step for step in (tokenizer, bpe) if step is not None]

    def encode_source(self, text: str) -> Tokens:
        return _known(_spelt(text, self._steps), self._task.source_dictionary)

    def encode_target(self, text: str) -> Tokens:
        return _known(self.spell_target(text), self._task.target_dictionary)

    def spell_target(self, text: str) -> Tokens:
        return _spelt(text, self._target_steps)

    def decode(self, tokens: Tokens) -> str:
        text = " ".join(tokens)
        for step in reversed(self._steps):
            text = step.decode(text)
        return text

    @cached_property
    def _target_steps(self) -> list[Any]:
        """fairseq's Moses cuts by the rules of the source language, which are not the target's."""
        return [
            MosesTokenizer(_turned_round(step.cfg)) if isinstance(step, MosesTokenizer) else step
            for step in self._steps
        ]


def _spelt(text: str, steps: list[Any]) -> Tokens:
    for step in steps:
        text = step.encode(text)
    return text.split()


def _known(tokens: Tokens, dictionary: Any) -> Tokens:
    return [token if token in dictionary else UNK for token in tokens]


def _turned_round(cfg: Any) -> MosesTokenizerConfig:
    return MosesTokenizerConfig(
        source_lang=cfg.target_lang,
        moses_no_dash_splits=cfg.moses_no_dash_splits,
        moses_no_escape=cfg.moses_no_escape,
    )


def _target_frame(task: Any, generator: Any) -> tuple[int, list[int], list[int]]:
    """The decoder's first input, the tokens that it is forced to begin with, and its last ones."""
    eos = task.target_dictionary.eos()
    if generator.eos != eos:  # mBART's tag starts the decoder and ends the output
        return generator.eos, [], [eos, generator.eos]
    if hasattr(task, "data_manager") and (spec := task.args.langtoks["main"][1]):
        tag = task.data_manager.get_decoder_langtok(task.args.target_lang, spec)
        return (tag, [], [eos]) if task.args.lang_tok_replacing_bos_eos else (eos, [tag], [eos])
    return eos, [], [eos]


def _letters(dictionary: Any) -> str:
    symbols = dictionary.symbols[dictionary.nspecial :]
    return "".join(s.removesuffix("@@") for s in symbols if not _FILLER.fullmatch(s))
