"""Mend the French words before a term: their elision, contraction and gender."""

from __future__ import annotations

import regex

from ..words import cased_like, words_of
from .lexicon import Slot, adjective_of, is_verb, precedes_noun, starts_with_vowel

# Masculine, feminine, masculine before a vowel, feminine before a vowel, plural.
_DETERMINERS = (
    ("du", "de la", "de l'", "de l'", "des"),
    ("au", "à la", "à l'", "à l'", "aux"),
    ("le", "la", "l'", "l'", "les"),
    ("un", "une", "un", "une", "des"),
    ("ce", "cette", "cet", "cette", "ces"),
    ("mon", "ma", "mon", "mon", "mes"),
    ("ton", "ta", "ton", "ton", "tes"),
    ("son", "sa", "son", "son", "ses"),
    ("notre", "notre", "notre", "notre", "nos"),
    ("votre", "votre", "votre", "votre", "vos"),
    ("leur", "leur", "leur", "leur", "leurs"),
    ("aucun", "aucune", "aucun", "aucune", "aucuns"),
    ("quel", "quelle", "quel", "quelle", "quels"),
)
_BEFORE_VOWEL = {"beau": "bel", "nouveau": "nouvel", "vieux": "vieil"}
_BEFORE_CONSONANT = {short: full for full, short in _BEFORE_VOWEL.items()}
_PLURAL_DETERMINERS = {row[4] for row in _DETERMINERS} | {"plusieurs", "quelques", "certains"}
_LAST = regex.compile(r"(?ri)(?<![\w-])(?:(?:de|à) l['’] ?|(?:de|à) la |\p{L}+['’] ?|\p{L}+ )\Z")
_ELIDED = regex.compile(r"([djmnst]|(?:jus|lors|puis)?qu)[e']")


def ends_in_plural(before: str) -> bool:
    words = [word.text.lower() for word in words_of(before)[-2:]]
    is_count = bool(words) and words[-1].isdecimal() and words[-1] not in ("0", "1")
    return is_count or not _PLURAL_DETERMINERS.isdisjoint(words[-1:])


def elided(before: str, form: str, slot: Slot | None) -> str:
    """`before`, with its last word as it is written before `form`, whose slot may be unknown."""
    if not (last := _LAST.search(before)):
        return before
    first = words_of(form)[0].text
    word, vowel = _plain(last[0]), starts_with_vowel(first)
    if stem := _ELIDED.fullmatch(word):
        word = stem[1] + ("'" if vowel else "e")
    elif word in _BEFORE_VOWEL and vowel and not (slot and slot.plural):
        word = _BEFORE_VOWEL[word]
    elif word in _BEFORE_CONSONANT and not vowel:
        word = _BEFORE_CONSONANT[word]
    elif row := _row(word):
        columns = [column for column in range(4) if row[column] == word]
        # A word that shows its gender keeps it: it may be a pronoun, or the writer's choice.
        shows_gender = len({column % 2 for column in columns}) == 1
        feminine = columns[0] % 2 if shows_gender else int(bool(slot and slot.feminine))
        word = row[4] if slot and slot.plural else row[feminine + 2 * vowel]
        if is_verb(first.lower()) and slot is None:
            # Before a verb "le" is a pronoun, which is not contracted.
            word = {"du": "de le", "au": "à le"}.get(word, word)
    return _replaced(before, last.start(), word)


def agreed(before: str, form: str, slot: Slot) -> str:
    """`before`, with the determiner and adjectives at its end written for `form`."""
    rest = ""
    while last := _LAST.search(before):
        word = _plain(last[0])
        vowel = starts_with_vowel(words_of(rest + form)[0].text)
        if row := _row(word):
            word = row[4] if slot.plural else row[slot.feminine + 2 * vowel]
            return _replaced(before, last.start(), word) + rest
        word = _BEFORE_CONSONANT.get(word, word)
        if not (precedes_noun(word) and (adjective := adjective_of(word))):
            break
        word = adjective.forms.get(slot, word)
        word = _BEFORE_VOWEL.get(word, word) if vowel and not slot.plural else word
        before, rest = before[: last.start()], cased_like(last[0], word) + " " + rest
    return before + rest


def _row(singular: str) -> tuple[str, ...] | None:
    return next((row for row in _DETERMINERS if singular in row[:4]), None)


def _plain(word: str) -> str:
    return word.strip().lower().replace("’", "'")


def _replaced(before: str, start: int, word: str) -> str:
    if word == _plain(before[start:]):
        return before
    spelling = cased_like(before[start:], word if word.endswith("'") else word + " ")
    return before[:start] + (spelling.replace("'", "’") if "’" in before else spelling)
