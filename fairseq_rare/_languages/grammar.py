"""Small facts of grammar and spelling that need no word list."""

from __future__ import annotations

from functools import lru_cache

import regex

from .codes import language_of

_ENGLISH_VOWEL_SOUND = regex.compile(
    r"""
      (?!eu|ewe|onc?e\b|u[bcfrst][aeiou]|uni(?![mnd])|unid[io]|u\b|url|utf|ui\b)[aeiou]
    | hour|hono|hones|heir                            # a silent h
    | 8|1[18]\b                                       # eight, eleven, eighteen
    | [fhlmnrsx](?:[b-df-hj-np-tv-xz]{0,3}\b|\d)      # letters that are spelt out: an HTML file
    """,
    regex.VERBOSE,
)
_LOOKALIKE_LETTERS = {"ro": ("şţŞŢ", "șțȘȚ"), "fa": ("يك", "یک")}
"""Older keyboards and models write the first letters where the standard has the second."""


def capitalised(word: str) -> str:
    return word[0].upper() + word[1:]


@lru_cache(maxsize=256)
def marks_number(lang: str) -> bool:
    """Tell whether a noun changes with its count, by CLDR's plural rules. In Thai none does."""
    from babel import Locale, localedata

    language = language_of(lang)
    if not localedata.exists(language):
        return True
    return bool(Locale.parse(language).plural_form.tags)


def article_for(before: str, word: str, starts_sentence: bool, lang: str) -> str:
    """Return the word `before`, changed between English *a* and *an* if `word` calls for that."""
    is_article = before in ("a", "an", "An") or (before == "A" and starts_sentence)
    if not is_article or language_of(lang) != "en":
        return before
    if _ENGLISH_VOWEL_SOUND.match(word.lower()):
        return before[0] + "n"
    return before[0]


def stem_of(word: str) -> str:
    """Guess what the word's other forms start with, in a language that inflects by endings."""
    return word.lower()[: max(len(word) - 2, 4)]


def in_standard_letters(text: str, lang: str) -> str:
    """Return `text` at the same length, with Romanian ș for ş, say, so that both compare equal."""
    older, standard = _LOOKALIKE_LETTERS.get(language_of(lang), ("", ""))
    return text.translate(str.maketrans(older, standard))


def in_older_letters(text: str, lang: str) -> str:
    """Do the reverse of `in_standard_letters`."""
    older, standard = _LOOKALIKE_LETTERS.get(language_of(lang), ("", ""))
    return text.translate(str.maketrans(standard, older))


def in_letters_of(model: str, text: str, lang: str) -> str:
    """Return `text` with the kind of letters that `model` has, so that the two are not mixed."""
    if in_older_letters(model, lang) != model:
        return in_standard_letters(text, lang)
    if in_standard_letters(model, lang) != model:
        return in_older_letters(text, lang)
    return text
