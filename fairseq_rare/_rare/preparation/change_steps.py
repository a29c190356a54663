"""The steps that store what a method changes in the training text, so training starts at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..folder.folder import SOURCE, TARGET, Folder, changes_step
from ..folder.manifest import fingerprint
from ..folder.method_code import code_fingerprint
from ..folder.staging import load_staged
from ..folder.values import VALUE, save_rows, save_value
from ..methods.base import Method
from ..methods.registry import METHODS
from ..methods.training.bitext import Changes, find_changes
from ..resources.corpus import Numbering, Ragged, Text, Words
from .splits import TRAIN
from .steps import Step, chunk_names

_loaded_method: dict[str, Method] = {}
"""A process keeps its last method, since loading one can take longer than a chunk's work."""


class ChangeSteps:
    """Replaces the training text in chunks, and joins their changes."""

    def __init__(
        self, folder: Folder, method: str, needs: Sequence[str], vocabulary: object
    ) -> None:
        """`needs` names the steps that the method reads, and `vocabulary` tells what is rare."""
        self.folder = folder
        self.method = method
        self.needs = needs
        self.vocabulary = vocabulary
        self.code = code_fingerprint(METHODS[method])

    def step(self) -> Step:
        settings = [self.vocabulary, self.code]
        step = Step(changes_step(self.method), self.needs, settings, self._join)
        return step.in_chunks(len(self.folder.text(TRAIN, SOURCE)), self._change_chunk)

    def _load_method(self) -> Method:
        inputs = [self.folder.manifest.steps[name].files for name in self.needs]
        key = fingerprint(str(self.folder.path), self.code, self.vocabulary, inputs)
        if key not in _loaded_method:
            _loaded_method.clear()
            _loaded_method[key] = METHODS[self.method](self.folder.resources())
        return _loaded_method[key]

    def _change_chunk(self, rows: range, _: Path) -> Changes:
        bitext = self.folder.bitext(TRAIN)
        return find_changes(bitext, self._load_method(), np.arange(rows.start, rows.stop))

    def _chunks(self) -> Iterator[Changes]:
        pairs = len(self.folder.text(TRAIN, SOURCE))
        for name in chunk_names(changes_step(self.method), pairs):
            yield load_staged(self.folder.path, name, Changes)

    def _join(self, folder: Path) -> None:
        """Write the fields of one `Changes`, with only a chunk in memory at a time."""
        _loaded_method.clear()
        self._join_text(folder / f"{VALUE}.pairs.{SOURCE}", lambda chunk: chunk.pairs.source)
        self._join_text(folder / f"{VALUE}.pairs.{TARGET}", lambda chunk: chunk.pairs.target)
        save_rows(folder / f"{VALUE}.pairs.links", (chunk.pairs.links for chunk in self._chunks()))
        rows, counts = [], []
        for chunk in self._chunks():
            rows.append(np.array(chunk.rows))
            counts.append(np.array(chunk.counts))
        save_value(folder / f"{VALUE}.rows", np.concatenate(rows))
        save_value(folder / f"{VALUE}.counts", np.sum(counts, axis=0))
        save_value(folder / f"{VALUE}.fates", next(self._chunks()).statuses)
        save_value(folder / f"{VALUE}.made_by", Words([self.code]))

    def _join_text(self, stem: Path, side_of: Callable[[Changes], Text]) -> None:
        numbering = Numbering()

        def blocks() -> Iterator[Ragged]:
            for text in map(side_of, self._chunks()):
                new_ids = numbering.numbers(text.words)
                yield Ragged(new_ids[text.sentences.values], text.sentences.offsets)

        save_rows(Path(f"{stem}.sentences"), blocks())
        save_value(Path(f"{stem}.words"), Words(numbering))
        save_value(Path(f"{stem}.spellings"), Words())
