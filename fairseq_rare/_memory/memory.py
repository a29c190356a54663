"""One or more indexes, asked as one memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from .._languages.lemmas import listed_lemma
from .._languages.pair import Languages
from .._text.word_links import Link
from .index import Index, PhraseCount
from .pairs import MemoryPair, Token, keys_of, tokens_of

NEIGHBOURS_COMPARED = 15
"""This many pairs that share a text's rarer words are compared with it, word by word."""
DOUBT = 1.0
"""This is added to a phrase's count, so that what was seen once is not taken for certain."""


@dataclass(frozen=True)
class FuzzyMatch:
    pair: MemoryPair
    source_tokens: list[Token]
    links: Sequence[Link]
    similarity: float
    """The share of the tokens that need no edit, from 0 to 1."""


@dataclass(frozen=True)
class PhraseTranslation:
    """One of the ways in which the memory translates a phrase."""

    keys: tuple[str, ...]
    spelling: str
    """How it is most often written inside a sentence."""
    count: int
    probability: float
    example: MemoryPair


class Memory:
    def __init__(self, indexes: Sequence[Index], languages: Languages) -> None:
        """Where the `indexes` have different translations of one text, the first is preferred."""
        self.indexes = indexes
        self.languages = languages
        self._has_pairs = any(map(len, indexes))
        self.translations = lru_cache(maxsize=1 << 16)(self._translations)

    @classmethod
    def of_pairs(cls, pairs: Iterable[MemoryPair], languages: Languages) -> Memory:
        return cls([Index.build(pairs, languages)], languages)

    def __bool__(self) -> bool:
        return self._has_pairs

    def __len__(self) -> int:
        return sum(map(len, self.indexes))

    def pairs(self) -> Iterator[MemoryPair]:
        for index in self.indexes:
            yield from index.pairs()

    def matches(self, source: str, tokens: Sequence[Token]) -> list[MemoryPair]:
        """Return the pairs whose sources have the same words, whatever their variables are."""
        return [pair for index in self.indexes for pair in index.matches(source, keys_of(tokens))]

    def fuzzy_matches(self, tokens: Sequence[Token], count: int) -> list[FuzzyMatch]:
        """Return the `count` pairs whose sources are most like these tokens, the likest first."""
        keys = keys_of(tokens)
        words = list(dict.fromkeys(token.key for token in tokens if token.is_word))
        matches = []
        for index in self.indexes:
            for neighbour in index.neighbours(words, NEIGHBOURS_COMPARED):
                source_tokens = tokens_of(neighbour.pair.source)
                similarity = Levenshtein.normalized_similarity(keys, keys_of(source_tokens))
                matches.append(
                    FuzzyMatch(neighbour.pair, source_tokens, neighbour.links, similarity)
                )
        return sorted(matches, key=lambda match: -match.similarity)[:count]

    def phrase_counts(self, min_count: int) -> Counter[str]:
        return sum((index.phrase_counts(min_count) for index in self.indexes), Counter())

    def _translations(self, phrase: str) -> list[PhraseTranslation]:
        """Return the translations of some keys, joined by spaces, with the commonest first."""
        total = 0
        rows_by_target: dict[str, list[tuple[Index, PhraseCount]]] = {}
        for index in self.indexes:
            for row in index.translations(phrase):
                total += row.count
                if row.target:
                    rows_by_target.setdefault(row.target, []).append((index, row))
        translations = []
        for target, rows in rows_by_target.items():
            count = sum(row.count for _, row in rows)
            index, usual = max(rows, key=lambda each: (not each[1].starts_text, each[1].count))
            translations.append(
                PhraseTranslation(
                    tuple(target.split(" ")),
                    self._inside_a_sentence(usual),
                    count,
                    count / (total + DOUBT),
                    index.sentence(usual.example).pair,
                )
            )
        return sorted(translations, key=lambda translation: -translation.count)

    def _inside_a_sentence(self, row: PhraseCount) -> str:
        """Take away a capital that may only be there because the phrase started its text."""
        first_word = row.spelling.split()[0]
        if not row.starts_text or not first_word.istitle():
            return row.spelling
        lang = self.languages.target
        as_written, in_lower_case = (
            listed_lemma(first_word, lang),
            listed_lemma(first_word.lower(), lang),
        )
        is_noun_or_name = as_written is not None and as_written[0].isupper()
        if in_lower_case and not is_noun_or_name:
            return row.spelling[0].lower() + row.spelling[1:]
        return row.spelling
