"""A language's plural forms, and which of a source's two texts fills each."""

from __future__ import annotations

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.messages.plurals import PLURALS

from .._checks.faults import Fault, FaultKind
from .._languages.codes import language_of
from .._text.kinds import Kind
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .._text.spans import Span

MAX_FORMS = 20
"""No language has nearly so many plural forms, so a header that states more is broken."""
SAMPLE_NUMBERS = range(1001)
"""A rule is judged by these numbers. A form that none of them takes is not in common use."""

_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*(?P<count>\d{1,9})\s*;\s*plural\s*=(?P<formula>[^;]+)")


def placeholders_in(text: str, placeholders: Placeholders) -> list[Span]:
    """Return those protected spans of a text that a program fills in."""
    return [span for span in find_protected(text, placeholders) if span.kind is Kind.PLACEHOLDER]


def have_same_placeholders(first: str, second: str, placeholders: Placeholders) -> bool:
    in_first = sorted(span.text for span in placeholders_in(first, placeholders))
    in_second = sorted(span.text for span in placeholders_in(second, placeholders))
    return in_first == in_second


@dataclass(frozen=True)
class PluralRule:
    header: str
    """This is the value of gettext's Plural-Forms."""
    numbers: tuple[tuple[int, ...], ...]
    """For each form, these are the sample numbers that take it."""

    @property
    def common_forms(self) -> int:
        """Count the forms, without those for fractions or for whole millions alone."""
        return sum(map(bool, self.numbers))

    def sources(self, singular: str, plural: str, placeholders: Placeholders) -> list[str]:
        """Return the text to translate for each form."""
        # Where the form for 1 also serves 0 or 21, "One file" would be false.
        shows_count = have_same_placeholders(singular, plural, placeholders)
        singular_serves_others = shows_count and self.common_forms > 1
        texts = []
        for numbers in self.numbers:
            if numbers == (1,) or (1 in numbers and singular_serves_others):
                texts.append(singular)
            else:
                texts.append(plural)
        return texts

    def fault(
        self, singular: str, plural: str, placeholders: Placeholders, lang: str
    ) -> Fault | None:
        """Return a fault if the source's plural has to fill several forms in common use."""
        sources = self.sources(singular, plural, placeholders)
        filled_by_plural = 0
        for text, numbers in zip(sources, self.numbers, strict=True):
            if numbers and text == plural:
                filled_by_plural += 1
        if singular == plural:
            filled_by_plural -= 1  # One of those is the singular's form.
        if filled_by_plural <= 1:
            return None
        if singular in sources:
            message = f"the source's plural fills several forms of {lang}; adapt each"
        else:
            form_for_one = next(numbers for numbers in self.numbers if 1 in numbers)
            other_number = min(set(form_for_one) - {1})
            message = (
                f"the plural fills all forms, as the singular shows no number and {lang} uses its "
                f"form for {other_number} too; adapt each"
            )
        return Fault(FaultKind.FORMAT, message, certain=False)


@lru_cache(maxsize=64)
def parse_rule(header: str) -> PluralRule | None:
    """Return None if `header` is no rule, or if it gives a form past the number that it states."""
    found = _PLURAL_FORMS.search(header)
    if not found or not 0 < int(found["count"]) <= MAX_FORMS:
        return None
    numbers: list[list[int]] = [[] for _ in range(int(found["count"]))]
    try:
        # c2py accepts only gettext's arithmetic on n, and limits its length and depth.
        form_of = gettext.c2py(found["formula"].strip())
        for number in SAMPLE_NUMBERS:
            form = form_of(number)
            if not 0 <= form < len(numbers):
                return None
            numbers[form].append(number)
    except (ValueError, SyntaxError, ZeroDivisionError):
        return None
    return PluralRule(header, tuple(map(tuple, numbers)))


def rule_of(tag: str) -> PluralRule | None:
    """Return the rule of a language such as pt-PT, if Babel has one."""
    known = PLURALS.get(tag.replace("-", "_")) or PLURALS.get(language_of(tag))
    if not known:
        return None
    count, formula = known
    return parse_rule(f"nplurals={count}; plural={formula};")


@lru_cache(maxsize=16)
def categories_of(tag: str, kind: str) -> dict[str, list[int]]:
    """Return the sample numbers in each of CLDR's categories, for ICU's plural or selectordinal."""
    try:
        locale = Locale.parse(tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return {}
    category_of = locale.plural_form if kind == "plural" else locale.ordinal_form
    numbers: dict[str, list[int]] = {}
    for number in SAMPLE_NUMBERS:
        numbers.setdefault(category_of(number), []).append(number)
    return dict(sorted(numbers.items()))
