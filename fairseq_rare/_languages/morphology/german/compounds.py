"""Tell the true parts of a German compound from letters that only happen to spell a word."""

from __future__ import annotations

from functools import lru_cache

from ...lemmas import LONGEST_WORD, listed_lemma
from .adjectives import is_adjective, without_ending

LINKS = ("", "s", "n", "en", "es", "e", "er", "ens", "ns")
"""These letters may stand between two parts."""
MIN_PART = 3
"""No part of a compound is shorter than this."""
MIN_PART_AMONG_SEVERAL = 4
"""Among several first parts, a shorter word than this is more often chance than not."""
MIN_SURE_PART = 6
"""A part of this length does not spell a word by chance."""

# Each of these is in the word list, but as a word's edge it is nearly always an affix.
_PREFIXES = frozenset(
    "ant auf aus bei des dis durch ein emp ent erz fort gegen her hin inter kom kon miss mit nach"
    " per pro sub trans tran über unter ver vor weg wider zer".split()
)
_SUFFIXES = frozenset(
    "and ant ate bar chen del den der ell end ende ent ern gen ger haft heit ich ien ier innen ion"
    " isch ismus ist keit ken lein ler lich ling los nen ner nis ren sal sam schaft sel sen ser"
    " ten ter tum tur ung".split()
)
# These make a true compound of a long word (Unterordner), but a new word of a short one (Vorteil).
_PREPOSITIONS = frozenset("gegen mit nach sub über unter vor".split())


def can_precede(letters: str, part: str) -> bool:
    """Tell whether `letters` are whole parts that can stand before `part`, all in lower case."""
    if letters in _PREPOSITIONS and len(part) >= MIN_SURE_PART:
        return True
    return _are_modifiers(letters)


@lru_cache(maxsize=16384)
def can_follow(letters: str) -> bool:
    """Tell whether the lower-case `letters` are whole parts that can end a compound."""
    if _is_head(letters):
        return True
    for cut in _cuts(letters, MIN_PART):
        if _is_head(letters[cut:]) and _are_modifiers(letters[:cut]):
            return True
    return False


def ends_compound(part: str, word: str) -> bool:
    """Tell whether `part` is the last part of `word`. Both are in lower case."""
    if not word.endswith(part) or not can_precede(word[: -len(part)], part):
        return False
    # Wochenende has Ende, but in "Folgende" and "Verfügbar" the same letters are a suffix.
    if part in _SUFFIXES or without_ending(part) in _SUFFIXES:
        return not is_adjective(word) and not is_adjective(without_ending(word))
    return True


def head_of(noun: str) -> str:
    """Return the longest listed noun that ends the compound, with a capital, or else `noun`."""
    if len(noun) > LONGEST_WORD or listed_lemma(noun, "de"):
        return noun
    lower = noun.lower()
    for cut in _cuts(noun, MIN_PART):
        start, end = lower[:cut], lower[cut:]
        head = end.capitalize()
        is_listed = listed_lemma(head, "de") and _is_head(end)
        if is_listed and (len(head) >= MIN_SURE_PART or can_precede(start, end)):
            return head
    return noun


def _cuts(letters: str, shortest: int) -> range:
    """Return the places to cut `letters` at which neither side is shorter than `shortest`."""
    return range(shortest, len(letters) - shortest + 1)


def _is_head(letters: str) -> bool:
    if len(letters) < MIN_PART or letters in _SUFFIXES:
        return False
    lemma = listed_lemma(letters.capitalize(), "de")
    if lemma and len(lemma) >= MIN_PART and lemma.istitle() and lemma.lower() not in _SUFFIXES:
        return True
    stems = {letters, without_ending(letters)} - _SUFFIXES
    return any(len(stem) > MIN_PART and is_adjective(stem) for stem in stems)


@lru_cache(maxsize=16384)
def _are_modifiers(letters: str) -> bool:
    if _is_modifier(letters):
        return True
    for cut in _cuts(letters, MIN_PART_AMONG_SEVERAL):
        if _is_modifier(letters[cut:]) and _are_modifiers(letters[:cut]):
            return True
    return False


def _is_modifier(letters: str) -> bool:
    if len(letters) < MIN_PART or letters in _PREFIXES:
        return False
    for link in LINKS:
        noun = letters.removesuffix(link)
        if (
            len(noun) >= MIN_PART
            and noun not in _PREFIXES
            and listed_lemma(noun.capitalize(), "de")
        ):
            return True
    for infinitive in (letters + "en", letters + "n"):
        if listed_lemma(infinitive, "de") == infinitive:
            return True  # It is a verb's stem, as in Suchfeld.
    is_long = len(letters) > MIN_PART
    if is_long and listed_lemma(letters.capitalize() + "e", "de"):
        return True  # It is a noun without its e, as in Sprachwahl.
    is_adjective_or_adverb = listed_lemma(letters, "de") == letters
    return is_adjective_or_adverb and (is_long or is_adjective(letters))
