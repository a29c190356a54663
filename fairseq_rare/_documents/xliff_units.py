"""An XLIFF file's languages and units, and the state of each target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .._text.placeholders import Placeholders
from .languages import Locales
from .source import Source, SourceEdit
from .tree import Element, set_attribute
from .xliff_inline import is_empty, is_wanted, local_name, segments_of, visible_text
from .xml_tree import parse_xml

AUTHOR = "fairseq-rare"
"""Our notes and our sub-states carry this name."""
NEEDS_REVIEW = f"{AUTHOR}:needs-review"
"""Version 2 has no state for a target that needs review, so it gets this sub-state."""

_UNTRANSLATED_STATES = ("new", "needs-translation", "initial")
_FINISHED_STATES = ("translated", "reviewed", "signed-off", "final")
_MAX_WIDTH_DIGITS = 9
_JAVA_DATATYPES = ("javapropertyresourcebundle", "javalistresourcebundle")


@dataclass(frozen=True)
class UnitSettings:
    """What a unit says of itself, or inherits from its groups and its file."""

    is_wanted: bool = True
    space: str = "default"
    max_width: str = ""
    size_unit: str = "pixel"
    datatype: str = ""

    def within(self, element: Element) -> UnitSettings:
        attributes = element.attributes
        return replace(
            self,
            is_wanted=is_wanted(element, self.is_wanted),
            space=attributes.get("xml:space") or self.space,
            max_width=attributes.get("maxwidth", "").strip() or self.max_width,
            size_unit=attributes.get("size-unit") or self.size_unit,
            datatype=attributes.get("datatype") or self.datatype,
        )

    @property
    def max_characters(self) -> int | None:
        is_number = self.max_width.isdecimal() and len(self.max_width) <= _MAX_WIDTH_DIGITS
        if self.size_unit == "char" and is_number:
            return int(self.max_width)
        return None


@dataclass(frozen=True)
class MarkedSegment:
    """A segment of a seg-source, and the same segment of its target."""

    source: Element
    target: Element


@dataclass(frozen=True)
class TextPair:
    """A source and its target: a trans-unit of version 1.2, or a segment of version 2."""

    parent: Element
    source: Element
    """This is the seg-source if there is one, since the target has to repeat its segments."""
    target: Element | None
    is_translated: bool

    @property
    def segments(self) -> list[MarkedSegment]:
        targets = segments_of(self.target) if self.target else {}
        segments = []
        for identifier, source in segments_of(self.source).items():
            if identifier in targets:
                segments.append(MarkedSegment(source, targets[identifier]))
        return segments

    @property
    def gaps(self) -> list[MarkedSegment]:
        """Return the segments that a partly translated target still lacks."""
        if not self.is_translated:
            return []
        return [segment for segment in self.segments if lacks_text(segment.source, segment.target)]

    @property
    def needs_review(self) -> bool:
        """Tell whether it has a translation that is not finished, as a fuzzy PO entry has."""
        if not self.target or not self.is_translated:
            return False
        if self.parent.attributes.get("approved") == "yes":
            return False
        state = _state_of(self.parent, self.target)
        return state.startswith("needs-") or state in _UNTRANSLATED_STATES


@dataclass(frozen=True)
class Unit:
    element: Element
    file: Element
    pairs: list[TextPair]
    settings: UnitSettings

    @property
    def is_translated(self) -> bool:
        return any(pair.is_translated for pair in self.pairs)


class XliffFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.root = parse_xml(source)
        version = self.root.attributes.get("version", "")
        if local_name(self.root) != "xliff" or not version.startswith(("1.", "2.")):
            message = "the root is not <xliff> with version 1.2 or 2; export the file as XLIFF"
            raise source.error(self.root.start, message)
        self.is_version_2 = version.startswith("2.")
        self.prefix = self.root.name.removesuffix("xliff")
        """XLIFF's own elements have this prefix. Those of its modules have another."""
        self.files = list(self.children(self.root, "file"))
        self.units: list[Unit] = []
        for file in self.files:
            self.units.extend(self._read_units(file, file, UnitSettings().within(self.root)))

    def children(self, parent: Element, *names: str) -> Iterator[Element]:
        """Yield the children that are XLIFF's own elements with one of these names."""
        return parent.elements(*(self.prefix + name for name in names))

    def child(self, parent: Element, name: str) -> Element | None:
        return parent.find(self.prefix + name)

    def content_of(self, element: Element) -> str:
        return self.source.text[element.content_start : element.content_end]

    def notes_of(self, unit: Unit) -> list[Element]:
        holder = self.child(unit.element, "notes") or unit.element
        return list(self.children(holder, "note"))

    @property
    def language_holders(self) -> list[Element]:
        """Return the elements that name the languages."""
        return [self.root] if self.is_version_2 else self.files

    @property
    def language_attributes(self) -> tuple[str, str]:
        if self.is_version_2:
            return "srcLang", "trgLang"
        return "source-language", "target-language"

    def check_languages(self, languages: Locales) -> list[SourceEdit]:
        """Refuse a file for another pair. Return edits that name the target where it is not."""
        source_name, target_name = self.language_attributes
        is_template = not any(unit.is_translated for unit in self.units)
        edits = []
        for holder in self.language_holders:
            source = holder.attributes.get(source_name, "")
            target = holder.attributes.get(target_name, "")
            # Some tools give a template the source language for both.
            is_unnamed = not target or (is_template and languages.is_source(target))
            source_fits = not source or languages.is_source(source)
            if not source_fits or not (is_unnamed or languages.is_target(target)):
                raise self.source.error(
                    holder.start,
                    f"the file is for {source or '?'} to {target or '?'}, not {languages.source} "
                    f"to {languages.target}; give its languages, or correct {source_name} and "
                    f"{target_name}",
                )
            if not languages.is_target(target):
                edits.append(set_attribute(self.source, holder, target_name, languages.target_tag))
        return edits

    def _read_units(self, parent: Element, file: Element, outer: UnitSettings) -> Iterator[Unit]:
        settings = outer.within(parent)
        if parent.name == self.prefix + "trans-unit":
            yield Unit(parent, file, [self._read_pair(parent)], settings)
        elif parent.name == self.prefix + "unit":
            holders = self.children(parent, "segment", "ignorable")
            yield Unit(parent, file, [self._read_pair(holder) for holder in holders], settings)
        else:
            for child in self.children(parent, "body", "group", "trans-unit", "unit"):
                yield from self._read_units(child, file, settings)

    def _read_pair(self, holder: Element) -> TextPair:
        source = self.child(holder, "source")
        if not source:
            raise self.source.error(holder.start, f"<{holder.name}> has no <source>; add one")
        source = self.child(holder, "seg-source") or source
        target = self.child(holder, "target")
        return TextPair(holder, source, target, self._is_translated(holder, source, target))

    def _is_translated(self, holder: Element, source: Element, target: Element | None) -> bool:
        if not target or is_empty(target):
            return False
        state = _state_of(holder, target)
        if lacks_text(source, target):
            # A translator may have found that the tags say it all, but then the state says so.
            return state in _FINISHED_STATES and not segments_of(target)
        # Some tools fill each new target with a copy of its source, and say so in its state.
        is_copy = self.content_of(source) == self.content_of(target)
        return not (is_copy and state in _UNTRANSLATED_STATES)


def placeholders_of(unit: Unit, text: str, patterns: tuple[str, ...] = ()) -> Placeholders:
    """Java passes a bundle's message through MessageFormat only if it has an argument."""
    if unit.settings.datatype in _JAVA_DATATYPES and "{" in text:
        return Placeholders(frozenset({"java"}), patterns)
    return Placeholders(patterns=patterns)


def _state_of(holder: Element, target: Element) -> str:
    return target.attributes.get("state") or holder.attributes.get("state", "")


def lacks_text(source: Element, target: Element) -> bool:
    """Tell whether a target is empty, or has only the tags that Trados copies into a new one."""
    if is_empty(target):
        return not is_empty(source)
    return bool(visible_text(source).strip()) and not visible_text(target).strip()
