"""Find a German term: inflected, inside a compound, or as a verb apart from its particle."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from ...lemmas import LONGEST_WORD, listed_lemma
from ..words import Word, are_adjacent, has_fixed_case, starts_sentence, words_of
from .adjectives import ENDINGS, INFLECTIONS, declined_stem, stem_of, without_ending
from .compounds import LINKS, MIN_PART, can_follow, can_precede, ends_compound
from .nouns import noun_of
from .phrases import GermanPhrase, phrase_of
from .verbs import is_verb, verb_of

_SENTENCE_END = regex.compile(r"[.!?;](?=\s+\P{Ll}|\s*\Z)|\n|\Z")
_AFTER_IMPERATIVE = regex.compile(r"\s+(?:d(?:ie|as|en|ich|ir)|(?:dies|d?ein)(?:en?)?|es)\b")
_AFTER_PARTICLE = regex.compile(
    r"\s*(?:\Z|[.,;:!?)(<\n–—]|-\s|[\"“”»«](?!\w)|(?:und|oder|bzw|sowie|aber|wie|als)\b)"
)
_REFLEXIVE = regex.compile(r"^sich\b")
_NOUN_ENDINGS = ("s", "es", "n", "en", "e", "er", "ern", "ns")
MAX_DISTANCE_TO_PARTICLE = 500
"""A verb's particle is sought within this many characters after it."""


def occurrences(term: str, text: str) -> Iterator[range]:
    """Yield each place of `term` in `text`. The places may overlap."""
    phrase = phrase_of(term)
    if phrase.part_of_speech == "verb":
        yield from _verb_phrases(phrase, text)
    yield from _runs(phrase, text)
    entries = words_of(term)
    if len(entries) == 1 and _is_capitalised_verb(term):
        yield from _verbs(term.lower(), text)
    if len(entries) > 1 and all(entry.text.istitle() for entry in entries):
        # "Cloud-Dienst" is also written "Clouddienst".
        as_one_word = "".join(entry.text for entry in entries).capitalize()
        yield from _runs(phrase_of(as_one_word), text)


def _is_capitalised_verb(word: str) -> bool:
    """Tell whether this is an infinitive as a button has it, and not a noun such as *Posten*."""
    if not word.istitle() or not is_verb(word.lower()):
        return False
    return not noun_of(word).is_plural and not noun_of(word).plurals


def _runs(phrase: GermanPhrase, text: str) -> Iterator[range]:
    """Yield the places where the term's words stand in a row."""
    entries = words_of(phrase.term)
    words = words_of(text)
    if len(entries) == 1:
        for index in _possible_indexes(phrase, entries[0], words):
            yield from _parts(phrase, entries[0], words[index], text)
        return
    firsts = set(range(len(words) - len(entries) + 1))
    for offset, entry in enumerate(entries):
        firsts &= {index - offset for index in _possible_indexes(phrase, entry, words)}
        if not firsts:
            return
    for first in sorted(firsts):
        place = _place_in_run(phrase, words[first : first + len(entries)], text)
        if place is not None:
            yield place


def _possible_indexes(phrase: GermanPhrase, entry: Word, words: Sequence[Word]) -> list[int]:
    """Return the indexes of the `words` whose letters leave `_parts` a chance to find `entry`."""
    stem = _adjective_stem(phrase, entry)
    if stem is not None:
        # Any form may be listed for an adjective, provided that it has the same first letter.
        initials = (entry.text.lower()[:1], stem.lower()[:1])
        return [k for k, word in enumerate(words) if word.text.lower().startswith(initials)]
    indexes = set()
    for letters in _telling_letters(entry.text):
        indexes.update([k for k, word in enumerate(words) if letters in word.text.casefold()])
    return sorted(indexes)


@lru_cache(maxsize=4096)
def _telling_letters(entry: str) -> tuple[str, ...]:
    """Return case-folded strings, one of which is in each form of `entry`: haus and häuser."""
    forms = {entry}
    if not _has_one_spelling(entry) and entry[0].isupper():
        forms.update(_forms_of(entry), _modifiers_of(entry))
    telling: list[str] = []
    for form in sorted({form.casefold() for form in forms}, key=len):
        if not any(shorter in form for shorter in telling):
            telling.append(form)
    return tuple(telling)


def _place_in_run(phrase: GermanPhrase, run: Sequence[Word], text: str) -> range | None:
    """Match the term's words with `run`, of which only the outer ones may be compounds."""
    places = []
    for entry, word in zip(words_of(phrase.term), run, strict=True):
        for part in _parts(phrase, entry, word, text):
            starts_well = word is run[0] or part.start == word.start
            ends_well = word is run[-1] or part.stop == word.stop
            if starts_well and ends_well:
                places.append(part)
                break
        else:
            return None
    if not are_adjacent(run, text):
        return None
    return range(places[0].start, places[-1].stop)


def _parts(phrase: GermanPhrase, entry: Word, word: Word, text: str) -> Iterator[range]:
    """Yield where `entry`, which is a word of the term, is in the text's `word`."""
    stem = _adjective_stem(phrase, entry)
    if stem is not None:
        yield from _adjective_parts(entry.text, stem, word)
    elif _has_one_spelling(entry.text):
        if word.text in (entry.text, entry.text + "s"):
            yield word.place
    elif entry.text[0].isupper():
        has_hyphen_after = text.startswith("-", word.stop)
        for part in _noun_parts(entry.text, word.text, has_hyphen_after):
            if len(word.place) == len(word.text):
                yield word.place[part.start : part.stop]
            else:  # A decomposed umlaut makes the word longer in the text than it is here.
                yield word.place
    elif word.text.lower() == entry.text.lower():
        yield word.place


def _adjective_stem(phrase: GermanPhrase, entry: Word) -> str | None:
    """Return the stem of a word of the term, or None if that word is no adjective."""
    if entry in phrase.adjectives:
        return without_ending(entry.text)
    if entry == phrase.head and phrase.part_of_speech == "adjective":
        return declined_stem(entry.text) or stem_of(entry.text)
    return None


def _has_one_spelling(entry: str) -> bool:
    """Tell whether a word is like *API* or *3D*, which can only take a plural's s."""
    return has_fixed_case(entry) or not entry.isalpha()


def _adjective_parts(adjective: str, stem: str, word: Word) -> Iterator[range]:
    lower = word.text.lower()
    if _is_declined(adjective.lower(), stem.lower(), lower):
        yield word.place
    elif lower.startswith(adjective) and len(adjective) > MIN_PART:
        rest = lower[len(adjective) :]
        # "Festgelegt" is a verb with its particle, and no compound of the adjective.
        is_verb_form = is_verb(listed_lemma(word.text, "de") or "")
        if len(rest) <= LONGEST_WORD and can_follow(rest) and not is_verb_form:
            yield word.place[: len(adjective)]


def _is_declined(adjective: str, stem: str, word: str) -> bool:
    if word == adjective or (word.startswith(stem) and word[len(stem) :] in ENDINGS):
        return True
    return word[:1] == adjective[:1] and listed_lemma(word, "de") == adjective


def _noun_parts(noun: str, word: str, has_hyphen_after: bool) -> Iterator[range]:
    """Yield the ranges of `word` that are the noun: all of it, its end, or an earlier part."""
    lower = word.lower()
    if len(word) > LONGEST_WORD or len(lower) != len(word):
        if word == noun:
            yield range(len(word))
        return
    is_whole = lower in _forms_of(noun) or (has_hyphen_after and lower in _modifiers_of(noun))
    if word[0].isupper() and is_whole:
        yield range(len(word))
        return
    if len(noun) < MIN_PART:
        return
    for form in _forms_of(noun):
        if word[0].isupper() and ends_compound(form, lower):
            yield range(len(word) - len(form), len(word))
    for form in _modifiers_of(noun):
        start = lower.find(form)
        if start >= 0 and _is_early_part(lower, start, form, has_hyphen_after):
            yield range(start, start + len(form))
            return


def _is_early_part(word: str, start: int, form: str, has_hyphen_after: bool) -> bool:
    """Tell whether `form`, at `start` of the lower-case `word`, modifies a later part."""
    left, right = word[:start], word[start + len(form) :]
    if len(left) == len(right) == MIN_PART:
        return False  # Three letters on either side spell words by chance too often: spe-ziel-les.
    is_followed = can_follow(right) or (bool(left) and not right and has_hyphen_after)
    return is_followed and (not left or can_precede(left, form))


@lru_cache(maxsize=4096)
def _forms_of(word: str) -> frozenset[str]:
    """Return the noun's forms in lower case."""
    forms = {word}
    for inflection in INFLECTIONS:
        forms.update(noun_of(word).forms(inflection))
    is_listed = listed_lemma(word, "de") is not None
    for ending in _NOUN_ENDINGS:
        lemma = listed_lemma(word + ending, "de")
        if lemma == word or (lemma is None and (ending == "s" or not is_listed)):
            forms.add(word + ending)
    return frozenset(form.lower() for form in forms)


@lru_cache(maxsize=4096)
def _modifiers_of(word: str) -> tuple[str, ...]:
    """Return the noun's forms that may start a compound, in lower case and likeliest first."""
    noun = noun_of(word)
    modifiers = [noun.as_modifier(), word, *noun.plurals]
    proposals = [word + link for link in LINKS]
    if noun.gender == "feminine" and word.endswith("e") and len(word) > MIN_PART + 1:
        proposals.append(word[:-1])
    for proposal in proposals:
        # A link must not turn the noun into another one, as it turns Post into Posten.
        if listed_lemma(proposal, "de") in (None, word):
            modifiers.append(proposal)
    return tuple(dict.fromkeys(modifier.lower() for modifier in modifiers))


def _verb_phrases(phrase: GermanPhrase, text: str) -> Iterator[range]:
    """Yield the verb wherever the term's other words are in its sentence, near it or not."""
    complement = _REFLEXIVE.sub("", phrase.term[: phrase.head.start]).strip()
    verbs = _verbs(phrase.head.text, text)
    if not words_of(complement):
        yield from verbs
        return
    sentence_ends = [match.start() for match in _SENTENCE_END.finditer(text)]
    complements_by_sentence = defaultdict(list)
    for place in _runs(phrase_of(complement), text):
        complements_by_sentence[bisect(sentence_ends, place.start)].append(place)
    for verb in verbs:
        unused = complements_by_sentence[bisect(sentence_ends, verb.start)]
        if not unused:
            continue
        place = unused.pop(0)
        if text[place.stop : verb.start] in (" ", " zu "):
            yield range(place.start, verb.stop)
        else:
            yield verb


def _verbs(infinitive: str, text: str) -> Iterator[range]:
    """Yield the verb's places. Where its particle stands apart, that is the inflected part's."""
    verb = verb_of(infinitive)
    for word in words_of(text):
        lower = word.text.lower()
        if _is_conjugated(infinitive, lower):
            if not _is_other_noun(infinitive, word, text):
                yield word.place
        elif verb.particle and _is_conjugated(verb.base, lower):
            could_be_verb = word.text.islower() or starts_sentence(text, word.start)
            if could_be_verb and _has_particle(verb.particle, text, word.stop):
                yield word.place


def _is_other_noun(infinitive: str, word: Word, text: str) -> bool:
    """Tell whether a word that is spelt like a form of the verb is a noun, as *Teil* is."""
    lower = word.text.lower()
    is_nominalised = lower in (infinitive, infinitive + "s")
    if is_nominalised or not word.text.istitle() or not listed_lemma(word.text, "de"):
        return False
    is_participle = lower.startswith(verb_of(infinitive).participle)
    # "Teile die Datei" is an order, but "Teil 2" and "Teile der Datei" have the noun.
    is_order = _AFTER_IMPERATIVE.match(text, word.stop) is not None
    return not ((is_participle or is_order) and starts_sentence(text, word.start))


def _is_conjugated(infinitive: str, word: str) -> bool:
    return word in _conjugation(infinitive) or listed_lemma(word, "de") == infinitive


@lru_cache(maxsize=4096)
def _conjugation(infinitive: str) -> frozenset[str]:
    verb = verb_of(infinitive)
    gerundives = [f"{verb.particle}zu{verb.base}d{ending}" for ending in ENDINGS]
    return frozenset([*verb.forms().values(), *gerundives, infinitive + "s"])


def _has_particle(particle: str, text: str, start: int) -> bool:
    """Tell whether a clause of this sentence, after `start`, ends in the particle."""
    rest = _SENTENCE_END.split(text[start : start + MAX_DISTANCE_TO_PARTICLE], maxsplit=1)[0]
    spelling = particle.replace("wieder", "wieder ?")
    for match in regex.finditer(rf"(?<=\s){spelling}\b", rest):
        if _AFTER_PARTICLE.match(rest, match.end()):
            return True
    return False
