"""`experiment`."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from .._errors import UsageError
from .._experiment.systems import NAMES, PAPER, recipe
from .._files.atomic import check_outputs, write_lines
from .._files.lines import find_text
from .arguments import Commands, add_command, add_languages, comma_list, format_table, integer


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "experiment",
        _experiment,
        "train and compare systems under one budget; run it again to resume",
    )
    add = parser.add_argument
    add_languages(parser)
    for split in ("train", "valid"):
        add(f"--{split}pref", required=True, metavar="P", help="tokenised text in P.LANG")
    add("--testpref", type=comma_list, required=True, metavar="P[,P]", help="test, test1, …")
    add("--workdir", type=Path, required=True, metavar="DIR")
    add(
        "--systems",
        type=comma_list,
        default=PAPER,
        metavar="A,B",
        help=f"{NAMES} (default: {PAPER})",
    )
    add("--seeds", type=_seeds, default="1", metavar="N,N")
    add(
        "--max-update",
        type=integer(1),
        default=3000,
        metavar="N",
        help="for each model, of 64 pairs",
    )
    add("--gen-subset", default="test", metavar="SPLIT", help="valid, test (the default), test1, …")
    add("--workers", type=integer(1, 256), default=1, metavar="N", help="models trained at once")
    add("--train-flags", type=shlex.split, default=[], metavar="'…'", help="more for fairseq-train")
    add("--generate-flags", type=shlex.split, default=[], metavar="'…'", help="more for the search")
    add("--prepare-flags", type=shlex.split, default=[], metavar="'…'", help="more for `prepare`")


def _seeds(text: str) -> list[int]:
    return list(dict.fromkeys(map(integer(0), text.split(","))))


def _experiment(args: argparse.Namespace) -> None:
    recipes = [recipe(name) for name in dict.fromkeys(args.systems)]
    if not recipes:
        raise UsageError(f"--systems needs some of {NAMES}")
    splits = ["valid", *(f"test{k or ''}" for k in range(len(args.testpref)))]
    if args.gen_subset not in splits:
        raise UsageError(f"--gen-subset must be one of {', '.join(splits)}")
    from .._experiment.experiment import Experiment, Plan
    from .._experiment.folders import Corpus

    corpus = Corpus(
        (args.source_lang, args.target_lang),
        (args.trainpref, args.validpref, *args.testpref),
        (args.nwordssrc, args.nwordstgt),
        args.prepare_flags,
    )
    summary = args.workdir / f"{args.gen_subset}.md"
    texts = [find_text(prefix, lang) for prefix in corpus.prefixes for lang in corpus.langs]
    check_outputs(texts, [summary, summary.with_suffix(".html")])
    plan = Plan(
        corpus,
        recipes,
        args.seeds,
        args.max_update,
        args.train_flags,
        args.generate_flags,
        args.gen_subset,
        args.workdir,
        args.workers,
    )
    table = format_table(Experiment(plan).run())
    write_lines(summary, [table])
    print(f"{table}\n\nThe report is {args.workdir / args.gen_subset}.html")
