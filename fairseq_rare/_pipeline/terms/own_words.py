"""What a model writes for a term when it is left to itself, and where that is in an output."""

from __future__ import annotations

from collections.abc import Iterable

import regex

from ..._engines.engine import Engine
from ..._languages.morphology import morphology_of
from ..._terms.term import Term, forbidden_places, places_of
from ..._terms.writing import EngineWord

_MOST_KEPT = 20_000
_SHORTEST_GUESS = 3
"""Low in the beam, a shorter word is an article or a conjunction."""


class OwnWords:
    """Engines give no alignment, so each term is translated once with no sentence around it."""

    def __init__(self, engine: Engine, lang: str) -> None:
        self._engine = engine
        self._lang = lang
        self._translations: dict[str, list[str]] = {}

    def look_up(self, terms: Iterable[Term]) -> None:
        """Translate those that are new, in one call."""
        if len(self._translations) > _MOST_KEPT:
            self._translations.clear()
        new = sorted({term.lemma or term.text for term in terms} - self._translations.keys())
        for source, beam in zip(new, self._engine.translate_texts(new) if new else [], strict=True):
            texts = [hypothesis.text.strip(" .:") for hypothesis in beam]
            texts = [t for k, t in enumerate(texts) if len(t) >= (_SHORTEST_GUESS if k else 1)]
            # An engine may answer a lone word with a whole sentence.
            texts = [text for text in texts if len(text.split()) <= len(source.split()) + 2]
            # "Das Projekt" beside "Projekt" would take the article with it.
            words = [set(regex.findall(r"\w+", text.lower())) for text in texts]
            self._translations[source] = [
                text
                for text, own in zip(texts, words, strict=True)
                if own and not any(other and other < own for other in words)
            ]

    def is_usual(self, term: Term) -> bool:
        """Whether the model is apt to write an allowed translation by itself."""
        spellings = (each for text in self._of(term) for each in _spellings(text))
        return any(places_of(term, t, own, self._lang) for own in spellings for t in term.targets)

    def places(self, term: Term, output: str) -> list[EngineWord]:
        """Those of the likeliest wrong translation that `output` has: forbidden, own or copied."""
        find = morphology_of(self._lang).find
        banned = forbidden_places(term, output, self._lang)
        for word in term.forbidden:
            if places := [place for place in find(word, output) if place in banned]:
                return [EngineWord(place, word) for place in places]
        for word in (each for text in self._of(term) for each in _spellings(text)):
            if places := find(word, output):
                is_copy = word.lower() == (term.lemma or term.text).lower()
                return [EngineWord(place, "" if is_copy else word) for place in places]
        copy = "[ -]".join(map(regex.escape, term.text.split()))
        copies = regex.finditer(rf"(?i)(?<!\p{{Latin}}){copy}(?!\p{{Latin}})", output)
        return [EngineWord(range(*match.span())) for match in copies]

    def _of(self, term: Term) -> list[str]:
        if (term.lemma or term.text) not in self._translations:
            self.look_up([term])
        return self._translations[term.lemma or term.text]


def _spellings(text: str) -> list[str]:
    """A word that stands alone gets a capital, or none, by chance."""
    return list(dict.fromkeys([text[0].lower() + text[1:], text[0].upper() + text[1:]]))
