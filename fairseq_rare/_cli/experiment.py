"""The `experiment` command, which trains and compares systems under one budget."""

from __future__ import annotations

import argparse
import shlex
import sys
from pathlib import Path

from .._errors import UsageError
from .._experiment.systems import DEFAULT_SYSTEMS, SYSTEM_NAMES, recipe
from .._files.atomic import check_outputs, write_lines
from .._files.lines import find_text
from .._rare.methods.registry import import_user_dir
from .arguments import Commands, add_command, comma_list, format_table, integer, language
from .prepare import add_vocabulary_sizes


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "experiment",
        _experiment,
        "train and compare systems under one budget; run it again to resume",
    )
    add = parser.add_argument
    add("-s", "--source-lang", required=True, type=language, metavar="LANG")
    add("-t", "--target-lang", required=True, type=language, metavar="LANG")
    add_vocabulary_sizes(parser)
    for split in ("train", "valid"):
        add(f"--{split}pref", required=True, metavar="P", help="tokenised text in P.LANG")
    add("--testpref", type=comma_list, required=True, metavar="P[,P]", help="test, test1, …")
    add(
        "--reference",
        type=Path,
        action="append",
        default=[],
        metavar="F",
        help="a tokenised reference for --gen-subset, beside its P.LANG if any; may be repeated",
    )
    add("--workdir", type=Path, required=True, metavar="DIR")
    add(
        "--systems",
        type=comma_list,
        default=DEFAULT_SYSTEMS,
        metavar="A,B",
        help=f"{SYSTEM_NAMES} (default: {DEFAULT_SYSTEMS})",
    )
    add("--user-dir", type=Path, metavar="DIR", help="a package that registers your own methods")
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
    seeds = map(integer(0), text.split(","))
    return list(dict.fromkeys(seeds))


def _experiment(args: argparse.Namespace) -> None:
    if args.user_dir:
        _import_own_methods(args.user_dir)
    recipes = [recipe(name) for name in dict.fromkeys(args.systems)]
    if not recipes:
        raise UsageError(f"--systems needs some of {SYSTEM_NAMES}")
    prefixes = _prefixes_by_split(args)
    if args.gen_subset not in prefixes:
        raise UsageError(f"--gen-subset must be one of {', '.join(prefixes)}")

    # These load slow libraries, which --help and a mistake in the flags should not wait for.
    from .._experiment.experiment import Experiment, ExperimentPlan
    from .._experiment.folders import Corpus

    corpus = Corpus(
        langs=(args.source_lang, args.target_lang),
        prefixes=(args.trainpref, args.validpref, *args.testpref),
        sizes=(args.nwordssrc, args.nwordstgt),
        flags=args.prepare_flags,
    )
    summary = args.workdir / f"{args.gen_subset}.md"
    report = summary.with_suffix(".html")
    check_outputs([*corpus.files(corpus.langs), *args.reference], [summary, report])
    _check_references(args.reference, prefixes[args.gen_subset], args.source_lang)
    plan = ExperimentPlan(
        corpus=corpus,
        recipes=recipes,
        seeds=args.seeds,
        updates=args.max_update,
        training_flags=args.train_flags,
        search_flags=args.generate_flags,
        split=args.gen_subset,
        references=args.reference,
        user_dir=args.user_dir.resolve() if args.user_dir else None,
        work=args.workdir,
        workers=args.workers,
    )
    table = format_table(Experiment(plan).run())
    write_lines(summary, [table])
    print(f"{table}\n\nThe report is {report}")


def _import_own_methods(user_dir: Path) -> None:
    import_user_dir(user_dir)
    is_our_package = user_dir.resolve() == Path(__file__).resolve().parents[1]
    if "fairseq_rare.methods" not in sys.modules and not is_our_package:
        raise UsageError(
            f"{user_dir}: does not import fairseq_rare.methods, so fairseq would not find our "
            "task; import it in __init__.py"
        )


def _prefixes_by_split(args: argparse.Namespace) -> dict[str, str]:
    """Name the sets that can be translated as fairseq does: valid, test, test1 and so on."""
    prefixes = {"valid": args.validpref}
    for number, prefix in enumerate(args.testpref):
        prefixes[f"test{number or ''}"] = prefix
    return prefixes


def _check_references(references: list[Path], prefix: str, source_lang: str) -> None:
    """Refuse a reference of the wrong length now, and not after the corpus has been prepared."""
    from .._evaluation.inputs import read_test_set

    source = find_text(prefix, source_lang)
    if source and references:
        read_test_set(source, references)
