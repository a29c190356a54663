"""Every patch of fairseq: the steps around its faults, and the hooks that it does not offer."""

from __future__ import annotations

import argparse
import collections
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from fairseq.data import FairseqDataset
from fairseq.models.lstm import LSTMEncoder
from fairseq.models.transformer import TransformerDecoderBase
from torch import Tensor

from ..._errors import error_at
from ..._formats.lines import read_lines
from ..._resources.corpus import Array


def allow_checkpoint_types() -> None:
    """All builds, on torch 2.6 and later: `weights_only` refuses what fairseq itself saves."""
    if not hasattr(torch.serialization, "add_safe_globals"):
        return
    array_parts: list[Any] = [
        np.ndarray,
        np.dtype,
        np.zeros(0).__reduce__()[0],
        np.int64(0).__reduce__()[0],
    ]
    dtypes = [type(np.dtype(name)) for name in ("int64", "int32", "float64", "float32")]
    torch.serialization.add_safe_globals(
        [argparse.Namespace, collections.defaultdict, dict, *array_parts, *dtypes]
    )


def batch_everything(dataset: FairseqDataset, indices: Array, **limits: Any) -> list[Array]:
    """Upstream main and fairseq-fixed drop a last batch that is no multiple of a given size."""
    if not len(indices):
        return []
    batches = list(FairseqDataset.batch_by_size(dataset, indices, **limits))
    batched = sum(map(len, batches))
    return batches + [indices[batched:]] if batched < len(indices) else batches


def generation_shard(given: dict[str, Any], num_shards: int, shard_id: int) -> dict[str, Any]:
    """All builds: `fairseq-generate` parses --num-shards and --shard-id, then ignores them."""
    if num_shards > 1 and given.get("num_shards", 1) == 1:
        return {**given, "num_shards": num_shards, "shard_id": shard_id}
    return given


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
    if step >= size:
        written = tokens[:, 1 : step + 1]
        ngrams, latest = written.unfold(1, size, 1), written[:, None, step + 1 - size :]
        rows, starts = (ngrams[..., :-1] == latest).all(dim=2).nonzero(as_tuple=True)
        lprobs[rows, ngrams[rows, starts, -1]] = -torch.inf
    return lprobs


def check_line_ends(path: Path) -> None:
    """All builds: `fairseq-interactive --input` takes a lone CR for the end of a line."""
    if path.exists() and not path.is_file():  # a pipe can be read only once
        return
    for number, line in enumerate(read_lines(path), 1):
        if "\r" in line:
            raise error_at(
                path, number, "holds a CR; remove it, or give the file as standard input"
            )


@contextmanager
def attention_shown(models: Sequence[Any], layers: Sequence[int | None]) -> Iterator[None]:
    """Make stock models take a source that is padded on the right, and return their attention.

    `lstm` and `fconv` return it only under --print-alignment, and `lstm` pads it on the right
    whatever the source. The generator has no way to ask a Transformer for a layer.
    """
    with ExitStack() as stack:

        def override(module: Any, name: str, value: Any) -> None:
            stack.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, value)

        for model, layer in zip(models, layers, strict=True):
            if isinstance(model.encoder, LSTMEncoder):
                override(model.encoder, "left_pad", False)
            if hasattr(model.decoder, "need_attn"):
                override(model.decoder, "need_attn", True)
            if layer is not None and isinstance(model.decoder, TransformerDecoderBase):
                model.decoder.forward = partial(model.decoder.forward, alignment_layer=layer)
                stack.callback(delattr, model.decoder, "forward")
        yield


def attention_of(net_output: tuple[Any, ...]) -> torch.Tensor | None:
    """(batch, target, source). Each stock model hands it over in its own way."""
    extra = net_output[1] if len(net_output) > 1 else None
    attention = extra.get("attn") if isinstance(extra, dict) else extra
    found: torch.Tensor | None = attention[0] if isinstance(attention, list) else attention
    return found


class Adjustment(Protocol):
    def adjust(self, lprobs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        """Change `lprobs`, (sentences, beam, vocabulary). `rows` numbers those sentences."""


@contextmanager
def adjusted(search: Any, changes: Sequence[Adjustment]) -> Iterator[None]:
    """Whatever the search strategy, it sees the changed probabilities."""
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
    generator.vocab_size, generator.token_indices_to_suppress = columns, banned[banned < common]
    try:
        yield
    finally:
        generator.vocab_size, generator.token_indices_to_suppress = size, banned


def suppress(generator: Any, ids: Sequence[int]) -> None:
    """The task builds the generator, and has no way to pass it these."""
    generator.token_indices_to_suppress = torch.tensor(ids)


def length_cap(generator: Any, source_width: int) -> int:
    """The generator does not say which hypotheses it ended by force. They have this many tokens."""
    if generator.match_source_len:
        return source_width + 1  # that length was asked for
    wanted = int(generator.max_len_a * source_width + generator.max_len_b)
    return min(wanted, int(generator.max_len) - 1)


def replace_loss(criterion: Any, compute_loss: Callable[..., Any]) -> None:
    """A criterion has no hook for its loss alone, and its logging is to stay fairseq's own."""
    criterion.compute_loss = compute_loss
