"""The aligner's error rate: alignment.py SOURCE TARGET GOLD [MORE_SOURCE MORE_TARGET].

GOLD has links that count from 1: `i-j` is sure and `ipj` possible. The further tokenised text is
aligned along with the gold sentences, as a training corpus would be.
"""

import re
import sys
from pathlib import Path

from fairseq_rare._files.lines import read_lines, read_sentences
from fairseq_rare._rare.preparation.align import align
from fairseq_rare._rare.resources.corpus import as_links, text_of


def main(source: Path, target: Path, gold: Path, *more: Path) -> None:
    sides = (
        text_of(words for path in paths for words in read_sentences(path))
        for paths in ((source, *more[:1]), (target, *more[1:]))
    )
    links = align(*sides, seed=1)
    hits = total = 0
    for row, line in enumerate(read_lines(gold)):
        marks = {(int(i) - 1, int(j) - 1): m for i, m, j in re.findall(r"(\d+)([-p])(\d+)", line)}
        sure = {link for link, mark in marks.items() if mark == "-"}
        found = set(as_links(links[row]))
        hits += len(found & sure) + len(found & marks.keys())
        total += len(found) + len(sure)
    print(f"AER {1 - hits / total:.3f} on {row + 1} of {len(links)} pairs")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
