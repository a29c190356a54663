"""Find a German term's head word, and the adjectives that agree with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...lemmas import is_lower_case_word, is_word, listed_lemma
from ..analysis import PartOfSpeech
from ..words import Word, rewritten, words_of
from .adjectives import (
    Declension,
    Inflection,
    adjective_ending,
    declined_stem,
    is_adjective,
    without_ending,
)
from .nouns import Noun, noun_of
from .verbs import is_verb


@dataclass(frozen=True)
class GermanPhrase:
    """A term, taken apart."""

    term: str
    part_of_speech: PartOfSpeech
    head: Word
    adjectives: tuple[Word, ...] = ()

    @property
    def noun(self) -> Noun:
        return noun_of(self.head.text)

    @property
    def starts_with_noun(self) -> bool:
        """Tell whether a verb has its object before it, as *Rechnung stellen* has."""
        return self.head.start > 0 and self.term[0].isupper()

    def with_head(self, form: str) -> str:
        return rewritten(self.term, [self.head], [form])

    def declined(self, inflection: Inflection, declension: Declension) -> list[str]:
        """Return a noun phrase's spellings in this inflection, commonest first."""
        noun = self.noun
        inflection = noun.nearest_inflection(inflection)
        ending = adjective_ending(noun.gender or "neuter", inflection, declension)
        adjectives = [without_ending(word.text) + ending for word in self.adjectives]
        spellings = []
        for form in noun.forms(inflection, declension):
            words = [*self.adjectives, self.head]
            spellings.append(rewritten(self.term, words, [*adjectives, form]))
        return spellings


@lru_cache(maxsize=4096)
def phrase_of(term: str) -> GermanPhrase:
    words = _without_explanation(words_of(term))
    if not words:
        return GermanPhrase(term, "other", Word("", 0, 0))
    last = words[-1]
    if last.text.islower() and is_verb(last.text):
        return GermanPhrase(term, "verb", last)
    if len(words) == 1 and _is_capitalised_adjective(last.text):
        return GermanPhrase(term, "adjective", last)
    noun_phrase = _noun_phrase(term, words)
    if noun_phrase:
        return noun_phrase
    if _is_declinable(last.text):
        return GermanPhrase(term, "adjective", last)
    return GermanPhrase(term, "other", last)


def _without_explanation(words: Sequence[Word]) -> Sequence[Word]:
    """Drop what follows a bracket or a comma, which only explains the term."""
    for index in range(1, len(words)):
        if words[index].text in "(,":
            return words[:index]
    return words


def _noun_phrase(term: str, words: Sequence[Word]) -> GermanPhrase | None:
    adjectives = []
    for word, following in zip(words, [*words[1:], None], strict=True):
        if following and term[word.stop : following.start].strip():
            continue  # A hyphen joins it to the next word.
        if following and _is_attribute(word.text, following.text):
            adjectives.append(word)
            continue
        # The next word may belong to the same noun, as in "Cloud Service".
        noun_goes_on = following is not None and following.text[0].isupper()
        if word.text.lower() != word.text and not noun_goes_on:
            return GermanPhrase(term, "noun", word, tuple(adjectives))
    return None


def _is_declinable(word: str) -> bool:
    if not word.islower():
        return False
    if is_adjective(word) or declined_stem(word):
        return True
    return word.isalpha() and word[-1] not in "aeiouy" and not is_word(word, "de")


def _is_capitalised_adjective(word: str) -> bool:
    """Tell whether this is an adjective as a label has it: *Abgeschlossen*."""
    if not word.istitle() or not is_lower_case_word(word, "de"):
        return False
    return is_adjective(word.lower()) and not is_verb(word.lower())


def _is_attribute(word: str, following: str) -> bool:
    """Tell whether `word` is a declined adjective before the word `following`."""
    if word.islower():
        if word == without_ending(word):
            return False
        return bool(declined_stem(word)) or not listed_lemma(word, "de")
    # A capital may be the entry's own, as in "Offener Posten", or a noun's: "Service Level".
    is_noun = listed_lemma(word, "de") == word and not listed_lemma(word.lower(), "de")
    return word.istitle() and following[0].isupper() and bool(declined_stem(word)) and not is_noun
