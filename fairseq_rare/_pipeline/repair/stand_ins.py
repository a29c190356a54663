"""What may stand in for a span. Which of them a model carries through is found by trying."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count

import regex

from ..._numbers import currency_sign
from ..._text.kinds import Kind, kind_of
from ..._text.protected import is_count
from ..._text.spans import Span
from ..segments import Sentence

LEFT_OUT = ""
"""The stand-in for a sign at the edge of a sentence, which goes back to the same edge."""
_NAMES = "Peter Anna Martin Laura David Julia Robert Monika".split()

Family = Callable[[], Iterator[str]]


def _codes() -> Iterator[str]:
    return (f"X{k}" for k in count(1))


def _long_codes() -> Iterator[str]:
    return (f"QZ{k}" for k in count(71))


def _numbers() -> Iterator[str]:
    """Too large to be spelt out, and small enough to need no marks."""
    return map(str, chain(range(37, 100, 11), range(137, 1000, 12), count(10_001)))


def _names() -> Iterator[str]:
    return chain(_NAMES, _codes())


def _families(span: Span, sentence: Sentence) -> list[Family]:
    """Its own kind first."""
    if span.kind is Kind.NUMBER and currency_sign(span.text):
        return [_codes, _long_codes, _names]  # a model gives a bare amount a currency of its own
    if span.kind is Kind.NUMBER or is_count(span) or kind_of(span.text, "") is Kind.NUMBER:
        return [_numbers, _codes, _long_codes]
    if span.kind in (Kind.NAME, Kind.FOREIGN):
        return [_names, _codes, _long_codes]
    families: list[Family] = [_codes, _names, _long_codes, _numbers]
    sides = (sentence.text[: span.start], sentence.text[span.end :])
    if span.kind is Kind.SYMBOL and not all(any(map(str.isalnum, s)) for s in sides):
        families.insert(0, lambda: iter([LEFT_OUT]))
    return families


def choose_stand_ins(sentence: Sentence, tries: Mapping[Span, int]) -> dict[Span, str]:
    """For each span in `tries`, a stand-in from the family that follows those already tried.

    They differ from each other and from all in the sentence, so that each can be found again.
    """
    chosen: dict[Span, str] = {}
    taken = " ".join([sentence.text, *(span.target for span in sentence.spans)]).lower()
    for span in sorted(tries, key=lambda span: span.start):
        families = _families(span, sentence)
        family = families[tries[span] % len(families)]
        for text in chain(family(), _codes()):
            if text == LEFT_OUT:
                break
            if text.lower() not in taken and text not in chosen.values():
                break
        chosen[span] = text
    return chosen


def neutral_stand_ins(taken: str) -> list[str]:
    """A code, a name and a longer code that `taken` does not hold."""
    lower, families = taken.lower(), (_codes, _names, _long_codes)
    return [next(text for text in family() if text.lower() not in lower) for family in families]


def stand_in_places(text: str, output: str) -> list[range]:
    """A name may have taken a genitive -s, and a number may have run into its unit."""
    if text.isdigit():
        pattern = rf"(?<![\dA-Za-z]|\d[.,]){text}(?![.,]?\d)"
    else:
        end = r"(?!\d)" if text[-1].isdigit() else r"(?=s?(?!\p{Latin}))"
        pattern = rf"(?<!\p{{Latin}})(?i:{regex.escape(text)}){end}"
    return [range(*match.span()) for match in regex.finditer(pattern, output)]
