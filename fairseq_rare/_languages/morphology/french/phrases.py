"""Find a French term's head word, and the adjectives that agree with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...lemmas import LONGEST_WORD
from ..analysis import PartOfSpeech
from ..words import Word, cased_like, has_fixed_case, rewritten, words_of
from .lexicon import (
    Slot,
    adjective_of,
    is_adverb,
    is_function_word,
    is_noun,
    is_verb,
    noun_of,
    precedes_noun,
)

_PREFIXES = frozenset(
    "anti arrière auto co contre demi e ex micro mini non post pré semi sous vice".split()
)


@dataclass(frozen=True)
class Phrase:
    term: str
    part_of_speech: PartOfSpeech
    head: Word
    adjectives: tuple[Word, ...] = ()
    slot: Slot | None = None
    """The gender and number that the term is given in, where they are known."""

    def with_head(self, form: str) -> str:
        return rewritten(self.term, [self.head], [cased_like(self.head.text, form)])

    def declined(self, slot: Slot) -> str:
        """The noun or adjective for a slot, or as it is given if it has no such form."""
        lower = self.head.text.lower()
        head = noun_of(lower) if self.part_of_speech == "noun" else adjective_of(lower)
        if self.slot is None or head is None or slot not in head.forms:
            return self.term
        spellings = {self.head: head.forms[slot]}
        for word in self.adjectives:
            if adjective := adjective_of(word.text.lower()):
                spellings[word] = adjective.forms.get(slot, word.text)
        words = sorted(spellings, key=lambda word: word.start)
        return rewritten(
            self.term, words, [cased_like(word.text, spellings[word]) for word in words]
        )


@lru_cache(maxsize=4096)
def phrase_of(term: str) -> Phrase:
    words = words_of(term)
    if not words or any(len(word.text) > LONGEST_WORD for word in words):
        return Phrase(term, "other", Word("", 0, 0))
    texts = [word.text.lower() for word in words]
    pronoun = 2 if texts[:2] == ["s", "'"] else int(texts[0] == "se")
    if pronoun < len(words) and is_verb(texts[pronoun]) and not _is_mainly_noun(texts):
        return Phrase(term, "verb", words[pronoun])

    at = 0
    while at + 1 < len(words) and _comes_before_head(texts[at], texts[at + 1]):
        at += 1
    head, lower = words[at], texts[at]
    if has_fixed_case(head.text) or not lower.isalpha():
        return Phrase(term, "noun" if head.text.lower() != head.text else "other", head)
    if not is_noun(lower) or (at + 1 == len(words) and _is_mainly_adjective(lower)):
        if adjective := adjective_of(lower):
            return Phrase(term, "adjective", head, slot=adjective.slot)
        if is_adverb(lower) or is_function_word(lower):
            return Phrase(term, "other", head)
        if head.text.istitle():
            return Phrase(term, "noun", head)
    if is_function_word(lower) and len(words) > 1:
        return Phrase(term, "other", head)
    adjectives = [word for word in words[:at] if word.text.lower() not in _PREFIXES]
    slot = noun_of(lower).slot
    adjectives += _following_adjectives(words[at + 1 :])
    return Phrase(term, "noun", head, tuple(adjectives), _agreed(slot, lower, adjectives))


def _is_mainly_noun(texts: Sequence[str]) -> bool:
    """*Pouvoir d'achat* and *être humain* begin with an infinitive that is a noun."""
    if len(texts) == 1 or not is_noun(texts[0]):
        return False
    return texts[1] in ("de", "d", "du") or adjective_of(texts[1]) is not None


def _is_mainly_adjective(word: str) -> bool:
    """Many adjectives are also nouns for people, and then have both genders."""
    adjective = adjective_of(word)
    is_person = len({slot.feminine for slot in noun_of(word).forms}) == 2
    return adjective is not None and (
        precedes_noun(word) or (is_person and word.endswith(("if", "eux", "al", "el")))
    )


def _comes_before_head(word: str, following: str) -> bool:
    if not following.isalpha() or is_function_word(following):
        return False
    return word in _PREFIXES or (
        precedes_noun(word) and (is_noun(following) or not adjective_of(following))
    )


def _following_adjectives(words: Sequence[Word]) -> Iterator[Word]:
    for word in words:
        if is_function_word(word.text) or not word.text.islower():
            return
        if adjective_of(word.text):
            yield word
        elif word.text not in ("et", "ou", *_PREFIXES) and not is_adverb(word.text):
            return


def _agreed(slot: Slot, noun: str, adjectives: Sequence[Word]) -> Slot:
    """Where the noun does not show its gender or number, as in *cas confirmés*, they may."""
    readings = [slot, *(each for each, form in noun_of(noun).forms.items() if form == noun)]
    for word in adjectives:
        if adjective := adjective_of(word.text.lower()):
            fitting = [each for each in readings if adjective.forms.get(each) == word.text.lower()]
            readings = fitting or readings
    return readings[0]
