"""The three ways in which JSON files give each form of a plural a key of its own.

- i18next: `file_one` and `file_other`, or `place_ordinal_one` and so on.
- i18next before version 21: `file` and `file_plural`, or `file_0`, `file_1` and so on.
- Ruby on Rails and its kin: an object with the keys `one` and `other`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from .._languages.codes import language_of
from .json_tree import JsonValue, renamed
from .keyed_plurals import (
    CARDINAL,
    CATEGORIES,
    ORDINAL,
    all_categories,
    as_forms,
    forms_by_category,
    shows_count,
)
from .keyed_tree import Resource, line_break_of
from .languages import Locales
from .plurals import parse_rule, rule_of

_COUNT = re.compile(r"[{(_]-?\s*count\s*[,})_]")
"""This matches the variable that chooses the form: `{{count}}`, `%{count}` or `__count__`."""

_OLDER_RULES = {
    **dict.fromkeys("ay cgg fa ht ka ky tt ug".split(), "nplurals=1; plural=0"),
    **dict.fromkeys("br se yo".split(), "nplurals=2; plural=n != 1"),
    "cy": "nplurals=4; plural=n == 1 ? 0 : n == 2 ? 1 : n == 8 || n == 11 ? 3 : 2",
    "ga": "nplurals=5; plural=n == 1 ? 0 : n == 2 ? 1 : n < 7 ? 2 : n < 11 ? 3 : 4",
    "he": "nplurals=4; plural=n == 1 ? 0 : n == 2 ? 1 : n > 10 && n % 10 == 0 ? 2 : 3",
    "lv": "nplurals=3; plural=n == 0 ? 2 : n % 10 == 1 && n % 100 != 11 ? 0 : 1",
    "mt": (
        "nplurals=4; plural=n == 1 ? 0 : n == 0 || (n % 100 > 1 && n % 100 < 11) ? 1 : "
        "n % 100 > 10 && n % 100 < 20 ? 2 : 3"
    ),
    "sl": "nplurals=4; plural=n % 100 == 4 ? 3 : n % 100 < 4 ? n % 100 : 0",
}
"""For these languages, i18next 20 numbers the forms otherwise than Babel's gettext rules do."""


def fit_plurals(group: Resource, languages: Locales) -> None:
    """Give each plural in an object the keys that the target language needs."""
    strings = {}
    for child in group.children:
        if isinstance(child.value, JsonValue) and child.value.is_string:
            strings[child.name] = child

    # A plural's new forms take the place of its old ones.
    replacements: dict[Resource, list[Resource]] = {}
    for name in strings:
        old: list[Resource] = []
        new: list[Resource] = []
        if name.endswith("_other"):
            old, new = _with_suffixes(strings, name.removesuffix("other"), languages)
        elif name == "other" and all(child.name in CATEGORIES for child in group.children):
            old, new = _with_suffixes(strings, "", languages)
        elif name.endswith("_plural") and name.removesuffix("_plural") in strings:
            old, new = _with_older_suffixes(strings, name.removesuffix("_plural"), languages)
        if not any(form in replacements for form in old):
            replacements.update(_placed(old, new))

    children = []
    for child in group.children:
        children.extend(replacements.get(child, [child]))
    # A source may itself have a key that the target needs, such as `file_0`.
    form_names = {child.name for child in children if child.form}
    group.children = [child for child in children if child.form or child.name not in form_names]


def _placed(old: list[Resource], new: list[Resource]) -> dict[Resource, list[Resource]]:
    """Leave each form that stays where it is, and put a new one before the next that stays."""
    if not old:
        return {}
    old_by_name = {form.name: form for form in old}
    places: dict[Resource, list[Resource]] = {form: [] for form in old}
    place = old[-1]
    for form in reversed(new):
        place = old_by_name.get(form.name, place)
        if form.name != place.name:
            form.lead, form.trail = line_break_of(place.lead), ""
        places[place].insert(0, form)
    return places


def _with_suffixes(
    strings: Mapping[str, Resource], prefix: str, languages: Locales
) -> tuple[list[Resource], list[Resource]]:
    """Return the old and the new forms of the plural whose keys start with `prefix`, if any."""
    sources = {}
    for category in CATEGORIES:
        if prefix + category in strings:
            sources[category] = strings[prefix + category]
    kind = ORDINAL if prefix.endswith("_ordinal_") else CARDINAL
    if kind == CARDINAL and not _is_plural(sources, languages):
        return [], []
    old = list(sources.values())
    # i18next shows the bare key for a category that has no key of its own.
    bare = strings.get(prefix.removesuffix("_"))
    if bare and "one" not in sources:
        sources = {"one": bare, **sources}
    forms = forms_by_category(sources, prefix, languages, kind, has_zero=kind == CARDINAL)
    new = []
    for category, form in forms.items():
        is_served_by_bare_key = bare is not None and form.start == bare.start
        if not is_served_by_bare_key:
            new.append(renamed(form, prefix + category))
    return old, new


def _is_plural(sources: Mapping[str, Resource], languages: Locales) -> bool:
    """Tell a plural from such keys as `gender_other`, or `step_one` and `step_two`."""
    other = sources["other"].value
    if other and _COUNT.search(other.text):
        return True
    own = set(all_categories(languages.languages.source, CARDINAL))
    return len(own) > 1 and set(sources) | {"zero"} == own | {"zero"}


def _with_older_suffixes(
    strings: Mapping[str, Resource], key: str, languages: Locales
) -> tuple[list[Resource], list[Resource]]:
    """Return the old and the new forms of `key` and `key_plural`. They follow gettext's rules."""
    singular, plural = strings[key], strings[key + "_plural"]
    own_rule = _OLDER_RULES.get(language_of(languages.target_tag), "")
    rule = parse_rule(own_rule) or rule_of(languages.target_tag)
    numbers = [each for each in rule.numbers if each] if rule else [(1,), (0, 2)]
    names = [key, key + "_plural"][: len(numbers)]
    if len(numbers) > 2:
        names = [f"{key}_{index}" for index in range(len(numbers))]

    chosen = {}
    for name, served in zip(names, numbers, strict=True):
        # With two forms, the bare key is also what the program shows where there is no count.
        is_singular = served == (1,) or len(numbers) == 2 or shows_count(singular, plural)
        chosen[name] = singular if 1 in served and is_singular else plural
    sources = {"one": singular, "other": plural}
    forms = as_forms(chosen, dict(zip(names, numbers, strict=True)), sources, key, languages.target)
    new = [renamed(form, name) for name, form in forms.items()]
    if key in forms:
        return [singular, plural], new
    return [plural], new
