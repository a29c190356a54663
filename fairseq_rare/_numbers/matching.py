"""Match a source's numbers with those of its translation, by value."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from decimal import Decimal

import regex

from .._languages.codes import language_of
from .clock import dotted_time, time
from .locales import conventions_of
from .number import Form, Meaning, Number, quantity
from .reading import ascii_digits, read_numbers
from .spelling import find_spelt

_COMPOSITE = regex.compile(
    r"[0-9]+(?:[-/][0-9]+){2,}|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}|[0-9]+:[0-9]+"
    r"|[0-9]+(?: [1-9][0-9]{2})+(?:[.,][0-9]+)?|[0-9]{1,2}\s?[ap]\.? ?m\.?"
)
"""What may also be several numbers, or one and a word: a date, a score, a list."""
_HOURS = regex.compile(r"\s?(?:h|heures?)\b| ?[点时]")
"""After these, a number is a time of day as often as a count."""


def locate_numbers(numbers: Sequence[Number], output: str, target_lang: str) -> list[range | None]:
    """For each of `numbers`, where `output` says it with the right value; None if nowhere.

    No two of the ranges overlap, so a number that the source has twice must be said twice.
    """
    wholes = _read_output(output, target_lang)
    parts = [part for whole in wholes for part in _parts(whole)]
    found: list[range | None] = [None] * len(numbers)
    taken: set[int] = set()

    def take(k: int, span: range) -> bool:
        if taken.isdisjoint(span):
            found[k] = span
            taken.update(span)
        return found[k] is not None

    if conventions_of(target_lang).locale is None:  # where `write_number` copies
        for k, number in enumerate(numbers):
            copy = rf"(?<!\d[.,]?){regex.escape(number.text)}(?![.,]?\d)"
            any(take(k, range(*match.span())) for match in regex.finditer(copy, output))
    # A number with few meanings chooses first, so that one with more cannot take its only place.
    order = sorted(range(len(numbers)), key=lambda k: len(numbers[k].meanings))
    for candidates in (wholes, parts):
        places: dict[Meaning, deque[range]] = defaultdict(deque)
        for candidate in candidates:
            for meaning in candidate.meanings:
                places[meaning].append(candidate.span)
        for k in order:
            queues = [places[meaning] for meaning in _in_order(numbers[k])]
            for queue in queues:
                while queue and found[k] is None:
                    take(k, queue.popleft())
    has_strays = any(taken.isdisjoint(whole.span) for whole in wholes)
    spelt: dict[Meaning, Iterator[range]] = {}
    for k in order:
        for meaning in _in_order(numbers[k]) if found[k] is None else ():
            # *Ein* and *un* are articles too, and must not hide a wrong number.
            if has_strays and meaning == quantity(1) and language_of(target_lang) != "en":
                continue
            spans = spelt.setdefault(meaning, find_spelt(meaning, output, target_lang))
            if any(take(k, span) for span in spans):
                break
    return found


def stray_numbers(numbers: Sequence[Number], output: str, target_lang: str) -> list[range]:
    """The numbers in digits in `output` that say none of `numbers`, in order."""
    meant = {meaning for number in numbers for meaning in number.meanings}
    if conventions_of(target_lang).locale is None:
        meant.update((Form.COPIED, number.text) for number in numbers)
    strays = []
    for whole in _read_output(output, target_lang):
        if not meant.isdisjoint(whole.meanings) or not regex.search(r"\d", whole.text):
            continue
        parts = _parts(whole)
        unmeant = [part.span for part in parts if meant.isdisjoint(part.meanings)]
        strays += [whole.span] if len(unmeant) == len(parts) else unmeant
    return strays


def _in_order(number: Number) -> list[Meaning]:
    """A set's order changes from run to run, and the result must not."""
    return sorted(number.meanings, key=lambda meaning: (meaning[1] != number.value, str(meaning)))


def _read_output(output: str, lang: str) -> list[Number]:
    numbers = read_numbers(output, lang, is_output=True)
    for k, number in enumerate(numbers):
        text = ascii_digits(number.text)
        numbers[k] = number.also(*dotted_time(text))
        if regex.fullmatch("[012]?[0-9]", text) and _HOURS.match(output, number.end):
            numbers[k] = number.also(time(int(text) * 60))
    return numbers


def _parts(whole: Number) -> list[Number]:
    text = ascii_digits(whole.text)
    if not _COMPOSITE.fullmatch(text) or whole.value is None and text[-1] in "m.":
        return []
    parts = []
    pattern = r"[0-9]+(?:[.,][0-9]+)?" if " " in text else "[0-9]+"
    for match in regex.finditer(pattern, text):
        value = Decimal(match[0].replace(",", "."))
        start, end = whole.start + match.start(), whole.start + match.end()
        month = [(Form.MONTH, value)] * (whole.value is None)
        meanings = frozenset([quantity(value), (Form.COPIED, match[0]), *month])
        parts.append(Number(start, end, match[0], Form.QUANTITY, value, meanings))
    return parts
