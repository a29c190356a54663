"""What we know of each language's number words, beyond what CLDR gives.

A language needs no entry. Without one, its marks, scale words, units and spelt numbers still come
from CLDR, and more of its numbers are called unclear, and fewer wrong.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from .codes import language_of


@dataclass(frozen=True)
class ClockFormat:
    """How running text writes a time. CLDR has only the timetable's style, such as 15:00."""

    on_the_hour: str
    with_minutes: str
    periods: tuple[str, ...] = ()
    """A twelve-hour clock names the two halves of the day here."""
    either_half: str = ""
    """A twelve-hour clock writes a full hour so when the half of the day is not known."""


@dataclass(frozen=True)
class NumberWords:
    """The entry of one language."""

    is_complete: bool = False
    """Whether its numerals and scale words hardly inflect, so that we know one when we see it."""
    groups_by_spaces: bool = False
    """Whether its writers often group digits with spaces, though CLDR gives them a point."""
    scales: Mapping[str, int] = field(default_factory=dict)
    """These scale words, with their powers of ten, are usual in newspapers and not in CLDR."""
    writes_scales: bool = False
    """Whether CLDR's form of *2 million* fits any sentence. French would need a *de* after it."""
    other_names: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """These words say a number without being its numeral, as *twice* does."""
    short_names: Mapping[str, str] = field(default_factory=dict)
    """A numeral that matches one of these patterns has a variant: *a hundred*, *the sixties*."""
    endings: str = ""
    """This pattern matches what may be joined to a numeral, as in *twofold*."""
    amounts: str = "(?!)"
    """This pattern matches words for an amount that others say in digits, such as *half*."""
    unit_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a unit or a currency, these are everyday names that CLDR lacks."""
    clock: ClockFormat | None = None
    numbers_weekdays: bool = False
    """Whether the days of the week are written with digits, as Tuesday is in *thứ 3*."""
    hour_offset: int = 0
    """Its everyday clock may be so many hours behind ours, as in *saa tatu* for nine o'clock."""
    phonetic_letter: str = "(?!)"
    """This pattern matches a letter of a second script, in which CLDR spells no numerals."""
    year_offset: int = 0
    """The years of its usual calendar are so far ahead of the Gregorian ones."""


_ENGLISH = NumberWords(
    is_complete=True,
    scales={"bn": 9, "bln": 9, "mn": 6, "mln": 6, "tn": 12, "millions": 6, "billions": 9}
    | {"lakh": 5, "crore": 7},
    writes_scales=True,
    other_names={
        0: ("no", "none", "nil"),
        1: ("once", "single"),
        2: ("twice", "both", "double"),
        3: ("triple",),
        4: ("quadruple",),
        10: ("decade",),
        12: ("dozen",),
        100: ("century",),
    },
    short_names={"^one (?=hundred|thousand|.+illion)": "a ", "ty$": "ties"},
    endings="fold|ly|s|(?<=le)d",
    amounts=r"\b(?:half|quarter|dozen|decade|centur|fortnight|tens\b|teen|decimal)",
    unit_names={
        "concentr-percent": ("per cent", "pct", "pc", "percentage"),
        "mass-tonne": ("ton", "tons", "tonne", "tonnes"),
        "mass-pound": ("lbs",),
        "length-meter": ("metre", "metres"),
        "length-kilometer": ("kilometre", "kilometres"),
        "CNY": ("renminbi", "RMB"),
    },
    clock=ClockFormat(
        "{hour} {period}", "{hour}:{minute} {period}", ("am", "pm"), "{hour} o'clock"
    ),
)
_GERMAN = NumberWords(
    is_complete=True,
    groups_by_spaces=True,
    scales={"mill": 6, "tsd": 3},
    writes_scales=True,
    other_names={0: ("kein",), 2: ("beide", "doppelt"), 3: ("drittens",), 12: ("dutzend",)},
    short_names={"^ein(?=hundert|tausend)": ""},
    endings=r"(?:mal|fach|(?!und|[zß]ig)[a-zäöü]+ig|tel|er(?:jahr)?|s)?(?:e[mnrs]?|n)?",
    amounts=r"halb|hälfte|viertel|dutzend|jahrzehnt|jahrhundert",
    clock=ClockFormat("{hour} Uhr", "{hour}:{minute} Uhr"),
)
_FRENCH = NumberWords(
    is_complete=True,
    scales={"mio": 6, "mrd": 9, "mds": 9},
    other_names={0: ("aucun", "aucune"), 2: ("second", "seconde", "double"), 12: ("douzaine",)},
    endings="aines?|ment",
    amounts=r"\b(?:demi|moitié|quart|décennie|siècle)|[tzx]aines?\b",
    unit_names={"concentr-percent": ("pourcent",)},
    clock=ClockFormat("{hour} h", "{hour} h {minute}"),
)
_CHINESE = NumberWords(
    is_complete=True,
    writes_scales=True,
    other_names={2: ("两", "兩", "双", "雙")},
    short_names={"^二(?=[百千万萬亿億])": "两", "^一(?=[百千万萬亿億])": ""},
    amounts="[半双雙]|世[纪紀]",
    unit_names={
        "concentr-percent": ("百分之", "个百分点", "個百分點", "折", "成"),
        "duration-year": ("周岁", "周年"),
        "CNY": ("元",),
        "USD": ("美金", "元"),
    },
)
_JAPANESE = NumberWords(
    is_complete=True,
    writes_scales=True,
    amounts="[半両]|世紀",
    phonetic_letter=r"\p{Hiragana}",
    unit_names={"concentr-percent": ("割",), "JPY": ("円",), "CNY": ("元",)},
)
_KOREAN_SCALES = {"십만": 5, "백만": 6, "천만": 7, "십억": 9, "백억": 10, "천억": 11}
_NUMBER_WORDS = {
    "en": _ENGLISH,
    "de": _GERMAN,
    "fr": _FRENCH,
    "zh": _CHINESE,
    "ja": _JAPANESE,
    "ko": NumberWords(scales={"천": 3, "만": 4, "억": 8, "조": 12} | _KOREAN_SCALES),
    "es": NumberWords(is_complete=True, groups_by_spaces=True),
    "it": NumberWords(is_complete=True, groups_by_spaces=True),
    "nl": NumberWords(is_complete=True, groups_by_spaces=True),
    "pt": NumberWords(groups_by_spaces=True, numbers_weekdays=True),
    "da": NumberWords(groups_by_spaces=True),
    "nb": NumberWords(other_names={7: ("syv",), 20: ("tyve",), 30: ("tredve",)}),
    "vi": NumberWords(numbers_weekdays=True),
    "th": NumberWords(year_offset=543, hour_offset=6),
    "sw": NumberWords(hour_offset=6),
    "am": NumberWords(hour_offset=6),
}
_NO_ENTRY = NumberWords()

SPELLING_LANGUAGES = {"nb": "no", "tl": "fil"}
"""CLDR files the spelling rules of these languages under another code."""


def number_words(lang: str) -> NumberWords:
    """Return the entry of a language, which is empty for most."""
    return _NUMBER_WORDS.get(language_of(lang), _NO_ENTRY)
