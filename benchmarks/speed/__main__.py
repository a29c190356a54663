"""Time preparing, training and search beside their stock peers.

    python benchmarks/speed -s fr -t en --text DIR --workdir WORK

DIR holds tokenised train, valid and test text. Each group of rows is kept in WORK as it ends, so a
run can be resumed, and `--again` measures some groups anew.
"""

import argparse
import json
import os
import sys
from pathlib import Path

# One thread for each side of a comparison, unless the caller says otherwise.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import networks
import resources
from measuring import Setup, print_rows

GROUPS = {
    "prepare": resources.prepare,
    "loading": resources.loading,
    "batches": resources.batches,
    "training": networks.training,
    "search": networks.search,
    "shortlist": networks.shortlist,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("-s", "--source-lang", required=True)
    add("-t", "--target-lang", required=True)
    add("--text", type=Path, required=True, metavar="DIR")
    add("--workdir", type=Path, required=True, metavar="WORK")
    add("--words", type=int, default=30_000, help="in each vocabulary")
    add("--updates", type=int, default=3000, help="for the one model that is trained")
    add("--repeats", type=int, default=3)
    add("--amp", action="store_true", help="time `--amp` too, and train with it; needs bfloat16")
    add("--only", nargs="+", choices=GROUPS, default=GROUPS, help="all need `prepare` to have run")
    add("--again", nargs="+", choices=GROUPS, default=())
    args = parser.parse_args()
    langs = (args.source_lang, args.target_lang)
    setup = Setup(langs, args.text, args.workdir, args.words, args.updates, args.repeats, args.amp)
    args.workdir.mkdir(parents=True, exist_ok=True)
    table = []
    for name in args.only:
        kept = args.workdir / f"{name}.json"
        if name in args.again or not kept.exists():
            print(f"{name} …", file=sys.stderr)
            kept.write_text(json.dumps(list(GROUPS[name](setup))))
        table += json.loads(kept.read_text())
    print_rows(table)


if __name__ == "__main__":
    main()
