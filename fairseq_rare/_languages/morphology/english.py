"""The little grammar of English that a glossary needs, as a source and as a target."""

from __future__ import annotations

import regex

from ..grammar import article_for
from .analysis import FormChoice, Joined, PartOfSpeech, SourceForm
from .general import Morphology, changed_words, known_if
from .words import starts_sentence

CONTEXT = 40
"""This many characters before a word are searched for its subject or its article."""

_ARTICLE_AT_END = regex.compile(r"(?r)(?<![\w'’-])([Aa]n?)\s+[\"“(]?\Z")
_PARTICIPLE_ENDING = regex.compile(r"(?i)(?:ed|ing)\b")
_MAY_BE_PLURAL = regex.compile(r"(?i)[^siu]s\b|data\b")
_BEFORE_FINITE_VERB = regex.compile(
    r"(?i)(?:\b(?:I|we|they|he|she)|(?:^|, |\b(?:and|but|if|when|that|then) )you) $"
)
_BEFORE_INFINITIVE = regex.compile(
    r"(?i)\b(?:please|cannot|must|should|would|could|might|\w+n['’]t"
    r"|(?:you|we|they|I|it) (?:can|will|may)) $(?<!(?:is|are|was|were)n['’]t )"
)
_BEFORE_NOUN = regex.compile(r"(?i)\b(?:the|an?|your) $")
_AFTER_IMPERATIVE = regex.compile(r" (?:the|an?|your|it|them|you|(?!only)\w{3,}ly)\b")
"""This follows a verb that starts a sentence: *Order the parts*, *Brake gently*, *Will you*."""


class English(Morphology):
    has_grammar = True
    has_agreement = False

    def source_form(self, entry: str, sentence: str, place: range) -> SourceForm:
        text = sentence[place.start : place.stop]
        changed = changed_words(entry, text)
        if any(_PARTICIPLE_ENDING.search(word) for word in changed):
            is_past = not any(word.endswith("ing") for word in changed)
            return SourceForm(inflected=True, participle=True, past=is_past)
        if changed:
            return SourceForm(inflected=True, plural=True)
        if _MAY_BE_PLURAL.search(text):
            return SourceForm(plural=None)
        before = _text_before(sentence, place)
        return SourceForm(has_subject=_BEFORE_FINITE_VERB.search(before) is not None)

    def use_in(self, sentence: str, place: range) -> PartOfSpeech | None:
        word = sentence[place.start : place.stop]
        before = _text_before(sentence, place)
        if not word.isalpha():
            return None
        if not word.islower():
            is_first = starts_sentence(sentence, place.start)
            if is_first and _AFTER_IMPERATIVE.match(sentence, place.stop):
                return "verb"
            return None
        if _BEFORE_FINITE_VERB.search(before) or _BEFORE_INFINITIVE.search(before):
            return "verb"
        if _BEFORE_NOUN.search(before) and not _PARTICIPLE_ENDING.search(word):
            return "noun"
        return None

    def form_choice(
        self, term: str, source: SourceForm, model_lemma: str = "", model_form: str = ""
    ) -> FormChoice:
        """English has no gender or case, so only a model's own ending can be unknown."""
        if not model_lemma or model_form.lower() == model_lemma.lower():
            return FormChoice.KNOWN
        best_form = self.inflect_like(term, model_lemma, model_form)[0]
        return known_if(best_form != term or term[-1:] == model_form[-1:])

    def join(self, before: str, form: str, after: str) -> Joined:
        article = _ARTICLE_AT_END.search(before)
        if form and article:
            is_first = starts_sentence(before, article.start())
            mended = article_for(article[1], form, is_first, self.lang)
            before = before[: article.start(1)] + mended + before[article.end(1) :]
        return super().join(before, form, after)


def _text_before(sentence: str, place: range) -> str:
    return sentence[max(place.start - CONTEXT, 0) : place.start]
