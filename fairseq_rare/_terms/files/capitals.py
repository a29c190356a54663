"""Undo the capitals of a file that starts every entry with one, as spreadsheets are apt to.

A capital otherwise makes an entry a name, which matches exactly and is written as it is given.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..._languages.letter_case import capitals_mark_names
from ..._languages.morphology import morphology_of
from ..._languages.morphology.words import has_fixed_case
from .concepts import Concept, RatedTarget
from .language_names import LanguagePair

MIN_SHARE_WITH_CAPITAL = 0.9
"""If this share of a column's terms have a capital, that says nothing about any one of them."""


def without_label_capitals(concepts: list[Concept], pair: LanguagePair) -> list[Concept]:
    """Return one file's concepts with their ordinary words as a sentence would have them."""
    translated = [concept for concept in concepts if _is_translated(concept)]
    sources = [source for concept in translated for source in concept.sources]
    targets = [target.text for concept in translated for target in concept.targets]
    lower_sources = _all_have_capitals(sources) and _are_mostly_ordinary(sources, pair.source)
    lower_targets = _all_have_capitals(targets)
    if not lower_sources and not lower_targets:
        return concepts
    in_lower_case = {source for source in sources if source.islower()}
    changed = []
    for concept in concepts:
        if lower_sources and _is_translated(concept):
            concept = _with_lower_sources(concept, pair.source, in_lower_case)
        # A name's translation keeps its capital, whatever word it is.
        is_name = not lower_sources and _has_inner_capitals(concept, pair.target)
        if lower_targets and not is_name and any(source.islower() for source in concept.sources):
            concept = _with_lower_targets(concept, pair.target)
        changed.append(concept)
    return changed


def _is_translated(concept: Concept) -> bool:
    """Tell whether the concept is no name that its translation repeats, as in Word → MS Word."""
    if concept.copied or not concept.targets:
        return False
    translation = f" {concept.targets[0].text} "
    return not any(f" {source} " in translation for source in concept.sources)


def _has_inner_capitals(concept: Concept, lang: str) -> bool:
    """A spreadsheet gives a cell its first capital. The second one of *Maine Coon* was meant."""
    later_words = [word for target in concept.targets for word in target.text.split()[1:]]
    return capitals_mark_names(lang) and any(word.istitle() for word in later_words)


def _all_have_capitals(terms: Sequence[str]) -> bool:
    with_capital = without_capital = 0
    for term in terms:
        if has_fixed_case(term.split()[0]):
            continue
        if term[0].isupper():
            with_capital += 1
        elif term[0].islower():
            without_capital += 1
    total = with_capital + without_capital
    return total > 0 and with_capital / total >= MIN_SHARE_WITH_CAPITAL


def _are_mostly_ordinary(terms: Sequence[str], lang: str) -> bool:
    """Tell a list of words from a list of names, some of which are words too."""
    ordinary = sum(_in_sentence(term, lang).islower() for term in terms)
    return ordinary > len(terms) / 2


def _in_sentence(term: str, lang: str) -> str:
    return morphology_of(lang).spellings_in_sentence(term)[-1]


def _with_lower_sources(concept: Concept, lang: str, taken: set[str]) -> Concept:
    """`taken` are the entries that the file has in lower case, beside which a capital counts."""
    sources = []
    for source in concept.sources:
        lower = _in_sentence(source, lang)
        sources.append(lower if lower.islower() and lower not in taken else source)
    return replace(concept, sources=tuple(sources))


def _with_lower_targets(concept: Concept, lang: str) -> Concept:
    targets: list[RatedTarget] = []
    for target in concept.targets:
        spellings = morphology_of(lang).spellings_in_sentence(target.text)
        if concept.part_of_speech == "verb":
            spellings = spellings[-1:]
        elif concept.part_of_speech == "noun":
            spellings = spellings[:1]
        targets += [RatedTarget(spelling, target.status) for spelling in spellings]
    return replace(concept, targets=tuple(targets))
