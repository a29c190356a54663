"""German adjectives, and the endings that they share with determiners."""

from __future__ import annotations

from typing import Literal, NamedTuple

import regex

from ...lemmas import listed_lemma
from ..analysis import Gender

Case = Literal["nominative", "accusative", "dative", "genitive"]
Declension = Literal["strong", "weak", "mixed"]
"""An adjective is strong after no determiner, weak after *der*, and mixed after *ein*."""

CASES: tuple[Case, ...] = ("nominative", "accusative", "dative", "genitive")
ENDINGS = ("e", "en", "er", "es", "em")


class Inflection(NamedTuple):
    """The case and the number of a noun phrase."""

    case: Case
    plural: bool


INFLECTIONS = (
    *(Inflection(case, plural=False) for case in CASES),
    *(Inflection(case, plural=True) for case in CASES),
)

_DETERMINER_ENDINGS = {
    "masculine": ("er", "en", "em", "es"),
    "feminine": ("e", "e", "er", "er"),
    "neuter": ("es", "es", "em", "es"),
    "plural": ("e", "e", "en", "er"),
}
"""Each row has the endings of *dieser* in the order of `CASES`."""
_ENDINGS_OF_ADJECTIVES_ONLY = ("er", "es", "em")
_ENDING = regex.compile(r"(?<=...)e[mnrs]?$")
_DROPPED_E = regex.compile(r"(?<![iel])e(?=l$)|(?<=[ae]u)e(?=r$)|e$")
"""This is the e that *dunkel*, *teuer* and *leise* lose before an ending."""
_ADJECTIVE_SUFFIX = regex.compile(r"..(?:ig|lich|isch|bar|sam|haft|los|iv|ell|al|är|ös|iert|end)$")
_PARTICIPLE_SHAPE = regex.compile(r"[^s]t$|sst$|nd$|ge.+n$")


def determiner_ending(gender: Gender, inflection: Inflection) -> str:
    """Return the ending of *dieser*."""
    column = CASES.index(inflection.case)
    if inflection.plural:
        return _DETERMINER_ENDINGS["plural"][column]
    return _DETERMINER_ENDINGS[gender][column]


def is_unmarked(gender: Gender, inflection: Inflection) -> bool:
    """Tell whether *ein* has no ending here."""
    if inflection.plural or gender == "feminine":
        return False
    if inflection.case == "accusative":
        return gender == "neuter"
    return inflection.case == "nominative"


def adjective_ending(gender: Gender, inflection: Inflection, declension: Declension) -> str:
    ending = determiner_ending(gender, inflection)
    if declension == "strong":
        if inflection.case == "genitive" and ending == "es":
            return "en"
        return ending
    if is_unmarked(gender, inflection):
        if declension == "mixed":
            return ending
        return "e"
    if ending == "e" and not inflection.plural:
        return "e"
    return "en"


def stem_of(adjective: str) -> str:
    """Return what an undeclined adjective's endings are put on: *dunkl* for *dunkel*."""
    if adjective.endswith("hoch"):
        return adjective.removesuffix("ch") + "h"
    return str(_DROPPED_E.sub("", adjective))


def is_adjective(word: str) -> bool:
    """Tell whether the lower-case `word` is an adjective or participle with no ending."""
    for ending in _ENDINGS_OF_ADJECTIVES_ONLY:
        if listed_lemma(stem_of(word) + ending, "de") == word:
            return True
    lemma = listed_lemma(word, "de")
    if lemma is None or lemma == word:
        return _ADJECTIVE_SUFFIX.search(word) is not None
    is_form_of_verb = lemma.endswith("n")
    return is_form_of_verb and _PARTICIPLE_SHAPE.search(word) is not None


def declined_stem(word: str) -> str | None:
    """Return the word without its ending, if it is a declined adjective: *offen* for *offener*."""
    stem = without_ending(word)
    if stem == word:
        return None
    lemma = listed_lemma(stem.lower() + "em", "de")
    if (lemma and lemma.islower()) or is_adjective(stem.lower()):
        return stem
    return None


def without_ending(word: str) -> str:
    return str(_ENDING.sub("", word))
