"""Numbers written in digits, with their marks, their sign and a word such as *million*."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import regex

from .clock import dotted_time
from .context import UNIT, is_amount, is_identifier
from .locales import Conventions, conventions_of
from .number import Form, Meaning, Number, quantity

_CONTEXT = 32
_LONGEST = 24
"""More digits than this are an identifier."""
_GAP = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}'’"
_SPACES_GROUP = ("de", "es", "it", "nl", "pt", "da")
"""Languages that often group with spaces, though CLDR gives them a point."""
_ENDING = regex.compile(r"(?i:st|nd|rd|th|s|er[ns]?|[eè]me|re|e|ten?|º|ª)(?![\p{Latin}0-9])")
_DECADE = regex.compile(r"['’]?s\b|-?er| ?年代")
_LETTER_SCALES = {"k": 3, "m": 6, "b": 9}
_PHONE = regex.compile(r"(?<![\w+])\+[1-9][0-9]{0,2}(?:[ -]\(?[0-9]{1,8}\)?){2,6}(?![.,]?[0-9])")
_DATE = regex.compile(r"[0-9]{4}([-./])[01]?[0-9]\1[0-3]?[0-9]|(?:[0-3]?[0-9][-./]){2}[0-9]{4}")


def _groups_by_spaces(rules: Conventions) -> bool:
    return rules.group.isspace() or rules.language in _SPACES_GROUP


@lru_cache(maxsize=64)
def _pattern(lang: str, is_output: bool) -> regex.Pattern[str]:
    rules = conventions_of(lang)
    # Elsewhere a plain space joins 10 000 and a lone 1 231, but not the list 100 200 300.
    joins = r"(?:(?=0)|(?<=(?<![0-9] ?)[0-9]{1,2} )(?![0-9]{3} [0-9]))"
    gap = rf"(?:[{_GAP}]| {'' if is_output or _groups_by_spaces(rules) else joins})"
    words = "|".join(map(regex.escape, sorted(rules.scales, key=len, reverse=True))) or "(?!)"
    return regex.compile(
        r"(?<![\p{Latin}\p{Cyrillic}\p{Greek}0-9_]|[0-9][.,]|&#|\p{Lu}-)"
        r"(?:(?<![^\s(\[=:\p{Han}，]|[0-9%] )(?<sign>[-−–]))?"
        r"(?<digits>[0-9]++(?:-[0-9]++){2,}+|[0-9]++(?:/[0-9]++){2,}+"
        rf"|(?:(?<!(?<![0-9])0[0-9]{{1,5}} )[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}}(?![0-9]))++|[0-9]++"
        r"|(?<![^\s($])\.[0-9]++)(?:[.,][0-9]++)*+)"
        rf"(?:(?:[\s-]| @-@ )?(?<scale>(?i:{words}))(?![^\P{{L}}\p{{Hangul}}]))?"
    )


def find_digits(text: str, lang: str, is_output: bool) -> Iterator[Number]:
    """In an output, any ending may follow the digits, and no context makes them a version."""
    rules = conventions_of(lang)
    for match in _PHONE.finditer(text):
        if len(digits := regex.sub("[^0-9]", "", match[0])) >= 8:
            yield _copy(match, "+" + digits)
    for match in _pattern(lang, is_output).finditer(text):
        start, end = match.span()
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        in_word = regex.match(r"[\p{Latin}_]", after) and not (
            _ENDING.match(after) or UNIT.match(after)
        )
        if in_word and not (is_output and regex.match(r"\p{L}++(?![0-9_])", after)):
            continue
        yield _read(match, before, after, rules, is_output)


def _read(  # noqa: C901
    match: regex.Match[str], before: str, after: str, rules: Conventions, is_output: bool
) -> Number:
    digits = match["digits"]
    if _DATE.fullmatch(digits):  # the order of its parts differs between languages
        parts = sorted(map(int, regex.split("[-./]", digits)))
        return _copy(match, "date " + " ".join(map(str, parts)))
    value = value_of(digits, rules.decimal)
    copy = _copy(match, match[0])
    if value is None:
        # Under a decimal comma 3.5 is still readable, as nothing else is written so.
        if foreign := regex.fullmatch(r"([0-9]{1,12})[.,]([0-9]{1,12})", digits):
            value = Decimal(f"{foreign[1]}.{foreign[2]}")
        if value is None or not (is_output or match["scale"] or UNIT.match(after)):
            return copy.also(*dotted_time(digits))
    if match["sign"]:
        value = -value
    if match["scale"]:
        value = value.scaleb(rules.scales.get(match["scale"].lower(), 0))
    number = replace(copy, form=Form.QUANTITY, value=value, meanings=frozenset({quantity(value)}))
    if regex.search(r"(?i)\b(?:minus|moins|negative) $|(?:负|零下) ?$", before):
        number = number.also(quantity(-value))
    if match["scale"]:
        return replace(number, form=Form.SCALED)
    number = number.also(*_other_meanings(value, digits, before, after))
    if is_output:
        return number.also(*copy.meanings)
    maybe_two = regex.search(" [1-9]", digits) and not _groups_by_spaces(rules)
    if rules.locale is None or maybe_two:
        return replace(number, form=Form.COPIED).also(*copy.meanings)
    if regex.fullmatch("0[0-9]{2,}", digits):
        return copy
    if regex.fullmatch(r"0[0-9]|1[0-9]{3}|20[0-9]{2}", match[0]):
        return replace(number, form=Form.COPIED)
    if rules.decimal == "." and regex.fullmatch(r"[0-9]+\.[0-9]+", match[0]):
        if is_identifier(before, after):
            return copy
        # A copy of 3.142 would be read as thousands.
        if not (is_amount(before, after) or regex.fullmatch(r"0\..*|.*\....", digits)):
            return replace(number, form=Form.COPIED).also(*copy.meanings)
    return number


def _other_meanings(value: Decimal, digits: str, before: str, after: str) -> Iterator[Meaning]:
    if letter := regex.match(r"(?i) ?([kmb])(?![\p{L}0-9])", after):
        yield quantity(value.scaleb(_LETTER_SCALES[letter[1].lower()]))
    decade = _DECADE.match(after) or before.endswith(("années ", "años ", "anni "))
    if decade and regex.fullmatch("(?:1[0-9]|20)[0-9]0", digits):
        yield quantity(value % 100)
    elif decade and regex.fullmatch("[0-9]0", digits):
        yield quantity(value + 1900)
    year = regex.search(r"\b([12][0-9])[0-9]{2} ?[-–/] ?$", before)
    if year and regex.fullmatch("[0-9]{2}", digits):  # 2016-17
        yield quantity(int(year[1] + digits))


def _copy(match: regex.Match[str], meaning: str) -> Number:
    meanings = frozenset({(Form.COPIED, meaning)})
    return Number(match.start(), match.end(), match[0], Form.COPIED, None, meanings)


def value_of(digits: str, decimal: str) -> Decimal | None:
    """None if the marks break the locale's rules. Babel's parser knows only one way to group."""
    group = "," if decimal == "." else r"\."
    whole = (
        rf"[0-9]*|[1-9][0-9]{{0,2}}(?:(?:{group}[0-9]{{2}})*(?:{group}[0-9]{{3}})+"
        rf"|(?:[ {_GAP}][0-9]{{3}})+)"
    )
    if len(digits) > _LONGEST:
        return None
    match = regex.fullmatch(rf"({whole})(?:{regex.escape(decimal)}([0-9]+))?", digits)
    if not match:
        return None
    return Decimal(regex.sub("[^0-9]", "", match[1]) + (f".{match[2]}" if match[2] else ""))
