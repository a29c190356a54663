"""Find the runs of tokens that say a number, and what each is in the target language."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from ...._numbers import Number, find_numbers, write_number
from ...._text.kinds import HAN, Kind, kind_of
from ...resources.resources import Resources

_SHORTEST_LIST = 4
"""So many numbers in a row pass as one, since a model loses its place in a long list."""
_SEPARATORS = {",": ",", "，": ",", "、": ",", ";": ";", "；": ";"}


@dataclass(frozen=True)
class NumberRun:
    words: range
    translation: tuple[str, ...]
    is_list: bool = False
    before: str = ""
    after: str = ""
    """What a Chinese segmenter left in the same tokens, such as the 个 of 亿个."""


class JoinedWords:
    """Tokens joined by spaces, with the way back from characters to tokens."""

    def __init__(self, words: Sequence[str]) -> None:
        self.text = " ".join(words)
        self.starts = list(accumulate((len(word) + 1 for word in words), initial=0))

    def words_of(self, span: range) -> range:
        return range(
            bisect_right(self.starts, span.start) - 1, bisect_right(self.starts, span.stop - 1)
        )


@lru_cache(maxsize=256)
def numbers_in(words: tuple[str, ...], lang: str) -> list[tuple[range, list[Number]]]:
    """The sentence's numbers, by the tokens that they lie in. Those that share one are together."""
    joined = JoinedWords(words)
    groups: list[tuple[range, list[Number]]] = []
    for number in find_numbers(joined.text, lang):
        tokens, numbers = joined.words_of(number.span), [number]
        if groups and groups[-1][0].stop > tokens.start:
            earlier, numbers = groups.pop()
            tokens = range(earlier.start, tokens.stop)
            numbers.append(number)
        groups.append((tokens, numbers))
    return groups


def number_runs(
    words: Sequence[str], fixed: Collection[int], resources: Resources
) -> list[NumberRun]:
    """In order. None touches the positions in `fixed`."""
    joined = JoinedWords(words)
    runs = (
        _run(joined, tokens, numbers, resources)
        for tokens, numbers in numbers_in(tuple(words), resources.source.style.lang)
        if not any(k in fixed for k in tokens)
    )
    return list(_with_lists([run for run in runs if run], words, fixed))


def _run(
    joined: JoinedWords, tokens: range, numbers: list[Number], resources: Resources
) -> NumberRun | None:
    text, target = joined.text, resources.target.style
    start, end = joined.starts[tokens.start], joined.starts[tokens.stop] - 1
    whole, before, after = (
        text[start:end],
        text[start : numbers[0].start],
        text[numbers[-1].end : end],
    )
    written = write_number(numbers[0], target.lang)
    for earlier, number in zip(numbers, numbers[1:], strict=False):
        between = text[earlier.end : number.start]
        written += (" " if HAN.search(between) else between) + write_number(number, target.lang)
    if HAN.search(before + after):
        if len(tokens) == 1 and resources.lexicon.forward.best(whole):  # 十年 is a decade
            return None
    else:
        written, is_code = before + written + after, kind_of(whole, "") is not Kind.NUMBER
        if len(tokens) == 1 and is_code and (before or (after and written == whole)):
            return None
        before = after = ""
    if target.lowercased and written != whole:
        written = written.lower()
    return NumberRun(tokens, tuple(written.split()), before=before, after=after)


def _with_lists(
    runs: Sequence[NumberRun], words: Sequence[str], fixed: Collection[int]
) -> Iterator[NumberRun]:
    chains: list[list[NumberRun]] = []
    for run in runs:
        gap = range(chains[-1][-1].words.stop, run.words.start) if chains else range(2)
        separated = len(gap) == 1 and words[gap.start] in _SEPARATORS and gap.start not in fixed
        if (separated or not gap) and not (run.before or run.after or chains[-1][-1].after):
            chains[-1].append(run)
        else:
            chains.append([run])
    for chain in chains:
        if len(chain) < _SHORTEST_LIST:
            yield from chain
            continue
        written = list(chain[0].translation)
        for earlier, run in zip(chain, chain[1:], strict=False):
            written += [_SEPARATORS[mark] for mark in words[earlier.words.stop : run.words.start]]
            written += run.translation
        tokens = range(chain[0].words.start, chain[-1].words.stop)
        yield NumberRun(tokens, tuple(written), is_list=True, before=chain[0].before)
