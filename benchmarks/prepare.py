"""Measure `prepare --skip-bi-lm` on a large corpus: its time, its memory and its shards.

TEXT is a folder with tokenised train, valid and test files. Each row is printed when it is known.
"""

import argparse
import os
import shutil
import string
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from fairseq_rare._files.lines import read_sentences
from fairseq_rare._rare.folder.folder import Folder

ROOT = Path(__file__).absolute().parents[1]
WORDS = 30_000
SHARDS = 4
SECONDS_BETWEEN_READINGS = 1
MARK = "\0"
"""This shows where a rare word differs from copy to copy. No text that we read can hold it."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        time_taken = f"{self.seconds:.0f} s, {self.cpu_seconds:.0f} s of CPU"
        return f"{time_taken}, {self.peak_bytes / 1e9:.2f} GB"

    def over(self, other: "Cost") -> str:
        seconds, cpu = self.seconds / other.seconds, self.cpu_seconds / other.cpu_seconds
        return f"{seconds:.2f}× the time, {cpu:.2f}× the CPU time"


def measure(command: list[object], checkout: Path, log: Path) -> Cost:
    """Run a command in `checkout`, and watch it and all its children.

    Memory is their proportional set size, in which a page that several share counts once.
    """
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    start = time.perf_counter()
    with open(log, "wb") as stream:
        process = psutil.Popen(
            list(map(str, command)),
            stdout=stream,
            stderr=subprocess.STDOUT,
            cwd=checkout,
            env=environment,
        )
    cpu_seconds = {}
    peak_bytes = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            memory = 0
            for member in [process, *process.children(recursive=True)]:
                times = member.cpu_times()
                cpu_seconds[member.pid] = times.user + times.system
                memory += member.memory_full_info().pss
            peak_bytes = max(peak_bytes, memory)
        time.sleep(SECONDS_BETWEEN_READINGS)
    if process.wait():
        sys.exit(f"failed; see {log}")
    return Cost(time.perf_counter() - start, sum(cpu_seconds.values()), peak_bytes)


def prepare(
    args: argparse.Namespace, checkout: Path, train: Path, folder: Path, *flags: object
) -> Cost:
    command = [sys.executable, "-m", "fairseq_rare", "prepare", "--skip-bi-lm", *flags]
    command += ["-s", args.source_lang, "-t", args.target_lang, "--trainpref", train]
    command += ["--validpref", args.text / "valid", "--testpref", args.text / "test"]
    command += ["--nwordssrc", WORDS, "--nwordstgt", WORDS, "--workers", args.workers]
    return measure([*command, "--destdir", folder], checkout, folder.with_suffix(".log"))


def prepare_anew(args: argparse.Namespace, checkout: Path, train: Path, name: str) -> Cost:
    shutil.rmtree(args.workdir / name, ignore_errors=True)
    return prepare(args, checkout, train, args.workdir / name)


def write_copies(original: Path, larger: Path, copies: int) -> None:
    """Repeat a text. In each further copy, the words outside the vocabulary are new ones.

    They change after their first letter, so their stems are new to the aligner too.
    """
    counts: Counter[str] = Counter()
    for words in read_sentences(original):
        counts.update(words)
    spellings = {word: word[0] + MARK + word[1:] for word in counts}
    spellings.update((word, word) for word, _ in counts.most_common(WORDS))
    lines = [" ".join(map(spellings.get, words)) + "\n" for words in read_sentences(original)]
    template = "".join(lines)
    with open(larger, "w", encoding="utf-8") as stream:
        stream.write(template.replace(MARK, ""))
        for letter in string.ascii_lowercase[: copies - 1]:
            stream.write(template.replace(MARK, "q" + letter))


def count_unknown(paths: list[Path], method: str) -> int:
    """Count the `<unk>` in the batches that a model gets from these folders."""
    from fairseq_rare._fairseq.dictionary import OpenDictionary
    from fairseq_rare._fairseq.training.datasets import Layout
    from fairseq_rare._fairseq.training.metadata import Choice
    from fairseq_rare._fairseq.training.setup import MethodSetup
    from fairseq_rare._rare.methods.base import Options

    folders = [Folder.open(path) for path in paths]
    dictionaries = tuple(map(OpenDictionary, folders[0].dictionaries))
    choice = Choice(method, frozenset(), None, None)
    setup = MethodSetup(folders[0], dictionaries, choice, Options())
    unknown, unk = 0, dictionaries[0].unk()
    for folder in folders:
        dataset = setup.replaced(folder, "train", Layout(), training=True, links=False)
        for rows in dataset.batch_by_size(dataset.ordered_indices(), max_tokens=100_000):
            batch = dataset.collater(rows.tolist())
            unknown += int((batch["net_input"]["src_tokens"] == unk).sum())
            unknown += int((batch["target"] == unk).sum())
    return unknown


def compare_shards(args: argparse.Namespace) -> None:
    whole, sharded = args.workdir / "whole", args.workdir / "sharded"
    shutil.rmtree(sharded, ignore_errors=True)
    shutil.copytree(whole, sharded)
    prepare(args, ROOT, args.text / "train", sharded, "--shards", SHARDS)
    in_shards = count_unknown(sorted(sharded.glob("shard*")), "bi-sim")
    print(
        f"<unk> under bi-sim: {in_shards:,} in shards, {count_unknown([whole], 'bi-sim'):,} whole"
    )


def parse_arguments() -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("text", type=absolute, metavar="TEXT")
    add("-s", "--source-lang", required=True)
    add("-t", "--target-lang", required=True)
    add("--workdir", type=absolute, required=True)
    add("--workers", type=int, default=2)
    add("--baseline", type=absolute, help="a checkout of another version, to run first")
    add("--copies", type=int, choices=range(2, 28), metavar="N", help="also run on N copies")
    args = parser.parse_args()
    if args.copies:
        for lang in (args.source_lang, args.target_lang):
            path = args.text / f"train.{lang}"
            if not path.is_file():
                parser.error(f"--copies needs {path} as plain text; unpack it if it is compressed")
    return args


def main() -> None:
    args = parse_arguments()
    args.workdir.mkdir(parents=True, exist_ok=True)
    sys.stdout.reconfigure(line_buffering=True)
    train = args.text / "train"
    if args.baseline:
        baseline = prepare_anew(args, args.baseline, train, "baseline")
        print(f"the baseline: {baseline}")
    once = prepare_anew(args, ROOT, train, "whole")
    print(f"this checkout: {once}")
    if args.baseline:
        print(f"this checkout / the baseline: {once.over(baseline)}")
    if args.copies:
        for lang in (args.source_lang, args.target_lang):
            write_copies(args.text / f"train.{lang}", args.workdir / f"copies.{lang}", args.copies)
        larger = prepare_anew(args, ROOT, args.workdir / "copies", "larger")
        print(f"{args.copies} copies: {larger}; {larger.over(once)}")
    compare_shards(args)


if __name__ == "__main__":
    main()
