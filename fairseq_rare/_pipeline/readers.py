"""A reader cuts a text into sentences, and finds the spans that its kind of model needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace

import regex

from .._checks.check import with_numbers
from .._checks.comparison import Original
from .._languages.pair import Languages
from .._numbers import NumberSpan
from .._text.kinds import Kind
from .._text.protected import is_count
from .._text.spans import Span
from .alphabet import SourceAlphabet
from .job import Job
from .layout import in_sentence_case
from .segments import Segment, Sentence, parse_plain, parse_raw
from .splitting import MAX_SENTENCE_CHARACTERS
from .terms.labels import terms_need_engine, with_terms_settled
from .translation import Input

BYTE_ORDER_MARK = "\ufeff"

_MAY_BE_TICKER = regex.compile(r"\$[a-z]+")
"""Such a word is a variable in a program's message, but a share's symbol in a social post."""


class Reader(ABC):
    @abstractmethod
    def parse(self, given: Input) -> Segment:
        """Cut a text into sentences, with the spans that any model must get right."""

    @abstractmethod
    def start_job(self, segment: Segment, sentence: Sentence) -> Job:
        """Return the job for one sentence, with any further spans that this model needs."""

    def needs_engine(self, job: Job) -> bool:
        """Tell whether a sentence has words. One that has only spans is written without a model."""
        if job.original is None or job.segment.tokenised or job.sentence.has_words:
            return True
        if terms_need_engine(job.sentence):
            return True
        return not all(map(_can_be_written_alone, job.sentence.spans))

    def forces(self, job: Job, span: Span) -> bool:
        """Tell whether a span that no try could place is put in by force.

        A number or a term is not, since the engine may have said it in a way that we cannot read.
        """
        is_declared = bool(job.segment.placeholders.formats) or is_count(span)
        if _MAY_BE_TICKER.fullmatch(span.text) and not is_declared:
            return False
        return span.kind not in (Kind.NUMBER, Kind.TERM)


def _can_be_written_alone(span: Span) -> bool:
    if isinstance(span, NumberSpan):
        return span.can_write or not any(map(str.isalpha, span.text))
    return True


class RawReader(Reader):
    """Reads raw text for a model that has no prepared folder, or for a function or a command."""

    def __init__(self, languages: Languages, alphabet: SourceAlphabet) -> None:
        self._languages = languages
        self._alphabet = alphabet

    def parse(self, given: Input) -> Segment:
        text = given.text.lstrip(BYTE_ORDER_MARK)
        return parse_raw(text, self._languages.source, given.glossary, given.placeholders)

    def start_job(self, segment: Segment, sentence: Sentence) -> Job:
        languages = self._languages
        # A longer sentence will be split, and its parts are read when their turn comes.
        if len(sentence.text) <= MAX_SENTENCE_CHARACTERS or not sentence.parts(False):
            sentence = in_sentence_case(sentence, languages.source)
            sentence = replace(
                sentence, spans=with_numbers(sentence.spans, sentence.text, languages)
            )
            sentence = self._alphabet.with_unreadable_spans(sentence)
            sentence = with_terms_settled(sentence, languages)
        original = Original(sentence.text, sentence.spans, languages, segment.placeholders)
        return Job(segment, sentence, original)


class PlainReader(Reader):
    """Takes each line as it is, and has nothing checked, for a model's own output."""

    def parse(self, given: Input) -> Segment:
        return parse_plain(given.text.lstrip(BYTE_ORDER_MARK))

    def start_job(self, segment: Segment, sentence: Sentence) -> Job:
        return Job(segment, sentence, original=None)
