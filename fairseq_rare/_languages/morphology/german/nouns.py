"""German nouns: their gender, their eight forms, and the form that starts a compound."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

import regex

from ...lemmas import LONGEST_WORD, listed_lemma
from ..analysis import Gender
from ..words import has_fixed_case
from .adjectives import Declension, Inflection, adjective_ending, declined_stem
from .compounds import head_of
from .verbs import is_verb

_GENDERS: dict[str, Gender] = {"m": "masculine", "f": "feminine", "n": "neuter"}
_GENDERS_BY_LAST_LETTER: dict[str, Gender] = {"r": "masculine", "s": "neuter"}
"""A noun that declines as an adjective shows its gender: *Vorgesetzter*, *Neues*."""
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "A": "Ä", "O": "Ö", "U": "Ü"}
_LAST_BACK_VOWEL = regex.compile(r"([aouAOU])(?:(?<=[aA])(u)|a)?(?=[^aou]*$)")
_TAKES_LINKING_S = regex.compile(
    r"(?i)(?:..ung|heit|keit|schaft|ion|tät|ling|tum|sicht|arbeit|..(?:trag|griff|lauf"
    r"|kauf|gang|schlag|stand|trieb|richt|halt|zug|gleich|kehr|schäft))$"
)
# Nouns of action add nothing: Eingabefeld, Anzeigename.
_TAKES_LINKING_N = regex.compile(r"(?i)(?:e|or)(?<!.gabe|nahme|ablage|zeige|frage|yse|ie|ee)$")
_FEMININE_PLURAL_ENDING = regex.compile(r"(?<=ung|heit|keit|schaft|ion|tät)en$")
_PLACE_OF_DATIVE_N = regex.compile(r"(?<=e[lr]?)$")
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
    """A weak noun has this form in the accusative and the dative: *Kunden*."""
    adjective_stem: str | None = None
    """This is set if the noun declines as an adjective does: *Vorgesetzt*."""

    def nearest_inflection(self, wanted: Inflection) -> Inflection:
        """Return `wanted`, in the other number if the noun has only that."""
        has_plural = bool(self.plurals or self.adjective_stem)
        return Inflection(wanted.case, self.is_plural or (wanted.plural and has_plural))

    def forms(self, inflection: Inflection, declension: Declension = "strong") -> tuple[str, ...]:
        """Return the spellings in this inflection, commonest first."""
        if self.adjective_stem:
            ending = adjective_ending(self.gender or "masculine", inflection, declension)
            return (self.adjective_stem + ending,)
        if self.is_plural or (inflection.plural and self.plurals):
            plurals = (self.word,) if self.is_plural else self.plurals
            if inflection.case == "dative":
                return tuple(_PLACE_OF_DATIVE_N.sub("n", plural) for plural in plurals)
            return plurals
        if inflection.case == "nominative":
            return (self.word,)
        if inflection.case == "genitive":
            return self.genitives or (self.word,)
        if self.oblique:
            return (self.oblique,)
        if self.word.endswith("or") and self.plurals[:1] == (self.word + "en",):
            # Many people decline these as weak nouns: "für den Autoren".
            return (self.word, self.word + "en")
        return (self.word,)

    def as_modifier(self) -> str:
        """Return the form before another part of a compound: *Einstellungs*, *Kunden*, *Seiten*."""
        if self.adjective_stem:
            return self.adjective_stem + "en"
        if self.is_plural:
            return str(_FEMININE_PLURAL_ENDING.sub("s", self.word))
        if self.oblique:
            return self.oblique
        if _TAKES_LINKING_S.search(self.word):
            return self.word + "s"
        if _TAKES_LINKING_N.search(self.word) and self.plurals and self.plurals[0].endswith("en"):
            return self.plurals[0]
        if self.word.endswith("en") and is_verb(self.word.lower()) and not self.plurals:
            return self.word + "s"
        return self.word


@dataclass(frozen=True)
class _Paradigm:
    """A row of endings.tsv, whose first lines explain the notation."""

    kind: str
    genitive_ending: str
    plural_rules: str


@lru_cache(maxsize=4096)
def noun_of(word: str) -> Noun:
    """Return the noun that is written `word`, with its capital."""
    if has_fixed_case(word) or not word.isalpha() or len(word) > LONGEST_WORD:
        plurals = (word + "s",) if word[-1].isalpha() else ()
        return Noun(word, None, genitives=(word, word + "s"), plurals=plurals)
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
    """Return the word with an umlaut on its last back vowel: *Häus*, *Säl*."""
    vowel = _LAST_BACK_VOWEL.search(word)
    if not vowel:
        return word
    return word[: vowel.start()] + _UMLAUTS[vowel[1]] + str(vowel[2] or "") + word[vowel.end() :]


def _simple_noun(word: str) -> Noun:
    """Go by the noun's ending, unless the word list shows that to mislead."""
    lemma = listed_lemma(word, "de")
    noun = _by_ending(word)
    if lemma and lemma != word and not noun.adjective_stem:
        singular = _by_ending(lemma)
        if word in singular.plurals or word == lemma + "s":
            return Noun(word, singular.gender, is_plural=True)
    if lemma != word and is_verb(word.lower()) and listed_lemma(word.lower(), "de"):
        return Noun(word, "neuter", genitives=(word + "s",))
    if lemma is None and _looks_plural(word):
        singular = _by_ending(regex.sub("(?:en|s)$", "", word))
        return Noun(word, singular.gender, is_plural=True)
    if word.endswith(("s", "x", "z")):
        return noun
    if _is_unknown_loanword(noun):
        gender = "masculine" if noun.gender == "feminine" else noun.gender
        return Noun(word, gender, (word + "s", word), (word + "s", *noun.plurals))
    if lemma is None and not noun.is_plural and word + "s" not in noun.plurals:
        return replace(noun, plurals=(*noun.plurals, word + "s"))
    return noun


def _looks_plural(word: str) -> bool:
    if _FEMININE_PLURAL_ENDING.search(word):
        return True
    return bool(regex.search("[^aiosu]s$", word) and listed_lemma(word[:-1], "de"))


def _is_unknown_loanword(noun: Noun) -> bool:
    """Tell whether this is a loanword that Wiktionary lacks. The word list shows its plural."""
    if not _LOOKS_ENGLISH.search(noun.word):
        return False
    if any(listed_lemma(plural, "de") for plural in noun.plurals):
        return False
    return not listed_lemma(noun.word, "de") or bool(listed_lemma(noun.word + "s", "de"))


def _by_ending(word: str) -> Noun:
    paradigm = _paradigm_of(word)
    if paradigm.kind == "p":
        return Noun(word, None, is_plural=True)
    if paradigm.kind == "a":
        gender = _GENDERS_BY_LAST_LETTER.get(word[-1], "feminine")
        return Noun(word, gender, adjective_stem=declined_stem(word) or regex.sub("e.?$", "", word))
    rules = paradigm.plural_rules
    if not rules and paradigm.kind == "f" and word.endswith("a"):
        rules = "a+en"  # It goes as Firma does: Fakturen.
    plurals = tuple(_plural(word, rule) for rule in rules.split(",") if rule)
    oblique = None
    if "n" in paradigm.genitive_ending:
        oblique = word + paradigm.genitive_ending.removesuffix("s")
    genitives = _genitives(word, paradigm.genitive_ending)
    return Noun(word, _GENDERS[paradigm.kind], genitives, plurals, oblique=oblique)


def _paradigm_of(word: str) -> _Paradigm:
    """Look up the word's longest ending. The table has the empty one too."""
    ending = "^" + word.lower()
    while ending and ending not in _paradigms():
        ending = ending[1:]
    return _paradigms()[ending]


def _plural(word: str, rule: str) -> str:
    change, _, ending = rule.partition("+")
    if change == '"':
        return (umlauted(word) + ending).capitalize()
    return (word[: len(word) - len(change)] + ending).capitalize()


def _genitives(word: str, ending: str) -> tuple[str, ...]:
    if ending != "s":
        return (word + ending,)
    if word.endswith(("s", "ß", "x", "z")):
        return (word + "es",)
    if listed_lemma(word + "es", "de") != word or word[-1] in "aeiouy":
        return (word + "s",)
    syllables = regex.findall("[aeiouyäöü]+", word.lower())
    if len(syllables) == 1:
        return (word + "es", word + "s")
    return (word + "s", word + "es")


@cache
def _paradigms() -> dict[str, _Paradigm]:
    table = files(__package__).joinpath("endings.tsv").read_text(encoding="utf-8")
    paradigms = {}
    for line in table.splitlines():
        if line.startswith("#"):
            continue
        kind, genitive_ending, plural_rules, endings = line.split("\t")
        paradigm = _Paradigm(kind, genitive_ending, plural_rules)
        for ending in endings.split(" "):
            paradigms[ending] = paradigm
    return paradigms
