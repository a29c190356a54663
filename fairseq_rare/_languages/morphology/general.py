"""Word forms in any language, from the lemmatiser's tables alone."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from os.path import commonprefix

import regex

from ..._text.scripts import UNSPACED
from ..grammar import in_standard_letters, marks_number
from ..lemmas import LONGEST_WORD, has_words, is_lower_case_word, lemmas, listed_forms, listed_lemma
from ..word_edges import without_verb_ending
from .analysis import Analysis, Fitted, FormChoice, Joined, Modifier, PartOfSpeech, SourceForm
from .words import (
    Word,
    are_adjacent,
    cased_like,
    has_fixed_case,
    is_letters,
    rewritten,
    starts_sentence,
    words_of,
)

MAX_FORMS = 12
"""No more forms of a term than this are offered, since a model must score each."""
MAX_FORMS_WITHOUT_CASE = 4
"""A word with more forms than gender and number explain has cases, articles or tenses too."""
MIN_STEM = 4
"""Words that share fewer first letters than this are not taken to be related."""
MAX_ENDING = 3
"""A related word may lack this many of a term's last letters."""
MAX_ACRONYM = 3
"""A word in capitals that is no longer than this is an acronym: IT is not *it*."""

# Korean has spaces, but writes its particles onto the word.
_NO_WORD_BOUNDARIES = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_LAST_VOWEL = regex.compile(r"(?<=..)[aeiouı](?=[^aeiouı]$)")
_ENDING = regex.compile(r"[aeiouyäöüéèê]+[^aeiouyäöüéèê]{0,2}$")
_PLURAL_IN_S = ("ca", "en", "es", "gl", "pt")


class Morphology:
    """A language's word forms. English, German and French refine this with their grammar.

    Several methods take a *model*: the word of the translation whose place a term takes. The
    engine has inflected it for the sentence, so it shows which form the term needs.
    """

    has_grammar = False
    """This is true if we can read all of a word's forms, and not only those of the table."""
    has_agreement = True
    """This is true if several words of a phrase may change at once."""

    def __init__(self, lang: str) -> None:
        self.lang = lang

    # Reading a term in a source text.

    def source_form(self, entry: str, sentence: str, place: range) -> SourceForm:
        """Describe the form in which `sentence` has the glossary's `entry` at `place`."""
        changed = changed_words(entry, sentence[place.start : place.stop])
        if any(word.endswith(("s", "x")) for word in changed):
            return SourceForm(inflected=True, plural=True)
        return SourceForm(inflected=bool(changed), plural=None)

    def use_in(self, sentence: str, place: range) -> PartOfSpeech | None:
        """Return the part of speech of the word at `place`, if its neighbours leave no doubt."""
        return None

    # Finding a term in a translation.

    def find(self, term: str, text: str) -> list[range]:
        """Return where `text` has `term` in any inflection, in order and without overlaps.

        A term with a capital is found only with it. Inside a compound, the range is the term's
        part with its ending.
        """
        term = in_standard_letters(term.strip(), self.lang)
        text = in_standard_letters(text, self.lang)
        if _NO_WORD_BOUNDARIES.search(term):
            return [range(*match.span()) for match in regex.finditer(regex.escape(term), text)]
        if not words_of(term):
            return []
        found: list[range] = []
        for place in sorted(self._occurrences(term, text), key=lambda at: (at.start, -at.stop)):
            if not found or place.start >= found[-1].stop:
                found.append(place)
        return found

    def find_related(self, term: str, text: str) -> list[range]:
        """Return where `text` has words that may be derived from `term`, or be forms of it.

        This is for a text in which `find` sees nothing. It goes by the words' first letters.
        """
        wanted = words_of(in_standard_letters(term, self.lang))
        words = words_of(in_standard_letters(text, self.lang))
        if not wanted:
            return []
        if _NO_WORD_BOUNDARIES.search(term):
            return self.find(without_verb_ending(term), text)
        found = []
        for first in range(len(words) - len(wanted) + 1):
            run = words[first : first + len(wanted)]
            pairs = zip(wanted, run, strict=True)
            if all(self._is_related(entry.text, word.text) for entry, word in pairs):
                found.append(range(run[0].start, run[-1].stop))
        return found

    # Writing a term into a translation.

    def analyse(self, term: str) -> Analysis:
        """Return the term's grammar. Lemma tables do not give it, so here it is "other"."""
        return Analysis("other")

    def mends_agreement(self, old: str, new: str) -> bool:
        """Tell whether a sentence is right once we have written one term in another's place.

        Without a language's genders, that is sure only if its words do not inflect at all.
        """
        return self.has_grammar or not marks_number(self.lang)

    def spellings_in_sentence(self, label: str) -> list[str]:
        """Return how a term is written inside a sentence, if its capital may be a label's only."""
        if not has_words(self.lang):
            return [label, label[:1].lower() + label[1:]]
        words = words_of(label)
        spellings = []
        for word in words:
            is_ordinary = word.text.istitle() and is_lower_case_word(word.text, self.lang)
            spellings.append(word.text.lower() if is_ordinary else word.text)
        return [rewritten(label, words, spellings)]

    def forms(self, term: str) -> list[str]:
        """Return the term as it is given, and then its other forms."""
        return distinct([term, *self._forms(term)])

    def form_choice(
        self, term: str, source: SourceForm, model_lemma: str = "", model_form: str = ""
    ) -> FormChoice:
        """Say whether `fit` can tell the form that `term` needs. Its arguments are explained there.

        With no grammar, we know a form only by analogy with a word that ends as the term does.
        """
        is_model_inflected = bool(model_lemma) and model_form.lower() != model_lemma.lower()
        if not marks_number(self.lang):
            # Nouns have one form here, but verbs may have many.
            if without_verb_ending(term) != term:
                is_model_verb = without_verb_ending(model_lemma) != model_lemma
                return known_if(is_model_verb and not is_model_inflected)
            return known_if(not source.participle or bool(model_lemma and not is_model_inflected))
        forms = {term, *self._forms(term)}
        if model_lemma and has_words(self.lang):
            if not _end_alike(term, model_lemma):
                return FormChoice.UNKNOWN  # Its article and adjectives may be of another gender.
            if is_model_inflected and self._form_by_analogy(term, model_lemma, model_form):
                return FormChoice.KNOWN
            if not is_model_inflected and source.is_dictionary_form:
                return FormChoice.KNOWN
        has_no_case = len(forms) <= MAX_FORMS_WITHOUT_CASE
        if source.is_dictionary_form and not is_model_inflected and has_no_case:
            return FormChoice.KNOWN
        return self._choice_among(forms, term, source)

    def inflect_like(
        self, term: str, model_lemma: str, model_form: str, before: str = ""
    ) -> list[str]:
        """Return the forms of `term` that can take the model's place, likeliest first.

        The list is never empty. The arguments are explained at `fit`.
        """
        wanted = _ending(model_lemma, model_form)
        if not wanted:
            return self.forms(term)
        by_analogy = self._form_by_analogy(term, model_lemma, model_form)

        def likeness(form: str) -> tuple[bool, bool, float]:
            ending = _ending(term, form)
            has_last_letter = ending[-1:] == wanted[-1]
            return (
                form == by_analogy,
                has_last_letter,
                SequenceMatcher(None, ending, wanted).ratio(),
            )

        return distinct(sorted([term, *self._forms(term)], key=likeness, reverse=True))

    def fit(
        self,
        before: str,
        term: str,
        plural: bool | None,
        model_lemma: str = "",
        model_form: str = "",
    ) -> list[Fitted]:
        """Return the ways to write `term` after `before`, likeliest first.

        Args:
            before: The sentence up to the model.
            term: The term's dictionary form.
            plural: Whether the source has the term in the plural; None if it does not show.
            model_lemma: The model's dictionary form; empty for a code, which has no grammar.
            model_form: The model as the sentence has it.
        """
        if model_lemma and (not plural or model_form.lower() != model_lemma.lower()):
            forms = self.inflect_like(term, model_lemma, model_form, before)
        elif plural and self.lang in _PLURAL_IN_S:
            forms = self.inflect_like(term, "x", "xs")
        else:
            forms = self.forms(term)
        return [Fitted(before, form) for form in forms]

    def join(self, before: str, form: str, after: str) -> Joined:
        """Write `form` between two pieces of a translation, and mend the words that touch it."""
        first_word = form.partition(" ")[0]
        if starts_sentence(before, len(before)) and not has_fixed_case(first_word):
            form = form[:1].upper() + form[1:]
        return Joined(before + form + after, range(len(before), len(before) + len(form)))

    def before_noun(self, before: str, form: str, after: str) -> list[Modifier]:
        """Return other ways to write `form`, if `after` starts with a noun that it modifies."""
        return []

    def participle(self, verb: str) -> str:
        """Return the past participle, or `verb` itself if the language's grammar is not known."""
        return verb

    def without_particle(self, verb: str, after: str) -> str:
        """Return what follows `verb`, without the part of the verb that stands further on."""
        return after

    def splits(self, term: str) -> bool:
        """Tell whether the term's forms may stand in two places, as *wählen Sie es aus* does."""
        return False

    def _choice_among(self, forms: set[str], term: str, source: SourceForm) -> FormChoice:
        """Say whether the needed form is among the listed ones, when no model shows which."""
        is_phrase = len(words_of(term)) > 1
        if source.participle or source.has_subject or (is_phrase and source.inflected):
            return FormChoice.UNKNOWN
        if source.plural and self.lang in _PLURAL_IN_S and len(forms) <= MAX_FORMS_WITHOUT_CASE:
            return known_if(any(form.endswith("s") for form in forms))
        if 1 < len(forms) <= MAX_FORMS:
            return FormChoice.ONE_OF_FEW
        return FormChoice.UNKNOWN

    def _form_by_analogy(self, term: str, model_lemma: str, model_form: str) -> str | None:
        """Change the term's end as the model's was changed, if that gives a listed form."""
        dropped = _ending(model_form, model_lemma)
        if len(words_of(term)) != 1 or not term.endswith(dropped):
            return None
        form = term.removesuffix(dropped) + _ending(model_lemma, model_form)
        if form in self._forms(term):
            return form
        return None

    def _forms(self, term: str) -> Iterable[str]:
        """Inflect each word in turn, since the head of a phrase is not known here."""
        for word in reversed(words_of(term)):
            if not is_letters(word.text) or has_fixed_case(word.text):
                continue
            forms = listed_forms(word.text, self.lang) or listed_forms(word.text.lower(), self.lang)
            for form in forms:
                yield rewritten(term, [word], [cased_like(word.text, form)])

    def _occurrences(self, term: str, text: str) -> Iterable[range]:
        wanted = words_of(term)
        words = words_of(text)
        for first in range(len(words) - len(wanted) + 1):
            if not self._is_form(term, wanted[0], words[first]):
                continue
            run = words[first : first + len(wanted)]
            pairs = zip(wanted, run, strict=True)
            if all(self._is_form(term, *pair) for pair in pairs) and are_adjacent(run, text):
                yield range(run[0].start, run[-1].stop)

    def _is_form(self, term: str, entry: Word, word: Word) -> bool:
        """Tell whether the text's `word` is an inflection of `entry`, a word of `term`."""
        if has_fixed_case(entry.text):
            return word.text in (entry.text, entry.text + "s")
        if entry.text[0].isupper() and not word.text[0].isupper():
            return False
        is_acronym = word.text.isupper() and 1 < len(word.text) <= MAX_ACRONYM
        if is_acronym and len(words_of(term)) == 1:
            return False
        return self._inflects(term, entry.text.lower(), word.text)

    def _inflects(self, term: str, entry: str, word: str) -> bool:
        if self.has_agreement and len(words_of(term)) > 1:
            # A phrase's adjective is listed in agreement, and not as a lemma: cuenta bancaria.
            return not lemmas(entry, self.lang).isdisjoint(lemmas(word, self.lang))
        return entry in lemmas(word, self.lang)

    def _is_related(self, entry: str, word: str) -> bool:
        """Tell whether the text's `word` has the stem of `entry`, which is a word of a term."""
        if len(word) > LONGEST_WORD:
            return False
        entry_lemmas = lemmas(entry, self.lang)
        word_lemmas = lemmas(word, self.lang)
        if not entry_lemmas.isdisjoint(word_lemmas):
            return entry.islower() or entry == word or not word.islower()
        if not self.has_grammar and self._may_be_unread_form(entry, word):
            return True
        stem = self._stem_of(entry.lower())
        if len(stem) < MIN_STEM:
            is_unlisted = listed_lemma(word.lower(), self.lang) is None
            return is_unlisted and len(stem) > 2 and word.lower().startswith(stem)
        return any(lemma.startswith(stem) for lemma in word_lemmas)

    def _stem_of(self, entry: str) -> str:
        """Return the letters with which every word that is related to `entry` starts."""
        if not self.has_grammar:
            return entry[: max(len(entry) - MAX_ENDING, MIN_STEM)]
        return _stem_of_derived_words(entry)

    def _may_be_unread_form(self, entry: str, word: str) -> bool:
        """Look for what a lemma table misses: compounds, clitics and stems that change."""
        plain_entry = _without_accents(entry)
        plain_word = _without_accents(word)
        if len(plain_entry) > MIN_STEM and plain_entry in plain_word[1:]:
            return True  # användarkontot
        if len(entry) < MIN_STEM or listed_lemma(word.lower(), self.lang) == word.lower():
            return False
        if plain_word.startswith(_LAST_VOWEL.sub("", plain_entry)):
            return True  # İzniniz for izin
        shared = len(commonprefix([plain_entry, plain_word]))
        has_stem = shared >= max(len(plain_entry) / 2, MIN_STEM - 1)
        return has_stem and len(plain_word) - shared <= MAX_ENDING  # Usuń for usuwać, Guárdalo


@lru_cache(maxsize=4096)
def _stem_of_derived_words(entry: str) -> str:
    """Return the stem for a language whose forms we can read, where only derived words are left.

    They keep all but the ending: *Prüfung* gives *prüfen*, but *Nacht* not *nachdem*, nor *Konto*
    *Kontakt*.
    """
    stem = _ENDING.sub("", entry)
    ending = entry[len(stem) :]
    is_telling = len(stem) > MIN_STEM or (len(stem) == MIN_STEM and len(ending) > 1)
    return stem if is_telling else entry


def _without_accents(word: str) -> str:
    decomposed = unicodedata.normalize("NFD", word)
    return "".join(each for each in decomposed if not unicodedata.combining(each)).lower()


def known_if(condition: bool) -> FormChoice:
    if condition:
        return FormChoice.KNOWN
    return FormChoice.UNKNOWN


def changed_words(entry: str, text: str) -> set[str]:
    """Return the words of `text`, in lower case, that `entry` has in another form."""
    return set(text.lower().split()) - set(entry.lower().split())


def distinct(forms: Iterable[str]) -> list[str]:
    """Return the first `MAX_FORMS` different forms, in their order."""
    return list(dict.fromkeys(forms))[:MAX_FORMS]


def _ending(lemma: str, form: str) -> str:
    """Return what `form` has after the letters that it shares with `lemma`."""
    shared = commonprefix([lemma.lower(), form.lower()])
    return form.lower()[len(shared) :]


def _end_alike(term: str, other: str) -> bool:
    """Tell whether two words end in the same letter, which hints at one gender and declension.

    The head of a phrase is its first word or its last, so both must end alike.
    """
    term_words = term.lower().split()
    other_words = other.lower().split()
    if not term_words or not other_words:
        return False
    return all(term_words[index][-1] == other_words[index][-1] for index in (0, -1))
