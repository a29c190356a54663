"""The morphology of German."""

from __future__ import annotations

from collections.abc import Iterable

import regex

from ..analysis import Analysis, Gender, Joined
from ..general import Morphology, distinct
from ..words import starts_sentence, words_of
from .adjectives import CASES, ENDINGS, SLOTS, Slot, adjective_ending, declined_stem, stem_of
from .context import Context, context_of
from .joining import compounded, with_particle_placed, without_particle
from .nouns import noun_of
from .phrases import Phrase, phrase_of
from .search import occurrences
from .verbs import is_verb, verb_of

_GENDERS: tuple[Gender, ...] = ("masculine", "feminine", "neuter")
_NOUN_AFTER = regex.compile(r" (?!Sie\b|Ih[nr])(?:\w+-)*(\p{Lu}\p{L}+)")
_TAKE_PARTICIPLE = frozenset(
    "wird werden wurde wurden ist sind war waren hat haben hatte hatten habe".split()
)


class German(Morphology):
    def analyse(self, term: str) -> Analysis:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun":
            return Analysis(phrase.part_of_speech)
        return Analysis("noun", phrase.noun.gender, phrase.noun.is_plural)

    def inflect_like(
        self, term: str, model_lemma: str, model_form: str, before: str = ""
    ) -> list[str]:
        phrase, model = phrase_of(term), phrase_of(model_lemma)
        found: list[str] = []
        if phrase.part_of_speech == model.part_of_speech == "noun":
            context = context_of(before)
            for slot in _slots(model, model_form, context):
                found += phrase.declined(slot, context.declension)
        elif phrase.part_of_speech == model.part_of_speech == "verb":
            forms = verb_of(phrase.head.text).forms()
            names = _verb_form_names(model, model_form, before)
            found = [phrase.with_head(forms[name]) for name in names]
            if model_form.istitle() and not starts_sentence(before, len(before)):
                found = [phrase.with_head(phrase.head.text.capitalize()), *found]
        elif phrase.part_of_speech == "adjective":
            declined = model_form.lower() != model_lemma.lower()
            endings = [ending for ending in ENDINGS if declined and model_form.endswith(ending)]
            found = [_with_ending(phrase, ending) for ending in endings] or [term]
        return distinct(found) or self.forms(term)

    def join(self, before: str, form: str, after: str) -> Joined:
        if words_of(form):
            before, form, after = with_particle_placed(*compounded(before, form, after))
        return super().join(before, form, after)

    def agree(self, before: str, term: str, model_lemma: str) -> list[str]:
        wanted, model = self.analyse(term), phrase_of(model_lemma)
        if model.part_of_speech != "noun" or not (wanted.gender or wanted.plural):
            return [before]
        context = context_of(before)
        slots = [Slot(case, model.noun.is_plural) for case in context.cases]
        return distinct(
            context.turned(wanted.gender or "neuter", Slot(slot.case, wanted.plural or slot.plural))
            for slot in slots
            if _fits(model, slot, context)
        ) or [before]

    def fit(
        self,
        before: str,
        term: str,
        plural: bool | None,
        model_lemma: str = "",
        model_form: str = "",
    ) -> list[tuple[str, str]]:
        phrase, model = phrase_of(term), phrase_of(model_lemma)
        if phrase.part_of_speech != "noun":
            return super().fit(before, term, None, model_lemma, model_form)
        context, noun = context_of(before), phrase.noun
        is_noun = model.part_of_speech == "noun"
        slots = _slots(model, model_form, context) if is_noun else _slots_after(context)
        fitting = _fitting(model if is_noun else None, slots, context)
        slots = fitting or slots
        if plural and slots[0].case != "nominative" and not any(slot.plural for slot in slots):
            slots = [Slot(slot.case, True) for slot in slots]  # no verb has to agree with it
        slots = [slot for slot in slots if slot.plural == plural] or slots
        found = []
        for slot in slots:
            has_plural = bool(noun.plurals or noun.adjective_stem)
            own = Slot(slot.case, noun.is_plural or (slot.plural and has_plural))
            # Words that do not agree with the noun after them are not its article.
            may_turn = fitting and (noun.gender or own.plural)
            mended = context.turned(noun.gender or "neuter", own) if may_turn else before
            found += [(mended, form) for form in phrase.declined(own, context.declension)]
        return list(dict.fromkeys(found))

    def before_noun(self, before: str, form: str, after: str) -> list[tuple[str, str]]:
        """An adjective takes an ending, and a noun becomes a part of the other."""
        following, phrase = _NOUN_AFTER.match(after), phrase_of(form)
        if following and phrase.part_of_speech == "noun" and not phrase.adjectives:
            return [(form, "-" + after[1:])]
        if not following or phrase.part_of_speech != "adjective" or declined_stem(form):
            return []
        noun, context = noun_of(following[1]), context_of(before)
        gender = noun.gender or "neuter"
        slots = [Slot(case, noun.is_plural) for case in context.cases]
        slots = [slot for slot in slots if context.fits(gender, slot)] or slots
        endings = distinct(adjective_ending(gender, slot, context.declension) for slot in slots)
        return [(_with_ending(phrase, ending), after) for ending in endings]

    def participle(self, verb: str) -> str:
        phrase = phrase_of(verb)
        return phrase.with_head(verb_of(phrase.head.text).participle)

    def without_particle(self, verb: str, after: str) -> str:
        return without_particle(verb, after) if is_verb(verb) else after

    def splits(self, term: str) -> bool:
        phrase = phrase_of(term)
        return phrase.part_of_speech == "verb" and bool(verb_of(phrase.head.text).particle)

    def _occurrences(self, term: str, text: str) -> Iterable[range]:
        return occurrences(term, text)

    def _forms(self, term: str) -> Iterable[str]:
        phrase = phrase_of(term)
        if phrase.part_of_speech == "noun":
            for slot in SLOTS:
                yield from phrase.declined(slot, "weak")[:1]
                yield from phrase.declined(slot, "strong")[:1]
            for slot in SLOTS:
                yield from phrase.declined(slot, "weak")
        elif phrase.part_of_speech == "verb":
            is_phrase = phrase.head.text != term
            for name, form in verb_of(phrase.head.text).forms().items():
                if " " not in form and not (is_phrase and "participle in" in name):
                    yield phrase.with_head(form)
        elif phrase.part_of_speech == "adjective":
            yield from (_with_ending(phrase, ending) for ending in ENDINGS)


def _with_ending(adjective: Phrase, ending: str) -> str:
    word = adjective.head.text
    return adjective.with_head((declined_stem(word) or stem_of(word)) + ending)


def _fits(model: Phrase, slot: Slot, context: Context) -> bool:
    genders = (model.noun.gender,) if model.noun.gender else _GENDERS
    return any(context.fits(gender, slot) for gender in genders)


def _slots(model: Phrase, model_form: str, context: Context) -> list[Slot]:
    """The slots that the stand-in may be in, by its own ending and by the words before it."""
    cases = dict.fromkeys([*context.cases, *CASES])
    slots = [Slot(case, plural) for plural in (False, True) for case in cases]

    def has_form(slot: Slot) -> bool:
        forms = model.declined(slot, context.declension)
        is_number = slot.plural or not model.noun.is_plural
        return is_number and model_form.lower() in map(str.lower, forms)

    # Each test narrows the choice only if something passes, since models make slips too.
    slots = [slot for slot in slots if has_form(slot)] or slots
    slots = [slot for slot in slots if _fits(model, slot, context)] or slots
    return [slot for slot in slots if slot.case in context.cases] or slots


def _slots_after(context: Context) -> list[Slot]:
    return [Slot(case, plural) for plural in (False, True) for case in context.cases]


def _fitting(model: Phrase | None, slots: list[Slot], context: Context) -> list[Slot]:
    """The slots that the words before the noun agree with. They count for more than its ending."""
    if model and (found := [slot for slot in slots if _fits(model, slot, context)]):
        return found
    if model and context.may_be_pronoun:
        return []
    numbers = {slot.plural for slot in slots}
    open_slots = [slot for slot in _slots_after(context) if slot.plural in numbers]
    own = [slot for slot in open_slots if model and _fits(model, slot, context)]
    return own or [s for s in open_slots if any(context.fits(gender, s) for gender in _GENDERS)]


def _verb_form_names(model: Phrase, model_form: str, before: str) -> list[str]:
    verb, written = verb_of(model.head.text), model_form.lower()
    forms = verb.forms()
    names = [name for name, form in forms.items() if written in (form, form[len(verb.particle) :])]
    # "Erstellt" is a participle only where an auxiliary calls for one.
    clause = before.rpartition(",")[2].lower().split()
    if "third person" in names and clause and not _TAKE_PARTICIPLE.intersection(clause):
        names.sort(key=lambda name: name != "third person")
    return names
