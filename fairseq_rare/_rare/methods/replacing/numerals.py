"""Find the runs of tokens that say a number, and how each is written in the target language."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex

from ...._numbers import Number, find_numbers, write_number
from ...._text.kinds import HAN, Kind, kind_of
from ...resources.resources import Resources

_MIN_NUMBERS_IN_LIST = 4
"""So many numbers in a row share one substitute, since a model loses its place in a long list."""
_LIST_SEPARATORS = {",": ",", "，": ",", "、": ",", ";": ";", "；": ";"}
"""These marks may stand between the numbers of a list. Each is given with its translation."""
_SPACE_FROM_TOKENISING = regex.compile(
    r"(?<=\d) (?=[．，：／] \d)|(?<=\d [．，：／]|^－|\D －) (?=\d)"
)
"""This matches the spaces that a tokeniser put around a full-width mark inside a number."""


@dataclass(frozen=True)
class NumberRun:
    """The tokens of a number, or of a list of numbers, and their translation."""

    words: range
    translation: tuple[str, ...]
    is_list: bool = False
    before: str = ""
    """These characters share the number's first token, but belong to another word."""
    after: str = ""
    """These characters share its last token, as a segmenter leaves the 个 of 亿个."""


class JoinedWords:
    """Tokens joined by spaces, with the way from characters to tokens and back."""

    def __init__(self, words: Sequence[str], close_up_numbers: bool = False) -> None:
        """With `close_up_numbers`, the tokens ３, ． and ７５ are joined as they were typed."""
        spaced = " ".join(words)
        unwanted_spaces = set()
        if close_up_numbers:
            unwanted_spaces = {match.start() for match in _SPACE_FROM_TOKENISING.finditer(spaced)}
        self._starts = []
        self._ends = []
        pieces = []
        start = end_in_spaced = 0
        for word in words:
            self._starts.append(start)
            self._ends.append(start + len(word))
            end_in_spaced += len(word)
            pieces.append(word if end_in_spaced in unwanted_spaces else word + " ")
            start += len(pieces[-1])
            end_in_spaced += 1
        self.text = "".join(pieces).removesuffix(" ")

    def words_of(self, characters: range) -> range:
        """Return the tokens that a range of characters touches."""
        first = bisect_right(self._starts, characters.start) - 1
        return range(first, bisect_right(self._starts, characters.stop - 1))

    def characters_of(self, words: range) -> range:
        return range(self._starts[words.start], self._ends[words.stop - 1])


@lru_cache(maxsize=256)
def numbers_in(words: tuple[str, ...], lang: str) -> dict[range, list[Number]]:
    """Return a sentence's numbers in order, by the tokens that they lie in.

    Numbers that share a token are listed together. The result is cached, so do not change it.
    """
    joined = JoinedWords(words, close_up_numbers=True)
    groups: dict[range, list[Number]] = {}
    previous = range(0)
    for number in find_numbers(joined.text, lang):
        tokens = joined.words_of(number.span)
        earlier_numbers = []
        if previous.stop > tokens.start:
            earlier_numbers = groups.pop(previous)
            tokens = range(previous.start, tokens.stop)
        groups[tokens] = [*earlier_numbers, number]
        previous = tokens
    return groups


def number_runs(
    words: Sequence[str], fixed: Collection[int], resources: Resources
) -> list[NumberRun]:
    """Return the sentence's numbers in order, except those that touch a position in `fixed`."""
    joined = JoinedWords(words, close_up_numbers=True)
    single_runs = []
    for tokens, numbers in numbers_in(tuple(words), resources.source.style.lang).items():
        if any(position in fixed for position in tokens):
            continue
        run = _run_of(joined, tokens, numbers, resources)
        if run is not None:
            single_runs.append(run)

    runs = []
    for neighbours in _group_neighbours(single_runs, words, fixed):
        if len(neighbours) >= _MIN_NUMBERS_IN_LIST:
            runs.append(_as_one_list(neighbours, words))
        else:
            runs += neighbours
    return runs


def _run_of(
    joined: JoinedWords, tokens: range, numbers: list[Number], resources: Resources
) -> NumberRun | None:
    """Return None if the tokens are better treated as a word, or as a piece of code."""
    target = resources.target.style
    characters = joined.characters_of(tokens)
    whole = joined.text[characters.start : characters.stop]
    before = joined.text[characters.start : numbers[0].start]
    after = joined.text[numbers[-1].end : characters.stop]
    written = _write_numbers(numbers, joined.text, target.lang)
    is_one_token = len(tokens) == 1

    if HAN.search(before + after):
        if is_one_token and resources.lexicon.forward.best(whole):  # 十年 is a decade.
            return None
    else:
        written = before + written + after
        is_code = is_one_token and kind_of(whole, "") is not Kind.NUMBER
        if is_code and (before or (after and written == whole)):
            return None
        before = after = ""
    if target.lowercased and written != whole:
        written = written.lower()
    return NumberRun(tokens, tuple(written.split()), before=before, after=after)


def _write_numbers(numbers: list[Number], text: str, target_lang: str) -> str:
    """Write numbers that share a token, with the marks that stand between them in `text`."""
    written = write_number(numbers[0], target_lang)
    for previous, number in pairwise(numbers):
        between = text[previous.end : number.start]
        if HAN.search(between):
            between = " "
        written += between + write_number(number, target_lang)
    return written


def _group_neighbours(
    runs: Sequence[NumberRun], words: Sequence[str], fixed: Collection[int]
) -> list[list[NumberRun]]:
    groups: list[list[NumberRun]] = []
    for run in runs:
        if groups and _continues_list(groups[-1][-1], run, words, fixed):
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups


def _continues_list(
    previous: NumberRun, run: NumberRun, words: Sequence[str], fixed: Collection[int]
) -> bool:
    """Tell whether nothing but one separator stands between two numbers."""
    if previous.after or run.before or run.after:
        return False
    gap = range(previous.words.stop, run.words.start)
    if not gap:
        return True
    return len(gap) == 1 and words[gap.start] in _LIST_SEPARATORS and gap.start not in fixed


def _as_one_list(runs: Sequence[NumberRun], words: Sequence[str]) -> NumberRun:
    translation = list(runs[0].translation)
    for previous, run in pairwise(runs):
        for separator in words[previous.words.stop : run.words.start]:
            translation.append(_LIST_SEPARATORS[separator])
        translation += run.translation
    tokens = range(runs[0].words.start, runs[-1].words.stop)
    return NumberRun(tokens, tuple(translation), is_list=True, before=runs[0].before)
