"""Read the unit or the currency beside a number, by its names in CLDR."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

import regex

from .._files.derived_tables import derived_table
from .._languages.number_context import JOINER, ORDINARY_WORDS
from .._text.scripts import UNSPACED
from .locales import Conventions, any_of, conventions_of

if TYPE_CHECKING:
    from babel import Locale

PERCENT = "concentr-percent"
MONEY = "money"
DURATION = "duration"
MEASURES = frozenset({"length", "area", "mass", "volume", "data", "power"})
"""A number of one of these dimensions means nothing without its unit. An age does."""
_SIZES: dict[str, dict[str, float]] = {
    "length": {
        "length-millimeter": 0.001,
        "length-centimeter": 0.01,
        "length-meter": 1,
        "length-kilometer": 1000,
        "length-inch": 0.0254,
        "length-foot": 0.3048,
        "length-yard": 0.9144,
        "length-mile": 1609.344,
        "length-mile-scandinavian": 10_000,
    },
    "speed": {"speed-kilometer-per-hour": 1000, "speed-mile-per-hour": 1609.344},
    "area": {
        "area-square-meter": 1,
        "area-hectare": 10_000,
        "area-square-kilometer": 1_000_000,
        "area-square-foot": 0.09290304,
        "area-acre": 4046.856,
        "area-square-mile": 2_589_988,
    },
    "mass": {
        "mass-microgram": 1e-6,
        "mass-milligram": 0.001,
        "mass-gram": 1,
        "mass-kilogram": 1000,
        "mass-tonne": 1_000_000,
        "mass-ounce": 28.3495,
        "mass-pound": 453.592,
    },
    "volume": {
        "volume-milliliter": 0.001,
        "volume-liter": 1,
        "volume-gallon": 3.78541,
        "volume-cubic-foot": 28.3168,
        "volume-cubic-meter": 1000,
    },
    "data": {
        "digital-kilobyte": 1e3,
        "digital-megabyte": 1e6,
        "digital-gigabyte": 1e9,
        "digital-terabyte": 1e12,
    },
    "power": {"power-watt": 1, "power-kilowatt": 1e3, "power-megawatt": 1e6},
    DURATION: {
        "duration-millisecond": 0.001,
        "duration-second": 1,
        "duration-minute": 60,
        "duration-hour": 3600,
        "duration-day": 86_400,
        "duration-week": 604_800,
        "duration-month": 2_629_800,
        "duration-year": 31_557_600,
    },
    "temperature": {"temperature-celsius": 1, "temperature-fahrenheit": 5 / 9},
    "share": {PERCENT: 10, "concentr-permille": 1},
}
"""For each dimension, these are its units by their CLDR names, with their relative sizes."""
_ZEROS = {"temperature-fahrenheit": 32}
"""This is where a scale stands when the others of its dimension stand at zero."""
_CURRENCIES = "USD EUR GBP JPY CNY INR RUB KRW CHF CAD AUD MXN BRL PLN CZK SEK TRY UAH".split()  # noqa: SIM905
"""Only the most used currencies are read, since the names of all would hold many other words."""
_COMMON_SIGNS = {
    "$": ("USD", "CAD", "AUD", "MXN", "BRL"),
    "¥": ("JPY", "CNY"),
    "￥": ("JPY", "CNY"),
    "₽": ("RUB",),
    "％": (PERCENT,),
    "٪": (PERCENT,),
    "\N{MICRO SIGN}g": ("mass-microgram",),  # CLDR spells it with the Greek letter.
    "mcg": ("mass-microgram",),
    "ug": ("mass-microgram",),
    "ml": ("volume-milliliter",),
    "kilo": ("mass-kilogram",),
    "℃": ("temperature-celsius",),
}
"""These signs and names are understood everywhere, whatever CLDR has for a locale."""
_COUNTS = (1, 2, 5, 11, 1.5)
"""Between them, these bring out the plural forms of a name."""
_MIN_NAME = 4
"""A shorter name is a symbol: its letter case counts, and it takes no ending."""
_MAX_ENDING = 3
"""A name may have so many more letters, as *Kilometern* has."""
_CONTEXT = 40
"""A unit is looked for in so many characters on each side of its number."""
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}\p{{Hangul}}]]"
_SPACED_WORD = regex.compile(f"{_LETTER}+", regex.V1)
_NAME_WORD = regex.compile(r"\p{Han}+|[\p{Katakana}ー]+|\p{Hangul}+|[\p{L}\p{M}]{3,}")
_SPACE_OR_HYPHEN = regex.compile(r"[\s-]")
_PADDING = regex.compile(r"^[\s\p{Cf}]+|[\s\p{Cf}.]+$")
_REST_OF_RANGE = regex.compile(rf"(?:{JOINER.pattern})\d[\d.,]*")
_SIGN_BEFORE = regex.compile(r"(?r)(?<!\d\s?)(?:\p{Sc}|%|\b[A-Z]{3})(?=\s?$)")
_PREPOSITION = regex.compile(r"\s\p{Ll}{1,2}[\s'’]")
"""This is the *de* of *millones de euros*."""


@dataclass(frozen=True)
class UnitName:
    """A name or a sign in a text, and the units that it may stand for, as *pound* does for two."""

    text: str
    units: frozenset[str]

    @property
    def dimensions(self) -> set[str]:
        return {_dimension_of(unit) for unit in self.units}

    def agrees_with(self, other: UnitName) -> bool:
        """Return whether the two may be names of the same unit."""
        return not self.units.isdisjoint(other.units)

    def differs_from(self, other: UnitName) -> bool:
        """Return whether the two are different units of the same kind of thing."""
        return self.units.isdisjoint(other.units) and bool(self.dimensions & other.dimensions)


def duration_sizes(name: UnitName | None = None) -> list[float]:
    """Return the seconds in each unit of time that `name` may stand for, or else in all of them."""
    sizes = _SIZES[DURATION]
    return [size for unit, size in sizes.items() if name is None or unit in name.units]


def _dimension_of(unit: str) -> str:
    for dimension, sizes in _SIZES.items():
        if unit in sizes:
            return dimension
    return MONEY


def conversions(value: float, old: UnitName, new: UnitName) -> Iterator[float]:
    """Give the value in the new unit, for each way to read the two names as different units."""
    for sizes in _SIZES.values():
        for old_unit in old.units.intersection(sizes):
            for new_unit in new.units.intersection(sizes) - {old_unit}:
                in_base = (value - _ZEROS.get(old_unit, 0)) * sizes[old_unit]
                yield in_base / sizes[new_unit] + _ZEROS.get(new_unit, 0)


class UnitReader:
    """The names of the units and currencies in one language."""

    def __init__(self, rules: Conventions) -> None:
        self._units: dict[str, set[str]] = defaultdict(set)
        for name, unit in _names_of(rules):
            self._units[_key(name)].add(unit)
        for word in ORDINARY_WORDS:  # The *in* of *5 in the morning* is no inch.
            self._units.pop(word, None)
        self._folded_names = tuple(_folded(name) for name in self._units)
        # Each number of a line asks about the same text.
        self._recent_names = lru_cache(maxsize=2)(self._find_names)

    @cached_property
    def _name_pattern(self) -> regex.Pattern[str]:
        words = [name for name in self._units if len(name) >= _MIN_NAME]
        symbols = [name for name in self._units if len(name) < _MIN_NAME]
        ending = rf"{_LETTER}{{0,{_MAX_ENDING}}}"
        name = rf"(?:(?<name>(?i:{any_of(words)})){ending}|(?<name>{any_of(symbols)}))"
        whole = rf"(?:(?<!{_LETTER})|(?!{_LETTER})){name}(?:(?!{_LETTER})|(?<!{_LETTER}))"
        return regex.compile(whole, regex.V1)

    def beside(self, text: str, place: range) -> UnitName | None:
        """Return the unit of the number at `place`. The two numbers of a range share one."""
        before = text[max(place.start - _CONTEXT, 0) : place.start]
        sign = _SIGN_BEFORE.search(before)
        if sign and self.is_name(sign[0]):
            return UnitName(sign[0], frozenset(self._units[_key(sign[0])]))
        after = regex.sub(r"[\s-]", " ", text[place.stop : place.stop + _CONTEXT])
        if unit := self._at(after, len(after) - len(after.lstrip())):
            return unit
        if rest := _REST_OF_RANGE.match(text, place.stop):
            after = regex.sub(r"[\s-]", " ", text[rest.end() : rest.end() + _CONTEXT])
            return self._at(after.lstrip(), 0)
        if preposition := _PREPOSITION.match(after):
            unit = self._at(after, preposition.end())
            if unit and MONEY in unit.dimensions:
                return unit
        return None

    def is_name(self, word: str) -> bool:
        return _key(word) in self._units

    def names_in(self, text: str) -> list[UnitName]:
        """Return the names that are anywhere in `text`, also inside words such as *prozentig*."""
        return self._recent_names(text)

    def _find_names(self, text: str) -> list[UnitName]:
        text = regex.sub(r"[\s-]", " ", text)
        lower = text.lower()
        words = set(regex.findall(r"[\p{L}\p{M}]+", text))
        names = []
        for name, units in self._units.items():
            if len(name) >= _MIN_NAME:
                is_there = name in lower
            elif _SPACED_WORD.fullmatch(name):
                is_there = name in words
            else:
                is_there = name in text
            if is_there:
                names.append(UnitName(name, frozenset(units)))
        return names

    def _at(self, text: str, position: int) -> UnitName | None:
        # Most numbers have no unit, and the pattern takes long to compile.
        if not _folded(text[position:]).startswith(self._folded_names):
            return None
        match = self._name_pattern.match(text, position)
        if match is None:
            return None
        return UnitName(match[0], frozenset(self._units.get(_key(match["name"]), ())))


@lru_cache(maxsize=64)
def unit_reader(rules: Conventions) -> UnitReader:
    return UnitReader(rules)


def _key(name: str) -> str:
    name = _SPACE_OR_HYPHEN.sub(" ", name)
    return name.lower() if len(name) >= _MIN_NAME else name


def _folded(text: str) -> str:
    """Remove all that a pattern which ignores case overlooks, such as the dots of Turkish's i."""
    return text.casefold().replace("ı", "i").replace("\N{COMBINING DOT ABOVE}", "")


def _names_of(rules: Conventions) -> Iterator[tuple[str, str]]:
    """Give each name with its unit or currency. The English symbols are used everywhere."""
    english = conventions_of("en").locale
    assert english is not None
    yield from _unit_names(english, "short")
    yield from _currency_signs(english)
    if rules.locale is not None:
        yield from _unit_names(rules.locale, "short")
        yield from _unit_names(rules.locale, "long")
        yield from _currency_signs(rules.locale)
        yield from _currency_words(rules.locale)
    for unit, names in rules.words.unit_names.items():
        for name in names:
            yield name, unit
    for sign, units in _COMMON_SIGNS.items():
        for unit in units:
            yield sign, unit


@lru_cache(maxsize=128)
def _unit_names(locale: Locale, length: Literal["short", "long"]) -> set[tuple[str, str]]:
    pairs = derived_table("babel", _read_unit_names, str(locale), length)
    return {(name, unit) for name, unit in pairs}


def _read_unit_names(locale_name: str, length: Literal["short", "long"]) -> list[list[str]]:
    from babel import Locale

    locale = Locale.parse(locale_name)
    names = set()
    for sizes in _SIZES.values():
        for unit in sizes:
            for count in _COUNTS:
                if name := _name_for_count(unit, count, length, locale):
                    names.add((name, unit))
    # *Degrees* and ° by themselves may be on either scale.
    celsius = {name for name, unit in names if unit == "temperature-celsius"}
    for name in celsius:
        degrees = "°" if name.startswith("°") else name.split()[0]
        if degrees != name:
            names.update((degrees, unit) for unit in _SIZES["temperature"])
    return [[name, unit] for name, unit in sorted(names)]


def _name_for_count(
    unit: str, count: float, length: Literal["short", "long"], locale: Locale
) -> str:
    """Return what CLDR writes beside the count. It is empty for a dual, which has no digits."""
    from babel.units import UnknownUnitError, format_unit

    try:
        text = format_unit(count, unit, length, format="0", locale=locale)
    except UnknownUnitError:
        return ""
    sides = regex.split("[0-9]+", text, maxsplit=1)
    if len(sides) == 1:
        return ""
    before, after = sides
    return str(_PADDING.sub("", after) or _PADDING.sub("", before))


def _currency_signs(locale: Locale) -> Iterator[tuple[str, str]]:
    for code in _CURRENCIES:
        yield code, code
        yield locale.currency_symbols.get(code, code), code


def _currency_words(locale: Locale) -> Iterator[tuple[str, str]]:
    """Give each word of each currency's name, since few write *US dollars* in full."""
    from babel.numbers import get_currency_name

    for code in _CURRENCIES:
        for count in (None, *_COUNTS):
            for word in _NAME_WORD.findall(get_currency_name(code, count, locale)):
                yield word, code
                yield word.lower(), code
