"""Which language a label names, as a code or in words, and which labels suit -s and -t."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import langcodes
import regex

from ..._errors import RareError
from ..._languages.codes import language_of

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


def words_of(label: str) -> list[str]:
    return list(_WORD.findall(unicodedata.normalize("NFKC", label).casefold()))


@lru_cache(maxsize=1024)
def base_language(tag: str) -> str:
    base = language_of(_CUSTOMARY.get(tag, tag))
    return "no" if base == "nb" else base


@dataclass(frozen=True)
class LanguagePair:
    source: str
    target: str

    def has(self, tag: str) -> bool:
        return base_language(tag) in (base_language(self.source), base_language(self.target))

    def code_in(self, words: Sequence[str]) -> str | None:
        """The tag that `words` spell: zh-CN for `zh_cn`."""
        code = "-".join(words)
        for own in (self.source, self.target):
            if list(words) == words_of(own):
                return own
        if code in _CUSTOMARY:
            return _CUSTOMARY[code]
        # Nearly any three letters are the code of some language, so only the larger ones count.
        if _CODE.fullmatch(code) and langcodes.tag_is_valid(code):
            known = len(language_of(code)) == 2 or len(words) > 1 or self.has(code)
            return langcodes.standardize_tag(code) if known else None
        return None

    def language_in(self, words: Sequence[str]) -> str | None:
        """From a code or a name, perhaps with its variety: `English (UK)`, `中文（简体）`."""
        names, varieties = _names(base_language(self.source), base_language(self.target))
        if whole := self.code_in(words) or names.get(frozenset(words)):
            return whole
        for cut in range(1, len(words)):
            for name, rest in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                if tag := names.get(frozenset(name)):
                    again = self.code_in(rest) or names.get(frozenset(rest))
                    if again and base_language(again) == base_language(tag):
                        return max(tag, again, key=len)
                    if variety := varieties.get(frozenset(rest)):
                        return f"{tag}-{variety}"
        return None

    def choose(self, tags: Iterable[str]) -> tuple[set[str], set[str]]:
        """Those of a file's tags that stand for the source, and those for the target."""
        distinct = set(tags)
        source, target = _closest(self.source, distinct), _closest(self.target, distinct)
        return source - target, target - source

    def missing(self, place: str, found: Iterable[str], remedy: str = "") -> RareError:
        listed = ", ".join(list(dict.fromkeys(found))[:20]) or "no language"
        return RareError(
            f"{place}: names {listed}, but the translation is from {self.source} to {self.target}; "
            f"give a glossary for those{remedy}"
        )


def _closest(wanted: str, tags: set[str]) -> set[str]:
    """The nearest variety of the language, and the language with no variety if it is written so."""
    same = {tag for tag in tags if base_language(tag) == base_language(wanted)}
    if len(same) < 2:
        return same
    distances = {tag: _distance(wanted, tag) for tag in same}
    nearest = min(distances.values())
    return {t for t, d in distances.items() if d == nearest or (t.isalpha() and d < 10)}


def _distance(wanted: str, tag: str) -> int:
    """CLDR's: under 10 for another region, more for another script."""
    try:
        return langcodes.tag_distance(wanted, tag)
    except langcodes.LanguageTagError:
        return 0 if wanted.lower() == tag.lower() else 100


@lru_cache(maxsize=8)
def _names(*own: str) -> tuple[dict[frozenset[str], str], dict[frozenset[str], str]]:
    """The tags of languages, and the subtags of regions and scripts, by the words of each name."""
    from babel import Locale, localedata

    names: dict[frozenset[str], str] = {}
    varieties = {frozenset(["uk"]): "GB"}
    for code in filter(localedata.exists, dict.fromkeys([*own, *_WIDELY_USED])):
        locale: Any = Locale.parse(code)
        for tag, name in locale.languages.items():
            base = tag.partition("_")[0]
            if len(base) == 2 or base in own:
                # CLDR's Chinese says 英语 where a heading says 英文.
                for spelling in (name, regex.sub("[语語]$", "文", name)):
                    names.setdefault(frozenset(words_of(spelling)), tag.replace("_", "-"))
        if code in (*own, "en"):
            for subtag, name in (*locale.territories.items(), *locale.scripts.items()):
                varieties.setdefault(frozenset(words_of(name)), subtag)
                varieties.setdefault(frozenset([subtag.lower()]), subtag)
    return names, varieties
