"""German adjectives, and the endings that they share with determiners."""

from __future__ import annotations

from typing import Literal, NamedTuple

import regex

from ...lemmas import listed_lemma
from ..analysis import Gender

Case = Literal["nominative", "accusative", "dative", "genitive"]
Declension = Literal["strong", "weak", "mixed"]
"""An adjective's endings after no determiner, after *der*, and after *ein*."""

CASES: tuple[Case, ...] = ("nominative", "accusative", "dative", "genitive")
ENDINGS = ("e", "en", "er", "es", "em")


class Slot(NamedTuple):
    case: Case
    plural: bool


SLOTS = tuple(Slot(case, plural) for plural in (False, True) for case in CASES)

_DETERMINER_ENDINGS = {
    "masculine": ("er", "en", "em", "es"),
    "feminine": ("e", "e", "er", "er"),
    "neuter": ("es", "es", "em", "es"),
    "plural": ("e", "e", "en", "er"),
}
_ENDING = regex.compile(r"(?<=...)e[mnrs]?$")
_DROPPED_E = regex.compile(r"(?<![iel])e(?=l$)|(?<=[ae]u)e(?=r$)|e$")
_ADJECTIVE_SUFFIX = regex.compile(r"..(?:ig|lich|isch|bar|sam|haft|los|iv|ell|al|är|ös|iert|end)$")


def determiner_ending(gender: Gender, slot: Slot) -> str:
    """The ending of *dieser*."""
    return _DETERMINER_ENDINGS["plural" if slot.plural else gender][CASES.index(slot.case)]


def is_unmarked(gender: Gender, slot: Slot) -> bool:
    """Whether *ein* has no ending here."""
    if slot.plural or gender == "feminine":
        return False
    return slot.case == "nominative" or (slot.case, gender) == ("accusative", "neuter")


def adjective_ending(gender: Gender, slot: Slot, declension: Declension) -> str:
    ending = determiner_ending(gender, slot)
    if declension == "strong":
        return "en" if (slot.case, ending) == ("genitive", "es") else ending
    if is_unmarked(gender, slot):
        return ending if declension == "mixed" else "e"
    return "e" if ending == "e" and not slot.plural else "en"


def stem_of(adjective: str) -> str:
    """What an undeclined adjective's endings are put on: *dunkl* for *dunkel*."""
    if adjective.endswith("hoch"):
        return adjective[:-2] + "h"
    return str(_DROPPED_E.sub("", adjective))


def is_adjective(word: str) -> bool:
    """Whether the lower-case `word` is an adjective or participle with no ending."""
    lemma = listed_lemma(word, "de")
    if any(listed_lemma(stem_of(word) + ending, "de") == word for ending in ENDINGS[2:]):
        return True
    if lemma not in (None, word):
        return bool(lemma and lemma.endswith("n") and regex.search(r"[^s]t$|sst$|nd$|ge.+n$", word))
    return _ADJECTIVE_SUFFIX.search(word) is not None


def declined_stem(word: str) -> str | None:
    """The word without its ending, if it is a declined adjective: *offen* for *offener*."""
    stem = _ENDING.sub("", word)
    if stem == word:
        return None
    lemma = listed_lemma(stem.lower() + "em", "de")
    return stem if (lemma and lemma.islower()) or is_adjective(stem.lower()) else None


def without_ending(word: str) -> str:
    return str(_ENDING.sub("", word))
