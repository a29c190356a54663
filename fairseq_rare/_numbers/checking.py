"""Judge what became of each number of a source in its translation."""

from __future__ import annotations

from collections.abc import Sequence

from .._text.findings import Finding, Verdict
from .matching import locate_numbers, stray_numbers
from .prices import says_currency
from .reading import find_numbers
from .spans import NumberSpan


def find_numbers_in(
    numbers: Sequence[NumberSpan], source: str, translation: str, source_lang: str, target_lang: str
) -> list[Finding]:
    """Return a finding for each of `numbers`, and then one for each number that was added.

    `numbers` are the `number_spans` of `source`. The caller masks the protected spans and the
    terms of `translation`. A finding about an added number has no span.
    """
    values = [span.number for span in numbers]
    findings = []
    for span, place in zip(numbers, locate_numbers(values, translation, target_lang), strict=True):
        if place is None:
            findings.append(Finding(span, Verdict.WRONG, None, f"'{span.text}' is missing"))
        elif says_currency(span.text, translation, place, target_lang):
            findings.append(Finding(span, Verdict.RIGHT, place))
        else:
            findings.append(Finding(span, Verdict.WRONG, place, f"'{span.text}' lost its currency"))
    for place in stray_numbers(values, translation, target_lang):
        text = translation[place.start : place.stop]
        if not any(locate_numbers(find_numbers(text, target_lang), source, source_lang)):
            reason = f"the translation has '{text}', which the source does not say"
            findings.append(Finding(None, Verdict.WRONG, place, reason))
    return findings
