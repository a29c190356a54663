"""Read TermBase eXchange: TBX 2 (ISO 30042:2008), and TBX 3 in its DCA and DCT styles."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..._errors import RareError, error_at
from ..._languages.morphology import PartOfSpeech
from .concepts import Concept, RatedTarget, Status, clean, part_of_speech_of, status_of
from .language_names import LanguagePair

_ENTRY_TAGS = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGE_TAGS = ("{*}langSet", "{*}langSec")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_STATUS_NOTES = {
    "administrativestatus",
    "usagestatus",
    "normativeauthorization",
    "termstatus",
    "status",
}
_NEEDS_TRANSLATION_NOTES = {"translation needed", "translationnote"}
"""Weblate takes a term to be read-only if either of these says no."""


@dataclass(frozen=True, slots=True)
class _TbxTerm:
    language: str
    text: str
    status: Status
    part_of_speech: PartOfSpeech | None


@dataclass(frozen=True, slots=True)
class _TbxEntry:
    languages: list[str]
    terms: list[_TbxTerm]
    """Only the terms in the languages of the pair are kept."""
    read_only: bool
    line: int


def tbx_concepts(data: bytes, name: str, pair: LanguagePair) -> Iterator[Concept]:
    entries = [_read_entry(element, name, pair) for element in _entry_elements(data, name)]
    languages = dict.fromkeys(language for entry in entries for language in entry.languages)
    source_tags, target_tags = pair.choose(languages)
    if entries and not (source_tags and target_tags):
        raise pair.missing(name, languages)
    for entry in entries:
        # A text may use a deprecated term, and then still needs its translation.
        sources = [term for term in entry.terms if term.language in source_tags]
        targets = []
        for term in entry.terms:
            if term.language in target_tags and not entry.read_only:
                targets.append(RatedTarget(term.text, term.status))
        yield Concept(
            sources=tuple(term.text for term in sources),
            targets=tuple(targets),
            copied=entry.read_only,
            may_have_homonyms=True,
            place=name,
            line=entry.line,
            part_of_speech=_shared_part_of_speech(sources),
        )


def _shared_part_of_speech(terms: list[_TbxTerm]) -> PartOfSpeech | None:
    given = {term.part_of_speech for term in terms} - {None}
    return given.pop() if len(given) == 1 else None


def _entry_elements(data: bytes, name: str) -> Iterator[Any]:
    from lxml import etree

    options = {"resolve_entities": False, "load_dtd": False, "no_network": True}
    try:
        _, root = next(etree.iterparse(io.BytesIO(data), events=("start",), **options))
        if _local_name(root) not in ("martif", "tbx"):
            raise RareError(f"{name}: is XML but not TBX (<{_local_name(root)}>); export it as TBX")
        for _, element in etree.iterparse(io.BytesIO(data), tag=_ENTRY_TAGS, **options):
            yield element
            element.clear()
    except etree.XMLSyntaxError as error:
        reason = " ".join(str(error.msg).split())[:120]
        raise error_at(
            name, error.lineno or 1, f"is not well-formed XML ({reason}); export it again"
        ) from None


def _read_entry(element: Any, name: str, pair: LanguagePair) -> _TbxEntry:
    flags = {flag.strip() for flag in element.get("weblate-flags", "").split(",")}
    is_forbidden = "forbidden" in flags
    entry_status = _status(element, Status.UNMARKED)
    languages = []
    terms = []
    for section in element.iterchildren(*_LANGUAGE_TAGS):
        language = (section.get(_XML_LANG) or section.get("lang") or "").strip()
        languages.append(language)
        if not pair.has(language):
            continue
        section_status = _status(section, entry_status)
        for term in section.iter("{*}term"):
            text = _text(term, name)
            if not text:
                continue
            holder = term.getparent()
            status = Status.FORBIDDEN if is_forbidden else _status(holder, section_status)
            terms.append(_TbxTerm(language, text, status, _part_of_speech(holder)))
    is_read_only = "read-only" in flags or _needs_no_translation(element)
    return _TbxEntry(languages, terms, is_read_only and not is_forbidden, element.sourceline or 1)


def _needs_no_translation(entry: Any) -> bool:
    for note in entry.iter("{*}descrip", "{*}termNote"):
        is_about_it = note.get("type", "").lower() in _NEEDS_TRANSLATION_NOTES
        if is_about_it and clean(note.text or "").lower() == "no":
            return True
    return False


def _notes(element: Any) -> Iterator[tuple[str, str]]:
    """Yield the kind, in lower case, and the text of each note on `element`.

    DCA names a note in its `type`, and DCT in its tag. Either may stand in a group.
    """
    for child in element.iterchildren("*"):
        notes = child.iterchildren("*") if child.tag.endswith("Grp") else [child]
        for note in notes:
            kind = note.get("type") or _local_name(note)
            yield kind.lower(), note.text or ""


def _status(element: Any, inherited: Status) -> Status:
    """Return the worst status that the element's own notes give, or else the inherited one."""
    statuses = set()
    for kind, text in _notes(element):
        if kind in _STATUS_NOTES:
            statuses.add(status_of(text))
        elif kind == "forbidden" and text.strip().lower() in ("true", "yes", "1"):
            statuses.add(Status.FORBIDDEN)
    return max(statuses - {Status.UNMARKED}, default=inherited)


def _part_of_speech(element: Any) -> PartOfSpeech | None:
    for kind, text in _notes(element):
        if kind == "partofspeech":
            return part_of_speech_of(text)
    return None


def _text(term: Any, name: str) -> str:
    from lxml import etree

    entity = next(term.iter(etree.Entity), None)
    if entity is not None:
        raise error_at(
            name, term.sourceline, f"entities such as {entity.text} are not read; write the text"
        )
    return clean("".join(term.itertext()))


def _local_name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2].lower())
