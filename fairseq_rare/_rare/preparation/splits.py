"""The steps that store the training, validation and test text."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..._errors import RareError
from ..._files.lines import find_text, unequal_lengths
from ..folder.folder import SOURCE, TARGET
from ..folder.staging import load_staged
from ..folder.values import VALUE, save_rows, save_value
from ..formats.links import read_links
from ..resources.corpus import Array, Ragged, Text, Words, offsets_of
from .reading import read_text
from .settings import Settings
from .steps import Runner, Step

logger = logging.getLogger(__name__)

TRAIN = "train"
TRAINING_TEXT = (f"{TRAIN}.{SOURCE}", f"{TRAIN}.{TARGET}")
TRAINING_LINKS = f"{TRAIN}.links"

SplitFiles = dict[str, dict[str, Path]]
"""Each split has a file for each side, but a test set may come without references."""


def find_splits(settings: Settings) -> SplitFiles:
    """Find the text files. Further sets are numbered as fairseq does: valid, valid1, and so on."""
    prefixes = {TRAIN: settings.trainpref}
    for name, given in (("valid", settings.validprefs), ("test", settings.testprefs)):
        for number, prefix in enumerate(given):
            prefixes[f"{name}{number or ''}"] = prefix
    splits: SplitFiles = {}
    for split, prefix in prefixes.items():
        splits[split] = {}
        for side, language in settings.sides.items():
            lang = language.lang
            if path := find_text(prefix, lang):
                splits[split][side] = path
            elif side == SOURCE or not split.startswith("test"):
                raise RareError(f"{prefix}.{lang}: no such file; give the prefix without `.{lang}`")
    return splits


@dataclass(frozen=True)
class SplitSteps:
    """Each step reads what it needs from `staged`, so that it can run in a process of its own."""

    settings: Settings
    splits: SplitFiles
    inputs: dict[str, str]
    staged: Path

    def run(self, runner: Runner) -> None:
        """Store every split. The small ones come first, so that a bad one is refused at once."""
        held_out = [split for split in self.splits if split != TRAIN]
        steps = []
        for split in held_out:
            for side in self.splits[split]:
                steps.append(self._reading_step(f"{split}.{side}", split, side))
        runner.run(*steps)
        for split in held_out:
            self._load_matching(split, split)
        runner.run(*self._training_steps())

    def _reading_step(self, name: str, split: str, side: str) -> Step:
        settings = self.settings
        key = [self.inputs[f"{split}.{side}"], settings.subwords, self.inputs.get("subword_model")]
        lang = settings.sides[side].lang
        return Step(name, [], key, partial(read_text, settings, self.splits[split][side], lang))

    def _training_steps(self) -> list[Step]:
        """Both files are read whole, and then copied without the pairs that are dropped."""
        read = [self._reading_step(f"lines.{side}", TRAIN, side) for side in (SOURCE, TARGET)]
        key = [*(step.settings for step in read), self.settings.max_words]
        select = Step("pairs", [], key, self._select_pairs, read)
        parts = [*read, select]
        steps = []
        for side in (SOURCE, TARGET):
            steps.append(Step(f"{TRAIN}.{side}", [], key, partial(self._copy_text, side), parts))
        if self.settings.alignments:
            links_key = [key, self.inputs["alignments"]]
            copy_links = partial(self._copy_links, self.settings.alignments)
            steps.append(Step(TRAINING_LINKS, [], links_key, copy_links, parts))
        return steps

    def _load_matching(self, step: str, split: str) -> list[Text]:
        """Load the sides that `step` has read from the split's files, which must match."""
        files = self.splits[split]
        texts = [load_staged(self.staged, f"{step}.{side}", Text) for side in files]
        if not len(texts[0]):
            raise RareError(
                f"{files[SOURCE]}: is empty; give a file with one sentence on each line"
            )
        if len(texts[0]) != len(texts[-1]):
            raise unequal_lengths(files[SOURCE], len(texts[0]), files[TARGET], len(texts[-1]))
        return texts

    def _select_pairs(self, _: Path) -> Array:
        """Tell for each training pair whether it is kept. Those that are not are counted."""
        max_words = self.settings.max_words
        source, target = self._load_matching("lines", TRAIN)
        source_lengths, target_lengths = source.sentences.lengths, target.sentences.lengths
        is_empty = np.minimum(source_lengths, target_lengths) == 0
        is_long = (np.maximum(source_lengths, target_lengths) > max_words) & ~is_empty
        keep: Array = ~(is_empty | is_long)
        logger.info(
            "training pairs: %d kept, %d dropped for having over %d words, %d for an empty side",
            keep.sum(),
            is_long.sum(),
            max_words,
            is_empty.sum(),
        )
        if not keep.any():
            raise RareError(
                f"{self.settings.trainpref}: no pair has 1 to {max_words} words on each side; "
                "put one sentence on each line, or raise --max-words"
            )
        return keep

    def _kept_rows(self, blocks: Iterable[Ragged]) -> Iterator[Ragged]:
        """Drop rows from blocks that together have a row for each line of the training files."""
        keep = load_staged(self.staged, "pairs", np.ndarray)
        start = 0
        for block in blocks:
            kept, lengths = keep[start : start + len(block)], block.lengths
            yield Ragged(block.values[np.repeat(kept, lengths)], offsets_of(lengths[kept]))
            start += len(block)

    def _copy_text(self, side: str, folder: Path) -> None:
        """Store a side's kept sentences, without the words that only the dropped ones had."""
        text = load_staged(self.staged, f"lines.{side}", Text)

        def kept_blocks() -> Iterator[Ragged]:
            return self._kept_rows(block for _, block in text.sentences.blocks())

        is_used = np.zeros(len(text.words), dtype=bool)
        for block in kept_blocks():
            is_used[block.values] = True
        new_ids = (np.cumsum(is_used) - 1).astype(np.int32)
        renumbered = (Ragged(new_ids[block.values], block.offsets) for block in kept_blocks())
        save_rows(folder / f"{VALUE}.sentences", renumbered)
        used = np.flatnonzero(is_used)
        save_value(folder / f"{VALUE}.words", Words(text.words.take(used)))
        spellings = text.spellings.take(used) if text.spellings else []
        save_value(folder / f"{VALUE}.spellings", Words(spellings))

    def _copy_links(self, path: Path, folder: Path) -> None:
        source, target = self._load_matching("lines", TRAIN)
        save_rows(folder / VALUE, self._kept_rows(read_links(path, source, target)))
