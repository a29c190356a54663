"""Read which language a label names, as a code or in words, and whether it suits the pair."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import langcodes
import regex

from ..._errors import NoPairsError
from ..._files.derived_tables import derived_table
from ..._languages.codes import language_of

MAX_LABEL_CHARACTERS = 80
"""A longer cell is neither a heading nor the name of a language."""
MAX_DISTANCE_OF_REGION = 10
"""In CLDR, another region is nearer than this, and another script is further."""

_WIDELY_USED = "en zh zh_Hant es fr de pt it nl pl cs sv tr ru uk ar he hi ja ko vi th id".split()
"""Names are known in these languages and the pair's own. To load all of Babel's takes seconds."""
_CUSTOMARY = {
    "cn": "zh",
    "chs": "zh-Hans",
    "cht": "zh-Hant",
    "jp": "ja",
    "汉语": "zh",
    "漢語": "zh",
}
_CODE = regex.compile(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-[0-9]{3})?")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def label_words(label: str) -> list[str]:
    return list(_WORD.findall(unicodedata.normalize("NFKC", label).casefold()))


@lru_cache(maxsize=1024)
def base_language(tag: str) -> str:
    """Return the language without its variety. Bokmål counts as Norwegian."""
    base = language_of(_CUSTOMARY.get(tag, tag))
    return "no" if base == "nb" else base


@dataclass(frozen=True)
class _Names:
    """CLDR's names, each under the `_name_key` of its words."""

    languages: dict[str, str]
    varieties: dict[str, str]
    """These give the subtags of regions and scripts."""


def _name_key(words: Iterable[str]) -> str:
    """Join a name's words so that their order does not count, as in *English, British*."""
    return " ".join(sorted(set(words)))


@dataclass(frozen=True)
class LanguagePair:
    """The languages that the user translates between."""

    source: str
    target: str

    def has(self, tag: str) -> bool:
        return base_language(tag) in (base_language(self.source), base_language(self.target))

    def code_in(self, words: Sequence[str]) -> str | None:
        """Return the tag that `words` spell: zh-CN for `zh_cn`."""
        for own in (self.source, self.target):
            if list(words) == label_words(own):
                return own
        code = "-".join(words)
        if code in _CUSTOMARY:
            return _CUSTOMARY[code]
        if not _CODE.fullmatch(code) or not langcodes.tag_is_valid(code):
            return None
        # Nearly any three letters are the code of some language, so only the larger ones count.
        if len(language_of(code)) == 2 or len(words) > 1 or self.has(code):
            return langcodes.standardize_tag(code)
        return None

    def language_in(self, words: Sequence[str]) -> str | None:
        """Read a code or a name, perhaps with its variety: `English (UK)`, `中文（简体）`."""
        whole = self._code_or_name(words)
        if whole:
            return whole
        for cut in range(1, len(words)):
            start, end = words[:cut], words[cut:]
            tag = self._name_with_variety(start, end) or self._name_with_variety(end, start)
            if tag:
                return tag
        return None

    def language_in_label(self, label: str) -> str | None:
        return self.language_in(label_words(label[:MAX_LABEL_CHARACTERS]))

    def choose(self, tags: Iterable[str]) -> tuple[set[str], set[str]]:
        """Return those of a file's tags that stand for the source, and those for the target."""
        distinct = set(tags)
        for_source = _closest(self.source, distinct)
        for_target = _closest(self.target, distinct)
        return for_source - for_target, for_target - for_source

    def missing(self, place: str, found: Iterable[str], remedy: str = "") -> NoPairsError:
        """Make the error for a glossary that has the languages `found`, and not the pair's."""
        listed = ", ".join(list(dict.fromkeys(found))[:20]) or "no language"
        return NoPairsError(
            f"{place}: names {listed}, but the translation is from {self.source} to {self.target}; "
            f"give a glossary for those{remedy}"
        )

    @property
    def _names(self) -> _Names:
        return _load_names(base_language(self.source), base_language(self.target))

    def _code_or_name(self, words: Sequence[str]) -> str | None:
        return self.code_in(words) or self._names.languages.get(_name_key(words))

    def _name_with_variety(self, name: Sequence[str], rest: Sequence[str]) -> str | None:
        tag = self._names.languages.get(_name_key(name))
        if tag is None:
            return None
        repeated = self._code_or_name(rest)  # As in `German (de-CH)`.
        if repeated and base_language(repeated) == base_language(tag):
            return max(tag, repeated, key=len)
        variety = self._names.varieties.get(_name_key(rest))
        return f"{tag}-{variety}" if variety else None


def _closest(wanted: str, tags: set[str]) -> set[str]:
    """Return the nearest variety of the language, and the bare language if it has that script."""
    same_language = {tag for tag in tags if base_language(tag) == base_language(wanted)}
    if len(same_language) < 2:
        return same_language
    distances = {tag: language_distance(wanted, tag) for tag in same_language}
    nearest = min(distances.values())
    closest = set()
    for tag, distance in distances.items():
        if distance == nearest or (tag.isalpha() and distance < MAX_DISTANCE_OF_REGION):
            closest.add(tag)
    return closest


def language_distance(wanted: str, tag: str) -> int:
    """Return CLDR's distance from the wanted language: 0 from de to de-DE, and 4 to de-CH."""
    try:
        return langcodes.tag_distance(wanted, tag)
    except langcodes.LanguageTagError:
        return 0 if wanted.lower() == tag.lower() else 100


@lru_cache(maxsize=8)
def _load_names(*own_languages: str) -> _Names:
    return _Names(**derived_table("babel", _read_names, *own_languages))


def _read_names(*own_languages: str) -> dict[str, dict[str, str]]:
    """Return the fields of `_Names`. Loading so many of Babel's locales takes 0.2 s."""
    from babel import Locale, localedata

    languages: dict[str, str] = {}
    varieties = {"uk": "GB"}
    for code in dict.fromkeys([*own_languages, *_WIDELY_USED]):
        if not localedata.exists(code):
            continue
        locale: Any = Locale.parse(code)
        for tag, name in locale.languages.items():
            base = tag.partition("_")[0]
            if len(base) != 2 and base not in own_languages:
                continue
            # CLDR's Chinese says 英语 where a heading says 英文.
            for spelling in (name, regex.sub("[语語]$", "文", name)):
                languages.setdefault(_name_key(label_words(spelling)), tag.replace("_", "-"))
        if code in (*own_languages, "en"):
            for subtag, name in (*locale.territories.items(), *locale.scripts.items()):
                varieties.setdefault(_name_key(label_words(name)), subtag)
                varieties.setdefault(subtag.lower(), subtag)
    return {"languages": languages, "varieties": varieties}
