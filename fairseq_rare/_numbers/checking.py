"""Judge what became of each number of a source in its translation.

A number that is there with its value is right, unless its unit changed. One that is not is compared
with the translation's other numbers, in `mismatches.py`. What is then left of those was added.
"""

from __future__ import annotations

from collections.abc import Sequence

import regex

from .._languages.number_context import JOINER
from .._text.edits import Placed, masked
from .._text.findings import Finding, Verdict
from .dates import changed_months
from .durations import explain_durations
from .locales import conventions_of
from .matching import OutputNumbers
from .mismatches import NumberComparison
from .number import Form, Number, ascii_digits
from .paraphrases import is_said_in_words, may_be_in_words, may_come_from_words
from .spans import NumberSpan, is_misread_date
from .units import DURATION, MEASURES, MONEY, PERCENT, UnitName, unit_reader

_DIGIT = regex.compile(r"\d")
_DIGITS = regex.compile("[0-9]+")
_CLAUSE_END = regex.compile(r"\s*(?:[.,;!?。](?:\s|$)|$)")
_DOSES = {"mass", "volume"}
_MAX_EXPLAINED = 100
"""More unmatched numbers in one line are not compared with each other, which is quadratic."""
_LONGEST_SENTENCE = 250
"""In a longer source, a translator may well repeat a number where the source has a pronoun."""


def find_numbers_in(
    numbers: Sequence[NumberSpan], source: str, translation: str, source_lang: str, target_lang: str
) -> list[Finding]:
    """Return a finding for each of `numbers`, and then one for each number that was added.

    `numbers` are the `number_spans` of `source`. The caller masks the protected spans and the
    terms of `translation`. A finding about an added number has no span.
    """
    if not numbers and not _DIGIT.search(translation):
        return []
    written = OutputNumbers(translation, target_lang)
    comparison = NumberComparison(source, translation, conventions_of(source_lang), written.rules)
    places = written.locate([span.number for span in numbers])
    findings: dict[NumberSpan, Finding] = {}
    for span, place in zip(numbers, places, strict=True):
        if place is not None:
            if len(numbers) <= _MAX_EXPLAINED:
                place = _place_with_unit(span, place, written, comparison)
            findings[span] = _judge_found(span, place, numbers, comparison)
    if len(numbers) <= _MAX_EXPLAINED:
        findings.update(_judge_moved_units(list(findings.values()), comparison))

    missing = [span for span in numbers if span not in findings]
    left_over = written.left_over()
    if len(missing) + len(left_over) > _MAX_EXPLAINED:
        for span in missing:
            findings[span] = _missing(span)
        reason = "many numbers of the translation differ from those of the source"
        return [*(findings[span] for span in numbers), Finding(None, Verdict.WRONG, None, reason)]

    findings.update(explain_durations(missing, left_over, comparison))
    findings.update(
        comparison.explain([span for span in missing if span not in findings], left_over)
    )
    rest_of_source = masked(source, [range(span.start, span.end) for span in numbers])
    added = []
    for number in left_over:
        if not number.digits:
            continue
        # If one number is missing and another is there twice, no word of the source excuses it.
        is_suspect = bool(missing) and any(span.number.says_same(number) for span in numbers)
        if is_suspect or not is_said_in_words(number, rest_of_source, comparison.source_rules):
            added.append(number)
    findings.update(comparison.pair_up([span for span in missing if span not in findings], added))
    for span in missing:
        if span not in findings:
            findings[span] = _judge_missing(span, comparison)

    of_spans = [findings[span] for span in numbers]
    of_added = []
    for number in added:
        if not comparison.is_gloss(number, numbers):
            of_added.append(_judge_added(number, of_spans, rest_of_source, comparison))
    return of_spans + of_added + changed_months(written.numbers, comparison)


def check_units_of_written(
    written: Sequence[Placed], source: str, translation: str, source_lang: str, target_lang: str
) -> list[Finding]:
    """Return a finding for each number that we wrote ourselves and whose unit is amiss.

    A substitute brings the digits through, but the engine may still turn acres into hectares.
    Spans that are no numbers are passed over. Neither text needs to be masked.
    """
    numbers = [each.span for each in written if isinstance(each.span, NumberSpan)]
    if not numbers:
        return []
    source_rules, target_rules = conventions_of(source_lang), conventions_of(target_lang)
    comparison = NumberComparison(source, translation, source_rules, target_rules)
    findings = []
    for each in written:
        # A currency sign is written together with its number.
        if isinstance(each.span, NumberSpan) and not each.span.has_sign:
            finding = _judge_unit(each.span, each.output, numbers, comparison)
            if finding.verdict is not Verdict.RIGHT:
                findings.append(finding)
    return findings


def _place_with_unit(
    span: NumberSpan, place: range, written: OutputNumbers, comparison: NumberComparison
) -> range:
    """Of two places with the same value, prefer the one that has the source's unit too."""
    unit = _lost_unit(span, place, comparison)
    if unit is None:
        return place
    for other in written.left_over():
        if other.says_same(span.number) and _agree(unit, comparison.target_unit(other.span)):
            written.exchange(place, other)
            return other.span
    return place


def _lost_unit(span: NumberSpan, place: range, comparison: NumberComparison) -> UnitName | None:
    """Return the number's unit in the source, if it does not stand beside `place`."""
    unit = comparison.source_unit(span)
    if unit is None or _agree(unit, comparison.target_unit(place)):
        return None
    return unit


def _agree(unit: UnitName, other: UnitName | None) -> bool:
    return other is not None and unit.agrees_with(other)


def _judge_moved_units(
    findings: Sequence[Finding], comparison: NumberComparison
) -> dict[NumberSpan, Finding]:
    """Find the numbers whose unit has gone to another, as in *10 $ für 5* for *$5 for 10*."""
    places = {}
    for finding in findings:
        if isinstance(finding.span, NumberSpan) and finding.place is not None:
            places[finding.span] = finding.place
    moved = {}
    for span, place in places.items():
        unit = _lost_unit(span, place, comparison)
        # Some languages put their word for *year* or *day* after the numbers of every date.
        if unit is None or DURATION in unit.dimensions:
            continue
        for other, other_place in places.items():
            is_range = JOINER.fullmatch(comparison.source, span.end, other.start)
            if is_range or other.number.says_same(span.number):
                continue
            had_it = _agree(unit, comparison.source_unit(other))
            if not had_it and _agree(unit, comparison.target_unit(other_place)):
                reason = f"the '{unit.text}' of '{span.number.text}' has gone to '{other.text}'"
                moved[span] = Finding(span, Verdict.WRONG, place, reason)
    return moved


def _judge_found(
    span: NumberSpan, place: range, numbers: Sequence[NumberSpan], comparison: NumberComparison
) -> Finding:
    """Judge a number whose value has arrived, by the order of its parts and by its unit."""
    if span.number.form not in (Form.DATE, Form.FRACTION):
        return _judge_unit(span, place, numbers, comparison)
    text = comparison.translation[place.start : place.stop]
    old_parts = [int(part.text) for part in span.number.parts]
    new_parts = [int(digits) for digits in _DIGITS.findall(ascii_digits(text))]
    is_misread = is_misread_date(span.number, comparison.source_rules, comparison.target_rules)
    if is_misread and new_parts == old_parts:
        reason = f"the date '{span.text}' keeps its order, so day and month may be misread"
        return Finding(span, Verdict.UNCLEAR, place, reason)
    if span.number.form is Form.FRACTION and "/" in text and new_parts != old_parts:
        reason = f"'{span.text}' became '{text}', which is right only if it is a date"
        return Finding(span, Verdict.UNCLEAR, place, reason)
    return Finding(span, Verdict.RIGHT, place)


def _judge_unit(
    span: NumberSpan, place: range, numbers: Sequence[NumberSpan], comparison: NumberComparison
) -> Finding:
    right = Finding(span, Verdict.RIGHT, place)
    old = comparison.source_unit(span)
    if old is None:
        return right
    new = comparison.target_unit(place)
    if new and (old.differs_from(new) or _are_other_measures(old, new)):
        for other in numbers:  # The translation may have *$5* and *€5* in the other order.
            if other.number.says_same(span.number):
                unit = comparison.source_unit(other)
                if unit and unit.agrees_with(new):
                    return right
        reason = f"the unit of '{span.number.text}' changed from '{old.text}' to '{new.text}'"
        # Between other dimensions we may have read only a part of a name, as in *5 m2*.
        is_certain = old.differs_from(new) or old.dimensions | new.dimensions == _DOSES
        return Finding(span, Verdict.WRONG if is_certain else Verdict.UNCLEAR, place, reason)
    must_be_named = PERCENT in old.units or (span.has_sign and MONEY in old.dimensions)
    if old.dimensions <= MEASURES:
        # A word there may be a name for the unit that CLDR lacks, but a full stop is none.
        must_be_named = _CLAUSE_END.match(comparison.translation, place.stop) is not None
    if not must_be_named or not span.number.stands_alone:
        return right
    # The name may stand anywhere, since *from 5 to 10 percent* has it once.
    names = [new] if new else []
    if not any(map(old.agrees_with, names)):
        names = unit_reader(comparison.target_rules).names_in(comparison.translation)
    if any(map(old.agrees_with, names)):
        return right
    if comparison.has_unknown_word_beside(place):
        reason = f"'{span.number.text}' may have lost its '{old.text}'"
        return Finding(span, Verdict.UNCLEAR, place, reason)
    return Finding(span, Verdict.WRONG, place, f"'{span.number.text}' has lost its '{old.text}'")


def _are_other_measures(old: UnitName, new: UnitName) -> bool:
    """Return whether the two measure different things, as *mg* and *ml* do."""
    return old.dimensions | new.dimensions <= MEASURES and not old.agrees_with(new)


def _judge_missing(span: NumberSpan, comparison: NumberComparison) -> Finding:
    """Judge a number for which the translation has no other number."""
    if may_be_in_words(span, comparison):
        reason = f"the number '{span.text}' is missing, unless it is said in other words"
        return Finding(span, Verdict.UNCLEAR, None, reason)
    return _missing(span)


def _missing(span: NumberSpan) -> Finding:
    return Finding(span, Verdict.WRONG, None, f"the number '{span.text}' is missing")


def _judge_added(
    number: Number, findings: Sequence[Finding], rest_of_source: str, comparison: NumberComparison
) -> Finding:
    """Judge a number that stands for none of the source's, whose `findings` are given."""
    is_repeat = False
    rests_on_words = False
    unit = comparison.target_unit(number.span)
    has_lost_unit = False
    for finding in findings:
        if isinstance(finding.span, NumberSpan) and finding.place is not None:
            said = comparison.translation[finding.place.start : finding.place.stop]
            is_repeat |= finding.span.number.says_same(number)
            rests_on_words |= bool(finding.span.number.digits) and not _DIGIT.search(said)
            if unit is not None:
                has_lost_unit |= _agree(unit, _lost_unit(finding.span, finding.place, comparison))
    if is_repeat:
        reason = f"the translation has '{number.text}' more often than the source"
        is_certain = len(comparison.source) <= _LONGEST_SENTENCE and number.value != 1
    else:
        reason = f"the translation has '{number.text}', which the source does not say"
        # With the unit that a number of the source has lost, it is a changed copy of that one.
        is_certain = has_lost_unit or not may_come_from_words(number, rest_of_source, comparison)
    # A numeral that we took for one of the source's digits may be hiding a changed number.
    verdict = Verdict.WRONG if is_certain or rests_on_words else Verdict.UNCLEAR
    return Finding(None, verdict, number.span, reason)
