"""What a large memory costs: to index it once, and then for each sentence.

    memory_scale.py make FOLDER MEMORY.tsv        # writes 10000.tsv and 1000000.tsv
    memory_scale.py index FOLDER PAIRS
    memory_scale.py translate FOLDER PAIRS MODEL TEST.tsv

The memories are made up from an English-German table: each pair joins two of its short pairs.
Each step is a process of its own, so that its peak memory is its own. See docs/memories.md.
"""

import os
import random
import resource
import sys
import time
from pathlib import Path

import fairseq_rare
from fairseq_rare._documents.memories import read_memory
from fairseq_rare._files.lines import read_lines
from fairseq_rare._languages.pair import Languages

SIZES = (10_000, 1_000_000)
MAX_WORDS = 12
SENTENCES = 100
WARM_UP_SENTENCES = 10


def make(folder: Path, table: str) -> None:
    rows = [line.split("\t") for line in read_lines(Path(table))]
    short = [row for row in rows if len(row[0].split()) <= MAX_WORDS]
    folder.mkdir(parents=True, exist_ok=True)
    for size in SIZES:
        rng = random.Random(1)
        with (folder / f"{size}.tsv").open("w", encoding="utf-8") as stream:
            for _ in range(size):
                first, second = rng.sample(short, 2)
                print(f"{first[0]}: {second[0]}\t{first[1]}: {second[1]}", file=stream)


def index(folder: Path, size: str) -> None:
    start = time.process_time()
    memory = read_memory([folder / f"{size}.tsv"], Languages("en", "de"))
    print(f"{len(memory):,} pairs in {time.process_time() - start:.1f} s; {peak()}")


def translate(folder: Path, size: str, model: str, test: str) -> None:
    sources = [line.split("\t")[0] for line in read_lines(Path(test))]
    memory = folder / f"{size}.tsv"
    translator = fairseq_rare.from_pretrained(model, source_lang="en", target_lang="de")
    translator.translate(sources[-WARM_UP_SENTENCES:])
    start = time.process_time()
    translator.translate([], memory=memory)
    opened = time.process_time()
    translator.translate(sources[:SENTENCES], memory=memory)
    each = (time.process_time() - opened) / SENTENCES
    print(f"{size} pairs: opened in {opened - start:.2f} s; {each:.3f} s a sentence; {peak()}")


def peak() -> str:
    return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB"


if __name__ == "__main__":
    step, folder_name, *arguments = sys.argv[1:]
    os.environ["XDG_CACHE_HOME"] = str(Path(folder_name, "cache").absolute())
    {"make": make, "index": index, "translate": translate}[step](Path(folder_name), *arguments)
