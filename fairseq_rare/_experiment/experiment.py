"""Train each model once for each seed, translate with each system, and gather the scores."""

from __future__ import annotations

import logging
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import mean, median, stdev

from .. import __version__
from .._errors import RareError
from .._evaluation.analyses import mask
from .._evaluation.evaluation import Table, cell, evaluate
from .._evaluation.inputs import TestSet, read_system
from .._evaluation.outputs import read_translations
from .._evaluation.report import write_report
from .._evaluation.scores import Scores
from .._files.atomic import write_lines
from .._rare.folder.folder import SOURCE, TARGET, Folder
from .commands import PLUGIN, Commands, Marker
from .folders import Corpus, Folders
from .systems import PHRASE_BASED, UNRESTORED, Model, Recipe
from .training import training_flags

logger = logging.getLogger(__name__)

COLLAPSED = 50.0
"""Attention that follows fewer of the links than this percentage is no use to restoration."""

_SEARCH = (
    "--beam 5 --max-len-a 3 --max-len-b 10 --max-tokens 2000 --num-workers 0 "
    "--no-repeat-ngram-size 4"  # or the baselines' loops would flatter `zero`, which has few
)


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    recipes: Sequence[Recipe]
    seeds: Sequence[int]
    updates: int
    training_flags: Sequence[str]
    search_flags: Sequence[str]
    """Both come after the defaults, and so override them."""
    split: str
    work: Path
    workers: int


class Experiment:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._commands = Commands(plan.workers)
        names = {recipe.model.folder for recipe in plan.recipes if recipe.model}
        folders = Folders(plan.corpus, plan.work / "data", self._commands, plan.workers)
        self._folders = {name: folders.get(name) for name in sorted(names)}
        self._words = folders.words
        sources, references = (
            list(self._words.text(plan.split, side)) for side in (SOURCE, TARGET)
        )
        self._test = TestSet(plan.split, sources, references)
        self._masked: Path | None = None

    def run(self) -> Table:
        """Writes the report, and returns the table."""
        plan = self._plan
        with ThreadPoolExecutor(plan.workers) as pool:
            jobs: dict[tuple[Model | None, int], Future[str]] = {}
            for seed in plan.seeds:
                for model in (recipe.model for recipe in plan.recipes):
                    for needed in (model.start, model) if model else ():
                        if needed and (needed, seed) not in jobs:
                            start = jobs.get((needed.start, seed)) if needed.start else None
                            jobs[needed, seed] = pool.submit(self._run_model, needed, seed, start)
            if any(recipe.model is None for recipe in plan.recipes):
                jobs[None, 0] = pool.submit(self._run_phrase_based)
            try:
                for job in wait(jobs.values(), return_when=FIRST_EXCEPTION).done:
                    job.result()
            finally:
                self._commands.stop()
        return self._gather()

    def _home(self, model: Model | None, seed: int) -> Path:
        return self._plan.work / (f"{model.name}.seed{seed}" if model else PHRASE_BASED)

    def _output(self, recipe: Recipe, seed: int) -> Path:
        return self._home(recipe.model, seed) / f"{self._plan.split}.{recipe.name}"

    def _run_model(self, model: Model, seed: int, start: Future[str] | None) -> str:
        """Returns the key of its training."""
        plan, home, folder = self._plan, self._home(model, seed), self._folders[model.folder]
        budget = training_flags(ceil(plan.updates * model.share))
        flags = [*budget, "--seed", seed, *model.flags, *plan.training_flags]
        inputs = [*flags, *_contents(folder, ["train"]), start.result() if start else ""]
        begun, trained = Marker(home / "begun", inputs), Marker(home / "trained", inputs)
        if begun.stale:
            raise RareError(
                f"{home}: was trained on other data or settings; remove it or change --workdir"
            )
        checkpoint = home / "checkpoint_best.pt"
        if not trained.current:
            begun.write()
            if model.start:
                flags += ["--finetune-from-model", self._home(model.start, seed) / checkpoint.name]
            arguments = [folder.path, *PLUGIN, "--save-dir", home, *flags]
            self._commands.run("fairseq_cli.train", arguments, home / "train.log")
            arguments = ["attention", folder.path, "--path", checkpoint]
            self._commands.run("fairseq_rare", arguments, home / "attention.log")
            trained.write()
        search = [folder.path, *PLUGIN, "--path", checkpoint, *_SEARCH.split(), *plan.search_flags]
        for recipe in (recipe for recipe in plan.recipes if recipe.model == model):
            output = self._output(recipe, seed)
            flags = [*recipe.flags, "--gen-subset", plan.split]
            if folder.manifest.subwords:
                flags.append("--post-process=sentencepiece")
            inputs = [trained.key, *plan.search_flags, *flags, *_contents(folder, [plan.split])]
            flags += ["--rare-records", f"{output}.jsonl"]
            self._translate(
                "fairseq_cli.generate", [*search, *flags], output, inputs, len(self._test.sources)
            )
        if model.name == "unk" and seed == plan.seeds[0]:
            self._translate_masked(search, home, trained.key)
        return trained.key

    def _translate(
        self, module: str, arguments: list[object], output: Path, inputs: list[object], count: int
    ) -> None:
        marker = Marker(Path(f"{output}.done"), [__version__, *inputs])
        if not (marker.current and output.exists()):
            log = Path(f"{output}.log")
            self._commands.run(module, arguments, log)
            write_lines(output, read_translations(log, count, self._plan.split))
            marker.write()

    def _translate_masked(self, search: list[object], home: Path, key: str) -> None:
        lines = [" ".join(words) for words in mask(self._test.sources, self._words.known(SOURCE))]
        if lines:
            source, self._masked = (home / f"{self._plan.split}.masked{end}" for end in (".in", ""))
            write_lines(source, lines)
            arguments = [*search, UNRESTORED, "--input", source, "--buffer-size", 1000]
            inputs: list[object] = [key, *self._plan.search_flags, *lines]
            self._translate("fairseq_cli.interactive", arguments, self._masked, inputs, len(lines))

    def _run_phrase_based(self) -> str:
        plan, home = self._plan, self._home(None, 0)
        output = home / f"{plan.split}.{PHRASE_BASED}"
        inputs = _contents(self._words, ["train", "valid", plan.split])
        arguments: list[object] = [self._words.path, plan.split, home / "model"]
        module = "fairseq_rare._experiment.phrase_based"
        self._translate(module, arguments, output, [*inputs], len(self._test.sources))
        shutil.rmtree(home / "model", ignore_errors=True)
        return ""

    def _gather(self) -> Table:
        plan, resources = self._plan, self._words.resources()
        runs: list[list[Scores]] = []
        for seed in plan.seeds:
            systems = [read_system(r.name, self._output(r, seed), self._test) for r in plan.recipes]
            evaluation = evaluate(self._test, systems, resources, self._masked)
            if not runs:
                write_report(
                    plan.work / f"{plan.split}.html", self._words, self._test, systems, evaluation
                )
            runs.append(evaluation.scores)
        head = ["system", "BLEU", "p", "chrF", "rare F1", "<unk>", "false words", "numbers kept"]
        head += ["attention", "sentences/s"]
        return [head, *(self._row(r, seeds) for r, *seeds in zip(plan.recipes, *runs, strict=True))]

    def _row(self, recipe: Recipe, runs: list[Scores]) -> list[str]:
        """Means over the seeds, but the highest p, the lowest agreement and the median speed."""
        first = runs[0]
        spread = f" ± {stdev(s.bleu for s in runs):.2f}" if len(runs) > 1 and recipe.model else ""
        agreement = speed = None
        if recipe.model:
            speed = median(_speed(self._output(recipe, seed)) for seed in self._plan.seeds)
            logs = (self._home(recipe.model, seed) / "attention.log" for seed in self._plan.seeds)
            lasts = (log.read_text(encoding="utf-8").splitlines()[-1] for log in logs)
            agreement = min(max(map(float, line.split())) for line in lasts)
            if agreement < COLLAPSED:
                logger.warning(
                    "warning: the attention of %s has collapsed; train it longer", recipe.name
                )
        return [
            recipe.name,
            cell(mean(s.bleu for s in runs), ".2f") + spread,
            cell(first.bleu_p and max(s.bleu_p or 0 for s in runs), ".3f"),
            cell(mean(s.chrf for s in runs)),
            cell(mean(s.rare_f1 for s in runs)),
            cell(mean(s.unk for s in runs), ".0f"),
            cell(first.false_words and mean(s.false_words or 0 for s in runs), ".0f"),
            cell(mean(s.numbers.percent for s in runs)) + "%",
            "" if agreement is None else f"{agreement:.0f}%",
            cell(speed, ".0f"),
        ]


def _speed(output: Path) -> float:
    """As `fairseq-generate` reports it, with replacement and restoration but not loading."""
    log = Path(f"{output}.log").read_text(encoding="utf-8")
    return float(re.findall(r"\(([0-9.]+) sentences/s", log)[-1])


def _contents(folder: Folder, splits: list[str]) -> list[object]:
    """What stands for the splits' text and all that was learnt from it."""
    steps = folder.manifest.steps
    names = [f"{split}.{side}" for split in splits for side in (SOURCE, TARGET)]
    names += ["lexicon", f"vectors.{SOURCE}", f"vectors.{TARGET}"]
    return [*folder.manifest.vocabularies, *(sorted(steps[name].files.items()) for name in names)]
