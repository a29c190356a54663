"""Match a source's numbers with those of its translation, by value."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

import regex

from .clock import is_later_in_the_day, minutes_of, times_meant, without_morning
from .composites import runs_of_digits
from .locales import Conventions, conventions_of
from .number import Form, Meaning, Number, ascii_digits, copy_of, quantity
from .reading import read_numbers
from .spelling import find_spelt

_CHAIN = regex.compile(r"[0-9]+(?:[-/.][0-9]+){2,}")
_CLOCK = regex.compile(r"[0-9]+:[0-9]+|[0-9]{1,2}\s?[ap]\.? ?m\.?")
"""A time may also be a score, or a number and a word."""
_SPACED = regex.compile(r"[0-9]+(?: [1-9][0-9]{2})+(?:[.,][0-9]+)?")
"""100 200 may also be a list."""
_ITEM = regex.compile(r"[0-9]+(?:[.,][0-9]+)?")
_IN_WORD = regex.compile(
    rf"(?<=[\p{{Latin}}\p{{Cyrillic}}\p{{Greek}}][-_]?|[^\s\d]\.){_ITEM.pattern}"
    r"|(?<![0-9.,])[0-9]++(?=x[0-9])"
)
"""These digits are joined to letters, as those of *FTSE250* and *1920x1080* are."""


def locate_numbers(numbers: Sequence[Number], output: str, target_lang: str) -> list[range | None]:
    """Return, for each of `numbers`, where `output` says it with the right value, or else None.

    No two of the ranges overlap, so a number that the source has twice must be said twice.
    """
    return OutputNumbers(output, target_lang).locate(numbers)


def stray_numbers(numbers: Sequence[Number], output: str, target_lang: str) -> list[range]:
    """Return the places of the numbers in digits in `output` that say none of `numbers`."""
    written = OutputNumbers(output, target_lang)
    meant: set[Meaning] = set()
    for number in numbers:
        for each in (number, *number.parts):
            meant.update(each.meanings)
        if written.rules.locale is None:
            meant.add(copy_of(number.text))
    strays = []
    for whole in written.numbers:
        if not whole.digits or not meant.isdisjoint(whole.meanings):
            continue
        unmeant = [part.span for part in whole.parts if meant.isdisjoint(part.meanings)]
        if len(unmeant) == len(whole.parts):
            strays.append(whole.span)
        else:
            strays += unmeant
    return strays


class OutputNumbers:
    """The numbers of a translation, each of which can be taken for one number of the source."""

    def __init__(self, text: str, lang: str) -> None:
        self.text = text
        self.rules = conventions_of(lang)
        self.numbers: list[Number] = []
        for number in read_numbers(text, lang, is_output=True):
            number = without_morning(_with_time(number, text, self.rules), text, self.rules)
            self.numbers.append(_with_parts(number))
        self._taken: set[int] = set()
        self._in_digits: dict[Meaning, deque[range]] = {}
        self._in_words: dict[Meaning, Iterator[range]] = {}

    def locate(self, numbers: Sequence[Number]) -> list[range | None]:
        """Take a place for each of the source's numbers that is said with the right value."""
        places: list[range | None] = [None] * len(numbers)
        # A number with few meanings chooses first, so that one with more cannot take its place.
        order = sorted(range(len(numbers)), key=lambda k: len(numbers[k].meanings))
        if self.rules.locale is None:
            for k in order:
                places[k] = self._take_copy(numbers[k])
        for candidates in (self.numbers, self._smaller_numbers()):
            if all(places):
                return places
            self._offer(candidates)
            for k in order:
                places[k] = places[k] or self._take_digits(numbers[k])
        self._offer([*self.numbers, *self._smaller_numbers()])
        has_strays = any(number.digits for number in self.left_over())
        for k in order:
            places[k] = places[k] or self._take_parts(numbers[k])
            # In many languages *one* is also the article, which must not hide a wrong number.
            is_article = numbers[k].value == 1 and 1 not in self.rules.words.other_names
            if not (is_article and has_strays):
                places[k] = places[k] or self._take_words(numbers[k])
        return places

    def left_over(self) -> list[Number]:
        """Return the numbers, and the parts of numbers, that nothing has taken."""
        left = []
        for whole in self.numbers:
            if self._taken.isdisjoint(whole.span):
                left.append(whole)
            else:
                left += [part for part in whole.parts if self._taken.isdisjoint(part.span)]
        return left

    def exchange(self, taken: range, other: Number) -> None:
        """Give a place back, and take that of a number which was left over."""
        self._taken.difference_update(taken)
        self._taken.update(other.span)

    def _smaller_numbers(self) -> Iterator[Number]:
        """Give the parts of the numbers, and the digits that are joined to words."""
        for whole in self.numbers:
            yield from whole.parts
        for match in _IN_WORD.finditer(ascii_digits(self.text)):
            yield _item(match, 0)

    def _offer(self, candidates: Iterable[Number]) -> None:
        self._in_digits = defaultdict(deque)
        for candidate in candidates:
            for meaning in candidate.meanings:
                self._in_digits[meaning].append(candidate.span)

    def _take(self, place: range) -> bool:
        if not self._taken.isdisjoint(place):
            return False
        self._taken.update(place)
        return True

    def _take_copy(self, number: Number) -> range | None:
        for match in regex.finditer(
            rf"(?<!\d[.,]?){regex.escape(number.text)}(?![.,]?\d)", self.text
        ):
            if self._take(range(*match.span())):
                return range(*match.span())
        return None

    def _take_digits(self, number: Number) -> range | None:
        for meaning in _in_order(number):
            queue = self._in_digits[meaning]
            while queue:
                place = queue.popleft()
                if self._take(place):
                    return place
        return None

    def _take_words(self, number: Number) -> range | None:
        for meaning in _in_order(number):
            if meaning not in self._in_words:
                self._in_words[meaning] = find_spelt(meaning, self.text, self.rules)
            for place in self._in_words[meaning]:
                if self._take(place):
                    return place
        return None

    def _take_parts(self, number: Number) -> range | None:
        """Take a place for each part of a date or a fraction, or else for none."""
        places = []
        for part in number.parts:
            place = self._take_digits(part) or self._take_words(part)
            if place is None:
                break
            places.append(place)
        for place in places:
            self._taken.difference_update(place)
        if not places or len(places) < len(number.parts):
            return None
        whole = range(min(place.start for place in places), max(place.stop for place in places))
        between = set(whole).difference(*places)
        if not any(self.text[k].isdigit() for k in between) and self._take(whole):
            return whole
        self._taken.update(*places)
        return places[0]


def _in_order(number: Number) -> list[Meaning]:
    """Return the meanings in a fixed order, since that of a set changes from run to run."""
    return sorted(number.meanings, key=lambda meaning: (meaning[1] != number.value, str(meaning)))


def _with_time(number: Number, text: str, rules: Conventions) -> Number:
    """Let a bare 15 or 15.30 say a time, since few languages' word for *o'clock* is known to us."""
    minutes = minutes_of(ascii_digits(number.text))
    if minutes is None:
        return number
    return number.also(*times_meant(minutes, is_later_in_the_day(text, number.start, rules)))


def _with_parts(whole: Number) -> Number:
    """Return the number with the smaller numbers that it may also be read as."""
    text = ascii_digits(whole.text)
    if whole.value is None and _CHAIN.fullmatch(text):
        return replace(whole, parts=runs_of_digits(text, whole.start, may_be_date=True))
    if whole.value is not None and _CLOCK.fullmatch(text):
        return replace(whole, parts=runs_of_digits(text, whole.start, may_be_date=False))
    if _SPACED.fullmatch(text):
        items = [_item(match, whole.start) for match in _ITEM.finditer(text)]
        return replace(whole, parts=tuple(items))
    return whole


def _item(match: regex.Match[str], offset: int) -> Number:
    value = Decimal(match[0].replace(",", "."))
    meanings = frozenset({quantity(value), copy_of(match[0])})
    start, end = offset + match.start(), offset + match.end()
    return Number(start, end, match[0], Form.QUANTITY, value, meanings)
