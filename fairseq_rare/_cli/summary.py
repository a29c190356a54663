"""The lines with which `translate` ends: what was done, and what a person should look at first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .._checks.faults import FaultKind
from .._documents.document import EntryCounts, on_one_line
from .._pipeline.translation import Translation, worst_first
from .._terms.glossary import Glossary
from .._text.kinds import Kind

MAX_LISTED = 5
"""The closing line names this many of the lines to review."""
MAX_SEARCHED = 2000
"""This many sources are searched for a sign that the glossary's columns are swapped."""
MAX_QUOTED_CHARACTERS = 30
"""A segment of a document has no line number, so this much of its start stands for it."""


@dataclass
class Summary:
    is_document: bool
    glossaries: Sequence[Path]
    reasons_are_written: bool
    """Whether `--records` or `--report` has every reason, so that the line need not offer them."""
    fills_as_fuzzy: bool = False
    glossary: Glossary | None = None
    names_memory: bool = False
    """Whether `--memory` was given, so that it is worth saying that nothing was reused."""
    counts: EntryCounts = field(default_factory=EntryCounts)
    total: int = 0
    terms: int = 0
    reused: int = 0
    to_review: int = 0
    worst: list[Translation] = field(default_factory=list)
    first_sources: list[str] = field(default_factory=list)
    """These are gathered only until a term is found."""

    def add(self, translation: Translation) -> None:
        self.total += 1
        self.terms += _count_terms(translation)
        if translation.record.get("match"):
            self.reused += 1
        if self.glossary and not self.terms and self.total <= MAX_SEARCHED:
            self.first_sources.append(translation.record["input"])
        if translation.review:
            self.to_review += 1
            self.worst = sorted([*self.worst, translation], key=worst_first)[:MAX_LISTED]

    def __str__(self) -> str:
        parts = [self._describe_counts(offers_redo=True)]
        if self.names_memory or self.reused:
            parts.append(f"{self.reused:,} reused from the memory")
        if self.glossaries or self.terms:
            parts.append(self._describe_terms())
        parts.append(self._describe_review())
        return "; ".join(parts)

    def as_one_of_many(self) -> str:
        """Return a short line, for a run in which each file has one."""
        parts = [self._describe_counts(offers_redo=False)]
        if self.reused:
            parts.append(f"{self.reused:,} reused from the memory")
        if self.terms:
            parts.append(self._describe_terms())
        parts.append(f"{self.to_review:,} to review")
        return "; ".join(parts)

    def _describe_counts(self, offers_redo: bool) -> str:
        counts = self.counts
        text = f"{counts.filled:,} filled"
        if self.fills_as_fuzzy and counts.filled:
            text += " (as fuzzy)"
        text += f", {counts.kept:,} kept"
        if counts.kept_fuzzy and offers_redo:
            text += f" ({counts.kept_fuzzy:,} of them fuzzy, which --redo-fuzzy translates again)"
        text += f", {counts.skipped:,} skipped"
        if counts.obsolete:
            text += f", {counts.obsolete:,} made obsolete"
        return text

    def _describe_terms(self) -> str:
        if self.terms == 1:
            return "1 term found"
        if self.terms or not self.total:
            return f"{self.terms:,} terms found"
        names = " or ".join(map(str, self.glossaries))
        text = f"0 terms found: nothing in {names} matched"
        if self.glossary and self.glossary.looks_swapped(self.first_sources):
            text += ", and the columns look swapped"
        return text

    def _describe_review(self) -> str:
        unit = "segments" if self.is_document else "lines"
        text = f"{self.to_review:,} of {self.total:,} {unit} to review"
        if not self.worst:
            return text
        names = [self._name_of(translation) for translation in self.worst]
        names[0] += f" ({on_one_line(self.worst[0].review[0])})"
        if self.to_review > len(self.worst):
            names.append(f"and {self.to_review - len(self.worst):,} more")
        text += f", the worst first: {', '.join(names)}"
        if not self.reasons_are_written:
            text += ". --records F writes every reason"
        return text

    def _name_of(self, translation: Translation) -> str:
        if not self.is_document:
            return f"line {translation.record['id'] + 1}"
        source = on_one_line(translation.record["input"])
        if len(source) > MAX_QUOTED_CHARACTERS:
            source = source[:MAX_QUOTED_CHARACTERS] + "…"
        return f'"{source}"'


@dataclass
class ProjectSummary:
    """The closing line of a run with several files or languages."""

    files: int
    written: int = 0
    failed: int = 0
    filled: int = 0
    to_review: int = 0
    terms: int = 0
    has_used_a_glossary: bool = False
    errors: set[str] = field(default_factory=set)

    def add(self, summary: Summary, is_written: bool) -> None:
        self.written += is_written
        self.filled += summary.counts.filled
        self.to_review += summary.to_review
        self.terms += summary.terms
        self.has_used_a_glossary |= summary.glossary is not None

    def add_failure(self, message: str, files: int) -> bool:
        """Count files that failed. Tell whether the error is new, as one input's is only once."""
        self.failed += files
        is_new = message not in self.errors
        self.errors.add(message)
        return is_new

    def __str__(self) -> str:
        up_to_date = self.files - self.written - self.failed
        text = f"{self.files:,} {'file' if self.files == 1 else 'files'}: "
        text += f"{self.written:,} written, {up_to_date:,} up to date"
        if self.failed:
            text += f", {self.failed:,} failed"
        text += f"; {self.filled:,} filled"
        if self.has_used_a_glossary:
            text += f"; {self.terms:,} {'term' if self.terms == 1 else 'terms'} found"
        return f"{text}; {self.to_review:,} to review"


def _count_terms(translation: Translation) -> int:
    """Count the terms of the source. One that did not arrive has no mark, but has a fault."""
    marks = translation.record["marks"]
    marked = sum(mark["kind"] == Kind.TERM.value for mark in marks)
    entries = translation.record["rare"]
    listed = sum(entry["kind"] == Kind.TERM.value for entry in entries)
    faulty = sum(fault.kind is FaultKind.TERM for fault in translation.faults)
    return max(marked, listed, faulty)
