"""Check whether a translation has the glossary's translation of each term of its source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._languages.grammar import marks_number
from .._languages.lemmas import has_words
from .._languages.morphology import morphology_of
from .._text.edits import MASK, masked
from .._text.findings import Finding, Verdict
from .term import Term, abbreviation_variants, forbidden_places, is_abbreviation, overlap, places_of


@dataclass(frozen=True)
class _Claim:
    """A place in the translation that has one of a term's translations."""

    term: Term
    place: range
    target_length: int
    distance: float
    """The place is this far from where the source has the term, as a share of the text."""


def find_terms_in(
    terms: Sequence[Term], source: str, translation: str, source_lang: str, target_lang: str
) -> list[Finding]:
    """Return one finding for each term, in the order of `terms`.

    A term is right if an allowed translation is there in any of its forms. That form is not
    checked against the sentence, nor is it known which word of the source it translates.

    Args:
        terms: The terms that the glossary found in `source`.
        source: The text that was translated.
        translation: Its translation, with the protected spans masked.
        source_lang: The language of `source`.
        target_lang: The language of `translation`.
    """
    translation = _without_copied_abbreviations(terms, source, translation)
    located = locate_terms(terms, len(source), translation, target_lang)
    rest = masked(translation, located.values())
    findings = {}
    # A forbidden word is first laid to a term that has no allowed one.
    for term in sorted(terms, key=lambda term: term in located):
        finding = _forbidden_word(term, rest, target_lang)
        if finding is None and term in located:
            findings[term] = Finding(term, Verdict.RIGHT, located[term])
            continue
        if finding is None:
            finding = _related_word(term, rest, target_lang) or _absence(term, target_lang)
        if finding.place is not None:
            rest = masked(rest, [finding.place])
        findings[term] = finding
    return [findings[term] for term in terms]


def _without_copied_abbreviations(terms: Sequence[Term], source: str, translation: str) -> str:
    """Mask a *(2FA)* that the source has too, since it translates none of the terms."""
    for term in terms:
        for target in filter(is_abbreviation, term.targets):
            in_brackets = f"({target})"
            if in_brackets in source and not is_abbreviation(term.text):
                mask = MASK * len(in_brackets)
                translation = translation.replace(in_brackets, mask, source.count(in_brackets))
    return translation


def locate_terms(
    terms: Sequence[Term], source_length: int, translation: str, lang: str
) -> dict[Term, range]:
    """Give each term a place of its own that has an allowed translation, if there is one.

    Longer translations choose first, since one may hold another. Of the terms that want the same
    place, the one nearest to it gets it.
    """
    claims = []
    for term in terms:
        for target in term.targets:
            for place in places_of(term, target, translation, lang):
                distance = abs(place.start / len(translation) - term.start / source_length)
                claims.append(_Claim(term, place, len(target), distance))
    claims.sort(key=lambda claim: (-claim.target_length, claim.distance))
    located: dict[Term, range] = {}
    for claim in claims:
        if claim.term in located:
            continue
        if not any(overlap(claim.place, place) for place in located.values()):
            located[claim.term] = claim.place
    return located


def _forbidden_word(term: Term, translation: str, lang: str) -> Finding | None:
    places = forbidden_places(term, translation, lang)
    if not places:
        return None
    word = translation[places[0].start : places[0].stop]
    reason = f"{term.text!r} is translated as {word!r}, which the glossary forbids"
    verdict = Verdict.WRONG if term.strict else Verdict.UNCLEAR
    return Finding(term, verdict, places[0], reason)


def _related_word(term: Term, translation: str, lang: str) -> Finding | None:
    """Look for a word that is derived from the term, or is a form of it that we cannot read."""
    for target in term.targets:
        if not term.inflects(target):
            if not term.copied and (places := abbreviation_variants(target, translation)):
                reason = f"{target!r}, for {term.text!r}, is written in another way"
                return Finding(term, Verdict.UNCLEAR, places[0], reason)
            continue
        places = morphology_of(lang).find_related(target, translation)
        if places:
            word = translation[places[0].start : places[0].stop]
            reason = f"{term.text!r} is translated as {word!r}, which only resembles {target!r}"
            if word == target:
                reason = f"{target!r}, for {term.text!r}, may be only a part of another word"
            return Finding(term, Verdict.UNCLEAR, places[0], reason)
    return None


def _absence(term: Term, lang: str) -> Finding:
    if term.copied:
        reason = f"{term.text!r} is not kept as it is"
    else:
        reason = f"{term.text!r} is not translated as {term.target!r}"
    if not term.strict:
        return Finding(term, Verdict.UNCLEAR, None, f"{reason}, but may be part of another word")
    needs_other_form = bool(term.lemma) and term.inflects(term.target)
    if needs_other_form and marks_number(lang) and not has_words(lang):
        return Finding(
            term, Verdict.UNCLEAR, None, f"{reason}, unless in a form that we cannot read"
        )
    return Finding(term, Verdict.WRONG, None, reason)
