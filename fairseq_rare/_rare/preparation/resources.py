"""The steps that make the resources, from a folder that already holds the text."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np

from ..folder.folder import DEFAULT_THRESHOLD, MODEL, SOURCE, TARGET, Folder, changes_step
from ..formats.language_model import copy_model
from ..formats.lexicons import read_lexicon
from ..methods.registry import METHODS
from ..methods.training.bitext import Changes, find_changes, replace_bitext
from ..resources.corpus import Bitext, Ragged, Text, Words
from ..resources.lexicon import Lexicon
from ..resources.resources import Neighbours, Pool
from ..resources.vectors import Vectors
from .align import align, link_by_lexicon
from .blanks import choose_blanks
from .kneser_ney import write_language_model
from .lexicon import count_lexicon
from .pool import find_pool
from .reading import TextReader, concatenate
from .settings import Settings, SideSettings
from .steps import Runner, Step
from .vectors import find_neighbours, train_vectors, users_vectors

REPLACED_AHEAD = ("bi-sim", "zero")
"""The methods whose changes to the training text are stored, so that training starts at once."""
_TRAINING = [f"train.{SOURCE}", f"train.{TARGET}"]


class ResourceBuilder:
    """Each step loads what it needs from `folder`, so that it can run in a process of its own."""

    def __init__(self, settings: Settings, folder: Folder) -> None:
        self._settings = settings
        self._folder = folder
        self._inputs = folder.manifest.inputs
        self._sides = {SOURCE: settings.source, TARGET: settings.target}

    def run(self, runner: Runner, splits: list[str]) -> None:
        """`splits` are the ones that have both sides."""
        settings = self._settings
        vocabulary = [self._folder.manifest.vocabularies, settings.subwords and DEFAULT_THRESHOLD]
        # Users' own files come first, so that a bad one is refused before the long steps.
        steps = [
            step for name, side in self._sides.items() for step in self._side_steps(name, side)
        ]
        runner.run(*(step for step, given in steps if given))
        if not self._folder.has("train.links"):
            runner.run(Step("train.links", _TRAINING, settings.seed, self._align))
        lexicon = [vocabulary, self._inputs.get("lexicon"), settings.lexicon_format]
        runner.run(
            *(step for step, given in steps if not given),
            Step("lexicon", [*_TRAINING, "train.links"], lexicon, self._lexicon),
        )
        runner.run(
            Step("neighbours", [f"vectors.{SOURCE}", *_TRAINING], vocabulary, self._neighbours)
        )
        runner.run(Step("pool", ["lexicon"], vocabulary, self._pool))
        runner.run(Step("blanks", _TRAINING, vocabulary, self._blanks))
        for split in splits[1:]:
            needs = [f"{split}.{SOURCE}", f"{split}.{TARGET}", "lexicon"]
            runner.run(Step(f"{split}.links", needs, None, partial(self._link, split)))
        needs = [*_TRAINING, "train.links", "lexicon", "neighbours", "pool", "blanks"]
        needs += [f"vectors.{name}" for name in self._sides]
        runner.run(
            *(
                Step(changes_step(name), needs, vocabulary, partial(self._changes, name))
                for name in REPLACED_AHEAD
            )
        )
        shared = [step.name for step, _ in steps] + ["lexicon", "neighbours"]
        for name, method in METHODS.items():
            for split in splits if method.stored and not settings.skip_bi_lm else ():
                needs = [f"{split}.{SOURCE}", f"{split}.{TARGET}", f"{split}.links", *shared]
                build = partial(self._replace, name, split)
                runner.run(Step(f"{split}.{name}", needs, vocabulary, build))

    def _side_steps(self, name: str, side: SideSettings) -> list[tuple[Step, bool]]:
        """The side's vectors and language models, each with whether the user gave it."""
        settings, needs = self._settings, [f"train.{name}"]
        text = [self._inputs.get(f"{name}.mono"), self._inputs.get("subword_model")]
        key = [text, self._inputs.get(f"{name}.vectors"), settings.seed]
        steps = [
            (Step(f"vectors.{name}", needs, key, partial(self._vectors, name)), bool(side.vectors))
        ]
        for direction, given in (("forward", side.forward_lm), ("backward", side.backward_lm)):
            if settings.skip_bi_lm and (name, direction) != (TARGET, "forward"):
                continue
            key = [text, self._inputs.get(f"{name}.{direction}_lm"), settings.lm_order]
            build = partial(self._language_model, name, direction == "backward", given)
            steps.append((Step(f"lm.{name}.{direction}", needs, key, build), bool(given)))
        return steps

    def _all_text(self, name: str) -> Text:
        text, mono = self._folder.text("train", name), self._sides[name].mono
        return concatenate(text, TextReader(self._settings).text(mono, mono=True)) if mono else text

    def _align(self, _: Path) -> Ragged:
        source, target = (self._folder.text("train", name) for name in (SOURCE, TARGET))
        return align(source, target, self._settings.seed, self._settings.workers)

    def _lexicon(self, _: Path) -> Lexicon:
        settings, bitext = self._settings, self._folder.bitext("train")
        words, known = bitext.source.words, self._folder.known(SOURCE)
        outside = []
        if settings.lexicon:
            form = settings.lexicon_format
            outside = read_lexicon(settings.lexicon, form, words, bitext.target.words)
        return count_lexicon(bitext, np.array([word not in known for word in words]), outside)

    def _vectors(self, name: str, _: Path) -> Vectors:
        given, text = self._sides[name].vectors, self._folder.text("train", name)
        if given:
            return users_vectors(given, text)
        return train_vectors(self._all_text(name), text.words, self._settings.seed)

    def _language_model(self, name: str, backward: bool, given: Path | None, folder: Path) -> None:
        if given:
            copy_model(given, folder / MODEL)
        else:
            text, order = self._all_text(name), self._settings.lm_order
            write_language_model(text, order, folder / MODEL, backward)

    def _neighbours(self, _: Path) -> Neighbours:
        vectors = self._folder.load(f"vectors.{SOURCE}", Vectors)
        return find_neighbours(vectors, self._folder.known(SOURCE))

    def _pool(self, _: Path) -> Pool:
        lexicon = self._folder.load("lexicon", Lexicon)
        return find_pool(lexicon, self._folder.known(SOURCE), self._folder.known(TARGET))

    def _blanks(self, _: Path) -> Words:
        return choose_blanks(self._folder.text("train", TARGET), self._folder.known(TARGET))

    def _link(self, split: str, _: Path) -> Ragged:
        source, target = (self._folder.text(split, name) for name in (SOURCE, TARGET))
        return link_by_lexicon(source, target, self._folder.load("lexicon", Lexicon))

    def _changes(self, method: str, _: Path) -> Changes:
        return find_changes(self._folder.bitext("train"), METHODS[method](self._folder.resources()))

    def _replace(self, method: str, split: str, _: Path) -> Bitext:
        return replace_bitext(self._folder.bitext(split), METHODS[method](self._folder.resources()))
