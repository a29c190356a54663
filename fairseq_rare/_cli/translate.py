"""`translate`: raw lines or a document in, and its translation out."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING

from .._documents import SUFFIXES, format_of, is_document, looks_like_document, translate_document
from .._errors import UsageError
from .._files.atomic import atomic_text, check_outputs
from .._files.lines import STDIN, open_bytes, read_lines
from .._pipeline.translation import Input, Translation
from .._rare.formats.records import dump_record
from .arguments import Commands, add_command, integer, language

if TYPE_CHECKING:
    from .._api.models import LoadedModel

_CHARACTERS_AT_ONCE = 1 << 19
_START_BYTES = 8192
_OTHER_FORMATS = (
    ".arb .docx .json .mo .odt .pdf .properties .resx .strings .tmx .toml .ts .xlsx .xml .yaml .yml"
).split()

Translate = Callable[[Iterable[str]], Iterator[Translation]]


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "translate", _translate, "translate raw text, or a PO, XLIFF or HTML file"
    )
    add = parser.add_argument
    add("input", type=Path, nargs="?", metavar="INPUT", help="in place of standard input")
    add("-o", "--output", type=Path, metavar="F", help="in place of standard output")
    one_of = parser.add_mutually_exclusive_group(required=True).add_argument
    one_of(
        "--model",
        metavar="M",
        help="a Hugging Face name or folder, a CTranslate2 folder, or a fairseq checkpoint",
    )
    one_of("--command", metavar="CMD", help="a shell command that translates line for line")
    for short, side in (("-s", "source"), ("-t", "target")):
        text = "a code such as en or pt-BR; not needed with a prepared folder"
        add(short, f"--{side}-lang", type=language, metavar="LANG", help=text)
    add(
        "--data", type=Path, metavar="DIR", help="a prepared folder, or a checkpoint's dictionaries"
    )
    add("--glossary", type=Path, metavar="F", help="CSV, TSV, TBX, xlsx or ods")
    add("--beam", type=integer(1, 100), metavar="N", help="(default: 4; 5 with a prepared folder)")
    add("--plain", action="store_true", help="the model's own output, for comparison")
    add("--records", type=Path, metavar="F", help="write one JSON object a line, with its review")
    add("--report", type=Path, metavar="F.html", help="write a page with both texts side by side")


def _translate(args: argparse.Namespace) -> None:
    from .._rare.translating.notices import ReviewCount

    path = None if args.input == Path("-") else args.input
    _check(args, path)
    document = path is not None and is_document(path)
    explained = args.records or args.report
    count = ReviewCount(None if explained else "--records", "segments" if document else "lines")
    shown: list[Translation] = []
    with ExitStack() as stack:
        output = stack.enter_context(atomic_text(args.output)) if args.output else sys.stdout
        records = stack.enter_context(atomic_text(args.records)) if args.records else None
        model = _load(args)
        typed = path is None and sys.stdin.isatty()
        translate = _translator(model, args.glossary, typed)
        if path and document:
            translations = _write_document(path, model, translate, output)
        else:
            lines = read_lines(path) if typed else _plain_lines(path)
            translations = _write_lines(lines, translate, output)
        for translation in translations:
            count.add(translation.record["id"], translation.review)
            if records:
                print(dump_record(translation.record), file=records)
            if args.report:
                shown.append(translation)
        if args.report:
            from .._documents.report import write_report

            write_report(args.report, shown, model.source_lang, model.target_lang)
        output.flush()
    print(count, file=sys.stderr)


def _check(args: argparse.Namespace, path: Path | None) -> None:
    """All that can be refused before a model is loaded."""
    if args.plain and args.glossary:
        raise UsageError("--glossary cannot go with --plain, which leaves the model to itself")
    if args.command is not None and args.beam:
        raise UsageError("--beam cannot reach a --command; put it in the command")
    if args.command is not None and not (args.source_lang and args.target_lang):
        raise UsageError("--command needs -s and -t")
    if path and path.suffix.lower() in _OTHER_FORMATS:
        raise UsageError(
            f"{path}: is not a PO, XLIFF or HTML file, and its structure would be translated too; "
            "convert it to one, or give it on standard input if it is plain text"
        )
    for output in (args.output, args.records, args.report):
        if output and output.is_dir():
            raise UsageError(f"{output}: an output must be a plain file; name one")
    if args.output:
        _check_output_format(path, args.output)
    checkpoint = Path(args.model) if args.model else None
    check_outputs([path, args.glossary, checkpoint], [args.output, args.records, args.report])
    for file in (path, args.glossary):
        if file and not file.is_fifo():
            with open_bytes(file):
                pass


def _check_output_format(path: Path | None, output: Path) -> None:
    own, named = path and format_of(path), format_of(output)
    if named and not own:
        raise UsageError(
            f"{output}: names {named}, but {path or STDIN} is read as lines of text; give an input "
            f"file that ends in {SUFFIXES[named][0]}, or another output"
        )
    is_other = output.suffix.lower() in {*_OTHER_FORMATS} - {".xml"}  # XLIFF is XML
    if own and named != own and (named or is_other):
        raise UsageError(
            f"{output}: {own} is not converted to this format; end the name in {SUFFIXES[own][0]}"
        )


def _load(args: argparse.Namespace) -> LoadedModel:
    from .._api.models import load_model, read_lexicon, wrap_engine
    from .._engines.command import CommandEngine

    langs = (args.source_lang, args.target_lang)
    if args.command is not None:
        lexicon = read_lexicon(args.data, *langs)
        return wrap_engine(CommandEngine(args.command), *langs, not args.plain, lexicon)
    options = dict(zip(("source_lang", "target_lang"), langs, strict=True))
    return load_model(
        args.model, args.data, {**options, "beam": args.beam, "restore_rare": not args.plain}
    )


def _translator(model: LoadedModel, glossary_file: Path | None, typed: bool) -> Translate:
    """A line that is `typed` at a terminal is answered at once."""
    from tqdm import tqdm

    glossary = model.read_glossary(glossary_file) if glossary_file else None

    def translate(texts: Iterable[str]) -> Iterator[Translation]:
        number = 0
        total = len(texts) if isinstance(texts, Sequence) else None
        with tqdm(total=total, unit=" lines", leave=False, disable=typed or None) as bar:
            for batch in _batches(texts, 1 if typed else model.lines_at_once):
                results = model.translate([Input(text, glossary) for text in batch])
                bar.clear()  # standard output may be the same terminal
                for result in results:
                    yield Translation(result.text, result.record(number))
                    number += 1
                sys.stdout.flush()
                bar.update(len(batch))

    return translate


def _batches(texts: Iterable[str], size: int) -> Iterator[list[str]]:
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if len(batch) == size or characters > _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _plain_lines(path: Path | None) -> Iterator[str]:
    """Refuses a document by its first lines. None is read ahead, so that a pipe still streams."""
    start = b""
    for line in read_lines(path):
        if len(start) < _START_BYTES:
            start += line[:_START_BYTES].encode() + b"\n"
            if name := looks_like_document(start):
                raise UsageError(
                    f"{path or STDIN}: is {name}, whose structure would be translated too; give it "
                    f"as an uncompressed file whose name ends in {SUFFIXES[name][0]}"
                )
        yield line


def _write_lines(
    lines: Iterable[str], translate: Translate, output: IO[str]
) -> Iterator[Translation]:
    for translation in translate(lines):
        print(translation.text, file=output)
        yield translation


def _write_document(
    path: Path, model: LoadedModel, translate: Translate, output: IO[str]
) -> Iterator[Translation]:
    translations: list[Translation] = []

    def translate_all(segments: list[str]) -> list[Translation]:
        translations.extend(translate(segments))
        return translations

    content = translate_document(path, model.source_lang, model.target_lang, translate_all)
    output.buffer.write(content)  # type: ignore[attr-defined]
    return iter(translations)
