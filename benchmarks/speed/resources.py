"""The rows on making and reading a prepared folder. Each run is a process of its own."""

import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

from measuring import Row, Setup, interleaved, ratio, run, spread

_HERE = Path(__file__).parent


def prepare(setup: Setup) -> Iterator[Row]:
    source, target = setup.langs
    for lang in setup.langs:
        with open(setup.text / f"train.{lang}", "rb") as lines:
            tenth = list(itertools.islice(lines, 0, None, 10))
        (setup.work / f"tenth.{lang}").write_bytes(b"".join(tenth))

    def once(train: Path, folder: Path, *flags: str) -> tuple[float, float]:
        if flags:
            shutil.rmtree(folder, ignore_errors=True)
        return run(
            setup.work / f"{folder.name}{'' if flags else '.bi-lm'}.log",
            *("-m", "fairseq_rare", "prepare", "-s", source, "-t", target, "--trainpref", train),
            *("--validpref", setup.text / "valid", "--testpref", setup.text / "test"),
            *("--nwordssrc", setup.words, "--nwordstgt", setup.words),
            *("--destdir", folder, "--workers", 2, *flags),
        )

    small = (setup.work / "tenth", setup.work / "small", "--skip-bi-lm")
    before, whole = once(*small), once(setup.text / "train", setup.data, "--skip-bi-lm")
    after, rest = once(*small), once(setup.text / "train", setup.data)
    for name, (seconds, memory) in (
        ("`prepare --skip-bi-lm --workers 2`", whole),
        ("the same on a tenth of the pairs", before),
        ("`prepare` again, to add what `bi-lm` needs", rest),
    ):
        yield name, f"{seconds / 60:.1f} min, {memory:.1f} GB", ""
    yield ratio("`prepare`'s time, all / a tenth", [whole[0]] * 2, [before[0], after[0]])


def loading(setup: Setup) -> Iterator[Row]:
    log, seconds = setup.work / "loading.log", []
    for _ in range(setup.repeats):
        run(log, _HERE / "load_folder.py", setup.data)
        seconds.append(float(log.read_text().split()[-1]))
    yield spread("loading `rare/` for generation", seconds, " s")


def batches(setup: Setup) -> Iterator[Row]:
    def epoch(task: str, workers: int = 0) -> float:
        arguments = [setup.data, task, *setup.langs, workers]
        return run(setup.work / "batches.log", _HERE / "read_epoch.py", *arguments)[1]

    jobs = [lambda _: epoch("rare_translation"), lambda _: epoch("translation")]
    name = "time of start-up and an epoch of batches / stock `translation`"
    yield ratio(name, *interleaved(jobs, [0], setup.repeats))
    memory = (f"{epoch('rare_translation', workers):.2f}" for workers in (1, 4))
    yield "memory of that epoch with 1 and 4 loader workers", f"{' and '.join(memory)} GB", ""
