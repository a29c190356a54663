"""The steps that link the words of the training text."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..folder.folder import SOURCE, TARGET, Folder
from ..folder.staging import load_staged
from ..folder.values import VALUE, save_rows
from ..resources.corpus import Array, Ragged, Text, evenly_spaced
from .align import SampleAligner, align_one_way, symmetrise
from .settings import Settings
from .splits import TRAIN, TRAINING_LINKS, TRAINING_TEXT
from .steps import Step, chunk_names

_TO_SOURCE = "aligner.to-source"
_TO_TARGET = "aligner.to-target"
_MODEL = "aligner.model"


@dataclass(frozen=True)
class LinkSteps:
    """The aligner is trained on a sample of the text. If that is all of it, its links are kept.

    Otherwise a model is counted from them, which links the whole text in chunks.
    """

    settings: Settings
    folder: Folder

    def step(self) -> Step:
        source, target = self._texts()
        sample_size = len(self._sample(source, target))
        step = Step(TRAINING_LINKS, TRAINING_TEXT, [self.settings.seed, sample_size], self._join)
        directions = [
            step.part(_TO_SOURCE, partial(self._train, False)),
            step.part(_TO_TARGET, partial(self._train, True)),
        ]
        if sample_size == len(source):
            return replace(step, build=self._symmetrise, parts=directions)
        model = step.part(_MODEL, self._count_model, directions)
        return step.in_chunks(len(source), self._link_chunk, [model])

    def _texts(self) -> tuple[Text, Text]:
        return self.folder.text(TRAIN, SOURCE), self.folder.text(TRAIN, TARGET)

    def _sample(self, source: Text, target: Text) -> Array:
        words = len(source.sentences.values) + len(target.sentences.values)
        return evenly_spaced(len(source), self.settings.aligner_sample_words / words)

    def _train(self, is_reversed: bool, _: Path) -> Ragged:
        source, target = self._texts()
        rows = self._sample(source, target)
        if is_reversed:
            source, target = target, source
        return align_one_way(source, target, rows, self.settings.seed)

    def _positions(self) -> tuple[Ragged, Ragged]:
        staged = self.folder.path
        return load_staged(staged, _TO_SOURCE, Ragged), load_staged(staged, _TO_TARGET, Ragged)

    def _symmetrise(self, _: Path) -> Ragged:
        return symmetrise(*self._positions())

    def _count_model(self, _: Path) -> SampleAligner:
        source, target = self._texts()
        return SampleAligner.count(source, target, self._sample(source, target), *self._positions())

    def _link_chunk(self, rows: range, _: Path) -> Ragged:
        source, target = self._texts()
        aligner = load_staged(self.folder.path, _MODEL, SampleAligner)
        return aligner.link(
            source.sentences.part(rows.start, rows.stop),
            target.sentences.part(rows.start, rows.stop),
        )

    def _join(self, folder: Path) -> None:
        names = chunk_names(TRAINING_LINKS, len(self.folder.text(TRAIN, SOURCE)))
        save_rows(folder / VALUE, (load_staged(self.folder.path, name, Ragged) for name in names))
