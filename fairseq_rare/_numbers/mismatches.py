"""Compare a number that did not arrive with the numbers that the translation has instead."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import pairwise

import regex

from .._languages.number_words import NumberWords
from .._text.edits import MASK
from .._text.findings import Finding, Verdict
from .clock import minutes_of
from .locales import Conventions
from .number import MINUTES_IN_HALF_A_DAY, Form, Number, quantity, time_of_day
from .spans import NumberSpan
from .spelling import find_spelt
from .units import DURATION, MONEY, UnitName, conversions, unit_reader

_ROUNDING = 0.05
"""A conversion that is off by no more than this share is right."""
_LOOSE_ROUNDING = 0.15
"""One that is off by no more than this share is unclear, as *100 metres* for *100 yards* is."""
_LOOSE_DURATION = 0.5
"""Durations are often said in two parts, as *a year and a half* is, of which we read the first."""
_MIN_GARBLED_DIGITS = 5
"""A shorter number that differs in one digit may be another number, and not a bad copy."""
_MIN_GARBLED_LIKENESS = 0.8
WORD_AFTER = regex.compile(rf"[\s-]?\p{{L}}|[\s-]{MASK}")
"""What is masked after a space is a word too, such as a term."""
HALF = Decimal("0.5")
_TWO_WORDS = regex.compile(r"(?:\s[\p{L}\p{M}]+){2}")
_LETTER = regex.compile(r"\p{L}")
_WORD_BEFORE = regex.compile(r"(?r)\b(\p{L}+)[\s-]$")


@dataclass(frozen=True)
class NumberComparison:
    """A source and its translation, with the conventions of their languages."""

    source: str
    translation: str
    source_rules: Conventions
    target_rules: Conventions

    def source_unit(self, span: NumberSpan) -> UnitName | None:
        # The span may begin with a currency sign, and may have been moved since it was read.
        start = span.start + span.text.index(span.number.text[0])
        place = range(start, start + len(span.number.span))
        return unit_reader(self.source_rules).beside(self.source, place)

    def target_unit(self, place: range) -> UnitName | None:
        return unit_reader(self.target_rules).beside(self.translation, place)

    def has_unknown_word_beside(self, place: range) -> bool:
        """Return whether a word follows that could be a scale word or a unit that we lack."""
        if self.target_rules.words.is_complete:
            return False
        return bool(WORD_AFTER.match(self.translation, place.stop))

    def explain(
        self, missing: Sequence[NumberSpan], others: list[Number]
    ) -> dict[NumberSpan, Finding]:
        """Judge each missing number that is plainly related to one of `others`, and remove that."""
        findings: dict[NumberSpan, Finding] = {}
        for span in missing:
            if finding := self._phone(span, others) or self._two_pieces(span, others):
                findings[span] = finding
        rules = (
            self._conversion,
            self._whole_part,
            self._other_clock,
            self._half_of_day,
            self._scale,
            self._sign,
            self._short_form,
            self._marks,
        )
        for rule in rules:
            for span in missing:
                for other in others:
                    if span not in findings and (finding := rule(span, other)):
                        findings[span] = finding
                        others.remove(other)
                        break
        return findings

    def pair_up(
        self, missing: Sequence[NumberSpan], others: list[Number]
    ) -> dict[NumberSpan, Finding]:
        """Blame each missing number on the likest of `others`, and remove that."""
        findings = {}
        is_only_pair = len(missing) == len(others) == 1
        for span in missing:
            if not others:
                break
            other = max(others, key=lambda each: _likeness(span.number, each))
            others.remove(other)
            correction = None
            if is_only_pair and _is_garbled_copy(span.number, other):
                correction = self._correction(span, other)
            findings[span] = _became(span, other, Verdict.WRONG, correction=correction)
        return findings

    def is_gloss(self, other: Number, numbers: Sequence[NumberSpan]) -> bool:
        """Return whether an added number gives one of `numbers` again, in another unit."""
        if self.target_unit(other.span) is None:
            return False
        for span in numbers:
            finding = self._conversion(span, other)
            if finding and finding.verdict is Verdict.RIGHT:
                return True
        return False

    def _phone(self, span: NumberSpan, others: list[Number]) -> Finding | None:
        """Judge a phone number without its plus, which reads as several of `others`."""
        if not span.text.startswith("+"):
            return None
        digits = r"[\s()-]{0,3}".join(span.number.digits)
        match = regex.search(rf"(?<![0-9+])(00 ?)?{digits}(?![0-9])", self.translation)
        if match is None:
            return None
        place = range(*match.span())
        pieces = [other for other in others if other.start in place]
        if not pieces:
            return None
        for piece in pieces:
            others.remove(piece)
        if match[1]:  # Most countries dial 00 for the plus.
            return Finding(span, Verdict.RIGHT, place)
        return Finding(span, Verdict.WRONG, place, f"'{span.text}' has lost its '+'", span.target)

    def _two_pieces(self, span: NumberSpan, others: list[Number]) -> Finding | None:
        """Judge a decimal that is said with a word for its mark, as *3 dollars 74* is."""
        whole, _, fraction = str(span.number.value).partition(".")
        for first, second in pairwise(others):
            between = self.translation[first.end : second.start]
            if (first.digits, second.digits) == (whole, fraction) and between.strip().isalpha():
                others.remove(first)
                others.remove(second)
                said = self.translation[first.start : second.end]
                reason = f"the number '{span.text}' became '{said}'"
                return Finding(span, Verdict.UNCLEAR, range(first.start, second.end), reason)
        return None

    def _conversion(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge an amount that is given in another unit, as *5 miles* is by *8 km*."""
        old, new = self.source_unit(span), self.target_unit(other.span)
        if old is None or new is None or span.number.value is None or other.value is None:
            return None
        errors = []
        for value in conversions(float(span.number.value), old, new):
            is_rounded = other.value != 0 and round(value) == other.value and abs(value) >= 3
            errors.append(0 if is_rounded else abs(value - float(other.value)) / (abs(value) or 1))
        if not errors:
            return None
        # *Degrees* on both sides may be a conversion, or a slip that happens to look like one.
        if min(errors) <= _ROUNDING and old.units != new.units:
            return Finding(span, Verdict.RIGHT, other.span)
        if min(errors) <= (_LOOSE_DURATION if DURATION in old.dimensions else _LOOSE_ROUNDING):
            reason = f"'{span.text} {old.text}' is only roughly '{other.text} {new.text}'"
            return Finding(span, Verdict.UNCLEAR, other.span, reason)
        return None

    def _whole_part(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge a number whose half may be said in words, as in *2 horas y media*."""
        value = span.number.value
        if value is None or other.value is None or value - other.value != HALF:
            return None
        words = self.target_rules.words
        if words.amounts == NumberWords.amounts:  # We do not know its word for a half.
            may_say_half = _TWO_WORDS.match(self.translation, other.end)
        else:
            may_say_half = regex.search(words.amounts, self.translation.lower())
        if not may_say_half:
            return None
        return _became(span, other, Verdict.UNCLEAR, ", unless the words after it say the half")

    def _other_clock(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge an hour that one of the languages counts from dawn, as Swahili does."""
        offset = self.target_rules.words.hour_offset - self.source_rules.words.hour_offset
        if not offset or not (span.number.is_time or other.is_time):
            return None
        old, new = _minutes_on_clock(span.number), _minutes_on_clock(other)
        if old is None or new is None or (old - new - offset * 60) % MINUTES_IN_HALF_A_DAY:
            return None
        return _became(span, other, Verdict.UNCLEAR, ", which is right if hours count from dawn")

    def _half_of_day(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge a time that has moved to the other half of the day, or may be read so."""
        number = span.number
        if not number.is_time or number.value is None:
            return None
        if time_of_day(number.value + MINUTES_IN_HALF_A_DAY) not in other.meanings:
            return None
        if number.value < MINUTES_IN_HALF_A_DAY:
            return _became(span, other, Verdict.WRONG, ", in the other half of the day")
        verdict = Verdict.WRONG if self.target_rules.words.clock else Verdict.UNCLEAR
        return _became(span, other, verdict, ", which may be read as the morning")

    def _scale(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge a number that is right only if a word beside it is a scale word, or is none."""
        number = span.number
        if not number.value or not other.value or number.is_time or other.is_time:
            return None
        ratio = (other.value / number.value).normalize()
        if ratio < 0 or ratio.as_tuple().digits != (1,) or abs(ratio.adjusted()) < 3:
            return None
        if ratio < 1:
            has_word = other.form is not Form.SCALED and self.has_unknown_word_beside(other.span)
            is_unclear = has_word or (number.form is Form.SCALED and number.is_guess)
        elif number.form is Form.SCALED:
            is_unclear = False
        else:
            has_word = bool(WORD_AFTER.match(self.source, span.end))
            is_unclear = has_word and not self.source_rules.words.is_complete
            # A year may happen to stand before *million*.
            if other.form is Form.SCALED and other.digits == number.digits:
                is_unclear = is_unclear or other.is_guess or number.copied
        if not is_unclear:
            return None
        return _became(span, other, Verdict.UNCLEAR, ", and we cannot read the word beside it")

    def _sign(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge a number that has lost or gained a minus, which words such as *fell* may say."""
        value = span.number.value
        if not value or span.number.is_time:
            return None
        meanings = span.number.meanings
        if other.value is None or quantity(-other.value) not in meanings:
            return None
        if other.value < 0:
            return _became(span, other, Verdict.UNCLEAR)
        says_zero = any(find_spelt(quantity(0), self.translation, self.target_rules))
        is_unclear = says_zero or self.has_unknown_word_beside(other.span)
        verdict = Verdict.UNCLEAR if is_unclear else Verdict.WRONG
        return _became(span, other, verdict, ", without its minus")

    def _short_form(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge what may be a year without its century, a time without its colon, or cents."""
        number = span.number
        short, long = sorted((number.text, other.text), key=len)
        is_year = len(short) == 2 and long in (f"19{short}", f"20{short}")
        if len(long) == 4 and long.isdigit() and long.endswith("0"):
            is_year |= short == str(int(long) // 100 + 1)  # The 1900s are in the 20th century.
        if number.is_time:  # With no word beside it, 3:16 may be a verse, which has other marks.
            is_time = number.copied and not other.is_time and number.digits == other.digits
        else:
            minutes = minutes_of(f"{number.text[:-2]}:{number.text[-2:]}")
            is_time = other.is_time and minutes is not None and minutes == other.value
        is_cents = False
        if span.has_sign and number.value and number.value < 1 and other.value:
            is_cents = other.value == number.value * 100 and not self.target_unit(other.span)
        if is_year or is_time or is_cents:
            return _became(span, other, Verdict.UNCLEAR)
        return None

    def _marks(self, span: NumberSpan, other: Number) -> Finding | None:
        """Judge the same digits with other marks, such as `1,000` in a German text."""
        number = span.number
        # Writing over the digits of 7月 would leave the engine's *months* behind.
        if not number.digits or _LETTER.search(number.text + other.text):
            return None
        if number.is_time or other.is_time:
            return None
        if number.digits != other.digits or not number.stands_alone:
            return None
        if number.is_guess and not (number.copied and self._follows_same_name(span, other)):
            reason = f"'{other.text}' is right as a list, but has the wrong mark for one number"
            if number.copied:
                reason = f"'{other.text}' is right as an amount, but not as a version"
            return Finding(span, Verdict.UNCLEAR, other.span, reason)
        correction = self._correction(span, other)
        if other.text == number.text:
            reason = f"'{other.text}' keeps the source's marks, which this language reads otherwise"
        else:
            reason = f"'{number.text}' became '{other.text}', whose marks change its meaning"
        if correction:
            reason += f"; write '{correction}'"
        return Finding(span, Verdict.WRONG, other.span, reason, correction)

    def _follows_same_name(self, span: NumberSpan, other: Number) -> bool:
        """Return whether the word before the number was left untranslated, as a name is."""
        old = _WORD_BEFORE.search(self.source, 0, span.start)
        new = _WORD_BEFORE.search(self.translation, 0, other.start)
        return bool(old and new and old[1] == new[1])

    def _correction(self, span: NumberSpan, other: Number) -> str | None:
        """Return the right digits, if writing them over `other` leaves nothing wrong."""
        old, new = self.source_unit(span), self.target_unit(other.span)
        if not span.can_write or (old and new and old.differs_from(new)):
            return None
        if not span.has_sign:
            return span.target
        if new is None or MONEY not in new.dimensions or span.text[0] in "-−":
            return None
        return regex.sub(r"[A-Z]{0,2}\p{Sc}", "", span.target).strip()


def _became(
    span: NumberSpan,
    other: Number,
    verdict: Verdict,
    remark: str = "",
    correction: str | None = None,
) -> Finding:
    reason = f"the number '{span.text}' became '{other.text}'{remark}"
    if span.text == other.text and not remark:
        reason = f"'{span.text}' does not mean in the translation what it does in the source"
    return Finding(span, verdict, other.span, reason, correction)


def _minutes_on_clock(number: Number) -> int | None:
    if number.is_time and number.value is not None:
        return int(number.value)
    return minutes_of(number.text)


def _likeness(number: Number, other: Number) -> float:
    return SequenceMatcher(None, number.digits[:100], other.digits[:100]).ratio()


def _is_garbled_copy(number: Number, other: Number) -> bool:
    """Return whether `other` is a long number's digits with a slip, and not a rounding of it."""
    forms = (Form.QUANTITY, Form.COPIED)
    if number.form not in forms or other.form not in forms or number.is_time or other.is_time:
        return False
    if len(number.digits.rstrip("0")) < _MIN_GARBLED_DIGITS or other.digits.endswith("0"):
        return False
    return _likeness(number, other) >= _MIN_GARBLED_LIKENESS
