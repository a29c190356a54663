"""Common words of a source language that can be the substitute for a term. Only English has any.

They inflect regularly, have one main sense, and fit into most sentences.
"""

from __future__ import annotations

from dataclasses import dataclass

from .codes import language_of
from .lemmas import lemmas
from .morphology import PartOfSpeech

MIN_UNLISTED_PARTICIPLE = 7
"""A shorter word that ends in -ed or -ing, and is its own lemma, is no participle: *string*."""

_ENGLISH_WORDS: dict[PartOfSpeech, list[str]] = {
    "noun": (
        "project list contract product method text document version server system function plan "
        "concept region program structure sector model machine garden problem"
    ).split(),
    "verb": "delete install analyse protect import control organise test".split(),
    "adjective": "modern digital local technical important central".split(),
}
_ENGLISH_FRAMES: dict[PartOfSpeech, list[str]] = {
    "noun": ["Here is the name of the {word}.", "We need two new {word}s."],
    "verb": ["You can {word} the house.", "They have {stem}ed it."],
    "adjective": ["This is a {word} solution."],
}


@dataclass(frozen=True)
class CommonWord:
    text: str
    part_of_speech: PartOfSpeech

    @property
    def sentences(self) -> list[str]:
        """Return sentences that show whether a model always translates the word alike."""
        frames = _ENGLISH_FRAMES[self.part_of_speech]
        return [frame.format(word=self.text, stem=self._stem) for frame in frames]

    def occurs_in(self, text: str) -> bool:
        return self.text.removesuffix("e") in text.lower()

    def inflected_like(self, term: str, plural: bool) -> str:
        """Return the word in the form of `term`. A noun goes by `plural` alone."""
        if self.part_of_speech == "noun":
            return self.text + "s" if plural else self.text
        if self.part_of_speech == "adjective":
            return self.text
        ending = _verb_ending(term)
        if ending in ("ed", "ing"):
            return self._stem + ending
        return self.text + ending

    @property
    def _stem(self) -> str:
        if self.text.endswith("ol"):
            return self.text + "l"
        return self.text.removesuffix("e")


def common_words(lang: str, part_of_speech: PartOfSpeech) -> list[CommonWord]:
    if language_of(lang) != "en":
        return []
    return [CommonWord(text, part_of_speech) for text in _ENGLISH_WORDS.get(part_of_speech, [])]


def is_past_participle(term: str, lang: str) -> bool:
    """Tell whether a common verb is a better substitute for the term than an adjective is."""
    return language_of(lang) == "en" and _verb_ending(term) == "ed"


def _verb_ending(term: str) -> str:
    """Return the ending of the first word: "logged in" has -ed, and so, for us, has "sent"."""
    word = term.lower().split()[0]
    is_inflected = len(lemmas(word, "en")) > 1
    looks_inflected = len(word) >= MIN_UNLISTED_PARTICIPLE and word.endswith(("ed", "ing"))
    if not is_inflected and not looks_inflected:
        return ""
    for ending in ("s", "ing"):
        if word.endswith(ending):
            return ending
    return "ed"
