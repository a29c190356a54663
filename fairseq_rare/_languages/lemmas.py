"""Words and their dictionary forms, from simplemma's tables.

A table gives each word one lemma, with no regard to context: *settings* is *setting*, *shared*
is *share* and *saw* is *see*, while *data*, *left* and *accounting* are only themselves. Two
rules make that safe for a glossary. Only the text's word is reduced, never the entry, and it is
reduced by one step. So test `entry.lower() in lemmas(word, lang)`, and do not compare two words'
lemmas: the entry *settings* would then fire on *setting*, and *shared* on *share*.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex

from .._files.derived_tables import derived_table
from .codes import language_of
from .grammar import in_older_letters, in_standard_letters

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryFactory

LONGEST_WORD = 100
"""A longer run of letters is not taken apart, so that time stays linear."""

_TABLE_NAMES = {"bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs", "fil": "tl", "no": "nb"}
"""simplemma knows these languages by other codes."""
_MARKS = frozenset('.,:;!?()[]{}<>/%"„“”«»')
_ENGLISH_PLURALS = [
    (regex.compile(r"(?<=..[^s])s$"), ""),
    (regex.compile(r"(?<=.(?:[sxz]|[cs]h))es$"), ""),
    (regex.compile(r"(?<=.[^aeiou])ies$"), "y"),
]
"""Each plural ending stands with the ending of its singular."""


@lru_cache(maxsize=256)
def has_words(lang: str) -> bool:
    """Tell whether the lemmatiser has a word list for the language, without loading the list."""
    return _table_name(lang) in _listed_languages()


def is_word(word: str, lang: str) -> bool:
    """Tell whether the language's word list has `word`, with or without a capital."""
    return any(listed_lemma(spelling, lang) for spelling in _spellings(word))


def is_lower_case_word(word: str, lang: str) -> bool:
    """Tell whether the word list has `word` in lower case only: *Folder*, but not *Turkey*."""
    is_listed_with_capital = listed_lemma(word.capitalize(), lang) is not None
    return listed_lemma(word.lower(), lang) is not None and not is_listed_with_capital


@lru_cache(maxsize=65536)
def lemmas(word: str, lang: str) -> frozenset[str]:
    """Return `word` and the dictionary forms that it may be an inflection of, in lower case."""
    lower = word.lower()
    if not 0 < len(word) <= LONGEST_WORD or not word.isprintable() or not has_words(lang):
        return frozenset([lower])
    found = _listed_lemmas(word, lang)
    if language_of(lang) == "en":
        found |= _english_singulars(lower, found)
    elif not found:
        found = {_guessed_lemma(word, lang)}
    return frozenset(in_standard_letters(lemma, lang) for lemma in [lower, *found])


@lru_cache(maxsize=65536)
def listed_lemma(word: str, lang: str) -> str | None:
    """Return the table's lemma for exactly this spelling: German *Stelle* is not *stelle*."""
    if not word.isprintable():
        return None
    return _table(lang).get(word)


@lru_cache(maxsize=4096)
def listed_forms(lemma: str, lang: str) -> list[str]:
    """Return the table's other words that have this lemma and begin like it, shortest first."""
    start = lemma[: max(len(lemma) - 3, 2)]
    words = regex.findall(rf"\n({regex.escape(start)}.*)", _word_list(lang))
    table = _table(lang)
    forms = [word for word in words if word != lemma and table.get(word) == lemma]
    return sorted(forms, key=lambda form: (len(form), form))


def _listed_lemmas(word: str, lang: str) -> set[str]:
    # Romanian's table has some words with a cedilla, and others with a comma.
    spellings = _spellings(word) | _spellings(in_older_letters(word, lang))
    found = set()
    for spelling in spellings:
        lemma = listed_lemma(spelling, lang)
        if lemma:
            found.add(lemma.lower())
    return found


def _english_singulars(word: str, listed: set[str]) -> set[str]:
    """Return the singulars that the table lacks: it has *leaves* as one word's form only."""
    if word in listed:
        return set()  # "News" is its own lemma, and no plural.
    singulars = set()
    for plural_ending, singular_ending in _ENGLISH_PLURALS:
        singular = plural_ending.sub(singular_ending, word)
        if not listed or listed_lemma(singular, "en") == singular:
            singulars.add(singular)
    return singulars


def _guessed_lemma(word: str, lang: str) -> str:
    """Let simplemma's rules take apart a word that its table lacks."""
    if word.isnumeric() or word in _MARKS:
        return word.lower()  # No rule changes these, so the rules need not be loaded.
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=_tables())
    lemma = strategy.get_lemma(word, _table_name(lang))
    return (lemma or word).lower()


def _spellings(word: str) -> set[str]:
    return {word, word.lower(), word.capitalize()}


def _table_name(lang: str) -> str:
    language = language_of(lang)
    return _TABLE_NAMES.get(language, language)


@cache
def _listed_languages() -> frozenset[str]:
    """Return simplemma's codes for the languages that it has a table for."""
    return frozenset(derived_table("simplemma", _read_listed_languages))


def _read_listed_languages() -> list[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return sorted(SUPPORTED_LANGUAGES)


@cache
def _tables() -> DictionaryFactory:
    from .lemma_tables import LemmaTables

    return LemmaTables()


def _table(lang: str) -> Mapping[str, str]:
    if not has_words(lang):
        return {}
    return _tables().get_dictionary(_table_name(lang))


@lru_cache(maxsize=4)
def _word_list(lang: str) -> str:
    """Return all words as one string, since a list of a million takes five times the memory."""
    return "\n" + "\n".join(_table(lang))
