"""Find a user's language among those that a model names in its own way."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from typing import Literal

import langcodes
import regex
from langcodes.registry_parser import parse_registry

from .._errors import RareError
from .._languages.codes import language_of

Side = Literal["from", "into"]

_PRIVATE_CODES = {"pob": "pt-BR", "pb": "pt-BR", "zt": "zh-Hant", "ns": "nso"}
"""These codes are in no standard. Opus-MT has the first, Argos the next two, M2M-100 the last."""
_OTHER_NAMES = {"no": "nb", "nb": "no", "ms": "zlm", "ps": "pbt", "qu": "quy", "ff": "fuv"}
"""A model that lacks the first code may have the same written language under the second.

Sharing a macrolanguage is not enough: Indonesian is no answer to a request for Malay.
"""
_SCRIPT_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva"}
"""A POSIX locale names its script after an @, as in sr@latin."""
_SAME_SCRIPT = {"Hang": "Kore"}
"""CLDR's script for Korean is Kore, which is Hangul with a rare Han character. Models say Hang."""
_NAMES_OF_SIDES = ("src", "tgt", "trg")
"""People train fairseq models under these names, which happen to be codes of rare languages."""
_MAX_LISTED = 12
"""An error names at most this many of a model's languages."""


def find_language(code: str, offered: Collection[str], side: Side = "into") -> str | None:
    """Return the one of `offered` that `code` means: zho_Hant for zh-TW, de_DE for deu.

    The script must be the one that `code` names or implies. The exception is a source language for
    which the model names no script, since it has then learnt to read all that it met.
    """
    if code in offered:
        return code
    wanted = _parse(code)
    suitable = []
    for other in _same_language(wanted, offered):
        reads_any_script = side == "from" and _parse(other).script is None
        leaves_script_open = wanted.script is None and wanted.territory is None
        if reads_any_script or leaves_script_open or _script(_parse(other)) == _script(wanted):
            suitable.append(other)
    return min(suitable, key=lambda other: (_rank(wanted, _parse(other)), other), default=None)


def choose_language(model: str, side: Side, code: str, offered: Collection[str]) -> str:
    """Do as `find_language` does, but refuse a language that the model lacks."""
    found = find_language(code, offered, side)
    if found is not None:
        return found

    refusal = f"{model}: does not translate {side} {code}, only {side}"
    if in_other_script := _same_language(_parse(code), offered):
        other = min(in_other_script)
        raise RareError(
            f"{refusal} {other}, which is in the script {_script(_parse(other))}; "
            f"ask for {other}, or use another model"
        )
    listed = sorted(offered)[:_MAX_LISTED]
    if len(offered) > _MAX_LISTED:
        listed.append("…")
    raise RareError(f"{refusal} {', '.join(listed)}")


def choose_pair(
    model: str, source_lang: str, target_lang: str, pairs: Collection[tuple[str, str]]
) -> tuple[str, str]:
    """Return the one of a model's `pairs` of source and target that the user means."""
    chosen = choose_language(model, "from", source_lang, {source for source, _ in pairs})
    targets = {target for source, target in pairs if source == chosen}
    return chosen, choose_language(model, "into", target_lang, targets)


def is_one_language(code: str) -> bool:
    """Tell a language from a group (gem, mul, ROMANCE) and from the name of a side (src)."""
    return code not in _NAMES_OF_SIDES and _parse(code).language in _single_languages()


def _same_language(wanted: langcodes.Language, offered: Collection[str]) -> list[str]:
    language = wanted.language or ""
    found = [other for other in offered if _parse(other).language == language]
    if found or language not in _OTHER_NAMES:
        return found
    return [other for other in offered if _parse(other).language == _OTHER_NAMES[language]]


def _rank(wanted: langcodes.Language, other: langcodes.Language) -> tuple[int, ...]:
    """Order the varieties of one language. The lowest rank is the best."""
    has_other_script = _script(other) != _script(wanted)
    has_other_region = other.territory != wanted.territory
    # With no region asked for, pt is better than pt_BR, though CLDR takes the two for the same.
    distance = 0
    if wanted.territory:
        distance = wanted.distance(other)
    names_wrong_region = has_other_region and other.territory is not None
    # A tag that leaves the script open, such as cmn beside cmn_Hans, was trained on a mixture.
    leaves_script_open = other.script is None
    return has_other_script, distance, names_wrong_region, has_other_region, leaves_script_open


def _script(language: langcodes.Language) -> str:
    script = language.maximize().script or ""
    return _SAME_SCRIPT.get(script, script)


@cache
def _parse(code: str) -> langcodes.Language:
    """Read a BCP 47 tag, a model's code or a POSIX locale. Anything else is a bare language."""
    locale, _, modifier = _PRIVATE_CODES.get(code, code).partition("@")
    tag = regex.sub(r"\..*", "", locale)
    try:
        parsed = langcodes.Language.get(tag)
    except ValueError:
        return langcodes.Language.make(language_of(tag))
    script = _SCRIPT_MODIFIERS.get(modifier.lower(), parsed.script)
    return langcodes.Language.make(language_of(tag), script=script, territory=parsed.territory)


@cache
def _single_languages() -> frozenset[str]:
    languages = set()
    for entry in parse_registry():
        if entry["Type"] == "language" and entry.get("Scope") in (None, "macrolanguage"):
            languages.add(entry["Subtag"])
    return frozenset(languages)
