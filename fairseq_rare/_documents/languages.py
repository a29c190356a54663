"""The languages that were asked for, beside those that a file names."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import langcodes

from .._languages.codes import language_of


@dataclass(frozen=True)
class LanguagePair:
    source: str
    target: str

    @cached_property
    def target_tag(self) -> str:
        return language_tag(self.target)

    def is_source(self, code: str) -> bool:
        return _same_language(code, self.source)

    def is_target(self, code: str) -> bool:
        return _same_language(code, self.target)


def language_tag(code: str) -> str:
    """A language as XML and HTML name it: de-CH for de_CH, and de for deu_Latn."""
    return langcodes.standardize_tag(code, macro=True) if langcodes.tag_is_valid(code) else code


@lru_cache(maxsize=256)
def _same_language(first: str, second: str) -> bool:
    """Regions may differ, but not scripts: de-CH is de, but zh-TW is not zh-Hans."""
    scripts = {_script(first), _script(second)} - {None}
    return language_of(first) == language_of(second) and len(scripts) < 2


def _script(code: str) -> str | None:
    if not langcodes.tag_is_valid(code):
        return None
    language = langcodes.Language.get(code)
    return language.maximize().script if language.script or language.territory else None
