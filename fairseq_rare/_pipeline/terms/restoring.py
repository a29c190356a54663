"""Find the substitutes of terms in an output, and the ways to write the terms in their places."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..._checks.faults import Fault, FaultKind, quoted
from ..._languages.morphology import morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term, places_of
from ..._terms.writing import EngineWord, Writing, can_write, writings
from ..._text.edits import masked
from ..substitutes import substitute_places
from .substitutes import TermSubstitute


@dataclass
class FoundSubstitutes:
    words: dict[Term, EngineWord] = field(default_factory=dict)
    """For each term, the word of the output whose place it is to take."""
    repeats: dict[Term, list[range]] = field(default_factory=dict)
    """The further places of a substitute that came out more than once."""
    faults: list[Fault] = field(default_factory=list)


def find_term_substitutes(
    substitutes: Mapping[Term, TermSubstitute], output: str, languages: Languages
) -> FoundSubstitutes:
    """Find each term's substitute in `output`, whose other spans are masked."""
    found = FoundSubstitutes()
    morphology = morphology_of(languages.target)
    rest = output
    for term, substitute in substitutes.items():
        if substitute.is_target:
            places = places_of(term, term.target, rest, languages.target)[:1]
            # A verb that came through has the form, and the place for its particle, that it needs.
            if not places or morphology.analyse(term.target).part_of_speech == "verb":
                continue
            lemma = term.target
        elif substitute.translation:
            places, lemma = morphology.find(substitute.translation, rest), substitute.translation
        else:
            places, lemma = substitute_places(substitute.text, rest), ""

        word = EngineWord(places[0], lemma) if places else None
        if word and can_write(term, word, output, languages.source, languages.target):
            found.words[term] = word
            found.repeats[term] = places[1:]
            rest = masked(rest, places)
        else:
            message = f"the substitute for {quoted(term.text)} may still be in the translation"
            found.faults.append(Fault(FaultKind.FALSE_WORD, message, span=term))
    return found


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
