"""A price is one token to tag projection, unless a tag parts its currency sign from its digits."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import regex

from ..._text.edits import Placed
from ..result import Piece

_SIGN = regex.compile(r"\p{Sc}")
_AMOUNT = regex.compile(r"(?:\p{Lu}*\p{Sc}\s?)?(?P<amount>.+?)(?:\s?\p{Sc})?", regex.DOTALL)


def with_or_without_sign(number: Placed, piece: Piece, tag_offsets: Collection[int]) -> Placed:
    """Return a number's places, so that both of them hold its currency sign or neither does.

    `tag_offsets` are where the segment's tags stood in its untagged text.
    """
    span = number.span
    sign = _SIGN.search(span.text)
    if sign is None or not number.output:
        return number
    if not any(piece.sentence.start + offset in tag_offsets for offset in span.place[1:]):
        return Placed(span, _with_sign(number.output, sign[0], piece.text))
    amount = _without_sign(span.place, piece.sentence.text)
    text = piece.sentence.text[amount.start : amount.stop]
    span = replace(span, start=amount.start, end=amount.stop, text=text)
    return Placed(span, _without_sign(number.output, piece.text))


def _with_sign(place: range, sign: str, text: str) -> range:
    """Take in the sign on either side, but none that touches the digits of another price."""
    if sign in text[place.start : place.stop]:
        return place
    before = regex.compile(rf"(?r)(?<!\d\s?){regex.escape(sign)}\s?")
    if found := before.match(text, 0, place.start):
        return range(found.start(), place.stop)
    after = regex.compile(rf"\s?{regex.escape(sign)}(?!\s?\d)")
    if found := after.match(text, place.stop):
        return range(place.start, found.end())
    return place


def _without_sign(place: range, text: str) -> range:
    found = _AMOUNT.fullmatch(text, place.start, place.stop)
    return range(*found.span("amount")) if found else place
