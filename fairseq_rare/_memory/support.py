"""How well a translation agrees with the memory. This is the memory's score in a choice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .._languages.grammar import stem_of
from .aligning import phrases_of
from .lexicon import MIN_LETTERS
from .memory import FuzzyMatch, Memory, PhraseTranslation
from .pairs import Token, keys_of, tokens_of

MIN_PROBABILITY = 0.2
"""A rarer translation of a phrase does not explain why a word is in the text."""


@dataclass(frozen=True)
class Support:
    words: float
    """For each source word, how surely the memory translates it as the text does, summed."""
    phrases: float
    """The same for phrases of two words or more, which also says something of their order."""
    neighbours: float
    """The share of the text's word pairs that the translations of like sentences have."""
    strays: int
    """How many of its words neither the engine wrote nor the memory has for a source phrase."""
    losses: int
    """How many fewer words of substance it has than the engine's translation."""


class Supporter:
    """Judges the translations of one sentence. `own` is the engine's."""

    def __init__(
        self, memory: Memory, tokens: Sequence[Token], matches: Sequence[FuzzyMatch], own: str
    ) -> None:
        self._length = len(tokens)
        self._own_words = _words_of_substance(keys_of(tokens_of(own)))
        self._translations: list[tuple[range, list[PhraseTranslation]]] = []
        explained = [own.lower()]
        for phrase in phrases_of(len(tokens)):
            phrase_tokens = tokens[phrase.start : phrase.stop]
            if any(token.is_word for token in phrase_tokens):
                translations = memory.translations(" ".join(keys_of(phrase_tokens)))
                self._translations.append((phrase, translations))
                for each in translations:
                    if each.probability >= MIN_PROBABILITY:
                        explained += each.keys
        self._explained = " ".join(explained)
        self._pair_weights: dict[tuple[str, str], float] = {}
        for match in reversed(matches):
            for pair in _word_pairs(keys_of(tokens_of(match.pair.translation))):
                self._pair_weights[pair] = match.similarity

    def support(self, text: str) -> Support:
        keys = keys_of(tokens_of(text))
        spaced = f" {' '.join(keys)} "
        word_support = [0.0] * self._length
        phrase_support = [0.0] * self._length
        for phrase, translations in self._translations:
            probability = 0.0
            for translation in translations:
                if _holds(spaced, translation.keys):
                    probability += translation.probability
            supports = word_support if len(phrase) == 1 else phrase_support
            for position in phrase:
                supports[position] = max(supports[position], probability)
        pairs = _word_pairs(keys)
        words = _words_of_substance(keys)
        return Support(
            words=sum(word_support),
            phrases=sum(phrase_support),
            neighbours=sum(self._pair_weights.get(pair, 0.0) for pair in pairs) / len(pairs),
            strays=sum(stem_of(word) not in self._explained for word in words),
            losses=max(len(self._own_words) - len(words), 0),
        )


def _words_of_substance(keys: Sequence[str]) -> list[str]:
    return [key for key in keys if len(key) >= MIN_LETTERS]


def _holds(spaced: str, keys: Sequence[str]) -> bool:
    """Tell whether a text has a translation. A single word may be inflected, or in a compound."""
    if len(keys) == 1 and len(keys[0]) > MIN_LETTERS:
        return stem_of(keys[0]) in spaced
    return f" {' '.join(keys)} " in spaced


def _word_pairs(keys: Sequence[str]) -> list[tuple[str, str]]:
    """The start and the end of the text count as words, so that one word makes two pairs."""
    return list(pairwise(["", *keys, ""]))
