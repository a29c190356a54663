"""The words and phrases that a memory translates steadily, as terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import commonprefix

from .._languages.grammar import stem_of
from .._languages.lemmas import listed_lemma
from .._languages.morphology import morphology_of
from .._languages.pair import Languages
from .._terms.term import Term
from .._text.kinds import Kind
from .._text.scripts import WIDE
from .aligning import phrases_of
from .memory import Memory, PhraseTranslation
from .pairs import Token, keys_of

MIN_LETTERS = 4
"""Shorter words are mostly articles and prepositions, whose translation depends on the sentence."""
MAX_ENDING = 3
"""Two words that differ in no more than this many last letters are taken for forms of one."""
MAX_WORDS = 3
MIN_COUNT_TO_PREFER = 2
MIN_SHARE_TO_PREFER = 0.5
"""A translation that the memory has this often, and in this share of the cases, is tried."""


@dataclass(frozen=True)
class SteadyTranslation:
    """How the memory translates a phrase, with all the forms of that translation counted as one."""

    spelling: str
    """Its commonest form."""
    count: int
    share: float
    """This is its part of the phrase's occurrences."""
    usual: PhraseTranslation


@dataclass(frozen=True)
class FoundPhrase:
    place: range
    """Its characters in the sentence."""
    translation: SteadyTranslation


def steady_translation(memory: Memory, phrase: str) -> SteadyTranslation | None:
    """Return the commonest translation of a phrase, if that has words of some substance."""
    translations = memory.translations(phrase)
    best = None
    for usual in translations[:MAX_WORDS]:
        if not is_substantial(usual.keys):
            continue
        forms = [each for each in translations if _are_forms(each.keys, usual.keys)]
        count = sum(each.count for each in forms)
        if best is None or count > best.count:
            share = sum(each.probability for each in forms)
            best = SteadyTranslation(usual.spelling, count, share, usual)
    return best


def steady_phrases(
    memory: Memory, tokens: Sequence[Token], min_count: int, min_share: float
) -> Iterator[FoundPhrase]:
    """Yield the phrases of a sentence that the memory translates so steadily. None overlap."""
    found = []
    for phrase in phrases_of(len(tokens)):
        keys = keys_of(tokens[phrase.start : phrase.stop])
        if len(keys) <= MAX_WORDS and is_substantial(keys):
            translation = steady_translation(memory, " ".join(keys))
            if translation and translation.count >= min_count and translation.share >= min_share:
                found.append((phrase, translation))
    taken: set[int] = set()
    for phrase, translation in sorted(found, key=lambda each: (-len(each[0]), -each[1].share)):
        if taken.isdisjoint(phrase):
            taken.update(phrase)
            yield FoundPhrase(
                range(tokens[phrase.start].start, tokens[phrase[-1]].end), translation
            )


def preferred_terms(memory: Memory, text: str, tokens: Sequence[Token], own: str) -> list[Term]:
    """Return the sentence's steady phrases as terms, but not those that `own` translates so."""
    terms = []
    for found in steady_phrases(memory, tokens, MIN_COUNT_TO_PREFER, MIN_SHARE_TO_PREFER):
        if not is_in(found.translation, own, memory.languages.target):
            terms.append(as_term(text, found.place, found.translation.spelling, memory.languages))
    return terms


def as_term(text: str, place: range, translation: str, languages: Languages) -> Term:
    """Return some words of a text as a glossary would have them, in their dictionary forms."""
    words = text[place.start : place.stop]
    source_lemma = listed_lemma(words.lower(), languages.source) or words
    inflection_of = "" if source_lemma.lower() == words.lower() else source_lemma
    target = listed_lemma(translation, languages.target) or translation
    return Term(place.start, place.stop, Kind.TERM, words, (target,), lemma=inflection_of)


def is_substantial(keys: Sequence[str]) -> bool:
    """Tell whether some tokens are all words, and neither start nor end with a slight one."""
    if not all(key[0].isalpha() or key == "-" for key in keys):
        return False
    if WIDE.match(keys[0]):
        return len(keys) > 1
    return len(keys[0]) >= MIN_LETTERS and len(keys[-1]) >= MIN_LETTERS


def is_in(translation: SteadyTranslation, text: str, lang: str) -> bool:
    """Tell whether a text has each word of a translation, in some form or inside a compound."""
    for key in translation.usual.keys:
        if len(key) < MIN_LETTERS and not WIDE.match(key):
            continue
        if not _has_word(key, text, lang):
            return False
    return True


def _has_word(key: str, text: str, lang: str) -> bool:
    lemma = (listed_lemma(key, lang) or key).lower()
    lower = text.lower()
    if stem_of(key) in lower or stem_of(lemma) in lower:
        return True
    # No stem shows *anzeigen* in *zeigen Sie es an* or in *angezeigt*, but the grammar does.
    morphology = morphology_of(lang)
    return morphology.splits(lemma) and bool(morphology.find(lemma, text))


def _are_forms(keys: Sequence[str], others: Sequence[str]) -> bool:
    if len(keys) != len(others):
        return False
    for word, other in zip(keys, others, strict=True):
        shared = len(commonprefix([word, other]))
        is_form = shared >= MIN_LETTERS and max(len(word), len(other)) - shared <= MAX_ENDING
        if word != other and not is_form:
            return False
    return True
