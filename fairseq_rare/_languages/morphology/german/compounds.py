"""Tell the true parts of a German compound from letters that only happen to spell a word."""

from __future__ import annotations

from functools import lru_cache

from ...lemmas import LONGEST_WORD, listed_lemma
from .adjectives import is_adjective, without_ending

LINKS = ("", "s", "n", "en", "es", "e", "er", "ens", "ns")
"""What may stand between two parts."""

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
    """Whether `letters` are whole parts that can stand before `part`. Both are in lower case."""
    return _are_modifiers(letters) or (letters in _PREPOSITIONS and len(part) > 5)


@lru_cache(maxsize=16384)
def can_follow(letters: str) -> bool:
    """Whether the lower-case `letters` are whole parts that can end a compound."""
    return _is_head(letters) or any(
        _is_head(letters[cut:]) and _are_modifiers(letters[:cut])
        for cut in range(3, len(letters) - 2)
    )


def ends_compound(part: str, word: str) -> bool:
    """Whether `part` is the last part of `word`. Both are in lower case."""
    if not word.endswith(part) or not can_precede(word[: -len(part)], part):
        return False
    # Wochenende has Ende, but in "Folgende" and "Verfügbar" the same letters are a suffix.
    is_suffix = not _SUFFIXES.isdisjoint([part, without_ending(part)])
    return not (is_suffix and (is_adjective(word) or is_adjective(without_ending(word))))


def head_of(noun: str) -> str:
    """The longest listed noun that ends the compound, with a capital, or else `noun` itself."""
    if len(noun) <= LONGEST_WORD and not listed_lemma(noun, "de"):
        lower = noun.lower()
        for cut in range(3, len(noun) - 2):
            head = lower[cut:].capitalize()
            is_listed = listed_lemma(head, "de") and _is_head(lower[cut:])
            if is_listed and (len(head) > 5 or can_precede(lower[:cut], lower[cut:])):
                return head
    return noun


def _is_head(letters: str) -> bool:
    if len(letters) < 3 or letters in _SUFFIXES:
        return False
    lemma = listed_lemma(letters.capitalize(), "de")
    if lemma and len(lemma) >= 3 and lemma.istitle() and lemma.lower() not in _SUFFIXES:
        return True
    stems = {letters, without_ending(letters)} - _SUFFIXES
    return any(len(stem) > 3 and is_adjective(stem) for stem in stems)


@lru_cache(maxsize=16384)
def _are_modifiers(letters: str) -> bool:
    # Among several parts a word of three letters is more often chance than not.
    return _is_modifier(letters) or any(
        _is_modifier(letters[cut:]) and _are_modifiers(letters[:cut])
        for cut in range(4, len(letters) - 3)
    )


def _is_modifier(letters: str) -> bool:
    if len(letters) < 3 or letters in _PREFIXES:
        return False
    for link in LINKS:
        stem = letters.removesuffix(link)
        if len(stem) >= 3 and stem not in _PREFIXES and listed_lemma(stem.capitalize(), "de"):
            return True
    # A verb's stem (Suchfeld), a noun without its e (Sprachwahl), an adjective or an adverb.
    return (
        any(listed_lemma(word, "de") == word for word in (letters + "en", letters + "n"))
        or (len(letters) > 3 and bool(listed_lemma(letters.capitalize() + "e", "de")))
        or (listed_lemma(letters, "de") == letters and (len(letters) > 3 or is_adjective(letters)))
    )
