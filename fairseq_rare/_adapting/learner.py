"""The transformers engine with what it takes to learn: a loss, and an optimiser's steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from .._engines.model_files import SharedWeights
from .._engines.transformers import TransformersEngine, quiet
from .._languages.pair import Languages
from .._text.kinds import UNK
from .examples import Example

MAX_EXAMPLE_TOKENS = 256
"""A longer sentence is left out. It would fill a batch alone, and is seldom one sentence."""
WARM_UP_SHARE = 0.15
"""The rate rises over this share of a round's updates, and falls to nothing over the rest."""
MIN_WEIGHT_SCALE = 0.01
"""Weights that are all near zero, as biases may be, are moved as if they had this size."""
NEW_ROW_SPEED = 3.0
"""A new character's embedding has everything to learn, so it moves this much faster."""
MAX_GRADIENT_NORM = 1.0
_IGNORED = -100
"""torch leaves a label with this value out of the loss."""


@dataclass(frozen=True)
class EncodedExample:
    """An example as the model's ids."""

    source: list[int]
    target: list[int]
    """It runs from the decoder's start and any language tag to `</s>`."""


Batch = Sequence[EncodedExample]


class Learner(TransformersEngine):
    """It frames its examples with the very prompt and tags with which the engine translates.

    The embeddings and the output layer stay as they are. That saves time and memory, and a word
    that the memory lacks keeps its place among the others.
    """

    def __init__(self, name: str, folder: Path, languages: Languages, cpu: bool) -> None:
        own_weights = SharedWeights()
        super().__init__(name, folder, languages.source, languages.target, 1, cpu, own_weights)
        self._model.float()
        self._new_ids: list[int] = []
        self._new_rows = torch.empty(0)
        self._freeze_embeddings()

    def make_room_for(self, characters: Sequence[str]) -> None:
        """Give embeddings to the characters that were added to the tokenizer.

        Each starts as that of `<unk>`, which is what the model has read and written in its place.
        """
        ids = self._library_tokenizer.target_ids
        self._new_ids = [ids[character] for character in characters]
        if max(self._new_ids) >= self._model.config.vocab_size:
            with quiet():
                self._model.resize_token_embeddings(max(self._new_ids) + 1, mean_resizing=False)
            self._freeze_embeddings()
        output_layer = self._model.get_output_embeddings()
        for layer in (self._model.get_input_embeddings(), output_layer):
            layer.weight[self._new_ids] = layer.weight[ids[UNK]].clone()
        self._new_rows = torch.nn.Parameter(output_layer.weight[self._new_ids].clone())

    def encode(self, example: Example) -> EncodedExample | None:
        """Return None for an example that is too long, or that the model cannot spell."""
        source = self._encode(example.source)
        target = self.tokenizer.encode_target(example.target)
        framed = [self._start, *self._forced]
        longest = max(len(source), len(framed) + len(target) + 1)
        if longest > min(MAX_EXAMPLE_TOKENS, self.limit) or UNK in target or not target:
            return None
        tokenizer = self._library_tokenizer
        framed += [tokenizer.target_ids[token] for token in target]
        return EncodedExample(
            [tokenizer.source_ids[token] for token in source], [*framed, self._eos]
        )

    @torch.no_grad()
    def loss(self, batches: Sequence[Batch]) -> float:
        """Return the cross-entropy for each target token, in nats."""
        total = 0.0
        tokens = 0
        for batch in batches:
            batch_total, batch_tokens = self._summed_loss(batch)
            total += float(batch_total)
            tokens += batch_tokens
        return total / tokens

    def train(
        self, batches: Sequence[Batch], rate: float, seed: int, on_update: Callable[[], object]
    ) -> None:
        """Make one update for each batch, with an optimiser that starts afresh.

        `rate` is relative to the size of each matrix's weights, as in Adafactor. T5's are many
        times as large as Marian's, so no absolute rate would suit both.
        """
        weights = list(self.weights().values())
        groups = []
        for weight in weights:
            scale = max(float(weight.detach().square().mean().sqrt()), MIN_WEIGHT_SCALE)
            if weight is self._new_rows:
                scale *= NEW_ROW_SPEED
            groups.append({"params": [weight], "lr": rate * scale})
        optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda update: _share_of_rate(update, len(batches))
        )
        torch.manual_seed(seed)
        with self._training():
            for batch in batches:
                total, tokens = self._summed_loss(batch)
                (total / tokens).backward()
                torch.nn.utils.clip_grad_norm_(weights, MAX_GRADIENT_NORM)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
                self._store_new_rows()
                on_update()

    def weights(self) -> dict[str, torch.Tensor]:
        """Return the weights that training changes, by their names."""
        weights = {}
        for name, weight in self._model.named_parameters():
            if weight.requires_grad:
                weights[name] = weight
        if self._new_ids:
            weights["new_characters"] = self._new_rows
        return weights

    @torch.no_grad()
    def set_weights(self, saved: Mapping[str, torch.Tensor]) -> None:
        for name, weight in self.weights().items():
            weight.copy_(saved[name])
        self._store_new_rows()

    def save(self, folder: Path) -> None:
        """Write the model's settings, and its weights as safetensors."""
        # The weights may be mapped from these very files, which must not change beneath them.
        for earlier in folder.glob("model*.safetensors*"):
            earlier.unlink()
        with quiet():
            self._model.save_pretrained(folder)

    def _freeze_embeddings(self) -> None:
        self._model.get_output_embeddings().requires_grad_(False)
        for module in self._model.modules():
            if isinstance(module, torch.nn.Embedding):
                module.requires_grad_(False)

    def _summed_loss(self, batch: Batch) -> tuple[torch.Tensor, int]:
        """Return the loss of a batch's target tokens, and their number. A forced tag has none."""
        sources, source_mask = self._padded([each.source for each in batch])
        targets, counted = self._padded([each.target for each in batch])
        counted[:, : 1 + len(self._forced)] = False
        labels = targets.masked_fill(~counted, _IGNORED)[:, 1:]
        device = self._model.device.type
        with torch.autocast(device, torch.bfloat16, enabled=_has_bfloat16(device)):
            # (batch, target length - 1, vocabulary)
            logits = self._model(
                input_ids=sources,
                attention_mask=source_mask,
                decoder_input_ids=targets[:, :-1].contiguous(),
                use_cache=False,
            ).logits
        total = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), ignore_index=_IGNORED, reduction="sum"
        )
        return total, int(counted.sum())

    @contextmanager
    def _training(self) -> Iterator[None]:
        hook = self._model.get_output_embeddings().register_forward_hook(self._with_new_logits)
        self._model.train()
        try:
            yield
        finally:
            self._model.eval()
            hook.remove()

    def _with_new_logits(self, layer: Any, inputs: Any, logits: torch.Tensor) -> torch.Tensor:
        """Let the gradient reach the new characters' rows, though their matrix is frozen."""
        if not self._new_ids:
            return logits
        own = torch.nn.functional.linear(inputs[0], self._new_rows)
        ids = torch.tensor(self._new_ids, device=logits.device)
        return logits.index_add(-1, ids, own - own.detach())

    @torch.no_grad()
    def _store_new_rows(self) -> None:
        if self._new_ids:
            self._model.get_output_embeddings().weight[self._new_ids] = self._new_rows


def _share_of_rate(update: int, updates: int) -> float:
    rising = (update + 1) / (WARM_UP_SHARE * updates + 1)
    falling = (updates - update) / ((1 - WARM_UP_SHARE) * updates)
    return min(rising, falling, 1.0)


def _has_bfloat16(device: str) -> bool:
    """Tell whether the hardware multiplies in bfloat16. Emulating it is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # torch has no public name for this test in the versions that we support.
    is_supported = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return bool(is_supported and is_supported())
