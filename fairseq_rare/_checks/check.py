"""Check a translation against its source: find the spans, and then apply each rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._languages.pair import Languages
from .._numbers import number_spans
from .._terms.glossary import Glossary
from .._terms.term import Term
from .._text.edits import Placed, masked
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .._text.spans import Span, with_spans
from . import copies, markdown, names, values, whole_text
from .branches import CHANGED_BY_BRANCHES, check_branches, has_branches, without_skeleton
from .comparison import Original
from .faults import Fault, severity
from .locating import locate_spans

RULES = [*whole_text.RULES, *copies.RULES, *markdown.RULES, *values.RULES, *names.RULES]


@dataclass(frozen=True)
class Checked:
    """What the check found in a translation."""

    placed: Sequence[Placed]
    """The spans that are there, in the order of the translation."""
    faults: list[Fault]


def check(source: Original, translation: str, written: Sequence[Placed] = ()) -> Checked:
    """Check a translation. `written` are the spans that we put into it, with their places."""
    comparison = locate_spans(source, translation, written)
    faults: list[Fault] = []
    for rule in RULES:
        faults += rule(comparison)
    return Checked(comparison.placed, faults)


def check_text(
    source: str,
    translation: str,
    languages: Languages,
    glossary: Glossary | None = None,
    placeholders: Placeholders = Placeholders(),
) -> list[Fault]:
    """Return the faults of anyone's translation of a whole segment, the worst first."""
    if translation.strip() and (has_branches(source) or has_branches(translation)):
        faults = check_branches(source, translation, placeholders)
        faults += _faults_in_branches(source, translation, languages, glossary, placeholders)
    else:
        faults = check(read_original(source, languages, glossary, placeholders), translation).faults
    return sorted(faults, key=severity)


def read_original(
    text: str,
    languages: Languages,
    glossary: Glossary | None = None,
    placeholders: Placeholders = Placeholders(),
) -> Original:
    """Find all the spans of a source text: what is to be copied, its terms and its numbers."""
    spans: Sequence[Span] = find_protected(text, placeholders)
    if glossary:
        spans = with_spans(applicable(glossary.find(text, spans), text, languages), spans)
    spans = with_numbers(spans, text, languages)
    return Original(text, spans, languages, placeholders, may_repeat_names=True)


def applicable(spans: Sequence[Span], text: str, languages: Languages) -> list[Span]:
    """Leave out each term that is another part of speech than its entry is meant for."""
    kept = []
    for span in spans:
        if not isinstance(span, Term) or span.applies(text, languages.source, languages.target):
            kept.append(span)
    return kept


def with_numbers(spans: Sequence[Span], text: str, languages: Languages) -> list[Span]:
    """Return `spans` together with the numbers that lie outside them."""
    prose = masked(text, [span.place for span in spans])
    return with_spans(spans, number_spans(prose, languages.source, languages.target))


def _faults_in_branches(
    source: str,
    translation: str,
    languages: Languages,
    glossary: Glossary | None,
    placeholders: Placeholders,
) -> list[Fault]:
    """Apply the rules to the text of a message's branches, in which each span is due only once."""
    original = read_original(without_skeleton(source), languages, glossary, placeholders)
    distinct = list({span.target: span for span in reversed(original.spans)}.values())
    faults = []
    for fault in check(original, without_skeleton(translation)).faults:
        is_repeat = fault.span not in distinct if fault.span else fault.place is not None
        if fault.kind not in CHANGED_BY_BRANCHES and not is_repeat:
            faults.append(fault)
    return faults
