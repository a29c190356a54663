"""The ways to write a term in place of another word, as edits of the output."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import regex

from .._languages.morphology import morphology_of
from .._text.edits import Edit
from .term import Term

MOST_WRITINGS = 8
"""For one output, however many terms it has."""
_LATER_FORM = 1.5
_LATER_TARGET = 0.5
"""What each step down the list of forms, or of translations, costs in log probability."""
_REACH = 300
"""How many characters on each side of a term its grammar may depend on."""


@dataclass(frozen=True)
class EngineWord:
    """A word of the output that stands for a term."""

    place: range
    lemma: str = ""
    """Its dictionary form. Empty for a code or a copy of the source, which shows no grammar."""


@dataclass(frozen=True)
class Writing:
    edits: Sequence[Edit] = ()
    penalty: float = 0.0
    """How much better the model must like it than the first, in log probability."""


def can_write(
    term: Term, engine_word: EngineWord, translation: str, source_lang: str, target_lang: str
) -> bool:
    """Whether we can make the form of the term that the sentence needs in that word's place."""
    if not term.inflects(term.target):
        return True
    morphology = morphology_of(target_lang)
    part_of_speech = morphology.analyse(term.target).part_of_speech
    if engine_word.lemma and part_of_speech != "other":
        return part_of_speech == morphology.analyse(engine_word.lemma).part_of_speech
    return part_of_speech == "noun" or not term.lemma


def writings(
    sightings: dict[Term, EngineWord],
    output: str,
    taken: Sequence[range],
    source_lang: str,
    target_lang: str,
) -> list[Writing]:
    """Each writes all of the terms, and leaves the `taken` ranges alone. The likeliest first."""
    combined = [Writing()]
    closed = [*taken, *(sighting.place for sighting in sightings.values())]
    for term, sighting in sightings.items():
        own = [
            writing
            for writing in _of_term(
                term, sighting, output, term.is_plural(source_lang), target_lang
            )
            if not any(_overlap(e.old, at) for e in writing.edits[1:] for at in closed)
        ] or [Writing([Edit(sighting.place, term.target, term)])]
        pairs = (
            Writing([*a.edits, *b.edits], a.penalty + b.penalty) for a in combined for b in own
        )
        combined = sorted(pairs, key=lambda writing: writing.penalty)[:MOST_WRITINGS]
    return combined


def _of_term(
    term: Term, sighting: EngineWord, output: str, plural: bool | None, lang: str
) -> Iterator[Writing]:
    morphology, place = morphology_of(lang), sighting.place
    start = max(place.start - _REACH, 0)
    before, after = output[start : place.start], output[place.stop : place.stop + _REACH]
    left = morphology.without_particle(sighting.lemma, after)
    written = output[place.start : place.stop]
    for number, target in enumerate(term.targets):
        if not term.inflects(target):
            yield Writing([Edit(place, target, term)], number * _LATER_TARGET)
            continue
        if regex.match(r"-?\p{Latin}", after):
            fits = [(before, target)]  # the article belongs to the compound's last part
        else:
            fits = morphology.fit(before, target, plural, sighting.lemma, written)
        ways = [(mended, form, left, rank) for rank, (mended, form) in enumerate(fits)]
        modifiers = enumerate(morphology.before_noun(before, fits[0][1], after))
        if morphology.analyse(target).part_of_speech == "adjective":
            declined = [(before, form, rest, rank) for rank, (form, rest) in modifiers]
            ways = declined + [(*way[:3], way[3] + len(declined)) for way in ways]
        elif not plural:
            ways += [(before, form, rest, rank + 1) for rank, (form, rest) in modifiers]
        for mended, form, rest, rank in ways:
            joined = morphology.join(mended, form, rest)
            edits = [
                Edit(place, joined.text[joined.span.start : joined.span.stop], term),
                *_changes(before, joined.text[: joined.span.start], start),
                *_changes(after, joined.text[joined.span.stop :], place.stop),
            ]
            yield Writing(_attached(edits), number * _LATER_TARGET + rank * _LATER_FORM)


def _changes(old: str, new: str, offset: int) -> list[Edit]:
    if old == new:
        return []
    return [
        Edit(range(offset + first, offset + stop), new[new_first:new_stop])
        for tag, first, stop, new_first, new_stop in SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes()
        if tag != "equal"
    ]


def _attached(edits: list[Edit]) -> list[Edit]:
    """What is only inserted beside the term, such as a hyphen, goes with the term's own edit."""
    own, *others = edits
    before = [e for e in others if e.old.start == e.old.stop == own.old.start]
    after = [e for e in others if e.old.start == e.old.stop == own.old.stop]
    own = replace(own, before="".join(e.text for e in before), after="".join(e.text for e in after))
    return [own, *(e for e in others if e.old or e.old.start not in (own.old.start, own.old.stop))]


def _overlap(edit: range, place: range) -> bool:
    return edit.start < place.stop and place.start < edit.stop
