"""A chat model behind a server that speaks OpenAI's protocol for chat completions."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any

import regex

from ..._errors import RareError
from .connection import BROKEN, BUSY, Connection, PassingError, ServerResponse
from .model import ChatModel, Conversation, Reply, Turn
from .settings import ServerSettings

logger = logging.getLogger(__name__)

MAX_MODELS_NAMED = 8

_GREETING = Conversation((Turn("user", "Hello"),), max_tokens=16)
_TOO_LONG = regex.compile(r"(?i)context[ _](?:length|size|window)|too (?:long|large|many tokens)")
_FILTERED = regex.compile(r"(?i)content[ _](?:filter|(?:management )?policy)")


class ChatServer(ChatModel):
    def __init__(self, settings: ServerSettings) -> None:
        """Refuse a wrong URL, key or model before any of the user's text is sent."""
        super().__init__(settings.parallel)
        self._settings = settings
        self._connection = Connection(settings)
        self._lock = threading.Lock()
        self._failure: RareError | None = None
        self._name_of_cap = "max_tokens"
        self._takes_temperature = True

        # A server need not list all that it serves, so only a request can rule a model out.
        self._listed = self._list_models()
        if not {settings.model, f"{settings.model}:latest"}.intersection(self._listed):
            self._reply_to(_GREETING, threading.Event())
            if self._listed:
                logger.warning(
                    "warning: the server answers for %s, though it lists only %s",
                    settings.model,
                    self._listed_names(),
                )

    def replies(self, conversations: Sequence[Conversation]) -> Iterator[Reply]:
        if not conversations:
            return
        if self._failure and self._settings.gives_up:
            raise self._failure
        self._failure = None
        stop = threading.Event()
        # Unlike an executor's threads, this pool's do not keep an interrupted program alive.
        with ThreadPool(min(self.at_once, len(conversations))) as pool:
            try:
                yield from pool.imap(partial(self._reply_unless_stopped, stop), conversations)
            finally:
                stop.set()

    def _reply_unless_stopped(self, stop: threading.Event, conversation: Conversation) -> Reply:
        """Once a request has failed for good, no other is begun, and all give its error."""
        try:
            if stop.is_set():
                raise RareError("the job was stopped")
            return self._reply_to(conversation, stop)
        except RareError as error:
            with self._lock:
                if not stop.is_set():
                    self._failure = error
                    stop.set()
            raise self._failure or error from None

    def _reply_to(
        self, conversation: Conversation, stop: threading.Event, has_cap: bool = True
    ) -> Reply:
        body: dict[str, Any] = {"model": self._settings.model, "messages": conversation.messages}
        if has_cap:
            body[self._name_of_cap] = conversation.max_tokens
        if self._takes_temperature:
            body["temperature"] = self._settings.temperature
        response = self._connection.post("/chat/completions", body, stop)
        if response.status == 200:
            return self._read_completion(response.body, conversation)
        if response.status in (401, 403):
            raise self._connection.key_error(response)

        if response.status == 413 or _TOO_LONG.search(response.complaint):
            if has_cap:
                # Our cap may be all that is too large, and the server has a limit of its own.
                return self._reply_to(conversation, stop, has_cap=False)
            return Reply(is_cut=True)
        if _FILTERED.search(response.complaint):
            return Reply(is_refused=True)
        if self._adapts_to(response, body):
            return self._reply_to(conversation, stop, has_cap)
        raise self._request_error(response)

    def _adapts_to(self, response: ServerResponse, body: dict[str, Any]) -> bool:
        """OpenAI's reasoning models have another name for the cap, and take no temperature."""
        if "max_tokens" in body and "max_completion_tokens" in response.complaint:
            self._name_of_cap = "max_completion_tokens"
            return True
        if "temperature" in body and "temperature" in response.complaint:
            with self._lock:
                if self._takes_temperature:
                    logger.warning("warning: the model refuses the temperature, and uses its own")
                self._takes_temperature = False
            return True
        return False

    def _request_error(self, response: ServerResponse) -> RareError:
        cause = f"the server refuses a request for {self._settings.model} ({response.complaint})"
        if self._listed and self._settings.model not in self._listed:
            remedy = f"give one of its models: {self._listed_names()}"
        elif not self._listed and response.status in (404, 405, 501):
            remedy = "check the model's name and the URL, which mostly ends in /v1"
        else:
            remedy = "check the model's name, and that it is a chat model"
        return self._connection.error(f"{cause}; {remedy}")

    def _read_completion(self, body: Any, conversation: Conversation) -> Reply:
        try:
            choice = body["choices"][0]
            message = choice["message"]
            text = _text_of(message.get("content"))
            usage = body.get("usage") or {}
            input_tokens = int(usage.get("prompt_tokens") or 0)
            output_tokens = int(usage.get("completion_tokens") or 0)
            details = usage.get("completion_tokens_details") or {}
            reasoning = message.get("reasoning") or message.get("reasoning_content")
            shows_reasoning = bool(reasoning or details.get("reasoning_tokens"))
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise self._connection.error(
                "the answer is no chat completion; give the URL of an OpenAI-compatible server, "
                "which mostly ends in /v1"
            ) from None
        with self._lock:
            self.usage.requests += 1
            self.usage.input_tokens += input_tokens
            self.usage.output_tokens += output_tokens

        if not self._connection.key_may_be_a_word:
            text = self._connection.without_key(text)
        reason = choice.get("finish_reason")
        # Ollama may give no reason, and then only the count shows that the cap was reached.
        is_cut = reason == "length" or (not reason and output_tokens >= conversation.max_tokens)
        is_refused = reason == "content_filter" or bool(message.get("refusal"))
        # A server that thinks in secret shows it only by tokens that have left no text.
        is_spent_unseen = is_cut and not text.strip()
        return Reply(text, is_cut, is_refused, shows_reasoning or is_spent_unseen)

    def _list_models(self) -> list[str]:
        """Return the names of the server's models, or none if it does not tell them."""
        try:
            body = self._connection.send("GET", "/models").body
        except PassingError as failure:
            if failure.setback is BUSY:
                return []
            raise self._connection.error(f"{failure}; {BROKEN.remedy}") from None
        try:
            return [str(model["id"]) for model in body["data"]]
        except (LookupError, TypeError):
            return []

    def _listed_names(self) -> str:
        names = ", ".join(self._listed[:MAX_MODELS_NAMED])
        if len(self._listed) > MAX_MODELS_NAMED:
            names += ", …"
        return self._connection.quoted(names)


def _text_of(content: Any) -> str:
    """Return a message's text. Some servers send a list of parts, and reasoning among them."""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    # JSON can hold half a character, which could not be written to a file.
    return (content or "").encode(errors="ignore").decode()
