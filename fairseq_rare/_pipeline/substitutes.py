"""What may stand for a span other than a term. Which of them a model carries is found by trying."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count

import regex

from .._numbers import NumberSpan
from .._text.kinds import Kind, kind_of
from .._text.protected import is_count
from .._text.spans import Span
from .segments import Sentence

LEFT_OUT = ""
"""This is the substitute for a sign at the edge of a sentence, which goes back to the same edge."""
SEPARATORS = ("/", "-", ":")
"""These stand for the arrows of a menu path, which a code would turn into words."""

_FIRST_NAMES = "Peter Anna Martin Laura David Julia Robert Monika".split()
_ARROW = regex.compile(r"[>»›|•·▸▶►➔➜➡\p{Block=Arrows}]\ufe0f?")

Family = Callable[[], Iterator[str]]
"""A family yields substitutes of one kind, such as codes or first names."""


def choose_substitutes(sentence: Sentence, failures: Mapping[Span, int]) -> dict[Span, str]:
    """Return a substitute for each span in `failures`, which counts the families that have failed.

    The substitutes differ from each other and from all in the sentence, so that each can be found
    again. Only separators are shared, and they are told apart by their order.
    """
    chosen: dict[Span, str] = {}
    taken = " ".join([sentence.text, *(span.target for span in sentence.spans)]).lower()
    for span in sorted(failures, key=lambda span: span.start):
        families = _families(span, sentence)
        family = families[failures[span] % len(families)]
        for text in chain(family(), _codes()):
            is_unused = text in SEPARATORS or text not in chosen.values()
            if text == LEFT_OUT or (is_unused and text.lower() not in taken):
                chosen[span] = text
                break
    return chosen


def neutral_substitutes(taken: str) -> list[str]:
    """Return a code, a name and a longer code that `taken` does not hold."""
    lower = taken.lower()
    substitutes = []
    for family in (_codes, _names, _long_codes):
        substitutes.append(next(text for text in family() if text.lower() not in lower))
    return substitutes


def substitute_places(text: str, output: str) -> list[range]:
    """Find a substitute in an output. A name may have a genitive -s, and a number its unit."""
    if text in SEPARATORS:
        pattern = rf" ?{regex.escape(text)} ?" if text != "-" else " [-–] "
    elif text.isdigit():
        pattern = rf"(?<![\dA-Za-z]|\d[.,]){text}(?![.,]?\d)"
    elif text[-1].isdigit():
        pattern = rf"(?<!\p{{Latin}})(?i:{regex.escape(text)})(?!\d)"
    else:
        pattern = rf"(?<!\p{{Latin}})(?i:{regex.escape(text)})(?=s?(?!\p{{Latin}}))"
    return [range(*match.span()) for match in regex.finditer(pattern, output)]


def _families(span: Span, sentence: Sentence) -> list[Family]:
    """Return the families to try for a span, with that of its own kind first."""
    if isinstance(span, NumberSpan) and span.has_sign:
        return [_codes, _long_codes, _names]  # A model gives a bare amount a currency of its own.
    if span.kind is Kind.NUMBER or is_count(span) or kind_of(span.text, "") is Kind.NUMBER:
        return [_numbers, _codes, _long_codes]
    if span.kind in (Kind.NAME, Kind.FOREIGN):
        return [_names, _codes, _long_codes]
    families: list[Family] = [_codes, _names, _long_codes, _numbers]
    if span.kind is not Kind.SYMBOL:
        return families
    before, after = sentence.text[: span.start], sentence.text[span.end :]
    if not (any(map(str.isalnum, before)) and any(map(str.isalnum, after))):
        return [_left_out, *families]
    if _ARROW.fullmatch(span.text) and before.endswith(" ") and after.startswith(" "):
        return [_separators, *families]
    return families


def _codes() -> Iterator[str]:
    for number in count(1):
        yield f"X{number}"


def _long_codes() -> Iterator[str]:
    for number in count(71):
        yield f"QZ{number}"


def _numbers() -> Iterator[str]:
    """Yield numbers that are too large to be spelt out, and small enough to need no marks."""
    return map(str, chain(range(37, 100, 11), range(137, 1000, 12), count(10_001)))


def _names() -> Iterator[str]:
    return chain(_FIRST_NAMES, _codes())


def _left_out() -> Iterator[str]:
    yield LEFT_OUT


def _separators() -> Iterator[str]:
    return iter(SEPARATORS)
