"""The loop: each strategy proposes, the engine translates, and the check judges.

text → sentences → spans → [ strategy → engine → restore → check ]* → choose → force → tags
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .._engines.engine import Engine, Hypothesis
from .choosing import choose
from .forcing import with_spans_forced
from .job import Candidate, Job, Proposal, Strategy, Try
from .readers import Reader
from .result import Result, TranslatedSentence, join_sentences
from .reuse import reuse_from_memory
from .segments import Segment, Sentence
from .splitting import breaks_off, is_too_large, may_do_better_in_parts, parts_are_better
from .tags import put_tags_back
from .translation import Input

MAX_SCORE_DROP = 0.1
"""A hypothesis that passes, but scores this much below the beam's best, does not end the search."""


@dataclass(frozen=True)
class Pipeline:
    engine: Engine
    reader: Reader
    strategies: Sequence[Strategy]
    """Each is run once, in this order. The first must propose something for every sentence."""
    method: str
    """What a record gives as its `method`."""
    nbest: int = 1
    follows_memory: bool = True
    """Whether a memory makes rivals for the translation that was chosen."""

    def translate(self, inputs: Sequence[Input]) -> list[Result]:
        """Return one result for each input. A match in its memory spares the engine."""
        reused = [reuse_from_memory(each, self.method) for each in inputs]
        new = [each for each, result in zip(inputs, reused, strict=True) if result is None]
        translated = iter(self.translate_nbest(new))
        return [result or next(translated)[0] for result in reused]

    def translate_nbest(self, inputs: Sequence[Input]) -> list[list[Result]]:
        """Return up to `nbest` results for each input, the best first."""
        segments = [replace(self.reader.parse(each), memory=each.memory) for each in inputs]
        counts = []
        results = []
        for segment, sentences in zip(segments, self._translate_segments(segments), strict=True):
            count = max([1] + [len(sentence.nbest) for sentence in sentences])
            counts.append(count)
            for rank in range(count):
                results.append(join_sentences(segment, sentences, rank, self.method))
        tagged = iter(put_tags_back(results, self._translate_phrases, self.engine))
        return [[next(tagged) for _ in range(count)] for count in counts]

    def _run_strategies(self, jobs: Sequence[Job]) -> None:
        """Give the sentences their tries. Each strategy costs at most one batch of requests."""
        for strategy in self.strategies:
            strategy.prepare(jobs)
            asked = []
            for job in jobs:
                for proposal in strategy.propose(job):
                    if proposal.request is None or self.engine.fits(proposal.request.text):
                        asked.append((job, proposal))
            beams = self._ask_engine(asked)
            for (job, proposal), beam in zip(asked, beams, strict=True):
                job.tries.append(Try(strategy.name, self._check_beam(job, proposal, beam), beam))
            # A sentence that the model cannot take whole gains nothing by further tries.
            jobs = [job for job in jobs if job.tries and not breaks_off(job)]

    def _ask_engine(self, asked: Sequence[tuple[Job, Proposal]]) -> list[list[Hypothesis]]:
        """Return each proposal's n-best list, which is empty if it has no request."""
        beams: list[list[Hypothesis]] = []
        requests = {}
        for job, proposal in asked:
            request = proposal.request
            if request and request.text not in job.answers:
                requests[len(beams)] = replace(request, beam=None) if self.nbest > 1 else request
            beams.append(job.answers.get(request.text, []) if request else [])
        if requests:
            answers = self.engine.translate(list(requests.values()))
            for index, beam in zip(requests, answers, strict=True):
                beams[index] = beam
        return beams

    def _check_beam(self, job: Job, proposal: Proposal, beam: list[Hypothesis]) -> list[Candidate]:
        """Restore and check the hypotheses from the top, until enough of them have passed."""
        candidates: list[Candidate] = []
        for restored in proposal.restore(beam, self.nbest):
            candidate = job.checked(restored)
            if candidates and candidates[0].score - candidate.score > MAX_SCORE_DROP:
                candidate = replace(candidate, is_tentative=True)
            candidates.append(candidate)
            if sum(each.passes for each in candidates) == self.nbest:
                break
        return candidates

    def _translate_jobs(self, jobs: Sequence[Job]) -> list[list[TranslatedSentence]]:
        """Translate each sentence whole or, where that fails or is worse, in parts."""
        whole_jobs = [job for job in jobs if self.reader.needs_engine(job)]
        self._run_strategies([job for job in whole_jobs if not is_too_large(job)])
        wholes = list(map(TranslatedSentence, jobs, choose(jobs, self.engine, self.nbest)))
        if self.follows_memory and any(job.segment.memory for job in jobs):
            from .preferences import follow_memory

            wholes = follow_memory(
                wholes, self.engine, self._translate_with_terms, self._translate_phrases
            )

        parts: list[list[Job]] = []
        for whole in wholes:
            should_split = self.reader.needs_engine(whole.job) and may_do_better_in_parts(whole)
            sentences = (
                whole.job.sentence.parts(whole.job.segment.tokenised) if should_split else []
            )
            parts.append([self.reader.start_job(whole.job.segment, each) for each in sentences])

        translated = []
        for whole, in_parts in zip(wholes, self._translate_groups(parts), strict=True):
            if in_parts and parts_are_better(in_parts, whole):
                translated.append(in_parts)
            else:
                translated.append([self._finished(whole)])
        return translated

    def _translate_with_terms(self, jobs: Sequence[Job]) -> list[Candidate | None]:
        """Translate sentences once more, with a memory's words as their terms."""
        self._run_strategies(jobs)
        return [nbest[0] if nbest else None for nbest in choose(jobs, self.engine, 1)]

    def _finished(self, sentence: TranslatedSentence) -> TranslatedSentence:
        """Force in what no try could place."""
        job = sentence.job
        is_left_over = not sentence.nbest and self.reader.needs_engine(job)
        nbest = [with_spans_forced(job, each, self.reader.forces) for each in sentence.nbest]
        return TranslatedSentence(job, nbest, is_too_long=is_left_over)

    def _translate_groups(self, groups: Sequence[list[Job]]) -> list[list[TranslatedSentence]]:
        """Translate all the groups' sentences in one batch, and return them group by group."""
        jobs = [job for group in groups for job in group]
        translated = iter(self._translate_jobs(jobs) if jobs else [])
        return [[part for _ in group for part in next(translated)] for group in groups]

    def _translate_segments(self, segments: Sequence[Segment]) -> list[list[TranslatedSentence]]:
        groups = []
        for segment in segments:
            groups.append([self.reader.start_job(segment, each) for each in segment.sentences])
        return self._translate_groups(groups)

    def _translate_phrases(self, phrases: Sequence[Sentence]) -> list[str]:
        """Translate the phrases and marked sentences by which tags are projected."""
        segments = []
        for phrase in phrases:
            sentence = Sentence(0, phrase.text, phrase.spans)
            segments.append(Segment(phrase.text, phrase.text, [sentence]))
        texts = []
        for segment, sentences in zip(segments, self._translate_segments(segments), strict=True):
            texts.append(join_sentences(segment, sentences, 0, self.method).text)
        return texts
