"""The steps that make the resources, from a folder that already holds the text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from ..folder.folder import DEFAULT_THRESHOLD, MODEL, SOURCE, TARGET, Folder
from ..folder.staging import load_staged
from ..formats.language_model import copy_model
from ..formats.lexicons import read_lexicon
from ..methods.registry import METHODS
from ..resources.corpus import Ragged, Text, Words
from ..resources.lexicon import Lexicon, LinkCounts
from ..resources.resources import Neighbours, Pool
from ..resources.vectors import Vectors
from .align import link_by_lexicon
from .blanks import choose_blanks
from .change_steps import ChangeSteps
from .kneser_ney import write_language_model
from .lexicon import add_up, count_lexicon, count_links
from .link_steps import LinkSteps
from .pool import find_pool
from .reading import read_text
from .sampling import Sampler
from .settings import Settings
from .splits import TRAIN, TRAINING_LINKS, TRAINING_TEXT
from .steps import Build, Runner, Step, chunk_names
from .vectors import find_neighbours, train_vectors, users_vectors

REPLACED_AHEAD = ("bi-sim", "zero")
"""These methods' changes are always stored, and `prepare` ends with a summary of them."""


class ResourceSteps:
    """Each step loads what it needs from `folder`, so that it can run in a process of its own."""

    def __init__(self, settings: Settings, folder: Folder) -> None:
        self._settings = settings
        self._folder = folder
        self._inputs = folder.manifest.inputs
        # These values say which words are rare.
        self._vocabulary = [folder.manifest.vocabularies, settings.subwords and DEFAULT_THRESHOLD]

    def run(self, runner: Runner, held_out: Sequence[str]) -> None:
        """Make every resource. `held_out` names the other splits that have both sides."""
        imported, trained = self._vector_and_model_steps()
        # The user's own files come first, so that a bad one is refused before the long steps.
        runner.run(*imported)
        self._outside_lexicon()
        if not self._folder.has(TRAINING_LINKS):
            trained.insert(0, LinkSteps(self._settings, self._folder).step())
        runner.run(*trained)
        runner.run(self._lexicon_step(), self._neighbours_step())
        runner.run(
            Step("pool", ["lexicon"], self._vocabulary, self._pool),
            Step("blanks", TRAINING_TEXT, self._vocabulary, self._blanks),
            *map(self._held_out_links_step, held_out),
        )
        runner.run(*self._change_steps())

    def _vector_and_model_steps(self) -> tuple[list[Step], list[Step]]:
        """Return the steps that import a user's vectors or model, and those that train one."""
        settings = self._settings
        imported, trained = [], []
        for side, given in settings.sides.items():
            name = f"vectors.{side}"
            if given.vectors:
                build = partial(self._import_vectors, side, given.vectors)
                key = self._inputs[f"{side}.vectors"]
                imported.append(Step(name, [f"{TRAIN}.{side}"], key, build))
            else:
                train = partial(self._train_vectors, side)
                recipe = [asdict(settings.vectors), settings.seed]
                trained.append(self._training_step(name, side, recipe, train))
        for side, given in settings.sides.items():
            for direction, path in (("forward", given.forward_lm), ("backward", given.backward_lm)):
                # Without bi-lm, only `zero` reads a model, to choose between translations.
                if settings.skip_bi_lm and (side, direction) != (TARGET, "forward"):
                    continue
                name = f"lm.{side}.{direction}"
                if path:
                    key = self._inputs[f"{side}.{direction}_lm"]
                    imported.append(Step(name, [], key, partial(self._import_model, path)))
                else:
                    count = partial(self._train_model, side, direction == "backward")
                    recipe = [settings.lm_order, settings.lm_sample_words]
                    trained.append(self._training_step(name, side, recipe, count))
        return imported, trained

    def _training_step(self, name: str, side: str, recipe: object, build: Build) -> Step:
        """Return a step that learns from a side of the bitext and from its monolingual text."""
        settings, given = self._settings, self._settings.sides[side]
        needs = [f"{TRAIN}.{side}"]
        if given.mono is None:
            return Step(name, needs, recipe, build)
        key = [self._inputs[f"{side}.mono"], settings.subwords, self._inputs.get("subword_model")]
        read = partial(read_text, settings, given.mono, given.lang, mono=True)
        return Step(name, needs, [recipe, key], build, [Step(f"mono.{side}", [], key, read)])

    def _lexicon_step(self) -> Step:
        key = [self._vocabulary, self._inputs.get("lexicon"), self._settings.lexicon_format]
        step = Step("lexicon", [*TRAINING_TEXT, TRAINING_LINKS], key, self._lexicon)
        return step.in_chunks(len(self._folder.text(TRAIN, SOURCE)), self._count_chunk)

    def _neighbours_step(self) -> Step:
        key = [self._vocabulary, self._settings.neighbours]
        return Step("neighbours", [f"vectors.{SOURCE}", *TRAINING_TEXT], key, self._neighbours)

    def _held_out_links_step(self, split: str) -> Step:
        needs = [f"{split}.{SOURCE}", f"{split}.{TARGET}", "lexicon"]
        return Step(f"{split}.links", needs, None, partial(self._link_held_out, split))

    def _change_steps(self) -> list[Step]:
        needs = [*TRAINING_TEXT, TRAINING_LINKS, "lexicon", "neighbours", "pool", "blanks"]
        needs += [f"vectors.{SOURCE}", f"vectors.{TARGET}"]
        models = sorted(name for name in self._folder.manifest.steps if name.startswith("lm."))
        steps = []
        for name, method in METHODS.items():
            if name in REPLACED_AHEAD:
                steps.append(ChangeSteps(self._folder, name, needs, self._vocabulary).step())
            elif method.stored and not self._settings.skip_bi_lm:
                with_models = [*needs, *models]
                steps.append(ChangeSteps(self._folder, name, with_models, self._vocabulary).step())
        return steps

    def _sampler(self, side: str) -> Sampler:
        texts = [self._folder.text(TRAIN, side)]
        if self._settings.sides[side].mono:
            texts.append(load_staged(self._folder.path, f"mono.{side}", Text))
        return Sampler(texts)

    def _import_vectors(self, side: str, path: Path, _: Path) -> Vectors:
        return users_vectors(path, self._folder.text(TRAIN, side))

    def _train_vectors(self, side: str, _: Path) -> Vectors:
        settings = self._settings
        text = self._sampler(side).for_vectors(settings.vectors)
        bitext_words = self._folder.text(TRAIN, side).words
        return train_vectors(text, bitext_words, settings.vectors, settings.seed)

    def _import_model(self, path: Path, folder: Path) -> None:
        copy_model(path, folder / MODEL)

    def _train_model(self, side: str, backward: bool, folder: Path) -> None:
        text = self._sampler(side).sentences(self._settings.lm_sample_words)
        write_language_model(text, self._settings.lm_order, folder / MODEL, backward)

    def _outside_lexicon(self) -> list[tuple[str, str, float]]:
        settings = self._settings
        if settings.lexicon is None:
            return []
        source, target = self._folder.text(TRAIN, SOURCE), self._folder.text(TRAIN, TARGET)
        return read_lexicon(settings.lexicon, settings.lexicon_format, source.words, target.words)

    def _count_chunk(self, rows: range, _: Path) -> LinkCounts:
        return count_links(self._folder.bitext(TRAIN).part(rows.start, rows.stop))

    def _lexicon(self, _: Path) -> Lexicon:
        bitext = self._folder.bitext(TRAIN)
        names = chunk_names("lexicon", len(bitext))
        links = add_up(load_staged(self._folder.path, name, LinkCounts) for name in names)
        rare = bitext.source.outside(self._folder.known(SOURCE))
        return count_lexicon(bitext, rare, self._outside_lexicon(), links)

    def _neighbours(self, _: Path) -> Neighbours:
        vectors = self._folder.load(f"vectors.{SOURCE}", Vectors)
        return find_neighbours(vectors, self._folder.known(SOURCE), self._settings.neighbours)

    def _pool(self, _: Path) -> Pool:
        lexicon = self._folder.load("lexicon", Lexicon)
        return find_pool(lexicon, self._folder.known(SOURCE), self._folder.known(TARGET))

    def _blanks(self, _: Path) -> Words:
        return choose_blanks(self._folder.text(TRAIN, TARGET), self._folder.known(TARGET))

    def _link_held_out(self, split: str, _: Path) -> Ragged:
        source, target = self._folder.text(split, SOURCE), self._folder.text(split, TARGET)
        return link_by_lexicon(source, target, self._folder.load("lexicon", Lexicon))
