"""Write a German form into a sentence: as part of a compound, or around a verb's particle."""

from __future__ import annotations

import regex

from ...grammar import capitalised
from ...lemmas import listed_lemma
from ..words import has_fixed_case, starts_sentence
from .adjectives import SLOTS, is_adjective
from .compounds import LINKS, can_follow, head_of
from .nouns import noun_of
from .phrases import phrase_of
from .verbs import is_verb, verb_of

_LAST_LETTERS = regex.compile(r"(?r)[\p{L}\p{N}]*\Z")
_FIRST_LETTERS = regex.compile(r"\p{L}*")
_CLAUSE_END = regex.compile(
    r"\s*(?:[,.;:!?](?!\S)|\n|\Z)|\s(?:und|oder)\s+(?:\p{Ll}+\sSie\b|\p{Ll}+t\s)"
)
_ENDS_CLAUSE = regex.compile(r"\s*(?:[^\w\s\"„»<{%]|\Z|(?:und|oder|als|wie)\b)")


def compounded(before: str, form: str, after: str) -> tuple[str, str, str]:
    """The three pieces, mended where letters or a hyphen touch the form."""
    left, right = _LAST_LETTERS.search(before)[0], _FIRST_LETTERS.match(after)[0]
    if not (left or right or regex.match(r"-\p{L}|-\s+(?:und|oder)\b", after)):
        return before, form, after
    if right and right in (*LINKS, "ern"):
        # Only the stand-in's ending was left over, and the form has its own.
        return compounded(before, form, after[len(right) :])
    if not form[0].isupper() and " " not in form:
        return before, form, after

    needs_hyphen = _needs_hyphen(form)
    if (phrase := phrase_of(form)).adjectives:
        form = capitalised(phrase.declined(SLOTS[0], "weak")[0])
    elif not needs_hyphen and (right or after.startswith("-")):
        form = noun_of(form).as_modifier()
    if right:
        # The stand-in's own link goes with it. What is a word as it stands has none.
        links = (link for link in LINKS if right.startswith(link))
        link = next((link for link in links if can_follow(right[len(link) :].lower())), "")
        after = after[len(link) :]
        if not needs_hyphen:
            after = after[0].lower() + after[1:]
        elif _is_noun(right[len(link) :]):
            after = "-" + after[0].upper() + after[1:]
        else:
            after = "-" + after
    if left and (needs_hyphen or has_fixed_case(left) or not left.isalpha()):
        before += "-"
    elif left:
        form = form[0].lower() + form[1:]
    return before, form.replace(" ", "-"), after


def with_particle_placed(before: str, form: str, after: str) -> tuple[str, str, str]:
    """The three pieces, with a separable verb taken apart where its place calls for that."""
    infinitive = form if is_verb(form) else listed_lemma(form, "de")
    if not infinitive or not is_verb(infinitive) or not (verb := verb_of(infinitive)).particle:
        return before, form, after
    if form == infinitive and (zu := regex.search(r"(?r)\bzu \Z", before)):
        return before[: zu.start()], verb.forms()["zu-infinitive"], after
    rest = form.removeprefix(verb.particle)
    if form == infinitive:
        is_finite = regex.match(r"\s+(?:Sie|wir)\b", after) is not None
    else:
        is_finite = rest in (verb.first_person, verb.third_person, verb.past)
        is_finite &= form != verb.participle and not _ENDS_CLAUSE.match(after)
    if not is_finite:
        return before, form, after
    end = _CLAUSE_END.search(after).start()
    particle = regex.sub(r"^wieder\B", "wieder ", verb.particle)
    if starts_sentence(before, len(before)):
        rest = rest.capitalize()
    return before, rest, f"{after[:end]} {particle}{after[end:]}"


def without_particle(verb: str, after: str) -> str:
    """What follows a verb, less the particle that may end its clause."""
    end = _CLAUSE_END.search(after).start()
    rest, _, last = after[:end].rpartition(" ")
    whole = last + verb_of(verb).base
    is_particle = last.islower() and listed_lemma(whole, "de") and verb_of(whole).particle == last
    return rest + after[end:] if is_particle else after


def _needs_hyphen(form: str) -> bool:
    """Names, acronyms, phrases and English words are not run together with another word."""
    if has_fixed_case(form) or not form.isalpha() or not listed_lemma(head_of(form), "de"):
        return True
    return noun_of(form).plurals[:1] == (form + "s",)


def _is_noun(letters: str) -> bool:
    return bool(listed_lemma(head_of(letters.capitalize()), "de")) and not is_adjective(letters)
