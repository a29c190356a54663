"""Choose, among a source word's translations, the one that fits its place in the output."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter

import numpy as np

from ...._languages.grammar import stem_of
from ...._text.kinds import Kind, is_punctuation, is_reserved, kind_of
from ...resources.resources import Resources
from ..blanks import blank_for
from .draft import Draft

_ATTENDED = 3
_PER_SHAPE = 4
_PHRASES = 8
_RELATIVES = 30
_SMALL = 1e-3
_OUT_OF_REACH = 6.0
"""A word that lies this far behind another before its context is scored does not catch up."""


@dataclass(frozen=True)
class Weights:
    """Of a log-linear model. Set by a search, one at a time, on validation text."""

    forward: float
    backward: float
    context: float
    shape: float
    kin: float = 0.0
    known: float = 0.0
    length: float = 0.0


FILLING = Weights(forward=0.6, backward=0.5, context=0.8, shape=2.0, kin=0.4, known=-2.0)
RESTORING = Weights(forward=1.0, backward=0.3, context=0.5, shape=0.5, length=1.1)


@dataclass(frozen=True)
class _Offer:
    """What a source word offers to a blank."""

    words: list[str]
    translations: dict[str, float]
    kin: dict[str, float]
    """For each word, the probability of the translations that it is a form of."""


class Chooser:
    def __init__(self, resources: Resources, phrases: bool = True) -> None:
        self._lexicon = resources.lexicon
        self._target = resources.target
        self._tables = [self._lexicon.forward] + [self._lexicon.phrases] * phrases
        blanks = frozenset(resources.blanks)
        self._shape = lru_cache(maxsize=1 << 16)(lambda word: blank_for(word, blanks))
        self._offer = lru_cache(maxsize=1 << 12)(self._make_offer)
        self._phrases = lru_cache(maxsize=1 << 12)(self._find_phrases)

    def translate(self, draft: Draft, position: int, slot: int) -> Sequence[str]:
        """The words for a swap whose substitute's translation stands at `slot`."""
        swap = draft.replacement.swaps[position]
        if swap.translation is not None:
            return swap.translation
        found = draft.words[slot]
        shape = found if is_reserved(found) else self._shape(found)
        options = self._phrases(swap.word)
        context, w = draft.context(slot), RESTORING

        def score(phrase: str) -> float:
            words = phrase.split()
            backward = max(self._lexicon.backward.probability(word, swap.word) for word in words)
            return (
                w.forward * math.log(options[phrase])
                + w.backward * math.log(backward + _SMALL)
                + w.context * self._fit(words, context)
                + w.shape * (self._shape(words[-1]) == shape)
                + w.length * len(words)
            )

        return (max(options, key=score) if len(options) > 1 else next(iter(options))).split()

    def _find_phrases(self, word: str) -> dict[str, float]:
        """Whole phrases, backed by single words in case a link was one too many."""
        options: dict[str, float] = defaultdict(float)
        for table in self._tables:
            for phrase, probability in list(table.translations(word).items())[:_PHRASES]:
                if is_punctuation(word) or not is_punctuation(phrase):
                    options[phrase] += probability
        return dict(sorted(options.items(), key=lambda option: -option[1])) or {word: 1.0}

    def fill(self, draft: Draft, slot: int) -> str | None:
        """The rare word for the blank or `<unk>` at `slot`."""
        attention = draft.attention[slot] / max(draft.attention[slot].sum(), 1e-9)
        sources = [draft.replacement.original(i) for i in range(len(attention))]
        weights: dict[str, float] = defaultdict(float)
        for source, weight in zip(sources, attention.tolist(), strict=True):
            weights[source] += weight
        attended = np.argsort(-attention, kind="stable")[:_ATTENDED].tolist()
        # A term or a number is written once, as given. Its entries would repeat it or be false.
        if draft.words[slot].endswith("0>") and draft.is_fixed(attended[0]):
            return None
        attended = [i for i in attended if not draft.is_fixed(i)]
        offers = {sources[i]: self._offer(sources[i]) for i in attended}
        spent = {i: draft.spent(i) for i in attended}
        words = (w for i in attended for w in offers[sources[i]].words if w not in spent[i])
        blank, w = draft.words[slot], FILLING
        priors = self._priors(
            dict.fromkeys(words), blank, [(weights[s], offers[s]) for s in offers]
        )
        context = draft.context(slot)
        scores: dict[str, float] = {}
        floor = -math.inf
        for word, score in sorted(priors.items(), key=itemgetter(1), reverse=True):
            if score < floor:
                break
            origins = self._lexicon.backward.translations(word)
            shared = sorted(origins.keys() & weights.keys())
            backward = sum((weights[source] + 0.05) * origins[source] for source in shared)
            score += w.backward * math.log(backward + _SMALL)
            floor = max(floor, score - _OUT_OF_REACH)
            if score >= floor:
                scores[word] = score + w.context * self._fit([word], context)
        return max(scores, key=scores.__getitem__, default=None)

    def _priors(
        self, words: Iterable[str], blank: str, offers: Sequence[tuple[float, _Offer]]
    ) -> dict[str, float]:
        """The terms of each word's score that are quick to find. Each offer has its attention."""
        priors, w = {}, FILLING
        for word in words:
            forward = kin = _SMALL
            for weight, offer in offers:
                forward += weight * offer.translations.get(word, 0.0)
                kin += weight * offer.kin.get(word, 0.0)
            priors[word] = (
                w.forward * math.log(forward)
                + w.kin * math.log(kin)
                + w.shape * (self._shape(word) == blank)
                + w.known * (word in self._target.known)
            )
        return priors

    def _fit(self, words: Sequence[str], context: tuple[list[str], list[str], bool]) -> float:
        before, after, end = context
        return self._target.lm.score(before, [*words, *after], end)

    def _make_offer(self, source: str) -> _Offer:
        translations = self._lexicon.forward.translations(source)
        kin: dict[str, float] = defaultdict(float)
        for translation, probability in translations.items():
            if probability >= 0.05:
                for relative in self._relatives(translation):
                    kin[relative] += probability
        by_shape: dict[str, list[str]] = defaultdict(list)
        for word in dict.fromkeys([*translations, *kin]):
            mark = is_punctuation(word) and (
                word in self._target.known or not is_punctuation(source)
            )
            # A number that only stood beside the word in training would be invented.
            guess = kind_of(word, "") is Kind.NUMBER and word != self._lexicon.forward.best(source)
            if not (is_reserved(word) or mark or guess):
                by_shape["known" if word in self._target.known else self._shape(word)].append(word)
        offered = [word for words in by_shape.values() for word in words[:_PER_SHAPE]]
        return _Offer(offered, translations, kin)

    def _relatives(self, word: str) -> list[str]:
        """The target words that share all but its last letters, the commonest first."""
        stem = stem_of(word)
        if len(stem) < 3:
            return [word]
        start = bisect_left(self._sorted, stem, key=str.lower)
        end = bisect_left(self._sorted, stem + "\U0010ffff", key=str.lower)
        relatives = (other for other in self._sorted[start:end] if len(other) <= len(word) + 5)
        return sorted(relatives, key=self._lexicon.backward.count, reverse=True)[:_RELATIVES]

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._lexicon.backward.words, key=str.lower)


class ContextFreeChooser(Chooser):
    """Takes a word's likeliest translation wherever it stands."""

    def translate(self, draft: Draft, position: int, slot: int) -> Sequence[str]:
        swap = draft.replacement.swaps[position]
        return swap.translation or next(iter(self._phrases(swap.word))).split()

    def _fit(self, words: Sequence[str], context: tuple[list[str], list[str], bool]) -> float:
        return 0.0
