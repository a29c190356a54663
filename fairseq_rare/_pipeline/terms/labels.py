"""What is decided about a sentence's terms before any model sees it."""

from __future__ import annotations

from dataclasses import replace

from ..._checks.check import applicable
from ..._languages.morphology import morphology_of
from ..._languages.pair import Languages
from ..._terms.term import Term
from ..._text.spans import Span
from ..segments import Sentence


def with_terms_settled(sentence: Sentence, languages: Languages) -> Sentence:
    """Without the terms that do not apply. Where nothing else is left, with the terms inflected."""
    spans = applicable(sentence.spans, sentence.text, languages)
    sentence = replace(sentence, spans=spans)
    if sentence.has_words:
        return sentence
    return replace(
        sentence, spans=[_alone(span, languages.source, languages.target) for span in spans]
    )


def _alone(span: Span, source_lang: str, target_lang: str) -> Span:
    """A label, such as *Folders* or *Shared*, keeps its number, its participle and its capital."""
    if not isinstance(span, Term):
        return span
    if not span.inflects(span.target):
        return replace(span, lemma="")
    morphology, form = morphology_of(target_lang), span.target
    if morphology.analyse(form).part_of_speech == "verb":
        is_past = span.is_participle(source_lang) and "ing" not in span.text.lower().split()[0][-3:]
        form = morphology.participle(form) if is_past else form
    elif span.lemma and span.is_plural(source_lang):
        form = morphology.fit("", form, True)[0][1]
    if span.text[0].isupper():
        form = morphology.join("", form, "").text
    return replace(span, targets=(form,), lemma="")
