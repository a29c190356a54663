"""Numbers written with Chinese characters, alone or after digits: 三百五十, 35亿, 7月."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

import regex

from .number import Form, Number, quantity

LANGUAGES = ("zh", "yue", "ja")
_SIMPLIFIED = str.maketrans("萬億兩點", "万亿两点", " ,")
_DIGIT = "[零〇一二两兩三四五六七八九]"
# The 千 of 千米 (kilometre) and the 百 of 百分比 (percent) are parts of words.
_UNIT = "(?:[十万萬亿億]|百(?!分)|千(?![米克瓦卡赫兆伏焦]|字节))"
_ARABIC = r"[0-9]{1,12}(?:,[0-9]{3}){0,4}(?:\.[0-9]{1,9})?"
_NUMERAL = regex.compile(
    rf"(?:(?<![^\s(\p{{Han}}]|[0-9万亿] ?)-)?(?<![0-9A-Za-z.])"
    rf"(?:{_ARABIC} ?{_UNIT}{{1,2}}(?: ?[万萬亿億])? ?){{1,4}}"
    rf"(?:(?<! )[0-9]{{1,4}}(?![0-9年月]))?(?<! )"
    rf"|(?:{_DIGIT}|{_UNIT}|(?<={_UNIT}) (?={_DIGIT}+{_UNIT})"
    rf"|(?<={_DIGIT}|{_UNIT}) (?=[万萬亿億])"
    rf"|(?<={_DIGIT}|十)[点點](?={_DIGIT}++(?![十分点點刻]))){{1,40}}"
)
_MONTH = regex.compile(
    rf"(?<![0-9.第]|{_DIGIT}|{_UNIT})(1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月份?"
)
_MEASURE_WORD = regex.compile(
    r" ?(?:[个個次天年岁歲名位人条條张張种種页頁件项項倍行列层層本台]|小时|小時|分钟|分鐘|秒)"
)
_NOT_A_COUNT = regex.compile(r"(?:星期|礼拜|[周週第初]|(?<!百)分之) ?$")
_VAGUE_BEFORE = regex.compile(r"[几幾数數上成] ?$")
_VAGUE_AFTER = regex.compile(r" ?(?:[几幾]|分之|火急|八千里)")


def find_months(text: str) -> Iterator[Number]:
    for match in _MONTH.finditer(text):
        if value := value_of(match[1]):
            meanings = frozenset({(Form.MONTH, value)})
            yield Number(match.start(), match.end(), match[0], Form.MONTH, value, meanings)


def find_numerals(text: str) -> Iterator[Number]:
    for match in _NUMERAL.finditer(text):
        start, end = match.span()
        if not _counts(match[0], text[max(start - 4, 0) : start], text[end : end + 4]):
            continue
        if (value := value_of(match[0])) is not None:
            # A year is said digit by digit, and takes no grouping.
            form = Form.SCALED if value >= 10_000 else Form.QUANTITY
            yield Number(start, end, match[0], form, value, frozenset({quantity(value)}))


def _counts(numeral: str, before: str, after: str) -> bool:
    """Whether the characters are a number, and not part of a word or a vague amount."""
    if numeral[0].isascii():
        return True
    if _VAGUE_AFTER.match(after) or (numeral[0] in "十百千万" and _VAGUE_BEFORE.search(before)):
        return False
    if len(numeral) == 1:  # 一 and 两 are mostly *a* and *both*
        counted = _MEASURE_WORD.match(after) and not _NOT_A_COUNT.search(before)
        return bool(counted) and numeral in "二三四五六七八九十"
    if regex.search(rf"{_UNIT}|[点點]", numeral):
        return numeral[0] not in "万萬亿億" and not regex.fullmatch("一[点點]一", numeral)
    return len(numeral) == 4 and after.lstrip().startswith("年")  # 七八 is *seven or eight*


def value_of(numeral: str) -> Decimal | None:
    import cn2an

    numeral = numeral.translate(_SIMPLIFIED)
    if simple := regex.fullmatch(r"(-?[0-9.]+)([十百千万亿]*)", numeral):  # cn2an counts in floats
        power = sum({"十": 1, "百": 2, "千": 3, "万": 4, "亿": 8}[unit] for unit in simple[2])
        return Decimal(simple[1]).scaleb(power)
    try:
        mode = "smart" if regex.search("[0-9]", numeral) else "normal"
        return Decimal(str(cn2an.cn2an(numeral, mode)))
    except (ValueError, KeyError, IndexError):
        return None
