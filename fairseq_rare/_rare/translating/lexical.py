"""Rewriting by a prepared folder: a method replaces the rare words before the first translation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..._engines.engine import Hypothesis
from ..._fairseq.guides import Steering
from ..._pipeline.segments import (
    Segment,
    Sentence,
    at_full_stops,
    parse_plain,
    parse_raw,
    parse_tokenised,
    with_spans,
)
from ..._pipeline.terms import with_terms_settled
from ..._pipeline.wording import Candidate, Rewriter, Wording, best_of
from ..._terms.glossary import Glossary
from ..formats.records import Record, replacement_record, restoration_record
from ..methods.base import Method
from ..methods.restoring.draft import Draft
from ..methods.review import reasons
from ..methods.swaps import Hints, Output, Replacement, ReplaceStatus, Restoration, RestoreStatus
from .words import Tokenizing, WordCutter

RETRIES = 2
"""How many other substitutes a term, number or placeholder gets before it is put in by force."""


@dataclass(frozen=True)
class RestoredWords(Candidate):
    wording: ReplacedWords
    output: Output
    restoration: Restoration

    @property
    def failed_substitutes(self) -> set[str]:
        swaps = self.wording.replacement.swaps
        forced = (swaps[position] for position in _forced(self.restoration))
        return {swap.substitute for swap in forced if swap.status is ReplaceStatus.SUBSTITUTED}


@dataclass(frozen=True)
class _Drafted:
    hypothesis: Hypothesis
    output: Output
    draft: Draft

    @property
    def score(self) -> float:
        return self.hypothesis.score + self.draft.score / self.hypothesis.length


class ReplacedWords(Wording):
    def __init__(
        self,
        rewriter: LexicalRewriter,
        replacement: Replacement,
        sentence: Sentence | None = None,
        hints: Hints | None = None,
        steering: Steering | None = None,
    ) -> None:
        """Without its `sentence`, the result can only be tokenised text."""
        self.replacement = replacement
        self.text = " ".join(replacement.words)
        self.hints = hints or Hints()
        self._rewriter = rewriter
        self._sentence = sentence
        self._steering = steering

    def restore(self, hypothesis: Hypothesis) -> RestoredWords:
        return self._finish(self._draft(hypothesis))

    def restore_best(self, beam: Sequence[Hypothesis], count: int) -> list[Candidate]:
        if self._steering:  # it changes the scores of what is finished
            return super().restore_best(beam, count)
        return list(map(self._finish, best_of(beam, count, self._draft, lambda d: d.score)))

    def _draft(self, hypothesis: Hypothesis) -> _Drafted:
        rewriter, words = self._rewriter, hypothesis.text.split()
        output = Output(words, hypothesis.alignment if words else None)
        draft = rewriter.method.draft(self.replacement, output, rewriter.restores)
        return _Drafted(hypothesis, output, draft)

    def _finish(self, drafted: _Drafted) -> RestoredWords:
        rewriter, hypothesis, output = self._rewriter, drafted.hypothesis, drafted.output
        restoration = rewriter.method.finish(drafted.draft, rewriter.restores)
        forced: list[str] = []
        if self._steering:
            restoration, forced = self._steering.hold(output.words, restoration)
        text, placed = " ".join(restoration.words), []
        faults = len(_forced(restoration))
        review = [*reasons(self.replacement, output, restoration), *forced]
        if self._sentence and rewriter.cutter.raw:
            spliced = rewriter.cutter.join(
                self._sentence, restoration.words, self._places(restoration)
            )
            text, placed = spliced.text, list(spliced.placed)
            faults, review = faults + len(spliced.review), [*review, *spliced.review]
        score = hypothesis.score + restoration.score / hypothesis.length
        return RestoredWords(
            self, hypothesis, text, placed, faults, review, score, output, restoration
        )

    def _places(self, restoration: Restoration) -> dict[int, range]:
        """For each span by its number, the restored words that stand for it."""
        starts = restoration.positions()
        given = (position for position, swap in self.replacement.swaps.items() if swap.given)
        return {
            number: range(start, start + len(restoration.outcomes[position].translation))
            for number, position in enumerate(given)
            if (start := starts.get(position)) is not None
        }

    def record(self, candidate: Candidate) -> Record:
        assert isinstance(candidate, RestoredWords)
        record = replacement_record(self.replacement)
        return restoration_record(record, candidate.output, candidate.restoration)

    def links(self, candidate: Candidate) -> list[tuple[range, range]]:
        assert isinstance(candidate, RestoredWords)
        attention, slots = candidate.output.attention, candidate.restoration.slots
        if attention is None or self._sentence is None:
            return super().links(candidate)
        sources = _offsets(self.replacement.source, self._sentence.text)
        outputs = _offsets([" ".join(slot) for slot in slots], candidate.text)
        attended = (self.replacement.spans[k].start for k in attention.argmax(axis=1).tolist())
        backward = self._rewriter.method.resources.lexicon.backward
        # An article that translates nothing still attends to some word.
        links = (
            (sources[word], outputs[slot])
            for slot, word in enumerate(attended)
            if not backward.is_often_unlinked(" ".join(slots[slot]))
        )
        return [*super().links(candidate), *(link for link in links if all(link))]


class LexicalRewriter(Rewriter):
    def __init__(
        self,
        method: Method,
        tokenizer: Tokenizing | None,
        restores: bool = True,
        paragraphs: bool = False,
    ) -> None:
        """With no `tokenizer`, it takes and gives tokenised text: sentences, or `paragraphs`."""
        self._paragraphs = paragraphs
        self.method = method
        self.name = method.name
        self.restores = restores
        self.cutter = WordCutter(method.resources, tokenizer)

    def parse(self, text: str, glossary: Glossary | None) -> Segment:
        side = self.method.source
        if not self.cutter.raw:
            segment = parse_tokenised(text, glossary, side, protect=self.restores)
            return at_full_stops(segment) if self._paragraphs else segment
        return parse_raw(text, glossary, side.style.lang) if self.restores else parse_plain(text)

    def annotate(self, sentence: Sentence) -> Sentence:
        found = self.cutter.fragile_spans(sentence.text) if self.restores else []
        return replace(sentence, spans=with_spans(sentence.spans, found)) if found else sentence

    def wordings(self, sentence: Sentence, tries: Sequence[Sequence[Candidate]]) -> list[Wording]:
        """A second try has other substitutes for those that failed, and a bonus in the search."""
        failed = [c.failed_substitutes for (c,) in tries if isinstance(c, RestoredWords)]
        if len(tries) > RETRIES or (len(tries) > 1 and not failed[-1]):
            return []
        return [self.replace(sentence, set().union(*failed), insist=bool(tries))]

    def replace(
        self, sentence: Sentence, avoid: set[str] | None = None, insist: bool = False
    ) -> ReplacedWords:
        source, target = self.method.source.style, self.method.target.style
        sentence = with_terms_settled(sentence, source.lang, target.lang)
        cut = self.cutter.cut(sentence)
        replacement = self.method.replace(cut.words, cut.fixed, avoid or ())
        steering = Steering(self.method, replacement, sentence.guide) if sentence.guide else None
        replacement = steering.replacement if steering else replacement
        hints = self.method.hints(replacement, insist) if self.restores else Hints()
        hints = steering.added_to(hints) if steering else hints
        return ReplacedWords(self, replacement, sentence, hints, steering)

    def support(self, source: str, phrase: Sequence[str]) -> float:
        """How surely the words of `source` call for those of `phrase`, by the lexicon."""
        words, lexicon = set(self.cutter.cut(Sentence(0, source)).words), self.method.lexicon
        return sum(
            max((lexicon.forward.probability(word, asked) for word in words), default=0.0)
            + (asked in words)
            for asked in phrase
        )


def _forced(restoration: Restoration) -> list[int]:
    outcomes = restoration.outcomes.items()
    return [position for position, o in outcomes if o.status is RestoreStatus.INSERTED]


def _offsets(words: Sequence[str], text: str) -> list[range]:
    """Where each word stands in the text that it was cut from; empty if it is spelt otherwise."""
    found, end, lower = [], 0, text.lower()
    for word in words:
        start = lower.find(word.lower(), end, end + len(word) + 40) if word else -1
        found.append(range(start, start + len(word)) if start >= 0 else range(0))
        end = max(end, found[-1].stop)
    return found
