"""Tell whether words may stand for a number that only one side has in digits.

Where they may, the number is unclear. Where they cannot, it was plainly dropped or made up.
"""

from __future__ import annotations

from decimal import Decimal

import regex

from .._languages.number_characters import ERAS
from .._languages.number_context import LABEL_BEFORE, ORDINAL_ENDING
from .._text.kinds import HAN
from .dates import named_dates
from .locales import Conventions, can_spell
from .mismatches import HALF, WORD_AFTER, NumberComparison
from .number import Form, Number, ascii_digits, quantity
from .spans import NumberSpan
from .spelling import LARGEST_SPELT, find_spelt, has_number_word, may_be_spelt, starts_a_word
from .units import DURATION, MONEY, PERCENT, UnitName, conversions, duration_sizes, unit_reader

_MAX_SPELT_DIGITS = 2
"""Writers spell out a number with up to so many digits before its last zeros: 12, or 25,000."""
_LAST_IRREGULAR_ORDINAL = 5
"""Up to here, an ordinal is often unlike its cardinal, as *second* is."""
_SIMPLE_SHARES = ("1", "5", "15", "25", "75")
"""Numbers with these digits are said as halves and quarters: 50%, 1.5, *half a million*."""
_LARGEST_WITH_HALF = 20
"""Below this, people say *three and a half* as readily as 3.5."""
_DUALS = (200, 2000)
"""A dual of *hundred* or *thousand* says these in one word."""
_LAST_NATIVE_NUMERAL = 10
"""Up to here, Japanese has numerals of its own, which ordinary text may write in kana."""
_DIGITS_AND_MARKS = regex.compile(r"[0-9]+(?:[.,][0-9]+)*")


def may_be_in_words(span: NumberSpan, comparison: NumberComparison) -> bool:
    """Return whether the translation may say a missing number in a way that we cannot read."""
    number = span.number
    if number.form in (Form.FRACTION, Form.MONTH):
        return True  # There are *half* and *around the clock*, and months have cases.
    if not number.stands_alone and number.form is not Form.SCALED:
        return True
    if number.value is None and number.is_guess:  # *Drink 1.5 cups* only looks like a version.
        return _is_half_or_quarter(Decimal(ascii_digits(number.text)))
    if number.value is None or number.value < 0:
        return False
    if number.is_time:
        return _may_name_hour(int(number.value) // 60, comparison)
    unit = comparison.source_unit(span)
    if _may_be_converted(number.value, unit, comparison.translation, comparison.target_rules):
        return True  # *5 miles* may be *eight kilometres*.
    if _needs_no_numeral(span, number.value, unit, comparison):
        return True
    digits = _significant_digits(number.value)
    if len(digits) > _MAX_SPELT_DIGITS:
        return False
    if not number.digits:  # A round number in characters is often a figure of speech.
        return True
    is_duration = unit is not None and DURATION in unit.dimensions
    if (is_duration or digits in _SIMPLE_SHARES) and _only_translation_has_amount(comparison):
        return True
    if number.value != int(number.value):
        return digits in _SIMPLE_SHARES and not comparison.target_rules.words.is_complete
    return _may_have_unknown_numeral(span, int(number.value), comparison)


def _needs_no_numeral(
    span: NumberSpan, value: Decimal, unit: UnitName | None, comparison: NumberComparison
) -> bool:
    """Return whether the amount is none, one, two, a half or a quarter of something.

    Languages say these with an article, a dual or a word of their own, and CLDR lists none of
    those. The something may be a million, a whole of 100%, or a longer unit of time.
    """
    if value == 1:
        return True  # Even as a label it may be *the best* or *the top*.
    if _is_label(span, comparison):
        return False
    counts = [value, value / 10**6, value / 10**9, value.scaleb(-span.number.power)]
    if unit is not None and PERCENT in unit.units:
        counts = [value / 100]
    elif unit is not None:
        for size in duration_sizes(unit):
            for larger in duration_sizes():
                in_larger = float(value) * size / larger
                # A month is no whole number of days or weeks, so a near miss counts.
                nearest = round(in_larger * 4) / 4
                if larger > size and 0 < nearest <= 2 and abs(in_larger / nearest - 1) < 0.02:
                    return True
    return any(count in (0, 1, 2) or _is_half_or_quarter(count) for count in counts)


def _is_half_or_quarter(count: Decimal) -> bool:
    if not 0 < count < _LARGEST_WITH_HALF:
        return False
    return count % 1 == HALF or (count < 2 and count % HALF == HALF / 2)


def _is_label(span: NumberSpan, comparison: NumberComparison) -> bool:
    """Return whether the number names something and counts nothing: *step 2*, *May 2*."""
    start = max(span.start - 32, 0)
    if LABEL_BEFORE.search(comparison.source, start, span.start):
        return True
    nearby = comparison.source[start : span.end + 32]
    dates = named_dates(nearby, comparison.source_rules)
    return any(span.start - start in date.place for date in dates)


def _may_be_spelt_by_sound(value: int, comparison: NumberComparison) -> bool:
    """Return whether a script whose numerals we lack may say the number, as kana says みっつ."""
    if not regex.search(comparison.target_rules.words.phonetic_letter, comparison.translation):
        return False
    return value <= _LAST_NATIVE_NUMERAL or not HAN.search(comparison.translation)


def _may_name_hour(hour: int, comparison: NumberComparison) -> bool:
    """Return whether the hour or the next is named, as in the German *halb elf* for 10:30."""
    rules = comparison.target_rules
    if hour % 12 == 0 or not can_spell(rules):
        return True
    if _may_be_spelt_by_sound(hour % 12, comparison):
        return True
    own_hour = (hour - rules.words.hour_offset) % 12
    hours = (hour, hour % 12, hour % 12 + 1, own_hour or 12, own_hour + 1)
    return any(may_be_spelt(each, comparison.translation, rules) for each in hours)


def _may_have_unknown_numeral(span: NumberSpan, value: int, comparison: NumberComparison) -> bool:
    rules = comparison.target_rules
    if value >= LARGEST_SPELT:
        return False
    if not can_spell(rules):
        return True
    if not _is_label(span, comparison) and _may_be_spelt_by_sound(value, comparison):
        return True
    source = comparison.source
    if WORD_AFTER.match(source, span.end) and not _is_label(span, comparison):
        is_irregular = value <= _LAST_IRREGULAR_ORDINAL and ORDINAL_ENDING.match(source, span.end)
        if is_irregular and not can_spell(rules, ordinal=True):
            return True
    is_compound = source.startswith("-", span.end) and WORD_AFTER.match(source, span.end)
    if is_compound and starts_a_word(value, comparison.translation, rules):
        return True  # A *5-year plan* is a *Fünfjahresplan*.
    if rules.words.is_complete:
        return False
    if value in _DUALS and not span.number.copied:
        return True
    # A scale word may inflect beyond recognition, while the numeral before it does not.
    before_scale = value // 10**span.number.power
    return any(may_be_spelt(each, comparison.translation, rules) for each in (value, before_scale))


def is_said_in_words(number: Number, text: str, rules: Conventions) -> bool:
    """Return whether `text` has the number in words, or inside a name such as *COVID-19*."""
    for run in _DIGITS_AND_MARKS.findall(ascii_digits(text)):
        if regex.sub("[.,]", "", run) == number.digits:
            return True
    for meaning in number.meanings:
        if any(find_spelt(meaning, text, rules)):
            return True
    return bool(number.parts) and all(is_said_in_words(part, text, rules) for part in number.parts)


def may_come_from_words(number: Number, rest_of_source: str, comparison: NumberComparison) -> bool:
    """Return whether the source's words may say an added number, as *two decades* says 20."""
    rules = comparison.source_rules
    if number.value is None:
        return number.form is Form.FRACTION
    if number.value in (1, 2):  # These come from articles, pairs and duals.
        return True
    if comparison.target_rules.words.numbers_weekdays and number.value in range(2, 8):
        return True
    unit = comparison.target_unit(number.span)
    if _may_be_converted(number.value, unit, rest_of_source, rules):
        return True
    if any(era in rest_of_source for era in ERAS):
        return True  # 令和元年 is 2019.
    if number.form is Form.SCALED and has_number_word(rest_of_source, rules):
        return True  # Its digits may be in what looks like code, as in *N585 million*.
    if number.is_time:
        own_hour = (int(number.value) // 60 - rules.words.hour_offset) % 12 or 12
        if rules.words.hour_offset and may_be_spelt(own_hour, rest_of_source, rules):
            return True
        leading = int(number.value) // 60 % 12 or 12
    else:
        leading = int(_significant_digits(number.value)[:9] or 0)
    if len(str(leading)) > _MAX_SPELT_DIGITS:
        return False
    if _has_amount(rest_of_source, rules) or has_number_word(rest_of_source, rules):
        return True
    if not can_spell(rules) or any(find_spelt(quantity(leading), rest_of_source, rules)):
        return True
    if rules.words.is_complete:
        return False
    return number.form is Form.MONTH or may_be_spelt(int(number.value), rest_of_source, rules)


def _may_be_converted(value: Decimal, unit: UnitName | None, text: str, rules: Conventions) -> bool:
    """Return whether `text` may give the amount in words, and in another unit."""
    if unit is None or unit.dimensions == {MONEY}:
        return False
    names = unit_reader(rules).names_in(text)
    others = [name for name in names if unit.differs_from(name)]
    if DURATION not in unit.dimensions:
        return bool(others) and not any(map(unit.agrees_with, names))
    # So many sentences speak of a day or a year that the count has to fit too.
    for other in others:
        for count in conversions(float(value), unit, other):
            is_whole = abs(count - round(count)) <= count / 10
            if is_whole and (round(count) == 1 or may_be_spelt(round(count), text, rules)):
                return True
    return False


def _only_translation_has_amount(comparison: NumberComparison) -> bool:
    if _has_amount(comparison.source, comparison.source_rules):
        return False
    return _has_amount(comparison.translation, comparison.target_rules)


def _has_amount(text: str, rules: Conventions) -> bool:
    return bool(regex.search(rules.words.amounts, text.lower()))


def _significant_digits(value: Decimal) -> str:
    return "".join(map(str, value.as_tuple().digits)).strip("0")
