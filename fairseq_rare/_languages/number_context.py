"""The words around digits that tell what kind of number they are.

Each pattern holds the words of several languages and is tried in all of them, since texts borrow
such words from each other. A pattern that starts with `(?r)` is searched for from the end.
"""

from __future__ import annotations

import regex

UNIT_AFTER = regex.compile(
    r"[ -]?(?:%|‰|°|\p{Sc}|(?:per ?cent\w*|pc|pct|[kcmµn]?m|[kmµμ]?g|mcg|[mc]?l"
    r"|ms|sec|min|h|hrs?|ft"
    r"|lbs?|oz|mph|kph|kmh|pt|px|dpi|[kKMGT]i?[Bb]|[kmg]b|[kMG]?Hz|[kMG]?Wh?|V|inch|feet|foot"
    r"|times|fold|x|bn|k|M|B|K)(?![\p{Latin}0-9])"
    r"|[厘毫千]?[米克升]|公[里斤]|英[寸尺里]|[倍元秒磅度吨个]|小时)"
)
"""A number before one of these is an amount."""

SIGN_BEFORE = regex.compile(r"(?r)(?:\p{Sc}|\b(?i:eur|usd|gbp|chf|jpy|cny|rmb|rs\.?)|[=<>≈±×]) ?$")
"""A number after a currency or a mathematical sign is an amount."""

AMOUNT_BEFORE = regex.compile(
    r"(?ri)\b(?:returns?|equals?|yields?|gives?|results? in|value(?: of| is)?|about|around|nearly"
    r"|approximately|roughly|average(?: of| is)?|(?:more|less|greater) than) $"
)
"""A number after one of these is an amount."""

PLURAL_AFTER = regex.compile(r"[ -](?!(?:does|this|thus|plus|unless|as)\b)\p{Ll}{2,}[^\Ws]s\b")
"""A number before a plural noun is an amount."""

LABEL_BEFORE = regex.compile(
    r"(?ri)(?:\b(?:v|ver|versions?|releases?|build|revision|rev|update|sections?|sec|subsections?"
    r"|chapters?|paragraphs?|clauses?|articles?|art|items?|figures?|fig|tables?|steps?|rules?"
    r"|annex|appendix|exercise|theorem|no|nr|page)(?:\.| number| is| was| ?:)?"
    r"|[§#№第图表]|版本[号为是]?|章节) ?$"
)
"""A number after one of these names something, as in *section 4.2*."""

LABEL_AFTER = regex.compile(
    r"(?i) ?(?:(?:or|and) (?:later|newer|earlier|older)|release|beta|alpha|lts\b|[版节章]|\.x\b)"
)
"""A number before one of these is a version or a section."""

ORDINARY_WORDS = frozenset(
    """a about add after all almost an and another approximately are around as at average before
    between but by choose divide each enter every exactly for from if in is just multiply nearly of
    on only or over plus roughly select set some subtract that the then these this to total try
    type under up use when with""".split()  # noqa: SIM905
)
"""None of these is a name before a number, or the thing counted after it."""

ORDINAL_ENDING = regex.compile(r"(?i:st|nd|rd|th|er[ns]?|[eè]me|re|e|ten?|º|ª)(?![\p{Latin}0-9])")
ORDINAL_BEFORE = ("第", "제")
"""What follows such a number is no scale word. 제5조 is article 5, and 5조 is five trillion."""

QUARTER = regex.compile(r"(?<![\p{Latin}0-9_])[QT]([1-4])(?![\p{Latin}0-9_])")
"""This is a quarter of the year, or a *trimestre*, which a translation may write out."""

DECADE_AFTER = regex.compile(r"['’]?s\b|-?er| ?年代")
DECADE_BEFORE = ("années ", "años ", "anni ")
MINUS_WORDS = ("minus", "negative", "零下", "氷点下")
"""These make the next number negative, as does the word that CLDR spells a minus with."""

LETTER_SCALES = {"k": 3, "m": 6, "b": 9}
"""These letters may stand for a scale word, as in *£1.5m*."""

JOINER = regex.compile(
    r"(?i) ?(?:(?P<comma>[,、])|[-–~〜～至到和或]|@-@|から"
    r"|,? ?(?:to|until|and|or|bis|und|oder|à|et|ou)) ?\p{Sc}?"
)
"""Two numbers with only this between them are a range or a list."""

# Times of day.

HOUR_WORD = r"(?i:uhr|o ?(?:['’]|&apos;) ?clock)\b"
"""A number before this is surely a time."""

MAYBE_HOUR_AFTER = regex.compile(r"\s?(?:h|heures?)\b| ?(?:[点點时]|時(?!間)|시(?!간))")
"""A number before this is a time as often as a count."""

_HOUR = r"(?<![\p{Latin}0-9]|[0-9][.,:])(?<hour>[01]?[0-9]|2[0-4])"
_MINUTE = r"(?<minute>[0-5][0-9])(?![0-9]|[.,:][0-9])"
_CLOCK = rf"{_HOUR}(?:(?:[:.]| : ){_MINUTE})?\s?"
# The full stop of *p.m.* at the end of a sentence is the sentence's too.
_PERIOD = r"(?<period>[apAP])(?:[mM]\b|\. ?[mM]\b(?: ?\.(?! *$| \p{Lu}))?)"
_HAN_MINUTE = r" ?(?<half>半)| ?(?<minute>[0-5]?[0-9])(?![0-9])"
_HAN_PERIOD_TIME = (
    r"(?<period>[上下中]午|[早晚]上|凌晨|傍晚|午[前後]) ?"
    r"(?<hour>[012]?[0-9]|十[一二]?|[一两兩二三四五六七八九])"
    rf"(?: ?: ?{_MINUTE}| ?[点點时時](?!間)(?:{_HAN_MINUTE}(?: ?分)?|[钟鐘])?)"
)

TIME_PATTERNS = (
    rf"{_CLOCK}(?!am\b(?!$|\p{{P}})){_PERIOD}",  # The German *am* is no half of the day.
    rf"{_CLOCK}(?<word>{HOUR_WORD})",
    rf"{_HOUR}h{_MINUTE}",
    rf"{_HOUR}:{_MINUTE}",
)
"""These times are read in every language. Their groups are named as `_numbers/clock.py` expects."""

OWN_TIME_PATTERNS = {
    "en": (rf"{_CLOCK}{_PERIOD}",),
    "fr": (rf"{_HOUR}\s?(?:h|heures?)\s{_MINUTE}",),
    "zh": (
        _HAN_PERIOD_TIME,
        rf"{_HOUR} ?[点點时時](?<word> ?(?<half>半)| ?(?<minute>[0-5]?[0-9]) ?分|[钟鐘])",
    ),
    "ja": (_HAN_PERIOD_TIME, rf"{_HOUR} ?(?<word>時)(?![間点代期])(?:{_HAN_MINUTE}分)?"),
    "ko": (rf"(?:(?<period>오[전후]) ?)?{_HOUR}(?<word>시)(?!간)(?: ?(?<minute>[0-5]?[0-9])분)?",),
}
AFTERNOON_PERIODS = ("p", "下午", "晚上", "傍晚", "午後", "오후")
MIDDAY_PERIOD = "中午"
"""This period runs from eleven to about two, so it lies in both halves of the day."""

LATER_IN_THE_DAY = r"afternoon|evening|night|mittag|abend|nacht|soir|[下午晚夜夕]"
"""Near one of these, or of CLDR's names for the later periods, 5:30 may be 17:30."""
