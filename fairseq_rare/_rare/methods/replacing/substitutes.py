"""Choose a substitute from the pool, for `zero`, glossary terms and protected spans."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from ...._languages.morphology import Analysis, morphology_of
from ...._terms.term import Term, places_of
from ...._text.kinds import Kind, is_punctuation, kind_of
from ...resources.corpus import Array
from ...resources.resources import Resources
from ...resources.vectors import Vectors, unit
from ..swaps import Candidates, FixedWords
from .names import is_name

_SHOWN = 5
"""How many candidates a record lists."""
_SIGN = 0.1
"""A translation of this probability is a sign of its source word."""
_RANKED = 40
_RELIABILITY = 0.4
_SYNONYM = 0.3
_UNRELIABLE = 2.0
_OTHER_KIND = 5.0
_COPIED = (Kind.URL, Kind.CODE, Kind.FOREIGN)


class UsedSubstitutes:
    """The words that one sentence can no longer use as substitutes."""

    def __init__(
        self, sentence: Sequence[str], avoid: Collection[str], resources: Resources
    ) -> None:
        self._sentence = sentence
        self.avoid = avoid
        self._resources = resources

    @cached_property
    def words(self) -> set[str]:
        return {*self._sentence, *self.avoid}

    @cached_property
    def translations(self) -> set[str | None]:
        """A substitute that shares its translation with another word could not be told from it."""
        best, known = self._resources.lexicon.forward.best, self._resources.source.known
        return {best(word) for word in self._sentence if word in known}


class Substitutes:
    def __init__(self, resources: Resources, distinct: bool = True) -> None:
        """With `distinct`, a sentence's substitutes differ from each other and from its words."""
        self._resources = resources
        self._distinct = distinct
        pool = resources.pool
        rows = np.flatnonzero([word in resources.source.known for word in pool.words])
        self._words = pool.words.take(rows)
        self._translations = pool.translations.take(rows)
        self._reliability = pool.reliability[rows]
        self._unreliable = (self._reliability == 0) * _UNRELIABLE
        self._by_translation: dict[str, list[int]] = {}
        for row, translation in enumerate(self._translations):
            self._by_translation.setdefault(translation, []).append(row)
        self._sources = self._matrix(self._words, resources.source.vectors)
        self._targets = self._matrix(self._translations, resources.target.vectors)
        families = np.array(
            [self._family(*pair) for pair in zip(self._words, self._translations, strict=True)]
        )
        self._outside = {kind: _OTHER_KIND * (families != kind.value) for kind in Kind}
        for kind in set(Kind) - {Kind.PUNCTUATION}:
            self._outside[kind][families == Kind.PUNCTUATION.value] = np.inf
        # Where a model knows no code, a name takes a placeholder's place better than any word.
        self._outside[Kind.PLACEHOLDER] = self._outside[Kind.CODE].copy()
        self._outside[Kind.PLACEHOLDER][families == Kind.NAME.value] /= 2
        self._ranked = lru_cache(maxsize=1 << 14)(self._rank)

    def translation(self, substitute: str) -> str:
        pool = self._resources.pool
        return pool.translations.items[pool.words.index[substitute]]

    def signs(self, substitute: str) -> list[str]:
        """The known target words by which a substitute is recognised in the output."""
        known = self._resources.target.known
        entries = self._resources.lexicon.forward.translations(substitute).items()
        return [word for word, p in itertools.islice(entries, 4) if p >= _SIGN and word in known]

    def for_word(
        self, word: str, translation: str, kind: Kind, used: UsedSubstitutes
    ) -> Candidates:
        """The best substitutes for `word`, which means `translation`. The first is now used."""
        query = (word, translation, kind)
        ranked = self._ranked(*query, _RANKED)
        if not self._distinct:
            return [(self._words[row], score) for row, score in ranked[:_SHOWN]]
        distinct = (
            (row, score)
            for row, score in ranked
            if self._words[row] not in used.words
            and self._translations[row] not in used.translations
        )
        free = list(itertools.islice(distinct, _SHOWN))
        if not free:
            everything = self._rank(*query, len(self._words))
            # Only a sentence with more rare words than the pool has words must repeat one.
            free = [c for c in everything if self._words[c[0]] not in used.words] or ranked
        if free:
            used.words.add(self._words[free[0][0]])
            used.translations.add(self._translations[free[0][0]])
        return [(self._words[row], score) for row, score in free[:_SHOWN]]

    def for_fixed(self, text: str, unit: FixedWords, used: UsedSubstitutes) -> Candidates:
        """As `for_word`. But a word that the model can translate first stands for itself."""
        source, target = self._resources.source, self._resources.target
        head = text.split()[-1]
        spelt = bool(source.subwords) and target.known.issuperset(unit.translation)
        readable = head == text and (head in source.known or spelt)
        is_own = readable and head not in used.avoid and bool(self.signs(head))
        grammar = self._grammar(unit.term) if unit.term else None
        if is_own and (not grammar or self._suits(head, unit, grammar)):
            return [(head, 1.0)]
        if grammar and (alike := self._alike(text, unit, grammar, used)):
            return alike
        if is_own:
            return [(head, 1.0)]
        kind = unit.like or kind_of(head, source.style.script)
        if kind is Kind.PUNCTUATION and not all(map(is_punctuation, text.split())):
            kind = Kind.WORD
        return self.for_word(text, " ".join(unit.translation), kind, used)

    def _grammar(self, term: Term) -> Analysis | None:
        """The gender and number that a noun's substitute should have in the target language."""
        analysis = self._analyse(term.target)
        if not analysis.gender or not term.inflects(term.target):
            return None
        plural = bool(term.lemma and term.is_plural(self._resources.source.style.lang))
        return replace(analysis, plural=analysis.plural or plural)

    def _suits(self, word: str, unit: FixedWords, grammar: Analysis) -> bool:
        """Whether the word's own translation is an allowed one, or has the term's gender."""
        assert unit.term
        lang, own = self._resources.target.style.lang, self.signs(word)[0]
        is_allowed = any(places_of(unit.term, target, own, lang) for target in unit.term.targets)
        return is_allowed or grammar.plural or self._analyse(own).gender == grammar.gender

    def _alike(
        self, text: str, unit: FixedWords, grammar: Analysis, used: UsedSubstitutes
    ) -> Candidates:
        """The best substitute with this grammar, so that the model makes the sentence agree."""
        for row, score in self._ranked(text, " ".join(unit.translation), Kind.WORD, _RANKED):
            word, translation = self._words[row], self._translations[row]
            is_free = word not in used.words and translation not in used.translations
            if is_free and self._reliability[row] and self._analyse(translation) == grammar:
                used.words.add(word)
                used.translations.add(translation)
                return [(word, score)]
        return []

    def _analyse(self, translation: str) -> Analysis:
        return morphology_of(self._resources.target.style.lang).analyse(translation)

    def _rank(self, word: str, translation: str, kind: Kind, limit: int) -> list[tuple[int, float]]:
        if not self._words:
            return []
        scores = self._sources @ self._vector(word, self._resources.source.vectors)
        if translation:
            other = self._targets @ self._vector(translation, self._resources.target.vectors)
            scores = (scores + other) / 2
        scores = scores + _RELIABILITY * self._reliability - self._unreliable
        # A synonym does no harm even if its translation is not recognised.
        synonyms = self._by_translation.get(translation, []) if kind is Kind.WORD else []
        scores[synonyms] += _SYNONYM + self._unreliable[synonyms]
        scores = scores - self._outside[Kind.CODE if kind in _COPIED else kind]
        last = max(len(scores) - limit, 0)
        best = np.flatnonzero(scores >= np.partition(scores, last)[last])
        best = best[np.argsort(-scores[best], kind="stable")[:limit]]
        best = best[np.isfinite(scores[best])]
        return list(zip(best.tolist(), scores[best].tolist(), strict=True))

    def _family(self, word: str, translation: str) -> str:
        kind = kind_of(word, self._resources.source.style.script)
        if kind in _COPIED and word == translation:
            return Kind.CODE.value
        if kind is Kind.WORD and is_name(word, translation, self._resources):
            return Kind.NAME.value
        return kind.value

    def _vector(self, phrase: str, vectors: Vectors) -> Array:
        total = np.zeros(vectors.matrix.shape[1], dtype=np.float32)
        return unit(sum((vectors.infer(word) for word in phrase.split()), total))

    @staticmethod
    def _matrix(words: Sequence[str], vectors: Vectors) -> Array:
        rows = [vectors.infer(word) for word in words]
        return np.array(rows, dtype=np.float32).reshape(len(words), vectors.matrix.shape[1])
