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
    "h": ("g", "ng", "nd"),
    "hm": ("mm",),
    "ng": ("ch",),
    "nk": ("ch",),
    "d": ("tt",),
    "tz": ("ß", "ss"),
    "f": ("ff",),
    "ff": ("f",),
    "t": ("tt",),
    "tt": ("t",),
    "ll": ("l",),
    "mm": ("m",),
}
"""A strong verb's last consonants may change with its vowel: *ziehen*, *zog*."""
_RAISED_VOWELS = {"a": ("ä",), "au": ("äu",), "o": ("ö",), "e": ("i", "ie")}
"""A strong verb's vowel may change in the third person: *geben*, *gibt*."""
_INFINITIVE_SHAPE = regex.compile(r"\p{Ll}{2,}(?:e|el|er)n|tun|sein")
_DECLINED_ADJECTIVE_SHAPE = regex.compile(r"(?:ig|lich|isch|bar|iv|ell|al|iert|end)en$")
_NEEDS_E_BEFORE_ENDING = regex.compile(r"(?:[dt]|(?:[^aeiouäöülrhmn]|ch)[mn])$")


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
        """Return each form by its name, written as one word where it can be, commonest first."""
        particle = self.particle
        infinitive = particle + self.base
        forms = {
            "infinitive": infinitive,
            "participle": self.participle,
            "third person": particle + self.third_person,
            "zu-infinitive": f"{particle}zu{self.base}" if particle else f"zu {self.base}",
        }
        for ending in ENDINGS:
            forms[f"participle in {ending}"] = self.participle + ending
        second_person = regex.sub(r"(?<=[sßxz])st$", "t", self.third_person[:-1] + "st")
        forms["past"] = particle + self.past
        forms["past plural"] = particle + self.past.removesuffix("e") + "en"
        forms["first person"] = particle + self.first_person
        forms["second person"] = particle + second_person
        forms["present participle"] = infinitive + "d"
        for ending in ENDINGS:
            forms[f"present participle in {ending}"] = f"{infinitive}d{ending}"
        return forms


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
    """Tell whether the lower-case `word` is an infinitive. An unlisted one goes by its ending."""
    if len(word) > LONGEST_WORD or not _INFINITIVE_SHAPE.fullmatch(word):
        return False
    if word in _IRREGULAR or _has_listed_forms(word):
        return True
    if not listed_lemma(word, "de"):
        return not _DECLINED_ADJECTIVE_SHAPE.search(word)
    # The table has some separable verbs only in the infinitive.
    particle = _PARTICLE.match(word)
    is_separable = particle is not None and _has_listed_forms(word[particle.end() :])
    return is_separable and not is_adjective(word)


@lru_cache(maxsize=4096)
def verb_of(infinitive: str) -> Verb:
    return (
        _separable(infinitive)
        or _IRREGULAR.get(infinitive)
        or _strong(infinitive)
        or _weak(infinitive)
    )


def _separable(infinitive: str) -> Verb | None:
    particle = _particle(infinitive)
    if not particle:
        return None
    base = verb_of(infinitive[len(particle) :])
    if particle in ("um", "durch") and base.participle.startswith("ge"):
        # Umfassen and durchsuchen keep their prefix, which shows in a participle with no ge-.
        without_ge = particle + base.participle.removeprefix("ge")
        if listed_lemma(without_ge + "em", "de"):
            return None
    return replace(base, particle=particle + base.particle, participle=particle + base.participle)


def _weak(infinitive: str) -> Verb:
    stem = _stem(infinitive)
    third_person = stem + "t"
    if _NEEDS_E_BEFORE_ENDING.search(stem):
        third_person = stem + "et"
    participle = "ge" + third_person
    has_no_ge = _INSEPARABLE.match(infinitive) or regex.search(".{3}ieren$", infinitive)
    if has_no_ge and listed_lemma(participle, "de") != infinitive:
        participle = third_person
    first_person = regex.sub(r"(?<![ie])el$", "l", stem) + "e"
    return Verb("", infinitive, first_person, third_person, third_person + "e", participle)


def _strong(infinitive: str) -> Verb | None:
    """Return the verb if its stem changes, as in *nahm* and *dachte*."""
    weak = _weak(infinitive)
    # Kennen has "kennte" too, as its subjunctive.
    if _first_listed([weak.past], infinitive) and not _stem(infinitive).endswith("enn"):
        return None
    prefix = _INSEPARABLE.match(infinitive)
    if prefix and _has_listed_forms(infinitive[prefix.end() :]):
        return _strong_with_prefix(prefix[0], infinitive[prefix.end() :])
    past = _strong_past(infinitive)
    if not past:
        return None
    return replace(
        weak,
        third_person=_strong_third_person(infinitive, past) or weak.third_person,
        past=past,
        participle=_strong_participle(infinitive, past),
    )


def _strong_with_prefix(prefix: str, base: str) -> Verb | None:
    verb = _strong(base)
    if verb is None:
        return None
    return Verb(
        particle="",
        base=prefix + base,
        first_person=prefix + verb.first_person,
        third_person=prefix + verb.third_person,
        past=prefix + verb.past,
        participle=prefix + verb.participle.removeprefix("ge"),
    )


def _strong_past(infinitive: str) -> str | None:
    stem = _stem(infinitive)
    like_dachte = [changed + "te" for changed in _changed_stems(stem, "a")]
    for past in like_dachte + _changed_stems(stem, "a", "o", "ie", "i", "u"):
        # Where the table gives "stand" to another word, its second person still shows it.
        if _first_listed([past, past + "st", past + "est"], infinitive):
            return past
    return None


def _strong_participle(infinitive: str, past: str) -> str:
    stem = _stem(infinitive)
    ge = "" if _INSEPARABLE.match(infinitive) else "ge"
    if past.endswith("te"):
        return ge + past[:-1]
    stems = [*_changed_stems(stem, "o", "u", "a", "ie", "i", "e"), stem]
    proposals = [f"{ge}{changed}en" for changed in stems]
    # With no ge-, the past plural looks like a participle. It is one only after ei and ie.
    is_like_past = regex.search("(?:ei|ie)[^aeiou]*$", stem) is not None
    proposals.sort(key=lambda form: (form == past + "en") != is_like_past)
    if is_like_past:
        # "Verlieren" would pass for its own participle, as "erhalten" is.
        listed = _first_listed([form for form in proposals if form != infinitive], infinitive)
    else:
        listed = _first_listed(proposals, infinitive)
    if listed:
        return listed
    for form in proposals:
        # The table has some participles only as adjectives, each its own lemma.
        if listed_lemma(form + "em", "de") == form:
            return form
    return proposals[0] if is_like_past else proposals[-1]


def _strong_third_person(infinitive: str, past: str) -> str | None:
    stem = _stem(infinitive)
    parts = _STEM.fullmatch(stem)
    if not parts:
        return None
    proposals = []
    for changed in _changed_stems(stem, *_RAISED_VOWELS.get(parts[2], ())):
        if changed != past:
            proposals.append(changed.removesuffix("t") + "t")
    listed = _first_listed(proposals, infinitive)
    if listed:
        return listed
    for form in proposals:
        if "ä" in form and listed_lemma(form, "de"):  # The table gives "fällt" to "fällen".
            return form
    return None


def _first_listed(proposals: Iterable[str], infinitive: str) -> str | None:
    for form in proposals:
        if listed_lemma(form, "de") == infinitive:
            return form
    return None


def _has_listed_forms(infinitive: str) -> bool:
    stem = _stem(infinitive)
    proposals = [stem + ending for ending in ("t", "et", "st", "te")]
    return _first_listed(proposals, infinitive) is not None


def _stem(infinitive: str) -> str:
    return infinitive.removesuffix("n").removesuffix("e")


def _particle(infinitive: str) -> str:
    """Return the verb's separable particle, or an empty string."""
    for cut in range(2, len(infinitive) - 2):
        particle, base = infinitive[:cut], infinitive[cut:]
        takes_zu_inside = listed_lemma(f"{particle}zu{base}", "de") == infinitive
        if takes_zu_inside and particle not in _MOSTLY_INSEPARABLE and is_verb(base):
            return particle
    known = _PARTICLE.match(infinitive)
    if not known:
        return ""
    base = infinitive[known.end() :]
    is_new = not listed_lemma(infinitive, "de") and len(base) > 5
    if is_verb(base) and (is_new or listed_lemma(base, "de")):
        return str(known[0])
    return ""


def _changed_stems(stem: str, *vowels: str) -> list[str]:
    """Return what a strong verb's stem could become with these vowels."""
    parts = _STEM.fullmatch(stem)
    if not parts:
        return []
    onset, own_vowel, own_coda = parts.groups()
    stems = []
    for vowel in vowels:
        if vowel == own_vowel:
            continue
        codas = (*_CONSONANT_CHANGES.get(own_coda, ()), own_coda)
        if own_coda in ("ss", "ß"):
            is_long = vowel in ("a", "ie", "ö")
            codas = ("ß",) if is_long else ("ss",)
        for coda in codas:
            stems.append(onset + vowel + coda)
    return stems
