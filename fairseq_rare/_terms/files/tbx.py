"""TermBase eXchange: TBX 2 (ISO 30042:2008), and TBX 3 in its DCA and DCT styles."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..._errors import RareError, error_at
from .concepts import Concept, Status, clean, status_of
from .language_names import LanguagePair

_ENTRIES = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGES = ("{*}langSet", "{*}langSec")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_STATUS = {"administrativestatus", "usagestatus", "normativeauthorization", "termstatus", "status"}
_NEEDS_TRANSLATION = {"translation needed", "translationnote"}
"""Weblate takes a term to be read-only if either says no."""


@dataclass(frozen=True, slots=True)
class _Entry:
    terms: list[tuple[str, str, Status]]
    """Each with its language and its status."""
    read_only: bool
    line: int


def tbx_concepts(data: bytes, name: str, pair: LanguagePair) -> Iterator[Concept]:
    tags: dict[str, None] = {}
    entries = [_entry(element, name, pair, tags) for element in _elements(data, name)]
    sources, targets = pair.choose(tags)
    if entries and not (sources and targets):
        raise pair.missing(name, tags)
    for entry in entries:
        # A text may use a deprecated term, and then still needs its translation.
        terms = tuple(text for tag, text, _ in entry.terms if tag in sources)
        found = tuple((text, status) for tag, text, status in entry.terms if tag in targets)
        yield Concept(
            terms, () if entry.read_only else found, entry.read_only, True, name, entry.line
        )


def _elements(data: bytes, name: str) -> Iterator[Any]:
    from lxml import etree

    options = {"resolve_entities": False, "load_dtd": False, "no_network": True}
    try:
        _, root = next(etree.iterparse(io.BytesIO(data), events=("start",), **options))
        if _local_name(root) not in ("martif", "tbx"):
            raise RareError(f"{name}: is XML but not TBX (<{_local_name(root)}>); export it as TBX")
        for _, element in etree.iterparse(io.BytesIO(data), tag=_ENTRIES, **options):
            yield element
            element.clear()
    except etree.XMLSyntaxError as error:
        reason = " ".join(str(error.msg).split())[:120]
        raise error_at(
            name, error.lineno or 1, f"is not well-formed XML ({reason}); export it again"
        ) from None


def _entry(element: Any, name: str, pair: LanguagePair, tags: dict[str, None]) -> _Entry:
    """Adds the entry's languages to `tags`."""
    flags = {flag.strip() for flag in element.get("weblate-flags", "").split(",")}
    overall = _status(element, Status.UNMARKED)
    terms = []
    for section in element.iterchildren(*_LANGUAGES):
        tag = (section.get(_XML_LANG) or section.get("lang") or "").strip()
        tags[tag] = None
        if not pair.has(tag):
            continue
        shared = _status(section, overall)
        for term in section.iter("{*}term"):
            if text := _text(term, name):
                status = (
                    Status.FORBIDDEN if "forbidden" in flags else _status(term.getparent(), shared)
                )
                terms.append((tag, text, status))
    read_only = "read-only" in flags or any(
        note.get("type", "").lower() in _NEEDS_TRANSLATION
        and clean(note.text or "").lower() == "no"
        for note in element.iter("{*}descrip", "{*}termNote")
    )
    return _Entry(terms, read_only and "forbidden" not in flags, element.sourceline or 1)


def _status(element: Any, inherited: Status) -> Status:
    """DCA names a note in its `type`, and DCT in its tag. Either may stand in a group."""
    found = []
    for child in element.iterchildren("*"):
        for note in child.iterchildren("*") if child.tag.endswith("Grp") else (child,):
            kind, text = (note.get("type") or _local_name(note)).lower(), note.text or ""
            if kind in _STATUS:
                found.append(status_of(text))
            elif kind == "forbidden" and text.strip().lower() in ("true", "yes", "1"):
                found.append(Status.FORBIDDEN)
    return max((status for status in found if status is not Status.UNMARKED), default=inherited)


def _text(term: Any, name: str) -> str:
    if not len(term):
        return clean(term.text or "")
    from lxml import etree

    for entity in term.iter(etree.Entity):
        raise error_at(
            name, term.sourceline, f"entities such as {entity.text} are not read; write the text"
        )
    return clean("".join(term.itertext()))


def _local_name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2].lower())
