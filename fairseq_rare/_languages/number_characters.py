"""The characters that Chinese and Japanese write numbers with, and what they may mean instead."""

from __future__ import annotations

from functools import cache

import regex

LANGUAGES = ("zh", "yue", "ja")
SIMPLIFIED = str.maketrans("萬億兩點", "万亿两点", " ,")
"""This table gives a numeral the only form that cn2an reads."""

POWERS = {"十": 1, "百": 2, "千": 3, "万": 4, "亿": 8, "兆": 12}
CHARACTERS = "零〇一二两兩三四五六七八九十百千万萬亿億"
_DIGIT = "[零〇一二两兩三四五六七八九]"
# The 千 of 千米 (kilometre) and the 百 of 百分比 (percent) are parts of words.
_POWER = "(?:[十万萬亿億]|百(?!分)|千(?![米克瓦卡赫兆伏焦]|字节))"
_TRILLION = "兆(?![字位比瓦赫帕])"
_ARABIC = r"[0-9]{1,12}(?:,[0-9]{3}){0,4}(?:\.[0-9]{1,9})?"
_POWERS_AFTER_DIGITS = rf"{_POWER}{{1,2}}(?: ?[万萬亿億])?|{_TRILLION}|[多余餘个個][万萬亿億]"
_WITH_DIGITS = (
    r"(?:(?<![^\s(\p{Han}]|[0-9万亿] ?)-)?(?<![0-9A-Za-z.])"
    rf"(?:{_ARABIC} ?(?:{_POWERS_AFTER_DIGITS}) ?){{1,4}}"
    r"(?:(?<! )(?:[0-9],[0-9]{3}|[0-9]{1,4})(?![0-9年月]))?(?<! )"
)
_IN_CHARACTERS = (
    rf"(?:{_DIGIT}|{_POWER}|(?<={_POWER}) (?={_DIGIT}+{_POWER})"
    rf"|(?<={_DIGIT}|{_POWER}) (?=[万萬亿億])"
    rf"|(?<={_DIGIT}|十)[点點](?={_DIGIT}++(?![十分点點刻]))){{1,40}}"
)


@cache
def numeral_pattern() -> regex.Pattern[str]:
    """Return what matches 35亿 and 三百五十, also when a segmenter has put spaces into them."""
    return regex.compile(f"{_WITH_DIGITS}|{_IN_CHARACTERS}")


INSERTED = regex.compile("[多余餘个個]")
"""One of these may stand inside a number without changing its value, as in 30多万 and 4个亿."""

MONTH = regex.compile(
    rf"(?<![0-9.第]|{_DIGIT}|{_POWER})(1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月份?"
)
YEAR_AFTER = regex.compile(" ?年")
MEASURE_WORD = regex.compile(
    r" ?(?:[个個次天年岁歲名位人条條张張种種页頁件项項倍行列层層本台折]|小时|小時|分钟|分鐘|秒)"
)
COUNTING_ALONE = "二三四五六七八九十"
"""One of these is a number before a measure word. 一 and 两 are mostly *a* and *both*."""

NOT_A_COUNT_BEFORE = regex.compile(r"(?:星期|礼拜|[周週第初]|(?<!百)分之) ?$")
VAGUE_BEFORE = regex.compile(r"[几幾数數上成何] ?$")
"""After one of these, a numeral that starts with a power of ten means *dozens* or *hundreds*."""

VAGUE_AFTER = regex.compile(r" ?(?:[几幾]|分之|火急|八千里)")
COMPOUND = regex.compile(rf"(?![万萬亿億]|一[点點]一$).*(?:{_POWER}|[点點])")
"""Several characters are one number if they match this. 七八 is *seven or eight*."""

NAME_GOES_ON = {
    "ja": regex.compile(
        r"(?![円年月日時分秒人名個件回歳才本枚台冊匹頭階倍度点番号週万億余以])\p{Han}|さん|様"
    )
}
"""Before this, a numeral in characters is the start of a name or a word: 五十嵐, 八百屋."""

ERAS = {
    "令和": 2018,
    "平成": 1988,
    "昭和": 1925,
    "大正": 1911,
    "明治": 1867,
    "民國": 1911,
    "民国": 1911,
}
"""The first year of each era is the year after the one given here."""

DECADE_OF_CENTURY = regex.compile(" ?世[纪紀] ?.{2} ?年代")
"""20世纪90年代 is *the 1990s*, which has no 20 in it."""

PRICE_IN_TENTHS = regex.compile(" ?折")
"""8折 is eight tenths of the price, which is 20% off."""

TENTHS = regex.compile(" ?[割成]")
"""3割 and 3成 are 30%."""
