"""Tell names from words, and write a name in the target script."""

from __future__ import annotations

from collections import Counter
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import regex

from ..._resources.resources import Resources
from ..._text.kinds import HAN

_SURNAMES = 120


def is_name(word: str, translation: str | None, resources: Resources) -> bool:
    """Whether a word of the source script is a name. `translation` is its best, if it has one."""
    if HAN.fullmatch(word):
        if translation is None:
            return _is_chinese_name(word)
        return len(word) > 1 and word in _chinese_names() and _is_proper(translation, resources)
    if translation is not None and translation == word:
        return word[0].isupper() or resources.source.style.lowercased
    capitalised = word[0].isupper() and resources.lexicon.forward.count(word.lower()) == 0
    return capitalised and (translation is None or _is_proper(translation, resources))


def _is_proper(translation: str, resources: Resources) -> bool:
    """Whether the target text only ever has the word with a capital."""
    return translation[0].isupper() and resources.lexicon.backward.count(translation.lower()) == 0


def transliterate(word: str, resources: Resources) -> tuple[str, ...]:
    """Pinyin for Chinese going into the Latin script. Anything else is copied."""
    style = resources.target.style
    if not HAN.fullmatch(word) or style.script != "LATIN":
        return (word.lower() if style.lowercased else word,)
    syllables = _pinyin(word)
    parts = ["".join(syllables)]
    if 2 <= len(word) <= 3 and word[0] in _surnames() and _chinese_names().get(word) != "ns":
        parts = [syllables[0], "".join(syllables[1:])]
    return tuple(part if style.lowercased else part.capitalize() for part in parts)


@lru_cache(maxsize=1 << 12)
def _pinyin(word: str) -> list[str]:
    from pypinyin import lazy_pinyin

    return [syllable.replace("v", "u") for syllable in lazy_pinyin(word)]


def _is_chinese_name(word: str) -> bool:
    if word in _chinese_names():
        return len(word) > 1
    return 2 <= len(word) <= 3 and word[0] in _surnames() and f"\n{word} " not in _jieba_words()


@cache
def _jieba_words() -> str:
    """jieba's dictionary: lines of word, count and tag. Importing jieba would take a second."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    return Path(spec.origin).with_name("dict.txt").read_text(encoding="utf-8")


@cache
def _chinese_names() -> dict[str, str]:
    """People (nr, nrfg, nrt) and places (ns), with their tags."""
    return dict(regex.findall(r"\n(\S+) \d+ (nr\w*|ns)(?=\r?\n)", _jieba_words()))


@cache
def _surnames() -> frozenset[str]:
    people = (word for word, tag in _chinese_names().items() if tag != "ns" and len(word) == 3)
    return frozenset(s for s, _ in Counter(word[0] for word in people).most_common(_SURNAMES))
