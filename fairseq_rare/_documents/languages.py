"""The languages that were asked for, beside those that a file names."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import langcodes

from .._languages.codes import language_of
from .._languages.pair import Languages

DEFAULT_SOURCE_LANG = "en"
"""A PO header seldom names its source language, since gettext expects msgids to be English."""

_SCRIPT_MODIFIERS = {"latin": "Latn", "latn": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva"}
"""gettext names a script after an at sign, as in `sr@latin`."""


@dataclass(frozen=True)
class Locales:
    """The two languages as the user gave them, which may be as gettext writes them."""

    source: str
    target: str

    @property
    def languages(self) -> Languages:
        return Languages(language_tag(self.source), self.target_tag)

    @cached_property
    def target_tag(self) -> str:
        return language_tag(self.target)

    @property
    def target_locale(self) -> str:
        """Return the target language as a PO header names it, such as pt_BR or sr@latin."""
        if "@" in self.target:
            return self.target.replace("-", "_")
        return self.target_tag.replace("-", "_")

    def is_source(self, code: str) -> bool:
        """Tell whether a model for the source language can read text in this language."""
        return _reads_alike(code, self.source)

    def is_target(self, code: str) -> bool:
        """Tell whether our translations belong in a file for this language."""
        return is_same_locale(code, self.target)


def language_tag(code: str) -> str:
    """Return a language as XML names it: de-CH for de_CH, de for deu_Latn, sr-Latn for sr@latin."""
    locale, _, modifier = code.partition("@")
    locale = locale.partition(".")[0]  # A locale may name its charset, as in de_DE.UTF-8.
    if not langcodes.tag_is_valid(locale):
        return code
    language = langcodes.Language.get(locale)
    if modifier.lower() in _SCRIPT_MODIFIERS:
        language = language.update_dict({"script": _SCRIPT_MODIFIERS[modifier.lower()]})
    return langcodes.standardize_tag(language, macro=True)


@lru_cache(maxsize=256)
def is_same_locale(first: str, second: str) -> bool:
    """Tell whether two codes agree in language and script, and name no two different countries.

    So de is de-CH and es-419 is es-MX, but zh is not zh_TW, and pt-PT is not pt_BR.
    """
    if language_of(first) != language_of(second):
        return False
    scripts = set()
    countries = set()
    for language in _parsed(first, second):
        scripts.add(language.maximize().script)
        if language.territory and language.territory.isalpha():
            countries.add(language.territory)
    return len(scripts) < 2 and len(countries) < 2


@lru_cache(maxsize=256)
def _reads_alike(first: str, second: str) -> bool:
    """Tell whether two codes agree in language, and in script if both say more than a language."""
    if language_of(first) != language_of(second):
        return False
    scripts = set()
    for language in _parsed(first, second):
        if language.script or language.territory:
            scripts.add(language.maximize().script)
    return len(scripts) < 2


def _parsed(*codes: str) -> list[langcodes.Language]:
    """Parse the codes, leaving out any that is not a valid one."""
    tags = map(language_tag, codes)
    return [langcodes.Language.get(tag) for tag in tags if langcodes.tag_is_valid(tag)]
