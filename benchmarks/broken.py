"""How many of the broken lines in systems' outputs `check` finds. See docs/check.md.

    broken.py SOURCE_LANG TARGET_LANG SOURCE OUTPUT [OUTPUT …] [--commentary LABELS]

Empty lines and altered handles and URLs are told by this file's own patterns. Commentary takes a
reader to tell, so LABELS lists those lines: an output's file name and a line number on each row.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import fairseq_rare
from fairseq_rare._files.lines import read_lines

HANDLE_OR_URL = re.compile(r"(?<!\w)@\w+|https?://\S*[\w/]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs=2)
    parser.add_argument("source", type=Path)
    parser.add_argument("outputs", type=Path, nargs="+")
    parser.add_argument("--commentary", type=Path)
    parser.add_argument("--show", action="store_true", help="print what is not called wrong")
    args = parser.parse_args()
    labelled = set(read_lines(args.commentary)) if args.commentary else set()
    broken: Counter[str] = Counter()
    reported: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for path in args.outputs:
        pairs = zip(read_lines(args.source), read_lines(path), strict=True)
        for number, (source, output) in enumerate(pairs, 1):
            if not output.strip():
                kind = "empty"
            elif f"{path.name} {number}" in labelled:
                kind = "commentary"
            elif Counter(HANDLE_OR_URL.findall(source)) - Counter(HANDLE_OR_URL.findall(output)):
                kind = "altered handle or URL"
            else:
                continue
            faults = fairseq_rare.check(source, output, *args.languages)
            is_wrong = any(fault.certain for fault in faults)
            broken[kind] += 1
            reported[kind] += bool(faults)
            wrong[kind] += is_wrong
            if args.show and not is_wrong:
                print(kind, source, output, faults, sep="\n  ")
    for kind, count in broken.items():
        print(f"{kind}: {count} lines, {reported[kind]} reported, {wrong[kind]} of them as wrong")


if __name__ == "__main__":
    main()
