"""Find the terms in an output: as the model wrote them, by their stand-ins, or in wrong words."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...._languages.morphology import morphology_of
from ...._terms.term import Term, locate_terms
from ...._terms.writing import EngineWord
from ...._text.edits import masked
from ...._text.spans import Span
from ...segments import Sentence
from ..stand_ins import stand_in_places
from .own_words import OwnWords


@dataclass(frozen=True)
class TermStandIn:
    text: str
    translation: str = ""
    """The dictionary form that a common word comes out in. A code comes out as it is."""
    is_target: bool = False
    """Whether it is the term's own translation, put into the source."""


@dataclass
class TermFindings:
    kept: dict[Term, range] = field(default_factory=dict)
    """The model wrote these, and they stay as they are."""
    sighted: dict[Term, EngineWord] = field(default_factory=dict)
    """These are to be written in place of another word."""
    forced: list[Term] = field(default_factory=list)
    """Those of `sighted` that take the place of a wrong translation."""
    guessed: list[Term] = field(default_factory=list)
    """Those of `forced` for which there was more than one such place, or too few."""
    repeats: dict[Term, list[range]] = field(default_factory=dict)
    """The further places of a stand-in."""

    @property
    def places(self) -> list[range]:
        repeats = (place for places in self.repeats.values() for place in places)
        return [*self.kept.values(), *(each.place for each in self.sighted.values()), *repeats]


def terms_of(spans: Sequence[Span]) -> list[Term]:
    return [span for span in spans if isinstance(span, Term)]


def find_terms(
    sentence: Sentence,
    stand_ins: Mapping[Term, TermStandIn],
    refuted: Collection[Term],
    output: str,
    own_words: OwnWords,
    lang: str,
) -> TermFindings:
    """`refuted` are terms whose translations the model is known to write for other words."""
    found = TermFindings()
    for term, stand_in in stand_ins.items():
        rest = masked(output, found.places)
        if stand_in.translation:
            places = morphology_of(lang).find(stand_in.translation, rest)
        else:
            places = [] if stand_in.is_target else stand_in_places(stand_in.text, rest)
        if places:
            found.sighted[term] = EngineWord(places[0], stand_in.translation)
            found.repeats.update({term: places[1:]} if places[1:] else {})
    left = [term for term in terms_of(sentence.spans) if term not in stand_ins]
    given = [term for term, stand_in in stand_ins.items() if stand_in.is_target]
    wanted = [term for term in (*left, *given) if term not in refuted]
    rest = masked(output, found.places)
    for term, place in locate_terms(wanted, len(sentence.text), rest, lang).items():
        # A verb that came through has the form, and the place for its particle, that it needs.
        if term in given and morphology_of(lang).analyse(term.target).part_of_speech != "verb":
            found.sighted[term] = EngineWord(place, term.target)
        else:
            found.kept[term] = place
    missing = [term for term in left if term not in found.kept]
    for term in sorted(missing, key=lambda term: -len(term.text)):
        rest = masked(output, found.places)
        sightings = own_words.sightings(term, rest)
        if sightings:
            alike = [t for t in missing if t.targets == term.targets and t not in found.sighted]
            aim = term.start / len(sentence.text) * len(output)
            nearest = min(sightings, key=lambda sighting: abs(sighting.place.start - aim))
            found.sighted[term] = sightings[0] if len(sightings) == len(alike) else nearest
            found.forced.append(term)
            found.guessed += [term] * (len(sightings) != len(alike))
    return found
