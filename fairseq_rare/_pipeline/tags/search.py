"""Find each phrase in its sentence's translation, by the cheapest means that settles it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from ..._engines.engine import Engine
from ..segments import Sentence
from .alignment import Alignment, Tokens
from .clues import Clue, Fit, best_fits, place_clue, projected_clue, spelling_clue

Translate = Callable[[Sequence[Sentence]], list[str]]

# Without these limits, the time for a sentence would grow with the square of its length.
MAX_SEARCHES = 12
"""How many of a sentence's phrases may each have it translated once more."""
MAX_TOKENS = 200
"""In a longer translation, only exact matches are looked for."""
_PHRASES_LENGTH = 3
"""Nested phrases are translated alone until they add up to this many times the sentence."""
_MARKS = ('""', "[]", "()")
_ALONE, _MARKED, _PROJECTED, _LINKED, _COPIED = 0.7, 1.0, 0.6, 1.0, 0.3
"""The weights of the clues."""
_SURE = 0.6
"""A run that is less like every clue is a guess."""
_FREE = 0.8
"""The share of a run that must be no other phrase's. A long one may close around a stray word."""
_RIVALS = 4
_SCORE = 0.3
"""The weight of the model's log probability."""


@dataclass
class _Search:
    alignment: Alignment
    phrase: range
    clues: list[Clue] = field(default_factory=list)
    fits: list[Fit] = field(default_factory=list)

    @property
    def marks(self) -> str:
        """A kind that the sentence has none of, if there is one."""
        keys = self.alignment.source.keys + self.alignment.output.keys
        return min(_MARKS, key=lambda marks: keys.count(marks[0]))


def find_phrases(alignments: Sequence[Alignment], translate: Translate, engine: Engine) -> None:
    """Give every phrase that is wanted a place, if need be a guess."""
    for alignment in alignments:
        for phrase in alignment.open:
            if phrase == alignment.source.core():
                alignment.settle(phrase, alignment.output.core())
            elif not alignment.is_repeated(phrase) and (run := alignment.copy_of(phrase)):
                alignment.settle(phrase, run)
    searches = _by_the_phrase_alone(alignments, translate)
    _add_marked_translations([s for s in searches if not _add_links(s)], translate)
    for search in searches:
        search.fits = best_fits(search.alignment, search.phrase, search.clues)
    _rescore([s for s in searches if s.fits and s.fits[0].likeness < 1], engine)
    for search in sorted(searches, key=lambda search: -search.fits[0].score if search.fits else 0):
        _settle(search)
    for alignment in alignments:
        for phrase in alignment.open:
            alignment.settle(phrase, alignment.output.core(alignment.guess(phrase)), sure=False)


def _by_the_phrase_alone(alignments: Sequence[Alignment], translate: Translate) -> list[_Search]:
    """Settle the phrases whose own translations are in the output, and return the others."""
    asked = [{phrase: _alone(each, phrase) for phrase in _shortest(each)} for each in alignments]
    sentences = list(dict.fromkeys(sentence for own in asked for sentence in own.values()))
    translations = dict(zip(sentences, map(Tokens, translate(sentences)), strict=True))
    searches = []
    for alignment, own in zip(alignments, asked, strict=True):
        left: list[_Search] = []
        limit = MAX_SEARCHES if len(alignment.output) <= MAX_TOKENS else 0
        for phrase, sentence in own.items():
            core = translations[sentence].core()
            keys = translations[sentence].keys[core.start : core.stop]
            run = alignment.match(phrase, keys) or alignment.copy_of(phrase)
            # Only marks can tell two like phrases apart, or where an article belongs.
            doubtful = run and (
                alignment.is_repeated(phrase) or alignment.has_extra_word(phrase, run)
            )
            if run and (not doubtful or len(left) == limit):
                alignment.settle(phrase, run)
            elif len(left) < limit:
                copied = alignment.source.keys[phrase.start : phrase.stop]
                clues = [spelling_clue(keys, _ALONE), spelling_clue(copied, _COPIED)]
                left.append(_Search(alignment, phrase, clues))
        searches += left
    return searches


def _shortest(alignment: Alignment) -> list[range]:
    phrases = sorted(alignment.open, key=len)
    lengths = list(accumulate(map(len, phrases)))
    return phrases[: bisect_right(lengths, _PHRASES_LENGTH * len(alignment.source))]


def _alone(alignment: Alignment, phrase: range) -> Sentence:
    held = alignment.source.characters(phrase)
    spans = (s for s in alignment.piece.sentence.spans if s.start in held and s.end <= held.stop)
    return Sentence(
        0, alignment.source.spelling(phrase), tuple(s.moved(-held.start) for s in spans)
    )


def _add_links(search: _Search) -> bool:
    """Whether the model says which words it translated by which, beyond the spans."""
    alignment, candidate = search.alignment, search.alignment.piece.candidate
    links = candidate.proposal.links(candidate) if candidate else []
    if not candidate or len(links) <= len(candidate.placed):
        return False
    held = alignment.source.characters(search.phrase)
    tokens = [k for words, run in links if words.start in held for k in alignment.output.over(run)]
    linked = {k for _, run in links for k in alignment.output.over(run)}
    between = range(min(tokens), max(tokens)) if tokens else ()
    search.clues.append(place_clue([*tokens, *(k for k in between if k not in linked)], _LINKED))
    return True


def _add_marked_translations(searches: Sequence[_Search], translate: Translate) -> None:
    """Translate the sentence with the phrase in marks, and see what they enclose then."""
    sentences = [_marked_sentence(search) for search in searches]
    for search, text in zip(searches, translate(sentences), strict=True):
        keys = Tokens(text).keys
        marks = [k for k, key in enumerate(keys) if key in set(search.marks)]
        if len(marks) == 2:
            held = range(marks[0], marks[1] - 1)
            del keys[marks[1]], keys[marks[0]]
            search.clues += [
                spelling_clue(keys[held.start : held.stop], _MARKED),
                projected_clue(keys, held, search.alignment.output, _PROJECTED),
            ]


def _marked_sentence(search: _Search) -> Sentence:
    held = search.alignment.source.characters(search.phrase)
    spans = [
        span.moved(sum(edge <= span.start for edge in (held.start, held.stop)))
        for span in search.alignment.piece.sentence.spans
        if not any(span.start < edge < span.end for edge in (held.start, held.stop))
    ]
    return Sentence(0, _marked(search.alignment.source, search.phrase, search.marks), spans)


def _marked(tokens: Tokens, run: range, marks: str) -> str:
    held, text = tokens.characters(run), tokens.text
    return text[: held.start] + marks[0] + tokens.spelling(run) + marks[1] + text[held.stop :]


def _rescore(searches: Sequence[_Search], engine: Engine) -> None:
    """Ask the model which of the best runs it would rather put the marks around."""
    asked = [(search, fit) for search in searches for fit in search.fits[:_RIVALS]]
    sources = [_marked(s.alignment.source, s.phrase, s.marks) for s, _ in asked]
    targets = [_marked(s.alignment.output, fit.run, s.marks) for s, fit in asked]
    if not asked or not engine.has_scores:
        return
    found = iter(engine.score(sources, targets))
    for search in searches:
        own = [(fit, next(found)) for fit in search.fits[:_RIVALS]]
        best = max(score for _, score in own)
        weight = _SCORE * len(search.alignment.output)  # the engine gives a mean, not a sum
        fits = (replace(fit, score=fit.score + weight * (score - best)) for fit, score in own)
        search.fits = sorted(fits, key=lambda fit: -fit.score)


def _settle(search: _Search) -> None:
    alignment, phrase = search.alignment, search.phrase
    for fit in search.fits:
        free = [alignment.is_free(phrase, k) for k in fit.run]
        if free[0] and free[-1] and sum(free) >= _FREE * len(free):
            alignment.settle(phrase, fit.run, fit.likeness >= _SURE)
            break
