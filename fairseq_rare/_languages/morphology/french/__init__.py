"""The morphology of French."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ...lemmas import lemmas
from ..analysis import Analysis, Gender, Joined
from ..general import Morphology, distinct
from ..words import words_of
from .context import agreed, elided, ends_in_plural
from .lexicon import SLOTS, Slot, adjective_of, conjugation, is_adverb, is_noun, is_verb, noun_of
from .phrases import Phrase, phrase_of

# Writers leave the accent off a capital.
_PLAIN_INITIAL = str.maketrans("éèêàâîô", "eeeaaio")


class French(Morphology):
    def analyse(self, term: str) -> Analysis:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun" or phrase.slot is None:
            return Analysis(phrase.part_of_speech)
        gender: Gender = "feminine" if phrase.slot.feminine else "masculine"
        return Analysis("noun", gender, phrase.slot.plural)

    def inflect_like(
        self, term: str, model_lemma: str, model_form: str, before: str = ""
    ) -> list[str]:
        phrase, model, written = phrase_of(term), phrase_of(model_lemma), model_form.lower()
        found: list[str] = []
        if phrase.part_of_speech == model.part_of_speech == "verb":
            forms = conjugation(phrase.head.text.lower())
            found = [
                _conjugated(phrase, name)
                for name, form in conjugation(model.head.text.lower()).items()
                if name in forms and written in (form, model.with_head(form).lower())
            ]
        elif phrase.slot and model.slot:
            own, slots = phrase.slot, _slots(model, written, before)
            if model.part_of_speech == "adjective" and adjective_of(term.lower()):
                # Many words are both, such as "patient". The stand-in says which is meant.
                phrase = replace(phrase, part_of_speech="adjective")
            elif phrase.part_of_speech == "noun":
                slots = [Slot(own.feminine, own.plural or slot.plural) for slot in slots]
            found = [phrase.declined(slot) for slot in slots]
        return distinct(found) or self.forms(term)

    def join(self, before: str, form: str, after: str) -> Joined:
        if words_of(form):
            before = elided(before, form, phrase_of(form).slot)
        return super().join(before, form, after)

    def agree(self, before: str, term: str, model_lemma: str) -> list[str]:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun" or phrase.slot is None:
            return [before]
        return [agreed(before, term, phrase.slot)]

    def fit(
        self,
        before: str,
        term: str,
        plural: bool | None,
        model_lemma: str = "",
        model_form: str = "",
    ) -> list[tuple[str, str]]:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun" or phrase.slot is None:
            return super().fit(before, term, None, model_lemma, model_form)
        if model_lemma and phrase_of(model_lemma).slot:
            forms = self.inflect_like(term, model_lemma, model_form, before)
        else:
            forms = self.forms(term)[:: -1 if plural or ends_in_plural(before) else 1]
        return [(self.agree(before, form, model_lemma)[0], form) for form in forms]

    def participle(self, verb: str) -> str:
        phrase = phrase_of(verb)
        names = (n for n in conjugation(phrase.head.text.lower()) if n.startswith("participle"))
        return next((_conjugated(phrase, name) for name in names), verb)

    def _forms(self, term: str) -> Iterable[str]:
        phrase = phrase_of(term)
        if phrase.part_of_speech == "verb":
            return (_conjugated(phrase, name) for name in conjugation(phrase.head.text.lower()))
        if phrase.part_of_speech == "noun" and phrase.slot:
            return [phrase.declined(Slot(phrase.slot.feminine, True))]
        is_plural = bool(phrase.slot and phrase.slot.plural)
        return (phrase.declined(slot) for slot in SLOTS if slot.plural or not is_plural)

    def _occurrences(self, term: str, text: str) -> Iterable[range]:
        phrase = phrase_of(term)
        if phrase.part_of_speech == "verb":
            return self._verb_phrases(phrase, text)
        return super()._occurrences(term, text)

    def _verb_phrases(self, phrase: Phrase, text: str) -> Iterator[range]:
        """The pronoun changes with the subject, and adverbs come in: *ne prend pas en charge*."""
        complement = phrase.term[phrase.head.stop :].strip()
        verbs = super()._occurrences(phrase.head.text, text)
        if not words_of(complement):
            yield from verbs
            return
        complements = {span.start: span for span in super()._occurrences(complement, text)}
        for verb in verbs:
            for word in words_of(text[verb.stop : verb.stop + 60]):
                if span := complements.get(verb.stop + word.start):
                    yield range(verb.start, span.stop)
                    break
                if not is_adverb(word.text) and word.text not in ("vous", "nous", "il", "elle"):
                    break

    def _inflects(self, term: str, entry: str, word: str) -> bool:
        lower = word.lower().replace("œ", "oe")
        spellings = _spellings(entry)
        if lower in spellings or (word[0].isupper() and lower in _without_accents(entry)):
            return True
        return not is_noun(entry) and entry in lemmas(word, "fr")


@lru_cache(maxsize=4096)
def _spellings(word: str) -> frozenset[str]:
    """The forms of each kind of word that this can be. A plural noun stays a plural."""
    forms, adjective = {word}, adjective_of(word)
    if is_verb(word):
        # "Infections" could be a form of "infecter", but it is the noun nearly every time.
        conjugated = conjugation(word).values()
        forms.update(form for form in conjugated if not (form.endswith("ions") and is_noun(form)))
    if len(word) > 2 and (is_noun(word) or not adjective):
        noun = noun_of(word)
        forms.update(form for slot, form in noun.forms.items() if slot.plural >= noun.slot.plural)
    # As adjectives "donnée" and "sortie" would match every form of their verbs' participles.
    if adjective and not (is_noun(word) and adjective.slot.feminine):
        forms.update(
            form for slot, form in adjective.forms.items() if slot.plural >= adjective.slot.plural
        )
    return frozenset(form.replace("œ", "oe") for form in forms)


def _without_accents(word: str) -> set[str]:
    return {form[0].translate(_PLAIN_INITIAL) + form[1:] for form in _spellings(word)}


def _conjugated(verb: Phrase, name: str) -> str:
    """The form of this name. A reflexive pronoun follows the person, and a participle has none."""
    form = verb.with_head(conjugation(verb.head.text.lower())[name])[verb.head.start :]
    if verb.head.start == 0 or name.startswith("participle"):
        return form
    person = 2 if name.startswith(("infinitive", "present participle")) else int(name[-1])
    return elided(("me ", "te ", "se ", "nous ", "vous ", "se ")[person], form, None) + form


def _slots(model: Phrase, written: str, before: str) -> list[Slot]:
    """The stand-in's gender and number. Where its form leaves them open, the word before tells."""
    lower = model.head.text.lower()
    nominal = adjective_of(lower) or noun_of(lower)
    slots = [
        slot for slot, form in nominal.forms.items() if model.with_head(form).lower() == written
    ]
    slots = slots or [
        slot for slot in noun_of(lower).forms if model.declined(slot).lower() == written
    ]
    previous = [word.text.lower() for word in words_of(before)[-3:]]
    noun = next(
        (noun_of(word) for word in reversed(previous) if len(word) > 3 and is_noun(word)), None
    )
    is_adjective = adjective_of(lower) is not None
    likeliest = noun.slot if noun and is_adjective else Slot(False, ends_in_plural(before))
    return sorted(slots, key=lambda slot: (slot.plural != likeliest.plural, slot != likeliest))
