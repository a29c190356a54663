"""Translate from Python."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

import torch

from ._formats.lines import split_tokens
from ._text.glossary import Entry, Glossary
from .tasks._hypotheses import restored_tokens
from .tasks._loading import load
from .tasks._reporting import Reporter

GlossaryLike = str | os.PathLike[str] | Mapping[str, str | None] | None


@dataclass(frozen=True)
class Translation:
    text: str
    record: dict[str, Any]
    """What became of each rare word, as `--rare-records` writes it."""


def from_pretrained(
    model_name_or_path: str | os.PathLike[str],
    checkpoint_file: str = "checkpoint_best.pt",
    data_name_or_path: str | os.PathLike[str] = ".",
    **options: Any,
) -> Translator:
    """Load a model from a folder. Several files with colons between them are an ensemble.

    `data_name_or_path` is the prepared folder; "." means the model's own. `options` are the flags
    of `fairseq-interactive`, such as `beam=10` or `bpe="sentencepiece"`. Raw text is cut by
    `tokenizer="rare"` unless another is named; None takes tokenised text.
    """
    folder = Path(model_name_or_path)
    data = folder if os.fspath(data_name_or_path) == "." else Path(data_name_or_path)
    path = os.pathsep.join(str(folder / name) for name in checkpoint_file.split(os.pathsep))
    flags = []
    for name, value in {"tokenizer": "rare", "restore_rare": True, **options}.items():
        flag = "--" + name.replace("_", "-")
        if value is not None and value is not False:
            flags.append(flag if value is True else f"{flag}={value}")
    return Translator(*load(str(data), path, flags))


class Translator:
    """Made by `from_pretrained`. One thread at a time may use it."""

    def __init__(self, cfg: Any, task: Any, models: Sequence[Any]) -> None:
        for model in models:
            if cfg.common.fp16:
                model.half()
            if torch.cuda.is_available() and not cfg.common.cpu:
                model.cuda()
        self._task = task
        self._batch_size = cfg.dataset.batch_size or 64
        generator = task.build_generator(models, cfg.generation)
        self._pipeline = task.pipeline(generator, models, cfg.task.restore_rare)
        coders = (task.build_tokenizer(cfg.tokenizer), task.build_bpe(cfg.bpe))
        self._coders = [coder for coder in coders if coder is not None]
        self._reporter = Reporter(None)
        self._last_file: tuple[object, Glossary | None] = (None, task.glossary)

    @overload
    def translate(self, sentences: str, *, glossary: GlossaryLike = None) -> str: ...  # type: ignore[overload-overlap]

    @overload
    def translate(
        self, sentences: Iterable[str], *, glossary: GlossaryLike = None
    ) -> list[str]: ...

    def translate(
        self, sentences: str | Iterable[str], *, glossary: GlossaryLike = None
    ) -> str | list[str]:
        """`glossary` is a file, or maps each term to its translation; to None, it is copied."""
        texts = [t.text for t in self.translate_with_records(sentences, glossary=glossary)]
        return texts[0] if isinstance(sentences, str) else texts

    def translate_with_records(
        self, sentences: str | Iterable[str], *, glossary: GlossaryLike = None
    ) -> list[Translation]:
        terms, method = self._glossary(glossary), self._pipeline.method
        lines = [sentences] if isinstance(sentences, str) else sentences
        sources = [self._encode(line, number) for number, line in enumerate(lines, 1)]
        self._reporter.check_input(sources, method.source)
        order = sorted(range(len(sources)), key=lambda row: len(sources[row]))
        found = {}
        for start in range(0, len(order), self._batch_size):
            rows = order[start : start + self._batch_size]
            beams = self._pipeline.translate([sources[row] for row in rows], terms)
            for row, (best, *_) in zip(rows, beams, strict=True):
                self._reporter.report(row, best, method.name)
                text = " ".join(
                    token.text for token in restored_tokens(best, method.target.subwords)
                )
                for coder in reversed(self._coders):
                    text = coder.decode(text)
                found[row] = Translation(text, best.record(row, method.name))
        return [found[row] for row in range(len(sources))]

    def _encode(self, line: str, number: int) -> list[str]:
        line = " ".join(split_tokens(line, "the sentences", number))
        for coder in self._coders:
            line = coder.encode(line)
        return line.split()

    def _glossary(self, given: GlossaryLike) -> Glossary | None:
        manifest = self._task.folder.manifest
        if given is None:
            default: Glossary | None = self._task.glossary
            return default
        if isinstance(given, Mapping):
            entries = (Entry(a, (b,) if b else (), n) for n, (a, b) in enumerate(given.items(), 1))
            return Glossary(entries, "the glossary", manifest.source.lang)
        path = Path(given)
        version = (path, path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else path
        if version != self._last_file[0]:
            self._last_file = (version, self._task.folder.glossary(path))
        return self._last_file[1]
