"""French words' gender and forms, from pyrealb's lexicon, and by rule for the words it lacks."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from ...lemmas import listed_lemma


class Slot(NamedTuple):
    feminine: bool
    plural: bool


SLOTS = (Slot(False, False), Slot(False, True), Slot(True, False), Slot(True, True))

_FEMININE_NOUN = regex.compile(
    r"(?:[stx]ion|ison|té|ie|[ae]nce|ure|ette|elle|[io]que|ine|ose|ite|ase|ade|ude|esse|euse|ice|ée)$"
)
_ADJECTIVE_SUFFIX = regex.compile(r"..(?:ique|aire|oire|[ai]ble|al|el|if|eux|ien|ant|[^t]é|cté)$")
_FEMININE_ENDINGS = {"e": "e", "el": "elle", "en": "enne", "er": "ère", "eux": "euse", "if": "ive"}
_TO_MASCULINE = (("", ""), ("e", ""), ("lle", "l"), ("nne", "n"), ("ve", "f"), ("se", "x"))
_VOWEL = regex.compile(r"(?!onz|oui|ouistiti)[aeiouàâäéèêëîïôöùûœæ]|yeux")
_MUTE_H = regex.compile(r"h(?:[yé]|om[mo]|osp|or[im]|um|ab|ist|ex)")


@dataclass(frozen=True)
class Nominal:
    """A noun or an adjective, as a term has it."""

    slot: Slot
    forms: dict[Slot, str]


@lru_cache(maxsize=4096)
def noun_of(word: str) -> Nominal:
    """The lower-case `word` as a noun."""
    if listed := _listed(word, "N"):
        # The lexicon gives "politique" both genders, and the field is commoner than the person.
        field = Slot(True, listed.slot.plural)
        is_field = word.endswith(("ique", "iques")) and field in listed.forms
        return Nominal(field, listed.forms) if is_field else listed
    is_plural = regex.search(r"[^aiosu]s$|aux$", word) is not None
    lemma = listed_lemma(word, "fr")
    singular = (lemma or word[:-1]) if is_plural else word
    # A prefix leaves the gender as it is: coronavirus, téléconsultation.
    ends = (_listed(singular[cut:], "N") for cut in range(2, len(singular) - 4))
    end = next((each for each in ends if each), None)
    feminine = end.slot.feminine if end else _FEMININE_NOUN.search(singular) is not None
    plural = word if is_plural else _plural(word)
    forms = {Slot(feminine, False): singular, Slot(feminine, True): plural}
    return Nominal(Slot(feminine, is_plural), forms)


@lru_cache(maxsize=4096)
def adjective_of(word: str) -> Nominal | None:
    """The lower-case `word` as an adjective or a participle, if it can be one."""
    if listed := _listed(word, "A"):
        return listed
    for lemma in _possible_lemmas(word):
        verb = listed_lemma(lemma, "fr") or ""
        if is_verb(verb) and (forms := conjugation(verb)).get("participle 0") == lemma:
            masculine, feminine, plural, both = (
                forms.get(f"participle {n}", lemma) for n in range(4)
            )
            declined = dict(zip(SLOTS, (masculine, plural, feminine, both), strict=True))
        elif _ADJECTIVE_SUFFIX.search(lemma) and not is_noun(word):
            ending = next((end for end in _FEMININE_ENDINGS if lemma.endswith(end)), "")
            feminine = lemma.removesuffix(ending) + _FEMININE_ENDINGS.get(ending, "e")
            declined = dict(
                zip(SLOTS, (lemma, _plural(lemma), feminine, feminine + "s"), strict=True)
            )
        else:
            continue
        if found := _reading(word, declined):
            return found
    return None


@lru_cache(maxsize=4096)
def is_noun(word: str) -> bool:
    """Whether the lexicon has `word` as a noun."""
    return _listed(word, "N") is not None


def is_verb(word: str) -> bool:
    return "V" in _entry(word) or (not _entry(word) and word.endswith(("iser", "ifier")))


def is_adverb(word: str) -> bool:
    return "Adv" in _entry(word)


def is_function_word(word: str) -> bool:
    return word in ("d", "l", "du", "des", "au", "aux") or not {"P", "D"}.isdisjoint(_entry(word))


def precedes_noun(adjective: str) -> bool:
    entries = (_entry(lemma).get("A", {}) for lemma in _possible_lemmas(adjective))
    return any(entry.get("pos") == "pre" for entry in entries)


@lru_cache(maxsize=4096)
def conjugation(infinitive: str) -> dict[str, str]:
    """Each form by its tense and person, counted from 0, commonest first."""
    table = _tables("conjugation")[_entry(infinitive).get("V", {"tab": "v36"})["tab"]]
    stem, endings = infinitive.removesuffix(table["ending"]), table["t"]
    forms = {"infinitive": infinitive}
    tenses = {
        "pp": "participle", "p": "present", "pr": "present participle", "i": "imperfect",
        "f": "future", "c": "conditional", "s": "subjunctive", "ps": "simple past",
    }  # fmt: skip
    for code, tense in tenses.items():
        persons = endings.get(code) if isinstance(endings.get(code), list) else [endings.get(code)]
        order = (2, 4, 5, 3, 0, 1) if len(persons) == 6 else range(len(persons))
        forms |= {f"{tense} {n}": stem + persons[n] for n in order if persons[n] is not None}
    return forms


def starts_with_vowel(word: str) -> bool:
    """Whether the word before is elided: *l'hôpital*, but *le héros*."""
    lower = word.lower()
    if not lower.startswith("h"):
        return _VOWEL.match(lower) is not None
    for lemma in _possible_lemmas(lower):
        if uses := [use for use in _entry(lemma).values() if isinstance(use, dict)]:
            return not any(use.get("h") for use in uses)
    return _MUTE_H.match(lower) is not None


def _listed(word: str, category: str) -> Nominal | None:
    if "œ" in word and (typed := _listed(word.replace("œ", "oe"), category)):
        return Nominal(
            typed.slot, {at: form.replace("oe", "œ") for at, form in typed.forms.items()}
        )
    for lemma in _possible_lemmas(word):
        entry = _entry(lemma).get(category)
        if not entry or not (table := _tables("declension").get(entry["tab"])):
            continue
        stem = lemma.removesuffix(table["ending"])
        forms: dict[Slot, str] = {}
        for slot in SLOTS:
            gender, number = "mf"[slot.feminine], "sp"[slot.plural]
            if entry.get("g", "x") in (gender, "x"):
                for row in table["declension"]:
                    if row.get("g", "x") in (gender, "x") and row.get("n", "x") in (number, "x"):
                        forms.setdefault(slot, stem + row["val"])
        if found := _reading(word, forms):
            return found
    return None


def _reading(word: str, forms: dict[Slot, str]) -> Nominal | None:
    return next((Nominal(slot, forms) for slot, form in forms.items() if form == word), None)


def _possible_lemmas(word: str) -> list[str]:
    singular = regex.sub(r"(?<=...)[sx]$", "", word)
    masculines = [
        singular.removesuffix(feminine) + masculine
        for feminine, masculine in _TO_MASCULINE
        if singular.endswith(feminine)
    ]
    guesses = [word, singular, listed_lemma(word, "fr") or word, *masculines]
    return list(dict.fromkeys([*guesses, regex.sub("aux$", "al", word)]))


def _plural(word: str) -> str:
    if word.endswith(("s", "x", "z")):
        return word
    return word[:-1] + "ux" if word.endswith("al") else word + "sx"[word.endswith(("au", "eu"))]


def _entry(lemma: str) -> dict[str, Any]:
    return _lexicon().get(lemma, {})


@cache
def _lexicon() -> dict[str, dict[str, Any]]:
    from pyrealb import getLexicon

    return dict(getLexicon("fr"))


@cache
def _tables(kind: str) -> dict[str, dict[str, Any]]:
    from pyrealb import getRules

    return dict(getRules("fr")[kind])
