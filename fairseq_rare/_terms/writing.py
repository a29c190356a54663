"""Write a term in place of another word of a translation, in the form that the sentence needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import regex

from .._languages.grammar import in_letters_of
from .._languages.morphology import FormChoice, Morphology, SourceForm, morphology_of
from .._text.edits import Edit
from .term import Term, overlap

MAX_WRITINGS = 12
"""One translation is written in no more ways than this, however many terms it has."""
LATER_FORM_PENALTY = 1.5
"""Each step down the list of a term's forms costs this much, in log probability."""
LATER_TARGET_PENALTY = 0.5
"""Each step down the list of a term's translations costs this much."""
GUESSED_FORM_RANK = 0.15
"""Where the order of the forms is only by their length, a step counts for this part of one."""
GRAMMAR_REACH = 300
"""A term's grammar depends on no more than this many characters on each side of it."""

_FULL_STOP = regex.compile(r"\.(?![.\w])")
_REST_OF_COMPOUND = regex.compile(r"-?\p{Latin}")


@dataclass(frozen=True)
class EngineWord:
    """A word of the translation that stands for a term."""

    place: range
    lemma: str = ""
    """This is its dictionary form. It is empty for a code or a copy, which shows no grammar."""


@dataclass(frozen=True)
class Writing:
    """One way to write the terms of a translation."""

    edits: Sequence[Edit] = ()
    penalty: float = 0.0
    """The model must like it this much better than the first way, in log probability."""


@dataclass(frozen=True)
class _Site:
    """The engine's word for a term, with the text around it."""

    before: str
    word: str
    after: str
    lemma: str
    place: range


@dataclass(frozen=True)
class _Way:
    """A form of a term, with the text around it made to agree."""

    before: str
    form: str
    after: str
    rank: float


def can_write(
    term: Term,
    engine_word: EngineWord,
    translation: str,
    source_lang: str,
    target_lang: str,
    scored: bool = False,
) -> bool:
    """Tell whether we can make the form of the term that the sentence needs in that word's place.

    `scored` says that the engine will score the ways to write it, so that it is enough to know a
    few forms of which one is right.
    """
    site = _site_of(engine_word, translation)
    for target in term.targets:
        choice = _form_choice(term, target, site, source_lang, target_lang)
        if choice is FormChoice.KNOWN or (scored and choice is FormChoice.ONE_OF_FEW):
            return True
    return False


def writings(
    engine_words: dict[Term, EngineWord],
    translation: str,
    taken: Sequence[range],
    source_lang: str,
    target_lang: str,
) -> list[Writing]:
    """Return the ways to write all of the terms in place of the engine's words, likeliest first.

    The words around a term may change to agree with it, but none in the `taken` ranges does.
    Ask `can_write` first: where it is false, the form is a guess.
    """
    closed = [*taken, *(word.place for word in engine_words.values())]
    combined = [Writing()]
    for term, engine_word in engine_words.items():
        site = _site_of(engine_word, translation)
        own = []
        for writing in _writings_of(term, site, source_lang, target_lang):
            if not _touches(writing.edits[1:], closed):
                own.append(writing)
        if not own:
            own = [Writing([Edit(site.place, term.target, term)])]
        combined = _best_pairs(combined, [_with_one_full_stop(each, translation) for each in own])
    return combined


def _with_one_full_stop(writing: Writing, translation: str) -> Writing:
    """Let the full stop of an abbreviation, such as *MwSt.*, end the sentence too."""
    own, *others = writing.edits
    if own.text.endswith(".") and _FULL_STOP.match(translation, own.old.stop):
        own = replace(own, old=range(own.old.start, own.old.stop + 1))
    return Writing([own, *others], writing.penalty)


def _best_pairs(firsts: Sequence[Writing], seconds: Sequence[Writing]) -> list[Writing]:
    pairs = []
    for first in firsts:
        for second in seconds:
            pairs.append(Writing([*first.edits, *second.edits], first.penalty + second.penalty))
    pairs.sort(key=lambda writing: writing.penalty)
    return pairs[:MAX_WRITINGS]


def _touches(edits: Sequence[Edit], ranges: Sequence[range]) -> bool:
    return any(overlap(edit.old, place) for edit in edits for place in ranges)


def _site_of(engine_word: EngineWord, translation: str) -> _Site:
    place = engine_word.place
    return _Site(
        before=translation[max(place.start - GRAMMAR_REACH, 0) : place.start],
        word=translation[place.start : place.stop],
        after=translation[place.stop : place.stop + GRAMMAR_REACH],
        lemma=engine_word.lemma,
        place=place,
    )


def _form_choice(
    term: Term, target: str, site: _Site, source_lang: str, target_lang: str
) -> FormChoice:
    if not term.inflects(target):
        return FormChoice.KNOWN
    morphology = morphology_of(target_lang)
    source = term.source_form(source_lang)
    is_misread = morphology.analyse(target).part_of_speech == "noun"
    if term.part_of_speech == "verb" and is_misread and not source.is_dictionary_form:
        return FormChoice.UNKNOWN
    return morphology.form_choice(target, source, site.lemma, site.word)


def _writings_of(term: Term, site: _Site, source_lang: str, target_lang: str) -> Iterator[Writing]:
    """Yield the ways to write one term. The first edit of each is the term's own."""
    morphology = morphology_of(target_lang)
    source = term.source_form(source_lang)
    choices = {}
    for target in term.targets:
        choices[target] = _form_choice(term, target, site, source_lang, target_lang)
    writable = [target for target in term.targets if choices[target] is not FormChoice.UNKNOWN]
    for target_rank, target in enumerate(writable or term.targets):
        penalty = target_rank * LATER_TARGET_PENALTY
        if not term.inflects(target):
            yield Writing([Edit(site.place, target, term)], penalty)
            continue
        ways = _ways(target, site, source, morphology)
        if choices[target] is FormChoice.ONE_OF_FEW:
            ways = _left_to_the_scores(ways, target, source)
        for way in ways:
            edits = _edits_for(term, way, site, morphology)
            yield Writing(edits, penalty + way.rank * LATER_FORM_PENALTY)


def _ways(target: str, site: _Site, source: SourceForm, morphology: Morphology) -> list[_Way]:
    """Return the term as a word of its own, and as a modifier of a noun that follows it."""
    after = morphology.without_particle(site.lemma, site.after)
    alone = []
    if _REST_OF_COMPOUND.match(site.after):
        # The article belongs to the compound's last part.
        alone.append(_Way(site.before, target, after, rank=0))
    else:
        fits = morphology.fit(site.before, target, source.plural, site.lemma, site.word)
        for rank, fitted in enumerate(fits):
            alone.append(_Way(fitted.before, fitted.form, after, rank))
    modifying = []
    for rank, modifier in enumerate(morphology.before_noun(site.before, alone[0].form, site.after)):
        modifying.append(_Way(site.before, modifier.form, modifier.after, rank))
    if morphology.analyse(target).part_of_speech == "adjective":
        return modifying + _ranked_lower(alone, len(modifying))
    if source.plural:
        return alone
    return alone + _ranked_lower(modifying, 1)


def _ranked_lower(ways: Sequence[_Way], steps: int) -> list[_Way]:
    return [replace(way, rank=way.rank + steps) for way in ways]


def _left_to_the_scores(ways: Sequence[_Way], target: str, source: SourceForm) -> list[_Way]:
    """Rank the forms close together, the shorter first. A plural rules out the singular."""
    if source.plural:
        ways = [way for way in ways if way.form != target] or ways
    return [replace(way, rank=index * GUESSED_FORM_RANK) for index, way in enumerate(ways)]


def _edits_for(term: Term, way: _Way, site: _Site, morphology: Morphology) -> list[Edit]:
    joined = morphology.join(way.before, way.form, way.after)
    form = joined.text[joined.span.start : joined.span.stop]
    form = in_letters_of(site.before + site.after, form, morphology.lang)
    if term.text.isupper() and site.word.isupper() and _is_in_capitals(site):
        form = form.upper()
    start = site.place.start - len(site.before)
    return _with_insertions_attached(
        Edit(site.place, form, term),
        [
            *_changes(site.before, joined.text[: joined.span.start], start),
            *_changes(site.after, joined.text[joined.span.stop :], site.place.stop),
        ],
    )


def _is_in_capitals(site: _Site) -> bool:
    """Tell whether the text around the word is in capitals, so that the word is no acronym."""
    return (site.before + site.after).isupper()


def _changes(old: str, new: str, offset: int) -> list[Edit]:
    """Return the edits that turn `old`, which starts at `offset`, into `new`."""
    if old == new:
        return []
    edits = []
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for operation, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        if operation != "equal":
            edits.append(
                Edit(range(offset + old_start, offset + old_stop), new[new_start:new_stop])
            )
    return edits


def _with_insertions_attached(own: Edit, others: Sequence[Edit]) -> list[Edit]:
    """Make what is only inserted beside the term, such as a hyphen, part of the term's edit."""
    rest = []
    for edit in others:
        if not edit.old and edit.old.start == own.old.start:
            own = replace(own, before=own.before + edit.text)
        elif not edit.old and edit.old.start == own.old.stop:
            own = replace(own, after=own.after + edit.text)
        else:
            rest.append(edit)
    return [own, *rest]
