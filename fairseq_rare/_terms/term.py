"""A glossary's term in a source text, and the places of its translation in an output."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from .._languages.codes import language_of
from .._languages.lemmas import is_word
from .._languages.morphology import morphology_of
from .._text.spans import Span

_CODE_LIKE = regex.compile(r"[^\p{L}\p{M}'’]|\p{L}\p{Lu}")
_LAST_WORD = regex.compile(r"(?r)[^\s\-]*\Z")
_ENGLISH_VERB_ENDING = regex.compile(r"(?i)(?:ed|ing)\b")
_BEFORE_VERB = regex.compile(
    r"(?i)(?:\b(?:I|we|they|he|she|please|cannot|must|should|would|could|might|\w+n['’]t)"
    r"|(?:^|, |\b(?:and|but|if|when|that|then) )you|\b(?:you|we|they|I|it) (?:can|will|may)) $"
    r"(?<!(?:is|are|was|were)n['’]t )"
)
_AFTER_ORDER = regex.compile(r" (?:the|an?|your|it|them|you|(?!only)\w{3,}ly)\b")
"""What follows a verb that starts a sentence: *Order the parts*, *Brake gently*, *Will you*."""


@dataclass(frozen=True)
class Term(Span):
    lemma: str = ""
    """The entry's source, where `text` is an inflection of it. Otherwise empty."""
    copied: bool = False
    """Whether the entry gives no translation."""

    def inflects(self, target: str) -> bool:
        return not self.copied and not is_code_like(target)

    def is_plural(self, lang: str) -> bool | None:
        """If it is a noun in `lang`; None where its form does not tell."""
        if language_of(lang) == "de":
            return morphology_of(lang).analyse(self.text).plural or None
        has_s = any(word.endswith(("s", "x")) for word in self._inflected_words())
        if language_of(lang) != "en":
            return has_s or None
        if self.lemma:
            return not self.is_participle(lang)
        return None if regex.search(r"(?i)[^siu]s\b|data\b", self.text) else False

    def is_participle(self, lang: str) -> bool:
        """Whether it is the entry's English verb, with -ed or -ing."""
        endings = map(_ENGLISH_VERB_ENDING.search, self._inflected_words())
        return language_of(lang) == "en" and any(endings)

    def applies(self, sentence: str, source_lang: str, target_lang: str) -> bool:
        """An entry for the noun *order* says nothing of the verb in *ordered* or *please order*."""
        is_verb = language_of(source_lang) == "en" and self._stands_as_verb(sentence)
        if not is_verb and (self.copied or not self.is_participle(source_lang)):
            return True
        analyse = morphology_of(target_lang).analyse
        return not all(
            analyse(target).gender and (" " in self.lemma or is_word(target, target_lang))
            for target in self.targets
        )

    def _stands_as_verb(self, sentence: str) -> bool:
        """Only where the English words beside it leave no doubt."""
        before, after = sentence[: self.start], sentence[self.end :]
        if not self.text.isalpha() or self.text.islower() != bool(before):
            return False
        return bool(_BEFORE_VERB.search(before[-40:]) if before else _AFTER_ORDER.match(after))

    def _inflected_words(self) -> set[str]:
        return set(self.text.lower().split()) - set((self.lemma or self.text).lower().split())


def is_code_like(term: str) -> bool:
    """*C++*, *config.yaml* and *iPhone* are; *API-Aufruf* and *test du COVID-19* are not."""
    return " " not in term and _CODE_LIKE.search(_LAST_WORD.search(term)[0]) is not None


def places_of(term: Term, target: str, output: str, lang: str) -> list[range]:
    """Where `output` has this translation of the term, in a form that it may take."""
    if not term.inflects(target):
        return _verbatim(target, output, "(?=s?(?!{letter}))" if term.copied else "(?!{letter})")
    found = morphology_of(lang).find(target, output)
    spelt = _verbatim(target, output, "(?!{letter})")
    return sorted({*found, *(each for each in spelt if _is_free(each, found))}, key=_start)


def locate_terms(
    terms: Sequence[Term], source_length: int, output: str, lang: str
) -> dict[Term, range]:
    """A place of its own for each term that has one, and none beside a forbidden translation.

    Longer translations choose first, since one may hold another. Of the terms that want the same
    place, the one nearest to it gets it.
    """
    offers = []
    for term in terms:
        places = [(t, at) for t in term.targets for at in places_of(term, t, output, lang)]
        if not forbidden_places(term, output, lang):
            aim = term.start / source_length
            offers += [(-len(t), abs(at.start / len(output) - aim), term, at) for t, at in places]
    located: dict[Term, range] = {}
    for *_, term, place in sorted(offers, key=lambda offer: offer[:2]):
        if term not in located and _is_free(place, list(located.values())):
            located[term] = place
    return located


def forbidden_places(term: Term, output: str, lang: str) -> list[range]:
    """A forbidden translation may be a part of an allowed one, and does not count there."""
    find = morphology_of(lang).find
    found = [place for word in term.forbidden for place in find(word, output)]
    allowed = [at for t in term.targets for at in places_of(term, t, output, lang)] if found else []
    return [f for f in found if not any(a.start <= f.start and f.stop <= a.stop for a in allowed)]


def _verbatim(target: str, output: str, end: str) -> list[range]:
    return [range(*match.span()) for match in _spelling(target, end).finditer(output)]


@lru_cache(maxsize=1024)
def _spelling(target: str, end: str) -> regex.Pattern[str]:
    letter = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{N}\p{M}_]"
    start = f"(?<!{letter})" if regex.match(letter, target) else ""
    end = end.format(letter=letter) if regex.match(letter, target[-1]) else ""
    return regex.compile(start + regex.escape(target) + end)


def _is_free(place: range, taken: Sequence[range]) -> bool:
    return all(place.stop <= each.start or each.stop <= place.start for each in taken)


def _start(place: range) -> int:
    return place.start
