"""Check whether a translation has the glossary's translation of each term of its source."""

from __future__ import annotations

from collections.abc import Sequence

from .._languages.lemmas import has_words
from .._languages.morphology.words import words_of
from .._text.edits import masked
from .._text.findings import Finding, Verdict
from .term import Term, forbidden_places, locate_terms


def find_terms_in(
    terms: Sequence[Term], source: str, translation: str, source_lang: str, target_lang: str
) -> list[Finding]:
    """Return one finding for each term, in the order of `terms`.

    Args:
        terms: The terms that the glossary found in `source`.
        source: The text that was translated.
        translation: Its translation, with the protected spans masked.
        source_lang: The language of `source`.
        target_lang: The language of `translation`.
    """
    located = locate_terms(terms, len(source), translation, target_lang)
    rest = masked(translation, located.values())
    findings = []
    for term in terms:
        if term in located:
            findings.append(Finding(term, Verdict.RIGHT, located[term]))
        else:
            findings.append(_judge_absent(term, rest, target_lang))
    return findings


def _judge_absent(term: Term, translation: str, lang: str) -> Finding:
    forbidden = forbidden_places(term, translation, lang)
    if forbidden:
        word = translation[forbidden[0].start : forbidden[0].stop]
        reason = f"{term.text!r} is translated as {word!r}, which the glossary forbids"
        return Finding(term, Verdict.WRONG, forbidden[0], reason)
    if term.inflects(term.target) and len(term.target) > 5:
        stem = term.target.lower()[:-2]
        for word in words_of(translation):
            is_derived = word.text.lower().startswith(stem)
            if is_derived and (word.text.lower() != term.target.lower() or not has_words(lang)):
                reason = f"{word.text!r} may not be a form of {term.target!r}, for {term.text!r}"
                return Finding(term, Verdict.UNCLEAR, range(word.start, word.stop), reason)
    return Finding(term, Verdict.WRONG, None, f"{term.text!r} is not translated as {term.target!r}")
