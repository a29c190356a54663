"""What hints at a phrase's place in a translation, and the runs of words that fit best."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from .alignment import Alignment, Tokens

_DISTANCE = 0.5
"""What it costs a run to lie a whole sentence away from where the phrase is expected."""
_TAKEN = 1.0
"""What it costs a run if all its words are known to translate other words."""
_LENGTH = 0.3
"""What it costs a run to be e times as long, or as short, as expected."""
_ARTICLE = 0.8
"""What it costs a run to hold what may be an article that the phrase lacks."""
_SLACK = 3
"""By how many tokens a run may be longer than the longest clue."""
_KEPT = 50

Grams = Counter[str | int]


@dataclass(frozen=True)
class Clue:
    """A spelling, as its letter trigrams; or a place, as the numbers of its tokens."""

    grams: Grams
    tokens: int
    weight: float


@dataclass(frozen=True)
class Fit:
    run: range
    score: float
    likeness: float
    """To the clue that it fits best, from 0 to 1."""


def spelling_clue(keys: Sequence[str], weight: float) -> Clue:
    """Trigrams let a word match in another inflection, and in a compound."""
    return Clue(Counter(gram for key in keys for gram in _trigrams(key)), len(keys), weight)


def place_clue(tokens: Sequence[int], weight: float, missing: int = 0) -> Clue:
    """With tokens `missing` from it, no run fits it fully."""
    grams: Grams = Counter({**dict.fromkeys(tokens, 1), -1: missing})
    return Clue(grams, max(tokens) - min(tokens) + 1 if tokens else 0, weight)


def projected_clue(other: Sequence[str], run: range, output: Tokens, weight: float) -> Clue:
    """What stands in `output` where `run` stands in another translation of the same sentence."""
    tokens: list[int] = []
    blocks = SequenceMatcher(None, other, output.keys, autojunk=False).get_opcodes()
    for _, first, stop, start, end in blocks:
        if max(first, run.start) < min(stop, run.stop):
            if stop - first == end - start:
                tokens += (start + k - first for k in range(first, stop) if k in run)
            elif end - start <= len(run) + _SLACK:
                tokens += range(start, end)
    # A word that has gone from one end may have come back, reworded, at the other.
    for kind, first, _, start, end in blocks:
        if kind != "equal" and run.start <= first <= run.stop:
            added = [k for k in range(start, end) if output.is_word[k] and k not in tokens]
            tokens += added[:: -1 if first == run.start else 1][: max(len(run) - len(tokens), 0)]
    return place_clue(tokens, weight, max(len(run) - len(tokens), 0))


def best_fits(alignment: Alignment, phrase: range, clues: Sequence[Clue]) -> list[Fit]:
    """The runs that have anything in common with a clue, the best first."""
    output, guess = alignment.output, alignment.guess(phrase)
    longest = max((clue.tokens for clue in clues), default=0) * 5 // 4 + _SLACK
    edge = [word or not alignment.source.is_word[phrase[0]] for word in output.is_word]
    taken = [not alignment.is_free(phrase, k) for k in range(len(output))]
    rows = [_likenesses(clue, output, longest) for clue in clues]
    size = len(alignment.source.characters(phrase)) * len(output.text) / len(alignment.source.text)
    fits = []
    for row in zip(*rows, strict=True):
        run, own = row[0][0], [likeness for _, likeness in row]
        if edge[run[0]] and edge[run[-1]] and any(own):
            shift = abs(run.start + run.stop - guess.start - guess.stop) / 2
            score = sum(clue.weight * each for clue, each in zip(clues, own, strict=True))
            score -= _DISTANCE * shift / len(output)
            score -= _TAKEN * sum(taken[run.start : run.stop]) / len(run)
            score -= _LENGTH * abs(math.log(len(output.characters(run)) / size))
            fits.append(Fit(run, score, max(own)))
    best = max(fits, key=lambda fit: fit.score, default=None)
    if best and alignment.has_extra_word(phrase, best.run):
        fits = [replace(f, score=f.score - _ARTICLE * (best.run[0] in f.run)) for f in fits]
    return heapq.nlargest(_KEPT, fits, key=lambda fit: fit.score)


def _likenesses(clue: Clue, output: Tokens, longest: int) -> Iterator[tuple[range, float]]:
    """Dice's coefficient of the clue and each run of up to `longest` tokens."""
    is_place = any(isinstance(gram, int) for gram in clue.grams)
    grams: list[Sequence[str | int]] = [
        [k] if is_place else _trigrams(key) for k, key in enumerate(output.keys)
    ]
    shared = [[gram for gram in own if gram in clue.grams] for own in grams]
    total = clue.grams.total()
    for first in range(len(output)):
        used: dict[str | int, int] = {}
        size, common = total, 0
        for last in range(first, min(first + longest, len(output))):
            size += len(grams[last])
            for gram in shared[last]:
                used[gram] = used.get(gram, 0) + 1
                common += used[gram] <= clue.grams[gram]
            yield range(first, last + 1), 2 * common / size


def _trigrams(key: str) -> list[str]:
    padded = f" {key} "
    return [padded[k : k + 3] for k in range(max(len(key), 1))]
