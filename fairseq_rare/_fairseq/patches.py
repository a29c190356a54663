"""Every patch of fairseq: the steps around its faults, and the hooks that it does not offer."""

from __future__ import annotations

import argparse
import collections
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Protocol

import numpy as np
import torch
from fairseq.data import FairseqDataset
from fairseq.distributed import utils as distributed_utils
from fairseq.logging import meters
from fairseq.models.lstm import LSTMEncoder
from fairseq.models.transformer import TransformerDecoderBase
from fairseq.search import BeamSearch
from torch import Tensor

from .._errors import RareError
from .._rare.resources.corpus import Array


def allow_checkpoint_types() -> None:
    """All builds, on torch 2.6 and later: `weights_only` refuses what fairseq itself saves.

    Older checkpoints hold some of it under the names that it had in numpy 1 and fairseq 0.9.
    """
    if torch.__version__ < "2.6":  # torch compares it as a version
        return
    allowed: list[Any] = [argparse.Namespace, collections.defaultdict, dict, np.ndarray, np.dtype]
    for name in ("int64", "int32", "float64", "float32"):
        allowed.append(type(np.dtype(name)))
    for value in (np.zeros(0), np.int64(0)):
        rebuild: Any = value.__reduce__()[0]
        for package in ("core", "_core"):
            allowed.append((rebuild, f"numpy.{package}.multiarray.{rebuild.__name__}"))
    for meter in (meters.AverageMeter, meters.StopwatchMeter, meters.TimeMeter):
        allowed += [meter, (meter, f"fairseq.meters.{meter.__name__}")]
    torch.serialization.add_safe_globals(allowed)


def allow_torchrun_without_gpus() -> None:
    """Upstream main and fairseq-fixed divide the process's rank by the number of GPUs."""
    stock = distributed_utils._infer_torch_distributed_launch_init

    def read_environment(cfg: Any) -> None:
        if torch.cuda.device_count():
            stock(cfg)
            return
        cfg.distributed_init_method = "env://"
        cfg.distributed_world_size = int(os.environ["WORLD_SIZE"])
        cfg.distributed_rank = int(os.environ["RANK"])
        cfg.device_id = 0
        cfg.distributed_no_spawn = True

    distributed_utils._infer_torch_distributed_launch_init = read_environment


@contextmanager
def weights_only() -> Iterator[None]:
    """Make torch load weights only, whatever fairseq asks of it and whatever the shell has set."""
    force, forbid = "TORCH_FORCE_WEIGHTS_ONLY_LOAD", "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"
    before = {name: os.environ.pop(name) for name in (force, forbid) if name in os.environ}
    os.environ[force] = "1"
    try:
        yield
    finally:
        del os.environ[force]
        os.environ.update(before)


def mend_mbart_task(task: Any) -> None:
    """Some builds: the task reads `self.args`, which its base class no longer sets."""
    task.args = task.cfg


def after_parsing(parser: Any, check: Callable[[argparse.Namespace], None]) -> None:
    """A task is never shown the command's flags, and some fail before it is even set up."""
    if not isinstance(parser, argparse.ArgumentParser):  # fairseq lists the flags for its docs
        return
    plain = parser.parse_known_args

    def parse(*args: Any, **kwargs: Any) -> Any:
        found, unknown = plain(*args, **kwargs)
        check(found)
        return found, unknown

    parser.parse_known_args = parse  # type: ignore[method-assign]


def whole_config(section: Any) -> Any:
    """Return the whole configuration. A task or a tokenizer is given only its own section."""
    return section._get_root()


def read_input_as_it_is(args: argparse.Namespace) -> None:
    """All builds: `fairseq-interactive` crashes on bytes that are not UTF-8, and under --input it
    takes a lone CR for the end of a line. Now both reach the task, which can name the line."""
    if args.input != "-":
        try:
            sys.stdin = open(args.input, encoding="utf-8")  # noqa: SIM115
        except OSError as error:
            raise RareError(f"{args.input}: {error.strerror}; check --input") from None
        args.input = "-"
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")


def batch_everything(dataset: FairseqDataset, indices: Array, **limits: Any) -> list[Array]:
    """Upstream main and fairseq-fixed drop a last batch that is no multiple of a given size."""
    if not len(indices):
        return []
    batches = list(FairseqDataset.batch_by_size(dataset, indices, **limits))
    batched = sum(map(len, batches))
    if batched < len(indices):
        batches.append(indices[batched:])
    return batches


def mend_repeat_blocker(generator: Any) -> None:
    """fairseq-fixed, without its CUDA extension: --no-repeat-ngram-size blocks nothing.

    It takes the n-gram from the end of the search's buffer, where there is only padding. Its loop
    over the hypotheses is slow too, so it is replaced and not only given the right tokens.
    """
    blocker = generator.repeat_ngram_blocker
    if blocker is not None and not blocker.use_extension:
        blocker.forward = partial(_block_repeats, blocker.no_repeat_ngram_size)


def _block_repeats(
    size: int, tokens: torch.Tensor, lprobs: torch.Tensor, _sentences: int, _beam: int, step: int
) -> torch.Tensor:
    """Ban each word that would end an n-gram of this `size` for the second time."""
    if step < size:
        return lprobs
    written = tokens[:, 1 : step + 1]  # (hypotheses, step)
    ngrams = written.unfold(1, size, 1)  # (hypotheses, n-grams, size)
    latest = written[:, None, step + 1 - size :]  # (hypotheses, 1, size − 1)
    rows, starts = (ngrams[..., :-1] == latest).all(dim=2).nonzero(as_tuple=True)
    lprobs[rows, ngrams[rows, starts, -1]] = -torch.inf
    return lprobs


@contextmanager
def repeats_allowed(generator: Any, steps: int) -> Iterator[None]:
    """All builds: a prefix that repeats an n-gram is blocked, and the whole batch is lost."""
    blocker = generator.repeat_ngram_blocker
    plain = blocker.forward

    def forward(tokens: Tensor, lprobs: Tensor, sentences: int, beam: int, step: int) -> Any:
        if step < steps:
            return lprobs
        return plain(tokens, lprobs, sentences, beam, step)

    blocker.forward = forward
    try:
        yield
    finally:
        blocker.forward = plain


def without_inner_ends(ids: list[int], eos: int) -> tuple[list[int], slice | list[int]]:
    """All builds: a diverse search may go on after `</s>`, which fairseq leaves out in printing.

    Returns the ids that stay, and their places.
    """
    if eos not in ids[:-1]:
        return ids, slice(None)
    kept = [k for k, index in enumerate(ids) if index != eos or k == len(ids) - 1]
    return [ids[k] for k in kept], kept


@contextmanager
def attention_shown(models: Sequence[Any], layers: Sequence[int | None]) -> Iterator[None]:
    """Make stock models take a source that is padded on the right, and return their attention.

    `lstm`, `fconv` and `lightconv` return it only under --print-alignment, and `lstm` pads it on
    the right whatever the source. The generator has no way to ask a Transformer for a layer.
    """
    with ExitStack() as stack:

        def override(module: Any, name: str, value: Any) -> None:
            stack.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, value)

        for model, layer in zip(models, layers, strict=True):
            if isinstance(model.encoder, LSTMEncoder):
                override(model.encoder, "left_pad", False)
            if not isinstance(model.decoder, TransformerDecoderBase):
                for module in (model.decoder, *getattr(model.decoder, "layers", ())):
                    if hasattr(module, "need_attn"):
                        override(module, "need_attn", True)
            elif layer is not None:
                model.decoder.forward = partial(model.decoder.forward, alignment_layer=layer)
                stack.callback(delattr, model.decoder, "forward")
        yield


def attention_of(net_output: tuple[Any, ...]) -> torch.Tensor | None:
    """Return the attention, (batch, target, source). Each stock model hands it over its own way."""
    if len(net_output) < 2:
        return None
    attention = net_output[1]
    if isinstance(attention, dict):
        attention = attention.get("attn")
    if isinstance(attention, list):
        attention = attention[0]
    found: torch.Tensor | None = attention
    return found


class Adjustment(Protocol):
    """A change to the log probabilities, which is made at each step of the search."""

    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        """Change `lprobs`, (sentences, beam, vocabulary), in place.

        `tokens`, (sentences × beam, steps), is what each hypothesis has written. `rows` gives the
        place in the batch of each sentence that is still in the search.
        """


@contextmanager
def adjusted(search: Any, changes: Sequence[Adjustment]) -> Iterator[None]:
    """Make the search see the changed probabilities, whatever its strategy."""
    plain = search.step

    def step(number: int, lprobs: Tensor, scores: Tensor, tokens: Tensor, rows: Tensor) -> Any:
        for change in changes:
            change.adjust(lprobs, tokens, rows)
        return plain(number, lprobs, scores, tokens, rows)

    search.step = step
    try:
        yield
    finally:
        del search.step


@contextmanager
def narrowed(generator: Any, columns: int, common: int) -> Iterator[None]:
    """Make the generator count in a shortlist's `columns`, of which the first `common` are ids."""
    size, banned = generator.vocab_size, generator.token_indices_to_suppress
    generator.vocab_size = columns
    generator.token_indices_to_suppress = banned[banned < common]
    try:
        yield
    finally:
        generator.vocab_size = size
        generator.token_indices_to_suppress = banned


@contextmanager
def beam_of(generator: Any, size: int) -> Iterator[None]:
    """Change the beam of a plain search. That of a diverse one must fit its number of groups."""
    own = generator.beam_size
    if type(generator.search) is BeamSearch:
        generator.beam_size = size
    try:
        yield
    finally:
        generator.beam_size = own


def suppress(generator: Any, ids: Sequence[int]) -> None:
    """Ban these ids from the search. The task that builds the generator cannot pass them to it."""
    generator.token_indices_to_suppress = torch.tensor(ids)


def length_cap(generator: Any, source_width: int) -> int:
    """Return the length of a hypothesis that was ended by force, which fairseq does not mark."""
    if generator.match_source_len:
        return source_width + 1  # That length was asked for, so none counts as cut.
    wanted = int(generator.max_len_a * source_width + generator.max_len_b)
    return min(wanted, int(generator.max_len) - 1)


def replace_loss(criterion: Any, compute_loss: Callable[..., Any]) -> None:
    """A criterion has no hook for its loss alone, and its logging is to stay fairseq's own."""
    criterion.compute_loss = compute_loss
