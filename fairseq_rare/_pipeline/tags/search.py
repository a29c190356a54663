"""Find each phrase in its sentence's translation, by the cheapest means that settles it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..._engines.engine import Engine
from ..segments import Sentence
from .alignment import Alignment
from .hints import Fit, Hint, best_fits, place_hint, projected_hint, spelling_hint
from .tokens import Tokens
from .weights import WEIGHTS

Translate = Callable[[Sequence[Sentence]], list[str]]

# Without the next three limits, the time for a sentence would grow with the square of its length.
MAX_SEARCHES = 12
"""This many of a sentence's phrases may each have the sentence translated once more."""
MAX_TOKENS = 200
"""In a translation with more tokens, only exact matches are looked for."""
MAX_PHRASES_LENGTH = 3
"""Nested phrases are translated alone until they add up to this many times the sentence."""

MIN_SURE_LIKENESS = 0.6
"""A run that is less like every hint is a guess."""
MIN_FREE_SHARE = 0.8
"""This share of a run must be no other phrase's. So a long run may close around a stray word."""
RESCORED_FITS = 4
"""The model chooses among this many of the best runs."""

_MARKS = ('""', "[]", "()")
"""One of these pairs is put around a phrase, to see where the model puts it."""


@dataclass
class _Search:
    """What is known so far of a phrase that no exact match has settled."""

    alignment: Alignment
    phrase: range
    hints: list[Hint]
    fits: list[Fit] = field(default_factory=list)

    @property
    def marks(self) -> str:
        """Return the kind of marks that the sentence and its translation have fewest of."""
        keys = self.alignment.source.keys + self.alignment.output.keys
        return min(_MARKS, key=lambda marks: keys.count(marks[0]))

    @property
    def best_score(self) -> float:
        return self.fits[0].score if self.fits else 0.0


def find_phrases(alignments: Sequence[Alignment], translate: Translate, engine: Engine) -> None:
    """Give every phrase that was asked for a place, if need be a guess."""
    for alignment in alignments:
        _settle_whole_and_copied(alignment)
    searches = _settle_by_translating_alone(alignments, translate)

    without_attention = []
    for search in searches:
        if hint := _attention_hint(search):
            search.hints.append(hint)
        else:
            without_attention.append(search)
    _add_hints_from_marks(without_attention, translate)

    for search in searches:
        search.fits = best_fits(search.alignment, search.phrase, search.hints)
    _rescore([search for search in searches if search.fits and search.fits[0].likeness < 1], engine)
    for search in sorted(searches, key=lambda search: -search.best_score):
        _settle_best_fit(search)

    for alignment in alignments:
        for phrase in alignment.unsettled():
            alignment.settle(phrase, alignment.output.core(alignment.guess(phrase)), sure=False)


def _settle_whole_and_copied(alignment: Alignment) -> None:
    for phrase in alignment.unsettled():
        if phrase == alignment.source.core():
            alignment.settle(phrase, alignment.output.core())
        elif not alignment.is_repeated(phrase) and (run := alignment.copy_of(phrase)):
            alignment.settle(phrase, run)


def _settle_by_translating_alone(
    alignments: Sequence[Alignment], translate: Translate
) -> list[_Search]:
    """Settle the phrases whose own translations are in the output, and return the others."""
    phrases_by_alignment = [_phrases_as_sentences(alignment) for alignment in alignments]
    distinct: dict[Sentence, None] = {}
    for phrases in phrases_by_alignment:
        distinct.update(dict.fromkeys(phrases.values()))
    translations = dict(zip(distinct, translate(list(distinct)), strict=True))

    searches = []
    for alignment, phrases in zip(alignments, phrases_by_alignment, strict=True):
        searches_left = MAX_SEARCHES if len(alignment.output) <= MAX_TOKENS else 0
        for phrase, sentence in phrases.items():
            translation = Tokens(translations[sentence])
            keys = translation.keys_of(translation.core())
            run = alignment.match(phrase, keys) or alignment.copy_of(phrase)
            if run and not (searches_left and _needs_marks(alignment, phrase, run)):
                alignment.settle(phrase, run)
            elif searches_left:
                searches_left -= 1
                hints = [
                    spelling_hint(keys, WEIGHTS.translated_alone),
                    spelling_hint(alignment.source.keys_of(phrase), WEIGHTS.copied),
                ]
                searches.append(_Search(alignment, phrase, hints))
    return searches


def _needs_marks(alignment: Alignment, phrase: range, run: range) -> bool:
    """Only marks can tell two like phrases apart, or where an article belongs."""
    return alignment.is_repeated(phrase) or alignment.has_extra_word(phrase, run)


def _phrases_as_sentences(alignment: Alignment) -> dict[range, Sentence]:
    """Return the shortest of the unsettled phrases, each as a sentence of its own."""
    sentences = {}
    tokens_left = MAX_PHRASES_LENGTH * len(alignment.source)
    for phrase in sorted(alignment.unsettled(), key=len):
        tokens_left -= len(phrase)
        if tokens_left < 0:
            break
        characters = alignment.source.characters(phrase)
        spans = []
        for span in alignment.piece.sentence.spans:
            if span.start in characters and span.end <= characters.stop:
                spans.append(span.moved(-characters.start))
        sentences[phrase] = Sentence(0, alignment.source.spelling(phrase), tuple(spans))
    return sentences


def _attention_hint(search: _Search) -> Hint | None:
    """Return a hint if the model says which words it translated by which, beyond the spans."""
    alignment = search.alignment
    candidate = alignment.piece.candidate
    if candidate is None:
        return None
    links = candidate.proposal.links(candidate)
    if len(links) <= len(candidate.placed):
        return None

    characters = alignment.source.characters(search.phrase)
    tokens: list[int] = []
    linked: set[int] = set()
    for in_source, in_output in links:
        run = alignment.output.over(in_output)
        linked.update(run)
        if in_source.start in characters:
            tokens += run
    if tokens:
        tokens += [token for token in range(min(tokens), max(tokens)) if token not in linked]
    return place_hint(tokens, WEIGHTS.attention)


def _add_hints_from_marks(searches: Sequence[_Search], translate: Translate) -> None:
    """Translate the sentence with the phrase in marks, and see what they enclose then."""
    translations = translate([_marked_sentence(search) for search in searches])
    for search, translation in zip(searches, translations, strict=True):
        keys = Tokens(translation).keys
        marks = set(search.marks)
        mark_tokens = [token for token, key in enumerate(keys) if key in marks]
        if len(mark_tokens) != 2:
            continue
        unmarked = [key for key in keys if key not in marks]
        enclosed = range(mark_tokens[0], mark_tokens[1] - 1)
        search.hints += [
            spelling_hint(unmarked[enclosed.start : enclosed.stop], WEIGHTS.between_marks),
            projected_hint(unmarked, enclosed, search.alignment.output, WEIGHTS.place_of_marks),
        ]


def _marked_sentence(search: _Search) -> Sentence:
    source = search.alignment.source
    characters = source.characters(search.phrase)
    edges = (characters.start, characters.stop)
    spans = []
    for span in search.alignment.piece.sentence.spans:
        if not any(span.start < edge < span.end for edge in edges):
            marks_before = sum(edge <= span.start for edge in edges)
            spans.append(span.moved(marks_before))
    return Sentence(0, _marked(source, search.phrase, search.marks), spans)


def _marked(tokens: Tokens, run: range, marks: str) -> str:
    characters = tokens.characters(run)
    before, after = tokens.text[: characters.start], tokens.text[characters.stop :]
    return before + marks[0] + tokens.spelling(run) + marks[1] + after


def _rescore(searches: Sequence[_Search], engine: Engine) -> None:
    """Ask the model which of the best runs it would rather put the marks around."""
    if not searches or not engine.has_scores:
        return
    sources, targets = [], []
    for search in searches:
        search.fits = search.fits[:RESCORED_FITS]
        for fit in search.fits:
            sources.append(_marked(search.alignment.source, search.phrase, search.marks))
            targets.append(_marked(search.alignment.output, fit.run, search.marks))
    all_scores = iter(engine.score(sources, targets))

    for search in searches:
        scores = [next(all_scores) for _ in search.fits]
        weight = WEIGHTS.model_score * len(search.alignment.output)  # A score is a mean, not a sum.
        rescored = []
        for fit, score in zip(search.fits, scores, strict=True):
            rescored.append(replace(fit, score=fit.score + weight * (score - max(scores))))
        search.fits = sorted(rescored, key=lambda fit: -fit.score)


def _settle_best_fit(search: _Search) -> None:
    """Settle the phrase at the best run that other phrases have left free, if there is one."""
    alignment, phrase = search.alignment, search.phrase
    for fit in search.fits:
        is_free = [alignment.is_free(phrase, token) for token in fit.run]
        if is_free[0] and is_free[-1] and sum(is_free) >= MIN_FREE_SHARE * len(is_free):
            alignment.settle(phrase, fit.run, sure=fit.likeness >= MIN_SURE_LIKENESS)
            return
