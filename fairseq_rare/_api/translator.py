"""`from_pretrained`, `from_function`, and the translator that they make."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, overload

from .._engines.function import FunctionEngine
from .._errors import RareError, UsageError
from .._files.lines import MAX_LINE_BYTES
from .._pipeline.translation import Input, Translation
from .._terms.glossary import Entry, Glossary
from .models import LoadedModel, load_model, wrap_engine

Terms = Mapping[str, str | Sequence[str] | None]
GlossaryLike = str | os.PathLike[str] | Terms | Sequence[Terms | None] | None


def from_pretrained(
    model_name_or_path: str | os.PathLike[str],
    checkpoint_file: str | None = None,
    data_name_or_path: str | os.PathLike[str] = ".",
    **options: Any,
) -> Translator:
    """Load a model.

    Args:
        model_name_or_path: A Hugging Face name or folder, a CTranslate2 folder, or a fairseq
            checkpoint or its folder.
        checkpoint_file: The fairseq checkpoint in that folder, if not `checkpoint_best.pt`.
            Several with colons between them are an ensemble.
        data_name_or_path: A prepared folder, or the folder with a checkpoint's dictionaries.
            "." means the model's own.
        **options: `source_lang` and `target_lang`, unless a prepared folder tells them; `beam`;
            `restore_rare=False` for the model's own output. A fairseq checkpoint also takes the
            flags of `fairseq-interactive`, such as `bpe="sentencepiece"`.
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
            again with other wordings of the sentences that came out damaged.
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
        self._last_file: tuple[object, Glossary] | None = None

    @overload
    def translate(self, sentences: str, *, glossary: GlossaryLike = None) -> str: ...  # type: ignore[overload-overlap]

    @overload
    def translate(
        self, sentences: Iterable[str], *, glossary: GlossaryLike = None
    ) -> list[str]: ...

    def translate(
        self, sentences: str | Iterable[str], *, glossary: GlossaryLike = None
    ) -> str | list[str]:
        """A string for a string, or else a list.

        Args:
            sentences: Raw text. Each may be a paragraph, and keeps its white space.
            glossary: A file; or a mapping from each term to its translation, to a list of them, or
                to None if it is to be copied; or a list with one such mapping for each sentence.
        """
        texts = [t.text for t in self.translate_with_records(sentences, glossary=glossary)]
        return texts[0] if isinstance(sentences, str) else texts

    def translate_with_records(
        self, sentences: str | Iterable[str], *, glossary: GlossaryLike = None
    ) -> list[Translation]:
        """As `translate`, but always a list, and each text comes with its record."""
        texts, size = _checked(sentences), self._model.lines_at_once
        glossaries = self._glossaries(glossary, len(texts))
        inputs = list(map(Input, texts, glossaries))
        translations = []
        for start in range(0, len(texts), size):
            results = self._model.translate(inputs[start : start + size])
            translations += [Translation(r.text, r.record(n)) for n, r in enumerate(results, start)]
        return translations

    def _glossaries(self, given: GlossaryLike, count: int) -> list[Glossary | None]:
        if given is None:
            return [self._model.glossary] * count
        if not self._model.restores:
            raise UsageError("a glossary cannot go with restore_rare=False")
        if isinstance(given, str | os.PathLike):
            return [self._read(Path(given))] * count
        if isinstance(given, bytes) or not isinstance(given, Sequence):
            return [self._of_terms(given, "the glossary")] * count
        if len(given) != count:
            raise RareError(
                f"there are {count:,} sentences but {len(given):,} glossaries; give one each"
            )
        return [self._of_terms(terms or {}, f"glossary {n}") for n, terms in enumerate(given, 1)]

    def _of_terms(self, terms: Any, name: str) -> Glossary:
        if not isinstance(terms, Mapping):
            raise RareError(f"{name} is a {type(terms).__name__}; give a file or a mapping")
        entries = []
        for number, (term, given) in enumerate(terms.items(), 1):
            targets = given if isinstance(given, list | tuple) else [] if given is None else [given]
            if not all(isinstance(text, str) for text in (term, *targets)):
                raise RareError(f"{name}, entry {term!r}: terms and translations must be strings")
            spaced = (" ".join(target.split()) for target in targets)
            entries.append(Entry(term.strip(), tuple(filter(None, spaced)), number))
        return Glossary(entries, name, self._model.source_lang)

    def _read(self, path: Path) -> Glossary:
        """A file is read again only when it has changed."""
        version = (path, path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else path
        if self._last_file is None or self._last_file[0] != version:
            self._last_file = (version, self._model.read_glossary(path))
        return self._last_file[1]


def _checked(sentences: str | Iterable[str]) -> list[str]:
    if isinstance(sentences, bytes | bytearray) or not isinstance(sentences, Iterable):
        raise RareError(f"give a string or a list of strings, not {type(sentences).__name__}")
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    if isinstance(sentences, io.IOBase):  # its line ends are no part of its sentences
        texts = [text.rstrip("\r\n") if isinstance(text, str) else text for text in texts]
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise RareError(f"sentence {number} is a {type(text).__name__}; give strings")
        try:
            size = len(text.encode())
        except UnicodeEncodeError:
            raise RareError(f"sentence {number} is not valid Unicode; decode it as UTF-8") from None
        if size > MAX_LINE_BYTES:
            raise RareError(
                f"sentence {number} has over {MAX_LINE_BYTES:,} bytes; give it in parts"
            )
    return texts
