"""Look for each span of a source in its translation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import regex

from .._numbers import NumberSpan, check_units_of_written, find_numbers_in
from .._terms.finding import find_terms_in
from .._terms.term import Term
from .._text.edits import MASK, Placed, masked
from .._text.findings import Finding, Verdict
from .._text.kinds import URL, Kind
from .._text.protected import is_positional
from .._text.spans import Span
from .comparison import Comparison, Original

_RUNS_ON = regex.compile(r"[\p{Latin}0-9_]")
"""Matches a character that makes a longer word of a span. A Korean particle, say, does not."""

_LETTERS_OR_DIGITS = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|[^-\w\s]|\w")
_ENDING = r"\p{Latin}{0,4}(?![\p{Latin}0-9])"
"""Matches what a language may add to a name, as Czech does in *na YouTubu*."""


def locate_spans(source: Original, translation: str, written: Sequence[Placed] = ()) -> Comparison:
    """Find the source's spans in a translation. `written` are those that we put there ourselves.

    Copies are found first, then terms, then numbers, and each is masked once it is found. So no
    term is found inside a placeholder, and no number inside a term.
    """
    placed = list(written)
    known = {each.span for each in written}
    sought = [span for span in source.spans if span not in known]
    terms = [span for span in sought if isinstance(span, Term)]
    numbers = [span for span in sought if isinstance(span, NumberSpan)]
    copied = [span for span in sought if not isinstance(span, Term | NumberSpan)]
    languages = source.languages

    rest = masked(translation, [each.output for each in written])
    missing = []
    # The longest go first, since one span may be a part of another.
    for span in sorted(copied, key=lambda span: -len(span.target)):
        place = _find_copy(span, source, rest)
        if place is None:
            missing.append(span)
        else:
            placed.append(Placed(span, place))
            rest = rest[: place.start] + MASK * len(place) + rest[place.stop :]

    findings: list[Finding] = []
    if terms:
        findings += find_terms_in(terms, source.text, rest, languages.source, languages.target)
        rest = masked(rest, [each.output for each in _accepted(findings)])
    other_spans = set(source.spans).difference(numbers)
    source_text = masked(source.text, [span.place for span in other_spans])
    findings += find_numbers_in(numbers, source_text, rest, languages.source, languages.target)

    placed += _accepted(findings)
    findings += check_units_of_written(
        written, source.text, translation, languages.source, languages.target
    )
    placed.sort(key=lambda each: each.output.start)
    missing.sort(key=lambda span: span.start)
    rest = masked(translation, [each.output for each in placed])
    return Comparison(source, translation, placed, missing, findings, rest)


def occurrences(
    wanted: str, text: str, glued_left: bool = False, glued_right: bool = False
) -> Iterator[range]:
    """Yield the places of `wanted` in `text`, but none inside a word unless it may be glued."""
    start = text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        runs_left = start > 0 and _touch(text[start - 1], wanted[0])
        runs_right = _touch(wanted[-1], text[end : end + 1])
        if (runs_left and not glued_left) or (runs_right and not glued_right):
            start = text.find(wanted, start + 1)
        else:
            yield range(start, end)
            start = text.find(wanted, end)


def _touch(left: str, right: str) -> bool:
    return bool(_RUNS_ON.match(left) and _RUNS_ON.match(right))


def _accepted(findings: Sequence[Finding]) -> list[Placed]:
    """Return the places of the numbers and terms that are not known to be wrong."""
    placed = []
    for finding in findings:
        if finding.span and finding.place and finding.verdict is not Verdict.WRONG:
            placed.append(Placed(finding.span, finding.place))
    return placed


def _find_copy(span: Span, source: Original, translation: str) -> range | None:
    """Return the first place where the translation has the span, in a spelling that it may take."""
    glued_left = _touch(source.text[span.start - 1 : span.start], span.text[0])
    glued_right = _touch(span.text[-1], source.text[span.end : span.end + 1])
    if span.kind is Kind.PLACEHOLDER and span.text.startswith("%"):
        glued_right = True  # A conversion ends by itself, so a case ending may follow it.
    if span.kind in (Kind.NAME, Kind.CODE) and f"{span.target}s" in translation:
        glued_right = True  # Many languages give a name an -s.
    for spelling in _spellings(span, source):
        for place in occurrences(spelling, translation, glued_left, glued_right):
            if not _is_part_of_more(span, source.text, place, translation):
                return place
    if not span.strict:
        return _find_inflected(span, translation)
    return None


def _spellings(span: Span, source: Original) -> Iterator[str]:
    """Yield the span itself and, for `%s` or `{}`, the numbered form that lets it move."""
    yield span.target
    if is_positional(span):
        yield numbered(span, source.spans)


def numbered(placeholder: Span, spans: Sequence[Span]) -> str:
    """Return `%2$d` for a `%d` that is second among the source's `spans`, and `{1}` for a `{}`."""
    earlier = [span for span in spans if span.start < placeholder.start and is_positional(span)]
    if placeholder.text.startswith("%"):
        return f"%{len(earlier) + 1}${placeholder.text[1:]}"
    return f"{{{len(earlier)}{placeholder.text[1:]}"


def _is_part_of_more(span: Span, source: str, place: range, translation: str) -> bool:
    """Tell whether a copy lies in a longer URL, or is undone by a sign, as `%s` is in `%%s`."""
    if span.kind is Kind.URL:
        whole = URL.match(translation, place.start)
        return whole is not None and whole.end() > place.stop
    if span.kind is not Kind.PLACEHOLDER:
        return False
    first, last = span.text[0], span.text[-1]
    before = translation[max(place.start - 9, 0) : place.start]
    is_doubled_left = first in "%{" and (len(before) - len(before.rstrip(first))) % 2 == 1
    is_doubled_right = last == "}" and translation.startswith(last, place.stop)
    if is_doubled_left and not source.endswith(first, 0, span.start):
        return True
    return is_doubled_right and not source.startswith(last, span.end)


def _find_inflected(span: Span, translation: str) -> range | None:
    """Find a word that only looks like code, with other capitals, hyphens or ending."""
    if not span.text[-1].isalnum():
        return None
    parts = _LETTERS_OR_DIGITS.findall(span.text.rstrip("aeious") or span.text)
    stem = r"[-‑\s]?".join(map(regex.escape, parts))
    found = regex.search(rf"(?i)(?<![\p{{Latin}}0-9]){stem}{_ENDING}", translation)
    return range(*found.span()) if found and parts else None
