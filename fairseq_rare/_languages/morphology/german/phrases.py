"""Find a German term's head word, and the adjectives that agree with it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from ...lemmas import is_word, listed_lemma
from ..analysis import PartOfSpeech
from ..words import Word, rewritten, words_of
from .adjectives import (
    Declension,
    Slot,
    adjective_ending,
    declined_stem,
    is_adjective,
    without_ending,
)
from .nouns import Noun, noun_of
from .verbs import is_verb


@dataclass(frozen=True)
class Phrase:
    term: str
    part_of_speech: PartOfSpeech
    head: Word
    adjectives: tuple[Word, ...] = ()

    @property
    def noun(self) -> Noun:
        return noun_of(self.head.text)

    def with_head(self, form: str) -> str:
        return rewritten(self.term, [self.head], [form])

    def declined(self, slot: Slot, declension: Declension) -> list[str]:
        """A noun phrase's spellings for a slot."""
        noun = self.noun
        has_plural = bool(noun.plurals or noun.adjective_stem)
        slot = Slot(slot.case, noun.is_plural or (slot.plural and has_plural))
        ending = adjective_ending(noun.gender or "neuter", slot, declension)
        adjectives = [without_ending(word.text) + ending for word in self.adjectives]
        return [
            rewritten(self.term, [*self.adjectives, self.head], [*adjectives, form])
            for form in noun.forms(slot, declension)
        ]


@lru_cache(maxsize=4096)
def phrase_of(term: str) -> Phrase:
    words = words_of(term)
    if not words:
        return Phrase(term, "other", Word("", 0, 0))
    # What follows a bracket or a comma only explains the term.
    end = next((at for at, word in enumerate(words) if at and word.text in "(,"), len(words))
    words = words[:end]
    last = words[-1]
    if last.text.islower() and is_verb(last.text):
        return Phrase(term, "verb", last)

    if len(words) == 1 and _is_capitalised_adjective(last.text):
        return Phrase(term, "adjective", last)

    adjectives = []
    for word, following in zip(words, [*words[1:], None], strict=True):
        is_joined = following is not None and term[word.stop : following.start].strip() != ""
        if is_joined:
            continue
        if following and _is_attribute(word.text, following.text):
            adjectives.append(word)
        elif word.text.lower() != word.text and not _continues(following):
            return Phrase(term, "noun", word, tuple(adjectives))
    is_new = last.text.isalpha() and last.text[-1] not in "aeiouy" and not is_word(last.text, "de")
    is_declinable = last.text.islower() and (
        is_adjective(last.text) or declined_stem(last.text) or is_new
    )
    return Phrase(term, "adjective" if is_declinable else "other", last)


def _is_capitalised_adjective(word: str) -> bool:
    """As a label has it: *Abgeschlossen*."""
    lower = word.lower()
    is_only_lower = listed_lemma(lower, "de") and not listed_lemma(word, "de")
    return bool(word.istitle() and is_only_lower and is_adjective(lower) and not is_verb(lower))


def _continues(following: Word | None) -> bool:
    """Whether the next word belongs to the same noun, as in *Cloud Service* and *Ein/Ausgabe*."""
    return following is not None and following.text[0].isupper()


def _is_attribute(word: str, following: str) -> bool:
    if word.islower():
        return word != without_ending(word) and bool(
            declined_stem(word) or not listed_lemma(word, "de")
        )
    # A capital may be the entry's own, as in "Offener Posten", or a noun's: "Service Level".
    is_noun = listed_lemma(word, "de") == word and not listed_lemma(word.lower(), "de")
    return word.istitle() and following[0].isupper() and bool(declined_stem(word)) and not is_noun
