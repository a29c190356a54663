"""The rules for numbers and terms, which a translation says in its own way."""

from __future__ import annotations

from collections.abc import Iterator

from .._terms.term import Term, forbidden_places
from .._text.findings import Finding, Verdict
from .comparison import Comparison, Rule
from .faults import Fault, FaultKind, quoted


def numbers_keep_their_value(comparison: Comparison) -> Iterator[Fault]:
    """Each number arrives with its value, its unit and its currency, and none is made up."""
    for finding in comparison.findings:
        if not isinstance(finding.span, Term) and finding.verdict is not Verdict.RIGHT:
            yield _fault_of(finding, FaultKind.NUMBER)


def terms_are_used(comparison: Comparison) -> Iterator[Fault]:
    """Each term has one of the glossary's translations, in any of its forms.

    False alarms: a pronoun in place of a repeated term, and a word in another of its senses.
    """
    for finding in comparison.findings:
        if isinstance(finding.span, Term) and finding.verdict is not Verdict.RIGHT:
            yield _fault_of(finding, FaultKind.TERM)


def forbidden_words_are_gone(comparison: Comparison) -> Iterator[Fault]:
    """A term that we wrote ourselves must not have a forbidden translation beside it."""
    judged = {finding.span for finding in comparison.findings}
    for each in comparison.placed:
        term = each.span
        if isinstance(term, Term) and term.forbidden and term not in judged:
            for place in forbidden_places(term, comparison.masked, comparison.languages.target):
                word = quoted(comparison.text_at(place))
                message = (
                    f"{word} is a translation of {quoted(term.text)} that the glossary forbids"
                )
                yield Fault(FaultKind.TERM, message, span=term, place=place)


RULES: list[Rule] = [numbers_keep_their_value, terms_are_used, forbidden_words_are_gone]


def _fault_of(finding: Finding, kind: FaultKind) -> Fault:
    certain = finding.verdict is Verdict.WRONG
    return Fault(kind, finding.reason, certain, finding.span, finding.place, finding.correction)
