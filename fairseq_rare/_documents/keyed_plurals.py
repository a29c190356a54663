"""Turn a source's plural forms into those that the target language has, by CLDR's categories."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from .._checks.faults import Fault, FaultKind
from .._text.placeholders import Placeholders
from .keyed_tree import PluralForm, Resource
from .languages import Locales
from .plurals import categories_of, have_same_placeholders

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
CARDINAL, ORDINAL = "plural", "selectordinal"

Numbers = Mapping[str, tuple[int, ...]]
"""This gives the sample numbers that take each form."""


@lru_cache(maxsize=64)
def all_categories(tag: str, kind: str) -> Numbers:
    """Return a language's categories, even those for fractions or whole millions alone."""
    for name in (tag, tag.partition("-")[0]):
        try:
            locale = Locale.parse(name, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
        rule = locale.plural_form if kind == CARDINAL else locale.ordinal_form
        numbers = categories_of(name, kind)
        present = [category for category in CATEGORIES if category in {*rule.tags, "other"}]
        return {category: tuple(numbers.get(category, ())) for category in present}
    return {}


def forms_by_category(
    sources: Mapping[str, Resource], plural: str, languages: Locales, kind: str, has_zero: bool
) -> dict[str, Resource]:
    """Return a copy of one of the source's forms for each of the target's categories.

    `sources` must have `other`. `has_zero` says that the program shows the form `zero` for 0 in
    any language, as i18next does.
    """
    # A language that CLDR lacks keeps the source's forms.
    wanted = dict(all_categories(languages.target_tag, kind)) or dict.fromkeys(sources, ())
    if has_zero and "zero" in sources and "zero" not in wanted:
        for category, numbers in wanted.items():
            wanted[category] = tuple(number for number in numbers if number)
        wanted["zero"] = (0,)
    served = {"zero": (0,), "two": (2,), **all_categories(languages.languages.source, kind)}

    chosen = {}
    for category in _in_order(wanted, sources):
        chosen[category] = sources["other"]
        if category in sources:
            is_true_of_all = set(wanted[category]) <= set(served.get(category, ()))
            if is_true_of_all or shows_count(sources[category], sources["other"]):
                chosen[category] = sources[category]
    return as_forms(chosen, wanted, sources, plural, languages.target_tag, kind)


def _in_order(wanted: Numbers, sources: Mapping[str, Resource]) -> list[str]:
    """Keep the source's order unless forms have to be added."""
    if all(category in sources for category in wanted):
        return [category for category in sources if category in wanted]
    return [category for category in CATEGORIES if category in wanted]


def shows_count(form: Resource, other: Resource) -> bool:
    """Tell whether a form can serve more numbers, as `{n} file` can and `One file` cannot."""
    assert form.value and other.value
    placeholders = Placeholders(other.value.formats)
    return have_same_placeholders(form.value.text, other.value.text, placeholders)


def as_forms(
    chosen: Mapping[str, Resource],
    numbers: Numbers,
    sources: Mapping[str, Resource],
    plural: str,
    lang: str,
    kind: str = CARDINAL,
) -> dict[str, Resource]:
    """Return a copy of each chosen source form, which knows what form of the target it fills."""
    texts = {}
    for name, resource in chosen.items():
        assert resource.value
        texts[name] = resource.value.text
    common = [chosen[name] for name in chosen if numbers[name]]
    common_texts = [texts[name] for name in chosen if numbers[name]]
    all_texts = [source.value.text for source in sources.values() if source.value]

    forms = {}
    for name, resource in chosen.items():
        reason = None
        if kind == ORDINAL:
            reason = f"an ordinal's ending has to be fitted to the numbers of each form of {lang}"
        elif numbers[name] and common.count(resource) > 1:
            reason = f"one form of the source fills several forms of {lang}; adapt each"
        fault = Fault(FaultKind.FORMAT, reason, certain=False) if reason else None
        is_shared = bool(numbers[name]) and common_texts.count(texts[name]) > 1
        # The check takes the last source for the one that a form most likely follows.
        others = [text for text in all_texts if text != texts[name]]
        context = name if is_shared else ""
        form = PluralForm((*others, texts[name]), numbers[name], context, plural, fault)
        forms[name] = replace(resource, form=form)
    return forms
