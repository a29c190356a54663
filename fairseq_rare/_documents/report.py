"""A page that sets each source beside its translation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .._files.atomic import atomic_text
from .._pipeline.translation import Translation, worst_first
from .document import describe_match
from .languages import Locales, language_tag

FILTERS = ("file", "language", "reason")


@dataclass(frozen=True)
class TextRun:
    text: str
    kind: str = ""
    """This is the kind of span that the text is, and is empty for other text."""


@dataclass(frozen=True)
class ReportPart:
    """The new translations of one file into one language."""

    languages: Locales
    translations: Sequence[Translation]
    input_name: str = ""
    output_name: str = ""
    """The names are empty if the report is of one file."""


@dataclass(frozen=True)
class ReportRow:
    number: int
    part: ReportPart
    source: list[TextRun]
    translation: list[TextRun]
    review: list[str]
    match: str | None
    """If the translation was taken from a memory, this says from where."""
    notes: list[str]
    """These are the keys, contexts or comments that the text has in its file."""
    classes: str
    """These name the choices of the filters under which the row is shown."""


@dataclass
class ReportFilter:
    """A list to choose from. The page has no script, so a rule of its style hides the rows."""

    name: str
    numbers: dict[str, int] = field(default_factory=dict)
    """Each choice's class has its number, so that no text of a user's gets into the style."""
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, choice: str) -> str:
        """Count a row under a choice, and return the class that the row needs for it."""
        self.counts[choice] += 1
        return f"{self.name}-{self.numbers.setdefault(choice, len(self.numbers))}"


def write_report(path: Path, parts: Sequence[ReportPart]) -> None:
    """Write one self-contained page. The lines to review come first, the worst at the top."""
    filters = files, languages, reasons = [ReportFilter(name) for name in FILTERS]
    flagged, others = [], []
    for part in parts:
        for number, line in enumerate(part.translations, 1):
            if not line.review and not line.record["input"].strip():
                continue
            classes = [files.add(part.input_name), languages.add(part.languages.target_tag)]
            classes += map(reasons.add, _reasons_of(line))
            row = _row(number, part, line, " ".join(classes))
            if line.review:
                flagged.append((line, row))
            else:
                others.append(row)
    flagged.sort(key=lambda item: worst_first(item[0]))
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["tag"] = language_tag
    page = environment.get_template("report.html").generate(
        to_review=[row for _, row in flagged],
        others=others,
        filters=[each for each in filters if len(each.numbers) > 1],
        source_langs=_listed(part.languages.source for part in parts),
        target_langs=_listed(part.languages.target for part in parts),
    )
    with atomic_text(path) as stream:
        stream.writelines(page)


def _listed(codes: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(map(language_tag, codes)))


def _reasons_of(line: Translation) -> list[str]:
    """Return the choices of the filter for reasons under which a line is shown."""
    reasons = ["any reason to review" if line.review else "nothing flagged"]
    reasons += dict.fromkeys(fault.kind.value for fault in line.faults)
    if line.record.get("match"):
        reasons.append("reused from a memory")
    return reasons


def _row(number: int, part: ReportPart, line: Translation, classes: str) -> ReportRow:
    source = _runs(line.record, "input")
    translation = _runs(line.record, "translation")
    match, notes = describe_match(line), line.record.get("notes", [])
    return ReportRow(number, part, source, translation, line.review, match, notes, classes)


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
