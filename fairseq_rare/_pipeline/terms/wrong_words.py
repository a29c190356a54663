"""Find the words that an engine wrote for terms, in place of the glossary's."""

from __future__ import annotations

from collections.abc import Sequence

from ..._languages.morphology import morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term
from ..._terms.writing import EngineWord, can_write
from ..._text.edits import masked
from .own_words import OwnWords


def find_wrong_words(
    terms: Sequence[Term],
    translation: str,
    own_words: OwnWords,
    languages: Languages,
    scored: bool,
) -> dict[Term, EngineWord]:
    """Return the word that stands for each term, where that is certain and we can replace it.

    It is certain if the translation has the engine's own word for the term exactly as often as the
    term is missing.

    Args:
        terms: The terms that are missing.
        translation: The translation, with the spans that the check has found masked.
        own_words: The engine's words for the terms.
        languages: The languages of the source and of the translation.
        scored: Whether the engine will score the forms that a term may take.
    """
    found: dict[Term, EngineWord] = {}
    rest = translation
    for term in sorted(terms, key=lambda term: -len(term.text)):
        alike = [other for other in terms if other.targets == term.targets and other not in found]
        words = own_words.places(term, rest)
        if len(words) != len(alike):
            continue
        if can_write(term, words[0], translation, languages.source, languages.target, scored):
            found[term] = words[0]
            rest = masked(rest, [words[0].place])
    return found


def has_same_grammar(term: Term, word: EngineWord, lang: str) -> bool:
    """Tell whether the engine's word and the term's translation are nouns of one gender."""
    morphology = morphology_of(lang)
    own = morphology.analyse(word.lemma)
    return own.gender is not None and own == morphology.analyse(term.target)
