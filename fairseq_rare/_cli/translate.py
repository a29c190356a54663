"""`translate`: raw lines or a document in, and its translation out."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from .._documents.document import FillOptions
from .._documents.formats import (
    FORMATS,
    Format,
    format_of,
)
from .._documents.languages import Locales
from .._errors import UsageError
from .._files.atomic import (
    atomic_text,
    check_outputs,
    check_writable,
    is_same_file,
    is_stream,
)
from .._files.lines import STDIN, open_bytes
from .._files.progress import ProgressFile
from .._pipeline.record import dump_record
from .._pipeline.translation import Translation
from .arguments import (
    Commands,
    add_command,
    add_glossary_and_placeholders,
    add_memory,
    locale,
)
from .engines import ModelLoader, add_engine_flags, check_engine_flags
from .job import BatchJob, JobSettings, fingerprint_of
from .summary import Summary
from .translate_tasks import DocumentTask, LinesTask

if TYPE_CHECKING:
    from .._api.models import LoadedModel
    from .._memory.memory import Memory

LINES = "lines"
"""With this for `--format`, each line is a text, whatever the file's name and content suggest."""
_CONVERTED_SUFFIXES = (
    ".arb .csv .docx .json .md .mo .odt .pdf .properties .resx .strings .tmx .toml .ts .xlsx .yaml "
    ".yml"
).split()
"""Whoever names an output like this expects a conversion. Others, such as `de.po.new`, are free."""
_MEMORY_AND_GLOSSARY_SUFFIXES = (".tmx", ".tbx", ".csv", ".tsv", ".xlsx", ".ods")


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "translate", _translate, "translate raw text, or a PO, XLIFF or HTML file"
    )
    add = parser.add_argument
    add("input", type=Path, nargs="?", metavar="INPUT", help="in place of standard input")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="F",
        help="in place of standard output; a PO or XLIFF file keeps what it has translated",
    )
    for short, side in (("-s", "source"), ("-t", "target")):
        text = "a code such as en or pt-BR; not needed with a prepared folder"
        add(short, f"--{side}-lang", type=locale, metavar="LANG", help=text)
    add_glossary_and_placeholders(parser)
    add_memory(parser)
    add(
        "--format",
        type=str.lower,
        choices=[LINES, *FORMATS],
        help="how to read the input (default: as its name says)",
    )
    add("--accept", action="store_true", help="write entries that pass the checks as finished")
    add("--redo-fuzzy", action="store_true", help="translate fuzzy entries again")
    add("--records", type=Path, metavar="F", help="write one JSON object a line, with its review")
    add("--report", type=Path, metavar="F.html", help="write a page with both texts side by side")
    add_engine_flags(parser)


def _translate(args: argparse.Namespace) -> None:
    if args.input == Path("-"):
        args.input = None
    document_format = _choose_format(args)
    _check_flags(args, document_format)
    loader = ModelLoader(args)
    _check_files(args, document_format, loader)

    # A model takes long to load, so the input is looked at first, unless only the model knows
    # the languages.
    model = None
    if args.source_lang and args.target_lang:
        languages = Locales(args.source_lang, args.target_lang)
    else:
        model = loader.load(args.source_lang, args.target_lang)
        languages = Locales(
            args.source_lang or model.source_lang, args.target_lang or model.target_lang
        )
    memory_files = _find_memory_files(args, document_format, languages)
    task = _read_input(args, document_format, languages)
    memory = _read_memory(args, task, languages)
    model = model or loader.load(args.source_lang, args.target_lang)
    glossary = model.read_glossary(args.glossary) if args.glossary else None
    fingerprint = _fingerprint(args, loader, model, memory_files)
    settings = JobSettings(glossary, tuple(args.placeholder), fingerprint, memory, _is_typed(args))
    job = BatchJob(model, settings, ProgressFile(args.output) if _saves_progress(args) else None)

    summary = Summary(
        is_document=document_format is not None,
        glossaries=args.glossary,
        reasons_are_written=bool(args.records or args.report),
        fills_as_fuzzy=_is_catalogue(document_format) and not args.accept,
        glossary=glossary,
        names_memory=bool(args.memory),
    )
    with job.saving_progress(), ExitStack() as outputs:
        _report_on(task.run(job, outputs), args, languages, summary)
    sys.stdout.flush()
    summary.counts = task.counts
    print(summary, file=sys.stderr)
    if usage := loader.usage():
        print(usage, file=sys.stderr)


def _read_input(
    args: argparse.Namespace, document_format: Format | None, languages: Locales
) -> DocumentTask | LinesTask:
    if document_format is None:
        is_trusted = args.format == LINES or _is_typed(args)
        return LinesTask(args.input, args.output, languages.source, is_trusted)
    options = FillOptions(None, args.accept, args.redo_fuzzy, tuple(args.placeholder))
    return DocumentTask(args.input, args.output, document_format, languages, options)


def _find_memory_files(
    args: argparse.Namespace, document_format: Format | None, languages: Locales
) -> list[Path]:
    """Return the files that `--memory` stands for, and refuse one that is missing or an output."""
    if not args.memory:
        return []
    from .._documents.memories import find_memory

    if _is_catalogue(document_format):
        # The catalogue is a memory anyway, and may have nothing finished yet.
        for own in filter(None, (args.input, args.output)):
            args.memory = [path for path in args.memory if not is_same_file(path, own)]
    files = []
    for path in args.memory:
        files += find_memory(path, languages.languages).paths
    check_outputs(files, [args.output, args.records, args.report])
    _check_readable(files)
    return files


def _read_memory(
    args: argparse.Namespace, task: DocumentTask | LinesTask, languages: Locales
) -> Memory | None:
    """Return the memory of `--memory` and the catalogue, or None if there is no use for one."""
    if args.plain or not task.has_work:
        return None
    own_pairs = task.finished_pairs()
    if not args.memory and not own_pairs:
        return None
    from .._documents.memories import read_memory

    return read_memory(args.memory, languages.languages, own_pairs)


def _is_typed(args: argparse.Namespace) -> bool:
    return args.input is None and sys.stdin.isatty()


def _report_on(
    translations: Iterable[Translation],
    args: argparse.Namespace,
    languages: Locales,
    summary: Summary,
) -> None:
    """Pass each translation to the summary, the records and the report."""
    shown = []
    with ExitStack() as stack:
        records = None
        if args.records:
            records = stack.enter_context(atomic_text(args.records))
        for translation in translations:
            summary.add(translation)
            if records:
                print(dump_record(translation.record), file=records)
            if args.report:
                shown.append(translation)
        if args.report:
            from .._documents.report import write_report

            write_report(args.report, shown, languages.source, languages.target)


def _choose_format(args: argparse.Namespace) -> Format | None:
    """Return the input's format, or None if it is to be read as lines."""
    if args.format:
        return FORMATS.get(args.format)
    if args.input:
        return format_of(args.input)
    return None


def _is_catalogue(document_format: Format | None) -> bool:
    return document_format is not None and document_format.is_catalogue


def _check_flags(args: argparse.Namespace, document_format: Format | None) -> None:
    """Refuse each flag that could have no effect."""
    check_engine_flags(args)
    for flag, value in (("--accept", args.accept), ("--redo-fuzzy", args.redo_fuzzy)):
        if value and not _is_catalogue(document_format):
            raise UsageError(f"{flag} is for PO and XLIFF files, whose entries can be fuzzy")


def _check_files(
    args: argparse.Namespace, document_format: Format | None, loader: ModelLoader
) -> None:
    """Try every input and output before any work is done."""
    outputs = [path for path in (args.output, args.records, args.report) if path]
    for output in outputs:
        check_writable(output)
    if args.output:
        _check_output_format(args, document_format)
    _check_side_output("--records", args.records, "records.jsonl")
    _check_side_output("--report", args.report, "report.html")
    inputs = [*args.glossary, *loader.files]
    if args.input and not (_is_catalogue(document_format) and _is_in_place(args)):
        inputs.append(args.input)
    check_outputs(inputs, outputs)
    _check_readable([args.input, *args.glossary])


def _check_readable(files: Iterable[Path | None]) -> None:
    for file in files:
        if file and not file.is_fifo():
            with open_bytes(file):
                pass


def _check_side_output(flag: str, path: Path | None, example: str) -> None:
    """Refuse records or a report that would take the place of someone's translations or terms."""
    if path is None or path.suffix.lower() == Path(example).suffix:
        return
    named = format_of(path)
    if flag == "--report" and named is FORMATS["html"]:
        return
    if named or (path.suffix.lower() in _MEMORY_AND_GLOSSARY_SUFFIXES and path.exists()):
        raise UsageError(
            f"{path}: is named as a document, a memory or a glossary, which {flag} does not write; "
            f"give a name such as {example}"
        )


def _is_in_place(args: argparse.Namespace) -> bool:
    return bool(args.input and args.output and is_same_file(args.input, args.output))


def _check_output_format(args: argparse.Namespace, own: Format | None) -> None:
    """Refuse an output whose name promises another format than the input has."""
    output, named = args.output, format_of(args.output)
    if own is None:
        # With `--format lines` a user may name the output so, but never lose a catalogue by it.
        is_safe = args.format == LINES and not (_is_catalogue(named) and output.exists())
        if named and not is_safe:
            raise UsageError(
                f"{output}: names {named.title}, but {args.input or STDIN} is read as lines of "
                f"text; give an input file that ends in {named.suffixes[0]}, or another output"
            )
        return
    if args.input and output.suffix == args.input.suffix:
        return
    if (named and named != own) or output.suffix.lower() in _CONVERTED_SUFFIXES:
        raise UsageError(
            f"{output}: {own.title} is not converted to this format; "
            f"end the name in {own.suffixes[0]}"
        )


def _saves_progress(args: argparse.Namespace) -> bool:
    return bool(args.output) and not is_stream(args.output)


def _fingerprint(
    args: argparse.Namespace, loader: ModelLoader, model: LoadedModel, memory_files: list[Path]
) -> str:
    """Return a value that changes with whatever makes saved progress useless."""
    if not _saves_progress(args):
        return ""
    options = [*loader.options, model.source_lang, model.target_lang]
    files = [*loader.files, *args.glossary, *memory_files]
    own_files = {path for path in (args.input, args.output, args.records, args.report) if path}
    return fingerprint_of(options, files, own_files)
