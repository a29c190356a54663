"""Learn what a model writes for a term when it is left to itself, and find that in an output."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import regex

from ..._engines.engine import Engine, Hypothesis, Request
from ..._languages.letter_case import capitals_mark_names
from ..._languages.morphology import morphology_of
from ..._languages.morphology.words import starts_sentence
from ..._terms.term import Term, forbidden_places, places_of
from ..._terms.writing import EngineWord
from ..._text.kinds import UNK

MAX_TERMS_KEPT = 20_000
"""With more terms than this, all are forgotten, so that a long run's memory stays level."""
MIN_LETTERS_LOW_IN_BEAM = 3
"""Below the top of the beam, a shorter word than this is an article or a conjunction."""
MAX_EXTRA_WORDS = 2
"""An answer that is this much longer than the term is its translation, and not yet a sentence."""

_UNKNOWN_WORD = regex.compile(rf"(?<!\w){UNK}(?!\w)")


class OwnWords:
    """Engines give no alignment, so each term is translated once with no sentence around it."""

    def __init__(self, engine: Engine, lang: str, beam: int | None = None) -> None:
        """With a `beam` of 1 it learns only the model's first choice, in a third of the time."""
        self._engine = engine
        self._beam = beam
        self._lang = lang
        self._morphology = morphology_of(lang)
        self._translations: dict[str, list[str]] = {}
        self._unknown: set[str] = set()
        """The model writes `<unk>` for these terms."""

    def look_up(self, terms: Iterable[Term]) -> None:
        """Translate those terms that are new, in one call."""
        if len(self._translations) > MAX_TERMS_KEPT:
            self._translations.clear()
            self._unknown.clear()
        new = sorted({_entry_of(term) for term in terms} - self._translations.keys())
        if not new:
            return
        beams = self._engine.translate([Request(source, self._beam) for source in new])
        for source, beam in zip(new, beams, strict=True):
            self._translations[source] = _without_longer_variants(_likely_words(source, beam))
            if _UNKNOWN_WORD.search(beam[0].text):
                self._unknown.add(source)

    def is_plural(self, term: Term) -> bool:
        """Tell whether the model takes the term for a plural: *tables*, but not *politics*."""
        translations = self._translations_of(term)
        return bool(translations) and self._morphology.analyse(translations[0]).plural

    def agrees_with(self, term: Term) -> bool:
        """Tell whether the model's first choice for the term is one that the glossary allows."""
        for own in self._translations_of(term)[:1]:
            for spelling in _spellings(own):
                if any(places_of(term, target, spelling, self._lang) for target in term.targets):
                    return True
        return False

    def places(self, term: Term, output: str) -> list[EngineWord]:
        """Return where `output` has the likeliest wrong translation of the term.

        That is a forbidden one, or else one of the model's own, or else the `<unk>` of a model that
        lacks the term, or else a copy of the source.
        """
        banned = forbidden_places(term, output, self._lang)
        for word in term.forbidden:
            places = [place for place in self._morphology.find(word, output) if place in banned]
            if places:
                return [EngineWord(place, word) for place in places]
        for own in self._translations_of(term):
            word = self._as_spelt_in(output, own, term)
            places = self._morphology.find(word, output)
            if places:
                is_copy = word.lower() == _entry_of(term).lower()
                return [EngineWord(place, "" if is_copy else word) for place in places]
        if _entry_of(term) in self._unknown and (gaps := list(_UNKNOWN_WORD.finditer(output))):
            return [EngineWord(range(gap.start(), gap.end())) for gap in gaps]
        copy = "[ -]".join(map(regex.escape, term.text.split()))
        copies = regex.finditer(rf"(?i)(?<!\p{{Latin}}){copy}(?!\p{{Latin}})", output)
        return [EngineWord(range(match.start(), match.end())) for match in copies]

    def _translations_of(self, term: Term) -> list[str]:
        if _entry_of(term) not in self._translations:
            self.look_up([term])
        return self._translations[_entry_of(term)]

    def _as_spelt_in(self, output: str, own: str, term: Term) -> str:
        """Give the model's word the case that it has in `output`. In German that tells a noun."""
        lower, capital = _spellings(own)
        places = self._morphology.find(lower, output)
        if not places:
            return capital
        if capitals_mark_names(self._lang) or not self._morphology.find(capital, output):
            return lower
        start = places[0].start
        if starts_sentence(output, start):
            is_noun = self._morphology.analyse(term.target).part_of_speech == "noun"
            is_noun = is_noun and self._morphology.analyse(lower).part_of_speech != "verb"
        else:
            is_noun = output[start].isupper()
        return capital if is_noun else lower


def _spellings(text: str) -> tuple[str, str]:
    """Return a word without and with a capital. One that stands alone gets either by chance."""
    return text[0].lower() + text[1:], text[0].upper() + text[1:]


def _entry_of(term: Term) -> str:
    return term.lemma or term.text


def _likely_words(source: str, beam: Sequence[Hypothesis]) -> list[str]:
    texts = []
    for rank, hypothesis in enumerate(beam):
        if _UNKNOWN_WORD.search(hypothesis.text):
            break  # What stands beside an `<unk>`, or below it in the beam, is not the term.
        text = hypothesis.text.strip(" .:")
        is_too_short = rank > 0 and len(text) < MIN_LETTERS_LOW_IN_BEAM
        is_sentence = len(text.split()) > len(source.split()) + MAX_EXTRA_WORDS
        if _word_set(text) and not is_too_short and not is_sentence:
            texts.append(text)
    return texts


def _without_longer_variants(texts: Sequence[str]) -> list[str]:
    """Drop "Das Projekt" beside "Projekt", since it would take the article with it."""
    word_sets = [_word_set(text) for text in texts]
    return [text for text in texts if not any(other < _word_set(text) for other in word_sets)]


def _word_set(text: str) -> set[str]:
    return set(regex.findall(r"\w+", text.lower()))
