"""An amount with a currency sign. Models swap dollars for euros, and lose a minus before one."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import regex

from .locales import conventions_of
from .number import Number, quantity

_BEFORE = regex.compile(r"(?r)(?:(?<![\w)])[-−])?(?:\b[A-Z]{1,2}(?=\$))?\p{Sc} ?$")
_AFTER = regex.compile(r"\s?\p{Sc}(?! ?\d)")
_PRICE = regex.compile(r"(?P<minus>[-−](?=\D))?(?P<first>[A-Z]{0,2}\p{Sc})?.*?(?P<last>\p{Sc})?")
_NEGATIVE = regex.compile(r"(?i)(?:[-−–]|minus |moins )(?:[A-Z]{0,2}\p{Sc} ?)?$")
_CURRENCIES = {
    "$": "USD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY CNY",
    "₹": "INR",
    "₽": "RUB",
    "₩": "KRW",
}


def with_currency(text: str, number: Number) -> Number:
    """The number, widened to its currency sign in `text` and a minus before that."""
    start, end = number.start, number.end
    if before := _BEFORE.search(text, max(start - 6, 0), start):
        start = before.start()
    elif after := _AFTER.match(text, end):
        end = after.end()
    price = replace(number, start=start, end=end, text=text[start:end])
    return price.also(quantity(-price.value)) if price.value and _is_negative(price.text) else price


def currency_sign(price: str) -> str:
    """Empty for a bare number."""
    match = _PRICE.fullmatch(price)
    return str(match["first"] or match["last"] or "") if match else ""


def write_price(price: str, amount: str, lang: str) -> str:
    """`price` with `amount` for its number, and the sign on the side that the language puts it."""
    sign, locale = currency_sign(price), conventions_of(lang).locale
    if not sign or locale is None:
        return price if sign else amount
    minus = "-" * _is_negative(price)
    first = locale.currency_formats["standard"].pattern.startswith("¤")
    return f"{minus}{sign}{amount}" if first else f"{minus}{amount} {sign}"


def says_currency(price: str, output: str, place: range, lang: str) -> bool:
    """Whether `output`, which has the price's number at `place`, has its currency and minus too.

    The currency may stand anywhere, since *between 5 and 10 dollars* names it once.
    """
    sign = currency_sign(price)[-1:]
    if _is_negative(price) and not _NEGATIVE.search(output[: place.start + 1].rstrip("0123456789")):
        return False
    return sign in output or any(name in output.lower() for name in _names(sign, lang))


def _is_negative(price: str) -> bool:
    match = _PRICE.fullmatch(price)
    return bool(match and match["minus"])


@lru_cache(maxsize=64)
def _names(sign: str, lang: str) -> list[str]:
    """Its codes, and the starts of the words of its name."""
    locale, codes = conventions_of(lang).locale, _CURRENCIES.get(sign, "").split()
    names = " ".join(locale.currencies.get(code, "") for code in codes) if locale else ""
    words = regex.findall(r"\p{Han}+|\w{3,}", names.lower())
    return [*map(str.lower, codes), *(word[:5] for word in words)]
