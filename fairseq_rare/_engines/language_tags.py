"""Find a user's language among those that a model names in its own way."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache

import langcodes
from langcodes.data_dicts import MACROLANGUAGES
from langcodes.registry_parser import parse_registry

from .._errors import RareError
from .._languages.codes import language_of


def find_language(code: str, offered: Collection[str]) -> str | None:
    """The one of `offered` that `code` means: zho_Hant for zh-TW, de_DE for deu."""
    if code in offered:
        return code
    language, wanted = language_of(code), _parsed(code)
    found = [other for other in offered if language_of(other) == language] or [
        other for other in offered if _stands_in(language_of(other), language)
    ]
    if wanted.script:
        found = [other for other in found if _parsed(other).script in (None, wanted.script)]

    def distance(other: str) -> tuple[int, bool, str]:
        return wanted.distance(_parsed(other)), _parsed(other) != wanted, other

    return min(found, key=distance, default=None)


def choose_language(model: str, side: str, code: str, offered: Collection[str]) -> str:
    """As `find_language`, but one that the model lacks is refused. `side` is "from" or "into"."""
    found = find_language(code, offered)
    if found is None:
        listed = ", ".join(sorted(offered)[:12]) + (", …" if len(offered) > 12 else "")
        raise RareError(f"{model}: does not translate {side} {code}, only {side} {listed}")
    return found


def choose_pair(
    model: str, source_lang: str, target_lang: str, pairs: Collection[tuple[str, str]]
) -> tuple[str, str]:
    source = choose_language(model, "from", source_lang, {pair[0] for pair in pairs})
    targets = {pair[1] for pair in pairs if pair[0] == source}
    return source, choose_language(model, "into", target_lang, targets)


def is_one_language(code: str) -> bool:
    """False for a group (gem, mul, ROMANCE) and for a name that is no language code (src)."""
    return language_of(code) in _single_languages()


def _stands_in(offered: str, language: str) -> bool:
    """Whether it is a variety of the language. Models also write `no` for Bokmål."""
    return MACROLANGUAGES.get(offered) == language or (offered, language) == ("no", "nb")


def _parsed(code: str) -> langcodes.Language:
    try:
        return langcodes.Language.get(code).prefer_macrolanguage()
    except ValueError:
        return langcodes.Language.make(language_of(code))


@cache
def _single_languages() -> frozenset[str]:
    return frozenset(
        entry["Subtag"]
        for entry in parse_registry()
        if entry["Type"] == "language" and entry.get("Scope") in (None, "macrolanguage")
    )
