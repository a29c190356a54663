"""Prefer a memory's words, and never force them.

Once a sentence has a translation, the memory makes rivals for it. A rival must pass every check
that the translation passes, and it wins only if the memory's score and the model's together say so.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from .._checks.faults import FaultKind
from .._engines.engine import Engine, Hypothesis
from .._languages.negation import is_negated, negation_departs
from .._memory.drafts import Drafter
from .._memory.lexicon import preferred_terms
from .._memory.memory import Memory
from .._memory.pairs import tokens_of
from .._memory.support import Supporter
from .._text.spans import with_spans
from .choosing import is_no_worse
from .job import Candidate, Job, Proposal, Try
from .record import Record
from .result import TranslatedSentence
from .segments import Sentence

FUZZY_MATCHES = 3
MAX_RIVALS_SCORED = 2
"""Scoring a rival costs half as much as a search, so only the memory's favourites are scored."""


@dataclass(frozen=True)
class Weights:
    """What each part of a rival's `Support` is worth. A word that the memory is sure of is worth 1.

    They were set on Wagtail's validation lines in German and French, by chrF less a cost for each
    line that got worse. Trusting the model less gives a higher chrF, but more wrong lines.
    """

    words: float = 1.0
    phrases: float = 1.2
    neighbours: float = 3.5
    strays: float = -1.0
    losses: float = -0.3
    model: float = 0.2
    """This is the worth of one unit of the model's log probability."""
    max_model_loss: float = 15.0
    """A rival that loses more log probability than this is garbled, whatever its words are."""
    margin: float = 0.4
    """A rival must be this much better than the translation that was chosen without it."""
    margin_without_model: float = 1.4
    """This is the margin if the engine has no scores, and so cannot object to a rival's grammar."""


WEIGHTS = Weights()

_HIDDEN_FAULTS = (FaultKind.FALSE_WORD, FaultKind.ORDER, FaultKind.FORCED)
"""A rival is checked again by its text alone, which need not show these: two `%s` look alike."""

TranslateJobs = Callable[[Sequence[Job]], list[Candidate | None]]
TranslatePhrases = Callable[[Sequence[Sentence]], list[str]]


def follow_memory(
    sentences: Sequence[TranslatedSentence],
    engine: Engine,
    translate_jobs: TranslateJobs,
    translate_phrases: TranslatePhrases,
) -> list[TranslatedSentence]:
    """Return the sentences, each with a rival from its memory if that is the better translation.

    Rivals come from the rest of the beam, from repaired fuzzy matches, and from `translate_jobs`,
    which is given the sentence again with the memory's words as its terms. `translate_phrases`
    translates the few words that a fuzzy match lacks.
    """
    contests: dict[int, Contest] = {}
    for index, sentence in enumerate(sentences):
        job = sentence.job
        if job.segment.memory and job.original and sentence.nbest and not job.segment.tokenised:
            contests[index] = Contest(job, sentence.nbest[0], job.segment.memory)

    for contest in contests.values():
        contest.add_rest_of_beam()
    _add_drafts(list(contests.values()), translate_phrases)
    _add_translations_with_terms(list(contests.values()), translate_jobs)
    if engine.has_scores:
        _ask_the_model(list(contests.values()), engine)

    followed = list(sentences)
    for index, contest in contests.items():
        if winner := contest.winner(engine.has_scores):
            contest.job.tries.append(Try(winner.strategy, [winner.candidate]))
            followed[index] = replace(followed[index], nbest=[winner.candidate])
    return followed


@dataclass
class Rival:
    strategy: str
    """What a record calls the way in which it was made."""
    candidate: Candidate
    gain: float
    """How much better the memory likes it than the translation that was chosen without it."""
    model_loss: float | None = None
    """How much lower the model's log probability for it is, once that is known."""


class Contest:
    """The rivals for one sentence's translation."""

    def __init__(self, job: Job, own: Candidate, memory: Memory) -> None:
        self.job = job
        self.own = own
        self.rivals: dict[str, Rival] = {}
        self._memory = memory
        sentence = job.sentence
        protected = [span for span in sentence.spans if span.is_protected]
        self._tokens = tokens_of(sentence.text, protected)
        # The translation of *do not strip* may be *keep*, from which no word can be taken off.
        lang = memory.languages.source
        matches = []
        for match in memory.fuzzy_matches(self._tokens, FUZZY_MATCHES):
            if is_negated(match.pair.source, lang) == is_negated(sentence.text, lang):
                matches.append(match)
        self.drafter = Drafter(memory, sentence.text, protected, self._tokens, matches)
        self._supporter = Supporter(memory, self._tokens, matches, own.text)
        self._own_score = self._memory_score(own.text)

    def add(self, strategy: str, text: str, model_loss: float | None = None) -> None:
        """Take a text as a rival, if the memory prefers it and it is no worse by the check."""
        if self.job.sentence.text[0].isupper():
            text = text[:1].upper() + text[1:]
        if not text or text in self.rivals or not self._ends_rightly(text):
            return
        if negation_departs(text, self.job.sentence.text, self.own.text, self._memory.languages):
            return
        gain = self._memory_score(text) - self._own_score
        if gain <= WEIGHTS.margin:
            return
        (restored,) = _FromMemory(self.own, text).restore([], 1)
        candidate = self.job.checked(restored)
        if is_no_worse(candidate, self.own) and len(candidate.faults) <= len(self.own.faults):
            self.rivals[text] = Rival(strategy, candidate, gain, model_loss)

    def add_rest_of_beam(self) -> None:
        first = self.job.tries[0]
        is_from_this_beam = self.own.proposal is first.proposal
        for other in first.proposal.restore(first.beam, len(first.beam)):
            loss = (self.own.score - other.score) * self.own.hypothesis.length
            if not other.faults:
                self.add("memory: down the beam", other.text, loss if is_from_this_beam else None)

    def job_with_terms(self) -> Job | None:
        """Return the sentence as a job whose terms are the memory's words that it still lacks."""
        job = self.job
        terms = preferred_terms(self._memory, job.sentence.text, self._tokens, self.own.text)
        spans = with_spans(job.sentence.spans, terms)  # A glossary's term keeps its place.
        if job.original is None or len(spans) == len(job.sentence.spans):
            return None
        original = replace(job.original, spans=with_spans(job.original.spans, terms))
        answers = {job.tries[0].proposal.text: list(job.tries[0].beam)}
        return Job(job.segment, replace(job.sentence, spans=spans), original, answers=answers)

    def favourites(self) -> list[Rival]:
        """Return the rivals that are worth the model's time."""
        unscored = [rival for rival in self.rivals.values() if rival.model_loss is None]
        return sorted(unscored, key=lambda rival: -rival.gain)[:MAX_RIVALS_SCORED]

    def winner(self, has_scores: bool) -> Rival | None:
        best, best_gain = None, WEIGHTS.margin if has_scores else WEIGHTS.margin_without_model
        for rival in self.rivals.values():
            if has_scores and rival.model_loss is None:
                continue
            loss = rival.model_loss or 0.0
            gain = rival.gain - WEIGHTS.model * loss
            if gain > best_gain and loss <= WEIGHTS.max_model_loss:
                best, best_gain = rival, gain
        return best

    def _memory_score(self, text: str) -> float:
        support = self._supporter.support(text)
        return (
            WEIGHTS.words * support.words
            + WEIGHTS.phrases * support.phrases
            + WEIGHTS.neighbours * support.neighbours
            + WEIGHTS.strays * support.strays
            + WEIGHTS.losses * support.losses
        )

    def _ends_rightly(self, text: str) -> bool:
        """A rival ends in a mark, or in none, as either the source or the engine's text does."""
        ends = [other[-1:] for other in (self.job.sentence.text, self.own.text)]
        return any(
            end == text[-1] or (end not in ".:!?" and text[-1] not in ".:!?") for end in ends
        )


class _FromMemory(Proposal):
    """A rival's text, in the place of the engine's own translation."""

    request = None

    def __init__(self, own: Candidate, translation: str) -> None:
        self.text = own.proposal.text
        self._own = own
        self._translation = translation

    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[Candidate]:
        own, text = self._own, self._translation
        hypothesis = Hypothesis(text, own.hypothesis.score, own.hypothesis.length)
        yield Candidate(proposal=self, hypothesis=hypothesis, text=text, score=own.score)

    def record(self, candidate: Candidate) -> Record:
        """The words that the model read and wrote are still those of its own translation."""
        return {**self._own.proposal.record(self._own), "restored": candidate.text.split()}


def _add_drafts(contests: Sequence[Contest], translate_phrases: TranslatePhrases) -> None:
    phrases = list({phrase: None for each in contests for phrase in each.drafter.unknown_phrases()})
    translations = translate_phrases([Sentence(0, phrase) for phrase in phrases]) if phrases else []
    alone = dict(zip(phrases, translations, strict=True))
    for contest in contests:
        for draft in contest.drafter.drafts(lambda phrase: alone.get(phrase, "")):
            contest.add(f"memory: like {draft.origin}", draft.text)


def _add_translations_with_terms(
    contests: Sequence[Contest], translate_jobs: TranslateJobs
) -> None:
    asked = [(contest, job) for contest in contests if (job := contest.job_with_terms())]
    found = translate_jobs([job for _, job in asked]) if asked else []
    for (contest, _), candidate in zip(asked, found, strict=True):
        if candidate and not any(fault.kind in _HIDDEN_FAULTS for fault in candidate.faults):
            contest.add("memory: its words as terms", candidate.text)


def _ask_the_model(contests: Sequence[Contest], engine: Engine) -> None:
    """Have the model score each sentence's favourites, and its own translation beside them."""
    asked = [(contest, contest.favourites()) for contest in contests]
    sources, targets = [], []
    for contest, rivals in asked:
        if rivals:
            texts = [contest.own.text, *(rival.candidate.text for rival in rivals)]
            sources += [contest.job.sentence.text] * len(texts)
            targets += texts
    scores = iter(engine.score(sources, targets) if sources else [])
    for contest, rivals in asked:
        if rivals:
            own_score = next(scores)
            for rival in rivals:
                rival.model_loss = (own_score - next(scores)) * contest.own.hypothesis.length
