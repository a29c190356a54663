"""`translate`: raw lines or documents in, and their translations out."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from .._documents.formats import FORMATS
from .._errors import UsageError
from .arguments import (
    Commands,
    add_command,
    add_glossary_and_placeholders,
    add_locales,
    add_memory,
)
from .engines import ModelLoader, add_engine_flags, check_engine_flags
from .path_patterns import INPUT_FIELDS, LANGUAGE_FIELDS, check_fields, has_language_field
from .plan import Plan, make_plan
from .translate_files import LINES, check_side_output
from .translate_run import TranslateRun

logger = logging.getLogger(__name__)

ALL_DONE, SOME_FILE_FAILED = 0, 1
"""These are the command's exit statuses."""


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "translate", _translate, "translate raw text, or a project's files"
    )
    add = parser.add_argument
    add(
        "inputs",
        type=Path,
        nargs="*",
        metavar="INPUT",
        help="files or folders, in place of standard input",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="F",
        help="in place of standard output; it keeps what it has translated. The fields {lang}, "
        "{locale}, {name}, {path}, {dir} and {ext} stand for each language and input",
    )
    output.add_argument(
        "--in-place",
        action="store_true",
        help="fill each PO or XLIFF input itself (default with several inputs and no -o)",
    )
    add_locales(parser, "not needed if the file or the model's folder names it")
    add_glossary_and_placeholders(parser)
    add_memory(parser)
    add(
        "--format",
        type=str.lower,
        choices=[LINES, *FORMATS],
        help="how to read each input (default: as its name says)",
    )
    add("--accept", action="store_true", help="write entries that pass the checks as finished")
    add("--redo-fuzzy", action="store_true", help="translate fuzzy entries again")
    add(
        "--overwrite",
        action="store_true",
        help="write HTML, Markdown and plain text anew, and drop a person's edits of them",
    )
    add("--records", type=Path, metavar="F", help="write one JSON object a line, with its review")
    add("--report", type=Path, metavar="F.html", help="write a page with both texts side by side")
    add_engine_flags(parser)


def _translate(args: argparse.Namespace) -> int:
    check_engine_flags(args)
    check_fields("-o", args.output, (*LANGUAGE_FIELDS, *INPUT_FIELDS))
    for flag, path, example in (
        ("--records", args.records, "records.jsonl"),
        ("--report", args.report, "report.html"),
    ):
        check_fields(flag, path, ())
        check_side_output(flag, path, example)

    model_languages = None
    is_one_model = not (has_language_field(args.model) or has_language_field(args.data))
    if is_one_model and not (args.source_lang and args.target_langs):
        model_languages = ModelLoader(args).own_languages()
    plan = make_plan(args, model_languages)
    if plan.jobs:
        _check_flags(args, plan)
    is_done = TranslateRun(args, plan).run()
    if not (plan.is_project or args.target_langs or model_languages or plan.jobs[0].output):
        logger.info("%s is unchanged; --in-place fills the file itself", plan.jobs[0].input)
    return ALL_DONE if is_done else SOME_FILE_FAILED


def _check_flags(args: argparse.Namespace, plan: Plan) -> None:
    """Refuse each flag that could have no effect."""
    for flag, value in (("--accept", args.accept), ("--redo-fuzzy", args.redo_fuzzy)):
        if value and not any(job.has_keys for job in plan.jobs):
            raise UsageError(
                f"{flag} is for PO and XLIFF, JSON and Android files, whose entries can be fuzzy"
            )
    if args.overwrite and not any(job.output and not job.has_keys for job in plan.jobs):
        raise UsageError(
            "--overwrite is for HTML, Markdown and plain text that -o writes; for entries that a "
            "machine has filled, give --redo-fuzzy"
        )
