"""The rows on training and search. The rivals live in one process, and take turns at each batch."""

import logging
import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from fairseq import options, tasks, utils
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.trainer import Trainer
from measuring import Row, Setup, interleaved, ratio, run

import fairseq_rare.tasks.rare_translation  # noqa: F401
from fairseq_rare._evaluation.outputs import read_translations
from fairseq_rare._evaluation.scores import bleu
from fairseq_rare._experiment.commands import PLUGIN
from fairseq_rare._experiment.training import training_flags
from fairseq_rare._rare.folder.folder import TARGET, Folder

logging.disable(logging.INFO)

SIZES = {"500/1,000": (500, 1000), "128/128": (128, 128)}
"""Embeddings and hidden units: the paper's, and those of `rare_lstm_small`."""
BATCH = 64
_SAMPLED = ["--sampled-vocabulary", "3000"]
_DEVICE = "GPU" if torch.cuda.is_available() else "CPU"


def _build(setup: Setup, arch: str, size: str, *flags: str) -> tuple[Any, Any, Any]:
    """The config, the task and an untrained model."""
    embed, hidden = SIZES[size]
    words = f"--arch {arch} --dropout 0.15 --optimizer adam --lr 0.001 --batch-size {BATCH} "
    words += "--criterion label_smoothed_cross_entropy --label-smoothing 0.1 --clip-norm 1 "
    for half in ("encoder", "decoder"):
        words += f"--{half}-embed-dim {embed} --{half}-hidden-size {hidden} "
    if arch == "lstm":
        words += f"--task translation --encoder-bidirectional --decoder-out-embed-dim {embed}"
    else:
        words += "--task rare_translation"
    argv = [str(setup.data), "-s", setup.langs[0], "-t", setup.langs[1], *words.split(), *flags]
    args = options.parse_args_and_arch(options.get_training_parser(), argv)
    cfg = convert_namespace_to_omegaconf(args)
    task = tasks.setup_task(cfg.task)
    return cfg, task, task.build_model(cfg.model)


def _batches(task: Any, split: str, count: int | None) -> list[Sequence[int]]:
    """Some of the batches that `task` would make, as sentence numbers."""
    task.load_dataset(split)
    order = task.dataset(split).ordered_indices().tolist()
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    return random.Random(1).sample(batches, min(count or len(batches), len(batches)))


def _job(
    task: Any, split: str, batches: Sequence[Sequence[int]], step: Callable[[Any], object]
) -> Callable[[int], None]:
    if split not in task.datasets:
        task.load_dataset(split)
    dataset = task.dataset(split)
    samples = [dataset.collater([dataset[row] for row in batch]) for batch in batches]

    def job(number: int) -> None:
        step(utils.move_to_cuda(samples[number]) if _DEVICE == "GPU" else samples[number])
        if _DEVICE == "GPU":
            torch.cuda.synchronize()

    job(0)  # the first step sets up what the later ones share
    return job


def training(setup: Setup) -> Iterator[Row]:
    """Whole updates, with the optimiser. The batches are our task's, which pad the least."""
    variants = [[], _SAMPLED] + [[*_SAMPLED, "--amp"]] * setup.amp
    for size, count in zip(SIZES, (2, 8), strict=True):
        rivals = [_build(setup, "lstm", size)]
        rivals += [_build(setup, "rare_lstm", size, *flags) for flags in variants]
        batches, jobs = _batches(rivals[1][1], "train", count), []
        for cfg, task, model in rivals:
            trainer = Trainer(cfg, task, model, task.build_criterion(cfg.criterion))
            jobs.append(_job(task, "train", batches, lambda s, t=trainer: t.train_step([s])))
        stock, *ours = interleaved(jobs, range(len(batches)), setup.repeats)
        yield ratio(f"words/s in training on a {_DEVICE} / stock `lstm`, {size}", stock, ours[0])
        for flags, seconds in zip(variants[1:], ours[1:], strict=True):
            yield ratio(f"the same with `{' '.join(flags)}`", stock, seconds)


def _searching(
    cfg: Any, task: Any, model: Any, batches: Sequence[Sequence[int]]
) -> Callable[[int], None]:
    model.prepare_for_inference_(cfg)
    model.to("cuda" if _DEVICE == "GPU" else "cpu")
    generator = task.build_generator([model], cfg.generation)
    return _job(task, "test", batches, lambda s: task.inference_step(generator, [model], s))


def search(setup: Setup) -> Iterator[Row]:
    """The weights are random, so each translation is held to its source's length."""
    for size, count in zip(SIZES, (1, 3), strict=True):
        rivals = [_build(setup, "lstm", size), _build(setup, "rare_lstm", size)]
        rivals.append(_build(setup, "rare_lstm", size, "--rare-full-softmax"))
        batches = _batches(rivals[1][1], "test", count)
        for cfg, _, _ in rivals:
            cfg.generation.match_source_len = True
        jobs = [_searching(*rival, batches) for rival in rivals]
        stock, listed, whole = interleaved(jobs, range(len(batches)), setup.repeats)
        yield ratio(f"sentences/s in beam search / stock `lstm`, {size}", stock, listed)
        yield ratio("the same with `--rare-full-softmax`", stock, whole)


def _trained(setup: Setup) -> Path:
    home = setup.work / f"model-{setup.updates}"
    flags = [*training_flags(setup.updates), *_SAMPLED] + ["--amp"] * setup.amp
    if not (home / "checkpoint_best.pt").exists():
        arguments = [setup.data, *PLUGIN, "--save-dir", home, "--save-interval", 1000, *flags]
        run(setup.work / "train.log", "-m", "fairseq_cli.train", *arguments)
    return home / "checkpoint_best.pt"


_SEARCH = ["--max-len-a", "3", "--max-len-b", "10", "--batch-size", str(BATCH)]


def shortlist(setup: Setup) -> Iterator[Row]:
    references = list(Folder.open(setup.data).text("test", TARGET))
    command = ["-m", "fairseq_cli.generate", setup.data, *PLUGIN, "--path", _trained(setup)]
    for name, flags in (("the shortlist", []), ("the full softmax", ["--rare-full-softmax"])):
        log = setup.work / f"generate{''.join(flags)}.log"
        run(log, *command, "--restore-rare", "--num-workers", 0, *_SEARCH, *flags)
        outputs = [line.split() for line in read_translations(log, len(references), "test")]
        speed = float(re.findall(r"([0-9.]+) sentences/s", log.read_text(encoding="utf-8"))[-1])
        result = f"{bleu(outputs, references):.2f} BLEU, {speed:.0f} sentences/s"
        yield f"the trained 128/128 model with {name}", result, ""
