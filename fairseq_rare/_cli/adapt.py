"""`adapt`: fine-tune a model on a translation memory."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import RareError
from .arguments import Commands, add_command, add_memory, format_table, integer, locale
from .engines import code_for_model

if TYPE_CHECKING:
    from .._adapting.adapt import Adaptation


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "adapt", _adapt, "fine-tune a Hugging Face model on a translation memory"
    )
    add = parser.add_argument
    add("--model", required=True, metavar="M", help="a Hugging Face name or folder")
    for short, side in (("-s", "source"), ("-t", "target")):
        text = "a code such as en or pt-BR"
        add(short, f"--{side}-lang", required=True, type=locale, metavar="LANG", help=text)
    add_memory(parser, required=True)
    add(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="DIR",
        help="a new folder for translate --model; it will hold the memory's text",
    )
    add(
        "--max-updates",
        type=integer(1),
        metavar="N",
        help="stop after this many, even if the held-out pairs still improve",
    )
    add("--cpu", action="store_true", help="do not use a GPU")


def _adapt(args: argparse.Namespace) -> None:
    from .._adapting.workspace import check_output, workspace_for
    from .._api.loading import find_trainable_model
    from .._documents.memories import read_memory
    from .._engines.cores import let_threads_sleep
    from .._extras import needs
    from .._languages.pair import Languages

    source, target = code_for_model(args.source_lang), code_for_model(args.target_lang)
    assert source and target
    languages = Languages(source, target)
    languages.check_codes()
    check_output(args.output)
    memory = read_memory(args.memory, languages)
    let_threads_sleep()
    with workspace_for(args.output) as workspace:
        folder = find_trainable_model(args.model, languages.source, languages.target)
        with needs("transformers"):
            from .._adapting.adapt import BaseModel, adapt
        try:
            base = BaseModel(args.model, folder, args.cpu)
            outcome = adapt(base, memory, workspace, args.max_updates)
        finally:
            if workspace.checkpoint.exists():
                print(
                    f"the finished rounds are saved in {workspace.path}; "
                    "the same command goes on from there",
                    file=sys.stderr,
                )
    print(_table_of(outcome))
    if not outcome.has_gained:
        raise RareError(
            f"{args.model}: gained nothing on the held-out pairs, so no model was written; "
            "use it as it is, with translate --memory"
        )
    if outcome.new_characters:
        print(f"The model can now write {' '.join(outcome.new_characters)}.")
    print(f"Wrote {args.output}. It holds the memory's text, so share it only as you would that.")


def _table_of(outcome: Adaptation) -> str:
    rows = [[f"{outcome.held_out} held-out sentences", "loss", "chrF", "same"]]
    for name, scores in (("before", outcome.before), ("after", outcome.after)):
        rows.append([name, f"{scores.loss:.3f}", f"{scores.chrf:.1f}", f"{scores.same:.0%}"])
    return format_table(rows)
