"""Put each pair of tags around the translation of the words that it held."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import regex

from .._text.languages import UNSPACED
from .._text.spans import Span
from .._text.tags import TagPair
from .result import Piece, Result, all_pairs
from .segments import Sentence
from .wording import Placed

Translate = Callable[[Sequence[Sentence]], list[str]]

_TOKEN = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+|\S", regex.V1)
_ALIKE = 0.6


def put_tags_back(results: Sequence[Result], translate: Translate) -> list[Result]:
    """`translate` is the pipeline itself, for what it takes to find a phrase's translation."""
    phrases = {
        (row, pair.words, k): phrase
        for row, result in enumerate(results)
        if result.text != result.segment.text
        for pair in all_pairs(result.segment.pairs)
        for k, piece in enumerate(result.pieces)
        if (phrase := _phrase(piece.sentence, pair.words))
    }
    translated = dict(zip(phrases, translate(list(phrases.values())), strict=True))
    tagged = []
    for row, result in enumerate(results):
        places = {}
        for pair in all_pairs(result.segment.pairs):
            own = {k: translated.get((row, pair.words, k)) for k in range(len(result.pieces))}
            places[pair.opening] = _place(result, pair, own)
        tagged.append(_with_tags(result, places) if places else result)
    return tagged


def _phrase(sentence: Sentence, words: range) -> Sentence | None:
    """The part of the sentence that lies in `words`, unless that is all of it or none."""
    start, end = max(words.start - sentence.start, 0), words.stop - sentence.start
    text = sentence.text[start : max(end, 0)]
    if not text.strip() or text == sentence.text:
        return None
    start += len(text) - len(text.lstrip())
    end = start + len(text.strip())
    spans = [s.moved(-start) for s in sentence.spans if start <= s.start and s.end <= end]
    return Sentence(sentence.start + start, text.strip(), spans)


def _place(result: Result, pair: TagPair, phrases: dict[int, str | None]) -> range | None:
    if result.text == result.segment.text:
        return pair.words
    found = []
    for k, piece in enumerate(result.pieces):
        if piece.sentence.start < pair.words.stop and pair.words.start < piece.sentence.end:
            phrase = phrases[k]
            found.append(piece.output if phrase is None else _find(result, piece, pair, phrase))
    ranges = [each for each in found if each]
    return range(ranges[0].start, ranges[-1].stop) if ranges else None


def _find(result: Result, piece: Piece, pair: TagPair, phrase: str) -> range | None:
    """The run of words most like the phrase's own translation; or else what the links say."""
    tokens = list(_TOKEN.finditer(result.text, piece.output.start, piece.output.stop))
    aim = (pair.words.start - piece.sentence.start) / len(piece.sentence.text)
    source = result.segment.text[pair.words.start : pair.words.stop].strip()
    best, best_score = None, _ALIKE
    for wanted in (phrase if source[-1] in ".!?" else phrase.rstrip(".!?"), source):
        matcher = SequenceMatcher(b=wanted.lower(), autojunk=False)
        size = len(_TOKEN.findall(wanted))
        for first in range(len(tokens)):
            for last in tokens[first + max(size - 2, 0) : first + size + 1]:
                run = range(tokens[first].start(), last.end())
                matcher.set_seq1(result.text[run.start : run.stop].lower())
                distance = abs((run.start - piece.output.start) / len(piece.output) - aim)
                if matcher.quick_ratio() > best_score:
                    score = matcher.ratio() - 0.05 * distance
                    best, best_score = (run, score) if score > best_score else (best, best_score)
    if best or not piece.candidate:
        return best
    linked = [
        output
        for words, output in piece.candidate.wording.links(piece.candidate)
        if piece.sentence.start + words.start in pair.words
    ]
    if not linked:
        return None
    start, stop = min(each.start for each in linked), max(each.stop for each in linked)
    return range(piece.output.start + start, piece.output.start + stop)


def _with_tags(result: Result, places: dict[Span, range | None]) -> Result:
    """Each pair stays inside its parent and clear of its siblings, and cuts no span."""
    tags: list[tuple[int, Span]] = []
    review = list(result.review)
    closed = {k: p.output for p in result.placed if p.span.is_protected for k in p.output[1:]}

    def add(pairs: Sequence[TagPair], room: range) -> None:
        start = room.start
        for pair in sorted(pairs, key=lambda pair: (places[pair.opening] or room).start):
            wanted = places[pair.opening]
            first, stop = (wanted.start, wanted.stop) if wanted else (start, start)
            first = closed[first].start if first in closed else first
            stop = closed[stop].stop if stop in closed else stop
            first = min(max(first, start), room.stop)
            start = min(max(stop, first), room.stop)
            if range(first, start) != wanted:
                review.append(f"the words for {pair.opening.text} were not found for sure")
            tags.append((first, pair.opening))
            add(pair.children, range(first, start))
            tags.append((start, pair.closing))

    add(result.segment.pairs, range(len(result.text)))
    pieces, placed, end, added = [], [], 0, 0
    for offset, tag in tags:
        placed.append(Placed(tag, range(offset + added, offset + added + len(tag.text))))
        pieces += [result.text[end:offset], tag.text]
        end, added = offset, added + len(tag.text)
    in_source = sorted((tag for _, tag in tags), key=lambda tag: tag.start)
    for each in result.placed:
        if not any(offset in each.output[1:] for offset, _ in tags):
            span, shift = each.span, sum(len(t.text) for k, t in tags if k <= each.output.start)
            for tag in in_source:
                span = span.moved(len(tag.text)) if tag.start <= span.start else span
            placed.append(Placed(span, range(each.output.start + shift, each.output.stop + shift)))
    text = "".join(pieces) + result.text[end:]
    return replace(result, text=text, placed=placed, review=review)
