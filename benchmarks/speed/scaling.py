"""Start-up, and how `translate` copes with a large glossary, a long file and cores.

    python benchmarks/speed/scaling.py MODEL NEWS [--only ROWS]

MODEL is t5-small or its CTranslate2 folder, and NEWS has 1,000 English sentences or more.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from measuring import Row, in_parts, interleaved, print_rows, ratio, run, spread

import fairseq_rare
from fairseq_rare._files.atomic import write_lines
from fairseq_rare._files.lines import read_lines

_TRANSLATE = ["-m", "fairseq_rare", "translate", "-s", "en", "-t", "de"]
_CHECK = ["-m", "fairseq_rare", "check", "-s", "en", "-t", "de"]


def _command(*arguments: object, threads: int | None = 1) -> Callable[[int], object]:
    settings = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    settings |= {"OMP_NUM_THREADS": str(threads)} if threads else {}
    command = [sys.executable, *map(str, arguments)]
    return lambda _: subprocess.run(command, env=settings, check=True, capture_output=True)


def start_up(model: str, news: Sequence[str], work: Path) -> Iterator[Row]:
    """One line whose term has to be repaired, beside the library's loading and translating it.

    A second row is for checking that line's translation.
    """
    write_lines(work / "line", ["Copy 3 files to the folder."])
    write_lines(work / "terms.csv", ["folder,Ablage"])
    jobs = [
        _command(*_TRANSLATE, "--model", model, "--glossary", work / "terms.csv", work / "line"),
        _command(Path(__file__).with_name("libraries.py"), model, work / "line"),
    ]
    jobs[0](0)
    extra = [ours - theirs for ours, theirs in zip(*interleaved(jobs, [0], 5), strict=True)]
    yield spread("start-up of `translate`, beyond loading the model", extra, " s")

    write_lines(work / "translation", ["Kopieren Sie 3 Dateien in die Ablage."])
    files = ["--glossary", work / "terms.csv", "--source", work / "line", work / "translation"]
    check = _command(*_CHECK, *files)
    check(0)
    (seconds,) = interleaved([check], [0], 5)
    yield spread("whole time of `check` for one line, with a glossary", seconds, " s")


def glossary(model: str, news: Sequence[str], work: Path) -> Iterator[Row]:
    """Through a function that takes no time. The other entries start with words of the text."""
    words = sorted(set(re.findall(r"\b[a-z]{6,}\b", " ".join(news))))
    terms = [f"{word},{word.capitalize()}ung" for word in random.Random(1).sample(words, 100)]
    others = [f"{words[k % len(words)]} part{k},Teil{k}" for k in range(100_000 - len(terms))]
    jobs, size = [], 100
    for entries in (terms + others, terms):
        path = work / f"{len(entries)}.csv"
        write_lines(path, entries)
        translator, start = fairseq_rare.from_function(list, "en", "de"), time.perf_counter()
        translator.translate("", glossary=path)
        if len(entries) > len(terms):
            yield (
                "reading a glossary of 100,000 entries",
                f"{time.perf_counter() - start:.1f} s",
                "",
            )
        translator.translate(
            news, glossary=path
        )  # or the first to meet a word fills a shared cache
        jobs.append(
            lambda k, t=translator, p=path: t.translate(news[k * size :][:size], glossary=p)
        )
    name = "time a sentence with 100,000 entries / with 100"
    yield ratio(name, *in_parts(jobs, len(news) // size, 3))


def memory(model: str, news: Sequence[str], work: Path) -> Iterator[Row]:
    """Through `cat`. No two lines are alike."""
    peaks = []
    for count in (1_000_000, 10_000):
        write_lines(work / "lines", (f"Open {{name}} in file_{k}." for k in range(count)))
        arguments = ["--command", "cat", work / "lines", "-o", work / "out"]
        peaks.append(run(work / "log", *_TRANSLATE, *arguments)[1] * 1000)
    result = f"{peaks[0] / peaks[1]:.2f}× ({peaks[0]:.0f} MB)"
    yield "peak memory for a million lines / for 10,000", result, ""


def cores(model: str, news: Sequence[str], work: Path) -> Iterator[Row]:
    """It needs an idle machine."""
    write_lines(work / "lines", news[:100])
    arguments = [*_TRANSLATE, "--model", model, work / "lines"]
    jobs = [_command(*arguments), _command(*arguments, threads=None)]
    name = f"speed of `translate` on {os.cpu_count()} cores / on one"
    yield ratio(name, *interleaved(jobs, [0], 1))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            yield ratio("the same while another job takes a core", *interleaved(jobs, [0], 1))
        finally:
            busy.kill()


def main() -> None:
    groups = {each.__name__: each for each in (start_up, glossary, memory, cores)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("news", type=Path)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    args = parser.parse_args()
    news = list(read_lines(args.news))
    with tempfile.TemporaryDirectory() as work:
        print_rows(row for name in args.only for row in groups[name](args.model, news, Path(work)))


if __name__ == "__main__":
    main()
