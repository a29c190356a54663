"""Which form of a noun a number takes."""

from __future__ import annotations

from decimal import Decimal

from .codes import language_of


def plural_category(value: Decimal, lang: str) -> str:
    """Return CLDR's name for the form, such as one or few. It is other in an unknown language."""
    from babel import Locale, localedata

    language = language_of(lang)
    if not language.isalpha() or not localedata.exists(language):
        return "other"
    return str(Locale.parse(language).plural_form(value))
