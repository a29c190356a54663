"""Times of day: 10:30, 5.30pm, 15 Uhr, 15 h 30, 下午3点."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

import regex

from . import chinese
from .number import Form, Meaning, Number, quantity

NOON = 12 * 60
_HOUR = r"(?<![\p{Latin}0-9]|[0-9][.,:])(?<hour>[01]?[0-9]|2[0-4])"
_MINUTE = r"(?<minute>[0-5][0-9])(?![0-9]|[.,:][0-9])"
# The full stop of *p.m.* at the end of a sentence is the sentence's too.
_PERIOD = r"(?<period>[apAP])(?:[mM]\b|\. ?[mM]\b(?: ?\.(?! *$| \p{Lu}))?)"
_EVERYWHERE = (
    rf"{_HOUR}(?:(?:[:.]| : ){_MINUTE})?\s?(?!am\b(?!$|\p{{P}})){_PERIOD}",
    rf"{_HOUR}(?:(?:[:.]| : ){_MINUTE})?\s?(?<word>(?i:uhr|o ?(?:['’]|&apos;) ?clock))\b",
    rf"{_HOUR}h{_MINUTE}",
    rf"{_HOUR}:{_MINUTE}",
)
_BY_LANGUAGE = {
    "en": rf"{_HOUR}(?:(?:[:.]| : ){_MINUTE})?\s?{_PERIOD}",
    "fr": rf"{_HOUR}\s?(?:h|heures?)\s{_MINUTE}",
    "zh": r"(?:(?<period>[上下中]午|[早晚]上|凌晨|傍晚) ?"
    r"(?<hour>[012]?[0-9]|十[一二]?|[一两二三四五六七八九])"
    rf"(?: ?: ?{_MINUTE}| ?[点时](?: ?(?<half>半)| ?(?<minute>[0-5]?[0-9])(?: ?分)?|钟)?)"
    rf"|{_HOUR} ?[点时](?<word> ?(?<half>半)| ?(?<minute>[0-5]?[0-9]) ?分|钟))",
}
_AFTERNOON = ("p", "下午", "中午", "晚上", "傍晚")
_LATER_IN_THE_DAY = regex.compile(
    r"(?i)afternoon|evening|night|mittag|abend|nacht|soir|après-midi|tarde|noche|sera|[下午晚]"
)


def find_times(text: str, language: str, strict: bool) -> Iterator[Number]:
    """They may overlap. Unless `strict`, a bare 5:30 may be in either half of the day."""
    for pattern in _patterns(language):
        for match in pattern.finditer(text):
            nearby = text[max(match.start() - 60, 0) : match.end() + 60]
            yield _read(match, either_half=not strict or bool(_LATER_IN_THE_DAY.search(nearby)))


@lru_cache(maxsize=64)
def _patterns(language: str) -> list[regex.Pattern[str]]:
    own = [_BY_LANGUAGE[language]] if language in _BY_LANGUAGE else []
    return [regex.compile(pattern) for pattern in (*own, *_EVERYWHERE)]


def _read(match: regex.Match[str], either_half: bool) -> Number:
    parts = match.groupdict()
    hour = int(parts["hour"] if parts["hour"].isascii() else chinese.value_of(parts["hour"]) or 0)
    minute = 30 if parts.get("half") else int(parts["minute"] or 0)
    period = (parts.get("period") or "").lower()
    if period and hour > 12 and period.isascii():  # 15 pm is no time
        return Number(match.start(), match.end(), match[0], Form.COPIED, None, frozenset())
    if period == "中午" and hour == 11:
        period = "上午"
    if period:
        hour = hour % 12 + 12 * (period in _AFTERNOON)
    minutes = hour * 60 + minute
    meanings = {time(minutes)}
    if either_half and not period and 1 <= hour < 12:
        meanings.add(time(minutes + NOON))
    if not period and not minute and parts.get("word"):
        meanings.add(quantity(hour))
    # With no word beside it, 3:16 may as well be a verse, a score or a duration.
    bare = ":" in match[0] and not period and not parts.get("word")
    form = Form.COPIED if bare else Form.TIME
    return Number(match.start(), match.end(), match[0], form, Decimal(minutes), frozenset(meanings))


def dotted_time(digits: str) -> list[Meaning]:
    """The time that 17.30 may be, with no word beside it."""
    match = regex.fullmatch(r"([01]?[0-9]|2[0-3])\.([0-5][0-9])", digits)
    return [time(int(match[1]) * 60 + int(match[2]))] if match else []


def time(minutes: Decimal | int) -> Meaning:
    return Form.TIME, Decimal(minutes % (2 * NOON))
