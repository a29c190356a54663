"""Work out the case and number of a German noun from its ending and the words before it."""

from __future__ import annotations

from ..analysis import Gender
from .adjectives import CASES, Inflection
from .context import NounContext
from .phrases import GermanPhrase

_GENDERS: tuple[Gender, ...] = ("masculine", "feminine", "neuter")


def inflections_after(context: NounContext) -> list[Inflection]:
    """Return the inflections that the preposition allows, singulars first."""
    singulars = [Inflection(case, False) for case in context.cases]
    plurals = [Inflection(case, True) for case in context.cases]
    return singulars + plurals


def inflections_of_model(
    model: GermanPhrase, model_form: str, context: NounContext
) -> list[Inflection]:
    """Return the inflections that the engine's noun may be in, likeliest first."""
    cases = dict.fromkeys([*context.cases, *CASES])
    found = [Inflection(case, False) for case in cases] + [Inflection(case, True) for case in cases]
    # Each test narrows the choice only if something passes it, since engines make slips too.
    found = [each for each in found if _has_form(model, each, model_form, context)] or found
    found = [each for each in found if _agrees(model, each, context)] or found
    return [each for each in found if each.case in context.cases] or found


def agreeing_inflections(
    model: GermanPhrase | None, inflections: list[Inflection], context: NounContext
) -> list[Inflection]:
    """Return the inflections that the words before the noun agree with.

    Those words count for more than the noun's ending. `model` is None for a code.
    """
    numbers = {each.plural for each in inflections}
    in_any_case = [each for each in inflections_after(context) if each.plural in numbers]
    if model:
        agreeing = [each for each in inflections if _agrees(model, each, context)]
        if agreeing or context.may_be_pronoun:
            return agreeing
        agreeing = [each for each in in_any_case if _agrees(model, each, context)]
        if agreeing:
            return agreeing
    return [each for each in in_any_case if _agrees_in_any_gender(each, context)]


def _has_form(
    model: GermanPhrase, inflection: Inflection, model_form: str, context: NounContext
) -> bool:
    if model.noun.is_plural and not inflection.plural:
        return False
    forms = model.declined(inflection, context.declension)
    return any(form.lower() == model_form.lower() for form in forms)


def _agrees(model: GermanPhrase, inflection: Inflection, context: NounContext) -> bool:
    if model.noun.gender:
        return context.fits(model.noun.gender, inflection)
    return _agrees_in_any_gender(inflection, context)


def _agrees_in_any_gender(inflection: Inflection, context: NounContext) -> bool:
    return any(context.fits(gender, inflection) for gender in _GENDERS)
