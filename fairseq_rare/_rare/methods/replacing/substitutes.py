"""Choose a substitute from the pool, for `zero`, glossary terms and protected spans."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...._languages.morphology import Analysis, morphology_of
from ...._terms.term import Term, places_of
from ...._text.kinds import Kind, is_punctuation, kind_of
from ...resources.corpus import Array
from ...resources.resources import Resources
from ...resources.vectors import Vectors, unit
from ..evidence import usual_translations
from ..swaps import Candidates, FixedWords
from .names import is_name


@dataclass(frozen=True)
class RankingWeights:
    """What is added to a substitute's mean cosine, which is its score under `bi-sim` (§3.2).

    No search for these values is on record. docs/results.md measures the `pool` as a whole.
    """

    reliability_bonus: float = 0.4
    """This is multiplied by how reliably the substitute is translated, from 0 to 1."""
    synonym_bonus: float = 0.3
    """This goes to a substitute that has the same translation as the rare word."""
    unreliable_penalty: float = 2.0
    """This is paid by a substitute whose translation may not be recognised in the output."""
    other_kind_penalty: float = 5.0
    """This is paid by a substitute of another kind, such as a word for a number."""


WEIGHTS = RankingWeights()

_CANDIDATES_IN_RECORD = 5
_CANDIDATES_RANKED = 40
"""This many are ranked at first. The whole pool is ranked only if a sentence has used them all."""
_TRANSLATIONS_RECOGNISED = 4
"""A substitute is recognised in the output by at most this many of its translations."""
_COPIED_KINDS = (Kind.URL, Kind.CODE, Kind.FOREIGN)


class _Ranked(NamedTuple):
    """A known word of the pool, and its score as a substitute for one rare word."""

    row: int
    score: float


class UsedSubstitutes:
    """The words that one sentence can no longer use as substitutes."""

    def __init__(
        self, sentence: Sequence[str], avoid: Collection[str], resources: Resources
    ) -> None:
        """`avoid` names the substitutes that failed in an earlier try."""
        self._sentence = sentence
        self.avoid = avoid
        self._resources = resources

    @cached_property
    def words(self) -> set[str]:
        return {*self._sentence, *self.avoid}

    @cached_property
    def translations(self) -> set[str | None]:
        """A substitute that shares its translation with another word could not be told from it."""
        known_words = self._resources.source.known.intersection(self._sentence)
        return set(map(self._resources.lexicon.forward.best, known_words))

    def allows(self, word: str, translation: str) -> bool:
        return word not in self.words and translation not in self.translations

    def add(self, word: str, translation: str) -> None:
        self.words.add(word)
        self.translations.add(translation)


class Substitutes:
    """Ranks the pool's known words as substitutes. Its arrays have a row for each of them."""

    def __init__(self, resources: Resources, distinct: bool = True) -> None:
        """With `distinct`, a sentence's substitutes differ from each other and from its words."""
        self._resources = resources
        self._distinct = distinct
        pool = resources.pool
        rows = np.flatnonzero([word in resources.source.known for word in pool.words])
        self._words = pool.words.take(rows)
        self._translations = pool.translations.take(rows)
        self._reliability = pool.reliability[rows]
        self._unreliable_penalties = np.where(self._reliability == 0, WEIGHTS.unreliable_penalty, 0)
        self._rows_by_translation: dict[str, list[int]] = {}
        for row, translation in enumerate(self._translations):
            self._rows_by_translation.setdefault(translation, []).append(row)
        self._source_vectors = _matrix_of(self._words, resources.source.vectors)
        self._target_vectors = _matrix_of(self._translations, resources.target.vectors)
        self._kind_penalties = self._find_kind_penalties()
        self._cached_rank = lru_cache(maxsize=1 << 14)(self._rank)

    def translation(self, substitute: str) -> str:
        """Return the translation that a training pair gets for a substitute."""
        pool = self._resources.pool
        return pool.translations.items[pool.words.index[substitute]]

    def known_translations(self, substitute: str) -> list[str]:
        """Return the known target words by which a substitute is recognised in the output."""
        forward = self._resources.lexicon.forward
        translations = usual_translations(substitute, forward, _TRANSLATIONS_RECOGNISED)
        return [word for word in translations if word in self._resources.target.known]

    def for_word(
        self, word: str, translation: str, kind: Kind, used: UsedSubstitutes
    ) -> Candidates:
        """Return the best substitutes of a `kind` for `word`, which means `translation`.

        The first of them is added to `used`.
        """
        ranking = self._cached_rank(word, translation, kind, _CANDIDATES_RANKED)
        if not self._distinct:
            return self._as_candidates(ranking)
        free = self._first_free(ranking, used)
        if not free:
            for ranked in self._rank(word, translation, kind, len(self._words)):
                if self._words[ranked.row] not in used.words:
                    free.append(ranked)
        if not free:
            # Only a sentence with more rare words than the pool has words must repeat one.
            free = ranking
        if free:
            used.add(self._words[free[0].row], self._translations[free[0].row])
        return self._as_candidates(free)

    def _first_free(self, ranking: list[_Ranked], used: UsedSubstitutes) -> list[_Ranked]:
        free = []
        for ranked in ranking:
            if used.allows(self._words[ranked.row], self._translations[ranked.row]):
                free.append(ranked)
                if len(free) == _CANDIDATES_IN_RECORD:
                    break
        return free

    def _as_candidates(self, ranking: list[_Ranked]) -> Candidates:
        return [(self._words[row], score) for row, score in ranking[:_CANDIDATES_IN_RECORD]]

    def for_fixed(self, text: str, fixed: FixedWords, used: UsedSubstitutes) -> Candidates:
        """Return the best substitutes for a term or a protected span, which reads `text`.

        A word that the model can translate stands for itself at first. A noun's substitute has
        the gender and number of the term, so that the model makes the sentence agree with it.
        """
        translation = " ".join(fixed.translation)
        itself = []
        if self._can_stand_for_itself(text, fixed, used):
            itself = [(text, 1.0)]
        if fixed.term and (grammar := self._grammar_of(fixed.term)):
            if itself and self._agrees(text, fixed.term, grammar):
                return itself
            if agreeing := self._with_grammar(text, translation, grammar, used):
                return agreeing
        if itself:
            return itself
        return self.for_word(text, translation, self._kind_for(text, fixed), used)

    def _can_stand_for_itself(self, text: str, fixed: FixedWords, used: UsedSubstitutes) -> bool:
        source, target = self._resources.source, self._resources.target
        if text.split() != [text] or text in used.avoid:
            return False
        can_be_spelt = bool(source.subwords) and target.known.issuperset(fixed.translation)
        return (text in source.known or can_be_spelt) and bool(self.known_translations(text))

    def _kind_for(self, text: str, fixed: FixedWords) -> Kind:
        words = text.split()
        kind = fixed.like or kind_of(words[-1], self._resources.source.style.script)
        if kind is Kind.PUNCTUATION and not all(map(is_punctuation, words)):
            return Kind.WORD
        return kind

    def _grammar_of(self, term: Term) -> Analysis | None:
        """Return the gender and number of a term's translation, if that is a noun with a gender."""
        analysis = self._analyse(term.target)
        if not analysis.gender or not term.inflects(term.target):
            return None
        if term.lemma and term.is_plural(self._resources.source.style.lang):
            return replace(analysis, plural=True)
        return analysis

    def _agrees(self, word: str, term: Term, grammar: Analysis) -> bool:
        """Tell whether the word's own translation is an allowed one, or has the term's gender."""
        own_translation = self.known_translations(word)[0]
        for target in term.targets:
            if places_of(term, target, own_translation, self._resources.target.style.lang):
                return True
        return grammar.plural or self._analyse(own_translation).gender == grammar.gender

    def _with_grammar(
        self, text: str, translation: str, grammar: Analysis, used: UsedSubstitutes
    ) -> Candidates:
        """Return the best reliable substitute whose translation has this grammar, if any has."""
        for row, score in self._cached_rank(text, translation, Kind.WORD, _CANDIDATES_RANKED):
            substitute, its_translation = self._words[row], self._translations[row]
            if not self._reliability[row] or not used.allows(substitute, its_translation):
                continue
            if self._analyse(its_translation) == grammar:
                used.add(substitute, its_translation)
                return [(substitute, score)]
        return []

    def _analyse(self, translation: str) -> Analysis:
        return morphology_of(self._resources.target.style.lang).analyse(translation)

    def _rank(self, word: str, translation: str, kind: Kind, limit: int) -> list[_Ranked]:
        if not self._words:
            return []
        scores = self._scores(word, translation, kind)
        # Only the rows that reach the last place's score are sorted. Ties keep the pool's order.
        last_place = max(len(scores) - limit, 0)
        rows = np.flatnonzero(scores >= np.partition(scores, last_place)[last_place])
        rows = rows[np.argsort(-scores[rows], kind="stable")[:limit]]
        rows = rows[np.isfinite(scores[rows])]
        return list(map(_Ranked, rows.tolist(), scores[rows].tolist()))

    def _scores(self, word: str, translation: str, kind: Kind) -> Array:
        source, target = self._resources.source, self._resources.target
        similarity = self._source_vectors @ _vector_of(word, source.vectors)
        if translation:
            target_similarity = self._target_vectors @ _vector_of(translation, target.vectors)
            similarity = (similarity + target_similarity) / 2
        scores = similarity + WEIGHTS.reliability_bonus * self._reliability
        scores = scores - self._unreliable_penalties
        if kind is Kind.WORD:
            # A synonym does no harm even if its translation is not recognised.
            synonyms = self._rows_by_translation.get(translation, [])
            scores[synonyms] += WEIGHTS.synonym_bonus + self._unreliable_penalties[synonyms]
        if kind in _COPIED_KINDS:
            kind = Kind.CODE
        return scores - self._kind_penalties[kind]

    def _find_kind_penalties(self) -> dict[Kind, Array]:
        """Return, for each kind of rare word, what each substitute pays for being of another."""
        kinds = np.array([self._kind_at(row).value for row in range(len(self._words))])
        penalties = {}
        for kind in Kind:
            penalties[kind] = np.where(kinds == kind.value, 0.0, WEIGHTS.other_kind_penalty)
            if kind is not Kind.PUNCTUATION:
                penalties[kind][kinds == Kind.PUNCTUATION.value] = np.inf
        # Where a model knows no code, a name takes a placeholder's place better than any word.
        penalties[Kind.PLACEHOLDER] = penalties[Kind.CODE].copy()
        penalties[Kind.PLACEHOLDER][kinds == Kind.NAME.value] /= 2
        return penalties

    def _kind_at(self, row: int) -> Kind:
        word, translation = self._words[row], self._translations[row]
        kind = kind_of(word, self._resources.source.style.script)
        if kind in _COPIED_KINDS and word == translation:
            return Kind.CODE
        if kind is Kind.WORD and is_name(word, translation, self._resources):
            return Kind.NAME
        return kind


def _vector_of(phrase: str, vectors: Vectors) -> Array:
    total = np.zeros(vectors.matrix.shape[1], dtype=np.float32)
    for word in phrase.split():
        total = total + vectors.infer(word)
    return unit(total)


def _matrix_of(words: Sequence[str], vectors: Vectors) -> Array:
    rows = [vectors.infer(word) for word in words]
    return np.array(rows, dtype=np.float32).reshape(len(words), vectors.matrix.shape[1])
