"""A translation job: texts go to the model in batches, and what is finished is never lost."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from .._documents.ledger import digest
from .._errors import RareError, UsageError
from .._files.progress import ProgressFile
from .._pipeline.translation import Input, Translation
from .._terms.glossary import Glossary

if TYPE_CHECKING:
    from .._api.models import LoadedModel
    from .._memory.memory import Memory

MAX_BATCH_CHARACTERS = 1 << 19
"""A batch of long lines ends early, so that memory stays bounded."""
FIRST_BATCH_SHARE = 1 / 8
"""A job that saves its work starts with batches this much smaller, and doubles them each time.

So a short job that is interrupted has saved something too, and a long one is no slower.
"""
MAX_DIGESTED_BYTES = 20_000_000
SAMPLES = 256
SAMPLE_BYTES = 4096
"""A larger file is known by its size, and by this many samples of this size."""


@dataclass(frozen=True)
class JobSettings:
    glossary: Glossary | None
    patterns: tuple[str, ...]
    """These are the user's own regular expressions for placeholders."""
    fingerprint: str
    """It differs between two jobs if they may translate the same text differently."""
    memory: Memory | None = None
    is_typed: bool = False
    """Whether the lines are typed at a terminal, so that each is to be answered at once."""


def key_of(segment: Input) -> list[object]:
    """Return all that a file says about a segment, as values that JSON can hold."""
    placeholders = segment.placeholders
    described = [segment.text, sorted(placeholders.formats), placeholders.is_plural]
    return [*described, segment.context, segment.comment, segment.max_length]


class BatchJob:
    def __init__(
        self, model: LoadedModel, settings: JobSettings, progress: ProgressFile | None
    ) -> None:
        self._model = model
        self._settings = settings
        self._progress = progress
        self.finished = 0
        """This many texts have their translation so far."""
        self.resumed: set[int] = set()
        """These are the numbers of the texts that an earlier run had finished."""

    def without_unread(self, segment: Input) -> Input:
        """Drop what nothing heeds, so that a text which recurs in a file is translated once."""
        if self._model.reads_context:
            return segment
        context = segment.context if self._settings.memory is not None else ""
        return replace(segment, context=context, comment="", max_length=None)

    def translate(self, inputs: Iterable[Input]) -> Iterator[Translation]:
        """Yield a translation for each input, in order. Its record is numbered from 0."""
        if self._settings.is_typed or not sys.stderr.isatty():
            for batch in self._batches(inputs):
                for translations in self._translate_or_salvage(batch):
                    yield from translations
                    sys.stdout.flush()
        else:
            yield from self._translate_with_bar(inputs)

    def _translate_with_bar(self, inputs: Iterable[Input]) -> Iterator[Translation]:
        from tqdm import tqdm

        total = len(inputs) if isinstance(inputs, Sized) else None
        with tqdm(total=total, unit=" lines", leave=False) as bar:
            for batch in self._batches(inputs):
                for translations in self._translate_or_salvage(batch):
                    bar.clear()  # Standard output may be the same terminal.
                    yield from translations
                    sys.stdout.flush()
                    bar.update(len(translations))

    @contextmanager
    def saving_progress(self) -> Iterator[None]:
        """Remove the saved work if the block ends well. Otherwise, say that it is there."""
        try:
            yield
        except BaseException:
            if self._progress and self.finished:
                print(
                    f"{self.finished:,} finished translations are saved in {self._progress.path}; "
                    "the same command goes on from there",
                    file=sys.stderr,
                )
            raise
        if self._progress:
            self._progress.remove()

    def _batches(self, inputs: Iterable[Input]) -> Iterator[list[Input]]:
        full_size = 1 if self._settings.is_typed else self._model.lines_at_once
        size = full_size
        if self._progress:
            size = max(1, int(full_size * FIRST_BATCH_SHARE))
        batch: list[Input] = []
        characters = 0
        try:
            for each in inputs:
                batch.append(each)
                characters += len(each.text)
                if len(batch) == size or characters > MAX_BATCH_CHARACTERS:
                    yield batch
                    batch, characters = [], 0
                    size = min(2 * size, full_size)
        except UsageError:
            raise  # The input is of the wrong kind, so no line of it should be translated.
        except RareError:
            if batch:  # One line is bad, but those before it are good.
                yield batch
            raise
        if batch:
            yield batch

    def _translate_or_salvage(self, batch: list[Input]) -> Iterator[list[Translation]]:
        """Yield the batch's translations. If it fails, yield what can be had of its start.

        The engine may have finished many lines before it failed, or only one line may be at
        fault. Halving finds how far we can get in a few calls.
        """
        try:
            translations = self._translate(batch)
        except RareError:
            while self._progress and len(batch) > 1:
                half = len(batch) // 2
                try:
                    salvaged = self._translate(batch[:half])
                except RareError:
                    batch = batch[:half]
                else:
                    batch = batch[half:]
                    yield salvaged
            raise
        yield translations

    def _translate(self, batch: Sequence[Input]) -> list[Translation]:
        """Take from the saved work what it has, translate the rest, and save that."""
        found: dict[int, Translation] = {}
        if self._progress:
            for index, each in enumerate(batch):
                saved = self._progress.get(self._key(each))
                if saved is not None:
                    record = {**saved["record"], "id": self.finished + index}
                    found[index] = Translation(saved["text"], record)
                    self.resumed.add(self.finished + index)

        missing = [index for index in range(len(batch)) if index not in found]
        if missing:
            results = self._model.translate([self._with_settings(batch[i]) for i in missing])
            for index, result in zip(missing, results, strict=True):
                found[index] = Translation(result.text, result.record(self.finished + index))
        if self._progress:
            self._progress.add({self._key(batch[index]): vars(found[index]) for index in missing})
        self.finished += len(batch)
        return [found[index] for index in range(len(batch))]

    def _with_settings(self, each: Input) -> Input:
        placeholders = replace(each.placeholders, patterns=self._settings.patterns)
        glossary, memory = self._settings.glossary, self._settings.memory
        return replace(each, glossary=glossary, placeholders=placeholders, memory=memory)

    def _key(self, each: Input) -> str:
        """Return a key that is the same only for the same input under the same settings."""
        return _digest([self._settings.fingerprint, self._settings.patterns, *key_of(each)])


def fingerprint_of(options: Sequence[object], files: Iterable[Path], outputs: set[Path]) -> str:
    """Return a digest of the options, and of the state of the files and folders that they name.

    `outputs` are left out, since they may lie in the model's folder.
    """
    states = [[os.path.realpath(file), _state_of(file)] for file in _members(files, outputs)]
    return _digest([__version__, *options, states])


def portable_fingerprint_of(
    options: Sequence[object], files: Iterable[Path], outputs: set[Path]
) -> str:
    """Return a digest like `fingerprint_of`, which stays the same in another clone or release."""
    return _digest([*options, [_content_of(file) for file in _members(files, outputs)]])


def _members(files: Iterable[Path], outputs: set[Path]) -> Iterator[Path]:
    ignored = {os.path.realpath(path) for path in outputs}
    for path in files:
        members = [path]
        if path.is_dir():  # A prepared folder has one level of folders within it.
            members = sorted([*path.glob("[!.]*"), *path.glob("[!.]*/[!.]*")])
        for member in members:
            if os.path.realpath(member) not in ignored and not member.is_dir():
                yield member


def _content_of(file: Path) -> object:
    """Return a file's digest. Of a large one, such as a model's weights, samples are enough."""
    if not file.is_file():
        return _state_of(file)
    size = file.stat().st_size
    if size <= MAX_DIGESTED_BYTES:
        return digest(file.read_bytes())
    samples = []
    with file.open("rb") as stream:
        for offset in range(0, size, size // SAMPLES):
            stream.seek(offset)
            samples.append(stream.read(SAMPLE_BYTES))
    return [size, digest(b"".join(samples))]


def _state_of(file: Path) -> object:
    if file.is_fifo():
        return os.urandom(16).hex()  # What a pipe holds may differ each time.
    with suppress(OSError):
        status = file.stat()
        return [status.st_size, status.st_mtime_ns]
    return None


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).hexdigest()
