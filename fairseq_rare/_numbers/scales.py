"""Read the word that multiplies a number's digits, such as *million* or *miliardami*."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import regex

from .._languages.number_context import LETTER_SCALES, ORDINAL_BEFORE
from .context import NumberContext
from .locales import Conventions, any_of
from .number import Form, Number, quantity
from .units import unit_reader

_MIN_STEM = 5
"""A shorter scale word is read only as CLDR spells it, since other words start like it."""
_MAX_ENDING = 5
_LETTER_SCALE = regex.compile(rf"(?i)[{''.join(LETTER_SCALES)}](?![\p{{L}}0-9])")
_CURRENCY_BEFORE = regex.compile(r"(?r)\p{Sc} ?$")


def with_scale(
    number: Number, value: Decimal, context: NumberContext, rules: Conventions
) -> Number | None:
    """Return the number, whose digits say `value`, with its scale word, or None if it has none."""
    if _CURRENCY_BEFORE.search(context.before) and (letter := _LETTER_SCALE.match(context.after)):
        return _scaled(number, value, LETTER_SCALES[letter[0].lower()], after=letter[0])
    if rules.scales_before and (word := _word_before(rules).search(context.before)):
        return _scaled(number, value, rules.scales_before.get(word[1].lower(), 0), before=word[0])
    word = _word_after(rules).match(context.after)
    if word is None or context.before.rstrip().endswith(ORDINAL_BEFORE):
        return None
    power = _power_of(word, rules)
    larger = _word_after(rules).match(context.after, word.end())
    if larger and _power_of(larger, rules) > power:  # The Portuguese say *2 mil milhões*.
        power += _power_of(larger, rules)
        word = larger
    scaled = _scaled(number, value, power, after=context.after[: word.end()])
    if word["exact"] is None:  # A word that only starts like a scale word may be *millionaires*.
        return replace(scaled, is_guess=True)
    if len(word["exact"]) < _MIN_STEM and unit_reader(rules).is_name(word["exact"]):
        return replace(scaled, is_guess=True).also(quantity(value))  # The Czech *mil* is miles too.
    return scaled


def _scaled(
    number: Number, digits: Decimal, power: int, before: str = "", after: str = ""
) -> Number:
    value = digits.scaleb(power)
    start, end = number.start - len(before), number.end + len(after)
    text = before + number.text + after
    return Number(start, end, text, Form.SCALED, value, frozenset({quantity(value)}), power)


def _power_of(word: regex.Match[str], rules: Conventions) -> int:
    if word["exact"]:
        return rules.scales.get(word["exact"].lower(), 0)
    return _stems(rules).get(word["stem"].lower(), 0)


@lru_cache(maxsize=64)
def _stems(rules: Conventions) -> dict[str, int]:
    """Return the stems of the scale words. CLDR has few of the cases that a language may have."""
    if rules.words.is_complete:
        return {}
    stems = {}
    for word, power in rules.scales.items():
        stem = word
        # The last letter is an ending if another form differs only in it: miliarda, miliardy.
        if any(other != word and other[:-1] == word[:-1] for other in rules.scales):
            stem = word[:-1]
        if len(stem) >= _MIN_STEM:
            stems[stem] = power
    return stems


@lru_cache(maxsize=64)
def _word_after(rules: Conventions) -> regex.Pattern[str]:
    exact = rf"(?<exact>{any_of(rules.scales)})"
    inflected = rf"(?<stem>{any_of(_stems(rules))})[\p{{L}}\p{{M}}]{{0,{_MAX_ENDING}}}"
    # Korean joins the next word to its scale word.
    end = r"(?!\p{M}|[^\P{L}\p{Hangul}])"
    return regex.compile(rf"(?i)(?:[\s-]| @-@ )?(?:{exact}|{inflected}){end}")


@lru_cache(maxsize=64)
def _word_before(rules: Conventions) -> regex.Pattern[str]:
    return regex.compile(rf"(?i)\b({any_of(rules.scales_before)})\s$")
