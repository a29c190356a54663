"""What the chat engine asks of a model, wherever it runs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

REASONING_TOKENS = 4096
"""A model that reasons before it answers may write this many tokens more."""


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Conversation:
    """It has no system message, since some translation models take none."""

    turns: tuple[Turn, ...]
    max_tokens: int
    """The answer is cut off after this many tokens, so that a model which loops comes to an end."""

    @property
    def messages(self) -> list[dict[str, str]]:
        """Return the turns in the form that servers and chat templates read."""
        return [{"role": turn.role, "content": turn.content} for turn in self.turns]


@dataclass(frozen=True)
class Reply:
    text: str = ""
    is_cut: bool = False
    """Whether it ran out of tokens. It is empty too if the conversation itself did not fit."""
    is_refused: bool = False
    """Whether the server said that the model or its filter would not answer."""
    shows_reasoning: bool = False
    """Whether the server said that the model had reasoned, apart from the text."""


@dataclass
class Usage:
    """What a chat model has been asked so far. Tokens are counted as its server reports them."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __str__(self) -> str:
        requests = "1 request" if self.requests == 1 else f"{self.requests:,} requests"
        if self.requests and not (self.input_tokens or self.output_tokens):
            return f"{requests} to the model; its server does not count tokens"
        tokens = f"{self.input_tokens:,} tokens in and {self.output_tokens:,} out"
        return f"{requests} to the model, with {tokens}"


class ChatModel(ABC):
    """It knows nothing of languages, so the engines for several can share one."""

    def __init__(self, at_once: int) -> None:
        """It works on `at_once` conversations side by side."""
        self.at_once = at_once
        self.usage = Usage()

    @abstractmethod
    def replies(self, conversations: Sequence[Conversation]) -> Iterator[Reply]:
        """Yield the reply to each conversation, in their order, and add it to `usage`."""
