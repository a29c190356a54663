"""`evaluate`, `mask` and `attention`."""

from __future__ import annotations

import argparse
import dataclasses
import json
from pathlib import Path

from .._errors import UsageError
from .._files.atomic import check_outputs
from .._files.lines import read_sentences
from .._rare.folder.folder import RARE, SOURCE, Folder, dictionary_name
from .arguments import Commands, add_command, format_table, integer, language


def add_commands(commands: Commands) -> None:
    add = add_command(
        commands, "evaluate", _evaluate, "score and compare translations"
    ).add_argument
    # With nargs="?", argparse would not let flags stand between DIR and the translations.
    add(
        "data",
        metavar="[DIR]",
        help="a prepared folder, which says which words are rare; all texts are then tokenised",
    )
    add(
        "outputs",
        nargs="+",
        default=[],
        metavar="HYP",
        help="translations, or all that fairseq-generate printed; records are read from "
        "HYP.jsonl; the first is the baseline",
    ).required = False
    add("--source", type=Path, required=True, metavar="F", help="the input")
    add("--reference", type=Path, metavar="F", help="the references; needed with DIR")
    add(
        "--glossary",
        "--rare-glossary",
        type=Path,
        metavar="F",
        help="count this glossary's terms; without DIR, list the misses in raw text",
    )
    for short, side in (("-s", "source"), ("-t", "target")):
        add(short, f"--{side}-lang", type=language, metavar="LANG", help="needed without DIR")
    add("--json", action="store_true", help="print every figure as JSON")
    add("--report", type=Path, metavar="F.html", help="write a page with the figures and examples")
    add("--examples", type=integer(0), default=0, metavar="N", help="show the last system's swaps")
    add("--masked", type=Path, metavar="HYP", help="a translation of what `mask` printed")

    parser = add_command(
        commands, "mask", _mask, "mask 0 to 4 words in the sentences that have no rare word"
    )
    parser.add_argument("data", type=Path, metavar="DIR")

    parser = add_command(
        commands, "attention", _attention, "print how well a model's attention follows the links"
    )
    parser.add_argument("data", metavar="DIR")
    parser.add_argument("--path", required=True, metavar="CKPT")


def _evaluate(args: argparse.Namespace) -> None:
    names = [args.data, *args.outputs]
    if args.glossary and not Path(names[0]).is_dir():
        from .evaluate_terms import evaluate_terms

        evaluate_terms(args, names)
    elif len(names) < 2 or args.reference is None:
        raise UsageError(
            "give a prepared folder, the translations and --reference; or --glossary, -s and -t"
        )
    else:
        args.data, args.outputs = Path(names[0]), names[1:]
        _evaluate_with_folder(args)


def _evaluate_with_folder(args: argparse.Namespace) -> None:
    from .._evaluation.analyses import showcase
    from .._evaluation.evaluation import evaluate, score_table
    from .._evaluation.inputs import check_texts, read_system, read_test_set

    if len(set(args.outputs)) < len(args.outputs):
        raise UsageError("a translation is named twice; give each once")
    folder = Folder.open(args.data)
    inputs = [args.source, args.reference, args.masked, args.glossary]
    inputs += [Path(name + end) for name in args.outputs for end in ("", ".jsonl")]
    check_outputs([*inputs, *_files_of(folder)], [args.report])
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
        return
    print(format_table(score_table(evaluation.scores)) + "\n")
    for name, signature in evaluation.signatures.items():
        print(name, signature)
    for row in showcase(test, systems[-1])[: args.examples]:
        lines = [("source", test.sources[row]), ("reference", test.references[row])]
        lines += [(system.name, system.outputs[row]) for system in systems]
        swaps = (systems[-1].records or [])[row]["rare"]
        steps = (f"{e['word']} → {e['substitute']} → {' '.join(e['translation'])}" for e in swaps)
        lines.append(("substitutions", [";  ".join(steps)]))
        width = max(len(name) for name, _ in lines)
        print("".join(f"\n{name:>{width}}:  {' '.join(words)}" for name, words in lines))


def _files_of(folder: Folder) -> list[Path]:
    names = [*map(dictionary_name, folder.langs), *folder.manifest.own_files]
    return [*(folder.path / name for name in names), *(folder.path / RARE).rglob("*")]


def _mask(args: argparse.Namespace) -> None:
    from .._evaluation.analyses import mask

    check_outputs([], [])  # the shell's redirections
    known = Folder.open(args.data).known(SOURCE)
    for words in mask(list(read_sentences(None)), known):
        print(" ".join(words))


def _attention(args: argparse.Namespace) -> None:
    from .._fairseq.training.attention import agreement, count_layers
    from ..tasks._loading import load

    _, task, models = load(args.data, args.path, [])
    batches = task.setup.probe(replace_pairs=True)
    for model in models:
        shares = [agreement(model, layer, batches) for layer in range(max(count_layers(model), 1))]
        print(" ".join(f"{100 * share:.1f}" for share in shares))
