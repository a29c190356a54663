"""From the options that a user gives to the engine of a chat model."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._engines.chat.settings import ServerSettings
from .._engines.model_files import SharedWeights
from .._errors import UsageError
from .._extras import needs
from .._languages.pair import Languages

if TYPE_CHECKING:  # These import jinja2, which no other kind of model needs.
    from .._engines.chat.engine import ChatEngine
    from .._engines.chat.prompt import PromptTemplate

PROMPT_OPTIONS = ("style", "prompt")
"""Every chat model takes these options."""
SERVER_OPTIONS = ("url", "temperature", "parallel", "timeout", "gives_up")
"""These are the fields of `ServerSettings`."""


def connect_to_server(
    model: str, languages: Languages, options: Mapping[str, Any], weights: SharedWeights
) -> ChatEngine:
    """Return the engine for a model that the server at the option `url` knows by this name."""
    from .._engines.chat.engine import ChatEngine

    for name in options:
        if name not in (*PROMPT_OPTIONS, *SERVER_OPTIONS):
            raise UsageError(f"the option {name} cannot reach a server; leave it out")
    prompt = read_prompt(languages, options)
    given = {name: options[name] for name in SERVER_OPTIONS if name in options}
    settings = ServerSettings(model=model, **given)
    with needs("chat"):
        from .._engines.chat.server import ChatServer
    server = weights.network_of(settings.url, lambda: ChatServer(settings))
    return ChatEngine(server, prompt, languages)


def load_local_model(
    name: str,
    folder: Path,
    languages: Languages,
    options: Mapping[str, Any],
    weights: SharedWeights,
) -> ChatEngine:
    """Return the engine for the Hugging Face chat model in a folder."""
    from .._engines.chat.engine import ChatEngine

    prompt = read_prompt(languages, options)
    with needs("transformers"):
        from .._engines.chat.local import LocalChatModel
    cpu = bool(options.get("cpu"))
    model = weights.network_of(folder, lambda: LocalChatModel(name, folder, cpu))
    return ChatEngine(model, prompt, languages)


def read_prompt(languages: Languages, options: Mapping[str, Any]) -> PromptTemplate:
    from .._engines.chat.prompt import PromptTemplate

    languages.check_codes()
    style, path = options.get("style", ""), options.get("prompt")
    if not isinstance(style, str):
        raise UsageError(f"the style must be a string, not {type(style).__name__}")
    if path is None:
        return PromptTemplate(None, languages, style)
    if not isinstance(path, str | os.PathLike) or "{{" in str(path):
        raise UsageError("the prompt must name a file; write the template into one")
    return PromptTemplate(Path(path), languages, style)
