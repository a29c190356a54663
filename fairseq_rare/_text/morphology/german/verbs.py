"""German verbs. Rules propose a form, and the lemmatiser's table says which proposal is real."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from ...lemmas import LONGEST_WORD, listed_lemma
from .adjectives import ENDINGS

_PARTICLE = regex.compile(
    r"(?:zurück|zusammen|bereit|weiter|(?:her|hin)(?:aus|ein|auf|unter|zu)?|fest|frei|fort|hoch"
    r"|nach|auf|aus|bei|dar|ein|los|mit|vor|weg|ab|an|um|zu)(?=.{5})"
)
# Both kinds of verb exist with these, and the inseparable one is the commoner.
_MOSTLY_INSEPARABLE = ("über", "unter", "hinter", "wieder", "miss", "voll")
_STEM = regex.compile(r"(.*?)(ie|ei|au|[aeiouäöü])([^aeiouäöü]*)")
_VOWELS = ("a", "o", "ie", "i", "u", "ä", "äu", "ö", "e")
_CONSONANT_CHANGES = {
    "h": ("g", "ng", "nd"), "hm": ("mm",), "ng": ("ch",), "nk": ("ch",), "d": ("tt",),
    "tz": ("ss", "ß"), "ß": ("ss",), "ss": ("ß",), "f": ("ff",), "ff": ("f",), "t": ("tt",),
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


@lru_cache(maxsize=4096)
def is_verb(word: str) -> bool:
    """Whether the lower-case `word` is an infinitive. An unlisted word is judged by its ending."""
    if not regex.fullmatch(r"\p{Ll}{2,}(?:e|el|er)n|tun|sein", word) or len(word) > LONGEST_WORD:
        return False
    stem = _stem(word)
    if any(listed_lemma(stem + ending, "de") == word for ending in ("t", "et", "st", "te")):
        return True
    if listed_lemma(word, "de"):
        return False
    return not regex.search(r"(?:ig|lich|isch|bar|iv|ell|al|iert|end)en$", word)


@lru_cache(maxsize=4096)
def verb_of(infinitive: str) -> Verb:
    particle = _particle(infinitive)
    base = infinitive[len(particle) :]
    stem = _stem(base)
    e = "e" if regex.search(r"(?:[dt]|(?:[^aeiouäöülrhmn]|ch)[mn])$", stem) else ""
    first_person = regex.sub(r"(?<![ie])el$", "l", stem) + "e"

    def first_real(proposals: list[str]) -> str | None:
        real = (
            form
            for form in proposals
            if infinitive == listed_lemma(particle + form, "de") or base == listed_lemma(form, "de")
        )
        return next(real, None)

    weak = stem + e + "t"
    changed = list(_changed_stems(stem))
    strong = [f"{ge}{each}en" for ge in ("ge", "") for each in (*changed, stem)]
    mixed = [f"{ge}{each}t" for ge in ("ge", "") for each in changed if "a" in each]
    has_no_ge = regex.match(r"(?:be|ent|er|ver|zer|ge|über|unter|miss).{5}|.{3,}ieren", base)
    regular = weak if has_no_ge else "ge" + weak
    past = first_real([weak + "e"])
    if past or not listed_lemma(base, "de"):
        participle = first_real(["ge" + weak]) or first_real([weak]) or regular
        if participle == weak and not has_no_ge and not base.startswith(_MOSTLY_INSEPARABLE):
            participle = first_real(strong[: len(strong) // 2]) or participle
        return Verb(particle, base, first_person, weak, weak + "e", particle + participle)

    pasts = [each for each in changed if not regex.search("[äöü][^aeio]*$", each)]
    past = first_real([each + "te" for each in pasts if "a" in each] + pasts) or weak + "e"
    # With no ge-, the past plural looks like a participle too, so it is tried last.
    candidates = mixed if past.endswith("te") else sorted(strong, key=lambda p: p == past + "en")
    candidates = [each for each in candidates if not regex.search("[äöü][^aeiou]*en$", each)]
    participle = first_real(candidates) or regular
    raised = [each for each in changed if regex.search("(?:ä|äu|i|ie)[^aeiou]*$", each)]
    if regex.search("(?<!i)e[^aeiou]*$", stem):
        raised = [each for each in raised if "ä" not in each]
    elif not regex.search("au?[^aeiou]*$", stem):
        raised = []
    thirds = [each.removesuffix("t") + "t" for each in raised if each != past]
    thirds += [each + "t" for each in raised if each.endswith("t")]
    third_person = first_real(thirds) or weak
    return Verb(particle, base, first_person, third_person, past, particle + participle)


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


def _changed_stems(stem: str) -> Iterator[str]:
    """What a strong verb's stem could become."""
    if parts := _STEM.fullmatch(stem):
        onset, _, coda = parts.groups()
        for vowel in _VOWELS:
            for consonants in (*_CONSONANT_CHANGES.get(coda, ()), coda):
                if (changed := onset + vowel + consonants) != stem:
                    yield changed
