"""A page that sets each source beside its translation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .._files.atomic import atomic_text
from .._pipeline.translation import Translation, worst_first
from .document import describe_match
from .languages import language_tag


@dataclass(frozen=True)
class TextRun:
    text: str
    kind: str = ""
    """This is the kind of span that the text is, and is empty for other text."""


@dataclass(frozen=True)
class ReportRow:
    number: int
    source: list[TextRun]
    translation: list[TextRun]
    review: list[str]
    match: str | None
    """If the translation was taken from a memory, this says from where."""


def write_report(
    path: Path, translations: Iterable[Translation], source_lang: str, target_lang: str
) -> None:
    """Write one self-contained page. The lines to review come first, the worst at the top."""
    numbered = list(enumerate(translations, 1))
    flagged = [(number, line) for number, line in numbered if line.review]
    flagged.sort(key=lambda item: worst_first(item[1]))
    to_review = [_row(number, line) for number, line in flagged]
    others = []
    for number, line in numbered:
        if not line.review and line.record["input"].strip():
            others.append(_row(number, line))
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").generate(
        to_review=to_review,
        others=others,
        source_lang=language_tag(source_lang),
        target_lang=language_tag(target_lang),
    )
    with atomic_text(path) as stream:
        stream.writelines(page)


def _row(number: int, line: Translation) -> ReportRow:
    source = _runs(line.record, "input")
    translation = _runs(line.record, "translation")
    return ReportRow(number, source, translation, line.review, describe_match(line))


def _runs(record: dict[str, Any], side: str) -> list[TextRun]:
    """Cut one side of a record into its marked spans and the text between them."""
    text = record[side]
    runs = []
    position = 0
    for mark in sorted(record["marks"], key=lambda mark: mark[side]):
        start, end = mark[side]
        if position <= start < end:
            runs.append(TextRun(text[position:start]))
            runs.append(TextRun(text[start:end], mark["kind"]))
            position = end
    runs.append(TextRun(text[position:]))
    return runs
