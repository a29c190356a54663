"""Read TMX 1.1 to 1.4 as a stream. No other file is opened, and entities cannot be declared."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..._errors import NoPairsError, RareError, error_at
from ..._files.lines import read_blocks
from ..._memory.pairs import MemoryPair
from ..._terms.files.language_names import LanguagePair, language_distance
from ..._text.placeholders import Placeholders
from ..inline_codes import InlineCode, Part, with_short_tags
from ..languages import Locales, language_tag
from ..passages import Role
from ..plurals import placeholders_in

MAX_UNIT_BYTES = 10_000_000
MAX_DEPTH = 50
MAX_CODES = 1000
"""These bound the time and the memory that one unit can take."""
MAX_LISTED_LANGUAGES = 20

_MACHINE = re.compile(
    r"(?:n?mt|at)(?:$|[!:])|machine[ _-]?transl|auto(?:mated|matic)?[ _-]?transl|google ?translate"
    r"|deepl\b|fairseq-rare",
    re.IGNORECASE,
)
"""Tools give a machine translation such an author or origin: Trados `MT!`, and OmegaT `MT:[…]`."""
_ORIGIN_PROPERTIES = ("origin", "x-origin", "x-originsystem", "x-translation-origin")
_UNFINISHED = ("draft", "rejectedtranslation", "rejectedsignoff")
"""Trados gives these as a unit's confirmation level."""
_NATIVE_BREAK = re.compile(r"<br\d*\b[^<>]*>|\{?\\(?:line|par)\b\s*\}?", re.IGNORECASE)
_RTF_CHARACTERS = {
    r"\~": "\xa0",
    r"\_": "\u2011",
    r"\-": "",
    r"\tab": "\t",
    r"\emdash": "—",
    r"\endash": "–",
    r"\lquote": "‘",
    r"\rquote": "’",
    r"\ldblquote": "“",
    r"\rdblquote": "”",
}
"""These RTF codes stand for characters of the text."""
_NEAREST_BY_DATE = """
SELECT line, source, translation FROM pairs
JOIN (SELECT source, min(distance) AS distance FROM pairs GROUP BY source) USING (source, distance)
ORDER BY distance DESC, date, pairs.rowid
"""


@dataclass(frozen=True)
class _Unit:
    line: int
    element: Element


def read_tmx(path: Path, locales: Locales) -> Iterator[MemoryPair]:
    """Yield the pairs that a person made, in whichever direction, with the preferred ones last.

    Each source is given only in the nearest variety of the target language that has it, since
    another variety's wording is no disagreement. Within a variety the latest date is preferred.
    """
    # A database with no name is a private temporary file, so a large memory is sorted on disk.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE pairs (distance, date, line, source, translation)")
        try:
            database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)", _rows(path, locales))
            for line, source, translation in database.execute(_NEAREST_BY_DATE):
                yield MemoryPair(source, translation, f"{path}:{line}")
        except sqlite3.OperationalError as error:
            raise RareError(
                f"{path}: cannot be sorted by date ({error}); free some space for temporary files"
            ) from None


def _rows(path: Path, locales: Locales) -> Iterator[tuple[int, str, int, str, str]]:
    """Yield each usable unit's distance from the target language, date, line and two texts."""
    languages_seen: dict[str, None] = {}
    has_both_languages = False
    for unit in _UnitParser(path).units():
        variants = {}
        for variant in unit.element.findall("tuv"):
            variants[variant.get("xml:lang") or variant.get("lang", "")] = variant
        if len(languages_seen) < MAX_LISTED_LANGUAGES:
            languages_seen.update(dict.fromkeys(variants))
        chosen = _choose_languages(tuple(variants), locales)
        if not chosen:
            continue
        has_both_languages = True
        source, target = variants[chosen[0]], variants[chosen[1]]
        if _is_finished_by_a_person(unit.element, source, target):
            source_parts, target_parts = _parts_of(source), _parts_of(target)
            if max(len(source_parts), len(target_parts)) <= MAX_CODES:
                date = _date_of(unit.element, source, target)
                distance = _distance_from_target(chosen[1], locales)
                text, translation = with_short_tags(source_parts, target_parts)
                if translation.strip():  # An empty one must not hide that of a further variety.
                    yield distance, date, unit.line, text, translation
    if languages_seen and not has_both_languages:
        listed = ", ".join(filter(None, languages_seen)) or "not named"
        raise NoPairsError(
            f"{path}: has no unit in both {locales.source} and {locales.target}, for its languages "
            f"are {listed}; give a memory for those two"
        )


@lru_cache(maxsize=256)
def _choose_languages(tags: tuple[str, ...], locales: Locales) -> tuple[str, str] | None:
    """Return the tags of a unit's source and translation. Of several varieties, the nearest."""
    fitting = [tag for tag in tags if tag and (locales.is_source(tag) or locales.is_target(tag))]
    languages = locales.languages
    sources, targets = LanguagePair(languages.source, languages.target).choose(fitting)
    if not sources or not targets:
        return None
    # A tag with a region says more than the bare language.
    return max(sorted(sources), key=len), max(sorted(targets), key=len)


@lru_cache(maxsize=256)
def _distance_from_target(tag: str, locales: Locales) -> int:
    return language_distance(locales.target_tag, language_tag(tag))


def _is_finished_by_a_person(unit: Element, source: Element, target: Element) -> bool:
    for holder in (unit, source, target):
        # A machine translation that a person has changed since is that person's.
        if _MACHINE.match(holder.get("changeid") or holder.get("creationid", "")):
            return False
        for prop in holder.findall("prop"):
            kind, value = prop.get("type", "").lower(), (prop.text or "").strip().lower()
            if kind in _ORIGIN_PROPERTIES and _MACHINE.match(value):
                return False
            if kind == "x-confirmationlevel" and value in _UNFINISHED:
                return False
    return True


def _date_of(*holders: Element) -> str:
    """Return the latest of their dates as digits, which sort as the dates do."""
    dates = [holder.get("changedate") or holder.get("creationdate", "") for holder in holders]
    return max(re.sub(r"\D", "", date) for date in dates)


def _parts_of(variant: Element) -> list[Part]:
    segment = variant.find("seg")
    return [] if segment is None else _parts_within(segment)


def _parts_within(parent: Element) -> list[Part]:
    """Return the texts and codes of a segment. The native code inside a code is no text."""
    parts: list[Part] = [parent.text or ""]
    paired = _paired(parent)
    for child in parent:
        identity = child.get("x") or child.text or ""
        if child.tag == "hi":
            parts += [
                InlineCode(Role.OPEN, identity),
                *_parts_within(child),
                InlineCode(Role.CLOSE),
            ]
        elif child in paired:
            parts.append(InlineCode(paired[child], identity))
        elif child.tag in ("bpt", "ept", "it"):
            parts.append(InlineCode(Role.ANCHOR, identity))
        else:
            parts.append(_lone_code(child, identity))
        parts.append(child.tail or "")
    return parts


def _lone_code(element: Element, identity: str) -> Part:
    native = (element.text or "").strip()
    if native in _RTF_CHARACTERS:
        return _RTF_CHARACTERS[native]
    if element.get("type") == "lb" or _NATIVE_BREAK.fullmatch(native):
        return InlineCode(Role.BREAK, identity)
    is_rtf = native.startswith(("\\", "{\\"))
    if not is_rtf and [span.text for span in placeholders_in(native, Placeholders())] == [native]:
        return native  # A program's message has its placeholders in its text.
    return InlineCode(Role.WORD, identity)


def _paired(parent: Element) -> dict[Element, Role]:
    """Return the children that start and end a pair, if that pair overlaps no other."""
    roles = {}
    opened = []
    for child in parent:
        if child.tag == "bpt":
            opened.append(child)
        elif child.tag == "ept" and opened and opened[-1].get("i") == child.get("i"):
            roles[opened.pop()] = Role.OPEN
            roles[child] = Role.CLOSE
        elif child.tag == "ept":
            opened.clear()
    return roles


class _UnitParser:
    """Builds a tree for one `tu` at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.specified_attributes = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.EntityDeclHandler = self._refuse_entity
        self._parser.SkippedEntityHandler = self._refuse_entity
        self._depth = 0
        self._builder: TreeBuilder | None = None
        self._unit_line = 0
        self._finished: list[_Unit] = []

    def units(self) -> Iterator[_Unit]:
        bytes_without_unit = 0
        for block in read_blocks(self._path):
            self._parse(block, is_last=False)
            bytes_without_unit = 0 if self._finished else bytes_without_unit + len(block)
            if bytes_without_unit > MAX_UNIT_BYTES:
                raise self._error(f"no unit ends within {MAX_UNIT_BYTES:,} bytes; export it again")
            yield from self._finished
            self._finished = []
        self._parse(b"", is_last=True)
        yield from self._finished

    def _parse(self, block: bytes, is_last: bool) -> None:
        try:
            self._parser.Parse(block, is_last)
        except expat.ExpatError as error:
            cause = f"at column {error.offset + 1} ({expat.ErrorString(error.code)})"
            remedy = "correct it, or export it again as TMX in UTF-8"
            raise self._error(f"is not well-formed XML {cause}; {remedy}") from None
        except (LookupError, ValueError):
            raise self._error("its encoding cannot be read; export it in UTF-8 or UTF-16") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._depth == 0 and name != "tmx":
            raise self._error(f"the root is <{name}> and not <tmx>; export the memory as TMX")
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error(f"elements are nested over {MAX_DEPTH} deep; export it again")
        if name == "tu":
            if self._builder:
                raise self._error("a <tu> starts inside another; end the first with </tu>")
            self._builder = TreeBuilder()
            self._parser.CharacterDataHandler = self._builder.data
            self._unit_line = self._parser.CurrentLineNumber
        if self._builder:
            self._builder.start(name, attributes)

    def _end(self, name: str) -> None:
        self._depth -= 1
        if not self._builder:
            return
        element = self._builder.end(name)
        if name == "tu":
            self._finished.append(_Unit(self._unit_line, element))
            self._builder = None
            self._parser.CharacterDataHandler = None

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._error(f"has the entity {name}; write its text in its place")

    def _error(self, message: str) -> RareError:
        return error_at(self._path, self._parser.CurrentLineNumber, message)
