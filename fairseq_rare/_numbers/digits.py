"""Read numbers that are written in digits, with their marks, their sign and their scale word."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import regex

from .._languages import number_context as table
from .clock import minutes_of, times_meant
from .composites import runs_of_digits
from .context import NumberContext
from .locales import Conventions, month_names, spellings
from .number import Form, Meaning, Number, copy_of, quantity, time_of_day
from .scales import with_scale
from .units import MONEY, unit_reader

_CONTEXT = 32
"""So many characters on each side of a number are looked at."""
_MAX_LENGTH = 24
"""A longer run of digits and marks is an identifier."""
_GAPS = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}'’"
_LETTER = regex.compile(r"\p{L}")
_LATIN = regex.compile(r"[\p{Latin}_]")
_ONLY_LETTERS = regex.compile(r"\p{L}++(?![0-9_])")
_ONE_MARK = regex.compile(r"([0-9]{1,12})[.,]([0-9]{1,12})")
_WITH_POINT = regex.compile(r"[0-9]+\.[0-9]+")
_NO_VERSION = regex.compile(r"0\..*|.*\.[0-9]{3}")
"""Few versions look so, and a copy of 3.142 would be read as thousands."""
_MAYBE_LIST = regex.compile(r"[0-9]+,(?!.00)[1-9][0-9]{2}|[0-9]{3}(?:,[1-9][0-9]{2})+")
_LIST = regex.compile(r"[0-9]+(?:[-,][0-9]+){2,}")
"""A translator may put spaces into 1,2,3 or 555-123-4567."""
_DATE_BEFORE = regex.compile(r"(?r)\b[0-3]?[0-9]\. ?$")
_YEAR = regex.compile("1[0-9]{3}|20[0-9]{2}")
_FIRST_YEAR_OF_RANGE = regex.compile(r"\b([12][0-9])[0-9]{2} ?[-–/] ?$")
_MINUS_AND_CURRENCY = regex.compile(r"(?r)(?<![\w)]|[0-9] )[-−][A-Z]{0,2}\p{Sc} ?$")


@lru_cache(maxsize=256)
def _pattern(spaces_always_group: bool) -> regex.Pattern[str]:
    # Otherwise a plain space joins 10 000 and a lone 1 231, but not the list 100 200 300.
    joins = r"(?:(?=0)|(?<=(?<![0-9] ?)[0-9]{1,2} )(?![0-9]{3} [0-9]))"
    gap = rf"(?:[{_GAPS}]| {'' if spaces_always_group else joins})"
    start = r"(?=[-−–.0-9])(?<![\p{Latin}\p{Cyrillic}\p{Greek}0-9_]|[0-9][.,]|&#|\p{Lu}-)"
    sign = r"(?:(?<![^\s(\[=:\p{Han}\p{Hiragana}，、\0]|[0-9%] )(?<sign>[-−–]))?"
    chain = r"[0-9]++(?:-[0-9]++){2,}+|[0-9]++(?:/[0-9]++){2,}+"
    grouped = rf"(?<!(?<![0-9])0[0-9]{{1,5}} )[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}}(?![0-9]))++"
    with_marks = rf"(?:{grouped}|[0-9]++|(?<![^\s($])\.[0-9]++)(?:[.,][0-9]++)*+"
    return regex.compile(f"{start}{sign}(?<digits>{chain}|{with_marks})")


def find_digits(text: str, rules: Conventions, is_output: bool) -> Iterator[Number]:
    """Find the numbers in ASCII digits.

    In an output, any ending may follow the digits, and no context makes them a version.
    """
    has_words = bool(_LETTER.search(text))
    for match in _pattern(is_output or rules.groups_by_spaces).finditer(text):
        start, end = match.span()
        before = text[max(start - _CONTEXT, 0) : start]
        context = NumberContext(before, text[end : end + _CONTEXT], has_words)
        number = _read(match, context, rules, is_output)
        if number.form is Form.SCALED or not _runs_into_word(context.after, is_output):
            yield number


def _runs_into_word(after: str, is_output: bool) -> bool:
    if not _LATIN.match(after):
        return False
    if is_output:
        return not _ONLY_LETTERS.match(after)
    endings = (table.ORDINAL_ENDING, table.DECADE_AFTER, table.UNIT_AFTER)
    return not any(ending.match(after) for ending in endings)


def _read(
    match: regex.Match[str], context: NumberContext, rules: Conventions, is_output: bool
) -> Number:
    digits = match["digits"]
    meanings = frozenset({copy_of(match[0])})
    copy = Number(match.start(), match.end(), match[0], Form.COPIED, None, meanings)
    value = value_of(digits, rules.decimal)
    has_foreign_mark = value is None
    # Under a decimal comma 3.5 is still readable, as nothing else is written so.
    if has_foreign_mark and (sides := _ONE_MARK.fullmatch(digits)):
        value = Decimal(f"{sides[1]}.{sides[2]}")
    if value is None:
        if _LIST.fullmatch(match[0]):
            return replace(copy, parts=runs_of_digits(match[0], match.start(), may_be_date=False))
        return copy
    if match["sign"]:
        value = value.copy_negate()
    number = replace(copy, form=Form.QUANTITY, value=value).only(quantity(value))
    if scaled := with_scale(number, value, context, rules):
        return _with_minus_before(scaled, context, rules)
    if has_foreign_mark and not is_output and not table.UNIT_AFTER.match(context.after):
        minutes = minutes_of(digits)
        return copy if minutes is None else copy.also(time_of_day(minutes))
    number = _with_minus_before(number, context, rules)
    number = _with_other_meanings(number, value, context, rules)
    if is_output:
        return number.also(*copy.meanings)
    return _as_source_means_it(number, copy, context, rules)


def _as_source_means_it(
    number: Number, copy: Number, context: NumberContext, rules: Conventions
) -> Number:
    """Decide whether digits that can be read as a quantity are one, or are to be copied."""
    text = number.text
    either = replace(number, form=Form.COPIED).also(*copy.meanings)
    may_be_two = regex.search(" [1-9]", text) and not rules.groups_by_spaces
    if rules.locale is None or may_be_two:
        return either
    if regex.fullmatch("0[0-9]{2,}", text):
        return copy
    if regex.fullmatch("0[0-9]", text) or _YEAR.fullmatch(text):
        return replace(number, form=Form.COPIED)
    if rules.decimal != ".":
        return number
    if _MAYBE_LIST.fullmatch(text):
        return replace(number, is_guess=not (context.is_amount() or context.counts_something()))
    if not _WITH_POINT.fullmatch(text):
        return number
    if context.follows_label():
        return copy
    if _has_unit_in_words(context, rules):
        return number
    if context.follows_name():
        return replace(copy, is_guess=True)
    if context.is_amount() or _NO_VERSION.fullmatch(text):
        return number
    minutes = minutes_of(text)
    return either if minutes is None else either.also(time_of_day(minutes))


def _has_unit_in_words(context: NumberContext, rules: Conventions) -> bool:
    """Return whether a unit's name follows, so that the *Wait* of *Wait 1.5 hours* is no name."""
    reader = unit_reader(rules)
    unit = reader.beside(context.after, range(0))
    return unit is not None and reader.is_name(unit.text) and unit.dimensions != {MONEY}


def _with_minus_before(number: Number, context: NumberContext, rules: Conventions) -> Number:
    """Read a minus that stands apart from the digits, as in *-$5* and *minus 5*."""
    if number.value is None:
        return number
    if _MINUS_AND_CURRENCY.search(context.before):
        return number.only(quantity(-number.value))
    if context.before.lower().rstrip().endswith(_minus_words(rules)):
        return number.also(quantity(-number.value))
    return number


@lru_cache(maxsize=64)
def _minus_words(rules: Conventions) -> tuple[str, ...]:
    words = set(table.MINUS_WORDS)
    for negative in spellings(-7, rules):
        for positive in spellings(7, rules):
            if negative.endswith(positive):
                words.add(negative.removesuffix(positive).strip())
    return tuple(words - {""})


def _with_other_meanings(
    number: Number, value: Decimal, context: NumberContext, rules: Conventions
) -> Number:
    """Add what else the digits may say, given their neighbours."""
    meanings = list(_years_meant(number.text, value, context))
    if letter := regex.match(r"(?i) ?([kmb])(?![\p{L}0-9])", context.after):
        meanings.append(quantity(value.scaleb(table.LETTER_SCALES[letter[1].lower()])))
    minutes = minutes_of(number.text)
    if minutes is not None and table.MAYBE_HOUR_AFTER.match(context.after):
        meanings += times_meant(minutes, either_half=True)
    if _is_month(number.text, context, rules):
        return replace(number, stands_alone=False).also((Form.MONTH, value), *meanings)
    gregorian_year = str(value - rules.words.year_offset)
    if rules.words.year_offset and _YEAR.fullmatch(gregorian_year):
        return replace(number, stands_alone=False).also(quantity(int(gregorian_year)))
    return number.also(*meanings)


def _is_month(digits: str, context: NumberContext, rules: Conventions) -> bool:
    """Return whether the digits are a month, as in the Czech *4. 3. 2020* or the Korean *3월*."""
    if not digits.isdigit() or not 1 <= int(digits) <= 12:
        return False
    if context.after.startswith(".") and _DATE_BEFORE.search(context.before):
        return True
    for before, after in _words_around_month(int(digits), rules):
        if context.before.lower().endswith(before) and context.after.startswith(after):
            return True
    return False


@lru_cache(maxsize=1 << 10)
def _words_around_month(month: int, rules: Conventions) -> list[tuple[str, str]]:
    around = []
    for name in month_names(month, rules):
        before, digits, after = name.lower().partition(str(month))
        if digits and name != digits:
            around.append((before, after))
    return around


def _years_meant(digits: str, value: Decimal, context: NumberContext) -> Iterator[Meaning]:
    """Give the long form of a short year, and the reverse: *the 90s*, *2016-17*."""
    if table.DECADE_AFTER.match(context.after) or context.before.endswith(table.DECADE_BEFORE):
        if regex.fullmatch("(?:19|20)[0-9]0", digits):
            yield quantity(value % 100)
        elif regex.fullmatch("[0-9]0", digits):
            yield quantity(value + 1900)
    if len(digits) == 2 and digits.isdigit():
        if century := _FIRST_YEAR_OF_RANGE.search(context.before):
            yield quantity(int(century[1] + digits))
        elif context.before.endswith((" '", " ’")):
            yield quantity(value + 1900)
            yield quantity(value + 2000)


def value_of(digits: str, decimal: str) -> Decimal | None:
    """Return the value, or None if the marks break the rules that go with this decimal mark.

    Babel's parser would not do, since it knows only one way to group for each locale.
    """
    if len(digits) > _MAX_LENGTH:
        return None
    if digits.isdigit():
        return Decimal(digits)
    match = _well_formed(decimal).fullmatch(digits)
    if match is None:
        return None
    whole = regex.sub("[^0-9]", "", match["whole"])
    if match["fraction"]:
        return Decimal(f"{whole}.{match['fraction']}")
    return Decimal(whole)


@lru_cache(maxsize=8)
def _well_formed(decimal: str) -> regex.Pattern[str]:
    by_marks = r"(?:\.[0-9]{3})+"
    if decimal == ".":
        by_marks = "(?:,[0-9]{2})*(?:,[0-9]{3})+"  # India groups by twos.
    by_gaps = rf"(?:[ {_GAPS}][0-9]{{3}})+"
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:{by_marks}|{by_gaps})"
    return regex.compile(rf"(?<whole>{whole})(?:{regex.escape(decimal)}(?<fraction>[0-9]+))?")
