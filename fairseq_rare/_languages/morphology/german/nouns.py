"""German nouns: gender, the eight forms, and the form that starts a compound."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

import regex

from ...lemmas import LONGEST_WORD, listed_lemma
from ..analysis import Gender
from ..words import has_fixed_case
from .adjectives import Declension, Slot, adjective_ending, declined_stem
from .compounds import head_of
from .verbs import is_verb

_GENDERS: dict[str, Gender] = {"m": "masculine", "f": "feminine", "n": "neuter"}
_TAKES_LINKING_S = regex.compile(
    r"(?i)(?:..ung|heit|keit|schaft|ion|tät|ling|tum|sicht|arbeit|..(?:trag|griff|lauf"
    r"|kauf|gang|schlag|stand|trieb|richt|halt|zug|gleich|kehr|schäft))$"
)
# Nouns of action add nothing: Eingabefeld, Anzeigename.
_TAKES_LINKING_N = regex.compile(r"(?i)(?:e|or)(?<!.gabe|nahme|ablage|zeige|frage|yse|ie|ee)$")
_LOOKS_ENGLISH = regex.compile(r"(?:[^s]c|g)e$|oa|ea|y|sh|ow")


@dataclass(frozen=True)
class Noun:
    """How a noun declines. One that is a plural itself keeps to the plural."""

    word: str
    gender: Gender | None
    genitives: tuple[str, ...] = ()
    plurals: tuple[str, ...] = ()
    is_plural: bool = False
    oblique: str | None = None
    """A weak noun's accusative and dative: *Kunden*."""
    adjective_stem: str | None = None
    """Set where the noun declines as an adjective does: *Vorgesetzt*."""

    def forms(self, slot: Slot, declension: Declension = "strong") -> tuple[str, ...]:
        """The spellings for a slot, commonest first."""
        if self.adjective_stem:
            ending = adjective_ending(self.gender or "masculine", slot, declension)
            return (self.adjective_stem + ending,)
        if self.is_plural or (slot.plural and self.plurals):
            plurals = (self.word,) if self.is_plural else self.plurals
            if slot.case == "dative":
                return tuple(regex.sub(r"(?<=e[lr]?)$", "n", plural) for plural in plurals)
            return plurals
        if slot.case == "genitive":
            return self.genitives or (self.word,)
        if self.oblique and slot.case != "nominative":
            return (self.oblique,)
        if slot.case != "nominative" and self.plurals[:1] == (self.word + "en",):
            # Many people decline these as weak nouns: "für den Autoren".
            return (self.word, self.word + "en") if self.word.endswith("or") else (self.word,)
        return (self.word,)

    def as_modifier(self) -> str:
        """The form before another part of a compound: *Einstellungs*, *Kunden*, *Seiten*."""
        if self.adjective_stem:
            return self.adjective_stem + "en"
        if self.is_plural:
            return str(regex.sub(r"(?<=ung|heit|keit|schaft|ion|tät)en$", "s", self.word))
        if self.oblique:
            return self.oblique
        if _TAKES_LINKING_S.search(self.word):
            return self.word + "s"
        if _TAKES_LINKING_N.search(self.word) and self.plurals and self.plurals[0].endswith("en"):
            return self.plurals[0]
        if self.word.endswith("en") and is_verb(self.word.lower()) and not self.plurals:
            return self.word + "s"
        return self.word


@lru_cache(maxsize=4096)
def noun_of(word: str) -> Noun:
    """The noun that is written `word`, with its capital."""
    if has_fixed_case(word) or not word.isalpha() or len(word) > LONGEST_WORD:
        return Noun(word, None, (word, word + "s"), (word + "s",) if word[-1].isalpha() else ())
    head = head_of(word)
    noun = _simple_noun(head)
    if head == word:
        return noun

    def compounded(form: str) -> str:
        return word[: -len(head)] + form.lower()

    return replace(
        noun,
        word=word,
        genitives=tuple(map(compounded, noun.genitives)),
        plurals=tuple(map(compounded, noun.plurals)),
        oblique=noun.oblique and compounded(noun.oblique),
        adjective_stem=noun.adjective_stem and compounded(noun.adjective_stem),
    )


def umlauted(word: str) -> str:
    """The word with an umlaut on its last back vowel: *Häus*, *Säl*."""
    umlauts = dict(zip("aouAOU", "äöüÄÖÜ", strict=True))
    last_vowel = r"([aouAOU])(?:(?<=[aA])(u)|a)?(?=[^aou]*$)"
    return str(regex.sub(last_vowel, lambda at: umlauts[at[1]] + (at[2] or ""), word, count=1))


def _simple_noun(word: str) -> Noun:
    lemma = listed_lemma(word, "de")
    noun = _by_ending(word)
    if lemma and lemma != word and not noun.adjective_stem:
        singular = _by_ending(lemma)
        if word in singular.plurals or word == lemma + "s":
            return Noun(word, singular.gender, is_plural=True)
    if lemma != word and is_verb(word.lower()) and listed_lemma(word.lower(), "de"):
        return Noun(word, "neuter", (word + "s",))
    is_s_plural = regex.search("[^aiosu]s$", word) and listed_lemma(word[:-1], "de")
    if lemma is None and (
        is_s_plural or regex.search(r"(?:ung|heit|keit|schaft|ion|tät)en$", word)
    ):
        return Noun(word, _by_ending(regex.sub("(?:en|s)$", "", word)).gender, is_plural=True)
    # The ending misleads for loanwords that Wiktionary lacks. The word list shows their plural.
    is_confirmed = any(listed_lemma(plural, "de") for plural in noun.plurals)
    is_loanword = _LOOKS_ENGLISH.search(word) and (not lemma or listed_lemma(word + "s", "de"))
    if is_loanword and not is_confirmed and not word.endswith(("s", "x", "z")):
        gender = "masculine" if noun.gender == "feminine" else noun.gender
        return Noun(word, gender, (word + "s", word), (word + "s", *noun.plurals))
    if lemma is None and not noun.is_plural and not word.endswith(("s", "x", "z")):
        return replace(noun, plurals=tuple(dict.fromkeys([*noun.plurals, word + "s"])))
    return noun


def _by_ending(word: str) -> Noun:
    key, table = "^" + word.lower(), _endings()
    kind, genitive, rules = next(table[key[at:]] for at in range(len(key) + 1) if key[at:] in table)
    if kind == "p":
        return Noun(word, None, is_plural=True)
    if kind == "a":
        gender: Gender = {"r": _GENDERS["m"], "s": _GENDERS["n"]}.get(word[-1], "feminine")
        return Noun(word, gender, adjective_stem=declined_stem(word) or regex.sub("e.?$", "", word))
    if kind == "f" and word.endswith("a"):  # as Firma, where its ending shows none: Fakturen
        rules = rules or "a+en"
    plurals = tuple(_plural(word, rule) for rule in rules.split(",") if rule)
    oblique = word + genitive.removesuffix("s") if "n" in genitive else None
    return Noun(word, _GENDERS[kind], _genitives(word, genitive), plurals, oblique=oblique)


def _plural(word: str, rule: str) -> str:
    change, _, ending = rule.partition("+")
    stem = umlauted(word) if change == '"' else word[: len(word) - len(change)]
    return (stem + ending).capitalize()


def _genitives(word: str, ending: str) -> tuple[str, ...]:
    if ending != "s":
        return (word + ending,)
    if word.endswith(("s", "ß", "x", "z")):
        return (word + "es",)
    if listed_lemma(word + "es", "de") != word or word.endswith(tuple("aeiouy")):
        return (word + "s",)
    is_one_syllable = len(regex.findall("[aeiouyäöü]+", word.lower())) == 1
    return (word + "es", word + "s") if is_one_syllable else (word + "s", word + "es")


@cache
def _endings() -> dict[str, tuple[str, str, str]]:
    lines = files(__package__).joinpath("endings.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {
        ending: (kind, genitive, plurals)
        for kind, genitive, plurals, endings in rows
        for ending in endings.split(" ")
    }
