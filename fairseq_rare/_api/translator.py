"""`from_pretrained`, `from_function`, and the translator that they make."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from .._engines.chat.model import Usage
from .._engines.function import FunctionEngine
from .._errors import UsageError
from .._languages.pair import Languages
from .._pipeline.translation import Input, Translation
from .arguments import (
    GlossaryArgument,
    GlossaryLike,
    MemoryArgument,
    MemoryLike,
    placeholders_of,
    valid_sentences,
)
from .models import LoadedModel, load_model, wrap_engine


def from_pretrained(
    model_name_or_path: str | os.PathLike[str],
    checkpoint_file: str | None = None,
    data_name_or_path: str | os.PathLike[str] = ".",
    **options: Any,
) -> Translator:
    """Load a model.

    Args:
        model_name_or_path: A Hugging Face name or folder, a CTranslate2 folder, or a fairseq
            checkpoint or its folder. With `url`, it is the name that the server knows.
        checkpoint_file: The fairseq checkpoint in that folder, if not `checkpoint_best.pt`.
            Several with colons between them are an ensemble.
        data_name_or_path: A prepared folder, or the folder with a checkpoint's dictionaries.
            "." means the model's own.
        **options: `source_lang` and `target_lang`, unless a prepared folder tells them; `beam`;
            `restore_rare=False` for the model's own output. A fairseq checkpoint also takes the
            flags of `fairseq-interactive`, such as `bpe="sentencepiece"`. A chat model takes
            `style` and `prompt`. `url` names an OpenAI-compatible server, which also takes
            `temperature`, `parallel` and `timeout`; its key is read from FAIRSEQ_RARE_API_KEY.
    """
    model = os.fspath(model_name_or_path)
    if checkpoint_file:
        files = os.fspath(checkpoint_file).split(os.pathsep)
        model = os.pathsep.join(str(Path(model, name)) for name in files)
    data = None if os.fspath(data_name_or_path) == "." else Path(data_name_or_path)
    return Translator(load_model(model, data, options))


def from_function(
    function: Callable[[list[str]], Iterable[str]],
    source_lang: str,
    target_lang: str,
    *,
    restore_rare: bool = True,
) -> Translator:
    """Wrap any translator.

    Args:
        function: Takes a list of sentences, and returns one translation for each. It is called
            again with substitutes in the sentences that came out damaged.
        source_lang: The code of the language that it reads, such as "en".
        target_lang: The code of the language that it writes.
        restore_rare: False gives the function's own output, for comparison.
    """
    if not callable(function):
        raise UsageError(f"from_function needs a function, not {type(function).__name__}")
    return Translator(wrap_engine(FunctionEngine(function), source_lang, target_lang, restore_rare))


class Translator:
    """Made by `from_pretrained` or `from_function`. One thread at a time may use it."""

    def __init__(self, model: LoadedModel) -> None:
        self._model = model
        self._glossary_argument = GlossaryArgument(model.read_glossary, model.source_lang)
        self._memory_argument = MemoryArgument(Languages(model.source_lang, model.target_lang))

    @property
    def usage(self) -> Usage | None:
        """Return a chat model's `requests`, `input_tokens` and `output_tokens` so far."""
        return self._model.usage and replace(self._model.usage)

    @overload
    def translate(  # type: ignore[overload-overlap]
        self,
        sentences: str,
        *,
        glossary: GlossaryLike = None,
        memory: MemoryLike = None,
        placeholders: Sequence[str] = (),
    ) -> str: ...

    @overload
    def translate(
        self,
        sentences: Iterable[str],
        *,
        glossary: GlossaryLike = None,
        memory: MemoryLike = None,
        placeholders: Sequence[str] = (),
    ) -> list[str]: ...

    def translate(
        self,
        sentences: str | Iterable[str],
        *,
        glossary: GlossaryLike = None,
        memory: MemoryLike = None,
        placeholders: Sequence[str] = (),
    ) -> str | list[str]:
        """Return a string for a string, and otherwise a list.

        Args:
            sentences: Raw text. Each may be a paragraph, and keeps its white space.
            glossary: A file or a list of files; or a mapping from each term to its translation, to
                a list of them, or to None if it is to be copied; or a list with one such mapping
                for each sentence.
            memory: Earlier translations: a file, a list of files, or a list of pairs, each of a
                source and its translation.
            placeholders: Regular expressions for placeholders of your own.
        """
        found = self.translate_with_records(
            sentences, glossary=glossary, memory=memory, placeholders=placeholders
        )
        texts = [translation.text for translation in found]
        return texts[0] if isinstance(sentences, str) else texts

    def translate_with_records(
        self,
        sentences: str | Iterable[str],
        *,
        glossary: GlossaryLike = None,
        memory: MemoryLike = None,
        placeholders: Sequence[str] = (),
    ) -> list[Translation]:
        """Do as `translate` does, but always return a list, and each text with its record."""
        model = self._model
        texts = valid_sentences(sentences)
        if not model.restores and (glossary is not None or memory is not None or placeholders):
            raise UsageError(
                "a glossary, a memory or placeholders cannot go with restore_rare=False"
            )
        own_placeholders = placeholders_of(placeholders)
        known = self._memory_argument.resolve(memory)
        inputs = []
        for text, terms in zip(
            texts, self._glossary_argument.resolve(glossary, len(texts)), strict=True
        ):
            inputs.append(
                Input(text, model.glossary if terms is None else terms, own_placeholders, known)
            )

        translations: list[Translation] = []
        for start in range(0, len(inputs), model.lines_at_once):
            for result in model.translate(inputs[start : start + model.lines_at_once]):
                translations.append(Translation(result.text, result.record(len(translations))))
        return translations
