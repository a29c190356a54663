"""Refuse an output of `translate` whose name promises something else than would be written."""

from __future__ import annotations

from pathlib import Path

from .._documents.formats import FORMATS, format_of
from .._errors import UsageError
from .._files.lines import STDIN
from .plan import FileJob

LINES = "lines"
"""With this for `--format`, each line is a text, whatever the file's name and content suggest."""
_CONVERTED_SUFFIXES = (
    ".arb .csv .docx .json .md .mo .odt .pdf .properties .resx .strings .tmx .toml .ts .xlsx .yaml "
    ".yml"
).split()
"""Whoever names an output like this expects a conversion. Others, such as `de.po.new`, are free."""
_MEMORY_AND_GLOSSARY_SUFFIXES = (".tmx", ".tbx", ".csv", ".tsv", ".xlsx", ".ods")


def check_side_output(flag: str, path: Path | None, example: str) -> None:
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


def check_output_format(file: FileJob, format_name: str | None) -> None:
    """Refuse an output that is named for another format than the input has."""
    output, own = file.output, file.format
    if output is None or (own and file.input and output.suffix == file.input.suffix):
        return
    named = format_of(output)
    if own is None:
        # With `--format lines` a user may name the output so, but never lose a catalogue by it.
        holds_work = named and (named.is_catalogue or named.is_paired) and output.exists()
        if named and (format_name != LINES or holds_work):
            raise UsageError(
                f"{output}: names {named.title}, but {file.input or STDIN} is read as lines of "
                f"text; give an input file that ends in {named.suffixes[0]}, or another output"
            )
    elif named != own and (named or output.suffix.lower() in _CONVERTED_SUFFIXES):
        raise UsageError(
            f"{output}: {own.title} is not converted to this format; "
            f"end the name in {own.suffixes[0]}"
        )
