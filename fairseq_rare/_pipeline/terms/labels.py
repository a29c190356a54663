"""Settle a sentence's terms before any model sees it, and write a label without a model."""

from __future__ import annotations

from dataclasses import replace

from ..._checks.check import applicable
from ..._languages.morphology import FormChoice, morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term
from ..._text.spans import Span
from ..segments import Sentence


def with_terms_settled(sentence: Sentence, languages: Languages) -> Sentence:
    """Drop the terms that do not apply. If a term is the only word, give it its final form."""
    sentence = replace(sentence, spans=applicable(sentence.spans, sentence.text, languages))
    if sentence.has_words or len(_inflecting_terms(sentence)) > 1:
        return sentence
    spans: list[Span] = []
    for span in sentence.spans:
        spans.append(_as_label(span, languages) if isinstance(span, Term) else span)
    return replace(sentence, spans=spans)


def terms_need_engine(sentence: Sentence) -> bool:
    """Tell whether a settled sentence that has no other words still needs a model for its terms.

    It does if we could not make a term's form, or if two terms need an order and agreement.
    """
    terms = _inflecting_terms(sentence)
    return len(terms) > 1 or any(term.lemma for term in terms)


def _inflecting_terms(sentence: Sentence) -> list[Term]:
    return [
        span for span in sentence.spans if isinstance(span, Term) and span.inflects(span.target)
    ]


def _as_label(term: Term, languages: Languages) -> Term:
    """Keep the number, the participle and the capital of a label such as *Folders* or *Shared*."""
    if not term.inflects(term.target):
        return replace(term, lemma="")
    form = _label_form(term, languages)
    if form is None:
        return term
    if term.text[0].isupper():
        form = morphology_of(languages.target).join("", form, "").text
    return replace(term, targets=(form,), lemma="")


def _label_form(term: Term, languages: Languages) -> str | None:
    """Return None if we cannot make the form."""
    if not term.lemma:
        return term.target
    morphology = morphology_of(languages.target)
    source = term.source_form(languages.source)
    if morphology.analyse(term.target).part_of_speech == "verb":
        return morphology.participle(term.target) if source.past else None
    if morphology.form_choice(term.target, source) is not FormChoice.KNOWN:
        return None
    return morphology.fit("", term.target, source.plural)[0].form
