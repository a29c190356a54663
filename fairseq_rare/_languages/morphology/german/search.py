"""Find a German term: inflected, inside a compound, or as a verb apart from its particle."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import regex

from ...lemmas import LONGEST_WORD, listed_lemma
from ..general import are_adjacent
from ..words import Word, has_fixed_case, starts_sentence, words_of
from .adjectives import ENDINGS, SLOTS, declined_stem, stem_of, without_ending
from .compounds import LINKS, can_follow, can_precede, ends_compound
from .nouns import noun_of
from .phrases import Phrase, phrase_of
from .verbs import is_verb, verb_of

_SENTENCE_END = regex.compile(r"[.!?;](?=\s+\P{Ll}|\s*\Z)|\n|\Z")
_AFTER_IMPERATIVE = regex.compile(r"\s+(?:d(?:ie|as|en|ich|ir)|(?:dies|d?ein)(?:en?)?|es)\b")
_AFTER_PARTICLE = regex.compile(
    r"\s*(?:\Z|[.,;:!?)(<\n–—]|-\s|[\"“”»«](?!\w)|(?:und|oder|bzw|sowie|aber|wie|als)\b)"
)


def occurrences(term: str, text: str) -> Iterator[range]:
    phrase = phrase_of(term)
    if phrase.part_of_speech == "verb":
        yield from _verb_phrases(phrase, text)
    yield from _runs(phrase, text)
    entries = words_of(term)
    if len(entries) == 1 and _is_capitalised_verb(term):
        yield from _verbs(term.lower(), text)
    if len(entries) > 1 and all(entry.text.istitle() for entry in entries):
        # "Cloud-Dienst" is also written "Clouddienst".
        yield from _runs(phrase_of("".join(entry.text for entry in entries).capitalize()), text)


def _is_capitalised_verb(word: str) -> bool:
    """Whether this is an infinitive as a button has it, and not a noun such as *Posten*."""
    is_noun = noun_of(word).is_plural or noun_of(word).plurals
    return word.istitle() and is_verb(word.lower()) and not is_noun


def _runs(phrase: Phrase, text: str) -> Iterator[range]:
    """The term's words in a row. Only the outer ones may be parts of compounds."""
    entries, words = words_of(phrase.term), words_of(text)
    for first in range(len(words) - len(entries) + 1):
        run = words[first : first + len(entries)]
        if len(entries) == 1:
            yield from _parts(phrase, entries[0], run[0], text)
            continue
        spans: list[range] = []
        for entry, word in zip(entries, run, strict=True):
            fitting = (
                span
                for span in _parts(phrase, entry, word, text)
                if (word is run[0] or span.start == word.start)
                and (word is run[-1] or span.stop == word.stop)
            )
            if (span := next(fitting, None)) is None:
                break
            spans.append(span)
        else:
            if are_adjacent(run, text):
                yield range(spans[0].start, spans[-1].stop)


def _parts(phrase: Phrase, entry: Word, word: Word, text: str) -> Iterator[range]:
    """Where `entry`, which is a word of the term, is in the text's `word`."""
    whole = range(word.start, word.stop)
    if entry in phrase.adjectives or (entry, "adjective") == (phrase.head, phrase.part_of_speech):
        stem = declined_stem(entry.text) or stem_of(entry.text)
        if entry in phrase.adjectives:
            stem = without_ending(entry.text)
        if _is_declined(entry.text.lower(), stem.lower(), word.text.lower()):
            yield whole
        elif word.text.lower().startswith(entry.text) and len(entry.text) > 3:
            rest = word.text.lower()[len(entry.text) :]
            # "Festgelegt" is a verb with its particle, and no compound of the adjective.
            is_verb_form = is_verb(listed_lemma(word.text, "de") or "")
            if len(rest) <= LONGEST_WORD and can_follow(rest) and not is_verb_form:
                yield whole[: len(entry.text)]
    elif has_fixed_case(entry.text) or not entry.text.isalpha():
        if word.text in (entry.text, entry.text + "s"):
            yield whole
    elif entry.text[0].isupper():
        is_joined = text[word.stop : word.stop + 1] == "-"
        for part in _noun_parts(entry.text, word.text, is_joined):
            # A decomposed umlaut makes the word longer in the text than it is here.
            yield whole[part.start : part.stop] if len(whole) == len(word.text) else whole
    elif word.text.lower() == entry.text.lower():
        yield whole


def _is_declined(adjective: str, stem: str, word: str) -> bool:
    if word == adjective or (word.startswith(stem) and word[len(stem) :] in ENDINGS):
        return True
    return word[:1] == adjective[:1] and listed_lemma(word, "de") == adjective


def _noun_parts(noun: str, word: str, is_joined: bool) -> Iterator[range]:
    forms, modifiers = _spellings(noun)
    lower = word.lower()
    if len(word) > LONGEST_WORD or len(lower) != len(word):
        if word == noun:
            yield range(len(word))
        return
    if word[0].isupper() and (lower in forms or (is_joined and lower in modifiers)):
        yield range(len(word))
        return
    if len(noun) < 3:
        return
    for form in forms:
        if word[0].isupper() and ends_compound(form, lower):
            yield range(len(word) - len(form), len(word))
    for form in modifiers:
        if (start := lower.find(form)) < 0:
            continue
        stop = start + len(form)
        is_followed = can_follow(lower[stop:]) or (start > 0 and is_joined and stop == len(word))
        # Three letters on either side spell words by chance too often: spe-ziel-les.
        is_chance = start == len(word) - stop == 3
        if is_followed and not is_chance and (start == 0 or can_precede(lower[:start], form)):
            yield range(start, stop)
            return


@lru_cache(maxsize=4096)
def _spellings(word: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """The noun's forms, and those that start a compound, in lower case."""
    noun = noun_of(word)
    forms = {word, *(form for slot in SLOTS for form in noun.forms(slot))}
    is_listed = listed_lemma(word, "de") is not None
    for ending in ("s", "es", "n", "en", "e", "er", "ern", "ns"):
        lemma = listed_lemma(word + ending, "de")
        if lemma == word or (lemma is None and (ending == "s" or not is_listed)):
            forms.add(word + ending)
    modifiers = [noun.as_modifier(), word, *noun.plurals]
    # A link must not turn the noun into another one, as it turns Post into Posten.
    linked = (word + link for link in LINKS)
    modifiers += [each for each in linked if listed_lemma(each, "de") in (None, word)]
    may_drop_e = noun.gender == "feminine" and word.endswith("e") and len(word) > 4
    if may_drop_e and listed_lemma(word[:-1], "de") in (None, word):
        modifiers.append(word[:-1])
    ordered = dict.fromkeys(each.lower() for each in modifiers)
    return frozenset(form.lower() for form in forms), tuple(ordered)


def _verb_phrases(phrase: Phrase, text: str) -> Iterator[range]:
    """The verb, where the term's other words are in its sentence. They need not be next to it."""
    others = regex.sub(r"^sich\b", "", phrase.term[: phrase.head.start]).strip()
    verbs = _verbs(phrase.head.text, text)
    if not words_of(others):
        yield from verbs
        return
    ends = [match.start() for match in _SENTENCE_END.finditer(text)]
    by_sentence = defaultdict(list)
    for other in _runs(phrase_of(others), text):
        by_sentence[bisect(ends, other.start)].append(other)
    for verb in verbs:
        if unused := by_sentence[bisect(ends, verb.start)]:
            other = unused.pop(0)
            is_adjacent = other.stop <= verb.start and text[other.stop : verb.start] in (
                " ",
                " zu ",
            )
            yield range(other.start, verb.stop) if is_adjacent else verb


def _verbs(infinitive: str, text: str) -> Iterator[range]:
    """Where the particle stands apart, the range is that of the inflected part."""
    particle = verb_of(infinitive).particle
    for word in words_of(text):
        lower = word.text.lower()
        if _is_conjugated(infinitive, lower):
            is_nominalised = lower in (infinitive, infinitive + "s")
            could_be_noun = word.text.istitle() and listed_lemma(word.text, "de")
            is_participle = lower.startswith(verb_of(infinitive).participle)
            # "Teile die Datei" is an order, but "Teil 2" and "Teile der Datei" have the noun.
            is_order = _AFTER_IMPERATIVE.match(text, word.stop) is not None
            is_first = (is_participle or is_order) and starts_sentence(text, word.start)
            if is_nominalised or not could_be_noun or is_first:
                yield range(word.start, word.stop)
        elif particle and _is_conjugated(verb_of(infinitive).base, lower):
            could_be_verb = word.text.islower() or starts_sentence(text, word.start)
            if could_be_verb and _has_particle(particle, text, word.stop):
                yield range(word.start, word.stop)


def _is_conjugated(infinitive: str, word: str) -> bool:
    return word in _conjugation(infinitive) or listed_lemma(word, "de") == infinitive


@lru_cache(maxsize=4096)
def _conjugation(infinitive: str) -> frozenset[str]:
    verb = verb_of(infinitive)
    gerundives = (f"{verb.particle}zu{verb.base}d{ending}" for ending in ENDINGS)
    return frozenset([*verb.forms().values(), *gerundives, infinitive + "s"])


def _has_particle(particle: str, text: str, start: int) -> bool:
    """Whether a clause of this sentence ends in the particle."""
    rest = _SENTENCE_END.split(text[start : start + 500], maxsplit=1)[0]
    spelling = particle.replace("wieder", "wieder ?")
    return any(
        _AFTER_PARTICLE.match(rest, match.end())
        for match in regex.finditer(rf"(?<=\s){spelling}\b", rest)
    )
