"""Tell a Chinese person's name from a word, and write either in pinyin.

jieba's dictionary tags 张量 (tensor) and 文明 (civilisation) as people, so its tag is not enough.
A person's name also needs a surname, and a given name of characters that given names have.
"""

from __future__ import annotations

from collections import Counter
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import regex

from .._text.kinds import HAN
from .codes import language_of

_PLAIN_SURNAMES = frozenset(
    "王李张刘陈杨赵吴徐孙朱胡郭郑宋邓冯韩曹彭萧肖蔡潘袁董蒋魏吕沈姚卢崔谭廖贾邹孟秦邱侯邵汪杜姜鲁薛"
    "阎龚傅韦"
)
"""These surnames start few ordinary words."""
_OTHER_SURNAMES = frozenset(
    "黄周马何高林罗梁谢唐许曾田于余叶程苏丁任钟陆范金石夏方白熊江尹段雷龙史陶贺顾毛郝万钱严武戴莫孔"
    "汤温康施牛洪习单解查仇区朴乐"
)
"""These surnames are common words too, so a name that has one needs more evidence."""
_SURNAMES = _PLAIN_SURNAMES | _OTHER_SURNAMES
_DOUBLE_SURNAMES = regex.compile("司马|司徒|欧阳|诸葛|上官|皇甫|慕容|夏侯|令狐|公孙|宇文|尉迟|长孙")
_SURNAME_READINGS = {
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
"""These characters are read differently as a surname than as a word."""

_FULL_NAME_TAG = "nrfg"
_FOREIGN_NAME_TAG = "nrt"
_PLACE_TAG = "ns"
_PERSON_TAGS = ("nr", _FULL_NAME_TAG)
_NAME_TAGS = (*_PERSON_TAGS, _FOREIGN_NAME_TAG, _PLACE_TAG)

_MIN_SHARE_IN_GIVEN_NAMES = 0.015
"""Each character of a given name has at least this share of its dictionary uses in given names."""
_MIN_SHARE_IF_ALONE = 0.06
"""A given name of one character needs more, since 王子 (prince) has the same shape."""
_PHONETIC_CHARACTERS = 130
"""This many of the commonest characters in foreign names count as spelling out a sound."""


def is_chinese_word(word: str, lang: str) -> bool:
    """Tell whether this module knows about a word of a text in `lang`. It knows no Japanese."""
    return HAN.fullmatch(word) is not None and language_of(lang) == "zh"


def is_tagged_as_name(word: str) -> bool:
    """Tell whether jieba's dictionary has the word as a person or a place."""
    return _tag_of(word) in _NAME_TAGS


def looks_like_name(word: str) -> bool:
    """Tell whether a word is a place, a foreign name spelt by its sound, or a Chinese person."""
    tag = _tag_of(word)
    if tag == _PLACE_TAG:
        return True
    if (tag is None or tag in _NAME_TAGS) and _sounds_foreign(word):
        return True
    return surname_of(word) is not None


def may_be_person(word: str) -> bool:
    """Tell whether there is weak evidence of a person: a surname, and jieba's tag."""
    return word[0] in _SURNAMES and is_tagged_as_name(word)


def surname_of(word: str) -> str | None:
    """Return the surname, if there is good evidence that `word` is a person's whole name."""
    double_surname = _DOUBLE_SURNAMES.match(word)
    surname = double_surname[0] if double_surname else word[0]
    given_name = word[len(surname) :]
    if not 1 <= len(given_name) <= 2:
        return None
    if double_surname:
        return surname
    if surname not in _SURNAMES or _is_ordinary_word(word):
        return None
    if _tag_of(word) == _FULL_NAME_TAG and len(given_name) == 2:  # jieba has checked these few.
        return surname
    if surname in _OTHER_SURNAMES:
        # 黄金 + 周 and 白 + 平衡 are compounds of ordinary words.
        is_compound = _is_ordinary_word(word[:2]) or _is_ordinary_word(given_name)
        if len(given_name) == 1 or is_compound or _sounds_foreign(word[:2]):
            return None
    if _is_usual_given_name(given_name):
        return surname
    return None


def in_pinyin(word: str, is_name: bool) -> list[str]:
    """Return a person's surname and given name, or else one word. All are in lower case."""
    if is_name and (surname := surname_of(word)):
        given_name = word[len(surname) :]
        return [_SURNAME_READINGS.get(surname) or _pinyin(surname), _pinyin(given_name)]
    return [_pinyin(word)]


def _pinyin(characters: str) -> str:
    from pypinyin import lazy_pinyin

    return "".join(lazy_pinyin(characters)).replace("v", "u")  # pypinyin writes ü as v.


def _is_usual_given_name(given_name: str) -> bool:
    min_share = _MIN_SHARE_IN_GIVEN_NAMES
    if len(given_name) == 1:
        min_share = _MIN_SHARE_IF_ALONE
    shares = _shares_in_given_names()
    return all(shares.get(character, 0.0) >= min_share for character in given_name)


def _is_ordinary_word(word: str) -> bool:
    tag = _tag_of(word)
    return tag is not None and tag not in _PERSON_TAGS


def _sounds_foreign(word: str) -> bool:
    """Tell whether a word spells out a foreign name, as 克林顿 (Clinton) does."""
    return len(word) > 1 and _phonetic_characters().issuperset(word)


def _tag_of(word: str) -> str | None:
    return _tags().get(word)


@cache
def _tags() -> dict[str, str]:
    """Read each word's part of speech from jieba's dictionary, whose lines are word, count, tag.

    The file is read directly, since importing jieba takes a second.
    """
    spec = find_spec("jieba")
    assert spec and spec.origin
    fields = Path(spec.origin).with_name("dict.txt").read_text(encoding="utf-8").split()
    return dict(zip(fields[::3], fields[2::3], strict=True))


@cache
def _shares_in_given_names() -> dict[str, float]:
    """Return, for each character, the share of its uses in the dictionary that are given names."""
    in_given_names: Counter[str] = Counter()
    for word, tag in _tags().items():
        if len(word) == 3 and word[0] in _PLAIN_SURNAMES and tag in _PERSON_TAGS:
            in_given_names.update(word[1:])
    everywhere = Counter("".join(_tags()))
    return {character: count / everywhere[character] for character, count in in_given_names.items()}


@cache
def _phonetic_characters() -> frozenset[str]:
    counts: Counter[str] = Counter()
    for word, tag in _tags().items():
        if tag == _FOREIGN_NAME_TAG:
            counts.update(word)
    return frozenset(dict(counts.most_common(_PHONETIC_CHARACTERS)))
