"""Write a German form into a sentence: as part of a compound, or around a verb's particle."""

from __future__ import annotations

from dataclasses import dataclass, replace

import regex

from ...grammar import capitalised
from ...lemmas import listed_lemma
from ..words import has_fixed_case, starts_sentence
from .adjectives import Inflection, is_adjective
from .compounds import LINKS, can_follow, head_of
from .nouns import noun_of
from .phrases import phrase_of
from .verbs import Verb, is_verb, verb_of

_LAST_LETTERS = regex.compile(r"(?r)[\p{L}\p{N}]*\Z")
_FIRST_LETTERS = regex.compile(r"\p{L}*")
_HYPHEN_OF_COMPOUND = regex.compile(r"-\p{L}|-\s+(?:und|oder)\b")
_NOUN_ENDINGS = (*LINKS, "ern")
_ZU_AT_END = regex.compile(r"(?r)\bzu \Z")
_SUBJECT_OF_ORDER = regex.compile(r"\s+(?:Sie|wir)\b")
_CLAUSE_END = regex.compile(
    r"\s*(?:[,.;:!?](?!\S)|\n|\Z)|\s(?:und|oder)\s+(?:\p{Ll}+\sSie\b|\p{Ll}+t\s)"
)
_AFTER_LAST_WORD_OF_CLAUSE = regex.compile(r"\s*(?:[^\w\s\"„»<{%]|\Z|(?:und|oder|als|wie)\b)")


@dataclass(frozen=True)
class Pieces:
    """A term's form, with the text on each side of it."""

    before: str
    form: str
    after: str


def compounded(pieces: Pieces) -> Pieces:
    """Mend the pieces where letters or a hyphen touch the form, and so make it a compound."""
    before, form, after = pieces.before, pieces.form, pieces.after
    left = _LAST_LETTERS.search(before)[0]
    right = _FIRST_LETTERS.match(after)[0]
    if not (left or right or _HYPHEN_OF_COMPOUND.match(after)):
        return pieces
    if right and right in _NOUN_ENDINGS:
        # Only the old word's ending was left over, and the form has its own.
        return compounded(replace(pieces, after=after[len(right) :]))
    if not form[0].isupper() and " " not in form:
        return pieces

    needs_hyphen = _needs_hyphen(form)
    phrase = phrase_of(form)
    if phrase.adjectives:
        form = capitalised(phrase.declined(Inflection("nominative", False), "weak")[0])
    elif not needs_hyphen and (right or after.startswith("-")):
        form = noun_of(form).as_modifier()
    if right:
        after = _as_next_part(after, right, needs_hyphen)
    if left and (needs_hyphen or has_fixed_case(left) or not left.isalpha()):
        before += "-"
    elif left:
        form = form[0].lower() + form[1:]
    return Pieces(before, form.replace(" ", "-"), after)


def with_particle_placed(pieces: Pieces) -> Pieces:
    """Take a separable verb apart, where its place in the sentence calls for that."""
    before, form, after = pieces.before, pieces.form, pieces.after
    infinitive = form if is_verb(form) else listed_lemma(form, "de")
    if not infinitive or not is_verb(infinitive):
        return pieces
    verb = verb_of(infinitive)
    if not verb.particle:
        return pieces
    zu = _ZU_AT_END.search(before)
    if zu and form == infinitive:
        return Pieces(before[: zu.start()], verb.forms()["zu-infinitive"], after)
    if not _leads_its_clause(verb, form, after):
        return pieces
    finite = form.removeprefix(verb.particle)
    if starts_sentence(before, len(before)):
        finite = finite.capitalize()
    particle = regex.sub(r"^wieder\B", "wieder ", verb.particle)  # "Stellen Sie es wieder her."
    end = _CLAUSE_END.search(after).start()
    return Pieces(before, finite, f"{after[:end]} {particle}{after[end:]}")


def without_particle(verb: str, after: str) -> str:
    """Return what follows a verb, less the particle that may end its clause."""
    end = _CLAUSE_END.search(after).start()
    rest, _, last_word = after[:end].rpartition(" ")
    whole = last_word + verb_of(verb).base
    if last_word.islower() and listed_lemma(whole, "de") and verb_of(whole).particle == last_word:
        return rest + after[end:]
    return after


def _as_next_part(after: str, letters: str, needs_hyphen: bool) -> str:
    """Join `after`, which starts with these letters, to a new first part of its compound."""
    # The old first part's link goes with it. What is a word as it stands has no link.
    for link in LINKS:
        if letters.startswith(link) and can_follow(letters[len(link) :].lower()):
            after = after[len(link) :]
            letters = letters[len(link) :]
            break
    if not needs_hyphen:
        return after[0].lower() + after[1:]
    if _is_noun(letters):
        return "-" + capitalised(after)
    return "-" + after


def _leads_its_clause(verb: Verb, form: str, after: str) -> bool:
    """Tell whether `form` is finite and comes early in its clause, so that its particle moves."""
    if form == verb.particle + verb.base:
        return _SUBJECT_OF_ORDER.match(after) is not None
    is_finite = form.removeprefix(verb.particle) in (
        verb.first_person,
        verb.third_person,
        verb.past,
    )
    return is_finite and form != verb.participle and not _AFTER_LAST_WORD_OF_CLAUSE.match(after)


def _needs_hyphen(form: str) -> bool:
    """Names, acronyms, phrases and English words are not run together with another word."""
    if has_fixed_case(form) or not form.isalpha() or not listed_lemma(head_of(form), "de"):
        return True
    return noun_of(form).plurals[:1] == (form + "s",)


def _is_noun(letters: str) -> bool:
    return bool(listed_lemma(head_of(letters.capitalize()), "de")) and not is_adjective(letters)
