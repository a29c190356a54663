"""Read the determiner and adjectives before a German noun, and turn them to another gender."""

from __future__ import annotations

from dataclasses import dataclass

import regex

from ...lemmas import listed_lemma
from ..analysis import Gender
from ..words import Word, cased_like, rewritten, starts_sentence, words_of
from .adjectives import (
    CASES,
    Case,
    Declension,
    Inflection,
    adjective_ending,
    declined_stem,
    determiner_ending,
    is_adjective,
    is_unmarked,
    without_ending,
)

_QUOTATION_MARKS = "\"„“»«'"
_ARTICLE = regex.compile(r"d(?:e[mnrs]|ie|as)")
_LIKE_DIESER = regex.compile(r"(dies|jed|jen|welch|solch|manch|all|beid)e[mnrs]?")
_LIKE_EIN = regex.compile(r"([kmds]?ein|ihr|unser|eur)(?:e[mnrs]?)?")
_START_OF_RELATIVE_CLAUSE = regex.compile(r"(?r),(?: \p{Ll}{2,5})? \Z")
_BETWEEN_ADJECTIVES = ("sehr", "und", "oder")
_CONTRACTIONS = {
    "am": "an dem",
    "ans": "an das",
    "beim": "bei dem",
    "im": "in dem",
    "ins": "in das",
    "vom": "von dem",
    "zum": "zu dem",
    "zur": "zu der",
}
_CONTRACTED = {in_full: short for short, in_full in _CONTRACTIONS.items()}
_GOVERNED_CASES: dict[str, tuple[Case, ...]] = {
    **dict.fromkeys("für durch gegen ohne um per pro".split(), ("accusative",)),
    **dict.fromkeys("aus bei mit nach seit von zu ab gemäß außer".split(), ("dative",)),
    **dict.fromkeys("an in unter vor hinter neben zwischen".split(), ("dative", "accusative")),
    **dict.fromkeys("auf über".split(), ("accusative", "dative")),
    **dict.fromkeys(
        "wegen während trotz statt anhand aufgrund innerhalb außerhalb mithilfe mittels".split(),
        ("genitive", "dative"),
    ),
}


@dataclass(frozen=True)
class NounContext:
    """The words of a noun phrase that come before its noun."""

    text: str
    determiner: Word | None
    adjectives: tuple[Word, ...]
    cases: tuple[Case, ...]
    """These are the cases that the preposition allows, or else all, likeliest first."""

    @property
    def declension(self) -> Declension:
        if self.determiner is None:
            return "strong"
        if _LIKE_EIN.fullmatch(self.determiner.text.lower()):
            return "mixed"
        return "weak"

    @property
    def may_be_pronoun(self) -> bool:
        """Tell whether the determiner may start a clause: *Dateien, die Platz brauchen*."""
        if self.determiner is None:
            return False
        return _START_OF_RELATIVE_CLAUSE.search(self.text[: self.determiner.start]) is not None

    def fits(self, gender: Gender, inflection: Inflection) -> bool:
        return self.turned(gender, inflection) == self.text

    def turned(self, gender: Gender, inflection: Inflection) -> str:
        """Return the text with its determiner and adjectives in this gender and inflection."""
        words = []
        spellings = []
        if self.determiner:
            words.append(self.determiner)
            declined = _declined(self.determiner.text.lower(), gender, inflection)
            spellings.append(_in_case_of(self.determiner.text, declined))
        ending = adjective_ending(gender, inflection, self.declension)
        for adjective in self.adjectives:
            words.append(adjective)
            declined = without_ending(adjective.text.lower()) + ending
            spellings.append(_in_case_of(adjective.text, declined))
        return rewritten(self.text, words, spellings)


def context_of(before: str) -> NounContext:
    """Read the noun phrase backwards from the end of `before`, where its noun stands."""
    words = [word for word in words_of(before) if word.text not in _QUOTATION_MARKS]
    _drop_start_of_compound(words, before)
    adjectives: list[Word] = []
    determiner = None
    while words and not determiner:
        word = words[-1]
        lower = word.text.lower()
        is_plain = word.text.islower() or word.text.isupper() or starts_sentence(before, word.start)
        if _is_determiner(lower):
            determiner = word
        elif lower in _GOVERNED_CASES or not is_plain:
            break
        elif declined_stem(lower):
            adjectives.insert(0, word)
        elif not adjectives or not (is_adjective(lower) or lower in _BETWEEN_ADJECTIVES):
            break
        words.pop()
    previous = words[-1] if words else None
    return NounContext(before, determiner, tuple(adjectives), _cases(before, previous, determiner))


def _drop_start_of_compound(words: list[Word], before: str) -> None:
    """Remove the first parts of the noun itself, as in "den SAP-"."""
    position = len(before)
    while words and before[words[-1].stop : position] in ("", "-") and words[-1].text.isalnum():
        position = words.pop().start


def _cases(before: str, previous: Word | None, determiner: Word | None) -> tuple[Case, ...]:
    """Return the cases that a noun phrase may have after the word `previous`, likeliest first."""
    if determiner and determiner.text.lower() in _CONTRACTIONS:
        preposition = _CONTRACTIONS[determiner.text.lower()].split()[0]
        return _GOVERNED_CASES[preposition]
    if previous is None:
        return CASES
    if previous.text.lower() in _GOVERNED_CASES:
        return _GOVERNED_CASES[previous.text.lower()]
    if previous.text == "Sie":  # An object follows this subject.
        return ("accusative", "dative", "nominative", "genitive")
    is_noun = previous.text[0].isupper() and (
        listed_lemma(previous.text, "de") or not starts_sentence(before, previous.start)
    )
    if is_noun and determiner and determiner.text.endswith(("er", "es")):
        return ("genitive", "nominative", "accusative", "dative")
    return CASES


def _is_determiner(word: str) -> bool:
    patterns = (_ARTICLE, _LIKE_DIESER, _LIKE_EIN)
    return word in _CONTRACTIONS or any(pattern.fullmatch(word) for pattern in patterns)


def _declined(determiner: str, gender: Gender, inflection: Inflection) -> str:
    ending = determiner_ending(gender, inflection)
    like_dieser = _LIKE_DIESER.fullmatch(determiner)
    if like_dieser:
        return str(like_dieser[1]) + ending
    like_ein = _LIKE_EIN.fullmatch(determiner)
    if like_ein:
        stem = str(like_ein[1])
        if stem == "ein" and inflection.plural:
            return "einig" + ending
        if is_unmarked(gender, inflection):
            return stem
        return stem + ending
    article = _definite_article(ending, inflection)
    if determiner not in _CONTRACTIONS:
        return article
    preposition = _CONTRACTIONS[determiner].split()[0]
    in_full = f"{preposition} {article}"
    return _CONTRACTED.get(in_full, in_full)


def _definite_article(ending: str, inflection: Inflection) -> str:
    if ending == "e":
        return "die"
    if ending == "es" and inflection.case != "genitive":
        return "das"
    return "d" + ending


def _in_case_of(old: str, new: str) -> str:
    if new == old.lower():
        return old
    if old.isupper():
        return new.upper()
    return cased_like(old, new)
