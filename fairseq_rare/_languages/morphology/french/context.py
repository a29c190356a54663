"""Mend the French words before a term: their elision, contraction and gender."""

from __future__ import annotations

from typing import NamedTuple

import regex

from ..words import cased_like, words_of
from .lexicon import Agreement, adjective_of, is_verb, precedes_noun, starts_with_vowel


class _Determiner(NamedTuple):
    masculine: str
    feminine: str
    masculine_before_vowel: str
    feminine_before_vowel: str
    plural: str

    def form(self, agreement: Agreement, before_vowel: bool) -> str:
        if agreement.plural:
            return self.plural
        if agreement.feminine:
            return self.feminine_before_vowel if before_vowel else self.feminine
        return self.masculine_before_vowel if before_vowel else self.masculine

    def may_be_masculine(self, word: str) -> bool:
        return word in (self.masculine, self.masculine_before_vowel)

    def may_be_feminine(self, word: str) -> bool:
        return word in (self.feminine, self.feminine_before_vowel)


_DETERMINERS = (
    _Determiner("du", "de la", "de l'", "de l'", "des"),
    _Determiner("au", "à la", "à l'", "à l'", "aux"),
    _Determiner("le", "la", "l'", "l'", "les"),
    _Determiner("un", "une", "un", "une", "des"),
    _Determiner("ce", "cette", "cet", "cette", "ces"),
    _Determiner("mon", "ma", "mon", "mon", "mes"),
    _Determiner("ton", "ta", "ton", "ton", "tes"),
    _Determiner("son", "sa", "son", "son", "ses"),
    _Determiner("notre", "notre", "notre", "notre", "nos"),
    _Determiner("votre", "votre", "votre", "votre", "vos"),
    _Determiner("leur", "leur", "leur", "leur", "leurs"),
    _Determiner("aucun", "aucune", "aucun", "aucune", "aucuns"),
    _Determiner("quel", "quelle", "quel", "quelle", "quels"),
)
_BEFORE_VOWEL = {"beau": "bel", "nouveau": "nouvel", "vieux": "vieil"}
_BEFORE_CONSONANT = {short: full for full, short in _BEFORE_VOWEL.items()}
_UNCONTRACTED = {"du": "de le", "au": "à le"}
_PLURAL_DETERMINERS = {row.plural for row in _DETERMINERS} | {"plusieurs", "quelques", "certains"}
_LAST_WORD = regex.compile(
    r"(?ri)(?<![\w-])(?:(?:de|à) l['’] ?|(?:de|à) la |\p{L}+['’] ?|\p{L}+ )\Z"
)
"""*De la* and *à l'* count as one word here, since *du* and *au* may take their place."""
_ELIDABLE = regex.compile(r"([djmnst]|(?:jus|lors|puis)?qu)[e']")


def ends_in_plural(before: str) -> bool:
    """Tell whether the text ends in a plural determiner, or in a count of two or more."""
    words = words_of(before)
    if not words:
        return False
    last = words[-1].text.lower()
    return last in _PLURAL_DETERMINERS or (last.isdecimal() and last not in ("0", "1"))


def elided(before: str, form: str, agreement: Agreement | None) -> str:
    """Return `before` with its last word as it is written before `form`.

    `agreement` is that of `form`, or None if it is not known.
    """
    last = _LAST_WORD.search(before)
    if not last:
        return before
    word = _plain(last[0])
    following = words_of(form)[0].text
    before_vowel = starts_with_vowel(following)
    is_plural = bool(agreement and agreement.plural)
    elidable = _ELIDABLE.fullmatch(word)
    determiner = _determiner_of(word)
    if elidable:
        word = elidable[1] + ("'" if before_vowel else "e")
    elif word in _BEFORE_VOWEL and before_vowel and not is_plural:
        word = _BEFORE_VOWEL[word]
    elif word in _BEFORE_CONSONANT and not before_vowel:
        word = _BEFORE_CONSONANT[word]
    elif determiner:
        # A word that shows its gender keeps it: it may be a pronoun, or the writer's choice.
        is_feminine = determiner.may_be_feminine(word)
        if is_feminine and determiner.may_be_masculine(word):
            is_feminine = bool(agreement and agreement.feminine)
        word = determiner.form(Agreement(is_feminine, is_plural), before_vowel)
        if agreement is None and is_verb(following.lower()):
            word = _UNCONTRACTED.get(word, word)  # Before a verb, "le" is a pronoun.
    return _replaced(before, last.start(), word)


def agreed(before: str, form: str, agreement: Agreement) -> str:
    """Return `before` with the determiner and adjectives at its end written for `form`."""
    adjectives = ""
    while last := _LAST_WORD.search(before):
        word = _plain(last[0])
        before_vowel = starts_with_vowel(words_of(adjectives + form)[0].text)
        determiner = _determiner_of(word)
        if determiner:
            word = determiner.form(agreement, before_vowel)
            return _replaced(before, last.start(), word) + adjectives
        word = _BEFORE_CONSONANT.get(word, word)
        adjective = adjective_of(word)
        if not adjective or not precedes_noun(word):
            break
        word = adjective.forms.get(agreement, word)
        if before_vowel and not agreement.plural:
            word = _BEFORE_VOWEL.get(word, word)
        adjectives = f"{cased_like(last[0], word)} {adjectives}"
        before = before[: last.start()]
    return before + adjectives


def _determiner_of(singular: str) -> _Determiner | None:
    for determiner in _DETERMINERS:
        if determiner.may_be_masculine(singular) or determiner.may_be_feminine(singular):
            return determiner
    return None


def _plain(word: str) -> str:
    return word.strip().lower().replace("’", "'")


def _replaced(before: str, start: int, word: str) -> str:
    """Write `word` in place of all from `start` on, with that text's capital and apostrophe."""
    old = before[start:]
    if word == _plain(old):
        return before
    if not word.endswith("'"):
        word += " "
    if "’" in before:
        word = word.replace("'", "’")
    return before[:start] + cased_like(old, word)
