"""Print the aligner's error rate against links that people made.

GOLD has links that count from 1: `i-j` is sure and `ipj` possible. The further tokenised text is
aligned along with the gold sentences, as a training corpus would be.
"""

import argparse
import re
from pathlib import Path

from fairseq_rare._files.lines import read_lines, read_sentences
from fairseq_rare._rare.preparation.align import SampleAligner, align_one_way, symmetrise
from fairseq_rare._rare.resources.corpus import Ragged, Text, as_links, evenly_spaced, text_of

SEED = 1


def read_text(*paths: Path) -> Text:
    sentences = []
    for path in paths:
        sentences += read_sentences(path)
    return text_of(sentences)


def align(source: Text, target: Text, share: float) -> Ragged:
    """Link the text as `prepare` does when its sample is this share of it."""
    rows = evenly_spaced(len(source), share)
    to_source = align_one_way(source, target, rows, SEED)
    to_target = align_one_way(target, source, rows, SEED)
    if len(rows) == len(source):
        return symmetrise(to_source, to_target)
    aligner = SampleAligner.count(source, target, rows, to_source, to_target)
    return aligner.link(source.sentences, target.sentences)


def error_rate(links: Ragged, gold: list[str]) -> float:
    """Return the alignment error rate of Och and Ney (2003)."""
    hits = total = 0
    for row, line in enumerate(gold):
        sure, possible = set(), set()
        for i, mark, j in re.findall(r"(\d+)([-p])(\d+)", line):
            link = (int(i) - 1, int(j) - 1)
            possible.add(link)
            if mark == "-":
                sure.add(link)
        found = set(as_links(links[row]))
        hits += len(found & sure) + len(found & possible)
        total += len(found) + len(sure)
    return 1 - hits / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "target", "gold"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("more", type=Path, nargs="*", metavar="MORE_SOURCE MORE_TARGET")
    parser.add_argument("--sample", type=float, default=1.0, help="the share that is trained on")
    args = parser.parse_args()
    if len(args.more) not in (0, 2):
        parser.error("give further text for both languages, or for neither")
    source = read_text(args.source, *args.more[:1])
    target = read_text(args.target, *args.more[1:])
    gold = list(read_lines(args.gold))
    links = align(source, target, args.sample)
    print(f"AER {error_rate(links, gold):.3f} on {len(gold)} of {len(links)} pairs")


if __name__ == "__main__":
    main()
