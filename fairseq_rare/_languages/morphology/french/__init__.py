"""The morphology of French."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ...lemmas import lemmas
from ..analysis import Analysis, Fitted, FormChoice, Gender, Joined, SourceForm
from ..general import Morphology, distinct, known_if
from ..words import words_of
from .context import agreed, elided, ends_in_plural
from .lexicon import (
    AGREEMENTS,
    Agreement,
    Nominal,
    adjective_of,
    conjugation,
    is_adverb,
    is_noun,
    is_verb,
    noun_of,
)
from .phrases import FrenchPhrase, phrase_of

MAX_DISTANCE_TO_COMPLEMENT = 60
"""The rest of a verb phrase is sought within this many characters after the verb."""

# Writers leave the accent off a capital.
_PLAIN_INITIAL = str.maketrans("éèêàâîô", "eeeaaio")
_REFLEXIVE_PRONOUNS = ("me ", "te ", "se ", "nous ", "vous ", "se ")
_PRONOUNS_AFTER_VERB = ("vous", "nous", "il", "elle")


class French(Morphology):
    has_grammar = True

    def find_related(self, term: str, text: str) -> list[range]:
        """We can read all forms, so a noun that is related to a noun is another word."""
        found = []
        for place in super().find_related(term, text):
            words = text[place.start : place.stop].lower()
            if not (self.analyse(term).part_of_speech == "noun" and is_noun(words)):
                found.append(place)
        return found

    def analyse(self, term: str) -> Analysis:
        phrase = phrase_of(term)
        if phrase.part_of_speech != "noun" or phrase.agreement is None:
            return Analysis(phrase.part_of_speech)
        gender: Gender = "feminine" if phrase.agreement.feminine else "masculine"
        return Analysis("noun", gender, phrase.agreement.plural)

    def mends_agreement(self, old: str, new: str) -> bool:
        """We mend the article and the adjectives, but not the participle of *a été supprimé*."""
        return self.analyse(old).gender == self.analyse(new).gender

    def form_choice(
        self, term: str, source: SourceForm, model_lemma: str = "", model_form: str = ""
    ) -> FormChoice:
        phrase = phrase_of(term)
        model = phrase_of(model_lemma)
        if phrase.part_of_speech == "verb":
            if not model_lemma:
                return known_if(source.is_dictionary_form)
            is_verb_too = model.part_of_speech == "verb"
            return known_if(is_verb_too and bool(_conjugated_like(phrase, model, model_form)))
        if phrase.part_of_speech == "adjective" and model.agreement is None:
            return FormChoice.ONE_OF_FEW
        if phrase.part_of_speech == "noun":
            # A word that the lexicon lacks is taken for a noun, which the source may belie.
            is_verb_here = source.participle or source.has_subject
            return known_if(not is_verb_here and model.part_of_speech != "verb")
        return FormChoice.KNOWN

    def inflect_like(
        self, term: str, model_lemma: str, model_form: str, before: str = ""
    ) -> list[str]:
        phrase = phrase_of(term)
        model = phrase_of(model_lemma)
        found: list[str] = []
        if phrase.part_of_speech == model.part_of_speech == "verb":
            found = _conjugated_like(phrase, model, model_form)
        elif phrase.agreement and model.agreement:
            own = phrase.agreement
            agreements = _agreements_of_model(model, model_form.lower(), before)
            if model.part_of_speech == "adjective" and adjective_of(term.lower()):
                # Many words are both, such as "patient". The model says which is meant.
                phrase = replace(phrase, part_of_speech="adjective")
            elif phrase.part_of_speech == "noun":
                numbers = [own.plural or each.plural for each in agreements]
                agreements = [Agreement(own.feminine, plural) for plural in numbers]
            found = [phrase.declined(each) for each in agreements]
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
        if phrase.part_of_speech != "noun" or phrase.agreement is None:
            return super().fit(before, term, None, model_lemma, model_form)
        if model_lemma and phrase_of(model_lemma).agreement:
            forms = self.inflect_like(term, model_lemma, model_form, before)
        else:
            forms = self.forms(term)
            if plural or ends_in_plural(before):
                forms.reverse()
        return [Fitted(_agreeing_with(before, form), form) for form in forms]

    def join(self, before: str, form: str, after: str) -> Joined:
        if words_of(form):
            before = elided(before, form, phrase_of(form).agreement)
        return super().join(before, form, after)

    def participle(self, verb: str) -> str:
        phrase = phrase_of(verb)
        for name in conjugation(phrase.head.text.lower()):
            if name.startswith("participle"):
                return _conjugated(phrase, name)
        return verb

    def _forms(self, term: str) -> Iterable[str]:
        phrase = phrase_of(term)
        if phrase.part_of_speech == "verb":
            return [_conjugated(phrase, name) for name in conjugation(phrase.head.text.lower())]
        if phrase.part_of_speech == "noun" and phrase.agreement:
            return [phrase.declined(Agreement(phrase.agreement.feminine, plural=True))]
        is_plural = bool(phrase.agreement and phrase.agreement.plural)
        return [phrase.declined(each) for each in AGREEMENTS if each.plural or not is_plural]

    def _occurrences(self, term: str, text: str) -> Iterable[range]:
        phrase = phrase_of(term)
        if phrase.part_of_speech == "verb":
            return self._verb_phrases(phrase, text)
        return super()._occurrences(term, text)

    def _verb_phrases(self, phrase: FrenchPhrase, text: str) -> Iterator[range]:
        """The pronoun changes with the subject, and adverbs come in: *ne prend pas en charge*."""
        complement = phrase.term[phrase.head.stop :].strip()
        verbs = super()._occurrences(phrase.head.text, text)
        if not words_of(complement):
            yield from verbs
            return
        complements = {place.start: place for place in super()._occurrences(complement, text)}
        for verb in verbs:
            for word in words_of(text[verb.stop : verb.stop + MAX_DISTANCE_TO_COMPLEMENT]):
                place = complements.get(verb.stop + word.start)
                if place:
                    yield range(verb.start, place.stop)
                    break
                if not is_adverb(word.text) and word.text not in _PRONOUNS_AFTER_VERB:
                    break

    def _inflects(self, term: str, entry: str, word: str) -> bool:
        lower = word.lower().replace("œ", "oe")
        if lower in _spellings(entry):
            return True
        if word[0].isupper() and lower in _without_initial_accent(entry):
            return True
        return not is_noun(entry) and entry in lemmas(word, "fr")


def _agreeing_with(before: str, form: str) -> str:
    phrase = phrase_of(form)
    if phrase.part_of_speech != "noun" or phrase.agreement is None:
        return before
    return agreed(before, form, phrase.agreement)


@lru_cache(maxsize=4096)
def _spellings(word: str) -> frozenset[str]:
    """Return the forms of each kind of word that this can be."""
    forms = {word}
    if is_verb(word):
        for form in conjugation(word).values():
            # "Infections" could be a form of "infecter", but it is the noun nearly every time.
            if not (form.endswith("ions") and is_noun(form)):
                forms.add(form)
    adjective = adjective_of(word)
    if len(word) > 2 and (is_noun(word) or not adjective):
        forms.update(_possible_forms(noun_of(word)))
    # As adjectives "donnée" and "sortie" would match every form of their verbs' participles.
    if adjective and not (is_noun(word) and adjective.agreement.feminine):
        forms.update(_possible_forms(adjective))
    return frozenset(form.replace("œ", "oe") for form in forms)


def _possible_forms(nominal: Nominal) -> Iterator[str]:
    """Yield the forms that a term may take. One that is given in the plural stays a plural."""
    for agreement, form in nominal.forms.items():
        if agreement.plural or not nominal.agreement.plural:
            yield form


def _without_initial_accent(word: str) -> set[str]:
    return {form[0].translate(_PLAIN_INITIAL) + form[1:] for form in _spellings(word)}


def _conjugated_like(verb: FrenchPhrase, model: FrenchPhrase, model_form: str) -> list[str]:
    own_forms = conjugation(verb.head.text.lower())
    found = []
    for name, form in conjugation(model.head.text.lower()).items():
        if name in own_forms and model_form.lower() in (form, model.with_head(form).lower()):
            found.append(_conjugated(verb, name))
    return found


def _conjugated(verb: FrenchPhrase, name: str) -> str:
    """Return the form of this name. A reflexive pronoun follows the person."""
    head = conjugation(verb.head.text.lower())[name]
    form = verb.with_head(head)[verb.head.start :]
    is_reflexive = verb.head.start > 0
    if not is_reflexive or name.startswith("participle"):
        return form
    pronoun = "se "
    if not name.startswith(("infinitive", "present participle")):
        pronoun = _REFLEXIVE_PRONOUNS[int(name[-1])]
    return elided(pronoun, form, None) + form


def _agreements_of_model(model: FrenchPhrase, written: str, before: str) -> list[Agreement]:
    """Return the genders and numbers that the engine's word may have, likeliest first."""
    head = model.head.text.lower()
    adjective = adjective_of(head)
    nominal = adjective or noun_of(head)
    found = []
    for agreement, form in nominal.forms.items():
        if model.with_head(form).lower() == written:
            found.append(agreement)
    if not found:
        found = [each for each in noun_of(head).forms if model.declined(each).lower() == written]
    # Where the form leaves them open, the words before it tell.
    likeliest = Agreement(feminine=False, plural=ends_in_plural(before))
    if adjective:
        likeliest = _agreement_of_last_noun(before) or likeliest
    return sorted(found, key=lambda each: (each.plural != likeliest.plural, each != likeliest))


def _agreement_of_last_noun(before: str) -> Agreement | None:
    for word in reversed(words_of(before)[-3:]):
        lower = word.text.lower()
        if len(lower) > 3 and is_noun(lower):  # "Est", "son" and "pas" are nouns too.
            return noun_of(lower).agreement
    return None
