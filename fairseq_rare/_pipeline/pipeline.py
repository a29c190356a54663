"""segments → sentences → spans → translate → check → repair → choose → splice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .._engines.engine import Engine
from .._rare.translating.request import HintedRequest
from .._terms.glossary import Glossary
from .._terms.term import Term
from .._text.scripts import WIDE
from .result import Part, Result, join_parts
from .segments import Guide, Segment, Sentence, guided
from .tags import put_tags_back
from .translation import Input
from .wording import Candidate, Rewriter, Wording

MAX_SENTENCE_CHARACTERS = 4000
MAX_SENTENCE_SPANS = 40
"""A sentence with more of either is translated in parts, whatever the engine would take."""
_WORTH_CUTTING = 10
"""Words."""
_LONG_SENTENCE = 250
_SHORTEST_TRANSLATION = 0.6
"""Of a sentence of that many characters, as a share of them."""


@dataclass
class _Job:
    """A sentence on its way through the tries."""

    segment: int
    sentence: Sentence
    tokenised: bool
    tries: list[list[Candidate]] = field(default_factory=list)
    beams: list[list[Candidate]] = field(default_factory=list)
    """For each wording so far, its best candidates."""


@dataclass(frozen=True)
class Pipeline:
    engine: Engine
    rewriter: Rewriter
    nbest: int = 1

    def translate(self, inputs: Sequence[Input]) -> list[Result]:
        """Return one result for each input."""
        texts, glossaries = [each.text for each in inputs], [each.glossary for each in inputs]
        return [ranked[0] for ranked in self.translate_nbest(texts, glossaries)]

    def translate_nbest(
        self,
        texts: Sequence[str],
        glossaries: Sequence[Glossary | None],
        guides: Sequence[Guide] = (),
    ) -> list[list[Result]]:
        sources = (text.lstrip("\ufeff") for text in texts)
        segments = [self.rewriter.parse(*given) for given in zip(sources, glossaries, strict=True)]
        for row, guide in enumerate(guides):
            segments[row] = replace(segments[row], sentences=guided(segments[row].sentences, guide))
        parts = self._translate_segments(segments)
        ranks = [
            min(self.nbest, max((len(part.candidates) for part in own), default=1)) or 1
            for own in parts
        ]
        results = [
            join_parts(segment, own, rank, self.rewriter.name)
            for segment, own, count in zip(segments, parts, ranks, strict=True)
            for rank in range(count)
        ]
        tagged = iter(put_tags_back(results, self._translate_untagged, self.engine))
        return [[next(tagged) for _ in range(count)] for count in ranks]

    def _translate_untagged(self, sentences: Sequence[Sentence]) -> list[str]:
        segments = [Segment(s.text, s.text, [Sentence(0, s.text, s.spans)]) for s in sentences]
        parts = self._translate_segments(segments)
        return [join_parts(*pair, 0, "").text for pair in zip(segments, parts, strict=True)]

    def _translate_segments(self, segments: Sequence[Segment]) -> list[list[Part]]:
        """Each round makes one call of the engine, for all the sentences that still need a try."""
        parts: list[list[Part]] = [[] for _ in segments]
        jobs = [
            _Job(number, sentence, segment.tokenised)
            for number, segment in enumerate(segments)
            for sentence in segment.sentences
        ]
        self.rewriter.prepare([job.sentence for job in jobs])
        searched: list[_Job] = []
        while jobs:
            asked: list[tuple[_Job, list[Wording]]] = []
            for job in jobs:  # the list grows when a sentence is cut
                wordings = self._next_wordings(job)
                if wordings is None and (shorter := self._shorter(job)):
                    jobs += shorter
                elif wordings:
                    asked.append((job, wordings))
                elif job.tries:
                    searched.append(job)
                else:
                    parts[job.segment].append(Part(job.sentence, [], too_long=wordings is None))
            self._try(asked)
            jobs = [job for job, _ in asked]
        for job, beam in zip(searched, self._choose(searched), strict=True):
            parts[job.segment].append(Part(job.sentence, beam))
        return [sorted(own, key=lambda part: part.sentence.start) for own in parts]

    def _next_wordings(self, job: _Job) -> list[Wording] | None:
        """An empty list when there is nothing more to try, and None if it is too long."""
        if job.tries:
            best = min((c for row in job.tries for c in row), key=lambda c: c.faults)
            if not self.rewriter.restores:
                return []
            if best.hypothesis.cut and _is_worth_cutting(job.sentence):
                return None
            if not job.tokenised and _stops_short(job.sentence, best.text):
                return None
            done = self.rewriter.is_done(job.tries)
            wordings = [] if done else self.rewriter.wordings(job.sentence, job.tries)
            return None if not (done or wordings) and self._may_stop_early(job) else wordings
        crowded = len(job.sentence.spans) > MAX_SENTENCE_SPANS and job.sentence.has_words
        if (crowded or len(job.sentence.text) > MAX_SENTENCE_CHARACTERS) and self._shorter(job):
            return None
        job.sentence = self.rewriter.annotate(job.sentence)
        inflected = any(isinstance(span, Term) and span.lemma for span in job.sentence.spans)
        if self.rewriter.restores and not (job.tokenised or job.sentence.has_words or inflected):
            return []
        wordings = self.rewriter.wordings(job.sentence, [])
        return wordings if all(self.engine.fits(wording.text) for wording in wordings) else None

    def _may_stop_early(self, job: _Job) -> bool:
        """A model that learnt from short sentences ends a long one before its last terms."""
        has_terms = any(isinstance(span, Term) for span in job.sentence.spans)
        is_long = len(job.sentence.text) > _LONG_SENTENCE and not job.tokenised
        return has_terms and is_long and all(c.faults for c in self.rewriter.finalists(job.tries))

    def _shorter(self, job: _Job) -> list[_Job]:
        parts = job.sentence.parts(inside_words=not job.tokenised)
        return [_Job(job.segment, part, job.tokenised) for part in parts]

    def _try(self, asked: Sequence[tuple[_Job, list[Wording]]]) -> None:
        flat = [wording for _, wordings in asked for wording in wordings]
        if not flat:
            return
        hints = [w.hints if self.nbest == 1 else replace(w.hints, beam=None) for w in flat]
        found = iter(
            self.engine.translate(
                [HintedRequest(w.text, h.beam, hints=h) for w, h in zip(flat, hints, strict=True)]
            )
        )
        for job, wordings in asked:
            beams = [wording.restore_best(next(found), self.nbest) for wording in wordings]
            job.beams += beams
            job.tries.append([beam[0] for beam in beams])

    def _choose(self, jobs: Sequence[_Job]) -> list[list[Candidate]]:
        """The beam of the finalist that the model likes best, scored against the real source."""
        finalists = [self.rewriter.finalists(job.tries) for job in jobs]
        asked = list(
            dict.fromkeys(
                (job.sentence.text, candidate.text)
                for job, own in zip(jobs, finalists, strict=True)
                if len({candidate.text for candidate in own}) > 1
                for candidate in own
            )
        )
        sources, targets = [pair[0] for pair in asked], [pair[1] for pair in asked]
        found = self.engine.score(sources, targets) if asked and self.engine.has_scores else None
        scores = dict(zip(asked, found, strict=True)) if found else {}
        chosen = []
        for job, own in zip(jobs, finalists, strict=True):
            best = own[0]
            if len(own) > 1 and (job.sentence.text, best.text) in scores:
                marks = [
                    scores[job.sentence.text, c.text] - c.penalty / c.hypothesis.length for c in own
                ]
                best = own[marks.index(max(marks))]
            rest = next((beam[1:] for beam in job.beams if beam[0].wording is best.wording), [])
            chosen.append([best, *rest])
        return chosen


def _is_worth_cutting(sentence: Sentence) -> bool:
    """If a short one reaches the cap, the model is in a loop, and would be on its parts too."""
    return len(sentence.text.split()) + len(WIDE.findall(sentence.text)) / 2 >= _WORTH_CUTTING


def _stops_short(sentence: Sentence, output: str) -> bool:
    """A small model ends a long sentence early by itself, well before its length cap."""
    if len(sentence.prose) < _LONG_SENTENCE or WIDE.search(output):
        return False
    unfinished = sentence.text[-1] in ".!?" and (output[-1:].isalnum() or output.endswith(","))
    share = len(output) / len(sentence.text)
    return share < _SHORTEST_TRANSLATION or (unfinished and share < 1)
