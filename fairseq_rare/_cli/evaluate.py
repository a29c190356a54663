"""The commands that measure translations and models: `evaluate`, `mask` and `attention`."""

from __future__ import annotations

import argparse
import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import UsageError
from .._files.atomic import check_outputs
from .._files.lines import read_sentences
from .._rare.folder.folder import RARE, SOURCE, Folder, dictionary_name
from .arguments import Commands, add_command, format_table, integer, language

if TYPE_CHECKING:
    from .._evaluation.evaluation import Evaluation
    from .._evaluation.inputs import System, TestSet

# Each command imports its libraries when it runs, so that --help answers at once.


def add_commands(commands: Commands) -> None:
    _add_evaluate(commands)

    parser = add_command(
        commands,
        "mask",
        _mask,
        "hide 0 to 4 words of source sentences that have no rare word, for `evaluate --masked`",
    )
    parser.add_argument("data", type=Path, metavar="DIR")

    parser = add_command(
        commands, "attention", _attention, "print how well a model's attention follows the links"
    )
    parser.add_argument("data", metavar="DIR")
    parser.add_argument("--path", required=True, metavar="CKPT")
    parser.add_argument("--user-dir", metavar="DIR", help="the package of your own method")


def _add_evaluate(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", _evaluate, "score, check and compare translations")
    add = parser.add_argument
    # With nargs="?", argparse would not let flags stand between DIR and the translations.
    add(
        "data",
        metavar="[DIR]",
        help="a prepared folder, which says which words are rare; all texts are then tokenised",
    )
    outputs = add(
        "outputs",
        nargs="+",
        default=[],
        metavar="HYP",
        help="translations, or all that fairseq-generate printed; records are read from "
        "HYP.jsonl; the first is the baseline",
    )
    outputs.required = False
    add("--source", type=Path, required=True, metavar="F", help="the input")
    add(
        "--reference",
        type=Path,
        action="append",
        default=[],
        metavar="F",
        help="a reference translation; needed with DIR; may be repeated",
    )
    add(
        "--glossary",
        "--rare-glossary",
        type=Path,
        action="append",
        default=[],
        metavar="F",
        help="count this glossary's terms; may be repeated",
    )
    add("-s", "--source-lang", type=language, metavar="LANG", help="needed without DIR")
    add("-t", "--target-lang", type=language, metavar="LANG", help="needed without DIR")
    add("--json", action="store_true", help="print every figure and fault as JSON")
    add("--faults", action="store_true", help="list each fault, as is always done without DIR")
    add("--report", type=Path, metavar="F.html", help="write a page with the figures and examples")
    add("--examples", type=integer(0), default=0, metavar="N", help="show the last system's swaps")
    add("--masked", type=Path, metavar="HYP", help="a translation of what `mask` printed")


def _evaluate(args: argparse.Namespace) -> None:
    names = [args.data, *args.outputs]
    is_for_raw_text = args.glossary or args.source_lang or args.target_lang
    if is_for_raw_text and not Path(args.data).is_dir():
        from .evaluate_raw import evaluate_raw

        evaluate_raw(args, names)
    elif args.outputs and args.reference:
        _evaluate_with_folder(args)
    else:
        raise UsageError(
            "give a prepared folder, the translations and --reference; or, for raw text, the "
            "translations, -s and -t"
        )


def _evaluate_with_folder(args: argparse.Namespace) -> None:
    from .._evaluation.evaluation import evaluate
    from .._evaluation.inputs import check_texts, read_system, read_test_set

    if len(set(args.outputs)) < len(args.outputs):
        raise UsageError("a translation is named twice; give each once")
    folder = Folder.open(Path(args.data))
    inputs = [args.source, *args.reference, *args.glossary, args.masked, *_files_of(folder)]
    for name in args.outputs:
        inputs += [Path(name), Path(f"{name}.jsonl")]
    check_outputs(inputs, [args.report])

    glossary = folder.glossary(args.glossary) if args.glossary else None
    test = read_test_set(args.source, args.reference)
    systems = [read_system(name, Path(name), test) for name in args.outputs]
    resources = folder.resources()
    check_texts(test, args.reference, systems, resources)
    evaluation = evaluate(test, systems, resources, args.masked, glossary)

    if args.report:
        from .._evaluation.report import write_report

        write_report(args.report, folder, test, systems, evaluation)
    if args.json:
        print(json.dumps(dataclasses.asdict(evaluation), ensure_ascii=False, indent=1))
    else:
        _print_evaluation(evaluation, lists_faults=args.faults)
        _print_examples(test, systems, args.examples)


def _files_of(folder: Folder) -> list[Path]:
    files = list((folder.path / RARE).rglob("*"))
    for name in [*map(dictionary_name, folder.langs), *folder.manifest.own_files]:
        files.append(folder.path / name)
    return files


def _print_evaluation(evaluation: Evaluation, lists_faults: bool) -> None:
    from .._evaluation.tables import fault_table, score_table

    print(format_table(score_table(evaluation.scores)), end="\n\n")
    if any(scores.wrong_lines for scores in evaluation.scores):
        print(format_table(fault_table(evaluation.scores)), end="\n\n")
    for name, signature in evaluation.signatures.items():
        print(name, signature)
    if lists_faults:
        print()
        for scores in evaluation.scores:
            for fault in scores.faults:
                print(fault.describe(scores.system))


def _print_examples(test: TestSet, systems: list[System], count: int) -> None:
    """Print some sentences whose rare words the last system restored."""
    from .._evaluation.analyses import showcase

    last = systems[-1]
    if not last.records:
        return
    for row in showcase(test, last)[:count]:
        lines = [("source", " ".join(test.sources[row]))]
        for reference in test.references_of(row):
            lines.append(("reference", " ".join(reference)))
        for system in systems:
            lines.append((system.name, " ".join(system.outputs[row])))
        swaps = []
        for entry in last.records[row]["rare"]:
            translation = " ".join(entry["translation"])
            swaps.append(f"{entry['word']} → {entry['substitute']} → {translation}")
        lines.append(("substitutions", ";  ".join(swaps)))

        width = max(len(label) for label, _ in lines)
        print()
        for label, text in lines:
            print(f"{label:>{width}}:  {text}")


def _mask(args: argparse.Namespace) -> None:
    from .._evaluation.curves import mask_sources

    check_outputs([], [])  # The shell may have redirected the output onto the input.
    known = Folder.open(args.data).known(SOURCE)
    for words in mask_sources(list(read_sentences(None)), known):
        print(" ".join(words))


def _attention(args: argparse.Namespace) -> None:
    from .._fairseq.training.attention import agreement, count_layers
    from ..tasks._loading import load

    flags = []
    if args.user_dir:
        if not Path(args.user_dir).is_dir():
            raise UsageError(f"{args.user_dir}: no such folder; check --user-dir")
        flags = ["--user-dir", args.user_dir]
    _, task, models = load(args.data, args.path, flags)
    batches = task.setup.probe(replace_pairs=True)
    for model in models:
        layers = range(max(count_layers(model), 1))
        shares = [agreement(model, layer, batches) for layer in layers]
        print(" ".join(f"{100 * share:.1f}" for share in shares))
