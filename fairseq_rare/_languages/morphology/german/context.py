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
    Slot,
    adjective_ending,
    declined_stem,
    determiner_ending,
    is_adjective,
    is_unmarked,
    without_ending,
)

_ARTICLE = regex.compile(r"d(?:e[mnrs]|ie|as)")
_LIKE_DIESER = regex.compile(r"(dies|jed|jen|welch|solch|manch|all|beid)e[mnrs]?")
_LIKE_EIN = regex.compile(r"([kmds]?ein|ihr|unser|eur)(?:e[mnrs]?)?")
_CONTRACTIONS = {
    "am": "an dem", "ans": "an das", "beim": "bei dem", "im": "in dem", "ins": "in das",
    "vom": "von dem", "zum": "zu dem", "zur": "zu der",
}  # fmt: skip
_GOVERNED: dict[str, tuple[Case, ...]] = {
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
class Context:
    """The words of a noun phrase that come before its noun."""

    text: str
    determiner: Word | None
    adjectives: tuple[Word, ...]
    cases: tuple[Case, ...]
    """Those that the preposition allows, or else all, likeliest first."""

    @property
    def declension(self) -> Declension:
        if self.determiner is None:
            return "strong"
        return "mixed" if _LIKE_EIN.fullmatch(self.determiner.text.lower()) else "weak"

    @property
    def may_be_pronoun(self) -> bool:
        """Whether the determiner may start a relative clause: *Dateien, die Platz brauchen*."""
        before = self.text[: self.determiner.start] if self.determiner else ""
        return regex.search(r"(?r),(?: \p{Ll}{2,5})? \Z", before) is not None

    def fits(self, gender: Gender, slot: Slot) -> bool:
        return self.turned(gender, slot) == self.text

    def turned(self, gender: Gender, slot: Slot) -> str:
        """The text with its determiner and adjectives written for this gender and slot."""
        ending = adjective_ending(gender, slot, self.declension)
        words = list(self.adjectives)
        spellings = [without_ending(word.text) + ending for word in words]
        if self.determiner:
            declined = _declined(self.determiner.text.lower(), gender, slot)
            words.insert(0, self.determiner)
            spellings.insert(0, cased_like(self.determiner.text, declined))
        return rewritten(self.text, words, spellings)


def context_of(before: str) -> Context:
    words = [word for word in words_of(before) if word.text not in "\"„“»«'"]
    # The first parts of the noun itself, as in "den SAP-".
    position = len(before)
    while words and before[words[-1].stop : position] in ("", "-") and words[-1].text.isalnum():
        position = words.pop().start
    adjectives: list[Word] = []
    determiner = None
    while words and not determiner:
        word = words[-1]
        lower = word.text.lower()
        is_plain = word.text.islower() or starts_sentence(before, word.start)
        if _is_determiner(lower):
            determiner = word
        elif lower in _GOVERNED or not is_plain:
            break
        elif declined_stem(lower):
            adjectives.insert(0, word)
        elif not (adjectives and (is_adjective(lower) or lower in ("sehr", "und", "oder"))):
            break
        words.pop()
    preposition = words[-1].text.lower() if words else ""
    if determiner and determiner.text.lower() in _CONTRACTIONS:
        preposition = _CONTRACTIONS[determiner.text.lower()].split()[0]
    cases = _GOVERNED.get(preposition, CASES)
    if cases == CASES and words:
        # After a noun, "der" is a genitive. After the subject "Sie" comes an object.
        previous = words[-1].text
        is_noun = previous[0].isupper() and (
            listed_lemma(previous, "de") or not starts_sentence(before, words[-1].start)
        )
        if previous == "Sie":
            cases = ("accusative", "dative", "nominative", "genitive")
        elif is_noun and determiner and determiner.text.endswith(("er", "es")):
            cases = ("genitive", "nominative", "accusative", "dative")
    return Context(before, determiner, tuple(adjectives), cases)


def _is_determiner(word: str) -> bool:
    patterns = (_ARTICLE, _LIKE_DIESER, _LIKE_EIN)
    return word in _CONTRACTIONS or any(pattern.fullmatch(word) for pattern in patterns)


def _declined(determiner: str, gender: Gender, slot: Slot) -> str:
    ending = determiner_ending(gender, slot)
    if like := _LIKE_DIESER.fullmatch(determiner):
        return str(like[1] + ending)
    if like := _LIKE_EIN.fullmatch(determiner):
        if like[1] == "ein" and slot.plural:
            return "einig" + ending
        return str(like[1] + ("" if is_unmarked(gender, slot) else ending))
    article = {"e": "die", "es": "des" if slot.case == "genitive" else "das"}.get(
        ending, "d" + ending
    )
    if determiner not in _CONTRACTIONS:
        return article
    in_full = f"{_CONTRACTIONS[determiner].split()[0]} {article}"
    return next((short for short, full in _CONTRACTIONS.items() if full == in_full), in_full)
