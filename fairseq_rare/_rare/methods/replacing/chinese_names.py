"""Tell a Chinese person's name from a word, and write either in pinyin.

jieba's dictionary tags 张量 (tensor) and 文明 (civilisation) as people, so its tag is not enough.
A person's name also needs a surname, and a given name of characters that given names have.
"""

from __future__ import annotations

from collections import Counter
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import regex

_PLAIN_SURNAMES = frozenset(
    "王李张刘陈杨赵吴徐孙朱胡郭郑宋邓冯韩曹彭萧肖蔡潘袁董蒋魏吕沈姚卢崔谭廖贾邹孟秦邱侯邵汪杜姜鲁薛"
    "阎龚傅韦"
)
"""These start few ordinary words."""
_OTHER_SURNAMES = frozenset(
    "黄周马何高林罗梁谢唐许曾田于余叶程苏丁任钟陆范金石夏方白熊江尹段雷龙史陶贺顾毛郝万钱严武戴莫孔"
    "汤温康施牛洪习单解查仇区朴乐"
)
SURNAMES = _PLAIN_SURNAMES | _OTHER_SURNAMES
_DOUBLE_SURNAMES = regex.compile("司马|司徒|欧阳|诸葛|上官|皇甫|慕容|夏侯|令狐|公孙|宇文|尉迟|长孙")
_READINGS = {
    "曾": "zeng",
    "单": "shan",
    "解": "xie",
    "查": "zha",
    "仇": "qiu",
    "区": "ou",
    "朴": "piao",
    "乐": "yue",
    "尉迟": "yuchi",
    "长孙": "zhangsun",
}
"""Surnames that are not read as the word is."""
_GIVEN_SHARE = 0.015
_LONE_GIVEN_SHARE = 0.06
"""Of a character's uses in the dictionary, the least share that are in given names. A given name
of one character needs more, since 王子 (prince) and 张力 (tension) have the same shape."""
_PHONETIC = 130
"""How many of the commonest characters in foreign names count as spelling out a sound."""


def surname_of(word: str) -> str | None:
    """None unless there is good evidence that `word` is a Chinese person's whole name."""
    double = _DOUBLE_SURNAMES.match(word)
    surname = double[0] if double else word[0]
    given = word[len(surname) :]
    if not 1 <= len(given) <= 2:
        return None
    if double:
        return surname
    if surname not in SURNAMES or _is_common(word):
        return None
    if tag_of(word) == "nrfg" and len(given) == 2:  # jieba's few checked full names
        return surname
    if surname in _OTHER_SURNAMES:
        compound = _is_common(word[:2]) or _is_common(given)  # 黄金 + 周, 白 + 平衡
        if len(given) == 1 or compound or sounds_foreign(word[:2]):
            return None
    least = _GIVEN_SHARE if len(given) == 2 else _LONE_GIVEN_SHARE
    return surname if all(_given_shares().get(c, 0.0) >= least for c in given) else None


def _is_common(word: str) -> bool:
    return tag_of(word) not in (None, "nr", "nrfg")


def sounds_foreign(word: str) -> bool:
    """Whether it spells out a foreign name, as 克林顿 does."""
    return len(word) > 1 and _phonetic_characters().issuperset(word)


@lru_cache(maxsize=1 << 12)
def tag_of(word: str) -> str | None:
    """jieba's part of speech: nr, nrfg and nrt for people, ns for places."""
    return _tags().get(word)


def pinyin(word: str) -> str:
    from pypinyin import lazy_pinyin

    return "".join(lazy_pinyin(word)).replace("v", "u")


def person_in_pinyin(word: str, surname: str) -> tuple[str, str]:
    return _READINGS.get(surname) or pinyin(surname), pinyin(word[len(surname) :])


@cache
def _tags() -> dict[str, str]:
    """From jieba's dictionary: lines of word, count and tag. Importing jieba takes a second."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    fields = Path(spec.origin).with_name("dict.txt").read_text(encoding="utf-8").split()
    return dict(zip(fields[::3], fields[2::3], strict=True))


@cache
def _given_shares() -> dict[str, float]:
    people = (w for w, tag in _tags().items() if w[0] in _PLAIN_SURNAMES and tag in ("nr", "nrfg"))
    given = Counter("".join(word[1:] for word in people if len(word) == 3))
    everywhere = Counter("".join(_tags()))
    return {character: count / everywhere[character] for character, count in given.items()}


@cache
def _phonetic_characters() -> frozenset[str]:
    foreign = Counter("".join(word for word, tag in _tags().items() if tag == "nrt"))
    return frozenset(character for character, _ in foreign.most_common(_PHONETIC))
