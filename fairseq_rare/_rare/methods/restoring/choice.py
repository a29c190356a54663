"""Choose, among a source word's translations, the one that fits its place in the output.

`Chooser.translate` does that for a substitute, and `Chooser.fill` for a blank.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from operator import itemgetter

import numpy as np

from ...._languages.grammar import stem_of
from ...._text.kinds import Kind, is_punctuation, is_reserved, kind_of
from ...resources.resources import Resources
from ..blanks import ENDS_IN_DIGIT, blank_for
from .draft import ATTENTION_SMOOTHING, Draft, SlotContext


@dataclass(frozen=True)
class ChoiceWeights:
    """The weights of a log-linear model that scores a translation in its slot.

    They were set by a search on validation text, one weight at a time.
    """

    forward: float
    """This weighs log p(translation | source word)."""
    backward: float
    """This weighs log p(source word | translation)."""
    context: float
    """This weighs the score of the target language model."""
    shape: float
    """This is added if the translation has the ending and the capital that the model wrote."""
    related_form: float = 0.0
    """This weighs the log probability of the translations that the word is a form of."""
    known: float = 0.0
    """This is added if the model knows the word, and so could have written it by itself."""
    length: float = 0.0
    """This is added for each word of a phrase."""


FILLING = ChoiceWeights(
    forward=0.6, backward=0.5, context=0.8, shape=2.0, related_form=0.4, known=-2.0
)
RESTORING = ChoiceWeights(forward=1.0, backward=0.3, context=0.5, shape=0.5, length=1.1)

_PROBABILITY_FLOOR = 1e-3
"""This is added to a probability, so that its logarithm is finite."""
_PRUNING_MARGIN = 6.0
"""A word that lies this far behind another before its context is scored does not catch up."""
_SOURCE_WORDS_PER_BLANK = 3
_FILLERS_PER_SHAPE = 4
_PHRASES_PER_TABLE = 8
_MAX_RELATED_FORMS = 30
_MIN_PROBABILITY_FOR_FORMS = 0.05
"""The other forms of a less likely translation are not considered."""
_MIN_STEM_LENGTH = 3
_MAX_LONGER_ENDING = 5
"""A related form has at most this many letters more than the word."""


@dataclass(frozen=True)
class _Fillers:
    """The target words that one source word offers to a blank."""

    words: list[str]
    translations: dict[str, float]
    related_forms: dict[str, float]
    """This gives, for each word, the probability of the translations that it is a form of."""


class Chooser:
    def __init__(self, resources: Resources, phrases: bool = True) -> None:
        """With `phrases`, a rare word may be translated by several words."""
        self._lexicon = resources.lexicon
        self._target = resources.target
        self._tables = [self._lexicon.forward]
        if phrases:
            self._tables.append(self._lexicon.phrases)
        blanks = frozenset(resources.blanks)
        self._shape = lru_cache(maxsize=1 << 16)(partial(blank_for, blanks=blanks))
        self._fillers = lru_cache(maxsize=1 << 12)(self._find_fillers)
        self._phrases = lru_cache(maxsize=1 << 12)(self._find_phrases)

    def translate(self, draft: Draft, position: int, slot: int) -> Sequence[str]:
        """Return the words for a swap whose substitute's translation stands at `slot`."""
        swap = draft.replacement.swaps[position]
        if swap.translation is not None:
            return swap.translation
        phrases = self._phrases(swap.word)
        if len(phrases) == 1:
            return next(iter(phrases)).split()
        written = draft.words[slot]
        shape = written if is_reserved(written) else self._shape(written)
        context = draft.context(slot)

        def score(phrase: str) -> float:
            words = phrase.split()
            backward = max(self._lexicon.backward.probability(word, swap.word) for word in words)
            return (
                RESTORING.forward * math.log(phrases[phrase])
                + RESTORING.backward * math.log(backward + _PROBABILITY_FLOOR)
                + RESTORING.context * self._context_score(words, context)
                + RESTORING.shape * (self._shape(words[-1]) == shape)
                + RESTORING.length * len(words)
            )

        return max(phrases, key=score).split()

    def _find_phrases(self, word: str) -> dict[str, float]:
        """Return a word's translations with their weights, the best first, or else a copy.

        Single words are offered beside whole phrases, in case a link was one too many.
        """
        weights: dict[str, float] = defaultdict(float)
        for table in self._tables:
            for phrase, probability in islice(table.translations(word).items(), _PHRASES_PER_TABLE):
                if is_punctuation(word) or not is_punctuation(phrase):
                    weights[phrase] += probability
        if not weights:
            return {word: 1.0}
        return dict(sorted(weights.items(), key=itemgetter(1), reverse=True))

    def fill(self, draft: Draft, slot: int) -> str | None:
        """Return the rare word for the blank or `<unk>` at `slot`, or None if there is none."""
        attention = draft.attention[slot] / max(draft.attention[slot].sum(), 1e-9)
        attention_by_word: dict[str, float] = defaultdict(float)
        for position, weight in enumerate(attention.tolist()):
            attention_by_word[draft.replacement.original(position)] += weight
        most_attended = np.argsort(-attention, kind="stable")[:_SOURCE_WORDS_PER_BLANK].tolist()
        # A term or a number is written once, as given. Its entries would repeat it or be false.
        if draft.words[slot] == ENDS_IN_DIGIT and draft.is_fixed(most_attended[0]):
            return None

        fillers: dict[str, _Fillers] = {}
        words = []
        for position in most_attended:
            if draft.is_fixed(position):
                continue
            source_word = draft.replacement.original(position)
            fillers[source_word] = self._fillers(source_word)
            already_written = draft.written_for(position)
            words += [word for word in fillers[source_word].words if word not in already_written]
        quick_scores = {}
        for word in dict.fromkeys(words):
            quick_scores[word] = self._quick_score(
                word, draft.words[slot], fillers, attention_by_word
            )
        return self._best_in_context(quick_scores, attention_by_word, draft.context(slot))

    def _quick_score(
        self, word: str, blank: str, fillers: dict[str, _Fillers], attention: dict[str, float]
    ) -> float:
        """Return the part of a filler's score that is quick to find."""
        forward = related_form = _PROBABILITY_FLOOR
        for source_word, offered in fillers.items():
            forward += attention[source_word] * offered.translations.get(word, 0.0)
            related_form += attention[source_word] * offered.related_forms.get(word, 0.0)
        return (
            FILLING.forward * math.log(forward)
            + FILLING.related_form * math.log(related_form)
            + FILLING.shape * (self._shape(word) == blank)
            + FILLING.known * (word in self._target.known)
        )

    def _best_in_context(
        self, quick_scores: dict[str, float], attention: dict[str, float], context: SlotContext
    ) -> str | None:
        """Add the slow parts of the score, but only for the words that can still win."""
        scores: dict[str, float] = {}
        threshold = -math.inf
        for word, score in sorted(quick_scores.items(), key=itemgetter(1), reverse=True):
            if score < threshold:
                break
            origins = self._lexicon.backward.translations(word)
            backward = 0.0
            for source_word in sorted(origins.keys() & attention.keys()):
                backward += (attention[source_word] + ATTENTION_SMOOTHING) * origins[source_word]
            score += FILLING.backward * math.log(backward + _PROBABILITY_FLOOR)
            threshold = max(threshold, score - _PRUNING_MARGIN)
            if score >= threshold:
                scores[word] = score + FILLING.context * self._context_score([word], context)
        return max(scores, key=scores.__getitem__, default=None)

    def _context_score(self, words: Sequence[str], context: SlotContext) -> float:
        continuation = [*words, *context.after]
        return self._target.lm.score(context.before, continuation, context.ends_sentence)

    def _find_fillers(self, source_word: str) -> _Fillers:
        """Offer a few of the word's translations, and of their other forms, for each shape."""
        translations = self._lexicon.forward.translations(source_word)
        related_forms: dict[str, float] = defaultdict(float)
        for translation, probability in translations.items():
            if probability >= _MIN_PROBABILITY_FOR_FORMS:
                for form in self._related_forms(translation):
                    related_forms[form] += probability
        by_shape: dict[str, list[str]] = defaultdict(list)
        for word in dict.fromkeys([*translations, *related_forms]):
            if self._may_fill(word, source_word):
                shape = "known" if word in self._target.known else self._shape(word)
                by_shape[shape].append(word)
        offered = []
        for words in by_shape.values():
            offered += words[:_FILLERS_PER_SHAPE]
        return _Fillers(offered, translations, related_forms)

    def _may_fill(self, word: str, source_word: str) -> bool:
        if is_reserved(word):
            return False
        if is_punctuation(word):
            return is_punctuation(source_word) and word not in self._target.known
        if kind_of(word, "") is Kind.NUMBER:
            # A number that only stood beside the source word in training would be invented.
            return word == self._lexicon.forward.best(source_word)
        return True

    def _related_forms(self, word: str) -> list[str]:
        """Return the target words that share all but its last letters, the commonest first."""
        stem = stem_of(word)
        if len(stem) < _MIN_STEM_LENGTH:
            return [word]
        start = bisect_left(self._sorted_words, stem, key=str.lower)
        end = bisect_left(self._sorted_words, stem + "\U0010ffff", key=str.lower)
        max_length = len(word) + _MAX_LONGER_ENDING
        forms = [form for form in self._sorted_words[start:end] if len(form) <= max_length]
        forms.sort(key=self._lexicon.backward.count, reverse=True)
        return forms[:_MAX_RELATED_FORMS]

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self._lexicon.backward.words, key=str.lower)


class ContextFreeChooser(Chooser):
    """This chooser takes a word's likeliest translation, wherever it stands."""

    def translate(self, draft: Draft, position: int, slot: int) -> Sequence[str]:
        swap = draft.replacement.swaps[position]
        if swap.translation:
            return swap.translation
        return next(iter(self._phrases(swap.word))).split()

    def _context_score(self, words: Sequence[str], context: SlotContext) -> float:
        return 0.0
