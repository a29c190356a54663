"""Train each model once for each seed, translate with each system, and gather the scores."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from .. import __version__
from .._errors import RareError, UsageError
from .._evaluation.evaluation import evaluate
from .._evaluation.inputs import TestSet, read_references, read_system
from .._evaluation.outputs import read_translations
from .._evaluation.report import write_figures, write_report
from .._evaluation.scores import Scores
from .._evaluation.tables import Rows
from .._files.atomic import write_lines
from .._rare.folder.folder import SOURCE, TARGET, Folder
from .._rare.folder.manifest import sha256_of
from .commands import CommandRunner, Marker, plugin_flags
from .folders import Corpus, Folders
from .summary import Measurement, read_agreement, read_speed, summary_table
from .systems import PHRASE_BASED, Recipe, Training
from .training import training_flags

_SEARCH_FLAGS = (
    "--beam 5 --max-len-a 3 --max-len-b 10 --max-tokens 2000 --num-workers 0 "
    "--no-repeat-ngram-size 4"  # Or the baselines' loops would flatter `zero`, which has few.
).split()
_CHECKPOINT = "checkpoint_best.pt"


@dataclass(frozen=True)
class ExperimentPlan:
    """What `fairseq-rare experiment` is asked to do."""

    corpus: Corpus
    recipes: Sequence[Recipe]
    seeds: Sequence[int]
    updates: int
    training_flags: Sequence[str]
    """These come after our own flags for `fairseq-train`, and so override them."""
    search_flags: Sequence[str]
    """These come after our own flags for `fairseq-generate`, and so override them."""
    split: str
    references: Sequence[Path]
    """These are references for `split`, beside the one that its own target side is."""
    user_dir: Path | None
    work: Path
    workers: int


class Experiment:
    """An experiment does only the steps whose results are missing or out of date."""

    def __init__(self, plan: ExperimentPlan) -> None:
        self._plan = plan
        self._runner = CommandRunner(plan.workers)
        self._plugin_flags = plugin_flags(plan.user_dir)
        folders = Folders(plan.corpus, plan.work / "data", self._runner, plan.workers)
        self._words = folders.words
        self._test = self._read_test_set()
        names = {training.folder for training in self._trainings()}
        self._folders = {name: folders.get(name) for name in sorted(names)}

    def run(self) -> Rows:
        """Make whatever is missing, write the report and the figures, and return the table."""
        plan = self._plan
        with ThreadPoolExecutor(plan.workers) as pool:
            jobs: list[Future[str]] = []
            for seed in plan.seeds:
                by_training: dict[Training | None, Future[str]] = {}
                for training in self._trainings():
                    start = by_training.get(training.start)
                    by_training[training] = pool.submit(self._run_model, training, seed, start)
                jobs += by_training.values()
            if any(recipe.training is None for recipe in plan.recipes):
                jobs.append(pool.submit(self._run_phrase_based))
            try:
                for job in wait(jobs, return_when=FIRST_EXCEPTION).done:
                    job.result()
            finally:
                self._runner.stop()
        return self._gather()

    def _read_test_set(self) -> TestSet:
        split = self._plan.split
        sources = list(self._words.text(split, SOURCE))
        references = []
        if self._words.has(f"{split}.{TARGET}"):
            references.append(list(self._words.text(split, TARGET)))
        for reference in read_references(self._plan.references, split, len(sources)):
            if reference not in references:
                references.append(reference)
        if not references:
            raise UsageError(f"{split} has no target side to score against; give --reference")
        return TestSet(split, sources, references)

    def _trainings(self) -> list[Training]:
        """Return each model that a system needs once, after the model that it starts from."""
        trainings = []
        for recipe in self._plan.recipes:
            if recipe.training and recipe.training.start:
                trainings.append(recipe.training.start)
            if recipe.training:
                trainings.append(recipe.training)
        return list(dict.fromkeys(trainings))

    def _home(self, training: Training | None, seed: int) -> Path:
        if training is None:
            return self._plan.work / PHRASE_BASED
        return self._plan.work / f"{training.name}.seed{seed}"

    def _output(self, recipe: Recipe, seed: int) -> Path:
        return self._home(recipe.training, seed) / f"{self._plan.split}.{recipe.name}"

    def _run_model(self, training: Training, seed: int, start: Future[str] | None) -> str:
        """Train a model, translate with each system that uses it, and return its training's key."""
        start_key = start.result() if start else ""
        key = self._train(training, seed, start_key)
        for recipe in self._plan.recipes:
            if recipe.training == training:
                self._search(recipe, training, seed, key)
        return key

    def _train(self, training: Training, seed: int, start_key: str) -> str:
        plan = self._plan
        home = self._home(training, seed)
        folder = self._folders[training.folder]
        budget = training_flags(ceil(plan.updates * training.share))
        flags = [*budget, "--seed", seed, *training.flags, *plan.training_flags]

        inputs = [*flags, *_fingerprints(folder, ["train"]), start_key]
        begun = Marker(home / "begun", inputs)
        substitutes = Marker(home / "substitutes", self._what_chooses_substitutes(training))
        trained = Marker(home / "trained", inputs)
        if begun.stale or substitutes.stale:
            raise RareError(
                f"{home}: was trained on other data or settings, or by other code; remove it or "
                "change --workdir"
            )
        if trained.current:
            return trained.key

        begun.write()
        substitutes.write()
        if training.start:
            flags += ["--finetune-from-model", self._home(training.start, seed) / _CHECKPOINT]
        arguments = [folder.path, *self._plugin_flags, "--save-dir", home, *flags]
        self._runner.run("fairseq_cli.train", arguments, home / "train.log")
        arguments = ["attention", folder.path, "--path", home / _CHECKPOINT]
        if plan.user_dir:
            arguments += ["--user-dir", plan.user_dir]
        self._runner.run("fairseq_rare", arguments, home / "attention.log")
        trained.write()
        return trained.key

    def _what_chooses_substitutes(self, training: Training) -> list[object]:
        """Return checksums of what only some methods consult, a researcher's own code among it."""
        if training.method in ("unk", "posunk"):
            return []
        folder = self._folders[training.folder]
        steps = ["neighbours"]
        if training.method == "bi-lm" or training.has_own_method:
            steps += sorted(step for step in folder.manifest.steps if step.startswith("lm."))
        checksums: list[object] = [_checksums_of_step(folder, step) for step in steps]
        if training.has_own_method and self._plan.user_dir:
            checksums += map(sha256_of, sorted(self._plan.user_dir.rglob("*.py")))
        return checksums

    def _search(self, recipe: Recipe, training: Training, seed: int, training_key: str) -> None:
        plan = self._plan
        folder = self._folders[training.folder]
        output = self._output(recipe, seed)
        flags = [*plan.search_flags, *recipe.flags, "--gen-subset", plan.split]
        if folder.manifest.subwords:
            flags.append("--post-process=sentencepiece")
        checkpoint = self._home(training, seed) / _CHECKPOINT
        arguments: list[object] = [folder.path, *self._plugin_flags, "--path", checkpoint]
        arguments += [*_SEARCH_FLAGS, *flags, "--rare-records", f"{output}.jsonl"]
        inputs = [training_key, *flags, *_fingerprints(folder, [plan.split])]
        self._translate("fairseq_cli.generate", arguments, output, inputs)

    def _run_phrase_based(self) -> str:
        split = self._plan.split
        home = self._home(None, 0)
        output = home / f"{split}.{PHRASE_BASED}"
        inputs = _fingerprints(self._words, ["train", "valid", split])
        arguments: list[object] = [self._words.path, split, home / "model"]
        self._translate("fairseq_rare._experiment.phrase_based", arguments, output, inputs)
        shutil.rmtree(home / "model", ignore_errors=True)
        return ""

    def _translate(
        self, module: str, arguments: list[object], output: Path, inputs: list[object]
    ) -> None:
        """Run a command that translates the test set, unless it has run with these `inputs`."""
        marker = Marker(Path(f"{output}.done"), [__version__, *inputs])
        if marker.current and output.exists():
            return
        log = Path(f"{output}.log")
        self._runner.run(module, arguments, log)
        write_lines(output, read_translations(log, len(self._test.sources), self._plan.split))
        marker.write()

    def _gather(self) -> Rows:
        """Score every system with every seed. The report and the figures show the first seed."""
        plan = self._plan
        resources = self._words.resources()
        measurements: dict[str, list[Measurement]] = {recipe.name: [] for recipe in plan.recipes}
        for seed in plan.seeds:
            systems = []
            for recipe in plan.recipes:
                systems.append(read_system(recipe.name, self._output(recipe, seed), self._test))
            evaluation = evaluate(self._test, systems, resources)
            if seed == plan.seeds[0]:
                report = plan.work / f"{plan.split}.html"
                write_report(report, self._words, self._test, systems, evaluation)
                write_figures(plan.work / plan.split, self._test, systems, evaluation)
            for recipe, scores in zip(plan.recipes, evaluation.scores, strict=True):
                measurements[recipe.name].append(self._measure(recipe, seed, scores))
        return summary_table(list(measurements.values()))

    def _measure(self, recipe: Recipe, seed: int, scores: Scores) -> Measurement:
        if recipe.training is None:
            return Measurement(scores)
        agreement = read_agreement(self._home(recipe.training, seed) / "attention.log")
        speed = read_speed(Path(f"{self._output(recipe, seed)}.log"))
        return Measurement(scores, agreement, speed)


def _fingerprints(folder: Folder, splits: list[str]) -> list[object]:
    """Return checksums of the splits' text, and of what every method learns from the corpus."""
    steps = []
    for split in splits:
        steps += [f"{split}.{SOURCE}", f"{split}.{TARGET}"]
    steps += ["lexicon", f"vectors.{SOURCE}", f"vectors.{TARGET}"]
    checksums = [_checksums_of_step(folder, step) for step in steps if folder.has(step)]
    return [*folder.manifest.vocabularies, *checksums]


def _checksums_of_step(folder: Folder, step: str) -> list[tuple[str, str]]:
    return sorted(folder.manifest.steps[step].files.items())
