"""Tell a name from an ordinary word that is written with a capital."""

from __future__ import annotations

from .lemmas import listed_lemma
from .letter_case import capitals_mark_names, has_capitals

_GERMAN_PLURAL_ENDINGS = ("e", "en", "n", "er")


def capitalises_nouns(lang: str) -> bool:
    """Tell whether every noun of the language has a capital, as in German."""
    return has_capitals(lang) and not capitals_mark_names(lang)


def is_proper_noun(word: str, lang: str) -> bool:
    """Tell whether a capitalised word is none of the language's ordinary words."""
    if not capitalises_nouns(lang):
        return listed_lemma(word.lower(), lang) is None
    # The capital says nothing here. But a name has no plural, and no ending but a genitive -s.
    for ending in _GERMAN_PLURAL_ENDINGS:
        if listed_lemma(word + ending, lang) == word:
            return False
    return listed_lemma(word, lang) in (None, word, word.removesuffix("s"))
