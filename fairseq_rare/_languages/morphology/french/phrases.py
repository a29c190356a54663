"""Find a French term's head word, and the adjectives that agree with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...lemmas import LONGEST_WORD
from ..analysis import PartOfSpeech
from ..words import Word, cased_like, has_fixed_case, rewritten, words_of
from .lexicon import (
    Agreement,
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
class FrenchPhrase:
    """A term, taken apart."""

    term: str
    part_of_speech: PartOfSpeech
    head: Word
    adjectives: tuple[Word, ...] = ()
    agreement: Agreement | None = None
    """The term is given in this gender and number. It is None if they are not known."""

    def with_head(self, form: str) -> str:
        return rewritten(self.term, [self.head], [cased_like(self.head.text, form)])

    def declined(self, agreement: Agreement) -> str:
        """Return the term in this gender and number, or as it is given if it has no such form."""
        lower = self.head.text.lower()
        head = noun_of(lower) if self.part_of_speech == "noun" else adjective_of(lower)
        if self.agreement is None or head is None or agreement not in head.forms:
            return self.term
        forms = {self.head: head.forms[agreement]}
        for word in self.adjectives:
            adjective = adjective_of(word.text.lower())
            if adjective:
                forms[word] = adjective.forms.get(agreement, word.text)
        words = sorted(forms, key=lambda word: word.start)
        spellings = [cased_like(word.text, forms[word]) for word in words]
        return rewritten(self.term, words, spellings)


@lru_cache(maxsize=4096)
def phrase_of(term: str) -> FrenchPhrase:
    words = words_of(term)
    if not words or any(len(word.text) > LONGEST_WORD for word in words):
        return FrenchPhrase(term, "other", Word("", 0, 0))
    texts = [word.text.lower() for word in words]
    verb_index = _length_of_pronoun(texts)
    if verb_index < len(words) and is_verb(texts[verb_index]) and not _is_mainly_noun(texts):
        return FrenchPhrase(term, "verb", words[verb_index])
    head_index = 0
    while head_index + 1 < len(words) and _precedes_head(texts[head_index], texts[head_index + 1]):
        head_index += 1
    return _nominal_phrase(term, words, head_index)


def _length_of_pronoun(texts: list[str]) -> int:
    """Count the words of a reflexive pronoun at the start. An apostrophe is a word here."""
    if texts[:2] == ["s", "'"]:
        return 2
    if texts[0] == "se":
        return 1
    return 0


def _nominal_phrase(term: str, words: Sequence[Word], head_index: int) -> FrenchPhrase:
    head = words[head_index]
    lower = head.text.lower()
    if has_fixed_case(head.text) or not lower.isalpha():
        has_capital = lower != head.text
        return FrenchPhrase(term, "noun" if has_capital else "other", head)
    is_last = head_index + 1 == len(words)
    if not is_noun(lower) or (is_last and _is_mainly_adjective(lower)):
        adjective = adjective_of(lower)
        if adjective:
            return FrenchPhrase(term, "adjective", head, agreement=adjective.agreement)
        if is_adverb(lower) or is_function_word(lower):
            return FrenchPhrase(term, "other", head)
        if head.text.istitle():
            return FrenchPhrase(term, "noun", head)  # It is a name, whose gender we do not know.
    if is_function_word(lower) and len(words) > 1:
        return FrenchPhrase(term, "other", head)
    adjectives = [word for word in words[:head_index] if word.text.lower() not in _PREFIXES]
    adjectives += _following_adjectives(words[head_index + 1 :])
    return FrenchPhrase(term, "noun", head, tuple(adjectives), _agreement_of(lower, adjectives))


def _is_mainly_noun(texts: Sequence[str]) -> bool:
    """*Pouvoir d'achat* and *être humain* begin with an infinitive that is a noun."""
    if len(texts) == 1 or not is_noun(texts[0]):
        return False
    return texts[1] in ("de", "d", "du") or adjective_of(texts[1]) is not None


def _is_mainly_adjective(word: str) -> bool:
    """Many adjectives are also nouns for people, and then have both genders."""
    if adjective_of(word) is None:
        return False
    genders = {agreement.feminine for agreement in noun_of(word).forms}
    return precedes_noun(word) or (len(genders) == 2 and word.endswith(("if", "eux", "al", "el")))


def _precedes_head(word: str, following: str) -> bool:
    if not following.isalpha() or is_function_word(following):
        return False
    if word in _PREFIXES:
        return True
    return precedes_noun(word) and (is_noun(following) or not adjective_of(following))


def _following_adjectives(words: Sequence[Word]) -> Iterator[Word]:
    for word in words:
        if is_function_word(word.text) or not word.text.islower():
            return
        if adjective_of(word.text):
            yield word
        elif word.text not in ("et", "ou", *_PREFIXES) and not is_adverb(word.text):
            return


def _agreement_of(noun: str, adjectives: Sequence[Word]) -> Agreement:
    """Where the noun does not show its gender or number, as in *cas confirmés*, they may."""
    nominal = noun_of(noun)
    readings = [nominal.agreement]
    readings += [agreement for agreement, form in nominal.forms.items() if form == noun]
    for word in adjectives:
        lower = word.text.lower()
        adjective = adjective_of(lower)
        if adjective:
            readings = [each for each in readings if adjective.forms.get(each) == lower] or readings
    return readings[0]
