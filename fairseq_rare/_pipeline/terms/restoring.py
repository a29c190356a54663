"""Find the substitutes of terms in an output, and the ways to write the terms in their places."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import regex

from ..._checks.faults import Fault, FaultKind, quoted
from ..._languages.grammar import in_standard_letters
from ..._languages.morphology import morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term, places_of
from ..._terms.writing import EngineWord, Writing, can_write, writings
from ..._text.edits import masked
from ..substitutes import substitute_places
from .substitutes import TermSubstitute

_WHOLE_WORD = regex.compile(r"[\w-]+")


@dataclass
class FoundSubstitutes:
    words: dict[Term, EngineWord] = field(default_factory=dict)
    """Each term is to take the place of this word of the output."""
    repeats: dict[Term, list[range]] = field(default_factory=dict)
    """These are the further places of a substitute that came out more than once."""
    faults: list[Fault] = field(default_factory=list)


def find_term_substitutes(
    substitutes: Mapping[Term, TermSubstitute], output: str, languages: Languages, scored: bool
) -> FoundSubstitutes:
    """Find each term's substitute in `output`, whose other spans are masked.

    `scored` says whether the engine will score the forms that a term may take.
    """
    found = FoundSubstitutes()
    rest = output
    for term, substitute in substitutes.items():
        words = _engine_words(term, substitute, rest, languages.target)
        if substitute.is_target and _can_stay(term, substitute, words, rest, languages):
            continue
        if words and can_write(term, words[0], output, languages.source, languages.target, scored):
            found.words[term] = words[0]
            found.repeats[term] = [word.place for word in words[1:]]
            rest = masked(rest, [word.place for word in words])
            continue
        if words:
            message = f"{quoted(term.target)} needs a form here that we cannot make"
        else:
            message = f"the substitute for {quoted(term.text)} may still be in the translation"
        found.faults.append(Fault(FaultKind.FALSE_WORD, message, span=term))
    found.faults += guessed_forms(found.words, output, languages)
    return found


def guessed_forms(
    words: Mapping[Term, EngineWord], output: str, languages: Languages
) -> list[Fault]:
    """Return a reason for review for each term whose form only the model's scores will choose."""
    faults = []
    for term, word in words.items():
        if not can_write(term, word, output, languages.source, languages.target):
            message = f"the form of {quoted(term.target)} is the model's guess"
            faults.append(Fault(FaultKind.TERM, message, certain=False, span=term))
    return faults


def _engine_words(
    term: Term, substitute: TermSubstitute, output: str, lang: str
) -> list[EngineWord]:
    """Return the words of `output` that stand for the substitute."""
    morphology = morphology_of(lang)
    if substitute.is_target:
        # With its gender the term shows which words agree with it. Without, it is like a code.
        is_understood = morphology.analyse(term.target).part_of_speech in ("noun", "adjective")
        lemma = term.target if is_understood else ""
        return [
            EngineWord(place, lemma) for place in places_of(term, term.target, output, lang)[:1]
        ]
    if substitute.translation:
        places = morphology.find(substitute.translation, output)
        if substitute.wrong_form and substitute.wrong_form in _WHOLE_WORD.findall(output):
            return []
        return [EngineWord(place, substitute.translation) for place in places]
    return [EngineWord(place) for place in substitute_places(substitute.text, output)]


def _can_stay(
    term: Term,
    substitute: TermSubstitute,
    words: Sequence[EngineWord],
    output: str,
    languages: Languages,
) -> bool:
    """Tell whether a term's translation, which the engine was given, came out in a form to keep.

    A form that the engine has made is its own words. One that it only copied shows nothing.
    """
    if not words:
        return any(places_of(term, target, output, languages.target) for target in term.targets)
    word = words[0]
    if word.lemma:
        return False  # We know its grammar, and the engine's article may be for another gender.
    given = in_standard_letters(substitute.text.lower(), languages.target)
    written = in_standard_letters(output[word.place.start : word.place.stop], languages.target)
    if written.lower() != given:
        return True
    is_verb = morphology_of(languages.target).analyse(term.target).part_of_speech == "verb"
    return is_verb and term.source_form(languages.source).is_dictionary_form


def term_writings(
    words: dict[Term, EngineWord],
    output: str,
    taken: Sequence[range],
    languages: Languages,
    is_untranslated: bool,
) -> list[Writing]:
    """Return the ways to write all the terms over their words, the likeliest first.

    There is always one, which has no edits if there are no terms. `taken` must be left alone.
    """
    found = writings(words, output, taken, languages.source, languages.target)
    if is_untranslated:  # It has no grammar of the target language to mend.
        return [Writing([edit for edit in found[0].edits if edit.span])]
    return found
