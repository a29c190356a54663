"""A fairseq model under its own task, with no prepared folder, as an engine."""

from __future__ import annotations

import copy
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import regex
import torch
from fairseq import utils
from fairseq.data.data_utils import collate_tokens
from fairseq.data.encoders.moses_tokenizer import MosesTokenizer, MosesTokenizerConfig
from fairseq.data.encoders.sentencepiece_bpe import SentencepieceBPE
from fairseq.data.encoders.subword_nmt_bpe import SubwordNMTBPE

from .._engines.alphabet import Alphabet
from .._engines.families import EOS, Prompt
from .._engines.subword_engine import (
    LOGITS_AT_ONCE,
    SearchResult,
    SubwordEngine,
    SubwordTokenizer,
    distinct_sources,
)
from .._engines.subwords import BPE_MARK, Tokens, fit_to_vocabulary
from .._text.kinds import UNK
from .fastbpe import FastBPE
from .patches import beam_of, mend_repeat_blocker

_FILLER = regex.compile(r"madeupword\w+")
"""fairseq pads a dictionary to a round size with such tokens."""


@contextmanager
def _inference() -> Iterator[None]:
    with torch.no_grad(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Support for mismatched key_padding_mask")
        yield


@dataclass(frozen=True)
class _TargetFrame:
    """The ids that a task puts around a target's own."""

    start: int
    """This is the decoder's first input."""
    forced: list[int]
    """The output is forced to begin with these."""
    end: list[int]
    """The output ends with these, of which the first is `</s>`."""


class PublicEngine(SubwordEngine):
    shares_encoder = True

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
        """Take what `fairseq-interactive` builds, with the models ready and on their device.

        `task` must search as fairseq's own do: its `inference_step` is called. With no `tokenizer`
        and no `bpe`, text goes in and comes out as the model's tokens with spaces between them.
        `cap_by_source` lets the length cap grow with the source, in place of the generator's own.
        """
        self.fingerprint = fingerprint
        self._task = task
        self._models = list(models)
        self._device = next(models[0].parameters()).device
        self._cap_by_source = cap_by_source
        self._max_len_a = generator.max_len_a
        self._max_len_b = generator.max_len_b
        # The generator is copied because its length cap is set anew for each batch.
        self._generator = copy.copy(generator)
        mend_repeat_blocker(self._generator)

        self._frame = _target_frame(task, generator)
        self._control_tokens = {"<s>", EOS, "<pad>", "<mask>"}
        for code in getattr(task, "langs", ()):
            self._control_tokens.update([f"__{code}__", f"[{code}]"])
        prompt = Prompt()
        if tags := [*self._frame.forced, *self._frame.end[1:]]:
            prompt = Prompt(target_tag=task.target_dictionary[tags[0]])

        # The task adds its own tags to a source, so they are counted on an empty one.
        self._source_tags = self._collate([[EOS]])["net_input"]["src_tokens"].size(1) - 1
        limits = utils.resolve_max_positions(
            task.max_positions(), *(model.max_positions() for model in models)
        )
        self._coder = _TaskTokenizer(task, tokenizer, bpe)
        super().__init__(self._coder, prompt, generator.beam_size, min(limits) - self._source_tags)
        if not isinstance(bpe, SentencepieceBPE):
            # A dictionary of words, or of BPE tokens, lacks many letters as tokens of their own.
            source_letters = _letters(task.source_dictionary)
            target_letters = _letters(task.target_dictionary)
            self._source_alphabet = Alphabet(self._coder.encode_source, source_letters)
            self._target_alphabet = Alphabet(self._coder.encode_target, target_letters)

    def scored_tokens(self, source: str, target: str) -> tuple[Tokens, list[float]]:
        """Return the tokens that spell `target`, known or not, and their log probabilities.

        That of `</s>` comes last. Tokens past the model's limit get 0.
        """
        tokens = self._coder.spell_target(target)
        kept = tokens[: self.limit - 2]
        (scores,) = self._token_scores([self._truncate(self._encode(source))], [kept])
        past_limit = [0.0] * (len(tokens) - len(kept))
        return tokens, [*scores[: len(kept)], *past_limit, scores[len(kept)]]

    def _cap(self, source_length: int) -> int:
        if self._cap_by_source:
            return super()._cap(source_length)
        tokens = int(self._max_len_a * (source_length + self._source_tags) + self._max_len_b)
        # fairseq's cap does not count </s>.
        return int(min(tokens + 1, self._generator.max_len))

    def _is_control(self, token: str) -> bool:
        return token in self._control_tokens or _FILLER.fullmatch(token) is not None

    @_inference()
    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        sample = self._collate(sources)
        self._generator.max_len_a = 0
        self._generator.max_len_b = max_length - 1
        with beam_of(self._generator, beam):
            sorted_beams = self._task.inference_step(self._generator, self._models, sample)
        beams: list[list[SearchResult]] = [[] for _ in sources]
        for row, hypotheses in zip(sample["id"].tolist(), sorted_beams, strict=True):
            beams[row] = [self._search_result(hypothesis) for hypothesis in hypotheses]
        return beams

    def _search_result(self, hypothesis: dict[str, Any]) -> SearchResult:
        tokens = [self._task.target_dictionary[index] for index in hypothesis["tokens"].tolist()]
        total = hypothesis["positional_scores"][len(self._frame.forced) :].sum()
        return SearchResult(tokens, float(total), len(tokens))

    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        return [sum(scores) for scores in self._token_scores(sources, targets)]

    @_inference()
    def _token_scores(self, sources: list[Tokens], targets: list[Tokens]) -> list[list[float]]:
        """Return the log probability of each token of each target. A row is padded with 0."""
        distinct, source_rows = distinct_sources(sources)
        sample = self._collate(distinct)
        encoded = [model.encoder(**sample["net_input"]) for model in self._models]
        # The task has sorted the sources by length, and `id` says where each came from.
        places = sample["id"].argsort()[source_rows].to(self._device)

        dictionary = self._task.target_dictionary
        longest = max(map(len, targets)) + 2
        rows_at_once = max(1, LOGITS_AT_ONCE // (longest * len(dictionary)))
        scores: list[list[float]] = []
        for start in range(0, len(targets), rows_at_once):
            part = slice(start, start + rows_at_once)
            ids = self._target_batch(targets[part])
            by_model = []
            for model, states in zip(self._models, encoded, strict=True):
                # Some encoders, such as fconv's, reorder what they are given in place.
                own_states = model.encoder.reorder_encoder_out(copy.copy(states), places[part])
                by_model.append(_decoder_scores(model, own_states, ids))
            # An ensemble's search averages the probabilities.
            mean = torch.stack(by_model).logsumexp(0) - math.log(len(self._models))
            mean = mean.masked_fill(ids[:, 1:] == dictionary.pad(), 0)
            scores += mean[:, len(self._frame.forced) :].tolist()
        return scores

    def _target_batch(self, targets: list[Tokens]) -> torch.Tensor:
        """Return the ids of the targets within their frame, as (batch, length)."""
        dictionary = self._task.target_dictionary
        frame = self._frame
        rows = []
        for target in targets:
            ids = [dictionary.index(token) for token in target]
            rows.append(torch.tensor([frame.start, *frame.forced, *ids, *frame.end]))
        batch: torch.Tensor = collate_tokens(rows, dictionary.pad())
        return batch.to(self._device)

    def _collate(self, sources: list[Tokens]) -> dict[str, Any]:
        """Have the task add its tags. Its batch iterator, which can lose sentences, is not used."""
        rows = []
        for source in sources:
            rows.append(torch.tensor([self._task.source_dictionary.index(t) for t in source]))
        dataset = self._task.build_dataset_for_inference(rows, [len(row) for row in rows])
        batch = dataset.collater([dataset[number] for number in range(len(rows))])
        net_input = {
            "src_tokens": batch["net_input"]["src_tokens"].to(self._device),
            "src_lengths": batch["net_input"]["src_lengths"].to(self._device),
        }
        return {"id": batch["id"], "net_input": net_input}


class _TaskTokenizer(SubwordTokenizer):
    """fairseq's tokenizer and BPE, either of which may be None, and the task's dictionaries."""

    def __init__(self, task: Any, tokenizer: Any, bpe: Any) -> None:
        self._task = task
        self._bpe = bpe
        self._steps = [step for step in (tokenizer, bpe) if step is not None]

    def encode_source(self, text: str) -> Tokens:
        return self._fit(_spell(text, self._steps), self._task.source_dictionary)

    def encode_target(self, text: str) -> Tokens:
        return self._fit(self.spell_target(text), self._task.target_dictionary)

    def spell_target(self, text: str) -> Tokens:
        """Cut a target into tokens, whether or not the dictionary has them."""
        return _spell(text, self._target_steps)

    def decode(self, tokens: Tokens) -> str:
        text = " ".join(tokens)
        for step in reversed(self._steps):
            text = step.decode(text)
        return text

    def _fit(self, tokens: Tokens, dictionary: Any) -> Tokens:
        if isinstance(self._bpe, SentencepieceBPE):
            return fit_to_vocabulary(tokens, dictionary)
        if isinstance(self._bpe, FastBPE):
            return fit_to_vocabulary(tokens, dictionary, BPE_MARK)
        if isinstance(self._bpe, SubwordNMTBPE):
            return fit_to_vocabulary(tokens, dictionary, self._bpe.bpe.separator)
        # The tokens are whole words, which cannot be spelt in smaller ones.
        return [token if token in dictionary else UNK for token in tokens]

    @cached_property
    def _target_steps(self) -> list[Any]:
        """fairseq's Moses cuts by the rules of the source language, so a target gets its own."""
        steps = []
        for step in self._steps:
            if isinstance(step, MosesTokenizer):
                config = MosesTokenizerConfig(
                    source_lang=step.cfg.target_lang,
                    moses_no_dash_splits=step.cfg.moses_no_dash_splits,
                    moses_no_escape=step.cfg.moses_no_escape,
                )
                steps.append(MosesTokenizer(config))
            else:
                steps.append(step)
        return steps


def _spell(text: str, steps: list[Any]) -> Tokens:
    for step in steps:
        text = step.encode(text)
    return text.split()


def _decoder_scores(model: Any, encoder_out: Any, ids: torch.Tensor) -> torch.Tensor:
    """Return the log probability of each of `ids` after the first, as (batch, length - 1)."""
    output = model.decoder(ids[:, :-1].contiguous(), encoder_out=encoder_out)
    everything: torch.Tensor = model.get_normalized_probs(output, log_probs=True, sample=None)
    return everything.gather(2, ids[:, 1:, None])[..., 0]


def _target_frame(task: Any, generator: Any) -> _TargetFrame:
    eos = task.target_dictionary.eos()
    if generator.eos != eos:
        # mBART's tag starts the decoder and ends the output.
        return _TargetFrame(start=generator.eos, forced=[], end=[eos, generator.eos])
    if hasattr(task, "data_manager") and (tag_style := task.args.langtoks["main"][1]):
        tag = task.data_manager.get_decoder_langtok(task.args.target_lang, tag_style)
        if task.args.lang_tok_replacing_bos_eos:
            return _TargetFrame(start=tag, forced=[], end=[eos])
        return _TargetFrame(start=eos, forced=[tag], end=[eos])
    return _TargetFrame(start=eos, forced=[], end=[eos])


def _letters(dictionary: Any) -> set[str]:
    """Return every character that one of the dictionary's tokens holds."""
    letters: set[str] = set()
    for symbol in dictionary.symbols[dictionary.nspecial :]:
        if not _FILLER.fullmatch(symbol):
            letters.update(symbol.removesuffix(BPE_MARK))
    return letters
