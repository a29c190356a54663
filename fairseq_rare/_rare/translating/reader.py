"""Read text for a model that has a prepared folder, whether the text is raw or tokenised."""

from __future__ import annotations

from dataclasses import replace

import regex

from ..._checks.check import applicable, with_numbers
from ..._checks.comparison import Original
from ..._languages.pair import Languages
from ..._pipeline.job import Job
from ..._pipeline.readers import BYTE_ORDER_MARK, Reader
from ..._pipeline.segments import (
    Segment,
    Sentence,
    guided,
    offsets_inside,
    parse_plain,
    parse_raw,
    sentences_between,
)
from ..._pipeline.splitting import MAX_SENTENCE_CHARACTERS
from ..._pipeline.terms.labels import with_terms_settled
from ..._pipeline.translation import Input
from ..._text.kinds import Kind, is_reserved
from ..._text.protected import find_protected
from ..._text.sentences import full_stops
from ..._text.spans import Span, with_spans
from ..methods.base import Method
from .words import Tokenizing, WordCutter

_MAY_BE_MARKUP = regex.compile(r"(?<!\S)[%{<$]\S+")


class FolderReader(Reader):
    def __init__(
        self,
        method: Method,
        tokenizer: Tokenizing | None,
        restores: bool = True,
        paragraphs: bool = False,
    ) -> None:
        """With no `tokenizer`, the text is tokenised: one sentence a line, or `paragraphs`.

        Unless it `restores`, the model's own output is wanted, and nothing is checked.
        """
        self.method = method
        self.restores = restores
        self.cutter = WordCutter(method.resources, tokenizer)
        self.languages = Languages(method.source.style.lang, method.target.style.lang)
        self._paragraphs = paragraphs

    def parse(self, given: Input) -> Segment:
        given = replace(given, text=given.text.lstrip(BYTE_ORDER_MARK))
        if not self.cutter.raw:
            segment = self._parse_tokenised(given)
        elif self.restores:
            segment = parse_raw(
                given.text, self.languages.source, given.glossary, given.placeholders
            )
        else:
            segment = parse_plain(given.text)
        return replace(segment, sentences=guided(segment.sentences, given.guide))

    def start_job(self, segment: Segment, sentence: Sentence) -> Job:
        if not self.restores:
            return Job(segment, sentence, original=None)
        text = sentence.text
        spans = with_spans(sentence.spans, self.cutter.fragile_spans(text))
        sentence = replace(sentence, spans=applicable(spans, text, self.languages))
        if not sentence.has_words:
            sentence = with_terms_settled(sentence, self.languages)
        # The method finds the numbers among the words, so only the check needs them as spans.
        checked_spans = sentence.spans
        if len(text) <= MAX_SENTENCE_CHARACTERS:
            checked_spans = with_numbers(sentence.spans, text, self.languages)
        original = Original(text, checked_spans, self.languages, segment.placeholders)
        return Job(segment, sentence, original)

    def forces(self, job: Job, span: Span) -> bool:
        """A closed vocabulary has no other way to say a span, so each that is lost is forced in."""
        return True

    def _parse_tokenised(self, given: Input) -> Segment:
        text = " ".join(given.text.split())
        spans = self._markup_among_tokens(text, given) if self.restores else []
        if given.glossary:
            any_case = self.method.source.style.lowercased
            spans = with_spans(given.glossary.find(text, spans, any_case), spans)
        stops = []
        if self._paragraphs:
            stops = full_stops(text, offsets_inside(spans), inside_words=False)
        sentences = sentences_between([0, *stops, len(text)], text, spans)
        return Segment(given.text, text, sentences, tokenised=True)

    def _markup_among_tokens(self, text: str, given: Input) -> list[Span]:
        """Return the placeholders and tags that tokenising has left whole."""
        spans = []
        for token in _MAY_BE_MARKUP.finditer(text):
            if token[0] in self.method.source.known or is_reserved(token[0]):
                continue
            for span in find_protected(token[0], given.placeholders):
                if span.text == token[0] and span.kind in (Kind.PLACEHOLDER, Kind.TAG):
                    spans.append(replace(span, breaks=False).moved(token.start()))
        return spans
