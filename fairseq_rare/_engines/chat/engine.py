"""A chat model as an engine. It has no scores, and gives one translation for each request."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..._languages.codes import script_of_language
from ..._languages.pair import Languages
from ..engine import Engine, Hypothesis, Request
from .model import REASONING_TOKENS, ChatModel, Conversation, Reply
from .prompt import PromptTemplate
from .replies import ReplyReader, has_reasoning

SPARE_TOKENS = 48
"""A reply may have this many tokens for a preamble, and more for each byte of its source."""
TOKENS_PER_BYTE_IN_LATIN = 1
TOKENS_PER_BYTE_IN_OTHER_SCRIPTS = 4
"""A tokenizer that knows little of a script spells each of its letters in up to three tokens."""
ROUNDS_IN_A_BATCH = 8
"""A batch keeps the model busy this many times over. Progress is saved after each batch."""
MAX_REPLIES_KEPT = 10_000


class ChatEngine(Engine):
    reads_context = True
    knows_alphabet = True
    """Its tokenizer can spell any character in bytes, so it lacks none."""

    def __init__(self, model: ChatModel, prompt: PromptTemplate, languages: Languages) -> None:
        self.model = model
        self.lines_at_once = ROUNDS_IN_A_BATCH * model.at_once
        self._prompt = prompt
        self._reader = ReplyReader(languages)
        self._tokens_per_byte = TOKENS_PER_BYTE_IN_OTHER_SCRIPTS
        if script_of_language(languages.target) == "Latn":
            self._tokens_per_byte = TOKENS_PER_BYTE_IN_LATIN
        self._model_reasons = False
        self._replies: dict[Conversation, Reply] = {}
        """Nothing is paid for twice, and a batch that fails does not lose what was answered."""

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        if len(self._replies) > MAX_REPLIES_KEPT:
            self._replies.clear()
        conversations = [self._conversation(request) for request in requests]
        self._ask(conversations)

        beams = []
        for request, conversation in zip(requests, conversations, strict=True):
            beams.append([self._reader.translation_in(self._replies[conversation], request.text)])
        return beams

    def _conversation(self, request: Request) -> Conversation:
        # The cap grows with each try, in case that it was the cause of the fault.
        allowance = self._tokens_per_byte * len(request.text.encode()) * (1 + len(request.rejected))
        return Conversation(self._prompt.turns(request), SPARE_TOKENS + allowance)

    def _ask(self, conversations: Sequence[Conversation]) -> None:
        """Get each reply that we lack. Only a reply can show that the model needs room to think."""
        missing = [each for each in dict.fromkeys(conversations) if each not in self._replies]
        had_room = self._model_reasons
        sent = missing
        if had_room:
            sent = [replace(each, max_tokens=each.max_tokens + REASONING_TOKENS) for each in sent]
        needs_room = False
        for conversation, reply in zip(missing, self.model.replies(sent), strict=True):
            self._model_reasons = self._model_reasons or has_reasoning(reply)
            if reply.is_cut and has_reasoning(reply) and not had_room:
                needs_room = True
            else:
                self._replies[conversation] = reply
        if needs_room:
            self._ask(missing)
