"""French words' gender and forms, from pyrealb's lexicon, and by rule for the words it lacks."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from ...lemmas import listed_lemma


class Agreement(NamedTuple):
    """The gender and the number of a noun or an adjective."""

    feminine: bool
    plural: bool


AGREEMENTS = (
    Agreement(feminine=False, plural=False),
    Agreement(feminine=False, plural=True),
    Agreement(feminine=True, plural=False),
    Agreement(feminine=True, plural=True),
)

MIN_PREFIX = 2
MIN_WORD_AFTER_PREFIX = 5
"""An unlisted word that ends in a listed one of this length goes as that one does."""

_FEMININE_NOUN = regex.compile(
    r"(?:[stx]ion|ison|té|ie|[ae]nce|ure|ette|elle|[io]que|ine|ose|ite|ase|ade|ude|esse|euse|ice|ée)$"
)
_PLURAL_NOUN = regex.compile(r"[^aiosu]s$|aux$")
_ADJECTIVE_SUFFIX = regex.compile(r"..(?:ique|aire|oire|[ai]ble|al|el|if|eux|ien|ant|[^t]é|cté)$")
_FEMININE_ENDINGS = {"e": "e", "el": "elle", "en": "enne", "er": "ère", "eux": "euse", "if": "ive"}
_MASCULINE_ENDINGS = {"": "", "e": "", "lle": "l", "nne": "n", "ve": "f", "se": "x"}
_VOWEL = regex.compile(r"(?!onz|oui|ouistiti)[aeiouàâäéèêëîïôöùûœæ]|yeux")
_MUTE_H = regex.compile(r"h(?:[yé]|om[mo]|osp|or[im]|um|ab|ist|ex)")
_TENSES = {
    "pp": "participle",
    "p": "present",
    "pr": "present participle",
    "i": "imperfect",
    "f": "future",
    "c": "conditional",
    "s": "subjunctive",
    "ps": "simple past",
}
"""These are pyrealb's codes for the tenses, commonest first."""
_PERSONS_BY_FREQUENCY = (2, 4, 5, 3, 0, 1)
_REGULAR_CONJUGATION = "v36"
"""This is pyrealb's table for *aimer*."""


@dataclass(frozen=True)
class Nominal:
    """A noun or an adjective, with the agreement that a term has it in."""

    agreement: Agreement
    forms: dict[Agreement, str]


@lru_cache(maxsize=4096)
def noun_of(word: str) -> Nominal:
    """Read the lower-case `word` as a noun."""
    listed = _listed(word, "N")
    if listed is None:
        return _unlisted_noun(word)
    # The lexicon gives "politique" both genders, and the field is commoner than the person.
    as_field = Agreement(feminine=True, plural=listed.agreement.plural)
    if word.endswith(("ique", "iques")) and as_field in listed.forms:
        return Nominal(as_field, listed.forms)
    return listed


@lru_cache(maxsize=4096)
def adjective_of(word: str) -> Nominal | None:
    """Read the lower-case `word` as an adjective or a participle, if it can be one."""
    listed = _listed(word, "A")
    if listed:
        return listed
    for lemma in _possible_lemmas(word):
        forms = _participle_forms(lemma)
        # "Archive" is listed, and "archif" is not.
        is_invented = listed_lemma(word, "fr") and not listed_lemma(lemma, "fr")
        if not forms and _ADJECTIVE_SUFFIX.search(lemma) and not is_noun(word) and not is_invented:
            forms = _regular_adjective_forms(lemma)
        found = _reading(word, forms)
        if found:
            return found
    return None


@lru_cache(maxsize=4096)
def is_noun(word: str) -> bool:
    """Tell whether the lexicon has `word` as a noun."""
    return _listed(word, "N") is not None


@lru_cache(maxsize=4096)
def is_verb(word: str) -> bool:
    """Tell whether `word` is an infinitive. The lemmatiser knows some that the lexicon lacks."""
    if _entry(word):
        return "V" in _entry(word)
    if word.endswith(("iser", "ifier")):
        return True
    if not word.endswith("er"):
        return False
    if listed_lemma(word, "fr"):
        return listed_lemma(word[:-1] + "z", "fr") == word
    return _listed_verb_at_end(word) is not None


def is_adverb(word: str) -> bool:
    return "Adv" in _entry(word)


def is_function_word(word: str) -> bool:
    """Tell whether `word` is a preposition or a determiner."""
    if word in ("d", "l", "du", "des", "au", "aux"):
        return True
    return "P" in _entry(word) or "D" in _entry(word)


def precedes_noun(adjective: str) -> bool:
    for lemma in _possible_lemmas(adjective):
        if _entry(lemma).get("A", {}).get("pos") == "pre":
            return True
    return False


@lru_cache(maxsize=4096)
def conjugation(infinitive: str) -> dict[str, str]:
    """Return each form by its tense and its person, counted from 0, commonest first."""
    entry = _listed_verb_at_end(infinitive) or {"tab": _REGULAR_CONJUGATION}
    table = _tables("conjugation")[entry["tab"]]
    stem = infinitive.removesuffix(table["ending"])
    forms = {"infinitive": infinitive}
    for code, tense in _TENSES.items():
        endings = table["t"].get(code)
        if not isinstance(endings, list):
            endings = [endings]
        has_persons = len(endings) == len(_PERSONS_BY_FREQUENCY)
        for person in _PERSONS_BY_FREQUENCY if has_persons else range(len(endings)):
            if endings[person] is not None:
                forms[f"{tense} {person}"] = stem + endings[person]
    return forms


def starts_with_vowel(word: str) -> bool:
    """Tell whether the word before is elided: *l'hôpital*, but *le héros*."""
    lower = word.lower()
    if not lower.startswith("h"):
        return _VOWEL.match(lower) is not None
    for lemma in _possible_lemmas(lower):
        uses = [use for use in _entry(lemma).values() if isinstance(use, dict)]
        if uses:
            is_aspirated = any(use.get("h") for use in uses)
            return not is_aspirated
    return _MUTE_H.match(lower) is not None


def _listed_verb_at_end(infinitive: str) -> dict[str, Any] | None:
    """Return the verb's entry, or that of the verb that follows its prefix: *téléverser*."""
    for cut in range(max(len(infinitive) - MIN_WORD_AFTER_PREFIX, 0) + 1):
        verb = _entry(infinitive[cut:]).get("V")
        if verb:
            return dict(verb)
    return None


def _unlisted_noun(word: str) -> Nominal:
    is_plural = _PLURAL_NOUN.search(word) is not None
    if is_plural:
        singular = listed_lemma(word, "fr") or word[:-1]
        plural = word
    else:
        singular = word
        plural = _plural(word)
    feminine = _looks_feminine(singular)
    forms = {Agreement(feminine, False): singular, Agreement(feminine, True): plural}
    return Nominal(Agreement(feminine, is_plural), forms)


def _looks_feminine(noun: str) -> bool:
    # A prefix leaves the gender as it is: coronavirus, téléconsultation.
    for cut in range(MIN_PREFIX, len(noun) - MIN_WORD_AFTER_PREFIX + 1):
        without_prefix = _listed(noun[cut:], "N")
        if without_prefix:
            return without_prefix.agreement.feminine
    return _FEMININE_NOUN.search(noun) is not None


def _participle_forms(lemma: str) -> dict[Agreement, str]:
    """Return the forms of `lemma` if it is a past participle, and otherwise none."""
    verb = listed_lemma(lemma, "fr") or ""
    if not is_verb(verb) or conjugation(verb).get("participle 0") != lemma:
        return {}
    forms = {}
    # pyrealb has both singulars before the plurals.
    for agreement, number in zip(AGREEMENTS, (0, 2, 1, 3), strict=True):
        forms[agreement] = conjugation(verb).get(f"participle {number}", lemma)
    return forms


def _regular_adjective_forms(masculine: str) -> dict[Agreement, str]:
    feminine = masculine + "e"
    for masculine_ending, feminine_ending in _FEMININE_ENDINGS.items():
        if masculine.endswith(masculine_ending):
            feminine = masculine.removesuffix(masculine_ending) + feminine_ending
            break
    forms = (masculine, _plural(masculine), feminine, feminine + "s")
    return dict(zip(AGREEMENTS, forms, strict=True))


def _listed(word: str, category: str) -> Nominal | None:
    """Look `word` up in the lexicon as a noun ("N") or an adjective ("A")."""
    if "œ" in word:
        as_typed = _listed(word.replace("œ", "oe"), category)
        if as_typed:
            forms = {each: form.replace("oe", "œ") for each, form in as_typed.forms.items()}
            return Nominal(as_typed.agreement, forms)
    for lemma in _possible_lemmas(word):
        found = _reading(word, _listed_forms(lemma, category))
        if found:
            return found
    return None


def _listed_forms(lemma: str, category: str) -> dict[Agreement, str]:
    """Decline `lemma` by pyrealb's table. There, "x" stands for either gender or number."""
    entry = _entry(lemma).get(category)
    table = entry and _tables("declension").get(entry["tab"])
    if not entry or not table:
        return {}
    stem = lemma.removesuffix(table["ending"])
    forms: dict[Agreement, str] = {}
    for agreement in AGREEMENTS:
        genders = ("f" if agreement.feminine else "m", "x")
        numbers = ("p" if agreement.plural else "s", "x")
        if entry.get("g", "x") not in genders:
            continue
        for row in table["declension"]:
            if row.get("g", "x") in genders and row.get("n", "x") in numbers:
                forms.setdefault(agreement, stem + row["val"])
    return forms


def _reading(word: str, forms: dict[Agreement, str]) -> Nominal | None:
    for agreement, form in forms.items():
        if form == word:
            return Nominal(agreement, forms)
    return None


def _possible_lemmas(word: str) -> list[str]:
    singular = regex.sub(r"(?<=...)[sx]$", "", word)
    guesses = [word, singular, listed_lemma(word, "fr") or word]
    for feminine_ending, masculine_ending in _MASCULINE_ENDINGS.items():
        if singular.endswith(feminine_ending):
            guesses.append(singular.removesuffix(feminine_ending) + masculine_ending)
    guesses.append(regex.sub("aux$", "al", word))
    return list(dict.fromkeys(guesses))


def _plural(word: str) -> str:
    if word.endswith(("s", "x", "z")):
        return word
    if word.endswith("al"):
        return word.removesuffix("al") + "aux"
    if word.endswith(("au", "eu")):
        return word + "x"
    return word + "s"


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
