"""The morphology of German."""

from __future__ import annotations

from collections.abc import Iterable

import regex

from ...lemmas import listed_lemma
from ..analysis import Analysis, Fitted, FormChoice, Joined, Modifier, SourceForm
from ..general import Morphology, changed_words, distinct, known_if
from ..words import starts_sentence, words_of
from .adjectives import ENDINGS, INFLECTIONS, Inflection, adjective_ending, declined_stem, stem_of
from .agreement import agreeing_inflections, inflections_after, inflections_of_model
from .context import NounContext, context_of
from .joining import Pieces, compounded, with_particle_placed, without_particle
from .nouns import noun_of
from .phrases import GermanPhrase, phrase_of
from .search import occurrences
from .verbs import is_verb, verb_of

_NOUN_AFTER = regex.compile(r" (?!Sie\b|Ih[nr])(?:\w+-)*(\p{Lu}\p{L}+)")
_AUXILIARIES = frozenset(
    "wird werden wurde wurden ist sind war waren hat haben hatte hatten habe".split()
)


class German(Morphology):
    has_grammar = True

    def source_form(self, entry: str, sentence: str, place: range) -> SourceForm:
        text = sentence[place.start : place.stop]
        is_inflected = bool(changed_words(entry, text))
        if self.analyse(text).plural:
            return SourceForm(is_inflected, plural=True)
        return SourceForm(is_inflected, plural=None)

    def find_related(self, term: str, text: str) -> list[range]:
        """We can read all forms, so a related word of the term's own kind is another word."""
        own_kind = self.analyse(term).part_of_speech
        found = []
        for place in super().find_related(term, text):
            is_noun = text[place.start].isupper() and not starts_sentence(text, place.start)
            word = text[place.start : place.stop]
            if not (own_kind == "noun" and (is_noun or self.analyse(word).gender)):
                found.append(place)
        return found

    def analyse(self, term: str) -> Analysis:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun":
            return Analysis(phrase.part_of_speech)
        return Analysis("noun", phrase.noun.gender, phrase.noun.is_plural)

    def spellings_in_sentence(self, label: str) -> list[str]:
        """An infinitive with a capital may be the verb or its noun, so both are kept."""
        phrase = phrase_of(label)
        lower = label[:1].lower() + label[1:]
        if phrase.part_of_speech == "adjective" or phrase.adjectives:
            return [lower]
        if label.istitle() and is_verb(lower) and listed_lemma(lower, "de") == lower:
            return [label, lower]
        return [label]

    def form_choice(
        self, term: str, source: SourceForm, model_lemma: str = "", model_form: str = ""
    ) -> FormChoice:
        phrase = phrase_of(term)
        model = phrase_of(model_lemma)
        if phrase.part_of_speech == "verb":
            if not model_lemma:
                return known_if(source.is_dictionary_form)
            if model.part_of_speech != "verb":
                return FormChoice.UNKNOWN
            if phrase.starts_with_noun:
                # The object in "Veröffentlichung aufheben" has no place in a passive or an order.
                return known_if(model_form == model_lemma and not source.participle)
            return known_if(bool(_verb_form_names(model, model_form, "")))
        if phrase.part_of_speech == "noun":
            return known_if(not model_lemma or model.part_of_speech in ("noun", "other"))
        if phrase.part_of_speech == "adjective":
            return known_if(model.part_of_speech != "noun")
        return FormChoice.KNOWN

    def inflect_like(
        self, term: str, model_lemma: str, model_form: str, before: str = ""
    ) -> list[str]:
        phrase = phrase_of(term)
        model = phrase_of(model_lemma)
        found: list[str] = []
        if phrase.part_of_speech == model.part_of_speech == "noun":
            context = context_of(before)
            for inflection in inflections_of_model(model, model_form, context):
                found += phrase.declined(inflection, context.declension)
        elif phrase.part_of_speech == model.part_of_speech == "verb":
            found = _conjugated_like(phrase, model, model_form, before)
        elif phrase.part_of_speech == "adjective":
            found = _declined_like(phrase, model_lemma, model_form)
        return distinct(found) or self.forms(term)

    def fit(
        self,
        before: str,
        term: str,
        plural: bool | None,
        model_lemma: str = "",
        model_form: str = "",
    ) -> list[Fitted]:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun":
            return super().fit(before, term, None, model_lemma, model_form)
        context = context_of(before)
        model = phrase_of(model_lemma)
        if model.part_of_speech == "noun":
            possible = inflections_of_model(model, model_form, context)
            agreeing = agreeing_inflections(model, possible, context)
        else:
            possible = inflections_after(context)
            agreeing = agreeing_inflections(None, possible, context)
        found = []
        for inflection in _in_number(agreeing or possible, plural):
            # Words that do not agree with the noun after them are not its article.
            found += _fit_noun(phrase, inflection, context, has_article=bool(agreeing))
        return list(dict.fromkeys(found))

    def join(self, before: str, form: str, after: str) -> Joined:
        pieces = Pieces(before, form, after)
        if words_of(form):
            pieces = with_particle_placed(compounded(pieces))
        return super().join(pieces.before, pieces.form, pieces.after)

    def before_noun(self, before: str, form: str, after: str) -> list[Modifier]:
        """An adjective takes an ending, and a noun becomes the first part of a compound."""
        following = _NOUN_AFTER.match(after)
        if not following:
            return []
        phrase = phrase_of(form)
        if phrase.part_of_speech == "noun" and not phrase.adjectives:
            return [Modifier(form, "-" + after[1:])]
        if phrase.part_of_speech != "adjective" or declined_stem(form):
            return []
        noun = noun_of(following[1])
        gender = noun.gender or "neuter"
        context = context_of(before)
        possible = [Inflection(case, noun.is_plural) for case in context.cases]
        agreeing = [each for each in possible if context.fits(gender, each)] or possible
        endings = distinct(adjective_ending(gender, each, context.declension) for each in agreeing)
        return [Modifier(_with_ending(phrase, ending), after) for ending in endings]

    def participle(self, verb: str) -> str:
        phrase = phrase_of(verb)
        return phrase.with_head(verb_of(phrase.head.text).participle)

    def without_particle(self, verb: str, after: str) -> str:
        if not is_verb(verb):
            return after
        return without_particle(verb, after)

    def splits(self, term: str) -> bool:
        phrase = phrase_of(term)
        return phrase.part_of_speech == "verb" and bool(verb_of(phrase.head.text).particle)

    def _occurrences(self, term: str, text: str) -> Iterable[range]:
        return occurrences(term, text)

    def _forms(self, term: str) -> Iterable[str]:
        phrase = phrase_of(term)
        if phrase.part_of_speech == "noun":
            # The commonest spelling for each case comes before the rarer ones of any.
            for inflection in INFLECTIONS:
                yield from phrase.declined(inflection, "weak")[:1]
                yield from phrase.declined(inflection, "strong")[:1]
            for inflection in INFLECTIONS:
                yield from phrase.declined(inflection, "weak")
        elif phrase.part_of_speech == "verb":
            is_phrase = phrase.head.text != term
            for name, form in verb_of(phrase.head.text).forms().items():
                if " " not in form and not (is_phrase and "participle in" in name):
                    yield phrase.with_head(form)
        elif phrase.part_of_speech == "adjective":
            for ending in ENDINGS:
                yield _with_ending(phrase, ending)


def _in_number(inflections: list[Inflection], plural: bool | None) -> list[Inflection]:
    """Prefer the inflections that have the source's number."""
    is_subject = inflections[0].case == "nominative"
    if plural and not is_subject and not any(each.plural for each in inflections):
        # No verb has to agree with it, so its number may change.
        return [Inflection(each.case, True) for each in inflections]
    return [each for each in inflections if each.plural == plural] or inflections


def _fit_noun(
    phrase: GermanPhrase, wanted: Inflection, context: NounContext, has_article: bool
) -> list[Fitted]:
    noun = phrase.noun
    inflection = noun.nearest_inflection(wanted)
    before = context.text
    if has_article and (noun.gender or inflection.plural):
        before = context.turned(noun.gender or "neuter", inflection)
    return [Fitted(before, form) for form in phrase.declined(inflection, context.declension)]


def _conjugated_like(
    verb: GermanPhrase, model: GermanPhrase, model_form: str, before: str
) -> list[str]:
    found = []
    if model_form.istitle() and not starts_sentence(before, len(before)):
        found.append(verb.with_head(verb.head.text.capitalize()))  # As in "beim Speichern".
    forms = verb_of(verb.head.text).forms()
    for name in _verb_form_names(model, model_form, before):
        found.append(verb.with_head(forms[name]))
    return found


def _declined_like(adjective: GermanPhrase, model_lemma: str, model_form: str) -> list[str]:
    found = []
    if model_form.lower() != model_lemma.lower():
        for ending in ENDINGS:
            if model_form.endswith(ending):
                found.append(_with_ending(adjective, ending))
    return found or [adjective.term]


def _with_ending(adjective: GermanPhrase, ending: str) -> str:
    word = adjective.head.text
    stem = declined_stem(word) or stem_of(word)
    return adjective.with_head(stem + ending)


def _verb_form_names(model: GermanPhrase, model_form: str, before: str) -> list[str]:
    """Return the names of the forms that `model_form` may be, likeliest first."""
    verb = verb_of(model.head.text)
    names = []
    for name, form in verb.forms().items():
        without_its_particle = form[len(verb.particle) :]
        if model_form.lower() in (form, without_its_particle):
            names.append(name)
    # "Erstellt" is a participle only where an auxiliary calls for one.
    clause = before.rpartition(",")[2].lower().split()
    if "third person" in names and clause and _AUXILIARIES.isdisjoint(clause):
        names.sort(key=lambda name: name != "third person")
    return names
