"""German verbs. Rules propose a form, and the lemmatiser's table says which proposal is real."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from ...lemmas import LONGEST_WORD, listed_lemma
from .adjectives import ENDINGS, is_adjective

_PARTICLE = regex.compile(
    r"(?:zurück|zusammen|bereit|weiter|(?:her|hin)(?:aus|ein|auf|unter|zu)?|fest|frei|fort|hoch"
    r"|nach|auf|aus|bei|dar|ein|los|mit|vor|weg|ab|an|um|zu)(?=.{5})"
)
# Both kinds of verb exist with these, and the inseparable one is the commoner.
_MOSTLY_INSEPARABLE = ("über", "unter", "hinter", "wieder", "miss", "voll")
_STEM = regex.compile(r"(.*?)(ie|ei|au|[aeiouäöü])([^aeiouäöü]*)")
_INSEPARABLE = regex.compile(
    r"(?:be|emp|ent|er|ver|zer|ge|über|unter|hinter|wieder|miss|durch|um)(?=.*[aeiouäöü].*e[lr]?n$)"
)
_CONSONANT_CHANGES = {
    "h": ("g", "ng", "nd"), "hm": ("mm",), "ng": ("ch",), "nk": ("ch",), "d": ("tt",),
    "tz": ("ß", "ss"), "f": ("ff",), "ff": ("f",), "t": ("tt",),
    "tt": ("t",), "ll": ("l",), "mm": ("m",),
}  # fmt: skip


@dataclass(frozen=True)
class Verb:
    """A verb's principal parts. The finite ones are without the particle."""

    particle: str
    base: str
    first_person: str
    third_person: str
    past: str
    participle: str

    def forms(self) -> dict[str, str]:
        """Each form by its name, written as one word where it can be, commonest first."""
        particle, infinitive = self.particle, self.particle + self.base
        second_person = regex.sub(r"(?<=[sßxz])st$", "t", self.third_person[:-1] + "st")
        return {
            "infinitive": infinitive,
            "participle": self.participle,
            "third person": particle + self.third_person,
            "zu-infinitive": f"{particle}zu{self.base}" if particle else f"zu {self.base}",
            **{f"participle in {ending}": self.participle + ending for ending in ENDINGS},
            "past": particle + self.past,
            "past plural": particle + self.past.removesuffix("e") + "en",
            "first person": particle + self.first_person,
            "second person": particle + second_person,
            "present participle": infinitive + "d",
            **{f"present participle in {ending}": f"{infinitive}d{ending}" for ending in ENDINGS},
        }


_IRREGULAR = {
    "sein": Verb("", "sein", "bin", "ist", "war", "gewesen"),
    "haben": Verb("", "haben", "habe", "hat", "hatte", "gehabt"),
    "wissen": Verb("", "wissen", "weiß", "weiß", "wusste", "gewusst"),
    "essen": Verb("", "essen", "esse", "isst", "aß", "gegessen"),
    "messen": Verb("", "messen", "messe", "misst", "maß", "gemessen"),
    "werden": Verb("", "werden", "werde", "wird", "wurde", "geworden"),
}


@lru_cache(maxsize=4096)
def is_verb(word: str) -> bool:
    """Whether the lower-case `word` is an infinitive. An unlisted word is judged by its ending."""
    if len(word) > LONGEST_WORD or not regex.fullmatch(r"\p{Ll}{2,}(?:e|el|er)n|tun|sein", word):
        return False
    if word in _IRREGULAR or _has_listed_forms(word):
        return True
    if listed_lemma(word, "de"):
        # The table has some separable verbs only in the infinitive.
        particle = _PARTICLE.match(word)
        is_separable = particle is not None and _has_listed_forms(word[particle.end() :])
        return is_separable and not is_adjective(word)
    return not regex.search(r"(?:ig|lich|isch|bar|iv|ell|al|iert|end)en$", word)


@lru_cache(maxsize=4096)
def verb_of(infinitive: str) -> Verb:
    if particle := _particle(infinitive):
        verb = verb_of(infinitive[len(particle) :])
        # Umfassen and durchsuchen keep their prefix, which shows in a participle with no ge-.
        without_ge = particle + verb.participle.removeprefix("ge")
        is_either = particle in ("um", "durch") and verb.participle.startswith("ge")
        if not (is_either and listed_lemma(without_ge + "em", "de")):
            participle = particle + verb.participle
            return replace(verb, particle=particle + verb.particle, participle=participle)
    return _IRREGULAR.get(infinitive) or _strong(infinitive) or _weak(infinitive)


def _weak(infinitive: str) -> Verb:
    stem = _stem(infinitive)
    e = "e" if regex.search(r"(?:[dt]|(?:[^aeiouäöülrhmn]|ch)[mn])$", stem) else ""
    third_person = stem + e + "t"
    has_no_ge = _INSEPARABLE.match(infinitive) or regex.search(".{3}ieren$", infinitive)
    participle = third_person
    if not has_no_ge or listed_lemma("ge" + third_person, "de") == infinitive:
        participle = "ge" + third_person
    first_person = regex.sub(r"(?<![ie])el$", "l", stem) + "e"
    return Verb("", infinitive, first_person, third_person, third_person + "e", participle)


def _strong(infinitive: str) -> Verb | None:
    """The verb, if its stem changes: *nahm*, *dachte*."""

    def first_real(proposals: Iterable[str]) -> str | None:
        return next((form for form in proposals if listed_lemma(form, "de") == infinitive), None)

    weak, stem = _weak(infinitive), _stem(infinitive)
    # Kennen has "kennte" too, as its subjunctive.
    if first_real([weak.past]) and not stem.endswith("enn"):
        return None
    prefix = _INSEPARABLE.match(infinitive)
    if prefix and _has_listed_forms(rest := infinitive[prefix.end() :]):
        if not (verb := _strong(rest)):
            return None
        parts = (
            verb.first_person,
            verb.third_person,
            verb.past,
            verb.participle.removeprefix("ge"),
        )
        return Verb("", infinitive, *(prefix[0] + part for part in parts))

    pasts = _changed_stems(stem, "a", "o", "ie", "i", "u")
    pasts = [each + "te" for each in _changed_stems(stem, "a")] + pasts
    # Where the table gives "stand" to another word, its second person still shows it.
    past = next((each for each in pasts if first_real([each, each + "st", each + "est"])), None)
    if not past:
        return None
    ge = "" if prefix else "ge"
    stems = [*_changed_stems(stem, "o", "u", "a", "ie", "i", "e"), stem]
    participles = [ge + past[:-1]] if past.endswith("te") else [f"{ge}{each}en" for each in stems]
    # With no ge-, the past plural looks like a participle. It is one only after ei and ie.
    is_same = regex.search("(?:ei|ie)[^aeiou]*$", stem) is not None
    participles.sort(key=lambda form: (form == past + "en") != is_same)
    # The table has some participles only as adjectives, each its own lemma.
    adjectives = (form for form in participles if listed_lemma(form + "em", "de") == form)
    # "Verlieren" would pass for its own participle, as "erhalten" is.
    others = (form for form in participles if form != infinitive)
    participle = first_real(others) if is_same else first_real(participles)
    participle = participle or next(adjectives, participles[0 if is_same else -1])
    raised = {"a": ("ä",), "au": ("äu",), "o": ("ö",), "e": ("i", "ie")}
    parts_of_stem = _STEM.fullmatch(stem)
    stems = _changed_stems(stem, *raised.get(parts_of_stem[2] if parts_of_stem else "", ()))
    thirds = [each if each.endswith("t") else each + "t" for each in stems if each != past]
    # The table gives "fällt" to "fällen".
    umlauted = (each for each in thirds if "ä" in each and listed_lemma(each, "de"))
    third_person = first_real(thirds) or next(umlauted, weak.third_person)
    return replace(weak, third_person=third_person, past=past, participle=participle)


def _has_listed_forms(infinitive: str) -> bool:
    stem = _stem(infinitive)
    return any(listed_lemma(stem + end, "de") == infinitive for end in ("t", "et", "st", "te"))


def _stem(infinitive: str) -> str:
    return infinitive.removesuffix("n").removesuffix("e")


def _particle(infinitive: str) -> str:
    for cut in range(2, len(infinitive) - 2):
        particle, base = infinitive[:cut], infinitive[cut:]
        takes_zu_inside = listed_lemma(f"{particle}zu{base}", "de") == infinitive
        if takes_zu_inside and particle not in _MOSTLY_INSEPARABLE and is_verb(base):
            return particle
    known = _PARTICLE.match(infinitive)
    if known and is_verb(base := infinitive[known.end() :]):
        is_new = not listed_lemma(infinitive, "de") and len(base) > 5
        if is_new or listed_lemma(base, "de"):
            return str(known[0])
    return ""


def _changed_stems(stem: str, *vowels: str) -> list[str]:
    """What a strong verb's stem could become with these vowels."""
    if not (parts := _STEM.fullmatch(stem)):
        return []
    onset, own_vowel, coda = parts.groups()
    stems = []
    for vowel in vowels:
        if vowel != own_vowel:
            codas = (*_CONSONANT_CHANGES.get(coda, ()), coda)
            if coda in ("ss", "ß"):
                codas = ("ß",) if vowel in ("a", "ie", "ö") else ("ss",)
            stems += [onset + vowel + each for each in codas]
    return stems
