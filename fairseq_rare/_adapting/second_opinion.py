"""Keep an adapted model from writing a word that it has learnt for one that it has not.

Such a model turns *Issues found* into *Elemente gefunden*, since its memory often found items and
never issues. The lexicon cannot judge a word that the memory lacks, but the unadapted model can.
It also falls into a sentence that it has learnt, and so drops the *no* that sets a new one apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from .._engines.engine import Engine, Hypothesis, Request
from .._languages.grammar import stem_of
from .._languages.negation import is_negated, negation_departs
from .._memory.aligning import phrases_of
from .._memory.lexicon import MIN_LETTERS
from .._memory.memory import Memory
from .._memory.pairs import keys_of, tokens_of

MIN_COUNT = 2
"""A source word that the memory translates less often than this is rare."""
MIN_PROBABILITY = 0.1
"""A rarer translation of a phrase is more likely a wrong link, and accounts for no word."""
MIN_FOREIGN_LETTERS = 5
"""A word is accounted for unless a run of this many of its letters is not. Endings are shorter."""


class SecondOpinion(Engine):
    """The adapted model, which asks the unadapted one about each sentence with a rare word."""

    has_scores = True
    knows_alphabet = True

    def __init__(self, adapted: Engine, load_unadapted: Callable[[], Engine], memory: Memory):
        """`memory` is what the model has learnt. The other model is loaded when first needed."""
        self._adapted = adapted
        self._load_unadapted = load_unadapted
        self._memory = memory
        self.lines_at_once = adapted.lines_at_once
        self.fingerprint = adapted.fingerprint and f"{adapted.fingerprint}-second-opinion"

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        beams = self._adapted.translate(requests)
        languages = self._memory.languages
        doubted = {}
        for index, (request, beam) in enumerate(zip(requests, beams, strict=True)):
            accounted = self._accounted_for(request.text)
            best = beam[0].text
            has_stranger = self._has_rare_word(request.text) and _strangers(best, accounted)
            if has_stranger or self._differs_in_negation(request.text, best):
                doubted[index] = accounted
        if not doubted:
            return beams
        opinions = self._unadapted.translate([requests[index] for index in doubted])
        for (index, accounted), opinion in zip(doubted.items(), opinions, strict=True):
            source = requests[index].text
            faithful = []
            for hypothesis in beams[index]:
                if not negation_departs(hypothesis.text, source, opinion[0].text, languages):
                    faithful.append(hypothesis)
            if self._has_rare_word(source):
                faithful = _without_exchanges(faithful, opinion, accounted)
            beams[index] = faithful or opinion
        return beams

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        return self._adapted.score(sources, targets)

    def fits(self, source: str) -> bool:
        return self._adapted.fits(source)

    def unreadable(self, characters: str) -> str:
        return self._adapted.unreadable(characters)

    def unwritable(self, characters: str) -> str:
        return self._adapted.unwritable(characters)

    @cached_property
    def _unadapted(self) -> Engine:
        return self._load_unadapted()

    def _differs_in_negation(self, source: str, translation: str) -> bool:
        in_source = is_negated(source, self._memory.languages.source)
        in_translation = is_negated(translation, self._memory.languages.target)
        if in_source is None or in_translation is None:
            return False
        return in_source != in_translation

    def _has_rare_word(self, source: str) -> bool:
        for word in _words_of(source):
            if sum(each.count for each in self._memory.translations(word)) < MIN_COUNT:
                return True
        return False

    def _accounted_for(self, source: str) -> set[str]:
        """Return the stems of the source's own words, and of their translations in the lexicon."""
        keys = keys_of(tokens_of(source))
        words = _words_of(source)
        for phrase in phrases_of(len(keys)):
            for each in self._memory.translations(" ".join(keys[phrase.start : phrase.stop])):
                if each.probability >= MIN_PROBABILITY:
                    words += _words_of(each.spelling)
        return _stems(words)


def _without_exchanges(
    beam: list[Hypothesis], opinion: list[Hypothesis], accounted: set[str]
) -> list[Hypothesis]:
    """Keep the hypotheses whose words the lexicon or the opinion has."""
    allowed = set(accounted)
    for hypothesis in opinion:
        allowed |= _stems(_words_of(hypothesis.text))
    return [hypothesis for hypothesis in beam if not _strangers(hypothesis.text, allowed)]


def _strangers(text: str, stems: set[str]) -> list[str]:
    """Return the words of a text that are not made of these stems, alone or as a compound."""
    strangers = []
    for word in _words_of(text):
        rest = word
        for stem in sorted(stems, key=lambda stem: (-len(stem), stem)):
            rest = rest.replace(stem, " ")
        if rest == word or max(map(len, rest.split(" "))) >= MIN_FOREIGN_LETTERS:
            strangers.append(word)
    return strangers


def _words_of(text: str) -> list[str]:
    """Return a text's words of some substance, in lower case."""
    words = [token.key for token in tokens_of(text) if token.is_word]
    return [word for word in words if len(word) >= MIN_LETTERS]


def _stems(words: Iterable[str]) -> set[str]:
    return {stem_of(word) for word in words}
