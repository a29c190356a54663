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

from .codes import language_of

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryFactory

LONGEST_WORD = 100
"""A longer run of letters is not taken apart, so that time stays linear."""

_TABLE_NAMES = {"bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs", "fil": "tl", "no": "nb"}
_ENGLISH_PLURALS = [
    (regex.compile(ending), singular)
    for ending, singular in [
        (r"(?<=..[^s])s$", ""),
        (r"(?<=.(?:[sxz]|[cs]h))es$", ""),
        (r"(?<=.[^aeiou])ies$", "y"),
    ]
]


@lru_cache(maxsize=256)
def has_words(lang: str) -> bool:
    """Whether the lemmatiser has a word list for the language. This does not load the list."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _table_name(lang) in SUPPORTED_LANGUAGES


def is_word(word: str, lang: str) -> bool:
    """Whether the language's word list has `word`, with or without a capital."""
    return any(listed_lemma(spelling, lang) for spelling in _spellings(word))


@lru_cache(maxsize=65536)
def lemmas(word: str, lang: str) -> frozenset[str]:
    """`word` and the dictionary forms that it may be an inflection of, all in lower case."""
    lower = word.lower()
    if not 0 < len(word) <= LONGEST_WORD or not word.isprintable() or not has_words(lang):
        return frozenset([lower])
    found = {lemma.lower() for each in _spellings(word) if (lemma := listed_lemma(each, lang))}
    if language_of(lang) == "en":
        # The table has "leaves" as one word's form only. "News" is its own lemma, and no plural.
        if lower not in found:
            singulars = {ending.sub(singular, lower) for ending, singular in _ENGLISH_PLURALS}
            found |= {each for each in singulars if not found or listed_lemma(each, lang) == each}
    elif not found:
        from simplemma.strategies import DefaultStrategy

        strategy = DefaultStrategy(dictionary_factory=_tables())
        found = {(strategy.get_lemma(word, _table_name(lang)) or word).lower()}
    return frozenset([lower, *found])


@lru_cache(maxsize=65536)
def listed_lemma(word: str, lang: str) -> str | None:
    """The table's lemma for exactly this spelling: German *Stelle* is not *stelle*."""
    return _table(lang).get(word) if word.isprintable() else None


@lru_cache(maxsize=4096)
def listed_forms(lemma: str, lang: str) -> list[str]:
    """The table's other words that have this lemma and begin like it, shortest first."""
    start = lemma[: max(len(lemma) - 3, 2)]
    words = regex.findall(rf"\n({regex.escape(start)}.*)", _word_list(lang))
    table = _table(lang)
    forms = [word for word in words if word != lemma and table.get(word) == lemma]
    return sorted(forms, key=lambda form: (len(form), form))


def _spellings(word: str) -> set[str]:
    return {word, word.lower(), word.capitalize()}


def _table_name(lang: str) -> str:
    language = language_of(lang)
    return _TABLE_NAMES.get(language, language)


@cache
def _tables() -> DictionaryFactory:
    from .lemma_tables import LemmaTables

    return LemmaTables()


def _table(lang: str) -> Mapping[str, str]:
    return _tables().get_dictionary(_table_name(lang)) if has_words(lang) else {}


@lru_cache(maxsize=4)
def _word_list(lang: str) -> str:
    """One string, because a list of a million words takes five times the memory."""
    return "\n" + "\n".join(_table(lang))
