"""A page that sets each source beside its translation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .._files.atomic import atomic_text
from .._pipeline.translation import Translation
from .languages import language_tag


@dataclass(frozen=True)
class Run:
    text: str
    kind: str = ""
    """The kind of span that it is; empty for other text."""


@dataclass(frozen=True)
class Row:
    number: int
    source: list[Run]
    translation: list[Run]
    review: list[str]


def write_report(
    path: Path, translations: Iterable[Translation], source_lang: str, target_lang: str
) -> None:
    """One self-contained page, with the lines to review first. Empty lines are left out."""
    rows = [
        Row(number, _runs(t.record, "input"), _runs(t.record, "translation"), t.review)
        for number, t in enumerate(translations, 1)
        if t.record["input"].strip() or t.review
    ]
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").generate(
        to_review=[row for row in rows if row.review],
        others=[row for row in rows if not row.review],
        source_lang=language_tag(source_lang),
        target_lang=language_tag(target_lang),
    )
    with atomic_text(path) as stream:
        stream.writelines(page)


def _runs(record: dict[str, Any], side: str) -> list[Run]:
    text, done = record[side], 0
    runs: list[Run] = []
    for (start, end), kind in sorted((mark[side], mark["kind"]) for mark in record["marks"]):
        if done <= start < end:
            runs += Run(text[done:start]), Run(text[start:end], kind)
            done = end
    return [*runs, Run(text[done:])]
