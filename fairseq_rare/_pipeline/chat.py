"""The pipeline for a chat model, which reads a paragraph whole and with its tags.

A text whose tags it does not get right goes through the loop once more without them, and they are
projected as for any other model.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from .._checks.faults import WHOLE_TEXT_KINDS, Fault, FaultKind, severity
from .._engines.engine import Engine, MessageNotes
from .._languages.pair import Languages
from .._terms.term import Term
from .._text.edits import Placed
from .._text.protected import find_protected
from .._text.tags import take_out_pairs
from .alphabet import SourceAlphabet
from .chat_strategies import (
    AskAgain,
    AskWithSubstitutes,
    Cutoff,
    FirstAsk,
    Objection,
    is_about_kept_tag,
)
from .job import Candidate, Job, Try
from .pipeline import Pipeline
from .readers import BYTE_ORDER_MARK, RawReader
from .result import Result, TranslatedSentence, all_pairs
from .segments import Segment, Sentence, parse_raw
from .splitting import MAX_SENTENCE_SPANS
from .substitution import ModelProfile
from .translation import Input
from .unknown import UnknownFiller

MAX_PARAGRAPH_CHARACTERS = 1500
"""Sentences are sent together up to this length, since one fault has them all translated again."""

_PLURAL_FORM = regex.compile(r"msgstr\[\d+\]\Z")
"""A PO file adds this to a context, so that a memory can tell its plural forms apart."""
_NO_TRANSLATION = (FaultKind.EMPTY, FaultKind.COMMENTARY, FaultKind.LOOP, FaultKind.ADDITION)


def chat_pipeline(engine: Engine, languages: Languages) -> ChatPipeline:
    alphabet = SourceAlphabet(engine, languages.source, None)
    filler = UnknownFiller(engine, languages.target, None)
    model = ModelProfile(languages, alphabet, filler, has_scores=False)
    ask_again, substitute = AskAgain(model), AskWithSubstitutes(model)
    strategies = [FirstAsk(model), ask_again, ask_again, substitute, substitute]

    reader = ParagraphReader(languages, alphabet, keeps_tags=False)
    # The memory's pairs are in the prompt, so they need not compete with the translation.
    without_tags = ChatPipeline(engine, reader, strategies, "repair", follows_memory=False)
    reader = ParagraphReader(languages, alphabet, keeps_tags=True)
    return replace(without_tags, reader=reader, without_tags=without_tags)


class ParagraphReader(RawReader):
    """Reads each paragraph as one sentence."""

    def __init__(self, languages: Languages, alphabet: SourceAlphabet, keeps_tags: bool) -> None:
        super().__init__(languages, alphabet)
        self._keeps_tags = keeps_tags

    def parse(self, given: Input) -> Segment:
        segment = super().parse(given)
        if self._keeps_tags and segment.pairs:
            text, lang = given.text.lstrip(BYTE_ORDER_MARK), self._languages.source
            tagged = parse_raw(text, lang, given.glossary, given.placeholders, keeps_tags=True)
            if tagged.kept_tags and not _hides_words(tagged, segment):
                segment = tagged
        notes = MessageNotes(_PLURAL_FORM.sub("", given.context), given.comment, given.max_length)
        return replace(segment, sentences=_paragraphs(segment), notes=notes)


@dataclass(frozen=True)
class ChatPipeline(Pipeline):
    without_tags: Pipeline | None = None
    """This is the same pipeline, with a reader that takes the tags out."""

    def translate_nbest(self, inputs: Sequence[Input]) -> list[list[Result]]:
        nbests = super().translate_nbest(inputs)
        if self.without_tags is None:
            return nbests
        failed = []
        for index, (result,) in enumerate(nbests):
            if result.segment.kept_tags and (_lost_tags(result) or _is_broken(result)):
                failed.append(index)
        retried = self.without_tags.translate_nbest([inputs[index] for index in failed])
        for index, (projected,) in zip(failed, retried, strict=True):
            (first,) = nbests[index]
            if _lost_tags(first) or not _is_broken(projected):
                nbests[index] = [_with_earlier_tries(projected, first)]
        return nbests

    def _finished(self, sentence: TranslatedSentence) -> TranslatedSentence:
        nbest = [_fit_to_write(sentence.job, candidate) for candidate in sentence.nbest]
        return super()._finished(replace(sentence, nbest=nbest))


def _paragraphs(segment: Segment) -> list[Sentence]:
    """Join the sentences that have no more than a space or two between them."""
    paragraphs: list[Sentence] = []
    for sentence in segment.sentences:
        if paragraphs and _can_be_joined(paragraphs[-1], sentence, segment.text):
            first = paragraphs[-1]
            text = first.text + segment.text[first.end : sentence.start] + sentence.text
            moved = [span.moved(sentence.start - first.start) for span in sentence.spans]
            paragraphs[-1] = Sentence(first.start, text, [*first.spans, *moved])
        else:
            paragraphs.append(sentence)
    return paragraphs


def _can_be_joined(first: Sentence, second: Sentence, text: str) -> bool:
    return (
        text[first.end : second.start] in ("", " ", "  ")
        and second.end - first.start <= MAX_PARAGRAPH_CHARACTERS
        and len(first.spans) + len(second.spans) <= MAX_SENTENCE_SPANS
    )


def _hides_words(tagged: Segment, untagged: Segment) -> bool:
    """Tell whether markup cuts a word or a term in two, or makes words look like a tag."""
    for pair in all_pairs(untagged.pairs):
        if pair.is_entity or pair.opening.text == "<":
            return True
    return bool(_terms_of(untagged) - _terms_of(tagged))


def _terms_of(segment: Segment) -> Counter[str]:
    terms: Counter[str] = Counter()
    for sentence in segment.sentences:
        terms.update(span.text for span in sentence.spans if isinstance(span, Term))
    return terms


def _fit_to_write(job: Job, candidate: Candidate) -> Candidate:
    """Put the source in the place of a reply that is no translation, and drop the objections."""
    faults = [fault for fault in candidate.faults if not isinstance(fault, Objection)]
    for fault in sorted(faults, key=severity):
        if isinstance(fault, Cutoff) or (fault.certain and fault.kind in _NO_TRANSLATION):
            placed = [Placed(span, span.place) for span in job.sentence.spans if span.is_protected]
            reason = Fault(fault.kind, f"{fault.message}, so the source was copied")
            return replace(
                candidate, text=job.sentence.text, written=[], placed=placed, faults=[reason]
            )
    return replace(candidate, faults=faults)


def _lost_tags(result: Result) -> bool:
    """Tell whether a tag is missing, changed, repeated, out of order or left without its words."""
    segment = result.segment
    faults = list(result.faults)
    # Force has put some tags right, and only the chosen try still shows that they were wrong.
    for piece in result.pieces:
        for each in piece.tries:
            if piece.candidate and each.proposal is piece.candidate.proposal:
                faults += each.candidates[0].faults
    if any(is_about_kept_tag(fault, segment) for fault in faults):
        return True
    # A pair may reach over several lines, each of which was checked alone.
    return _markup_of(result.text, segment) != _markup_of(segment.source, segment)


def _markup_of(text: str, segment: Segment) -> tuple[Counter[tuple[str, str]], list[str]]:
    """Return a text's pairs of tags, and in their order the tags that may be halves of a pair."""
    protected = find_protected(text, segment.placeholders)
    pairs: Counter[tuple[str, str]] = Counter()
    halves = []
    for pair in all_pairs(take_out_pairs(text, protected, segment.placeholders.is_message)[2]):
        if pair.closing and pair.words:
            pairs[pair.opening.text, pair.closing.text] += 1
        elif pair.is_half:
            halves.append(pair.opening.text)
    return pairs, halves


def _is_broken(result: Result) -> bool:
    return any(fault.certain and fault.kind in WHOLE_TEXT_KINDS for fault in result.faults)


def _with_earlier_tries(result: Result, earlier: Result) -> Result:
    """Let the record show the tries with tags too, before those without."""
    tries: list[Try] = []
    for piece in earlier.pieces:
        tries += piece.tries
    first, *others = result.pieces
    return replace(result, pieces=[replace(first, tries=[*tries, *first.tries]), *others])
