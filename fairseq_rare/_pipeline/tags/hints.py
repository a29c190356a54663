"""What hints at a phrase's place in a translation, and the runs of words that fit it best."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from .alignment import Alignment
from .tokens import Tokens
from .weights import WEIGHTS

MAX_EXTRA_TOKENS = 3
"""A run may have this many tokens more than a hint leads us to expect."""
MAX_FITS = 50
"""Only this many of the best runs are kept for a phrase."""

_NO_TOKEN = -1

Feature = str | int
"""A feature is a trigram of letters, or the number of a token."""


@dataclass(frozen=True)
class Hint:
    """How a phrase's translation is likely to be spelt, or where it is likely to stand."""

    features: Counter[Feature]
    length: int
    """It is counted in tokens."""
    weight: float
    is_place: bool


@dataclass(frozen=True)
class Fit:
    """A run that may be the phrase's translation."""

    run: range
    score: float
    likeness: float
    """This says how like the run is to the hint that it fits best, from 0 to 1."""


def spelling_hint(keys: Sequence[str], weight: float) -> Hint:
    """Trigrams let a word match in another inflection, and in a compound."""
    trigrams: Counter[Feature] = Counter()
    for key in keys:
        trigrams.update(_trigrams(key))
    return Hint(trigrams, len(keys), weight, is_place=False)


def place_hint(tokens: Sequence[int], weight: float, missing: int = 0) -> Hint:
    """With some tokens `missing` from it, no run fits it fully."""
    features: Counter[Feature] = Counter(set(tokens))
    features[_NO_TOKEN] = missing
    length = max(tokens) - min(tokens) + 1 if tokens else 0
    return Hint(features, length, weight, is_place=True)


def projected_hint(other: Sequence[str], run: range, output: Tokens, weight: float) -> Hint:
    """Return what stands in `output` where `run` stands in `other`, the keys of a retranslation."""
    opcodes = SequenceMatcher(None, other, output.keys, autojunk=False).get_opcodes()
    tokens: list[int] = []
    for _, other_start, other_stop, start, stop in opcodes:
        overlap = range(max(other_start, run.start), min(other_stop, run.stop))
        if not overlap:
            continue
        if other_stop - other_start == stop - start:
            tokens += [start + token - other_start for token in overlap]
        elif stop - start <= len(run) + MAX_EXTRA_TOKENS:
            tokens += range(start, stop)

    # A word that has gone from one end may have come back, reworded, at the other.
    for operation, other_start, _, start, stop in opcodes:
        if operation == "equal" or not run.start <= other_start <= run.stop:
            continue
        added = [each for each in range(start, stop) if output.is_word[each] and each not in tokens]
        if other_start == run.start:
            added.reverse()
        tokens += added[: max(len(run) - len(tokens), 0)]
    return place_hint(tokens, weight, missing=max(len(run) - len(tokens), 0))


def best_fits(alignment: Alignment, phrase: range, hints: Sequence[Hint]) -> list[Fit]:
    """Return the runs that have anything in common with a hint, the best first."""
    output = alignment.output
    longest_hint = max((hint.length for hint in hints), default=0)
    runs = list(_runs(output, longest_hint + longest_hint // 4 + MAX_EXTRA_TOKENS))
    likenesses_by_hint = [_likenesses(hint, output, runs) for hint in hints]
    penalties = _Penalties(alignment, phrase)
    needs_words_at_ends = alignment.source.is_word[phrase[0]]

    fits = []
    for run, *likenesses in zip(runs, *likenesses_by_hint, strict=True):
        has_words_at_ends = output.is_word[run[0]] and output.is_word[run[-1]]
        if not any(likenesses) or (needs_words_at_ends and not has_words_at_ends):
            continue
        score = sum(hint.weight * each for hint, each in zip(hints, likenesses, strict=True))
        fits.append(Fit(run, penalties.taken_from(score, run), max(likenesses)))
    fits = _with_article_penalty(fits, alignment, phrase)
    return heapq.nlargest(MAX_FITS, fits, key=lambda fit: fit.score)


class _Penalties:
    """What a run loses for being unlike a phrase in place and length, or for being taken."""

    def __init__(self, alignment: Alignment, phrase: range) -> None:
        source, output = alignment.source, alignment.output
        self._output = output
        self._guess = alignment.guess(phrase)
        self._is_taken = [not alignment.is_free(phrase, token) for token in range(len(output))]
        self._length = len(source.characters(phrase)) * len(output.text) / len(source.text)

    def taken_from(self, score: float, run: range) -> float:
        distance = abs(run.start + run.stop - self._guess.start - self._guess.stop) / 2
        taken = sum(self._is_taken[run.start : run.stop])
        length_ratio = len(self._output.characters(run)) / self._length
        score -= WEIGHTS.distance_penalty * distance / len(self._output)
        score -= WEIGHTS.taken_penalty * taken / len(run)
        score -= WEIGHTS.length_penalty * abs(math.log(length_ratio))
        return score


def _with_article_penalty(fits: list[Fit], alignment: Alignment, phrase: range) -> list[Fit]:
    """If the best run may start with an article, penalise each run that holds that word."""
    best = max(fits, key=lambda fit: fit.score, default=None)
    if best is None or not alignment.has_extra_word(phrase, best.run):
        return fits
    penalised = []
    for fit in fits:
        if best.run[0] in fit.run:
            fit = replace(fit, score=fit.score - WEIGHTS.article_penalty)
        penalised.append(fit)
    return penalised


def _runs(output: Tokens, longest: int) -> Iterator[range]:
    """Yield each run of up to `longest` tokens. Those with one start come shortest first."""
    for first in range(len(output)):
        for stop in range(first + 1, min(first + longest, len(output)) + 1):
            yield range(first, stop)


def _likenesses(hint: Hint, output: Tokens, runs: Sequence[range]) -> Iterator[float]:
    """Yield Dice's coefficient of the hint and each of the `_runs`, adding a token at a time."""
    features: list[Sequence[Feature]]
    if hint.is_place:
        features = [[token] for token in range(len(output))]
    else:
        features = [_trigrams(key) for key in output.keys]
    shared = [[each for each in own if each in hint.features] for own in features]
    hint_size = hint.features.total()

    seen: dict[Feature, int] = {}
    run_size = in_common = 0
    for run in runs:
        if len(run) == 1:
            seen = {}
            run_size = in_common = 0
        run_size += len(features[run[-1]])
        for feature in shared[run[-1]]:
            seen[feature] = seen.get(feature, 0) + 1
            if seen[feature] <= hint.features[feature]:
                in_common += 1
        yield 2 * in_common / (hint_size + run_size)


def _trigrams(key: str) -> list[str]:
    padded = f" {key} "
    return [padded[start : start + 3] for start in range(max(len(key), 1))]
