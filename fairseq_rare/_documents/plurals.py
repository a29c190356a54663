"""A language's plural forms, and which of a source's two texts fills each."""

from __future__ import annotations

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.messages.plurals import PLURALS

from .._languages.codes import language_of

MAX_FORMS = 20

_HEADER = re.compile(r"nplurals\s*=\s*(\d{1,9})\s*;\s*plural\s*=([^;]+)")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#'\d.$]*[A-Za-z]|%\d|\{[^{}]*\}")


def placeholders(text: str) -> list[str]:
    return sorted(_PLACEHOLDER.findall(text))


@dataclass(frozen=True)
class PluralRule:
    header: str
    """The value of gettext's Plural-Forms."""
    numbers: tuple[tuple[int, ...], ...]
    """For each form, the numbers up to 1,000 that take it."""

    @property
    def common_forms(self) -> int:
        """How many forms there are, without those for fractions or for whole millions alone."""
        return sum(map(bool, self.numbers))

    def sources(self, singular: str, plural: str) -> list[str]:
        """The text to translate for each form."""
        # Where the form for 1 also serves 0 or 21, "One file" would be false.
        shows_number = placeholders(singular) == placeholders(plural)
        return [
            singular
            if numbers == (1,) or (1 in numbers and shows_number and self.common_forms > 1)
            else plural
            for numbers in self.numbers
        ]

    def review_reason(self, singular: str, plural: str, lang: str) -> str | None:
        """None unless the source's plural has to fill several forms that are in common use."""
        sources = self.sources(singular, plural)
        used = [text for text, numbers in zip(sources, self.numbers, strict=True) if numbers]
        if used.count(plural) <= (2 if singular == plural else 1):
            return None
        if singular in sources:
            return f"the source's plural fills several forms of {lang}; adapt each"
        other = next(n for numbers in self.numbers if 1 in numbers for n in numbers if n != 1)
        return (
            f"the plural fills all forms, as the singular shows no number and {lang} uses its form "
            f"for {other} too; adapt each"
        )


def parse_rule(header: str) -> PluralRule | None:
    """None if `header` is no rule, or gives a form past the number that it states."""
    found = _HEADER.search(header)
    if not found or not 0 < int(found[1]) <= MAX_FORMS:
        return None
    try:
        # c2py accepts only gettext's arithmetic on n, and limits its length and depth.
        forms = list(map(gettext.c2py(found[2].strip()), range(1001)))
    except (ValueError, SyntaxError, ZeroDivisionError):
        return None
    count = int(found[1])
    if not set(forms) <= set(range(count)):
        return None
    numbers = (tuple(n for n, form in enumerate(forms) if form == i) for i in range(count))
    return PluralRule(header, tuple(numbers))


@lru_cache(maxsize=16)
def rule_of(tag: str) -> PluralRule | None:
    """The rule of a language such as pt-PT, if Babel has one."""
    known = PLURALS.get(tag.replace("-", "_")) or PLURALS.get(language_of(tag))
    return parse_rule("nplurals={}; plural={};".format(*known)) if known else None


@lru_cache(maxsize=16)
def categories_of(tag: str, kind: str) -> dict[str, list[int]]:
    """The numbers up to 1,000 in each of CLDR's categories, for ICU's plural or selectordinal."""
    try:
        locale = Locale.parse(tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return {}
    category = locale.plural_form if kind == "plural" else locale.ordinal_form
    numbers: dict[str, list[int]] = {}
    for number in range(1001):
        numbers.setdefault(category(number), []).append(number)
    return dict(sorted(numbers.items()))
