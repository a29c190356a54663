"""What the check finds in a system's translations, and how many numbers and terms they keep."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .._checks.check import applicable, check, with_numbers
from .._checks.comparison import Original
from .._checks.faults import Fault, severity
from .._languages.pair import Languages
from .._rare.tokenizer import Tokenizer
from .._terms.glossary import Glossary
from .._terms.term import Term
from .._text.kinds import Kind
from .._text.protected import find_protected
from .._text.spans import Span, with_spans
from .._text.style import Style

MAX_TOKENS_IN_MARKUP = 8
"""A tokenizer cuts `%(count)s` or `</b>` into no more tokens than this."""


@dataclass(frozen=True)
class Share:
    found: int
    of: int

    @property
    def percent(self) -> float:
        return 100 * self.found / self.of if self.of else 0.0


@dataclass(frozen=True)
class LineFault:
    """A fault of the check's, as `evaluate` prints it."""

    line: int
    kind: str
    message: str
    certain: bool

    def describe(self, system: str) -> str:
        """Return the line of output that tells of this fault in a system's translations."""
        doubt = "" if self.certain else "unclear: "
        return f"{system}, line {self.line}: {doubt}{self.message}"


@dataclass(frozen=True)
class CheckedSystem:
    faults: list[LineFault]
    wrong_lines: int
    numbers: Share
    """This counts the source's numbers and URLs that arrived, a number by its value."""
    terms: Share


def line_faults(line: int, faults: Sequence[Fault]) -> list[LineFault]:
    """Return the faults of one line, the worst first."""
    ordered = sorted(faults, key=severity)
    return [LineFault(line, fault.kind.value, fault.message, fault.certain) for fault in ordered]


def count_wrong_lines(faults_by_line: Sequence[Sequence[Fault]]) -> int:
    """Count the lines that are known to be wrong, leaving out those that are only unclear."""
    return sum(any(fault.certain for fault in faults) for faults in faults_by_line)


def is_term(span: Span) -> bool:
    return isinstance(span, Term)


def is_number_or_url(span: Span) -> bool:
    return span.kind in (Kind.NUMBER, Kind.URL)


def share_kept(
    originals: Sequence[Original],
    faults_by_line: Sequence[Sequence[Fault]],
    counts: Callable[[Span], bool],
) -> Share:
    """Count the sources' spans of one sort, and those of them that the translations keep.

    A span is lost if the check is certain that it is wrong, or finds no place for it at all.
    """
    kept = total = 0
    for original, faults in zip(originals, faults_by_line, strict=True):
        due = [span for span in original.spans if counts(span)]
        lost = set()
        for fault in faults:
            if fault.span and counts(fault.span) and (fault.certain or fault.place is None):
                lost.add(fault.span)
        total += len(due)
        kept += max(len(due) - len(lost), 0)
    return Share(kept, total)


class TokenisedCheck:
    """The check, applied to text that is tokenised and perhaps lower-cased."""

    def __init__(
        self,
        sources: Sequence[list[str]],
        styles: tuple[Style, Style],
        glossary: Glossary | None = None,
    ) -> None:
        self._source_style, self._target_style = styles
        self._languages = Languages(self._source_style.lang, self._target_style.lang)
        self._glossary = glossary
        self._target_tokenizer = Tokenizer.of(self._target_style)
        self._originals = [self._read_original(words) for words in sources]

    def check_system(self, outputs: Sequence[list[str]]) -> CheckedSystem:
        """Check a translation of each source sentence."""
        faults_by_line = []
        for original, words in zip(self._originals, outputs, strict=True):
            faults_by_line.append(check(original, _as_text(words, self._target_style)).faults)
        listed = []
        for line, faults in enumerate(faults_by_line, 1):
            listed += line_faults(line, faults)
        return CheckedSystem(
            faults=listed,
            wrong_lines=count_wrong_lines(faults_by_line),
            numbers=share_kept(self._originals, faults_by_line, is_number_or_url),
            terms=share_kept(self._originals, faults_by_line, is_term),
        )

    def _read_original(self, words: list[str]) -> Original:
        text = _as_text(words, self._source_style)
        spans = find_protected(text)
        if self._glossary:
            found = self._glossary.find(text, spans, any_case=self._source_style.lowercased)
            terms = [self._as_in_output(term) for term in found]
            spans = with_spans(applicable(terms, text, self._languages), spans)
        return Original(text, with_numbers(spans, text, self._languages), self._languages)

    def _as_in_output(self, term: Term) -> Term:
        """Tokenise and case a term's translations as the outputs are."""

        def respell(translation: str) -> str:
            return _as_text(self._target_tokenizer.tokenize(translation), self._target_style)

        targets = tuple(map(respell, term.targets))
        return replace(term, targets=targets, forbidden=tuple(map(respell, term.forbidden)))


def _as_text(words: Sequence[str], style: Style) -> str:
    """Undo those parts of tokenising that would hide a span from the check."""
    if style.escaped:
        words = [html.unescape(word) for word in words]
    joined = []
    start = 0
    while start < len(words):
        end = _end_of_markup(words, start)
        joined.append("".join(words[start:end]))
        start = end
    return " ".join(joined).replace(" @-@ ", "-")


def _end_of_markup(words: Sequence[str], start: int) -> int:
    """Return where a placeholder or tag ends that was cut into tokens, or else `start + 1`."""
    is_percentage = words[start] == "%" and start > 0 and words[start - 1][-1:].isdigit()
    if words[start] in ("%", "<", "{") and not is_percentage:
        for end in range(min(start + MAX_TOKENS_IN_MARKUP, len(words)), start + 1, -1):
            text = "".join(words[start:end])
            for span in find_protected(text):
                if span.text == text and span.kind in (Kind.PLACEHOLDER, Kind.TAG):
                    return end
    return start + 1
