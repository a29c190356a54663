"""How often `check` calls people's translations wrong, what it finds, and how fast it is.

    check.py SOURCE_LANG TARGET_LANG --text SOURCE TRANSLATION
    check.py SOURCE_LANG TARGET_LANG --table PAIRS.tsv [PAIRS.tsv …]
    check.py SOURCE_LANG TARGET_LANG --catalogues F.po [F.po …]

Faults are planted by this file's own patterns, not by the product's. See docs/check.md.
"""

import argparse
import random
import re
import time
from collections.abc import Callable
from pathlib import Path

import polib

import fairseq_rare
from fairseq_rare._files.lines import read_lines

Pair = tuple[str, str]


def rename_placeholder(source: str, translation: str, rng: random.Random) -> str | None:
    names = list(re.finditer(r"(?<=%\()\w+(?=\))|(?<=\{)\w+(?=\})", translation))
    if not names:
        return None
    name = rng.choice(names)
    return translation[: name.start()] + name[0][::-1] + "e" + translation[name.end() :]


def lose_tag(source: str, translation: str, rng: random.Random) -> str | None:
    tags = [tag for tag in re.finditer(r"</?\w+[^<>]*>", translation) if tag[0] in source]
    if not tags:
        return None
    tag = rng.choice(tags)
    return translation[: tag.start()] + translation[tag.end() :]


def change_number(source: str, translation: str, rng: random.Random) -> str | None:
    """Add a zero to a number that both sides write alike, or change its last digit."""
    number = r"(?<![0-9A-Za-z_.,%{&#])[0-9]+(?![0-9A-Za-z_]|[.,][0-9])"
    in_source = re.findall(number, source)
    numbers = [found for found in re.finditer(number, translation) if found[0] in in_source]
    if not numbers:
        return None
    old = rng.choice(numbers)
    new = rng.choice([str(int(old[0]) * 10 or 7), old[0][:-1] + str((int(old[0][-1]) + 3) % 10)])
    return translation[: old.start()] + new + translation[old.end() :]


PLANTERS: list[Callable[[str, str, random.Random], str | None]] = [
    rename_placeholder,
    lose_tag,
    change_number,
]


def read_pairs(args: argparse.Namespace) -> list[Pair]:
    pairs: list[Pair] = []
    if args.text:
        pairs += zip(*map(read_lines, args.text), strict=True)
    for path in args.table or ():
        for line in read_lines(path):
            source, translation = line.split("\t")[:2]
            pairs.append((source, translation))
    for path in args.catalogues or ():
        for entry in polib.pofile(str(path)).translated_entries():
            if entry.msgid_plural:
                pairs.append((entry.msgid_plural, entry.msgstr_plural[max(entry.msgstr_plural)]))
            else:
                pairs.append((entry.msgid, entry.msgstr))
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source_lang")
    parser.add_argument("target_lang")
    parser.add_argument("--text", type=Path, nargs=2)
    parser.add_argument("--table", type=Path, nargs="+")
    parser.add_argument("--catalogues", type=Path, nargs="+")
    parser.add_argument("--half", choices=["odd", "even"], help="take only these lines")
    parser.add_argument("--show", choices=["wrong", "unclear", "missed"], help="print those lines")
    args = parser.parse_args()
    pairs = read_pairs(args)
    if args.half:
        pairs = pairs[["odd", "even"].index(args.half) :: 2]

    def check(source: str, translation: str) -> list[fairseq_rare.Fault]:
        return fairseq_rare.check(source, translation, args.source_lang, args.target_lang)

    counts = {"wrong": 0, "unclear": 0}
    passed = []
    for source, translation in pairs:  # This pass also loads the languages' tables.
        faults = check(source, translation)
        if any(fault.certain for fault in faults):
            verdict = "wrong"
        else:
            verdict = "unclear"
            passed.append((source, translation))
        if faults:
            counts[verdict] += 1
        if faults and args.show == verdict:
            print(source, translation, [fault.message for fault in faults], sep="\n  ")
    start = time.process_time()
    for source, translation in pairs:
        check(source, translation)
    speed = len(pairs) / (time.process_time() - start)
    shares = [f"{count} {name} ({count / len(pairs):.1%})" for name, count in counts.items()]
    print(f"{len(pairs)} lines: {', '.join(shares)}; {speed:,.0f} lines a second")

    rng = random.Random(1)
    for plant in PLANTERS:
        planted = found = 0
        for source, translation in passed:
            damaged = plant(source, translation, rng)
            if damaged is None:
                continue
            planted += 1
            if any(fault.certain for fault in check(source, damaged)):
                found += 1
            elif args.show == "missed":
                print(source, damaged, sep="\n  ")
        if planted:
            print(f"{plant.__name__}: {found} of {planted} found")


if __name__ == "__main__":
    main()
