"""A method as a strategy: it replaces the rare words before the model's first translation."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..._checks.faults import Fault, FaultKind
from ..._engines.engine import Engine, Hypothesis
from ..._pipeline.job import Candidate, Job, Proposal, Strategy
from ..._pipeline.pipeline import Pipeline
from ..._pipeline.record import Record
from ..._pipeline.result import Result, whole_line
from ..._pipeline.segments import Sentence
from ..._pipeline.translation import Input
from ..._text.edits import Placed
from ..formats.records import replacement_record, restoration_record
from ..methods.replacing.numerals import JoinedWords
from ..methods.restoring.draft import Draft
from ..methods.review import faults_of
from ..methods.swaps import Hints, Output, Replacement, ReplaceStatus, Restoration, RestoreStatus
from .reader import FolderReader
from .request import HintedRequest, MethodGuide, Steering

RETRIES = 2
"""A term, number or placeholder gets this many other substitutes before it is forced in."""
MAX_TOKEN_DISTANCE = 40
"""A token is looked for at most this many characters after the one before it."""


def method_pipeline(engine: Engine, reader: FolderReader, nbest: int = 1) -> Pipeline:
    """Return the pipeline for a model that has a prepared folder."""
    strategies: list[Strategy] = [ReplaceRareWords(reader)]
    if reader.restores:
        strategies += [OtherSubstitutes(reader)] * RETRIES
    return Pipeline(engine, reader, strategies, reader.method.name, nbest)


class ReplaceRareWords(Strategy):
    name = "replace rare words"

    def __init__(self, reader: FolderReader) -> None:
        self._reader = reader

    def propose(self, job: Job) -> list[Proposal]:
        return [replace_words(self._reader, job.sentence)]


class OtherSubstitutes(Strategy):
    """If a word had to be forced in, try other substitutes, with a bonus for them in the search."""

    name = "other substitutes"

    def __init__(self, reader: FolderReader) -> None:
        self._reader = reader

    def propose(self, job: Job) -> list[Proposal]:
        failed: set[str] = set()
        for number, each in enumerate(job.tries):
            candidate = each.candidates[0]
            assert isinstance(candidate, RestoredWords)
            if not candidate.forced_positions and not candidate.has_lost_markup:
                return []
            # The bonus alone is worth one try, even if no substitute was to blame.
            if number > 0 and not candidate.failed_substitutes:
                return []
            failed |= candidate.failed_substitutes
        return [replace_words(self._reader, job.sentence, avoid=failed, insist=True)]


def replace_line(reader: FolderReader, line: Input) -> ReplacedWords:
    """Replace the rare words of one tokenised sentence, outside the pipeline."""
    return replace_words(reader, _job_for(reader, line).sentence)


def restore_line(reader: FolderReader, replacement: Replacement, translation: str) -> Result:
    """Restore and check someone else's translation of one replaced sentence."""
    source = " ".join(replacement.source)
    (candidate,) = ReplacedWords(reader, replacement).restore([Hypothesis(translation)], count=1)
    checked = _job_for(reader, Input(source)).checked(candidate)
    return whole_line(source, checked, reader.method.name)


def _job_for(reader: FolderReader, line: Input) -> Job:
    segment = reader.parse(line)
    sentence = segment.sentences[0] if segment.sentences else Sentence(0, "")
    return reader.start_job(segment, sentence)


def replace_words(
    reader: FolderReader, sentence: Sentence, avoid: Collection[str] = (), insist: bool = False
) -> ReplacedWords:
    """Have the reader's method replace a sentence's rare words, by none of those in `avoid`."""
    method = reader.method
    cut = reader.cutter.cut(sentence)
    replacement = method.replace(cut.words, cut.fixed, avoid)
    steering = None
    if isinstance(sentence.guide, MethodGuide):
        steering = sentence.guide.steering(method, replacement)
        replacement = steering.replacement
    hints = method.hints(replacement, insist) if reader.restores else Hints()
    if steering:
        hints = steering.added_to(hints)
    return ReplacedWords(reader, replacement, sentence, hints, steering)


@dataclass(frozen=True, kw_only=True)
class RestoredWords(Candidate):
    proposal: ReplacedWords
    output: Output
    restoration: Restoration

    @property
    def forced_positions(self) -> list[int]:
        """Return the positions of the replaced words whose translations were forced in."""
        outcomes = self.restoration.outcomes.items()
        return [position for position, each in outcomes if each.status is RestoreStatus.INSERTED]

    @property
    def failed_substitutes(self) -> set[str]:
        swaps = [self.proposal.replacement.swaps[position] for position in self.forced_positions]
        return {swap.substitute for swap in swaps if swap.status is ReplaceStatus.SUBSTITUTED}

    @property
    def has_lost_markup(self) -> bool:
        kinds = (FaultKind.PLACEHOLDER, FaultKind.ORDER, FaultKind.TAG)
        return any(fault.certain and fault.kind in kinds for fault in self.faults)


@dataclass(frozen=True)
class _Drafted:
    """A hypothesis in which the rare words have places, but not yet their final forms."""

    hypothesis: Hypothesis
    output: Output
    draft: Draft

    @property
    def score(self) -> float:
        return self.hypothesis.score + self.draft.score / self.hypothesis.length


class ReplacedWords(Proposal):
    """A sentence whose rare words are replaced. Attention and the lexicon lead back from it."""

    ranks_its_own_beam = True

    def __init__(
        self,
        reader: FolderReader,
        replacement: Replacement,
        sentence: Sentence | None = None,
        hints: Hints | None = None,
        steering: Steering | None = None,
    ) -> None:
        """Without its `sentence`, the result can only be tokenised text."""
        self.replacement = replacement
        self.text = " ".join(replacement.words)
        self.hints = hints or Hints()
        self.request = HintedRequest(self.text, hints=self.hints)
        self._reader = reader
        self._sentence = sentence
        self._steering = steering

    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[RestoredWords]:
        """Yield the `count` best by their scores after restoring, which can only lower a score."""
        best: list[_Drafted] = []
        for hypothesis in beam:
            if len(best) == count and best[-1].score >= hypothesis.score:
                break
            best.append(self._draft(hypothesis))
            best.sort(key=lambda drafted: drafted.score, reverse=True)
            del best[count:]
        return map(self._finish, best)

    def _draft(self, hypothesis: Hypothesis) -> _Drafted:
        words = hypothesis.text.split()
        output = Output(words, hypothesis.alignment if words else None)
        draft = self._reader.method.draft(self.replacement, output, self._reader.restores)
        return _Drafted(hypothesis, output, draft)

    def _finish(self, drafted: _Drafted) -> RestoredWords:
        reader, hypothesis, output = self._reader, drafted.hypothesis, drafted.output
        restoration = reader.method.finish(drafted.draft, reader.restores)
        guide_faults: list[Fault] = []
        if self._steering:
            restoration, guide_faults = self._steering.hold(output.words, restoration)
        text, written = self._joined(restoration)
        return RestoredWords(
            proposal=self,
            hypothesis=hypothesis,
            text=text,
            score=hypothesis.score + restoration.score / hypothesis.length,
            written=written,
            faults=faults_of(self.replacement, restoration) + guide_faults,
            output=output,
            restoration=restoration,
        )

    def _joined(self, restoration: Restoration) -> tuple[str, list[Placed]]:
        """Return the restored words as a text, and the places of the sentence's spans in it."""
        words, sentence = restoration.words, self._sentence
        if sentence is None:
            return " ".join(words), []
        places = self._word_places(restoration)
        if self._reader.cutter.raw:
            return self._reader.cutter.join(sentence, words, places)
        joined = JoinedWords(words)
        written = []
        for number, place in places.items():
            place = range(place.start, min(place.stop, len(words)))
            if place:
                written.append(Placed(sentence.spans[number], joined.characters_of(place)))
        return joined.text, written

    def _word_places(self, restoration: Restoration) -> dict[int, range]:
        """Return, for each span by its number, the restored words that stand for it."""
        starts = restoration.positions()
        given = [position for position, swap in self.replacement.swaps.items() if swap.given]
        places = {}
        for number, position in enumerate(given):
            if position in starts:
                length = len(restoration.outcomes[position].translation)
                places[number] = range(starts[position], starts[position] + length)
        return places

    def record(self, candidate: Candidate) -> Record:
        assert isinstance(candidate, RestoredWords)
        record = replacement_record(self.replacement)
        return restoration_record(record, candidate.output, candidate.restoration)

    def links(self, candidate: Candidate) -> list[tuple[range, range]]:
        """Add to the spans' links one for each output word, to the source word it attends to."""
        assert isinstance(candidate, RestoredWords)
        links = super().links(candidate)
        attention, slots = candidate.output.attention, candidate.restoration.slots
        if attention is None or self._sentence is None:
            return links
        phrases = [" ".join(slot) for slot in slots]
        source_places = _places_of_tokens(self.replacement.source, self._sentence.text)
        output_places = _places_of_tokens(phrases, candidate.text)
        backward = self._reader.method.resources.lexicon.backward
        for slot, attended in enumerate(attention.argmax(axis=1).tolist()):
            source_place = source_places[self.replacement.spans[attended].start]
            # An article that translates nothing still attends to some word.
            translates = not backward.is_often_unlinked(phrases[slot])
            if translates and source_place and output_places[slot]:
                links.append((source_place, output_places[slot]))
        return links


def _places_of_tokens(tokens: Sequence[str], text: str) -> list[range]:
    """Return where each token stands in its text, or an empty range if it is spelt otherwise."""
    places = []
    end = 0
    lower = text.lower()
    for token in tokens:
        start = lower.find(token.lower(), end, end + len(token) + MAX_TOKEN_DISTANCE)
        if token and start >= 0:
            end = start + len(token)
            places.append(range(start, end))
        else:
            places.append(range(0))
    return places
