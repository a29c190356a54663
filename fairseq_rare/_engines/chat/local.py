"""A Hugging Face chat model, run in our process by transformers. It decodes greedily."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from ..._errors import RareError
from ..model_files import first_line, reading
from ..transformers import SAFELY, load_network, quiet
from .model import ChatModel, Conversation, Reply

BATCH_SIZE = 8
_DEFAULT_POSITIONS = 4096
"""A model whose configuration names no limit is taken to have this one."""


class LocalChatModel(ChatModel):
    def __init__(self, name: str, folder: Path, cpu: bool) -> None:
        """`name` is what errors call the model, and `cpu` keeps it off a GPU."""
        super().__init__(BATCH_SIZE)
        self._name = name
        on_cpu = cpu or not torch.cuda.is_available()
        with quiet(), reading(name):
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **SAFELY)
            self._network = load_network(name, folder, on_cpu, transformers.AutoModelForCausalLM)
        config = self._network.config.get_text_config()
        self._positions = getattr(config, "max_position_embeddings", _DEFAULT_POSITIONS)

        named = self._network.generation_config.eos_token_id
        ends = named if isinstance(named, list) else [named]
        self._ends = [each for each in (*ends, self._tokenizer.eos_token_id) if each is not None]
        if not self._ends:
            raise RareError(f"{name}: names no token that ends a reply; download or copy it again")

    def replies(self, conversations: Sequence[Conversation]) -> Iterator[Reply]:
        for start in range(0, len(conversations), self.at_once):
            yield from self._reply_to_batch(conversations[start : start + self.at_once])

    def _reply_to_batch(self, conversations: Sequence[Conversation]) -> list[Reply]:
        replies = [Reply(is_cut=True)] * len(conversations)
        prompts, caps = {}, {}
        for index, conversation in enumerate(conversations):
            prompt = self._encode(conversation)
            if len(prompt) < self._positions:
                prompts[index] = prompt
                caps[index] = min(conversation.max_tokens, self._positions - len(prompt))
        if not prompts:
            return replies

        rows = self._generate(list(prompts.values()), list(caps.values()))
        for index, row in zip(prompts, rows, strict=True):
            written = self._before_end(row[: caps[index]])
            text = self._tokenizer.decode(written, skip_special_tokens=True)
            replies[index] = Reply(text, is_cut=len(written) == caps[index])
            self.usage.requests += 1
            self.usage.input_tokens += len(prompts[index])
            self.usage.output_tokens += len(written)
        return replies

    def _encode(self, conversation: Conversation) -> list[int]:
        try:
            with quiet():
                # A template that has no such setting as `enable_thinking` overlooks it.
                encoded = self._tokenizer.apply_chat_template(
                    conversation.messages,
                    add_generation_prompt=True,
                    return_dict=True,
                    enable_thinking=False,
                )
        except Exception as error:  # A template can raise anything.
            raise RareError(
                f"{self._name}: its chat template fails ({first_line(error)}); "
                "run the model in a server, and give --url"
            ) from error
        return list(encoded["input_ids"])

    @torch.inference_mode()
    def _generate(self, prompts: list[list[int]], caps: list[int]) -> list[list[int]]:
        """Return what the model writes after each prompt, padded to one length."""
        width = max(map(len, prompts))
        # Both are (batch, width). The padding is on the left, so that all replies start together.
        ids = torch.full((len(prompts), width), self._ends[0])
        mask = torch.zeros_like(ids)
        for row, prompt in enumerate(prompts):
            ids[row, -len(prompt) :] = torch.tensor(prompt)
            mask[row, -len(prompt) :] = 1
        device = self._network.device
        limits = _OwnLimits(width + torch.tensor(caps, device=device))
        try:
            with quiet():
                rows = self._network.generate(
                    input_ids=ids.to(device),
                    attention_mask=mask.to(device),
                    do_sample=False,
                    num_beams=1,
                    max_new_tokens=max(caps),
                    stopping_criteria=transformers.StoppingCriteriaList([limits]),
                    eos_token_id=self._ends,
                    pad_token_id=self._ends[0],
                    return_dict_in_generate=False,
                )
        except torch.OutOfMemoryError as error:
            raise RareError(
                f"{self._name}: the GPU has run out of memory; give --cpu, or a smaller model"
            ) from error
        return list(rows[:, width:].tolist())

    def _before_end(self, tokens: list[int]) -> list[int]:
        for index, token in enumerate(tokens):
            if token in self._ends:
                return tokens[:index]
        return tokens


class _OwnLimits(transformers.StoppingCriteria):
    """Stops each row at its own length, so that a short text's loop does not hold up its batch."""

    def __init__(self, lengths: torch.Tensor) -> None:
        self._lengths = lengths

    def __call__(self, input_ids: Any, scores: Any, **options: Any) -> Any:
        return self._lengths <= input_ids.size(1)
